#pragma once

#include <gharial/files.hpp>

#include <string>
#include <vector>

namespace gharial::ftrace {

using Words = std::vector<std::string>;

/// The top of tracefs, or one instance in it. What changes something returns 0 or an errno value.
class Folder {
public:
    Folder(const Host& host, std::string path) : host_(&host), path_(std::move(path)) {}

    const Host& host() const { return *host_; }
    Folder below(const std::string& name) const { return {*host_, path_ + "/" + name}; }
    File open(const std::string& file, int flags = O_RDONLY) const { return {*host_, path_ + "/" + file, flags}; }

    bool has(const std::string& file) const;
    Words list(const std::string& directory) const { return list_directory(*host_, path_ + "/" + directory); }
    /// Empty if it cannot be read.
    std::string text(const std::string& file) const;
    /// A setting as it would be written, without what the kernel adds when it is read.
    std::string setting(const std::string& file) const { return setting_in(file, text(file)); }
    static std::string setting_in(const std::string& file, std::string_view text);
    /// The same for a file of functions or pids, with spaces between them.
    static std::string entries_in(std::string_view text);
    bool offers(const std::string& file, std::string_view word) const;

    int write(const std::string& file, const std::string& value) const;
    /// Keeps what the file holds, since other people's probes are there.
    int append(const std::string& file, const std::string& line) const;
    /// One write for each word, since the kernel takes no more. It fails only if every word is refused.
    int write_entries(const std::string& file, std::string_view words, Words* refused = nullptr) const;
    /// On failure, `complaint` gets the kernel's words, and the filter is cleared.
    int write_filter(const std::string& file, const std::string& filter, std::string& complaint) const;
    int make(const std::string& directory) const;
    int remove(const std::string& directory) const;

    /// The kernel's own words for why it has just refused a command, else those for `error`.
    std::string complaint_about(const std::string& command, int error) const;

private:
    std::string real_path(const std::string& file) const { return std::string(host_->root()) + path_ + "/" + file; }
    int put(const File& file, const std::string& line) const;

    const Host* host_;
    std::string path_;
};

template <typename Texts>
std::string joined(const Texts& texts, std::string_view separator) {
    std::string all;
    for (const auto& text : texts) {
        all.append(all.empty() ? "" : separator).append(text);
    }
    return all;
}

} // namespace gharial::ftrace
