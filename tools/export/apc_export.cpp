#include "tools/export/apc_export.hpp"

#include "core/apc/data_file.hpp"
#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/text_file.hpp"
#include "core/input/xml.hpp"
#include "tools/capture/export_notes.hpp"
#include "tools/capture/kept_files.hpp"
#include "tools/export/apc_frames.hpp"
#include "tools/sampler/sampler_source.hpp"
#include "tools/symbols/capture_binaries.hpp"

#include <sys/stat.h>

#include <utility>

namespace gharial::tools {
namespace {

/// What must be known before the frames are copied.
class ApcSurvey final : public Sink {
public:
    void on_kernel_symbols(std::string_view lines) override { kernel_symbols_ += lines; }
    void on_gap(const ValuePlace& /*place*/) override { left_out_.insert("gaps"); }
    void on_instance(const InstanceRecord& /*instance*/) override { left_out_.insert("names of instances"); }
    void on_power_off(const PowerOffRecord& /*interval*/) override { left_out_.insert("powered-off times"); }
    void on_span(const SpanRecord& span) override {
        left_out_.insert(span.queue == outage_queue ? "outages" : "spans");
    }
    void on_value(const ValuePlace& /*place*/, const Number& value) override {
        if (std::holds_alternative<double>(value) && !std::exchange(has_floats_, true)) {
            left_out_.insert("the last digits of floats");
        }
    }

    void on_loss(const LossRecord& loss) override {
        losses_[loss.provider][std::string(apc::name_of(loss.cause))] += loss.count;
    }

    /// Perf's and ftrace's own records of their losses stay in the data. The others would go with our stream.
    Report losses(const SourceNames& names) const {
        Report report;
        for (const auto& [provider, counts] : losses_) {
            if (!names.provider(provider).empty()) {
                report.providers.push_back({.name = std::string(names.provider(provider)), .lost_by_cause = counts});
            }
            for (const auto& [cause, count] : counts) {
                report.lost += count;
                report.lost_by_cause[cause] += count;
            }
        }
        return report;
    }
    std::string take_kernel_symbols() { return std::move(kernel_symbols_); }
    const std::set<std::string>& left_out() const { return left_out_; }

private:
    std::string kernel_symbols_;
    std::set<std::string> left_out_;
    std::map<std::int32_t, LossCounts> losses_;
    bool has_floats_ = false;
};

/// Of the name itself, and not of what it links to; 0 if there is nothing.
mode_t type_at(const std::string& path) {
    struct stat status {};
    return ::lstat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/// Returns the names of the files that it copied. A stranger's links could lead to any of the user's files.
std::set<std::string> copy_other_files(const std::string& from, std::string_view folder,
                                       const core::CaptureDirectory& directory, std::vector<std::string>& warnings) {
    const std::set<std::string_view> handled{apc::data_file, apc::compressed_data_file, "captured.xml", "counters.xml",
                                             "events.xml"};
    const std::string source = folder.empty() ? from : core::formatted("{}/{}", from, folder);
    const auto names = core::names_in(source);
    if (!names) {
        throw core::system_failure("cannot list " + source, errno);
    }
    std::set<std::string> copied;
    for (const std::string& name : *names) {
        const std::string path = core::formatted("{}/{}", source, name);
        const bool is_binaries = name == apc::binaries_folder && type_at(path) == S_IFDIR;
        if ((folder.empty() && (handled.contains(name) || is_binaries)) ||
            core::real_path(path) == core::real_path(directory.path())) {
            continue;
        }
        if (type_at(path) == S_IFREG) {
            directory.copy_images({path}, folder);
            copied.insert(name);
        } else {
            warnings.push_back(path + " is not copied: it is not a regular file");
        }
    }
    return copied;
}

// The kept ones would go with their streams, and with them the names of a container's functions.
void write_binaries(const Capture& capture, const Processes& processes, const KeptFiles& kept,
                    const core::CaptureDirectory& directory, std::vector<std::string>& warnings) {
    std::set<std::string> names;
    if (type_at(core::formatted("{}/{}", capture.directory(), apc::binaries_folder)) == S_IFDIR) {
        names = copy_other_files(capture.directory(), apc::binaries_folder, directory, warnings);
    }
    for (const MappedFile& file : processes.files()) {
        const MappedBytes bytes = kept.binary(file.build_id);
        if (bytes.size() != 0 && names.insert(fetched_name(file)).second) {
            directory.write_file(core::formatted("{}/{}", apc::binaries_folder, fetched_name(file)), bytes.text());
        }
    }
}

std::string counters_document(const Capture& capture, const std::vector<std::string>& caveats) {
    const std::string path = capture.directory() + "/counters.xml";
    core::XmlElement root{.name = "counters"};
    if (type_at(path) == S_IFREG) {
        std::string text = core::read_text_file(path);
        if (caveats.empty()) {
            return text;
        }
        root = core::parse_xml(text, path);
    } else {
        for (const auto& [key, counter] : capture.manifest().counters) {
            root.children.push_back({.name = "counter", .attributes = {{"name", counter.name}}});
        }
    }
    if (!caveats.empty()) {
        auto place = std::find_if(root.children.begin(), root.children.end(), [](const core::XmlElement& child) {
            return child.name == "other_warnings" || child.name == "cluster";
        });
        if (place == root.children.end() || place->name == "cluster") {
            place = root.children.insert(place, {.name = "other_warnings"});
        }
        for (const std::string& caveat : caveats) {
            place->text += core::formatted("{}{}|", export_note_prefix, core::printable(caveat));
        }
    }
    return core::write_xml(root);
}

std::vector<std::string> describe_left_out(std::set<std::string> things, const std::set<std::string>& streams,
                                           const Processes& processes, const KeptFiles& kept) {
    for (const std::string& greeting : streams) {
        things.insert("the stream " + greeting);
    }
    for (const Thread& thread : processes.threads()) {
        if (kept.jit_map(thread.task.pid).size() != 0) {
            things.insert("names of JIT code");
        }
    }
    if (things.empty()) {
        return {};
    }
    return {"plain APC has no place for these, so they are left out: " +
            core::join({things.begin(), things.end()}, ", ")};
}

} // namespace

std::vector<std::string> export_apc(const ExportRequest& request) {
    if (request.output == "-") {
        throw core::Error("a capture is a directory, so it cannot go to standard output");
    }
    if (type_at(request.output) != 0) {
        throw core::Error(request.output + " exists, and an export never replaces it; choose another name with -o");
    }
    if (SamplerSource::wrote(request.capture)) {
        throw core::Error("plain APC has no place for the thread sampler's data; choose another format");
    }
    const Capture capture(request.capture);
    core::CaptureDirectory directory(request.output, core::CaptureDirectory::IfTaken::refuse);

    ApcSurvey survey;
    Processes processes;
    KeptFiles kept;
    const Outcome outcome = capture.replay({&survey, &processes, &kept}, Depth::everything);
    if (outcome.damage && !capture.index().summary()) {
        throw core::Error("there is nothing to export: " + outcome.damage->text());
    }
    processes.settle();
    kept.settle();
    Report report = survey.losses(capture.names());
    if (outcome.damage) {
        report.warnings.push_back(outcome.damage->text());
    }
    const std::vector<std::string> caveats = caveats_of(report);

    core::DataFile data(directory, false);
    const std::set<std::string> streams =
        copy_plain_frames(capture, outcome.damage, survey.take_kernel_symbols(), data);
    std::vector<std::string> warnings = describe_left_out(survey.left_out(), streams, processes, kept);
    copy_other_files(capture.directory(), "", directory, warnings);
    write_binaries(capture, processes, kept, directory, warnings);
    // Last, so that an export that is killed does not pass for a capture.
    directory.write_file("counters.xml", counters_document(capture, caveats));
    directory.copy_images({capture.directory() + "/events.xml", capture.directory() + "/captured.xml"}, "");
    directory.keep();
    warnings.insert(warnings.begin(), caveats.begin(), caveats.end());
    return warnings;
}

} // namespace gharial::tools
