find_path(GHARIAL_PROTOZERO protozero/pbf_writer.hpp REQUIRED)

gharial_sources_in(sources .)
add_library(gharial_export STATIC ${sources})
target_include_directories(gharial_export SYSTEM PRIVATE ${GHARIAL_PROTOZERO})
target_link_libraries(gharial_export PUBLIC gharial_reader PRIVATE gharial_apc ZLIB::ZLIB)
