cmake_minimum_required(VERSION 3.20)
project(@name@ LANGUAGES CXX)

option(BUILD_TESTING "Build the tests, for ctest" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE MinSizeRel)
endif()

# The hint is the SDK that wrote this project. Elsewhere, pass -Dgharial_ROOT=PREFIX.
find_package(gharial @version@ REQUIRED HINTS "@prefix@" NO_CMAKE_FIND_ROOT_PATH)

gharial_add_plugin(plugin OUTPUT_NAME @name@ SOURCES plugin.cpp)
install(TARGETS plugin DESTINATION lib/gharial/plugins)

if(TARGET gharial::gharial)
  add_custom_target(show DEPENDS plugin VERBATIM USES_TERMINAL
    COMMAND gharial::gharial record --plugin-dir . -C "@name@_*" -F 0 -t 2 --force -o show.apc
    COMMAND gharial::gharial report show.apc)
endif()

if(BUILD_TESTING)
  enable_testing()
  gharial_add_plugin_test(plugin_test PLUGIN plugin SOURCES plugin_test.cpp)
  if(TARGET gharial::gharial AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME contract COMMAND gharial::gharial plugin check $<TARGET_FILE:plugin>)
  endif()
endif()
