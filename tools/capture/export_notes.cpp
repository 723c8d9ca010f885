#include "tools/capture/export_notes.hpp"

#include "core/base/error.hpp"
#include "core/input/text_file.hpp"
#include "core/input/xml.hpp"
#include "tools/capture/regular_file.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

std::string other_warnings_in(const std::string& path) {
    try {
        const RegularFile file(path);
        const std::string text = core::read_text_file(file.path());
        if (text.find(export_note_prefix) == std::string::npos) {
            return {};
        }
        for (const core::XmlElement& child : core::parse_xml(text, path).children) {
            if (child.name == "other_warnings") {
                return child.text;
            }
        }
    } catch (const core::Error&) {
        // A capture opens without this file.
    }
    return {};
}

} // namespace

ExportNotes read_export_notes(const std::string& directory) {
    ExportNotes notes;
    const std::string all = other_warnings_in(directory + "/counters.xml");
    for (std::string_view rest = all; !rest.empty();) {
        if (const std::string_view note = trim(take_until(rest, '|')); note.starts_with(export_note_prefix)) {
            notes.warnings.emplace_back(note);
            notes.damage = notes.damage ? notes.damage : Damage::from_text(note.substr(export_note_prefix.size()));
        }
    }
    return notes;
}

} // namespace gharial::tools
