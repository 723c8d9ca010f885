#pragma once

#include "core/apc/data_file.hpp"
#include "tools/remote/client.hpp"

namespace gharial::tools {

/// Writes what a client receives as a capture. Until measurements come, a failure leaves nothing behind. Nor does the
/// server's own error just after that: gatord is polling counters by the time it finds that its command cannot run.
class ReceivedCapture final : public CaptureReceiver {
public:
    /// Throws Error.
    ReceivedCapture(const core::Session& session, bool may_replace, core::Console& console);

    void on_document(std::string_view name, std::string_view text) override;
    void on_begin() override;
    void on_frame(std::string_view frame) override;
    bool on_tick() override;
    void on_interruption(const std::string& signal) override;

    /// The server ended in order. Throws Error.
    void finish();
    /// It did not. Returns whether there is a part to keep, which is then marked as cut.
    bool cut(const std::exception& cause);

    const core::CaptureDirectory& directory() const { return directory_; }
    std::uint64_t size() const { return file_.size(); }

private:
    void keep();
    void store(core::FrameSink::Then then);

    const core::Session& session_;
    core::Console& console_;
    core::CaptureDirectory directory_;
    core::DataFile file_;
    std::string pending_;
    std::uint64_t received_ = 0;
    std::uint64_t start_ = 0; ///< 0 until it has begun
    std::uint64_t first_measurement_ = 0;
    bool is_kept_ = false;
    bool is_stopping_ = false;
};

} // namespace gharial::tools
