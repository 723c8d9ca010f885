# The tests build the firmware themselves. These targets only give clang-tidy the commands for it, so that each
# architecture and each store is checked as what it is.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  return()
endif()

function(gharial_lint_firmware name triple board program)
  add_library(barman_${name} OBJECT EXCLUDE_FROM_ALL
    ${PROJECT_SOURCE_DIR}/sdk/barman/barman.c board_${board}.c ${program}.c semihosting.c store.c)
  target_include_directories(barman_${name} PRIVATE lint ${PROJECT_SOURCE_DIR}/sdk/barman)
  target_compile_options(barman_${name} PRIVATE --target=${triple} -ffreestanding -fno-sanitize=all)
  list(TRANSFORM ARGN PREPEND BM_CONFIG_)
  target_compile_definitions(barman_${name} PRIVATE ${ARGN})
  set_target_properties(barman_${name} PROPERTIES UNITY_BUILD OFF POSITION_INDEPENDENT_CODE OFF)
endfunction()

gharial_lint_firmware(circular aarch64-none-elf virt contention USE_DATASTORE=2 MAX_TASK_INFOS=0)
gharial_lint_firmware(stm armv7a-none-eabi virt three_quarters USE_DATASTORE=3 USER_SUPPLIED_REGISTERS=1)
gharial_lint_firmware(itm thumbv7m-none-eabi mps2 three_quarters USE_DATASTORE=5 MAX_CORES=1 MIN_SAMPLE_PERIOD=1000)
gharial_lint_firmware(blocks thumbv6m-none-eabi mps2 three_quarters USE_DATASTORE=0 USER_SUPPLIED_PMU_DRIVER=1)
gharial_lint_firmware(frames aarch64_be-none-elf virt three_quarters USE_DATASTORE=4 MAX_MMAP_LAYOUTS=0)
