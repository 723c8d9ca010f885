#include "plugins/cpu_pmu/processes.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>

#include <unistd.h>

namespace gharial::cpu {
namespace {

std::vector<int> numbers_in(const Host& host, const std::string& folder) {
    std::vector<int> numbers;
    for (const std::string& name : list_directory(host, folder)) {
        if (const auto number = to_integer(name)) {
            numbers.push_back(static_cast<int>(*number));
        }
    }
    return numbers;
}

std::vector<std::int64_t> status_numbers(const Host& host, int pid, std::string_view name) {
    const std::string status = read_text(host, process_folder(pid) + "/status").value_or("");
    std::vector<std::int64_t> numbers;
    for (std::string_view rest = status; !rest.empty();) {
        std::string_view line = take_line(rest);
        if (take_until(line, ':') == name) {
            while (const auto number = to_integer(take_word(line))) {
                numbers.push_back(*number);
            }
        }
    }
    return numbers;
}

} // namespace

std::string process_folder(int pid) {
    return "/proc/" + std::to_string(pid);
}

bool proc_is_foreign(const Host& host) {
    const auto self = read_link(host, "/proc/self");
    return self && to_integer(*self) != ::getpid();
}

std::vector<int> all_processes(const Host& host) {
    return numbers_in(host, "/proc");
}

std::vector<int> threads_of(const Host& host, int pid) {
    std::vector<int> threads = numbers_in(host, process_folder(pid) + "/task");
    // If /proc hides the process, the kernel still has the last word on it.
    return threads.empty() ? std::vector{pid} : threads;
}

std::optional<std::int64_t> status_number(const Host& host, int pid, std::string_view name) {
    const auto numbers = status_numbers(host, pid, name);
    return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

int pid_in_own_namespace(const Host& host, int pid) {
    const auto numbers = status_numbers(host, pid, "NSpid");
    return numbers.empty() ? pid : static_cast<int>(numbers.back());
}

} // namespace gharial::cpu
