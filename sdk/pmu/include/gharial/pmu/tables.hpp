#pragma once

// What is known of cores and uncore PMUs beyond sysfs: events/, and dropped-in files. See docs/pmu-tables.md.

#include <gharial/host.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gharial::pmu {

struct EventEntry {
    std::string name;
    std::optional<std::uint64_t> code;
    std::optional<std::uint32_t> type; ///< a perf type other than the PMU's own
    std::string title;
    std::string description;
};

struct MetricEntry {
    std::string id;
    std::string title;
    std::string name;
    std::string formula;
    std::string units;
    std::string description;
    std::string groups; ///< such as "mpki,branch_effectiveness"
};

/// A name for part of a formula.
struct Definition {
    std::string name;
    std::string formula;
    std::optional<unsigned> until; ///< the last revision that it holds for, as variant << 4 | revision
};

using Dictionary = std::map<std::uint64_t, EventEntry>;

/// Holds what it inherits too, except for the lists, which only add to those of `base`.
struct CoreEntry {
    std::string id;
    std::string name;
    std::vector<std::uint32_t> cpuids;
    int counters = 0;
    std::uint64_t cycles = 0;
    int slots = 0;
    std::string spe;
    std::shared_ptr<const CoreEntry> base;
    std::shared_ptr<const Dictionary> dictionary;

    std::vector<std::uint64_t> common_codes;
    std::vector<std::uint64_t> unnamed_codes;
    std::vector<std::uint64_t> dropped_codes;
    std::vector<EventEntry> own_events;
    std::vector<MetricEntry> metrics;
    std::vector<Definition> definitions;

    /// Its own and those that it inherits, in order of code.
    std::vector<EventEntry> events() const;
};

struct UncoreEntry {
    std::string device;     ///< a glob
    std::string identifier; ///< a glob for the file of that name
    std::string name;
    std::optional<int> counters;
    std::string cycles; ///< the terms of its cycle counter; may be empty
    std::vector<EventEntry> events;
    bool lacks_cycles = false; ///< whatever sysfs shows
};

/// The `device` of the entries for SMMUv3.
constexpr const char* smmu_devices = "smmuv3_pmcg_*";

/// Later entries win.
struct Tables {
    std::map<std::string, std::shared_ptr<const Dictionary>> dictionaries; ///< by lower-case id
    std::vector<std::shared_ptr<const CoreEntry>> cores;
    std::vector<UncoreEntry> uncores;

    /// Adds all of a file, or throws an Error that gives `origin` and the line, and adds nothing.
    void add(std::string_view bytes, const std::string& origin);

    /// The same for gatord's pmus.xml, whose entries cannot replace others. Returns warnings.
    std::vector<std::string> add_gatord_pmus(std::string_view bytes, const std::string& origin);

    /// Each is null if there is none.
    std::shared_ptr<const CoreEntry> core_by_id(std::string_view id) const;
    const CoreEntry* core_by_cpuid(std::uint32_t cpuid) const;
    const CoreEntry* core_by_device(std::string_view device) const;

    /// All the entries that match, each laid over those before it.
    UncoreEntry uncore_for(const std::string& device, const std::string& identifier) const;
};

enum class Family { arm, generic, uncore };

/// Each may be empty.
struct UsersTables {
    std::string directory{};
    std::string pmus_xml{};
};

/// The built-in tables of one family, then the dropped-in files, then the user's. A bad file in a directory is left
/// out with a warning; a bad pmus.xml throws Error.
Tables load_tables(const Host& host, Family family, const UsersTables& users);

/// For a provider that has declared the two options below.
UsersTables chosen_tables(const Host& host);

constexpr gharial_option tables_option{.type = GHARIAL_OPTION_TEXT,
                                       .name = "tables",
                                       .description = "A directory of more PMU tables",
                                       .default_value = ""};
constexpr gharial_option pmus_xml_option{.type = GHARIAL_OPTION_TEXT,
                                         .name = "pmus_xml",
                                         .description = "More PMUs, in the format of gatord's pmus.xml",
                                         .default_value = "",
                                         .flags = GHARIAL_OPTION_SHARED};

} // namespace gharial::pmu
