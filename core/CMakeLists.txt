find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

# One static library for each folder, named gharial_FOLDER.
function(gharial_core_library folder)
  gharial_sources_in(sources ${folder})
  add_library(gharial_${folder} STATIC ${sources})
  target_link_libraries(gharial_${folder} PUBLIC ${ARGN})
endfunction()

gharial_core_library(base gharial::sdk)
target_include_directories(gharial_base PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(gharial_base SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(gharial_base PUBLIC GHARIAL_VERSION="${PROJECT_VERSION}")
set_source_files_properties(base/format.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)

gharial_core_library(input gharial_base)
target_link_libraries(gharial_input PRIVATE pugixml::pugixml yaml-cpp)
gharial_core_library(config gharial_input)
gharial_core_library(events gharial_input)
