cmake_minimum_required(VERSION 3.20)
project(open_files C)
if(NOT COMMAND gharial_add_plugin)
  find_package(gharial REQUIRED)
endif()

gharial_add_plugin(open_files SOURCES open_files.c)
