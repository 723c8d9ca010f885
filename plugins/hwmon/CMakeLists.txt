gharial_stock_provider(hwmon)
target_link_libraries(hwmon PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
