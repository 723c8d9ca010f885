find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(traceevent REQUIRED IMPORTED_TARGET libtraceevent)
find_library(GHARIAL_IBERTY iberty REQUIRED)

gharial_sources_in(sources capture process symbols unwind trace annotate sampler report output)
add_library(gharial_reader STATIC ${sources})
target_link_libraries(gharial_reader
  PUBLIC gharial_base gharial_events gharial::regex gharial::annotate_wire
  PRIVATE gharial_apc nlohmann_json::nlohmann_json PkgConfig::elfutils PkgConfig::traceevent PkgConfig::zstd
    ZLIB::ZLIB ${GHARIAL_IBERTY} ${CMAKE_DL_LIBS})

add_subdirectory(barman)
add_subdirectory(diff)
add_subdirectory(export)
add_subdirectory(flame)
add_subdirectory(html)
add_subdirectory(live)
add_subdirectory(plugin)
add_subdirectory(remote)

gharial_sources_in(sources cli)
add_executable(gharial-tools ${sources})
target_link_libraries(gharial-tools PRIVATE gharial_reader gharial_diff gharial_export gharial_flame gharial_html
  gharial_barman gharial_live gharial_plugin gharial_remote CLI11::CLI11)
set_target_properties(gharial-tools PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${GHARIAL_BIN_DIR})
# Parsing a command line needs no speed, and optimising CLI11 takes half a minute.
target_compile_options(gharial-tools PRIVATE -O0)
