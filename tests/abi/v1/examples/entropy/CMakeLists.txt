cmake_minimum_required(VERSION 3.20)
project(entropy CXX)
if(NOT COMMAND gharial_add_plugin)
  find_package(gharial REQUIRED)
endif()

gharial_add_plugin(entropy SOURCES entropy.cpp)
