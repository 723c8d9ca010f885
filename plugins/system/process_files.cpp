#include "plugins/system/process_files.hpp"

#include "plugins/system/figures.hpp"

#include <gharial/parse.hpp>

#include <sys/resource.h>

namespace gharial::system {
namespace {

std::uint64_t descriptor_share() {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur / 4;
}

} // namespace

std::optional<ProcessStat> parse_process_stat(std::string_view text) {
    // The name may hold spaces, brackets and newlines, but nothing after it has a bracket.
    const std::size_t open = text.find('(');
    const std::size_t close = text.rfind(')');
    if (close == text.npos || open >= close) {
        return std::nullopt;
    }
    ProcessStat stat{.name = text.substr(open + 1, close - open - 1)};
    text.remove_prefix(close + 1);

    // Numbered as in proc(5).
    std::array<std::string_view, 25> fields;
    for (std::size_t field = 3; field < fields.size(); ++field) {
        fields[field] = take_word(text);
    }
    bool whole = true;
    const auto number = [&](std::size_t field) {
        const auto value = to_unsigned(fields[field]);
        whole = whole && value;
        return value.value_or(0);
    };
    stat.is_zombie = fields[3] == "Z" || fields[3] == "X";
    stat.parent = static_cast<int>(number(4));
    stat.minor_faults = number(10);
    stat.major_faults = number(12);
    stat.user_ticks = number(14);
    stat.system_ticks = number(15);
    stat.threads = number(20);
    stat.start_time = number(22);
    stat.virtual_bytes = number(23);
    stat.resident_pages = number(24);
    return whole ? std::optional(stat) : std::nullopt;
}

std::optional<ProcessIo> parse_process_io(std::string_view text) {
    constexpr std::string_view keys[] = {"rchar:", "wchar:", "read_bytes:", "write_bytes:"};
    ProcessIo io{};
    for (std::size_t index = 0; index < io.size(); ++index) {
        const auto number = number_after(text, keys[index]);
        if (!number) {
            return std::nullopt;
        }
        io[index] = *number;
    }
    return io;
}

ProcessReader::ProcessReader(const Host& host) : host_(host), spare_descriptors_(descriptor_share()) {}

std::string_view ProcessReader::read(int pid, std::string_view name, File& kept) {
    File fresh;
    if (!kept) {
        fresh = File(host_, path_.assign("/proc/").append(std::to_string(pid)).append("/").append(name));
        if (!fresh) {
            error_ = fresh.error();
            return {};
        }
    }
    const int fd = kept ? kept.fd() : fresh.fd();
    const std::int64_t got = host_.system(&gharial_host_system::read, fd, text_.data(), text_.size(), 0);
    error_ = got < 0 ? static_cast<int>(-got) : 0;
    if (fresh && spare_descriptors_ > 0) {
        --spare_descriptors_;
        kept = std::move(fresh);
    }
    return {text_.data(), got < 0 ? 0 : static_cast<std::size_t>(got)};
}

void ProcessReader::release(File& kept) {
    if (kept) {
        ++spare_descriptors_;
        kept = File();
    }
}

} // namespace gharial::system
