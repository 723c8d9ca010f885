#include "tools/barman/import.hpp"

#include "core/apc/capture_writer.hpp"
#include "core/apc/data_file.hpp"
#include "core/apc/summary.hpp"
#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/barman/annotation_writer.hpp"
#include "tools/barman/counter_writer.hpp"
#include "tools/barman/profile_writer.hpp"
#include "tools/report/quantity.hpp"

namespace gharial::tools::barman {
namespace {

core::CaptureInfo describe_capture(const DumpHeader& header, const Timeline& timeline) {
    core::CaptureInfo info;
    const std::uint64_t period = timeline.sample_period;
    info.sample_rate = period != 0 ? static_cast<std::uint32_t>((1'000'000'000 + period / 2) / period) : 0;
    info.providers.push_back({.name = "barman", .version = std::to_string(header.version)});
    info.machine.topology.board = header.target_name;
    std::string host = header.target_name.empty() ? "firmware" : header.target_name;
    std::replace(host.begin(), host.end(), ' ', '-');
    info.attributes["uname"] = core::formatted("barman {} v{} bare-metal {}", host, header.version,
                                               header.encoding.word == 8 ? "aarch64" : "arm");
    info.attributes[core::imported_date_attribute] = std::to_string(header.date_ns + timeline.start);
    return info;
}

void write_records(const Dump& dump, const Images& images, const Timeline& timeline, CounterWriter& counters,
                   core::RecordSink& out) {
    using Kind = DumpRecord::Kind;
    images.describe(out);
    Threads threads(dump, images, out);
    ProfileWriter profile(dump, timeline, out);
    AnnotationWriter annotations(dump, out);
    for (const DumpRecord& record : dump.records) {
        if (record.kind == Kind::custom_counter) {
            counters.write(record, out);
            continue;
        }
        const Threads::Id owner = threads.owner_of(record);
        profile.write(record, owner);
        if (record.kind == Kind::annotation) {
            annotations.write(record, owner);
        } else if (record.kind == Kind::sample || record.kind == Kind::sample_with_pc) {
            counters.write(record, out);
        }
    }
    profile.finish(timeline.end);
}

void write_troubles(const Dump& dump, const Timeline& timeline, core::RecordSink& out) {
    for (const auto& [cause, count] : {std::pair(apc::LossCause::malformed, dump.damaged),
                                       {apc::LossCause::source, dump.overflows},
                                       {apc::LossCause::buffer_full, timeline.lost_at_end}}) {
        if (count != 0) {
            out.take_fields(0, core::record::Loss{timeline.end, cause, count});
        }
    }
    for (const std::string& note : dump.notes) {
        out.take_fields(0, core::record::Note{0, note});
    }
}

void note_losses(Dump& dump) {
    if (dump.damaged != 0) {
        dump.notes.push_back(
            core::formatted("damaged records are left out, in {} place{}", dump.damaged, dump.damaged == 1 ? "" : "s"));
    }
    if (dump.overflows != 0) {
        dump.notes.emplace_back(
            "the ITM overflowed and lost packets; raise the DWT's sample period or the port's speed");
    }
}

} // namespace

ImportResult import_dump(const ImportRequest& request) {
    using IfTaken = core::CaptureDirectory::IfTaken;
    Dump dump = read_dump(request.dump);
    const Images images(request.images, dump.header);
    const Timeline timeline = settle_times(dump);
    images.add_notes(dump);
    note_losses(dump);
    core::CaptureInfo info = describe_capture(dump.header, timeline);
    CounterWriter counters(dump, info);

    core::CaptureDirectory directory(request.output, request.may_replace ? IfTaken::replace_capture : IfTaken::refuse);
    directory.write_documents(info);
    images.copy_into(directory);
    core::DataFile file(directory, request.compress);
    core::CaptureWriter writer(info, timeline.start, file);
    write_records(dump, images, timeline, counters, writer);
    write_troubles(dump, timeline, writer);
    // Without its closing record, every reader says that the capture is incomplete.
    if (dump.is_cut) {
        writer.flush();
        file.write("", core::FrameSink::Then::end);
    } else {
        writer.finish(timeline.end, {.cause = "imported from " + request.dump.substr(request.dump.rfind('/') + 1)});
    }
    if (file.failure()) {
        throw core::Error(*file.failure());
    }
    directory.keep();

    const auto samples = std::count_if(dump.records.begin(), dump.records.end(),
                                       [](const DumpRecord& record) { return record.has_pc(); });
    return {core::formatted("wrote {}: {} records, {} of them samples with a PC, over {}", directory.path(),
                            dump.records.size(), samples,
                            duration_text(static_cast<std::int64_t>(timeline.end - timeline.start))),
            std::move(dump.notes)};
}

} // namespace gharial::tools::barman
