# Plugins for `gharial plugin check` to find fault with.
set(folder ${GHARIAL_TEST_DIR}/plugins)
gharial_add_plugin(at_fault SOURCES at_fault.c OUTPUT_DIRECTORY ${folder})
target_link_libraries(at_fault PRIVATE Threads::Threads)

# A libm from the future, which exists only to be linked against.
add_library(future_libm SHARED future_libm.c)
target_link_options(future_libm PRIVATE
  -Wl,-soname,libm.so.6 -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/future_libm.map)
set_target_properties(future_libm PROPERTIES NO_SONAME ON)

gharial_add_plugin(needs_new_libc SOURCES at_fault.c OUTPUT_DIRECTORY ${folder})
target_compile_definitions(needs_new_libc PRIVATE OUTSIDE_FUNCTION=function_of_the_future)
target_link_libraries(needs_new_libc PRIVATE future_libm)
set_target_properties(needs_new_libc PROPERTIES SKIP_BUILD_RPATH ON)

# The tools have libelf, and the agent does not.
gharial_add_plugin(borrows_symbol SOURCES at_fault.c OUTPUT_DIRECTORY ${folder})
target_compile_definitions(borrows_symbol PRIVATE OUTSIDE_FUNCTION=elf_errno)

add_library(exports_all MODULE at_fault.c)
target_link_libraries(exports_all PRIVATE gharial::abi)
set_target_properties(exports_all PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder})

gharial_add_plugin(lets_exception_out SOURCES lets_exception_out.cpp OUTPUT_DIRECTORY ${folder})

gharial_add_plugin_test(fake_host_test PLUGIN npu SOURCES fake_host_test.cpp)
target_link_libraries(fake_host_test PRIVATE gharial::sdk GTest::gtest_main)
target_compile_options(fake_host_test PRIVATE -O0)
