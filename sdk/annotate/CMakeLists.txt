# One unit, as outsiders build it.
add_library(gharial_annotate STATIC annotate.c)
add_library(gharial::annotate ALIAS gharial_annotate)
target_include_directories(gharial_annotate INTERFACE ../include/gharial/annotate)
target_link_libraries(gharial_annotate PUBLIC gharial::abi Threads::Threads)
# Its thread would outlive a dlclose.
target_link_options(gharial_annotate INTERFACE -Wl,-z,nodelete)
# Programs link it that take none of the build's flags.
target_compile_options(gharial_annotate PRIVATE -fno-sanitize=all)
set_target_properties(gharial_annotate PROPERTIES UNITY_BUILD OFF)
