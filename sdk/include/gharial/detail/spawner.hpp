#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <vector>

namespace gharial::detail {

/// Starts a program from a process that has threads. The child's descriptors are set up in the order of the calls.
class Spawner {
public:
    Spawner() {
        ::posix_spawn_file_actions_init(&files_);
        ::posix_spawnattr_init(&attributes_);
    }
    Spawner(const Spawner&) = delete;
    Spawner& operator=(const Spawner&) = delete;
    ~Spawner() {
        ::posix_spawnattr_destroy(&attributes_);
        ::posix_spawn_file_actions_destroy(&files_);
    }

    void give(int ours, int theirs) { ::posix_spawn_file_actions_adddup2(&files_, ours, theirs); }

    /// It is left closed on a machine without /dev/null.
    void give_nothing(int theirs) {
        ::posix_spawn_file_actions_addclose(&files_, theirs);
        if (::access("/dev/null", R_OK | W_OK) == 0) {
            ::posix_spawn_file_actions_addopen(&files_, theirs, "/dev/null", O_RDWR, 0);
        }
    }

    void unblock_signals() {
        sigset_t none;
        ::sigemptyset(&none);
        ::posix_spawnattr_setsigmask(&attributes_, &none);
        flags_ |= POSIX_SPAWN_SETSIGMASK;
    }

    void use_own_process_group() { flags_ |= POSIX_SPAWN_SETPGROUP; }

    void search_path() { spawn_ = ::posix_spawnp; }

    /// Returns 0 or an errno value.
    int start(const std::string& program, std::vector<std::string> words, pid_t& child) {
        std::vector<char*> arguments;
        arguments.reserve(words.size() + 1);
        for (std::string& word : words) {
            arguments.push_back(word.data());
        }
        arguments.push_back(nullptr);
        ::posix_spawnattr_setflags(&attributes_, flags_);
        return spawn_(&child, program.c_str(), &files_, &attributes_, arguments.data(), environ);
    }

private:
    posix_spawn_file_actions_t files_{};
    posix_spawnattr_t attributes_{};
    short flags_ = 0;
    decltype(&::posix_spawn) spawn_ = ::posix_spawn;
};

} // namespace gharial::detail
