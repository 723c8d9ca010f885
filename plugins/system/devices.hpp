#pragma once

#include "plugins/system/figures.hpp"

#include <array>

namespace gharial::system {

/// Figures from a file with a line of running totals for each device. The sums add up each device's own increases,
/// so a device that comes, goes or is reset makes no spike.
class DeviceFigures : public FileFigures {
public:
    using FileFigures::FileFigures;

protected:
    /// Bytes in, bytes out, operations in and operations out. counter_names() gives their sums in this order.
    using Totals = std::array<std::uint64_t, 4>;

    using Names = std::vector<std::string_view>;

    struct Line {
        std::string_view device;
        Totals totals{};
    };

    /// A device's own two counters, of bytes in and out, are named prefix + device + suffix.
    struct Naming {
        std::string_view category;
        std::string_view title;
        std::string_view prefix;
        std::array<std::string_view, 2> suffixes;
        std::array<std::string_view, 2> labels;
    };

    virtual Naming naming() const = 0;
    virtual std::optional<Line> parse_line(std::string_view line) const = 0;

    /// Whether its traffic shows under another device too. Asked when it first has traffic, once it is set up.
    virtual bool is_counted_elsewhere(const std::string& /*device*/, const Names& /*listed*/) const { return false; }

private:
    struct Device {
        std::optional<Totals> before;
        std::optional<Totals> now;
        std::optional<bool> in_sums;
        std::array<Chosen, 2> own;
    };

    void describe_more(std::string_view text, EventsXml& found) final;
    void prepare(Choices& choices) final;
    void parse(std::string_view text, Output& output) final;
    void advance(const std::string& name, Device& device, Totals& sums, Output& output) const;
    Names listed() const;
    void put_gaps(Output& output) const;

    std::vector<std::pair<std::string, std::string>> described_; ///< each device, and the stem of its counters
    std::map<std::string, Device, std::less<>> devices_;
    bool has_baseline_ = false;
};

} // namespace gharial::system
