# Lays the SDK out in the build tree as it is installed, so that `gharial plugin new` finds it the same way in both.

# A folder of sdk/, under the prefix. The build tree links to it, and so is never out of date.
function(gharial_ship_folder folder destination)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${destination} SYMBOLIC)
  install(DIRECTORY ${folder}/ DESTINATION ${destination} COMPONENT sdk)
endfunction()

# A file that is in its place in the build tree.
function(gharial_ship_file path)
  cmake_path(GET path PARENT_PATH folder)
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder} COMPONENT sdk)
endfunction()

# One file that includes every source of a folder: it is one word on a command line, and parses the headers once.
function(gharial_ship_as_one name folder)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp)
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN sources "" includes)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/share/gharial/sdk/${name} @ONLY CONTENT [[
// Compile this file as C++20, with your own sources.
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#pragma GCC diagnostic ignored "-Wrestrict"
#endif
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
@includes@]])
  gharial_ship_file(share/gharial/sdk/${name})
endfunction()

gharial_ship_folder(include/gharial include/gharial)
foreach(folder IN ITEMS src testing template examples annotate barman sampler)
  gharial_ship_folder(${folder} share/gharial/sdk/${folder})
endforeach()
gharial_ship_as_one(wrapper.cpp src)
gharial_ship_as_one(fake_host.cpp testing/src)

block()
  set(package share/cmake/gharial)
  include(CMakePackageConfigHelpers)
  # The ABI only grows, so a later SDK serves a project that asks for an earlier one.
  write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/gharial-config-version.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  configure_file(cmake/gharial-config.cmake.in ${PROJECT_BINARY_DIR}/${package}/gharial-config.cmake @ONLY)
  configure_file(cmake/GharialPlugin.cmake ${PROJECT_BINARY_DIR}/${package}/ COPYONLY)
  configure_file(cmake/exports.map ${PROJECT_BINARY_DIR}/${package}/ COPYONLY)
  foreach(file IN ITEMS gharial-config-version.cmake gharial-config.cmake GharialPlugin.cmake exports.map)
    gharial_ship_file(${package}/${file})
  endforeach()
endblock()
configure_file(cmake/gharial.pc.in ${PROJECT_BINARY_DIR}/share/pkgconfig/gharial.pc @ONLY)
gharial_ship_file(share/pkgconfig/gharial.pc)
configure_file(cmake/gharial-annotate.pc.in ${PROJECT_BINARY_DIR}/share/pkgconfig/gharial-annotate.pc @ONLY)
gharial_ship_file(share/pkgconfig/gharial-annotate.pc)
configure_file(cmake/gharial-sampler.pc.in ${PROJECT_BINARY_DIR}/share/pkgconfig/gharial-sampler.pc @ONLY)
gharial_ship_file(share/pkgconfig/gharial-sampler.pc)
