#include "tools/live/live_trace.hpp"

#include "tools/process/processes.hpp"
#include "tools/symbols/kernel_symbols.hpp"
#include "tools/trace/trace_counters.hpp"
#include "tools/trace/trace_reader.hpp"

namespace gharial::tools {
namespace {

constexpr std::string_view greeting_of_pages = "FTRACE 2\n";
constexpr std::string_view greeting_of_lines = "FTRACE 1\n";

} // namespace

void LiveTrace::on_stream_data(std::int32_t stream, std::string_view bytes) {
    constexpr std::size_t most_unread = std::size_t{16} << 20U;
    constexpr std::size_t most_lanes = 16384;
    Stream& known = open_[stream];
    if (known.greeting.size() < greeting_of_pages.size()) {
        const std::string_view part = bytes.substr(0, greeting_of_pages.size() - known.greeting.size());
        known.greeting += part;
        bytes.remove_prefix(part.size());
        if ((known.greeting == greeting_of_pages || known.greeting == greeting_of_lines) &&
            lanes_.size() < most_lanes) {
            known.lane = lanes_.size();
            lanes_.push_back({known.greeting == greeting_of_pages});
        }
    }
    if (known.lane) {
        lanes_[*known.lane].bytes += bytes;
        if ((fresh_bytes_ += bytes.size()) > most_unread) {
            catch_up();
        }
    }
}

void LiveTrace::catch_up() {
    constexpr std::size_t longest_line = std::size_t{64} << 10U;
    if (std::exchange(fresh_bytes_, 0) == 0) {
        return;
    }
    const std::size_t page_size = EventKinds(capture_).pages().size;
    TraceStore store(capture_.index());
    std::int32_t number = 0;
    for (Unread& lane : lanes_) {
        const std::size_t size = lane.bytes.size();
        const std::size_t lines = lane.has_pages ? 0 : lane.bytes.rfind('\n') + 1;
        const std::size_t whole = lane.has_pages ? size - size % page_size : size - lines > longest_line ? size : lines;
        store.on_stream_data(number, lane.has_pages ? greeting_of_pages : greeting_of_lines);
        store.on_stream_data(number++, std::string_view(lane.bytes).substr(0, whole));
        lane.bytes.erase(0, whole);
    }
    const Processes processes;
    KernelSymbols kernel;
    TraceCounters rules(capture_, counters_, [this](const CounterLabel& label) { return counters_.declare(label); });
    TraceReader(capture_, store, processes, kernel).read({&rules});
    warnings_ = rules.warnings();
    if (!store.fault().empty()) {
        warnings_.push_back("some kernel events are not counted: " + store.fault());
    }
}

} // namespace gharial::tools
