#include "plugins/cpu_pmu/mapping.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace gharial::cpu {
namespace {

constexpr std::size_t longest_id_in_record = 20;

std::string address_text(std::uint64_t address) {
    std::array<char, 16> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr};
}

} // namespace

Mapping::Mapping(int process, std::string_view line) : pid(process) {
    std::string_view range = take_word(line);
    start = to_unsigned(take_until(range, '-'), 16).value_or(0);
    end = to_unsigned(range, 16).value_or(0);
    executable = take_word(line).find('x') == 2;
    take_word(line);
    take_word(line);
    inode = to_unsigned(take_word(line)).value_or(0);
    path = trim(line);
}

Mapping::Mapping(const perf::Record& record)
    : pid(record.field<std::int32_t>(8)), start(record.field<std::uint64_t>(16)),
      end(start + record.field<std::uint64_t>(24)) {
    const bool is_extended = record.type() == PERF_RECORD_MMAP2;
    if (is_extended && (record.misc() & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0) {
        build_id.resize(std::min<std::size_t>(record.field<std::uint8_t>(40), longest_id_in_record));
        for (std::size_t index = 0; index < build_id.size(); ++index) {
            build_id[index] = record.field<std::uint8_t>(44 + index);
        }
    } else if (is_extended) {
        inode = record.field<std::uint64_t>(48);
    }
    for (std::size_t at = is_extended ? 72 : 40; at < record.size() && record.field<char>(at) != 0; ++at) {
        path.push_back(record.field<char>(at));
    }
}

bool Mapping::is_file() const {
    const bool is_device = path.starts_with("/dev/") && !path.starts_with("/dev/shm/");
    return path.starts_with('/') && !path.starts_with("//") && !is_device;
}

bool Mapping::may_be_generated() const {
    return path.empty() || path == "//anon" || path == "[heap]" || path.starts_with("[anon") ||
           path.starts_with("/dev/zero") || path.starts_with("/memfd:") || path.starts_with("/anon_hugepage");
}

std::string Mapping::by_address() const {
    return "/map_files/" + address_text(start) + "-" + address_text(end);
}

} // namespace gharial::cpu
