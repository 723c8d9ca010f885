#include "plugins/ftrace/reader.hpp"

#include <gharial/parse.hpp>

#include <poll.h>

namespace gharial::ftrace {
namespace {

class PrivateReader final : public Reader {
public:
    PrivateReader(const Folder& instance, PageOutput output, bool wakes)
        : host_(instance.host()), output_(std::move(output)) {
        for (int cpu = 0; cpu < output_.cpus(); ++cpu) {
            const int error = pipes_.emplace_back(instance.open(pipe_of(cpu))).error();
            if (error != 0 && error != ENOENT && error != ENODEV) {
                throw std::runtime_error("cannot open " + pipe_of(cpu) + ": " + error_text(error));
            }
        }
        // A CPU that has never been online has no buffer, and its pipe is always ready. The timer covers it later.
        for (const int cpu : wakes ? online_cpus(host_) : std::vector<int>()) {
            if (cpu < output_.cpus() && pipes_[cpu]) {
                watched_.push_back(pipes_[cpu].fd());
            }
        }
    }

    void open_streams() const override { output_.open_streams(); }

    void start() override {
        for (const int fd : watched_) {
            host_.wake(&gharial_host_wake::watch, fd, POLLIN);
        }
    }

    void read(bool is_last) override {
        const std::uint64_t now = output_.begin_round();
        for (int cpu = 0; cpu < output_.cpus(); ++cpu) {
            for (std::optional<std::uint64_t> time = 0; pipes_[cpu] && time && (is_last || *time < now);) {
                time = output_.take_from(pipes_[cpu], cpu);
            }
        }
        output_.flush();
        if (is_last) {
            output_.finish();
            for (const int fd : watched_) {
                host_.wake(&gharial_host_wake::unwatch, fd);
            }
        }
    }

private:
    const Host& host_;
    PageOutput output_;
    std::vector<File> pipes_;
    std::vector<int> watched_;
};

} // namespace

std::unique_ptr<Reader> private_reader(const Folder& instance, PageOutput output, bool wakes) {
    return std::make_unique<PrivateReader>(instance, std::move(output), wakes);
}

std::vector<int> online_cpus(const Host& host) {
    return to_cpu_list(read_line(host, "/sys/devices/system/cpu/online").value_or("")).value_or(std::vector<int>());
}

std::string pipe_of(int cpu) {
    return "per_cpu/cpu" + std::to_string(cpu) + "/trace_pipe_raw";
}

} // namespace gharial::ftrace
