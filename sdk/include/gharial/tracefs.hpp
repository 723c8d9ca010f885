#pragma once

#include <gharial/host.hpp>

#include <string>
#include <string_view>

namespace gharial {

/// The kernel's tracing directory. Where it is not mounted, root gets a mount that belongs to no mount table, so no
/// other process sees it, and it goes with this object.
class Tracefs {
public:
    Tracefs() = default;
    /// Looks at both usual mount points under `root`, which is "" on a real machine.
    explicit Tracefs(std::string_view root);
    explicit Tracefs(const Host& host) : Tracefs(host.root()) {}
    Tracefs(Tracefs&& other) noexcept;
    Tracefs& operator=(Tracefs&& other) noexcept;
    ~Tracefs();

    explicit operator bool() const { return !path_.empty(); }
    /// For gharial/files.hpp, so without the root. It works only in this process, while this object lives.
    const std::string& path() const { return path_; }
    bool is_private() const { return mount_ >= 0; }

    /// Why there is none, and the smallest change that helps.
    const std::string& problem() const { return problem_; }
    const std::string& fix() const { return fix_; }
    std::string reason() const { return problem_ + "; " + fix_; }

private:
    void explain(const std::string& root, const char* denied, int mount_error);

    std::string path_;
    std::string problem_;
    std::string fix_;
    int mount_ = -1;
};

} // namespace gharial
