cmake_minimum_required(VERSION 3.20)
project(npu C)
if(NOT COMMAND gharial_add_plugin)
  find_package(gharial REQUIRED)
endif()

gharial_add_plugin(npu SOURCES npu.c driver.c EVENTS npu.xml)
