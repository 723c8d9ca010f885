# It takes nothing from the SDK: abi.rs restates the part of the ABI that it uses.
cmake_minimum_required(VERSION 3.20)
project(sockets NONE)
find_program(RUSTC rustc HINTS /usr/bin REQUIRED)

if(NOT CMAKE_LIBRARY_OUTPUT_DIRECTORY)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
set(plugin ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/sockets.so)
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
add_custom_command(OUTPUT ${plugin} DEPENDS sockets.rs abi.rs VERBATIM
  COMMAND ${RUSTC} --edition 2021 --crate-type cdylib -O -C strip=debuginfo -o ${plugin}
          ${PROJECT_SOURCE_DIR}/sockets.rs)
add_custom_target(sockets ALL DEPENDS ${plugin})
