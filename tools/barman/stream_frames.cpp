#include "tools/barman/stream_frames.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"

#include <utility>

namespace gharial::tools::barman {
namespace {

/// Keeps the last header, whose tables are the fullest, and the place of the first one of its run.
class LastRun {
public:
    /// The header's length; 0 unless `bytes` begin with a sound one.
    std::size_t offer(std::string_view bytes, std::size_t place) {
        if (!starts_with_magic(bytes)) {
            return 0;
        }
        try {
            DumpHeader next = parse_header(bytes);
            if (!header_ || begins_again(next)) {
                ++runs_;
                start_ = place;
            }
            header_ = std::move(next);
            return header_->length;
        } catch (const core::Error&) {
            return 0;
        }
    }

    bool exists() const { return header_.has_value(); }

    /// Returns the place from which to read.
    std::size_t give_to(Dump& dump) {
        dump.header = std::move(*header_);
        if (runs_ > 1) {
            dump.notes.push_back(core::formatted("the firmware started {} times, and this is its last run", runs_));
        }
        return start_;
    }

private:
    /// Within a run, time and the tables only grow.
    bool begins_again(const DumpHeader& next) const {
        const auto described = [](const DumpHeader& header) {
            return std::count_if(header.cores.begin(), header.cores.end(),
                                 [](const DumpHeader::Core& entry) { return entry.midr != 0; });
        };
        return next.encoding != header_->encoding || next.length != header_->length ||
               next.last_time < header_->last_time || next.tasks.size() < header_->tasks.size() ||
               described(next) < described(*header_);
    }

    std::optional<DumpHeader> header_;
    std::size_t start_ = 0;
    int runs_ = 0;
};

/// Whether a record may begin here; the end counts too.
bool could_begin(std::string_view bytes, const DumpHeader& header) {
    TargetBytes in(bytes, header.encoding);
    return decode_record(in, header) || in.ran_out();
}

/// Frames have no length, so a link that drops bytes shows only in that the next one does not begin where it should.
void read_between_headers(std::string_view bytes, bool is_last, Dump& dump) {
    bool is_astray = false;
    while (!bytes.empty()) {
        TargetBytes in(bytes, dump.header.encoding);
        const auto record = decode_record(in, dump.header);
        const std::string_view rest = bytes.substr(bytes.size() - in.left());
        if (record && could_begin(rest, dump.header)) {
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

void note_cut(Dump& dump) {
    if (dump.is_cut) {
        dump.notes.emplace_back("the stream is cut short, within a frame");
    }
}

} // namespace

void read_plain_stream(std::string_view bytes, Dump& dump) {
    LastRun run;
    std::vector<std::pair<std::size_t, std::size_t>> headers;
    std::size_t end = bytes.size();
    for (std::size_t at = find_magic(bytes, 0); at != std::string_view::npos;) {
        const std::size_t length = run.offer(bytes.substr(at), at);
        if (length != 0) {
            headers.emplace_back(at, at + length);
        } else if (!headers.empty() && bytes.size() - at < headers.back().second - headers.back().first &&
                   bytes.substr(headers.back().first).starts_with(bytes.substr(at, 16))) {
            end = at;
            dump.is_cut = true;
        }
        at = find_magic(bytes, at + std::max<std::size_t>(length, 1));
    }
    const std::size_t start = run.give_to(dump);
    for (std::size_t i = 0; i < headers.size(); ++i) {
        const bool is_last = i + 1 == headers.size();
        const std::size_t from = headers[i].second;
        if (headers[i].first >= start) {
            read_between_headers(bytes.substr(from, (is_last ? end : headers[i + 1].first) - from), is_last, dump);
        }
    }
    if (start != 0 && start == headers.front().first) {
        dump.notes.push_back(core::formatted("the {} bytes before the first header are left out", start));
    }
    note_cut(dump);
}

bool read_itm_stream(Dump& dump) {
    const auto& items = dump.itm->items;
    LastRun run;
    std::vector<bool> is_header;
    std::size_t last_frame = 0;
    for (const ItmTrace::Item& item : items) {
        last_frame = item.frame.empty() ? last_frame : is_header.size();
        is_header.push_back(run.offer(item.frame, is_header.size()) != 0);
    }
    if (!run.exists()) {
        return false;
    }
    for (std::size_t i = run.give_to(dump); i < items.size(); ++i) {
        TargetBytes in(items[i].frame, dump.header.encoding);
        if (items[i].pc) {
            dump.records.push_back({.kind = DumpRecord::Kind::hardware_pc, .value = *items[i].pc});
        } else if (is_header[i] || in.left() == 0) {
            continue;
        } else if (const auto record = decode_record(in, dump.header); record && in.left() == 0) {
            dump.records.push_back(*record);
        } else if (i == last_frame) {
            dump.is_cut = true;
        } else {
            ++dump.damaged;
        }
    }
    dump.overflows = dump.itm->overflows;
    note_cut(dump);
    return true;
}

} // namespace gharial::tools::barman
