#include "tools/barman/dump.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/barman/ram_blocks.hpp"
#include "tools/barman/stream_frames.hpp"
#include "tools/capture/regular_file.hpp"

namespace gharial::tools::barman {
namespace {

std::string why_no_header(std::string_view bytes) {
    const auto is_text_with = [&](std::string_view start) {
        return bytes.starts_with(start) &&
               bytes.substr(1, 9).find_first_not_of("0123456789ABCDEFabcdef") == std::string_view::npos;
    };
    if (bytes.empty()) {
        return "it is empty";
    }
    if (is_text_with(":") || is_text_with("S")) {
        return core::formatted("it is text; make it binary with objcopy -I {} -O binary",
                               bytes[0] == ':' ? "ihex" : "srec");
    }
    return "it holds no header of barman's; dump the buffer from its first byte, after barman_initialize has succeeded";
}

/// All of memory may have been dumped, with the magic number in code and unused buffers too, so the first buffer that
/// has records counts.
Dump read_contents(std::string_view bytes) {
    std::string problem;
    std::string buffer_problem;
    std::optional<Dump> without_records;
    for (std::size_t at = find_magic(bytes, 0); at != std::string_view::npos; at = find_magic(bytes, at + 1)) {
        Dump found;
        try {
            found.header = parse_header(bytes.substr(at));
        } catch (const core::Error& error) {
            problem = problem.empty() || problem.starts_with("its protocol") ? error.what() : problem;
            continue;
        }
        if (!found.header.is_in_ram()) {
            read_plain_stream(bytes, found);
            return found;
        }
        const std::size_t data = at + (std::size_t{found.header.length} + 7) / 8 * 8;
        try {
            read_ram_blocks(bytes.substr(std::min(data, bytes.size())), found);
        } catch (const core::Error& error) {
            buffer_problem = error.what();
        }
        if (!found.records.empty()) {
            return found;
        }
        if (!without_records || found.damaged != 0 || found.is_cut) {
            without_records = std::move(found);
        }
    }
    if (!buffer_problem.empty()) {
        throw core::Error(buffer_problem);
    }
    if (without_records) {
        return std::move(*without_records);
    }
    if (bytes.starts_with("\177ELF")) {
        throw core::Error("it is an ELF file; give the dump first, and the firmware after it");
    }
    Dump dump;
    dump.itm = std::make_unique<ItmTrace>(decode_itm(bytes));
    if (!read_itm_stream(dump)) {
        throw core::Error(problem.empty() ? why_no_header(bytes) : problem);
    }
    return dump;
}

} // namespace

Dump read_dump(const std::string& path) {
    const RegularFile file(path);
    MappedBytes mapped(file.descriptor(), 0, file.size());
    if (mapped.size() != file.size()) {
        throw core::system_failure("cannot map " + path, errno);
    }
    Dump dump;
    try {
        dump = read_contents(mapped.text());
    } catch (const core::Error& error) {
        throw core::Error({path}, error.what());
    }
    dump.file = std::move(mapped);
    if (dump.records.empty()) {
        throw core::Error({path}, dump.damaged != 0 ? "none of its records can be read"
                                  : dump.is_cut     ? "it ends before its first record; dump the whole buffer"
                                                    : "it holds no records; call barman_enable_sampling, and then "
                                                      "barman_sample_counters from a timer");
    }
    return dump;
}

} // namespace gharial::tools::barman
