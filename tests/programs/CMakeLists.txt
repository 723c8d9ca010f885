# Programs to profile. They take none of the build's flags, because a sanitizer would change where their time goes.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS
  -O1 -g -Wall -Wextra -fno-omit-frame-pointer -fno-optimize-sibling-calls)
set_property(DIRECTORY PROPERTY LINK_OPTIONS -Wl,--build-id)
add_compile_definitions(_GNU_SOURCE)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${GHARIAL_TEST_DIR}/programs)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${GHARIAL_TEST_DIR}/programs)

add_custom_target(test_programs)
foreach(name annotating_driver calls_and_marks family faults_and_naps jit resident spawner three_quarters)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(test_programs ${name})
endforeach()

add_library(loadable MODULE loadable.c)
set_target_properties(loadable PROPERTIES PREFIX "")
add_dependencies(test_programs loadable)

foreach(source annotated.c annotated_macros.c annotated_scopes.cpp)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE gharial::annotate)
  add_dependencies(test_programs ${name})
endforeach()
