add_library(faulty_calls OBJECT aged_kernel.cpp faulty_calls.cpp made_up_pmus.cpp rules.cpp)
target_link_libraries(faulty_calls PUBLIC gharial_cli)

add_executable(gharial-faulty main.cpp)
target_link_libraries(gharial-faulty PRIVATE faulty_calls)
# One level below the build's top, like bin/, so that it finds lib/gharial the same way.
set_target_properties(gharial-faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${GHARIAL_TEST_DIR})
