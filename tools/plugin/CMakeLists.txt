gharial_sources_in(sources .)
add_library(gharial_plugin STATIC ${sources})
target_link_libraries(gharial_plugin PUBLIC gharial_base)
