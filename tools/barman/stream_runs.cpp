#include "tools/barman/stream_runs.hpp"

#include "core/base/format.hpp"

namespace gharial::tools::barman {
namespace {

struct Survey {
    bool has_records = false;
    std::uint64_t time_before = 0;       ///< the latest of the last stretch before its header that has any
    std::uint64_t time_after = no_value; ///< the first after its header, in whichever stretch
};

std::vector<Survey> survey(const std::vector<Stretch>& stretches, const StretchReader& read) {
    std::vector<Survey> surveys;
    std::uint64_t time_before = 0;
    for (const Stretch& stretch : stretches) {
        Dump trial;
        trial.header = stretch.header;
        read(stretch, trial);
        Survey found{.has_records = !trial.records.empty(), .time_before = time_before};
        for (const DumpRecord& record : trial.records) {
            if (record.time != no_value && found.time_after == no_value) {
                found.time_after = time_before = record.time;
            } else if (record.time != no_value) {
                time_before = std::max(time_before, record.time);
            }
        }
        surveys.push_back(found);
    }
    for (std::size_t i = surveys.size() - 1; i-- > 0;) {
        if (surveys[i].time_after == no_value) {
            surveys[i].time_after = surveys[i + 1].time_after;
        }
    }
    return surveys;
}

/// Within a run, time and the tables only grow. A header's time may be damaged, so the records must agree with it.
bool begins_again(const Stretch& before, const DumpHeader& next, const Survey& around) {
    const DumpHeader& last = before.header;
    const bool has_shrunk = next.tasks.size() < last.tasks.size() || described_cores(next) < described_cores(last);
    return next.encoding != last.encoding || next.length != last.length || (has_shrunk && !before.is_doubtful) ||
           (next.last_time < last.last_time && around.time_after < around.time_before);
}

} // namespace

std::size_t described_cores(const DumpHeader& header) {
    return std::count_if(header.cores.begin(), header.cores.end(),
                         [](const DumpHeader::Core& entry) { return entry.midr != 0; });
}

void read_last_run(const std::vector<Stretch>& stretches, const StretchReader& read, Dump& dump) {
    const std::vector<Survey> surveys = survey(stretches, read);
    std::vector<std::size_t> starts{0};
    std::size_t chosen = 0;
    for (std::size_t i = 1; i < stretches.size(); ++i) {
        if (begins_again(stretches[i - 1], stretches[i].header, surveys[i])) {
            starts.push_back(i);
        }
        chosen = surveys[i].has_records ? starts.size() - 1 : chosen;
    }
    const bool is_last = chosen + 1 == starts.size();
    const std::size_t end = is_last ? stretches.size() : starts[chosen + 1];
    dump.header = stretches[end - 1].header;
    for (std::size_t i = starts[chosen]; i < end; ++i) {
        read(stretches[i], dump);
    }
    if (starts.size() > 1) {
        dump.notes.push_back(core::formatted("the firmware started {} times, and this is its last run{}", starts.size(),
                                             is_last ? "" : " that has records"));
    }
}

} // namespace gharial::tools::barman
