if(TARGET gharial_reader)
  find_package(fmt REQUIRED)
  gharial_unit_tests(tools_tests gharial_reader)
endif()
