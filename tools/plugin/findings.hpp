#pragma once

#include "core/provider/messages.hpp"

namespace gharial::tools::plugin {

/// The checks, in the order that they are shown.
enum class Check : std::uint32_t {
    exports,
    libc_floor,
    load,
    options,
    xml,
    lifecycle,
    values,
    time,
    read_speed,
    reopening,
    leaks
};

struct Finding {
    enum class Result : std::uint32_t { passed, warning, failed, skipped };

    Check check = Check::exports;
    Result result = Result::passed;
    std::string text{};
    std::string fix{};

    /// It travels from the child that runs the plugin.
    static constexpr core::message::Type type = core::message::Type::checked;
    static auto fields(auto& self) { return std::tie(self.check, self.result, self.text, self.fix); }
};

class Findings {
public:
    /// A fault takes the place of a pass, whichever comes first.
    void add(Finding finding);
    /// For each check that has no finding.
    void skip_the_rest(const std::string& why);

    std::size_t count(Finding::Result result) const;
    std::string text() const;
    std::string json() const;

private:
    std::vector<Finding> findings_; ///< in the checks' order
};

} // namespace gharial::tools::plugin
