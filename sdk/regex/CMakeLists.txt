# The agent and the reader share it, so that a counter's pattern means the same in both.
gharial_sources_in(sources src)
add_library(gharial_regex STATIC ${sources})
add_library(gharial::regex ALIAS gharial_regex)
target_include_directories(gharial_regex PUBLIC include)
target_link_libraries(gharial_regex PUBLIC gharial::sdk)
set_target_properties(gharial_regex PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
