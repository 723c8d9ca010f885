#include "core/serve/capture_log.hpp"

#include "core/base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace gharial::core {

CaptureLog::CaptureLog(const std::string& path)
    : file_(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                   S_IRUSR | S_IWUSR)) {}

void CaptureLog::add(std::string_view line) {
    constexpr std::size_t largest = std::size_t{1} << 20;
    if (text_.size() < largest) {
        const std::size_t start = text_.size();
        text_.append(line).push_back('\n');
        write_all(file_.get(), std::string_view(text_).substr(start));
    }
}

} // namespace gharial::core
