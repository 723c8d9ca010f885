set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS flame.js)
file(READ flame.js flame_script)
configure_file(flame_script.hpp.in flame_script.hpp @ONLY)

gharial_sources_in(sources .)
add_library(gharial_flame STATIC ${sources})
target_include_directories(gharial_flame PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gharial_flame PUBLIC gharial_export)
