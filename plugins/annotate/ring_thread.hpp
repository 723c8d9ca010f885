#pragma once

#include "plugins/annotate/allowances.hpp"
#include "plugins/annotate/ring_ids.hpp"
#include "plugins/annotate/ring_memory.hpp"
#include "plugins/annotate/ring_sampler.hpp"

namespace gharial::annotate {

constexpr std::uint32_t library_span_queue = 0;

/// What the threads of one program share.
struct RingProcess {
    Context& context;
    Allowances& allowances;
    std::shared_ptr<Allowances::Program> allowance;
    ProgramIds ids;
    bool may_sample_freely = false;
    SamplerStream sampler{context, ids.pid()};
    std::uint64_t earliest = 0; ///< no event is outside these two times
    std::uint64_t latest = 0;
    std::size_t span_bytes = 0; ///< held for open spans

    void lose(const char* cause) const { allowances.lose(ids.pid(), cause); }
    void lose_to_damage() const { lose("it has damaged the memory that it shares with the recorder"); }
};

/// Puts the records of one ring, or the definitions, into the capture.
class RingThread {
public:
    explicit RingThread(RingProcess& process) : process_(&process) {}

    /// Of any kind but a wrap.
    void take(const RingRecord& record);
    void take_definition(const RingRecord& record);

    /// After a gap, no end can be matched with a span that is open.
    void forget_spans();
    /// Its open spans are stored as unfinished.
    void end();
    void restate() const;

private:
    void introduce(std::int32_t own_tid, std::string_view name);
    void take_message(std::uint32_t type, std::string_view body);
    void take_part(std::uint32_t offset, std::string_view payload);
    void drop_parts();

    void begin_span(std::uint64_t time, std::string_view name);
    void end_span(std::optional<std::uint64_t> time);
    void write_as_text(std::uint64_t time, std::string_view text);

    RingProcess* process_;
    std::int32_t own_tid_ = 0;
    std::int32_t tid_ = 0; ///< 0 until the ring says whose it is
    std::string name_;
    std::uint32_t stream_ = 0;

    std::vector<char> spans_; ///< for each that is open: its name, a terminator, and an OpenSpan
    std::uint32_t depth_ = 0;
    std::uint32_t dropped_depth_ = 0; ///< of spans that found no room, above the others
    std::uint32_t named_channels_ = 0;

    gharial_record_part part_{}; ///< of the long message that is arriving
    std::string parts_;
};

} // namespace gharial::annotate
