gharial_sources_in(sources src)
add_library(gharial_sdk STATIC ${sources})
add_library(gharial::sdk ALIAS gharial_sdk)
target_include_directories(gharial_sdk PUBLIC include)
target_link_libraries(gharial_sdk PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_compile_features(gharial_sdk PUBLIC cxx_std_20)
set_target_properties(gharial_sdk PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_subdirectory(pmu)
include(cmake/GharialPlugin.cmake)

if(GHARIAL_TESTS)
  add_subdirectory(examples)
endif()
