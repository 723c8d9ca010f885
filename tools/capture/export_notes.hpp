#pragma once

// Plain APC cannot say that data was lost or cut, so an export notes it among the warnings of its counters.xml.

#include "tools/capture/decoder.hpp"

namespace gharial::tools {

constexpr std::string_view export_note_prefix = "before export: ";

struct ExportNotes {
    std::vector<std::string> warnings;
    std::optional<Damage> damage; ///< of the capture that was exported
};

/// Empty for any other capture.
ExportNotes read_export_notes(const std::string& directory);

} // namespace gharial::tools
