#include "tools/barman/stream_frames.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/barman/stream_runs.hpp"

#include <cmath>
#include <utility>

namespace gharial::tools::barman {
namespace {

std::optional<DumpHeader> stream_header_at(std::string_view bytes) {
    if (!starts_with_magic(bytes)) {
        return std::nullopt;
    }
    try {
        DumpHeader header = parse_header(bytes);
        return header.is_in_ram() ? std::nullopt : std::optional(std::move(header));
    } catch (const core::Error&) {
        return std::nullopt;
    }
}

/// Whether a frame may begin here; the end counts too.
bool could_begin(std::string_view bytes, const DumpHeader& header) {
    TargetBytes in(bytes, header.encoding);
    return decode_record(in, header) || in.ran_out() || starts_with_magic(bytes);
}

/// Other bytes can pass for a record, above all those of a damaged header, but hardly with a time that fits.
bool fits_in_time(std::uint64_t time, std::string_view rest, const Dump& dump) {
    constexpr long double close_ns = 1e9;
    const DumpHeader& header = dump.header;
    TargetBytes in(rest, header.encoding);
    const auto next_time = [&] { return decode_record(in, header).value_or(DumpRecord{}).time; };
    const std::uint64_t last = dump.records.empty() ? no_value : dump.records.back().time;
    const std::uint64_t next = next_time();
    if (time == no_value) {
        return true;
    }
    if (next == no_value) {
        return last == no_value ? rest.empty() : time >= last && header.ns_between(last, time) <= close_ns;
    }
    // Firmware that records seldom is judged by its own pace.
    const std::uint64_t after_next = next_time();
    const long double pace = after_next != no_value ? header.ns_between(next, after_next) : 0;
    const bool is_out_of_order = time < last && last <= next;
    return !is_out_of_order && std::abs(header.ns_between(time, next)) <= std::max(close_ns, 4 * pace);
}

/// Frames have no length, so a link that drops bytes shows only in that the next one does not begin where it should.
void read_between_headers(std::string_view bytes, bool is_last, Dump& dump) {
    bool is_astray = false;
    while (!bytes.empty()) {
        TargetBytes in(bytes, dump.header.encoding);
        const auto record = decode_record(in, dump.header);
        const std::string_view rest = bytes.substr(bytes.size() - in.left());
        if (record && could_begin(rest, dump.header) && (!is_astray || fits_in_time(record->time, rest, dump))) {
            dump.records.push_back(*record);
            bytes = rest;
            is_astray = false;
        } else if (is_last && !record && in.ran_out() && !is_astray) {
            dump.is_cut = true;
            return;
        } else {
            dump.damaged += std::exchange(is_astray, true) ? 0 : 1;
            bytes.remove_prefix(1);
        }
    }
}

/// A header that lost bytes may still parse, but then no frame follows it.
std::optional<Stretch> stretch_at(std::string_view bytes, std::size_t at, const std::vector<Stretch>& earlier) {
    auto header = stream_header_at(bytes.substr(at));
    if (!header) {
        return std::nullopt;
    }
    const std::size_t from = at + header->length;
    const bool is_doubtful = !could_begin(bytes.substr(from), *header);
    // No sample can be read until a core is described, so a doubtful header is then better than none.
    const bool is_needed =
        earlier.empty() || (described_cores(earlier.back().header) == 0 && described_cores(*header) != 0);
    if (is_doubtful && !is_needed) {
        return std::nullopt;
    }
    return Stretch{std::move(*header), from, bytes.size(), is_doubtful};
}

bool is_cut_header(std::string_view rest, std::string_view last_header) {
    return rest.size() < last_header.size() && last_header.starts_with(rest.substr(0, 16));
}

void note_cut(Dump& dump) {
    if (dump.is_cut) {
        dump.notes.emplace_back("the stream is cut short, within a frame");
    }
}

} // namespace

void read_plain_stream(std::string_view bytes, Dump& dump) {
    std::vector<Stretch> stretches;
    std::string_view last_header;
    for (std::size_t at = find_magic(bytes, 0); at != std::string_view::npos;) {
        std::size_t next = at + 1;
        if (auto stretch = stretch_at(bytes, at, stretches)) {
            if (!stretches.empty()) {
                stretches.back().to = at;
            } else if (at != 0) {
                dump.notes.push_back(core::formatted("the {} bytes before the first header are left out", at));
            }
            last_header = bytes.substr(at, stretch->header.length);
            next = stretch->from;
            stretches.push_back(std::move(*stretch));
        } else if (is_cut_header(bytes.substr(at), last_header)) {
            stretches.back().to = at;
            dump.is_cut = true;
        }
        at = find_magic(bytes, next);
    }
    const auto read = [&](const Stretch& stretch, Dump& into) {
        read_between_headers(bytes.substr(stretch.from, stretch.to - stretch.from), &stretch == &stretches.back(),
                             into);
    };
    read_last_run(stretches, read, dump);
    note_cut(dump);
}

bool read_itm_stream(Dump& dump) {
    const auto& items = dump.itm->items;
    std::vector<Stretch> stretches;
    std::size_t last_frame = 0;
    for (std::size_t i = 0; i < items.size(); ++i) {
        last_frame = items[i].frame.empty() ? last_frame : i;
        if (auto header = stream_header_at(items[i].frame)) {
            if (!stretches.empty()) {
                stretches.back().to = i;
            }
            stretches.push_back({std::move(*header), i + 1, items.size()});
        }
    }
    if (stretches.empty()) {
        return false;
    }
    const auto read = [&](const Stretch& stretch, Dump& into) {
        for (std::size_t i = stretch.from; i < stretch.to; ++i) {
            TargetBytes in(items[i].frame, into.header.encoding);
            if (items[i].pc) {
                into.records.push_back({.kind = DumpRecord::Kind::hardware_pc, .value = *items[i].pc});
            } else if (in.left() == 0) {
                continue;
            } else if (const auto record = decode_record(in, into.header); record && in.left() == 0) {
                into.records.push_back(*record);
            } else if (i == last_frame) {
                into.is_cut = true;
            } else {
                ++into.damaged;
            }
        }
    };
    read_last_run(stretches, read, dump);
    dump.overflows = dump.itm->overflows;
    note_cut(dump);
    return true;
}

} // namespace gharial::tools::barman
