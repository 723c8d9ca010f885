gharial_sources_in(sources .)
add_library(gharial_barman STATIC ${sources})
target_link_libraries(gharial_barman
  PUBLIC gharial_base
  PRIVATE gharial_apc gharial_reader gharial::annotate_wire gharial::pmu PkgConfig::elfutils)
