int function_of_the_future(void) {
    return 1;
}
