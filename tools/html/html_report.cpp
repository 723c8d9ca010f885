#include "tools/html/html_report.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "tools/html/page_data.hpp"
#include "tools/html/page_shell.hpp"
#include "tools/output/markup.hpp"
#include "tools/output/output_file.hpp"
#include "tools/report/text_report.hpp"

namespace gharial::tools {

Report write_html_report(const std::string& capture, const AnalysisOptions& options, const std::string& path) {
    const std::string directory = core::real_path(capture).value_or(capture);
    OutputFile file(path);
    if (file.is_terminal()) {
        throw core::Error("a page is of no use on a terminal; give --html a file");
    }
    PageRecords records;
    Report report = analyse(capture, options, &records);

    file.write(page_shell());
    // For viewers that run no scripts, as those of CI servers often do not.
    file.write("<noscript><pre>" + markup_escaped(text_report(report, {})) + "</pre></noscript>\n");
    file.write(R"(<script id="data" type="application/octet-stream">)");
    file.write(page_data(directory.substr(directory.rfind('/') + 1), report, records));
    file.write("</script>\n</body>\n</html>\n");
    file.commit();
    return report;
}

} // namespace gharial::tools
