find_package(pugixml REQUIRED)

# The files of events/*/ become the rows of an array, so that the agent needs no file beside it.
file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/events/*/*.xml)
set(rows "")
foreach(table IN LISTS tables)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${table})
  file(READ ${PROJECT_SOURCE_DIR}/${table} text)
  string(APPEND rows "{\"${table}\", R\"table(${text})table\"sv},\n")
endforeach()
file(CONFIGURE OUTPUT generated/built_in_tables.inc CONTENT "@rows@" @ONLY)

gharial_sources_in(sources src)
add_library(gharial_pmu STATIC ${sources})
add_library(gharial::pmu ALIAS gharial_pmu)
target_include_directories(gharial_pmu PUBLIC include)
target_include_directories(gharial_pmu SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(gharial_pmu PUBLIC gharial::sdk PRIVATE pugixml::pugixml ${CMAKE_DL_LIBS})
set_target_properties(gharial_pmu PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
