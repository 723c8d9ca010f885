# gharial_add_plugin(NAME SOURCES file... [EVENTS file.xml] [OUTPUT_NAME name] [OUTPUT_DIRECTORY dir])
#
# Builds NAME.so, which exports gharial_entry alone. With a C++ source it links the C++ wrapper, and otherwise it takes
# only the headers. EVENTS is embedded: `#include "NAME_events.h"` gives its text as the string NAME_events_xml.
function(gharial_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EVENTS;OUTPUT_NAME;OUTPUT_DIRECTORY" "SOURCES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gharial_add_plugin(${name}): put SOURCES before ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")

  add_library(${name} MODULE ${arg_SOURCES})
  if(NOT "${arg_SOURCES};" MATCHES "\\.(cpp|cc|cxx|C);")
    target_link_libraries(${name} PRIVATE gharial::abi)
  elseif(TARGET gharial::sdk)
    target_link_libraries(${name} PRIVATE gharial::sdk)
  else()
    message(FATAL_ERROR "${name} has C++ sources: enable CXX before find_package(gharial)")
  endif()
  target_link_options(${name} PRIVATE "-Wl,--version-script=${exports}")
  set_target_properties(${name} PROPERTIES
    PREFIX "" LINK_DEPENDS "${exports}" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  if(DEFINED arg_OUTPUT_NAME)
    set_target_properties(${name} PROPERTIES OUTPUT_NAME "${arg_OUTPUT_NAME}")
  endif()
  if(arg_OUTPUT_DIRECTORY)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${arg_OUTPUT_DIRECTORY}")
  endif()

  if(arg_EVENTS)
    cmake_path(ABSOLUTE_PATH arg_EVENTS)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_EVENTS}")
    file(READ "${arg_EVENTS}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(MAKE_C_IDENTIFIER ${name} identifier)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}_generated")
    file(CONFIGURE OUTPUT "${folder}/${name}_events.h" @ONLY
      CONTENT "#pragma once\nstatic const char @identifier@_events_xml[] = \"@bytes@\";\n")
    target_include_directories(${name} SYSTEM PRIVATE "${folder}")
  endif()
endfunction()

# gharial_add_plugin_test(NAME PLUGIN target SOURCES file...)
#
# Builds a program from the sources, the plugin's own objects and the fake host, and gives it to CTest.
function(gharial_add_plugin_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PLUGIN" "SOURCES")
  if(NOT TARGET gharial::fake_host)
    message(FATAL_ERROR "The fake host is C++: enable CXX before find_package(gharial)")
  endif()
  add_executable(${name} ${arg_SOURCES} $<TARGET_OBJECTS:${arg_PLUGIN}>)
  target_link_libraries(${name} PRIVATE gharial::fake_host $<TARGET_PROPERTY:${arg_PLUGIN},LINK_LIBRARIES>)
  add_test(NAME ${name} COMMAND ${name})
endfunction()
