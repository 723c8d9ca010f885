gharial_stock_provider(ftrace EVENTS ${PROJECT_SOURCE_DIR}/events/ftrace.xml)

# The static agent is one file, so the tables go inside.
set(tables ${PROJECT_SOURCE_DIR}/events/ftrace.categories ${PROJECT_SOURCE_DIR}/events/syscalls.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
file(READ ${PROJECT_SOURCE_DIR}/events/ftrace.categories categories)
file(READ ${PROJECT_SOURCE_DIR}/events/syscalls.txt syscalls)
file(CONFIGURE OUTPUT ftrace_generated/ftrace_tables.h @ONLY CONTENT [[
#pragma once
static const char ftrace_categories_text[] = R"table(@categories@)table";
static const char ftrace_syscalls_text[] = R"table(@syscalls@)table";
]])
gharial_favour_size(ftrace page.cpp page_output.cpp sieve.cpp)
