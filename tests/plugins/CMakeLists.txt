# Providers that misbehave, or use the parts of the ABI that no stock provider does.
set(folder ${GHARIAL_TEST_DIR}/plugins)
gharial_add_plugin(scripted SOURCES scripted.cpp OUTPUT_DIRECTORY ${folder})
gharial_add_plugin(accelerator SOURCES accelerator.c EVENTS accelerator.xml OUTPUT_DIRECTORY ${folder})

add_library(absent_library SHARED minimal.c)
target_include_directories(absent_library PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)

foreach(name minimal exclusive undefined_symbol missing_dependency no_entry future_abi no_read hangs_on_load crashes_on_load)
  gharial_add_plugin(${name} SOURCES minimal.c OUTPUT_DIRECTORY ${folder})
  string(TOUPPER ${name} variant)
  target_compile_definitions(${name} PRIVATE ${variant})
endforeach()
target_link_libraries(missing_dependency PRIVATE -Wl,--no-as-needed absent_library)
set_target_properties(missing_dependency PROPERTIES SKIP_BUILD_RPATH ON)
