gharial_unit_tests(sdk_tests gharial::sdk Threads::Threads ${CMAKE_DL_LIBS})
