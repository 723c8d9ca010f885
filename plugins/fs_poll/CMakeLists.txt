gharial_stock_provider(fs_poll)
target_link_libraries(fs_poll PRIVATE gharial::regex)
