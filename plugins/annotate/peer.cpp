#include "plugins/annotate/peer.hpp"

#include <gharial/parse.hpp>

#include <dirent.h>
#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <memory>

namespace gharial::annotate {
namespace {

/// The last number on a line of a task's `status`, or 0.
std::int32_t status_number(const std::string& task, std::string_view label) {
    std::array<char, 4096> text{};
    const Handle file(::open(("/proc/" + task + "/status").c_str(), O_RDONLY | O_CLOEXEC));
    const ssize_t size = file ? ::read(file.fd(), text.data(), text.size()) : 0;
    for (std::string_view rest(text.data(), std::max<ssize_t>(size, 0)); !rest.empty();) {
        if (const std::string_view line = take_line(rest); line.starts_with(label)) {
            return static_cast<std::int32_t>(to_integer(line.substr(line.rfind('\t') + 1)).value_or(0));
        }
    }
    return 0;
}

} // namespace

Peer peer_of(const Handle& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket.fd(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid == static_cast<uid_t>(-1)) {
        return {};
    }
    return {peer.pid, peer.uid};
}

bool may_annotate(const Peer& peer, const Request& request) {
    constexpr int most_generations = 64;
    if (request.system_wide() || !peer.user || *peer.user == 0 || *peer.user == ::geteuid()) {
        return true;
    }
    const auto targets = request.pids();
    std::int32_t pid = peer.pid;
    for (int left = most_generations; left > 0 && pid > 0; --left) {
        if (std::find(targets.begin(), targets.end(), pid) != targets.end()) {
            return true;
        }
        pid = status_number(std::to_string(pid), "PPid:");
    }
    return false;
}

annotate_wire::Hello with_our_ids(annotate_wire::Hello hello, std::int32_t peer_pid) {
    const std::string process = std::to_string(peer_pid);
    if (peer_pid == 0 || peer_pid == hello.pid || hello.pid == 0 || status_number(process, "NSpid:") != hello.pid) {
        return hello;
    }
    hello.pid = peer_pid;
    const std::unique_ptr<DIR, int (*)(DIR*)> tasks(::opendir(("/proc/" + process + "/task").c_str()), ::closedir);
    while (const dirent* entry = tasks ? ::readdir(tasks.get()) : nullptr) {
        const auto tid = to_integer(entry->d_name);
        if (tid && status_number(process + "/task/" + entry->d_name, "NSpid:") == hello.tid) {
            hello.tid = static_cast<std::int32_t>(*tid);
            break;
        }
    }
    return hello;
}

} // namespace gharial::annotate
