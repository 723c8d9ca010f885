gharial_sources_in(sources .)
add_library(gharial_diff STATIC ${sources})
target_link_libraries(gharial_diff PUBLIC gharial_flame PRIVATE nlohmann_json::nlohmann_json)
