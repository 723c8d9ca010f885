# Providers that misbehave, and a stand-in for NVIDIA's library.
set(folder ${GHARIAL_TEST_DIR}/plugins)
gharial_add_plugin(scripted SOURCES scripted.cpp OUTPUT_DIRECTORY ${folder})
gharial_add_plugin(unruly SOURCES unruly.c OUTPUT_DIRECTORY ${folder})

add_library(nvml_stand_in MODULE nvml.c)
set_target_properties(nvml_stand_in PROPERTIES
  OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${GHARIAL_TEST_DIR}/nvml)

add_library(absent_library SHARED minimal.c)
target_include_directories(absent_library PRIVATE ${PROJECT_SOURCE_DIR}/sdk/include)

foreach(name minimal exclusive undefined_symbol missing_dependency no_entry future_abi no_read hangs_on_load crashes_on_load)
  gharial_add_plugin(${name} SOURCES minimal.c OUTPUT_DIRECTORY ${folder})
  string(TOUPPER ${name} variant)
  target_compile_definitions(${name} PRIVATE ${variant})
  # Tests read their symbols' versions, and TSan would stand in for all that they take from the C library.
  target_compile_options(${name} PRIVATE -fno-sanitize=thread)
  target_link_options(${name} PRIVATE -fno-sanitize=thread)
endforeach()
target_link_libraries(missing_dependency PRIVATE -Wl,--no-as-needed absent_library)
set_target_properties(missing_dependency PROPERTIES SKIP_BUILD_RPATH ON)
