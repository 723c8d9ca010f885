# The files of events/mali become the rows of an array, so that the agent needs no file beside it.
file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/events/mali/*.mali)
set(rows "")
foreach(table IN LISTS tables)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${table})
  file(READ ${PROJECT_SOURCE_DIR}/${table} text)
  string(APPEND rows "{\"${table}\", R\"table(${text})table\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/mali_tables.inc CONTENT "@rows@" @ONLY)

gharial_stock_provider(mali)
target_link_libraries(mali PRIVATE gharial::installation)
target_include_directories(mali SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
gharial_favour_size(mali)
