#include "tests/faulty/rules.hpp"

#include "core/base/files.hpp"
#include "core/base/format.hpp"

#include <gharial/parse.hpp>

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace gharial::faulty {
namespace {

constexpr std::pair<std::string_view, std::string_view> fields_of_calls[] = {
    {"open", "path flags"},
    {"read", "path size offset"},
    {"write", "path size offset"},
    {"ioctl", "path request"},
    {"map", "path size offset"},
    {"close", "path"},
    {"unmap", "size"},
    {"perf_event_open",
     "pid cpu group_fd type config sample_period sample_type read_format exclude_kernel exclude_guest inherit "
     "build_id context_switch"}};

constexpr std::pair<std::string_view, int> error_numbers[] = {
    {"E2BIG", E2BIG},           {"EACCES", EACCES}, {"EAGAIN", EAGAIN}, {"EBUSY", EBUSY},
    {"EINTR", EINTR},           {"EINVAL", EINVAL}, {"EIO", EIO},       {"EMFILE", EMFILE},
    {"ENODATA", ENODATA},       {"ENODEV", ENODEV}, {"ENOENT", ENOENT}, {"ENOMEM", ENOMEM},
    {"ENOSPC", ENOSPC},         {"ENOSYS", ENOSYS}, {"ENOTTY", ENOTTY}, {"ENXIO", ENXIO},
    {"EOPNOTSUPP", EOPNOTSUPP}, {"EPERM", EPERM},   {"EROFS", EROFS},   {"ESRCH", ESRCH},
    {"ETIMEDOUT", ETIMEDOUT}};

[[noreturn]] void reject(std::string_view word) {
    throw std::invalid_argument("GHARIAL_FAULTS: cannot understand \"" + std::string(word) + "\"");
}

template <typename Table>
auto look_up(const Table& table, std::string_view name) {
    for (const auto& [key, value] : table) {
        if (key == name) {
            return value;
        }
    }
    reject(name);
}

bool has_field(std::string_view call, std::string_view field) {
    for (std::string_view fields = look_up(fields_of_calls, call); !fields.empty();) {
        if (take_word(fields) == field) {
            return true;
        }
    }
    return false;
}

} // namespace

Rules::Rules(std::string_view text, const std::string& log)
    : log_(log.empty() ? -1 : ::open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600)) {
    while (!text.empty()) {
        const std::string_view whole = trim(take_until(text, ';'));
        if (whole.empty()) {
            continue;
        }
        std::string_view terms = whole;
        Rule& rule = rules_.emplace_back();
        rule.call = take_word(terms);
        look_up(fields_of_calls, rule.call);
        while (!terms.empty()) {
            add_term(rule, take_word(terms));
        }
        if (rule.every < 1 || (rule.error == 0 && rule.delay == 0 && rule.signal == 0)) {
            reject(whole);
        }
    }
}

void Rules::add_term(Rule& rule, std::string_view term) {
    const std::size_t split = term.find_first_of("=!<>&~");
    if (split == std::string_view::npos) {
        reject(term);
    }
    const std::string_view name = term.substr(0, split);
    const std::string_view value = term.substr(split + 1);
    const char relation = term[split];
    const auto number = to_integer(value, 0);
    if (has_field(rule.call, name)) {
        if (name == "path" && relation == '~') {
            rule.path_parts.emplace_back(value);
        } else if (name != "path" && relation != '~' && number) {
            rule.conditions.push_back({std::string(name), relation, *number});
        } else {
            reject(term);
        }
    } else if (name == "fail" && relation == '=') {
        rule.error = look_up(error_numbers, value);
    } else if (relation == '=' && number) {
        constexpr std::pair<std::string_view, std::int64_t Rule::*> settings[] = {{"after", &Rule::after},
                                                                                  {"every", &Rule::every},
                                                                                  {"times", &Rule::times},
                                                                                  {"delay", &Rule::delay},
                                                                                  {"signal", &Rule::signal}};
        rule.*look_up(settings, name) = *number;
    } else {
        reject(term);
    }
}

bool Rules::holds(const Condition& condition, Fields fields) {
    const std::int64_t value = look_up(fields, condition.field);
    switch (condition.relation) {
    case '=': return value == condition.number;
    case '!': return value != condition.number;
    case '<': return value < condition.number;
    case '>': return value > condition.number;
    default: return (value & condition.number) != 0;
    }
}

void Rules::log(std::string_view call, std::string_view outcome, std::string_view path) const {
    if (log_) {
        core::write_all(log_.get(), core::formatted("{} {} {}\n", call, outcome, path));
    }
}

int Rules::apply(std::string_view call, std::string_view path, Fields fields) {
    const auto is_in_path = [path](const std::string& part) { return path.find(part) != std::string_view::npos; };
    const auto is_met = [fields](const Condition& condition) { return holds(condition, fields); };
    bool is_hit = false;
    for (Rule& rule : rules_) {
        if (rule.call != call || !std::all_of(rule.path_parts.begin(), rule.path_parts.end(), is_in_path) ||
            !std::all_of(rule.conditions.begin(), rule.conditions.end(), is_met)) {
            continue;
        }
        const std::int64_t count = ++rule.matches - rule.after;
        if (count < 1 || count % rule.every != 0 || count / rule.every > rule.times) {
            continue;
        }
        if (!std::exchange(is_hit, true)) {
            log(call, "hit", path);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(rule.delay));
        if (rule.signal != 0) {
            ::kill(::getpid(), static_cast<int>(rule.signal));
        }
        if (rule.error != 0) {
            return rule.error;
        }
    }
    if (!is_hit) {
        log(call, "-", path);
    }
    return 0;
}

} // namespace gharial::faulty
