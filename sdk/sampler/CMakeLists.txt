# Each is one unit, as outsiders build it. Programs link or load them that take none of the build's flags.
add_library(gharial_sampler STATIC sampler.c)
add_library(gharial::sampler ALIAS gharial_sampler)
target_link_libraries(gharial_sampler PUBLIC gharial::annotate rt)

add_library(gharial_sampler_preload MODULE preload.c)
target_link_libraries(gharial_sampler_preload PRIVATE gharial::annotate rt ${CMAKE_DL_LIBS})
# Bound at load, so that no tick has to look a symbol up.
target_link_options(gharial_sampler_preload PRIVATE -fno-sanitize=all -Wl,-z,now -Wl,-z,defs)
set_target_properties(gharial_sampler_preload PROPERTIES
  OUTPUT_NAME gharial-sampler LIBRARY_OUTPUT_DIRECTORY ${GHARIAL_LIB_DIR})

foreach(target IN ITEMS gharial_sampler gharial_sampler_preload)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endforeach()
