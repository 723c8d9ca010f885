gharial_sources_in(sources .)
add_library(gharial_plugin STATIC ${sources})
target_link_libraries(gharial_plugin
  PUBLIC gharial_base
  PRIVATE gharial_host gharial_reader gharial::fake_host PkgConfig::elfutils)
target_compile_definitions(gharial_plugin PRIVATE GHARIAL_LIBC_FLOOR="${GHARIAL_LIBC_FLOOR}")
