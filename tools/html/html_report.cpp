#include "tools/html/html_report.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "tools/html/page_data.hpp"
#include "tools/html/page_shell.hpp"
#include "tools/output/output_file.hpp"
#include "tools/report/text_report.hpp"

namespace gharial::tools {
namespace {

std::string as_html_text(std::string_view text) {
    std::string html;
    for (const char character : text) {
        switch (character) {
        case '&': html += "&amp;"; break;
        case '<': html += "&lt;"; break;
        case '>': html += "&gt;"; break;
        default: html += character;
        }
    }
    return html;
}

} // namespace

Report write_html_report(const std::string& capture, const AnalysisOptions& options, const std::string& path) {
    const std::string directory = core::real_path(capture).value_or(capture);
    if (const auto existing = core::real_path(path);
        existing && core::parent_of(*existing) == directory && !existing->ends_with(".html")) {
        throw core::Error(core::formatted("{} is part of the capture; give --html another file", path));
    }
    OutputFile file(path);
    if (file.is_terminal()) {
        throw core::Error("a page is of no use on a terminal; give --html a file");
    }
    PageRecords records;
    Report report = analyse(capture, options, &records);

    file.write(page_shell());
    // For viewers that run no scripts, as those of CI servers often do not.
    file.write("<noscript><pre>" + as_html_text(text_report(report, {})) + "</pre></noscript>\n");
    file.write(R"(<script id="data" type="application/octet-stream">)");
    file.write(page_data(directory.substr(directory.rfind('/') + 1), report, records));
    file.write("</script>\n</body>\n</html>\n");
    file.commit();
    return report;
}

} // namespace gharial::tools
