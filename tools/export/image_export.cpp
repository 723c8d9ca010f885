#include "tools/export/image_export.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/export/csv_writer.hpp"
#include "tools/report/observer.hpp"

#include <sys/stat.h>

#include <cerrno>

namespace gharial::tools {
namespace {

/// A file's name has nothing that a program chose.
class ImageFiles final : public Observer {
public:
    explicit ImageFiles(std::string directory)
        : directory_(std::move(directory)), index_file_(directory_ + "/images.csv"), index_(index_file_) {
        index_.row("file", "time_ns", "pid", "tid", "text");
    }

    Interests interests() const override { return {.markers = true}; }

    void on_marker(const Marker& marker, std::optional<ThreadId> /*thread*/) override {
        if (marker.image) {
            const std::string_view format = image_format(*marker.image);
            const std::string name = core::formatted("{:06}.{}", ++count_, format == "unknown" ? "bin" : format);
            OutputFile file(directory_ + '/' + name);
            file.write(*marker.image);
            file.commit();
            index_.row(name, marker.time, marker.task.pid, marker.task.tid, marker.text);
        }
    }

    void on_end(const Report& /*report*/) override { index_file_.commit(); }

private:
    std::string directory_;
    OutputFile index_file_;
    CsvWriter index_;
    std::uint64_t count_ = 0;
};

} // namespace

std::vector<std::string> export_images(const ExportRequest& request) {
    if (request.output == "-") {
        throw core::Error("the images go in a directory, so they cannot go to standard output");
    }
    if (::mkdir(request.output.c_str(), S_IRWXU) != 0) {
        throw errno == EEXIST
            ? core::Error(request.output + " exists, and an export never replaces it; choose another name with -o")
            : core::system_failure("cannot create " + request.output, errno);
    }
    try {
        ImageFiles files(request.output);
        const Report report = analyse(request.capture, request.analysis, &files);
        std::vector<std::string> warnings = caveats_of(report);
        if (report.images.empty()) {
            warnings.emplace_back("there are no images");
        }
        return warnings;
    } catch (const core::Error&) {
        ::rmdir(request.output.c_str());
        throw;
    }
}

} // namespace gharial::tools
