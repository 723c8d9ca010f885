set(CMAKE_SYSTEM_PROCESSOR arm)
# Otherwise GCC notes, at most uses of std::vector, that its calling convention changed in version 7.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
include(${CMAKE_CURRENT_LIST_DIR}/DebianCross.cmake)
gharial_debian_cross(armhf arm-linux-gnueabihf)
