# For the stock providers that read tables from beside the agent.
gharial_sources_in(sources src)
add_library(gharial_installation STATIC ${sources})
add_library(gharial::installation ALIAS gharial_installation)
target_include_directories(gharial_installation PUBLIC include)
target_link_libraries(gharial_installation PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(gharial_installation PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
