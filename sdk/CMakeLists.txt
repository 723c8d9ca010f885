# The newest symbol versions that a plugin may need: Debian 12's, which the packaged agent needs too.
set(GHARIAL_LIBC_FLOOR "GLIBC_2.36 GLIBCXX_3.4.30 CXXABI_1.3.13")
set(GHARIAL_LIBC_FLOOR ${GHARIAL_LIBC_FLOOR} PARENT_SCOPE)

add_library(gharial_abi INTERFACE)
add_library(gharial::abi ALIAS gharial_abi)
target_include_directories(gharial_abi INTERFACE include)

gharial_sources_in(sources src)
add_library(gharial_sdk STATIC ${sources})
add_library(gharial::sdk ALIAS gharial_sdk)
target_include_directories(gharial_sdk PUBLIC include)
target_link_libraries(gharial_sdk PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_compile_features(gharial_sdk PUBLIC cxx_std_20)
set_target_properties(gharial_sdk PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

gharial_sources_in(sources testing/src)
add_library(gharial_fake_host STATIC EXCLUDE_FROM_ALL ${sources})
add_library(gharial::fake_host ALIAS gharial_fake_host)
target_include_directories(gharial_fake_host PUBLIC testing/include)
target_link_libraries(gharial_fake_host PUBLIC gharial::abi Threads::Threads)
# As outsiders build it, and in half the time.
set_target_properties(gharial_fake_host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(gharial_fake_host PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

add_subdirectory(annotate)
add_subdirectory(annotate_wire)
add_subdirectory(installation)
add_subdirectory(pmu)
add_subdirectory(regex)
add_subdirectory(sampler)
include(cmake/GharialPlugin.cmake)
include(cmake/Ship.cmake)

if(GHARIAL_TESTS)
  add_subdirectory(examples)
endif()
