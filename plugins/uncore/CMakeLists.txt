gharial_stock_provider(uncore)
target_link_libraries(uncore PRIVATE gharial::pmu)
gharial_favour_size(uncore)
