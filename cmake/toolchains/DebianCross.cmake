# Debian's cross compiler, with the libraries that scripts/sysroot.sh unpacks. The compiler brings its own libc, so
# CMAKE_SYSROOT stays unset.
macro(gharial_debian_cross arch triplet)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_C_COMPILER ${triplet}-gcc)
  set(CMAKE_CXX_COMPILER ${triplet}-g++)
  set(CMAKE_LIBRARY_ARCHITECTURE ${triplet})

  set(gharial_cache "$ENV{XDG_CACHE_HOME}")
  if(NOT gharial_cache)
    set(gharial_cache "$ENV{HOME}/.cache")
  endif()
  set(GHARIAL_SYSROOT ${gharial_cache}/gharial/sysroot-${arch} CACHE PATH "The target's headers and libraries")
  list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GHARIAL_SYSROOT)
  if(NOT EXISTS ${GHARIAL_SYSROOT}/usr/include)
    message(FATAL_ERROR "${GHARIAL_SYSROOT} has no libraries: run `scripts/sysroot.sh ${arch}`")
  endif()

  set(CMAKE_FIND_ROOT_PATH ${GHARIAL_SYSROOT})
  set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
  set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
  set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
  set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
  set(ENV{PKG_CONFIG_SYSROOT_DIR} ${GHARIAL_SYSROOT})
  set(ENV{PKG_CONFIG_LIBDIR} ${GHARIAL_SYSROOT}/usr/lib/${triplet}/pkgconfig:${GHARIAL_SYSROOT}/usr/share/pkgconfig)
  set(ENV{PKG_CONFIG_PATH} "")
  # The sysroot's path means nothing on the board.
  set(CMAKE_SKIP_BUILD_RPATH ON)
endmacro()
