#pragma once

#include "plugins/ftrace/meeting_place.hpp"
#include "plugins/ftrace/page_output.hpp"

#include <memory>

namespace gharial::ftrace {

/// Moves one buffer's events to the capture. What fails throws.
class Reader {
public:
    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    virtual ~Reader() = default;

    virtual void open_streams() const = 0;
    virtual void start() {}
    /// The last read also settles the count of losses.
    virtual void read(bool is_last) = 0;
};

/// For an instance that is ours alone. With `wakes`, a buffer that passes its watermark brings a read.
std::unique_ptr<Reader> private_reader(const Folder& instance, PageOutput output, bool wakes);

/// For the top-level buffer. Reading consumes, so whoever reads leaves a copy for each other capture.
std::unique_ptr<Reader> shared_reader(const Folder& top, PageOutput output, MeetingPlace& place, bool keeps_existing);

/// The kernel's own text, for a buffer that no other capture reads.
std::unique_ptr<Reader> text_reader(const Folder& buffer, int cpus, std::uint32_t stream, Words marker_rules,
                                    bool is_private);

std::string pipe_of(int cpu);
/// None if the kernel does not say.
std::vector<int> online_cpus(const Host& host);

/// Hands what the top-level buffer holds to the captures that read it, before a change that would empty it.
void pass_on_pages(const Folder& top, const PageLayout& layout, int cpus, MeetingPlace& place);

} // namespace gharial::ftrace
