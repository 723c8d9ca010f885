if(TARGET cpu_pmu)
  gharial_unit_tests(cpu_pmu_tests gharial::pmu)
  foreach(name access attach build_id drain file_copier grouping inventory kernel machine mapping perf_clock
               processes regular_file rings scaling thread_ledger tracepoints)
    target_sources(cpu_pmu_tests PRIVATE ${PROJECT_SOURCE_DIR}/plugins/cpu_pmu/${name}.cpp)
  endforeach()
endif()
