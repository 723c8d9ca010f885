cmake_minimum_required(VERSION 3.25)
project(gharial VERSION 0.1.0 LANGUAGES C CXX)

option(GHARIAL_TOOLS "Build the workstation side (report, plugin)" ON)
option(GHARIAL_TESTS "Build the tests and benchmarks" ON)
option(GHARIAL_STATIC "Also link gharial-static, one file with the stock providers inside" OFF)
option(GHARIAL_WERROR "Treat warnings as errors" OFF)
set(GHARIAL_SANITIZE "" CACHE STRING "Value for -fsanitize=")

include(cmake/BuildSettings.cmake)
# Whatever the umask: the agent loads nothing from a folder that others can write to.
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

add_subdirectory(sdk)
add_subdirectory(core)
add_subdirectory(plugins)
if(GHARIAL_STATIC)
  include(cmake/StaticAgent.cmake)
endif()
if(GHARIAL_TOOLS)
  add_subdirectory(tools)
endif()
add_subdirectory(packaging)
if(GHARIAL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
