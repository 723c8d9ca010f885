set(GHARIAL_TEST_DIR ${PROJECT_BINARY_DIR}/tests)

block()
  # On Arm, -fno-omit-frame-pointer alone leaves stacks that the kernel cannot walk.
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    string(APPEND CMAKE_C_FLAGS " -fno-shrink-wrap -mno-omit-leaf-frame-pointer")
  elseif(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^arm")
    string(APPEND CMAKE_C_FLAGS " -fno-shrink-wrap -marm -mapcs-frame")
  endif()
  add_subdirectory(programs)
endblock()

# The Arm rig runs nothing else from here.
if(CMAKE_CROSSCOMPILING)
  gharial_add_plugin(scripted SOURCES plugins/scripted.cpp OUTPUT_DIRECTORY ${GHARIAL_TEST_DIR}/plugins)
  return()
endif()

find_package(GTest REQUIRED)
include(GoogleTest)

# One GoogleTest program from the sources in the calling folder, linked with the given libraries.
function(gharial_unit_tests name)
  gharial_sources_in(sources .)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  # Optimising GoogleTest's macros triples the build time and proves nothing.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt)
list(REMOVE_ITEM folders ${CMAKE_CURRENT_SOURCE_DIR}/programs/CMakeLists.txt)
foreach(file IN LISTS folders)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
