# gharial_add_plugin(NAME SOURCES file... [EVENTS file.xml] [OUTPUT_DIRECTORY dir])
#
# Builds NAME.so, which exports gharial_entry alone. EVENTS is embedded: `#include "NAME_events.h"` gives its text
# as the string NAME_events_xml.
function(gharial_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EVENTS;OUTPUT_DIRECTORY" "SOURCES")
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)

  add_library(${name} MODULE ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE gharial::sdk)
  target_link_options(${name} PRIVATE -Wl,--version-script=${exports})
  set_target_properties(${name} PROPERTIES
    PREFIX "" LINK_DEPENDS ${exports} C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  if(arg_OUTPUT_DIRECTORY)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${arg_OUTPUT_DIRECTORY})
  endif()

  if(arg_EVENTS)
    cmake_path(ABSOLUTE_PATH arg_EVENTS)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_EVENTS})
    file(READ ${arg_EVENTS} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}_generated)
    file(CONFIGURE OUTPUT ${folder}/${name}_events.h @ONLY
      CONTENT "#pragma once\nstatic const char @name@_events_xml[] = \"@bytes@\";\n")
    target_include_directories(${name} SYSTEM PRIVATE ${folder})
  endif()
endfunction()
