# Each folder is one stock provider, with an option that leaves it out: -DGHARIAL_PROVIDER_HWMON=OFF.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)

# The sources of the calling folder, as lib/gharial/providers/NAME.so. Further arguments go to gharial_add_plugin.
function(gharial_stock_provider name)
  gharial_sources_in(sources .)
  gharial_add_plugin(${name} SOURCES ${sources} OUTPUT_DIRECTORY ${GHARIAL_LIB_DIR}/providers ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE GHARIAL_VERSION="${PROJECT_VERSION}")

  # The static agent links these same objects, so each entry has a name of its own. The .so exports the usual one.
  target_compile_definitions(${name} PRIVATE gharial_entry=gharial_entry_${name})
  target_link_options(${name} PRIVATE LINKER:--defsym=gharial_entry=gharial_entry_${name})
  set_property(GLOBAL APPEND PROPERTY GHARIAL_STOCK_PROVIDERS ${name})
endfunction()

foreach(file IN LISTS folders)
  cmake_path(GET file PARENT_PATH name)
  string(TOUPPER ${name} upper)
  option(GHARIAL_PROVIDER_${upper} "Build the ${name} provider" ON)
  if(GHARIAL_PROVIDER_${upper})
    add_subdirectory(${name})
  else()
    # The agent loads whatever is in the folder, so an earlier build's copy must go.
    file(REMOVE ${GHARIAL_LIB_DIR}/providers/${name}.so)
  endif()
endforeach()
