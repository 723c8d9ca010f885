#include "plugins/ftrace/ledger.hpp"

#include "plugins/ftrace/atrace.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::ftrace {
namespace {

constexpr const char* ledger_file = "changes";
constexpr char field_end = '\x1f';
constexpr char entry_end = '\x1e';

} // namespace

bool Ledger::Entry::is_same_change(const Entry& other) const {
    return kind == other.kind && file == other.file && (kind != Kind::line || value == other.value);
}

std::string Ledger::Entry::stored() const {
    return static_cast<char>(kind) + holder + field_end + file + field_end + value + field_end + undo + entry_end;
}

Ledger::Ledger(const Folder& top)
    : top_(top), place_(top.host()), boot_(read_line(top.host(), "/proc/sys/kernel/random/boot_id").value_or("")) {
    const MeetingPlace::Turn turn(place_);
    place_.arrive();
    load();
    undo_all_but(place_.others());
}

Ledger::~Ledger() {
    try {
        // This takes a while, so the others should not wait for it.
        for (const Entry& entry : entries_) {
            if (entry.kind == Kind::instance && entry.holder == place_.name()) {
                top_.remove(entry.file);
            }
        }
        const MeetingPlace::Turn turn(place_);
        load();
        // A capture that has not departed counts as killed, so even a run without events clears up after it.
        if (undo_all_but(place_.others())) {
            place_.depart();
        }
    } catch (const std::exception& error) {
        top_.host().warn(std::string("the next capture will put the kernel back: ") + error.what());
    }
}

void Ledger::load() {
    if (std::exchange(loaded_in_turn_, place_.turn_number()) == place_.turn_number()) {
        return;
    }
    entries_.clear();
    const std::string all = place_.open(ledger_file, O_RDONLY).read_all();
    std::string_view rest = std::string_view(all).substr(0, all.rfind(entry_end) + 1);
    // Where there is no /run, the file outlasts the kernel that it describes.
    if (take_until(rest, entry_end) != boot_) {
        return;
    }
    while (!rest.empty()) {
        std::string_view fields = take_until(rest, entry_end);
        if (!fields.empty()) {
            Entry& entry = entries_.emplace_back(Entry{static_cast<Kind>(fields[0])});
            fields.remove_prefix(1);
            for (std::string* field : {&entry.holder, &entry.file, &entry.value, &entry.undo}) {
                *field = take_until(fields, field_end);
            }
        }
    }
}

void Ledger::save() const {
    std::string all = boot_ + entry_end;
    for (const Entry& entry : entries_) {
        all += entry.stored();
    }
    place_.replace(ledger_file, all);
}

void Ledger::note(const Entry& entry) {
    if (place_.exists() && !place_.open(ledger_file, O_WRONLY).append(entry.stored())) {
        throw std::runtime_error("cannot note a change to " + entry.file +
                                 " in the runtime directory, which may be full");
    }
    entries_.push_back(entry);
}

template <typename Apply>
int Ledger::hold(Entry entry, bool takes_any_value, Apply apply) {
    const MeetingPlace::Turn turn(place_);
    load();
    entry.holder = place_.name();
    const auto earlier = std::find_if(entries_.begin(), entries_.end(),
                                      [&entry](const Entry& other) { return entry.is_same_change(other); });
    if (earlier != entries_.end()) {
        if (earlier->value != entry.value && !takes_any_value) {
            return EBUSY;
        }
        entry.value = earlier->value;
        entry.undo = earlier->undo;
        note(entry);
        return 0;
    }
    if (entry.kind == Kind::setting || entry.kind == Kind::entries) {
        // What cannot be read could not be put back.
        std::string text;
        if (const int error = top_.open(entry.file).read_all(text)) {
            return error;
        }
        entry.undo = entry.kind == Kind::setting ? Folder::setting_in(entry.file, text) : Folder::entries_in(text);
    }
    note(entry);
    const bool is_so_already =
        (entry.kind == Kind::setting || entry.kind == Kind::entries) && entry.undo == entry.value;
    const int error = is_so_already ? 0 : apply();
    if (error != 0) {
        // A refused list or filter has replaced the old one.
        if (entry.kind == Kind::entries) {
            top_.write_entries(entry.file, entry.undo);
        } else if (entry.file.ends_with("/filter")) {
            top_.write(entry.file, entry.undo);
        }
        entries_.pop_back();
        save();
    }
    return error;
}

int Ledger::make_instance(const std::string& directory) {
    return hold({Kind::instance, {}, directory}, false, [&] { return top_.make(directory); });
}

int Ledger::set(const std::string& file, const std::string& value) {
    return hold({Kind::setting, {}, file, value}, false, [&] { return top_.write(file, value); });
}

int Ledger::set_or_share(const std::string& file, const std::string& value) {
    return hold({Kind::setting, {}, file, value}, true, [&] { return top_.write(file, value); });
}

int Ledger::set_filter(const std::string& file, const std::string& filter, std::string& complaint) {
    return hold({Kind::setting, {}, file, filter}, false, [&] { return top_.write_filter(file, filter, complaint); });
}

int Ledger::set_entries(const std::string& file, const std::string& words, Words* refused) {
    return hold({Kind::entries, {}, file, words}, false, [&] { return top_.write_entries(file, words, refused); });
}

int Ledger::add_line(const std::string& file, const std::string& line, const std::string& line_that_removes_it) {
    return hold({Kind::line, {}, file, line, line_that_removes_it}, false, [&] { return top_.append(file, line); });
}

int Ledger::claim(const std::string& subject, const std::string& value) {
    return hold({Kind::claim, {}, subject, value}, false, [] { return 0; });
}

bool Ledger::is_held(const std::string& file) {
    const MeetingPlace::Turn turn(place_);
    load();
    return std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.file == file; });
}

std::string Ledger::want_atrace(const std::string& program, const std::set<std::string>& tags, const Words& apps) {
    const MeetingPlace::Turn turn(place_);
    load();
    const std::size_t before = entries_.size();
    for (const std::string& tag : tags) {
        note({Kind::atrace_tag, place_.name(), tag, {}, program});
    }
    for (const std::string& app : apps) {
        note({Kind::atrace_app, place_.name(), app, {}, program});
    }
    std::string problem = update_atrace(program);
    if (!problem.empty()) {
        entries_.resize(before);
        update_atrace(program);
        save();
    }
    return problem;
}

Words Ledger::foreign_atrace() {
    const MeetingPlace::Turn turn(place_, 0);
    load();
    Words names;
    for (const Entry& entry : entries_) {
        const auto is_ours = [&](const Entry& other) {
            return other.holder == place_.name() && entry.is_same_change(other);
        };
        if (entry.is_atrace() && std::none_of(entries_.begin(), entries_.end(), is_ours)) {
            names.push_back(entry.file);
        }
    }
    return names;
}

std::string Ledger::update_atrace(const std::string& program) const {
    std::set<std::string> tags;
    std::set<std::string> apps;
    for (const Entry& entry : entries_) {
        if (entry.is_atrace()) {
            (entry.kind == Kind::atrace_tag ? tags : apps).insert(entry.file);
        }
    }
    return run_atrace(program, tags, apps);
}

bool Ledger::undo_all_but(const Words& holders) {
    const auto stays = [&holders](const Entry& entry) {
        return std::find(holders.begin(), holders.end(), entry.holder) != holders.end();
    };
    const auto first_gone = std::stable_partition(entries_.begin(), entries_.end(), stays);
    std::vector<Entry> gone(first_gone, entries_.end());
    entries_.erase(first_gone, entries_.end());
    // The last change is undone first, but a probe cannot go while an instance has it on.
    std::reverse(gone.begin(), gone.end());
    std::stable_partition(gone.begin(), gone.end(), [](const Entry& entry) { return entry.kind == Kind::instance; });

    std::string atrace_program;
    bool is_tracer_stuck = false;
    for (auto entry = gone.begin(); entry != gone.end(); ++entry) {
        const auto is_same = [&entry](const Entry& other) { return entry->is_same_change(other); };
        if (std::any_of(entries_.begin(), entries_.end(), is_same) || std::any_of(entry + 1, gone.end(), is_same)) {
            continue;
        }
        atrace_program = entry->is_atrace() ? entry->undo : atrace_program;
        // Without its filters, a tracer that cannot be stopped would trace every function.
        const int error = is_tracer_stuck && entry->kind == Kind::entries ? EBUSY : undo(*entry);
        if (error == EINVAL) { // the kernel will never take it
            top_.host().warn("cannot put back " + entry->file + ": " + error_text(error));
        } else if (error != 0 && error != ENOENT) {
            is_tracer_stuck = is_tracer_stuck || entry->file == "current_tracer";
            entries_.insert(entries_.begin(), *entry);
            top_.host().warn(entry->file +
                             (error == EBUSY ? " is in use by someone else" : " failed (" + error_text(error) + ")") +
                             ", so a later capture will put it back");
        }
    }
    if (const std::string problem = atrace_program.empty() ? "" : update_atrace(atrace_program); !problem.empty()) {
        top_.host().warn("Android's trace sections may still be on: " + problem);
    }
    save();
    return std::all_of(entries_.begin(), entries_.end(), stays);
}

int Ledger::undo(const Entry& entry) const {
    switch (entry.kind) {
    case Kind::instance: return top_.remove(entry.file);
    case Kind::line: return top_.append(entry.file, entry.undo);
    case Kind::entries: return entry.value == entry.undo ? 0 : top_.write_entries(entry.file, entry.undo);
    case Kind::setting: {
        if (entry.value == entry.undo) {
            return 0;
        }
        std::string text;
        if (const int error = top_.open(entry.file).read_all(text)) {
            return error;
        }
        // What someone else has set since is theirs. The kernel rounds a size, so that cannot be told.
        const bool is_ours = entry.file == "buffer_size_kb" || Folder::setting_in(entry.file, text) == entry.value;
        return is_ours ? top_.write(entry.file, entry.undo) : 0;
    }
    default: return 0;
    }
}

} // namespace gharial::ftrace
