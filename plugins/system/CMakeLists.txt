gharial_stock_provider(system EVENTS ${PROJECT_SOURCE_DIR}/events/system.xml)
gharial_favour_size(system)
