set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# The build tree has the installed layout, so the agent finds its parts the same way in both.
set(GHARIAL_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(GHARIAL_LIB_DIR ${PROJECT_BINARY_DIR}/lib/gharial)

find_program(GHARIAL_CCACHE ccache)
if(GHARIAL_CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${GHARIAL_CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${GHARIAL_CCACHE})
endif()

add_compile_definitions(_FILE_OFFSET_BITS=64)
# Designated initialisers leave fields at zero on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
add_link_options(-Wl,--gc-sections -Wl,--as-needed)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 warns wrongly about `"text" + std::string` (its bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  # GCC takes each source that a unity file includes for a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(GHARIAL_WERROR)
  add_compile_options(-Werror)
endif()
if(GHARIAL_SANITIZE)
  add_compile_options(-fsanitize=${GHARIAL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GHARIAL_SANITIZE})
endif()

set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# Every C++ source in the given folders, so that adding a file needs no edit here.
function(gharial_sources_in result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Most of the agent runs once, so it is compiled for size. Further arguments name the sources that run for each
# sample, event or value.
function(gharial_favour_size target)
  if(NOT GHARIAL_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
    set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  endif()
endfunction()
