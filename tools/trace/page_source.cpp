// Pages of the kernel's ring buffer. libtraceevent's kbuffer would follow a damaged length out of the page.

#include "tools/capture/cursor.hpp"
#include "tools/trace/event_source.hpp"

namespace gharial::tools {
namespace {

class PageSource final : public EventSource {
public:
    PageSource(const Context& context, const Lane& lane)
        : context_(context), reader_(context.store, lane), cpu_(lane.cpu) {}

    bool next(TraceItem& item) override {
        for (;;) {
            if (lost_ != 0) {
                item = {{.time = relative(lost_at_), .cpu = cpu_}, std::exchange(lost_, 0)};
                return true;
            }
            if (next_record_ == records_.size()) {
                if (!load_page()) {
                    return false;
                }
                continue;
            }
            const Record& record = records_[next_record_++];
            const EventKind* kind = context_.kinds.of_record(record.bytes);
            if (kind == nullptr) {
                ++context_.damage.unknown_records;
            } else if (record.bytes.size() < kind->least_size || record.bytes.size() > longest_event_record) {
                ++context_.damage.bad_records;
            } else {
                item = {{.kind = kind,
                         .time = relative(record.time),
                         .cpu = cpu_,
                         .task = {.tid = context_.kinds.tid_in(record.bytes)},
                         .record = record.bytes}};
                return true;
            }
        }
    }

private:
    struct Record {
        std::uint64_t time;
        std::string_view bytes;
    };

    // A record opens with 5 bits of type or length, and 27 of time since the last.
    static constexpr unsigned type_bits = 5;
    static constexpr unsigned delta_bits = 27;
    static constexpr std::uint32_t long_record = 0;
    static constexpr std::uint32_t padding = 29;
    static constexpr std::uint32_t time_extension = 30;
    static constexpr std::uint32_t absolute_time = 31;
    static constexpr std::uint64_t beyond_absolute_time = ~std::uint64_t{0} << (32 + delta_bits);

    // The top bits of a page's length.
    static constexpr std::uint32_t has_missed = 1U << 31U;
    static constexpr std::uint32_t has_missed_count = 1U << 30U;

    Time relative(std::uint64_t time) const { return static_cast<Time>(time - context_.start); }

    bool load_page() {
        const std::string_view page = reader_.take(context_.kinds.pages().size);
        records_.clear();
        next_record_ = 0;
        if (!page.empty() && !split_page(page)) {
            ++context_.damage.bad_pages;
            records_.clear();
        }
        return !page.empty();
    }

    bool split_page(std::string_view page) {
        const PageLayout& layout = context_.kinds.pages();
        if (page.size() < layout.data_offset) {
            return false;
        }
        const std::uint64_t time = Cursor(page).u64();
        const std::uint32_t commit = Cursor(page.substr(layout.commit_offset)).u32();
        const std::size_t size = commit & ~(has_missed | has_missed_count);
        const std::string_view body = page.substr(layout.data_offset);
        if ((time == 0 && commit == 0) || size > body.size() || !split_records(body.substr(0, size), time)) {
            return false;
        }
        if ((commit & has_missed) != 0) {
            std::uint64_t count = 0;
            if ((commit & has_missed_count) != 0 && body.size() - size >= layout.long_size) {
                std::memcpy(&count, body.data() + size, layout.long_size);
            }
            lost_ = std::max<std::uint64_t>(count, 1);
            lost_at_ = std::max(time, last_time_);
        }
        last_time_ = records_.empty() ? last_time_ : records_.back().time;
        return true;
    }

    bool split_records(std::string_view bytes, std::uint64_t time) {
        for (Cursor body(bytes); !body.empty();) {
            if (body.left() < 4) {
                return false;
            }
            const std::uint32_t head = body.u32();
            const std::uint32_t type = head & ((1U << type_bits) - 1);
            const std::uint32_t delta = head >> type_bits;
            if (type == padding && delta == 0) {
                return true; // it fills the page
            }
            const bool has_word = type == long_record || type >= padding;
            if (has_word && body.left() < 4) {
                return false;
            }
            const std::uint64_t word = has_word ? body.u32() : 0;
            if (type >= time_extension) {
                time = (type == absolute_time ? time & beyond_absolute_time : time) + (word << delta_bits) + delta;
                continue;
            }
            // A length in the second word counts that word too.
            const std::uint64_t size = has_word ? (word - 1) & ~std::uint64_t{3} : 4 * type;
            if (size > body.left()) {
                return false;
            }
            time += delta;
            const std::string_view record = body.take(size);
            if (type != padding) {
                records_.push_back({time, record});
            }
        }
        return true;
    }

    Context context_;
    LaneReader reader_;
    std::int32_t cpu_;
    std::vector<Record> records_; ///< of one page, which is checked whole before any is believed
    std::size_t next_record_ = 0;
    std::uint64_t last_time_ = 0;
    std::uint64_t lost_ = 0;
    std::uint64_t lost_at_ = 0;
};

} // namespace

std::unique_ptr<EventSource> page_source(const EventSource::Context& context, const Lane& lane) {
    return std::make_unique<PageSource>(context, lane);
}

} // namespace gharial::tools
