gharial_stock_provider(cpu_pmu EVENTS ${PROJECT_SOURCE_DIR}/events/software.xml)
