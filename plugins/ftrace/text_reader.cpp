#include "plugins/ftrace/reader.hpp"
#include "plugins/ftrace/sieve.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::ftrace {
namespace {

/// "  sh-12  [001] d..2.  1234.567890: sched_switch: ...". A line with no time is left as it is.
std::string with_shifted_time(std::string_view line, std::int64_t shift) {
    constexpr std::int64_t million = 1'000'000;
    constexpr std::size_t places = 6;
    const std::size_t end = line.find(": ", line.find("] "));
    if (end == std::string_view::npos || end <= places || line[end - places - 1] != '.') {
        return std::string(line);
    }
    const std::size_t start = line.rfind(' ', end) + 1;
    std::string_view time = line.substr(start, end - start);
    const auto seconds = to_integer(take_until(time, '.'));
    const auto microseconds = to_integer(time);
    if (!seconds || !microseconds || *seconds < 0 || *seconds > INT64_MAX / million / 2) {
        return std::string(line);
    }
    const std::int64_t shifted = std::max<std::int64_t>(*seconds * million + *microseconds + shift / 1000, 0);
    return std::string(line.substr(0, start)) + std::to_string(shifted / million) + "." +
           std::to_string(million + shifted % million).substr(1) + std::string(line.substr(end));
}

class TextReader final : public Reader {
public:
    TextReader(const Folder& buffer, int cpus, std::uint32_t stream, Words marker_rules, bool is_private)
        : host_(buffer.host()), pipe_(buffer.open("trace_pipe")), cpus_(cpus), stream_(stream),
          marker_rules_(std::move(marker_rules)), is_private_(is_private), clock_(buffer), overruns_(buffer, cpus) {
        if (pipe_.error() == EBUSY) {
            throw Busy("someone else is reading trace_pipe");
        }
        if (!pipe_) {
            throw std::runtime_error("cannot open trace_pipe: " + error_text(pipe_.error()));
        }
    }

    void open_streams() const override { host_.raw(&gharial_host_raw::open_stream, stream_, "FTRACE 1"); }

    void read(bool is_last) override {
        // Only a buffer that has been stopped is sure to run dry.
        const std::uint64_t patience = is_last ? 2'000'000'000 : 100'000'000;
        const std::uint64_t deadline = is_last && is_private_ ? UINT64_MAX : host_.now() + patience;
        const std::int64_t shift = clock_.shift();
        char piece[16384];
        for (std::int64_t size = 1; size > 0 && host_.now() < deadline;) {
            size = host_.system(&gharial_host_system::read, pipe_.fd(), piece, sizeof piece, -1);
            if (size < 0 && size != -EAGAIN && size != -EINTR) {
                throw std::runtime_error("cannot read trace_pipe: " + error_text(static_cast<int>(-size)));
            }
            unsent_.append(piece, std::max<std::int64_t>(size, 0));
            const std::size_t whole = unsent_.rfind('\n') + 1;
            send(edited(std::string_view(unsent_).substr(0, whole), shift));
            unsent_.erase(0, whole);
            // A short piece means that we have caught up. Going on would only read the events of our own reads.
            if (size < 1024 && deadline != UINT64_MAX) {
                break;
            }
        }
        if (is_last) {
            for (int cpu = 0; cpu < cpus_; ++cpu) {
                overruns_.take(cpu);
            }
            overruns_.warn();
        }
    }

private:
    std::string edited(std::string_view lines, std::int64_t shift) const {
        constexpr std::string_view marker = ": tracing_mark_write: ";
        std::string kept;
        while (!lines.empty()) {
            const std::string_view line = take_line(lines);
            const std::size_t start = marker_rules_.empty() ? std::string_view::npos : line.find(marker);
            if (start == std::string_view::npos || keeps_marker(marker_rules_, line.substr(start + marker.size()))) {
                (shift == 0 ? kept.append(line) : kept.append(with_shifted_time(line, shift))) += '\n';
            }
        }
        return kept;
    }

    void send(const std::string& lines) const {
        const auto size = static_cast<std::uint32_t>(lines.size());
        if (size == 0) {
            return;
        }
        if (void* unit =
                host_.raw(&gharial_host_raw::reserve, GHARIAL_RAW_STREAM, stream_, 0, size, GHARIAL_RAW_WAIT)) {
            std::copy(lines.begin(), lines.end(), static_cast<char*>(unit));
            host_.raw(&gharial_host_raw::commit, size);
        } else {
            host_.gaps(&gharial_host_gaps::lost, std::count(lines.begin(), lines.end(), '\n'));
        }
    }

    const Host& host_;
    File pipe_;
    int cpus_;
    std::uint32_t stream_;
    Words marker_rules_;
    bool is_private_;
    TraceClock clock_;
    Overruns overruns_;
    std::string unsent_;
};

} // namespace

std::unique_ptr<Reader> text_reader(const Folder& buffer, int cpus, std::uint32_t stream, Words marker_rules,
                                    bool is_private) {
    return std::make_unique<TextReader>(buffer, cpus, stream, std::move(marker_rules), is_private);
}

} // namespace gharial::ftrace
