gharial_add_plugin(entropy SOURCES entropy/entropy.cpp OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
# Outsiders do not have this project's exceptions to -Wextra.
target_compile_options(entropy PRIVATE -Wmissing-field-initializers)
