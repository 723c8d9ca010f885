# Arm's annotation protocol. The provider and the reader share it, so that what one lets in the other can read.
gharial_sources_in(sources src)
add_library(gharial_annotate_wire STATIC ${sources})
add_library(gharial::annotate_wire ALIAS gharial_annotate_wire)
target_include_directories(gharial_annotate_wire PUBLIC include)
target_compile_features(gharial_annotate_wire PUBLIC cxx_std_20)
set_target_properties(gharial_annotate_wire PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
