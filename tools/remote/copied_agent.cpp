#include "tools/remote/copied_agent.hpp"

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/text_file.hpp"
#include "tools/capture/mapped_bytes.hpp"
#include "tools/capture/regular_file.hpp"
#include "tools/remote/agent_file.hpp"
#include "tools/remote/client.hpp"

#include <random>

namespace gharial::tools {
namespace {

using core::formatted;

/// It prints the folder, or an empty line. Only running a file shows a noexec mount in every shell.
std::string folder_script(std::string_view places) {
    std::random_device random;
    return formatted("d=; for b in {0}; do case $b in /*) ;; *) continue;; esac; "
                     "mkdir -m 700 \"$b/{1}\" 2>/dev/null || continue; d=$b/{1}; "
                     "(echo : >\"$d/try\" && chmod 700 \"$d/try\" && \"$d/try\") >/dev/null 2>&1 && break; "
                     "rm -rf \"$d\"; d=; done; printf '%s\\n' \"$d\"",
                     places, formatted("gharial-{:08x}{:08x}", random(), random()));
}

} // namespace

std::vector<std::string> take_agent_flags(const core::Arguments& arguments, core::Session& session) {
    std::vector<std::string> flags;
    if (arguments.verbose) {
        flags.emplace_back("--verbose");
    }
    if (arguments.board) {
        flags.push_back("--board=" + *arguments.board);
    }
    if (arguments.root) {
        flags.push_back("--root=" + *arguments.root);
    }
    for (const std::string& directory : arguments.plugin_directories) {
        flags.push_back("--plugin-dir=" + directory);
    }
    for (auto& [provider, own] : session.providers) {
        for (const auto& [name, setting] : std::exchange(own.options, {})) {
            flags.push_back(formatted("--set={}.{}={}", provider, name, setting.value));
        }
    }
    return flags;
}

AgentOrders::AgentOrders(const core::Arguments& arguments, core::Session& session)
    : agent(arguments.agent), flags(take_agent_flags(arguments, session)),
      needs_isolate(!arguments.plugin_directories.empty()) {
    if (agent) {
        choose_agent(agent, ""); // a wrong file is refused before any password is asked for
    }
    for (const std::string& path : session.events_files) {
        events_files.emplace_back(path.substr(path.rfind('/') + 1), core::read_text_file(path));
    }
}

CopiedAgent::CopiedAgent(const Shell& keeper, const Shell& shell, std::string_view places, const AgentOrders& orders)
    : shell_(shell), folder_(keeper, folder_script(places), R"([ -z "$d" ] || rm -rf "$d")") {
    const std::string& folder = folder_.line();
    if (!folder.starts_with('/')) {
        throw core::Error(formatted("{} has no folder where a program can be written and run; these were tried: {}",
                                    shell.name(), places));
    }
    folder_.set_undone_text(folder + " is removed");
    const std::string agent = choose_agent(orders.agent, shell.run("run uname", "uname -m"));
    // The agent looks for plugins in ../lib, which must not be a folder that others can write.
    copy_program("bin/gharial", agent);
    if (orders.needs_isolate) {
        copy_program("lib/gharial/gharial-isolate", isolate_beside(agent));
    }
    command_ = {folder + "/bin/gharial", "serve", "--stdio", "--allow-command"};
    command_.insert(command_.end(), orders.flags.begin(), orders.flags.end());
    for (const auto& [name, text] : orders.events_files) {
        const std::string place = formatted("events{}/{}", command_.size(), name);
        copy_in(place, text);
        command_.push_back(formatted("--events-xml={}/{}", folder, place));
    }
}

void CopiedAgent::copy_program(const std::string& name, const std::string& local_path) const {
    const RegularFile file(local_path);
    core::Console& console = shell_.context().console();
    const std::string doing =
        formatted("copying {} ({}) to {}", local_path, core::byte_size_text(file.size()), shell_.name());
    console.debug(doing);
    console.show_status(doing);
    copy_in(name, MappedBytes(file.descriptor(), 0, file.size()).text());
    console.clear_status();
}

void CopiedAgent::copy_in(const std::string& name, std::string_view bytes) const {
    const std::string path = formatted("{}/{}", folder_.line(), name);
    // From inside the folder, so that a late copy cannot make it again once it is removed.
    const std::string size =
        shell_.run("write " + path,
                   formatted("umask 077; cd {0} && mkdir -p {1} && cat >{2} && chmod 700 {2} && wc -c <{2}",
                             shell_word(folder_.line()), shell_word(core::parent_of(name)), shell_word(name)),
                   bytes);
    if (size != std::to_string(bytes.size())) {
        throw core::Error(
            formatted("{} on {} has {} bytes, and {} were sent", path, shell_.name(), size, bytes.size()));
    }
}

wire::Connection CopiedAgent::serve() {
    server_.reset();
    server_ = shell_.start("exec " + shell_words(command_));
    return server_->into_connection(Client::largest_message);
}

} // namespace gharial::tools
