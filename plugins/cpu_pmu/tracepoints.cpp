#include "plugins/cpu_pmu/tracepoints.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>

namespace gharial::cpu {
namespace {

/// Takes "offset:8;" from the front of a line.
std::optional<std::uint64_t> take_property(std::string_view& line) {
    take_until(line, ':');
    return to_unsigned(take_until(line, ';'));
}

} // namespace

std::optional<std::size_t> Tracepoint::offset_of(std::string_view field) const {
    for (std::string_view rest = format; !rest.empty();) {
        std::string_view line = take_line(rest);
        const std::string_view declaration = trim(take_until(line, ';'));
        if (declaration.starts_with("field:") && declaration.substr(declaration.rfind(' ') + 1) == field) {
            const auto offset = take_property(line);
            if (offset && *offset % 4 == 0 && *offset < UINT16_MAX && take_property(line) == 4U) {
                return *offset;
            }
        }
    }
    return std::nullopt;
}

std::optional<Tracepoint> read_tracepoint(const Host& host, const Tracefs& tracefs, const std::string& name) {
    auto format = tracefs ? read_text(host, tracefs.path() + "/events/" + name + "/format") : std::nullopt;
    for (std::string_view rest = format ? *format : std::string_view(); !rest.empty();) {
        std::string_view line = take_line(rest);
        if (const auto id = take_until(line, ':') == "ID" ? to_unsigned(line) : std::nullopt) {
            return Tracepoint{*id, std::move(*format)};
        }
    }
    return std::nullopt;
}

std::string explain_missing_tracepoint(const Tracefs& tracefs, const std::string& name) {
    return tracefs ? "this kernel has no tracepoint " + name : tracefs.reason();
}

} // namespace gharial::cpu
