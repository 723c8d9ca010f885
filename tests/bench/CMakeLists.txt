# The load takes none of the build's flags, so that its stacks are the same in every build.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS -O1 -Wall -Wextra -fno-omit-frame-pointer -fno-optimize-sibling-calls)
set_property(DIRECTORY PROPERTY LINK_OPTIONS "")
add_executable(deep_stacks deep_stacks.c)
target_link_libraries(deep_stacks PRIVATE Threads::Threads)
add_executable(mixed_stacks mixed_stacks.c)
target_compile_options(mixed_stacks PRIVATE -g)
target_link_libraries(mixed_stacks PRIVATE Threads::Threads)
