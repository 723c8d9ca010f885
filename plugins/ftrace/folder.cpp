#include "plugins/ftrace/folder.hpp"

#include <gharial/parse.hpp>

#include <sys/stat.h>
#include <unistd.h>

namespace gharial::ftrace {

bool Folder::has(const std::string& file) const {
    return ::access(real_path(file).c_str(), F_OK) == 0;
}

std::string Folder::text(const std::string& file) const {
    return read_text(*host_, path_ + "/" + file).value_or("");
}

std::string Folder::setting_in(const std::string& file, std::string_view text) {
    std::string_view rest = text;
    std::string_view value = trim(take_line(rest));
    if (file.ends_with("/filter")) {
        // A filter that was refused is shown with its error, and is not in force.
        return value == "none" || rest.find("parse_error:") != std::string_view::npos ? "0" : std::string(value);
    }
    if (file.ends_with("tracing_cpumask") && !value.empty()) { // some kernels pad it to NR_CPUS
        return std::string(value.substr(std::min(value.find_first_not_of("0,"), value.size() - 1)));
    }
    if (value.find('[') != std::string_view::npos) { // "local [mono] boot"
        take_until(value, '[');
        return std::string(take_until(value, ']'));
    }
    if (value.find("(expanded:") != std::string_view::npos) { // "7 (expanded: 1408)"
        take_until(value, ':');
        return std::string(trim(take_until(value, ')')));
    }
    return std::string(take_until(value, '*')); // "0*" is off, but has a trigger
}

std::string Folder::entries_in(std::string_view text) {
    Words words;
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view line = take_line(rest);
        // Commands such as "schedule:traceoff" outlast the truncation of the file.
        if (line != "no pid" && !line.starts_with('#') && line.find(':') == std::string_view::npos) {
            words.emplace_back(take_word(line));
        }
    }
    return joined(words, " ");
}

bool Folder::offers(const std::string& file, std::string_view word) const {
    const std::string all = text(file);
    for (std::string_view rest = trim(all); !rest.empty();) {
        const std::string_view one = take_word(rest);
        if (one == word || (one.starts_with('[') && one.substr(1, one.size() - 2) == word)) {
            return true;
        }
    }
    return false;
}

int Folder::put(const File& file, const std::string& line) const {
    if (!file) {
        return file.error();
    }
    const std::string whole = line + "\n";
    std::int64_t result = -EINTR;
    while (result == -EINTR) {
        result = host_->system(&gharial_host_system::write, file.fd(), whole.data(), whole.size(), -1);
    }
    return result < 0 ? static_cast<int>(-result) : 0;
}

int Folder::write(const std::string& file, const std::string& value) const {
    return put(open(file, O_WRONLY | O_TRUNC), value);
}

int Folder::append(const std::string& file, const std::string& line) const {
    return put(open(file, O_WRONLY | O_APPEND), line);
}

int Folder::write_entries(const std::string& file, std::string_view words, Words* refused) const {
    int last_error = open(file, O_WRONLY | O_TRUNC).error();
    if (last_error != 0) {
        return last_error;
    }
    bool has_any = false;
    for (words = trim(words); !words.empty();) {
        const std::string word(take_word(words));
        const int error = append(file, word);
        has_any = has_any || error == 0;
        last_error = error != 0 ? error : last_error;
        if (error != 0 && refused != nullptr) {
            refused->push_back(word);
        }
    }
    return has_any ? 0 : last_error;
}

int Folder::write_filter(const std::string& file, const std::string& filter, std::string& complaint) const {
    const int error = write(file, filter);
    if (error != 0) {
        const std::string shown = text(file);
        constexpr std::string_view mark = "\nparse_error: ";
        const std::size_t start = shown.find(mark);
        std::string_view rest = start == std::string::npos ? "" : std::string_view(shown).substr(start + mark.size());
        complaint = rest.empty() ? error_text(error) : std::string(take_line(rest));
        write(file, "0");
    }
    return error;
}

int Folder::make(const std::string& directory) const {
    return ::mkdir(real_path(directory).c_str(), S_IRWXU) == 0 ? 0 : errno;
}

int Folder::remove(const std::string& directory) const {
    return ::rmdir(real_path(directory).c_str()) == 0 ? 0 : errno;
}

std::string Folder::complaint_about(const std::string& command, int error) const {
    // "[  12.3] trace_kprobe: error: Invalid probed address or symbol", then "  Command: p:..."
    const std::string log = text("error_log");
    const std::size_t echo = log.rfind("Command: " + command);
    constexpr std::string_view mark = "error: ";
    const std::size_t start = echo == std::string::npos ? echo : log.rfind(mark, echo);
    if (start == std::string::npos) {
        return error_text(error);
    }
    std::string_view rest = std::string_view(log).substr(start + mark.size());
    return std::string(take_line(rest));
}

} // namespace gharial::ftrace
