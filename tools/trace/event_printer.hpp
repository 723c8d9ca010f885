#pragma once

#include "tools/trace/field_text.hpp"

#include <memory>
#include <set>

namespace gharial::tools {

/// Evaluates events' print formats with libtraceevent. A format is a small program, and the library trusts it and its
/// record: it can crash or loop on either. So it runs only in a child process, one for each batch of events.
class EventPrinter {
public:
    EventPrinter(KernelNames& names, std::size_t long_size) : names_(names), long_size_(long_size) {}

    /// The texts of the first events, at least one; nothing for an event that cannot be printed. The views hold until
    /// the next call.
    std::vector<std::optional<std::string_view>> print(std::span<const TraceEvent* const> events);

    /// The paths of the kinds that the library could not print.
    const std::set<std::string>& unprintable() const { return unprintable_paths_; }

private:
    struct Results;
    struct Unmap {
        void operator()(Results* results) const;
    };

    bool can_print(const TraceEvent& event) const;
    void give_up_on(const EventKind& kind);
    int run_child(std::span<const TraceEvent* const> events);
    void print_in_child(std::span<const TraceEvent* const> events);

    KernelNames& names_;
    std::size_t long_size_;
    std::unique_ptr<Results, Unmap> results_; ///< shared with the child
    std::set<const EventKind*> unprintable_;
    std::set<std::string> unprintable_paths_;
    int patience_ = 64; ///< failures use it up, so that a capture full of them still ends soon
};

} // namespace gharial::tools
