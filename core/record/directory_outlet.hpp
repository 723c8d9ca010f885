#pragma once

#include "core/apc/data_file.hpp"
#include "core/config/session.hpp"
#include "core/record/outlet.hpp"

namespace gharial::core {

/// A capture on this machine's disk.
class DirectoryOutlet final : public Outlet {
public:
    /// Throws Error.
    DirectoryOutlet(const Session& session, CaptureDirectory::IfTaken if_taken);

    const CaptureDirectory& directory() const { return directory_; }

    std::string name() const override { return directory_.path(); }
    bool is_local() const override { return true; }
    DataFile& open(const CaptureInfo& info) override;
    void check_early_end(const std::string& cause) const override;
    void begin() override { directory_.keep(); }
    std::uint64_t size() const override { return file_.size(); }
    const std::optional<std::string>& failure() const override { return file_.failure(); }

private:
    CaptureDirectory directory_;
    DataFile file_;
};

} // namespace gharial::core
