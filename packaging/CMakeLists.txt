# What is installed, in components. Each component is also one .deb and one tarball. Folders are fixed under the prefix,
# with no GNUInstallDirs, because the agent finds its parts from its own place.
set(GHARIAL_MAINTAINER "The gharial project" CACHE STRING "The Maintainer field of the .deb packages")
include(Components.cmake)

set(with_agent "gharial-agent (= ${PROJECT_VERSION})")

get_property(providers GLOBAL PROPERTY GHARIAL_STOCK_PROVIDERS)
set(provider_packages "")
foreach(name IN LISTS providers)
  install(TARGETS ${name} DESTINATION lib/gharial/providers COMPONENT provider_${name})
  # The ABI only grows, so a provider can be replaced alone, and the agent too.
  gharial_component(provider_${name} "the ${name} counter provider" DEPENDS "gharial-agent (>= ${PROJECT_VERSION})")
  gharial_package_name(package provider_${name})
  list(APPEND provider_packages ${package})
endforeach()

install(TARGETS gharial DESTINATION bin COMPONENT agent)
install(TARGETS gharial-isolate DESTINATION lib/gharial COMPONENT agent)
install(DIRECTORY DESTINATION lib/gharial/plugins COMPONENT agent)
set(agent_libraries "")
if(CMAKE_CROSSCOMPILING)
  # dpkg-shlibdeps knows only this machine's libraries. These are Debian 12's.
  set(agent_libraries "libc6 (>= 2.36)" libgcc-s1 "libstdc++6 (>= 12)" libpugixml1v5 libyaml-cpp0.7 libzstd1 zlib1g)
endif()
gharial_component(agent "the agent, without providers" DEPENDS ${agent_libraries} RECOMMENDS ${provider_packages})
set(whole ${with_agent} ${provider_packages})
set(extras "")

# Arm's program has this name too, so it is a package of its own.
file(CREATE_LINK gharial ${CMAKE_CURRENT_BINARY_DIR}/gatord SYMBOLIC)
configure_file(install_gatord.cmake.in install_gatord.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_gatord.cmake COMPONENT gatord)
install(FILES man/gatord.1 DESTINATION share/man/man1 COMPONENT gatord)
install(FILES completion/gharial.bash DESTINATION share/bash-completion/completions RENAME gatord COMPONENT gatord)
gharial_component(gatord "the agent under the name gatord, with that program's command line" PORTABLE
  DEPENDS ${with_agent} CONFLICTS gatord PROVIDES gatord)
list(APPEND extras gharial-gatord)

# Nothing is enabled: whether a board listens is its owner's choice.
install(DIRECTORY systemd/ DESTINATION lib/systemd/system COMPONENT service)
install(PROGRAMS init.d/gharial DESTINATION share/gharial/init.d COMPONENT service)
install(SCRIPT point_service_at_prefix.cmake COMPONENT service)
gharial_component(service "service files for systemd and SysV init" PORTABLE DEPENDS ${with_agent})
list(APPEND extras gharial-service)

if(TARGET gharial-isolate32)
  install(TARGETS gharial-isolate32 DESTINATION lib/gharial COMPONENT isolate32 OPTIONAL)
  gharial_component(isolate32 "runs 32-bit plugins for a 64-bit agent" IF_BUILT gharial-isolate32 DEPENDS ${with_agent})
  list(APPEND extras gharial-isolate32)
endif()

if(TARGET gharial-static)
  install(TARGETS gharial-static DESTINATION bin COMPONENT static OPTIONAL)
  gharial_component(static "the agent and its providers in one static file" IF_BUILT gharial-static)
  list(APPEND extras gharial-static)
endif()

# What --ssh and --adb send to a board that has no gharial. Each comes from a build for that architecture.
set(GHARIAL_BOARD_AGENTS "" CACHE STRING "Static agents to install for other machines, as ARCH=FILE;...")
foreach(entry IN LISTS GHARIAL_BOARD_AGENTS)
  if(NOT entry MATCHES "^([A-Za-z0-9_-]+)=(.+)$")
    message(FATAL_ERROR "GHARIAL_BOARD_AGENTS takes ARCH=FILE, not '${entry}'")
  endif()
  cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE file)
  install(PROGRAMS ${file} DESTINATION lib/gharial/agents/${CMAKE_MATCH_1} RENAME gharial COMPONENT board_agents)
endforeach()
if(GHARIAL_BOARD_AGENTS)
  gharial_component(board_agents "static agents to send to boards" PORTABLE DEPENDS gharial-tools)
  list(APPEND extras gharial-board-agents)
endif()

if(TARGET gharial-tools)
  install(TARGETS gharial-tools DESTINATION bin COMPONENT tools)
  gharial_component(tools "reports, and the other commands of a workstation" DEPENDS ${with_agent} SUGGESTS gharial-sdk)
  list(APPEND whole "gharial-tools (= ${PROJECT_VERSION})")
endif()

install(TARGETS gharial_sampler_preload DESTINATION lib/gharial COMPONENT sampler)
gharial_component(sampler "the thread sampler, for LD_PRELOAD" SUGGESTS gharial-tools)
list(APPEND extras gharial-sampler)

gharial_component(sdk "headers and sources for writing plugins" PORTABLE
  RECOMMENDS gharial-tools "cmake (>= 3.20)" "make | ninja-build" "g++ | c++-compiler" SUGGESTS pkg-config)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/gharial COMPONENT manual)
install(DIRECTORY man/ DESTINATION share/man/man1 COMPONENT manual PATTERN gatord.1 EXCLUDE)
install(FILES completion/gharial.bash DESTINATION share/bash-completion/completions RENAME gharial COMPONENT manual)
install(FILES completion/_gharial DESTINATION share/zsh/vendor-completions COMPONENT manual)
gharial_component(manual "the manual; it brings in the agent, the providers and the tools" PORTABLE
  DEPENDS ${whole} RECOMMENDS gharial-sdk SUGGESTS ${extras})

gharial_make_packages()
