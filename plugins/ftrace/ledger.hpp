#pragma once

#include "plugins/ftrace/meeting_place.hpp"

#include <set>

namespace gharial::ftrace {

/// Every change that outlives a process goes through here. It is noted, with how to undo it, before it is made.
/// Captures that want the same change share it, and it is undone when the last of them has left or died.
///
/// Files are named from the top of tracefs. Each call returns 0 or an errno value, which is EBUSY if another capture
/// holds a different value.
class Ledger {
public:
    /// Undoes what dead captures left. Throws Busy.
    explicit Ledger(const Folder& top);
    Ledger(const Ledger&) = delete;
    Ledger& operator=(const Ledger&) = delete;
    /// Undoes this capture's changes. Its files in tracefs must be closed by now.
    ~Ledger();

    MeetingPlace& place() { return place_; }

    int make_instance(const std::string& directory);
    int set(const std::string& file, const std::string& value);
    /// Takes another capture's value, if there is one, and keeps it in force.
    int set_or_share(const std::string& file, const std::string& value);
    int set_filter(const std::string& file, const std::string& filter, std::string& complaint);
    int set_entries(const std::string& file, const std::string& words, Words* refused = nullptr);
    int add_line(const std::string& file, const std::string& line, const std::string& line_that_removes_it);
    /// Changes nothing in the kernel: for what captures must agree on.
    int claim(const std::string& subject, const std::string& value);
    /// Whether a running capture holds that file or subject.
    bool is_held(const std::string& file);
    /// Returns why it failed, or nothing.
    std::string want_atrace(const std::string& program, const std::set<std::string>& tags, const Words& apps);
    /// The tags and apps that are on for other captures alone. Throws Busy rather than wait for a turn.
    Words foreign_atrace();

private:
    enum class Kind : char {
        instance = 'i',
        setting = 's',
        entries = 'e',
        line = 'l',
        claim = 'c',
        atrace_tag = 't',
        atrace_app = 'a'
    };
    struct Entry {
        Kind kind;
        std::string holder;
        std::string file;
        std::string value;
        std::string undo;

        bool is_atrace() const { return kind == Kind::atrace_tag || kind == Kind::atrace_app; }
        bool is_same_change(const Entry& other) const;
        std::string stored() const;
    };

    template <typename Apply>
    int hold(Entry entry, bool takes_any_value, Apply apply);
    void load();
    void save() const;
    void note(const Entry& entry);
    /// False if some must wait for a later capture.
    bool undo_all_but(const Words& holders);
    int undo(const Entry& entry) const;
    std::string update_atrace(const std::string& program) const;

    Folder top_;
    MeetingPlace place_;
    std::string boot_;
    std::vector<Entry> entries_;
    std::uint64_t loaded_in_turn_ = 0;
};

} // namespace gharial::ftrace
