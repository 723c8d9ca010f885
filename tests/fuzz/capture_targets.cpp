// What the tools open: captures, with the streams in them, the sampler's files and barman's dumps.

#include "core/apc/condenser.hpp"
#include "core/apc/format.hpp"
#include "tests/fuzz/scratch.hpp"
#include "tests/support/memory_capture.hpp"
#include "tools/barman/import.hpp"
#include "tools/capture/export_notes.hpp"
#include "tools/capture/manifest.hpp"
#include "tools/export/apc_export.hpp"
#include "tools/export/perfetto_export.hpp"
#include "tools/html/html_report.hpp"
#include "tools/report/json_report.hpp"
#include "tools/report/text_report.hpp"

namespace gharial::fuzz {
namespace {

bool run_frames(std::string_view input) {
    const auto damage = test::MemoryCapture(input).replay({}).damage;
    require(!damage || damage->offset <= input.size(), "damage lies in the data");
    return !damage;
}

/// Frames, as another agent might send them; then damage to their compressed form, as places and bytes.
bool run_folded_frames(std::string_view input) {
    std::string stored;
    core::Condenser().condense(take_part(input), true, [&](std::string_view frames) { stored += frames; });
    while (!input.empty() && !stored.empty()) {
        char& damaged = stored[take_value<std::uint16_t>(input) % stored.size()];
        damaged = static_cast<char>(damaged ^ take_value<char>(input));
    }
    return run_frames(stored);
}

/// captured.xml, events.xml and counters.xml.
bool run_capture_xml(std::string_view input) {
    const Scratch scratch;
    for (const char* name : {"captured.xml", "events.xml", "counters.xml"}) {
        scratch.write(name, take_part(input));
    }
    tools::read_export_notes(scratch.root());
    tools::read_manifest(scratch.root());
    return true;
}

/// From captured.xml, events.xml, and then frames without their lengths. Returns its path.
std::string write_capture(const Scratch& scratch, std::string_view input) {
    scratch.write("in.apc/captured.xml", take_part(input));
    scratch.write("in.apc/events.xml", take_part(input));
    std::string data;
    while (!input.empty()) {
        const std::string frame = take_part(input);
        data += bytes_of(static_cast<std::uint32_t>(frame.size())) + frame;
    }
    scratch.write("in.apc/" + std::string(apc::data_file), data);
    return scratch.root() + "/in.apc";
}

/// Programs that the input names are looked for in the scratch folder, so no run depends on this machine's.
tools::AnalysisOptions confined_to(const Scratch& scratch) {
    return {.symbols = {.sysroot = scratch.root()}};
}

bool reports(const Scratch& scratch, const std::string& path) {
    const tools::Report report = tools::analyse(path, confined_to(scratch));
    tools::json_report(report);
    tools::text_report(report, {});
    return !report.damage;
}

bool run_report(std::string_view input) {
    const Scratch scratch;
    return reports(scratch, write_capture(scratch, input));
}

bool run_export(std::string_view input) {
    const Scratch scratch;
    const std::string capture = write_capture(scratch, input);
    tools::export_perfetto({capture, "/dev/null", confined_to(scratch)});
    tools::write_html_report(capture, confined_to(scratch), "/dev/null");
    tools::export_apc({capture, scratch.root() + "/out.apc"});
    return true;
}

bool run_sampler_file(std::string_view input) {
    const Scratch scratch;
    return reports(scratch, scratch.write("run.sampler", input));
}

bool run_barman_dump(std::string_view input) {
    const Scratch scratch;
    const std::string capture = scratch.root() + "/out.apc";
    tools::barman::import_dump({.dump = scratch.write("dump", input), .output = capture});
    std::ifstream file(capture + "/" + std::string(apc::data_file), std::ios::binary);
    require(run_frames(std::string(std::istreambuf_iterator<char>(file), {})), "an imported capture is complete");
    return true;
}

} // namespace

std::vector<Target> capture_targets() {
    // Four are one reader, which their seeds lead into different decoders.
    return {{"frames", run_frames},           {"capture_xml", run_capture_xml},
            {"report_counters", run_report},  {"report_perf", run_report},
            {"report_ftrace", run_report},    {"report_annotations", run_report},
            {"export", run_export},           {"sampler_file", run_sampler_file},
            {"barman_dump", run_barman_dump}, {"folded_frames", run_folded_frames}};
}

} // namespace gharial::fuzz
