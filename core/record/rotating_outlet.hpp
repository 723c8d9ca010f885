#pragma once

#include "core/config/session.hpp"
#include "core/record/outlet.hpp"
#include "core/rotate/capture_series.hpp"

#include <list>

namespace gharial::core {

/// A series of captures on this machine's disk, which together never pass the session's disk cap.
class RotatingOutlet final : public Outlet {
public:
    /// Throws Error.
    RotatingOutlet(const Session& session, bool may_go_on, Console& console);
    ~RotatingOutlet() override;

    std::string name() const override { return series_.pattern(); }
    bool is_local() const override { return true; }
    /// Each call opens the next capture, whose sink lasts until it is written to its end.
    FrameSink& open(const CaptureInfo& info) override;
    void begin() override;

    std::uint64_t size() const override { return series_.bytes() + open_bytes(); }
    const std::optional<std::string>& failure() const override { return failure_; }

private:
    class Part;

    std::uint64_t open_bytes() const;
    /// False if there is none even with every capture gone that is not in use.
    bool make_room(std::uint64_t bytes);

    const Session& session_;
    Console& console_;
    CaptureSeries series_;
    std::list<Part> parts_;
    bool has_begun_ = false;
    std::optional<std::string> failure_;
};

} // namespace gharial::core
