gharial_sources_in(sources .)
add_library(gharial_remote STATIC ${sources})
target_link_libraries(gharial_remote PUBLIC gharial_cli PRIVATE gharial_reader PkgConfig::elfutils)
