#pragma once

#include "plugins/ftrace/scope.hpp"

namespace gharial::ftrace {

/// The kernel then accepts what rests on its function tracer, and records none of it.
bool function_tracing_is_off(const Host& host);

bool offers_function_graph(const Folder& buffer);

/// Makes function_graph the buffer's tracer. Returns why it is not, or nothing.
std::string trace_function_graph(const Folder& top, Ledger& ledger, Buffer& buffer, const Settings& settings,
                                 const Scope& scope);

} // namespace gharial::ftrace
