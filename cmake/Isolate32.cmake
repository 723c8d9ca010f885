# lib/gharial/gharial-isolate32, through which a 64-bit agent runs 32-bit plugins. It is built here only where the
# compiler takes -m32. Anywhere else, the gharial-isolate of a 32-bit build serves under this name.
option(GHARIAL_ISOLATE32 "Build the child for 32-bit plugins, if the compiler can" ON)

block()
  # Debian's g++-N-multilib has no /usr/include/asm, and the 64-bit one serves both widths.
  set(flags -m32 -idirafter/usr/include/${CMAKE_LIBRARY_ARCHITECTURE})
  if(GHARIAL_ISOLATE32 AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND CMAKE_SIZEOF_VOID_P EQUAL 8
     AND NOT GHARIAL_SANITIZE)
    include(CheckCXXSourceCompiles)
    list(JOIN flags " " CMAKE_REQUIRED_FLAGS)
    check_cxx_source_compiles("#include <string>\nint main() { return std::stoi(\"0\"); }" GHARIAL_HAS_M32)
  endif()

  if(GHARIAL_ISOLATE32 AND GHARIAL_HAS_M32 AND NOT GHARIAL_SANITIZE)
    set(core ${PROJECT_SOURCE_DIR}/core)
    gharial_sources_in(sources ${core}/provider)
    add_executable(gharial-isolate32 ${core}/programs/isolate.cpp ${sources}
      ${core}/buffer/ring_memory.cpp ${core}/buffer/ring_writer.cpp
      ${core}/base/error.cpp ${core}/base/files.cpp ${core}/base/format.cpp ${core}/base/text.cpp)
    target_include_directories(gharial-isolate32 PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/sdk/include)
    target_compile_definitions(gharial-isolate32 PRIVATE BOOST_DLL_USE_STD_FS)
    # One unit, lightly optimised, compiles in a fraction of the time.
    target_compile_options(gharial-isolate32 PRIVATE ${flags} -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    target_link_options(gharial-isolate32 PRIVATE -m32)
    target_link_libraries(gharial-isolate32 PRIVATE Boost::headers fmt::fmt-header-only ${CMAKE_DL_LIBS})
    set_target_properties(gharial-isolate32 PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${GHARIAL_LIB_DIR} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
  endif()
endblock()
