if(TARGET gharial_reader AND TARGET ftrace)
  gharial_unit_tests(property_tests gharial_flight gharial_wire gharial_reader $<TARGET_OBJECTS:ftrace>)
  add_dependencies(property_tests ftrace)
endif()
