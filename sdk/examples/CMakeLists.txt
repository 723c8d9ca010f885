# Each folder is also a project of its own, which builds against an installed SDK.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
# Outsiders do not have this project's exceptions to -Wextra.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wmissing-field-initializers>)

foreach(example IN ITEMS entropy open_files npu nvidia)
  add_subdirectory(${example})
endforeach()

find_program(RUSTC rustc HINTS /usr/bin)
if(RUSTC AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(sockets)
endif()
