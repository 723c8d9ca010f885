#pragma once

#include <gharial/source.hpp>

#include <memory>
#include <vector>

namespace gharial {

struct PolledSource {
    std::uint32_t counter = 0; ///< index into the request's counters
    std::string name;          ///< for the warning
    std::unique_ptr<Source> source;
};

/// Reads many sources so that one's trouble costs only its own values. A source that fails, is slow or blocks for
/// ever gets counted gaps and one warning; the others keep their rate, and the capture can end.
///
/// Make one in Provider::open, forward `read` and `stop` to it, and destroy it in `close`.
class SourcePoller {
public:
    SourcePoller(const Host& host, double rate, std::vector<PolledSource> sources);
    SourcePoller(const SourcePoller&) = delete;
    SourcePoller& operator=(const SourcePoller&) = delete;
    ~SourcePoller();

    /// Emits each value with the time of its own read. At high rates it is emitted by the next call.
    void read();

    /// The next read is the last, and waits for the values that are on their way.
    void stop();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// One reading of each source, in a bounded time, for Provider::run_checks.
std::vector<Reading> read_once(const Host& host, std::vector<std::unique_ptr<Source>> sources);

} // namespace gharial
