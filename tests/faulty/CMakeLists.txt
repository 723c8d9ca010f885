gharial_sources_in(sources .)
add_executable(gharial-faulty ${sources})
target_link_libraries(gharial-faulty PRIVATE gharial_cli)
# One level below the build's top, like bin/, so that it finds lib/gharial the same way.
set_target_properties(gharial-faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${GHARIAL_TEST_DIR})
