pkg_check_modules(ncurses REQUIRED IMPORTED_TARGET ncursesw)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

gharial_sources_in(sources .)
add_library(gharial_live STATIC ${sources})
target_link_libraries(gharial_live
  PUBLIC gharial_remote
  PRIVATE gharial_reader PkgConfig::ncurses PkgConfig::microhttpd ZLIB::ZLIB)
