#include "plugins/ftrace/function_graph.hpp"

#include <algorithm>

namespace gharial::ftrace {
namespace {

constexpr const char* graph_is_taken = "another capture has function_graph with other settings";

/// Returns why none of the names was taken, or nothing.
std::string list_problem(const Host& host, const char* option, int error, const Words& refused) {
    if (error == EBUSY) {
        return graph_is_taken;
    }
    const std::string unknown = std::string(option) + ": no traceable function matches " + joined(refused, ", ");
    if (error == 0 && !refused.empty()) {
        host.warn(unknown);
    }
    return error == 0 ? "" : refused.empty() ? std::string(option) + ": " + error_text(error) : unknown;
}

bool has_foreign_instance_with_tracer(const Folder& top) {
    const Words names = top.list("instances");
    return std::any_of(names.begin(), names.end(), [&top](const std::string& name) {
        const std::string tracer = top.setting("instances/" + name + "/current_tracer");
        return !name.starts_with("gharial-") && !tracer.empty() && tracer != "nop";
    });
}

// An earlier trace may have left these, and they would drop calls or shorten them.
void lift_graph_limits(const Folder& top, Ledger& ledger, Buffer& buffer) {
    if (has_foreign_instance_with_tracer(top)) {
        top.host().warn("someone else's instance runs a tracer, so their set_graph_notrace and tracing_thresh stay, "
                        "and may leave out calls");
    } else {
        ledger.set_entries("set_graph_notrace", "");
        ledger.set("tracing_thresh", "0");
        ledger.set("options/funcgraph-irqs", "1");
        ledger.set("options/sleep-time", "1");
    }
    if (!buffer.is_private()) {
        buffer.set_entries("set_ftrace_notrace", "");
        buffer.set_entries("set_ftrace_notrace_pid", "");
    }
}

} // namespace

bool function_tracing_is_off(const Host& host) {
    return read_integer(host, "/proc/sys/kernel/ftrace_enabled") == 0;
}

bool offers_function_graph(const Folder& buffer) {
    return buffer.offers("available_tracers", "function_graph");
}

std::string trace_function_graph(const Folder& top, Ledger& ledger, Buffer& buffer, const Settings& settings,
                                 const Scope& scope) {
    if (function_tracing_is_off(top.host())) {
        return "kernel.ftrace_enabled is 0; run `sysctl -w kernel.ftrace_enabled=1`";
    }
    if (const std::string rival = foreign_tracer(top, ledger); !rival.empty()) {
        return "someone else's " + rival + " tracer is running";
    }
    if (!buffer.is_private() && ledger.claim("the top-level tracer", ledger.place().name()) != 0) {
        return "another capture has it, and this kernel has only one";
    }
    // Roots and depth are one for all buffers, so even their absence must be agreed.
    Words refused;
    int error = ledger.set_entries("set_graph_function", joined(settings.graph_roots, " "), &refused);
    if (std::string problem = list_problem(top.host(), "graph_roots", error, refused); !problem.empty()) {
        return problem;
    }
    error = ledger.set("max_graph_depth", std::to_string(settings.graph_depth));
    if (error == EBUSY || (error != 0 && settings.graph_depth != 0)) {
        return error == EBUSY ? graph_is_taken : "graph_depth: " + error_text(error);
    }
    refused.clear();
    error = buffer.set_entries("set_ftrace_filter", joined(settings.graph_filters, " "), &refused);
    if (std::string problem = list_problem(top.host(), "graph_filters", error, refused); !problem.empty()) {
        return problem;
    }
    lift_graph_limits(top, ledger, buffer);
    scope.limit_functions(buffer);
    if ((error = buffer.set("current_tracer", "function_graph")) != 0) {
        return "the kernel refused the tracer: " + error_text(error);
    }
    for (const char* name : {"funcgraph_entry", "funcgraph_exit"}) {
        add_event(buffer.events, top, "ftrace", name);
    }
    return {};
}

} // namespace gharial::ftrace
