#include "plugins/annotate/allowances.hpp"

#include <algorithm>

namespace gharial::annotate {

Allowances::Allowances(const Host& host)
    : host_(host), rate_(static_cast<double>(host.integer_option("program_rate_kib")) * 1024),
      memory_(static_cast<std::size_t>(host.integer_option("image_memory_kib")) * 1024) {}

std::shared_ptr<Allowances::Program> Allowances::of(std::int64_t key) {
    const std::uint64_t time = host_.now();
    if (programs_.size() >= forget_at_) {
        std::erase_if(programs_, [&](const auto& entry) {
            credit(*entry.second, time);
            return entry.second.use_count() == 1 && entry.second->credit >= most_credit();
        });
        forget_at_ = 2 * programs_.size() + 64;
    }
    std::shared_ptr<Program>& program = programs_[key];
    if (!program) {
        program = std::make_shared<Program>(Program{most_credit(), time});
    }
    return program;
}

void Allowances::credit(Program& program, std::uint64_t time) const {
    const double seconds = static_cast<double>(time - program.credited_at) / 1e9;
    program.credit = std::min(program.credit + seconds * rate_, most_credit());
    program.credited_at = time;
}

bool Allowances::hold(Program& program, std::size_t bytes) {
    if (bytes > longest_message() - program.held || bytes > memory_ - held_) {
        return false;
    }
    program.held += bytes;
    held_ += bytes;
    return true;
}

void Allowances::release(Program& program, std::size_t bytes) {
    program.held -= bytes;
    held_ -= bytes;
}

void Allowances::lose(std::int32_t pid, const char* cause) {
    constexpr std::size_t most_warnings = 10;
    host_.gaps(&gharial_host_gaps::lost, 1U);
    if (told_.size() < most_warnings && told_.insert({pid, cause}).second) {
        host_.warn((pid != 0 ? "process " + std::to_string(pid) : "a program") + " loses annotations: " + cause);
    }
}

} // namespace gharial::annotate
