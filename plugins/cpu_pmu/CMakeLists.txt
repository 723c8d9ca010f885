gharial_stock_provider(cpu_pmu EVENTS ${PROJECT_SOURCE_DIR}/events/software.xml)
target_link_libraries(cpu_pmu PRIVATE gharial::pmu)
gharial_favour_size(cpu_pmu drain.cpp perf_clock.cpp thread_ledger.cpp)
