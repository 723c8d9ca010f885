add_library(simulated_kbase OBJECT driver.cpp sampler.cpp samplers.cpp)
target_link_libraries(simulated_kbase PUBLIC gharial_cli)
target_compile_options(simulated_kbase PUBLIC -O0)

add_executable(gharial-mali agent.cpp)
target_link_libraries(gharial-mali PRIVATE faulty_calls)
add_executable(mali-rounds rounds.cpp)
foreach(program IN ITEMS gharial-mali mali-rounds)
  target_link_libraries(${program} PRIVATE simulated_kbase ${CMAKE_DL_LIBS})
  # One level below the build's top, like bin/, so that the agent finds lib/gharial the same way.
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${GHARIAL_TEST_DIR})
endforeach()
