cmake_minimum_required(VERSION 3.20)
project(nvidia CXX)
if(NOT COMMAND gharial_add_plugin)
  find_package(gharial REQUIRED)
endif()

gharial_add_plugin(nvidia SOURCES nvidia.cpp)
