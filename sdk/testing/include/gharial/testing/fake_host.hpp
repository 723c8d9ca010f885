#pragma once

// A host for a provider's own unit tests. It makes the ABI's calls when the test says so, on the test's thread.
//
//     FakeHost host(gharial_entry());
//     host.write_file("/sys/class/acme/speed", "1200\n");
//     host.load();
//     host.open({"acme_speed"});
//     host.read();
//     assert(host.numbers("acme_speed") == std::vector<double>{1200} && host.violations().empty());

#include <gharial/status.hpp>
#include <gharial/testing/transcript.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace gharial::testing {

struct HostState;

/// A counter to ask for.
struct Counter {
    std::string name{};
    std::vector<std::pair<std::string, std::string>> attributes{}; ///< names in lower case
    std::optional<std::uint64_t> event_code{};
    std::uint32_t total_bits = 0;
};

/// The rest of a gharial_request.
struct Target {
    std::vector<std::int32_t> pids{};
    std::uint32_t flags = GHARIAL_REQUEST_SYSTEM_WIDE;
    double rate = 0; ///< 0 for the provider's own, or else 10
};

/// A call out of order is the test's mistake, and throws std::logic_error.
class FakeHost {
public:
    /// The provider's files are under `root`, where "" is the real machine. Without one they are in a new, empty
    /// directory that goes with this object.
    explicit FakeHost(const gharial_provider* provider, const std::optional<std::string>& root = std::nullopt);
    FakeHost(const FakeHost&) = delete;
    FakeHost& operator=(const FakeHost&) = delete;
    /// Closes and destroys the provider, if the test has not.
    ~FakeHost();

    /// `path` is the real machine's. It makes the directories too.
    void write_file(const std::string& path, const std::string& text);
    /// Before probe. The text is passed on unchecked.
    void set_option(const std::string& name, const std::string& value);
    /// Stands in for a driver: returns what the ioctl would, or minus errno.
    void
    answer_ioctls(std::function<std::int32_t(std::int32_t fd, std::uint32_t request, std::uintptr_t argument)> driver);
    /// Tells of each call just before it is made, such as "open", and with "" of its return.
    void watch_calls(std::function<void(const char* call)> watcher);
    /// Moves the host's clock on.
    void advance(std::uint64_t nanoseconds);

    /// create, probe and describe. Gives the first answer that is not OK.
    Status load();
    Status create();
    Status probe();
    Status describe();
    void run_checks();

    /// open and start, for counters that an <event counter=> of its XML names.
    Status open(const std::vector<std::string>& names, const Target& target = {});
    /// The same for any counters, such as slots and those that users define.
    Status open_counters(std::vector<Counter> counters, const Target& target = {});
    Status read();
    Status restate();
    /// stop, the last read, and close. Gives that read's answer.
    Status close();
    void destroy();

    const Description& description() const;
    const Capture& capture() const;
    /// The values of one counter in the order that they came, without gaps.
    std::vector<double> numbers(const std::string& counter, std::uint32_t instance = 0) const;
    /// Drops the readings, jobs, off periods and raw data so far, so that later times are not compared with theirs.
    void forget_data();
    /// Each once, however often it happened.
    std::vector<Violation> violations() const;

private:
    std::unique_ptr<HostState> state_;
};

} // namespace gharial::testing
