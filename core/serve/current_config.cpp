#include "core/serve/current_config.hpp"

#include "core/input/xml.hpp"

#include <unistd.h>

namespace gharial::core {

std::string current_config_xml(const Session& session, pid_t server, bool is_second_client) {
    const bool has_target = !session.command.empty() || !session.pids.empty() || session.awaited;
    XmlElement state{.name = "state",
                     .attributes = {{"is_system_wide", session.system_wide || !has_target ? "yes" : "no"},
                                    {"is_waiting_on_command", is_second_client ? "yes" : "no"}}};
    if (session.awaited) {
        state.set("wait_for_process", session.awaited->name);
    }
    if (!session.working_directory.empty()) {
        state.set("capture_working_directory", session.working_directory);
    }
    XmlElement root{.name = "current_config",
                    .attributes = {{"pid", std::to_string(server)}, {"uid", std::to_string(::getuid())}},
                    .children = {state}};
    if (!session.pids.empty()) {
        XmlElement& pids = root.children.emplace_back(XmlElement{.name = "pids_to_capture"});
        for (const int pid : session.pids) {
            pids.children.push_back({.name = "pid", .attributes = {{"value", std::to_string(pid)}}});
        }
    }
    const std::string document = write_xml(root);
    return document.substr(document.find("<current_config")); // gatord sends no prolog
}

} // namespace gharial::core
