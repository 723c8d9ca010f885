find_program(GHARIAL_ESBUILD esbuild REQUIRED)
find_file(GHARIAL_CHART_JS chart.mjs PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, as an ES module")

file(GLOB page_files CONFIGURE_DEPENDS page/*)
set(shell ${CMAKE_CURRENT_BINARY_DIR}/shell.html)
add_custom_command(OUTPUT ${shell}
  COMMAND ${CMAKE_COMMAND} -DESBUILD=${GHARIAL_ESBUILD} -DCHART_JS=${GHARIAL_CHART_JS} -DOUTPUT=${shell}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/make_shell.cmake
  DEPENDS make_shell.cmake ${page_files} ${GHARIAL_CHART_JS}
  VERBATIM)

gharial_sources_in(sources .)
add_library(gharial_html STATIC ${sources})
target_link_libraries(gharial_html PUBLIC gharial_reader PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
set_source_files_properties(page_shell.cpp PROPERTIES
  COMPILE_DEFINITIONS GHARIAL_PAGE_SHELL="${shell}" OBJECT_DEPENDS ${shell})
