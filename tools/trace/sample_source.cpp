#include "tools/capture/cursor.hpp"
#include "tools/trace/event_source.hpp"

namespace gharial::tools {
namespace {

class SampleSource final : public EventSource {
public:
    SampleSource(const Context& context, const Lane& lane, const std::map<std::int32_t, const EventKind*>& kinds)
        : context_(context), reader_(context.store, lane), cpu_(lane.cpu), kinds_(kinds) {}

    bool next(TraceItem& item) override {
        for (;;) {
            const std::string_view bytes = reader_.take(sizeof(SampleHeading));
            if (bytes.size() < sizeof(SampleHeading)) {
                return false;
            }
            const auto heading = Cursor(bytes).raw<SampleHeading>();
            const std::string_view record = reader_.take(heading.size);
            const auto wanted = kinds_.find(heading.key);
            if (wanted == kinds_.end()) {
                continue;
            }
            if (!record.empty() && record.size() < wanted->second->least_size) {
                ++context_.damage.bad_records;
                continue;
            }
            // perf gives 0 for a thread outside the recorder's pid namespace.
            const bool record_knows_better = heading.task.tid <= 0 && context_.kinds.tid_in(record) > 0;
            item = {{.kind = wanted->second,
                     .time = heading.time,
                     .cpu = cpu_,
                     .task = record_knows_better ? Task{.tid = context_.kinds.tid_in(record)} : heading.task,
                     .record = record}};
            return true;
        }
    }

private:
    Context context_;
    LaneReader reader_;
    std::int32_t cpu_;
    const std::map<std::int32_t, const EventKind*>& kinds_;
};

} // namespace

std::unique_ptr<EventSource> sample_source(const EventSource::Context& context, const Lane& lane,
                                           const std::map<std::int32_t, const EventKind*>& kinds) {
    return std::make_unique<SampleSource>(context, lane, kinds);
}

} // namespace gharial::tools
