#include "tools/barman/ram_blocks.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <utility>

namespace gharial::tools::barman {
namespace {

/// Blocks never wrap, so each lap of a circular store is read alone. The file may lack the end of its `length`.
void read_lap(std::string_view bytes, std::uint64_t length, Dump& dump) {
    const Encoding encoding = dump.header.encoding;
    const std::uint64_t padding_bit = std::uint64_t{1} << (8 * encoding.word - 1);
    dump.is_cut = dump.is_cut || bytes.size() < length;
    bool is_astray = false; // after damage, only a whole record shows where a block begins
    for (std::uint64_t at = 0; at + encoding.word <= bytes.size();) {
        TargetBytes in(bytes.substr(at), encoding);
        const std::uint64_t word = in.word();
        const std::uint64_t size = word & ~padding_bit;
        at += encoding.word;
        const bool fits = size % encoding.word == 0 && size <= length - at;
        if (fits && !is_astray && (word != size || size > in.left())) {
            at += size;
            continue;
        }
        TargetBytes payload(fits && word == size ? in.take(size) : "", encoding);
        if (const auto record = decode_record(payload, dump.header); record && payload.left() < encoding.word) {
            dump.records.push_back(*record);
            at += size;
            is_astray = false;
        } else if (!std::exchange(is_astray, true)) {
            ++dump.damaged;
        }
    }
}

} // namespace

void read_ram_blocks(std::string_view area, Dump& dump) {
    const DumpHeader& header = dump.header;
    const std::uint64_t used = header.write_offset - header.read_offset;
    if (header.capacity == 0 || header.read_offset > header.write_offset || used > header.capacity ||
        (header.read_offset | header.write_offset) % header.encoding.word != 0) {
        throw core::Error(core::formatted(
            "its header is damaged: the data runs from {} to {}, in a buffer of {} bytes; stop the firmware to dump it",
            header.read_offset, header.write_offset, header.capacity));
    }
    const auto read = [&](std::uint64_t from, std::uint64_t length) {
        const std::string_view rest = area.substr(std::min<std::uint64_t>(from, area.size()));
        read_lap(rest.substr(0, std::min<std::uint64_t>(length, rest.size())), length, dump);
    };
    const std::uint64_t oldest = header.read_offset % header.capacity;
    const std::uint64_t first_lap = std::min(used, header.capacity - oldest);
    read(oldest, first_lap);
    read(0, used - first_lap);
    if (dump.is_cut) {
        dump.notes.push_back(core::formatted("the dump is cut short: it has {} of the {} bytes after its header",
                                             area.size(), header.capacity));
    }
    if (header.read_offset != 0) {
        dump.notes.push_back(core::formatted("the buffer wrapped, so this is the last {} of {}",
                                             core::byte_size_text(used), core::byte_size_text(header.write_offset)));
    }
}

} // namespace gharial::tools::barman
