#pragma once

// What the provider's parts have in common. Each part gives one group of counters.

#include <gharial/events_xml.hpp>
#include <gharial/files.hpp>
#include <gharial/request.hpp>
#include <gharial/values.hpp>

#include <map>

namespace gharial::system {

/// A counter's index in the request, if it was chosen.
using Chosen = std::optional<std::uint32_t>;

/// The chosen counters that no part has taken yet.
class Choices {
public:
    void add(std::string_view name, std::uint32_t index) { waiting_.emplace(name, index); }
    Chosen take(std::string_view name);
    const std::map<std::string_view, std::uint32_t>& waiting() const { return waiting_; }

private:
    std::map<std::string_view, std::uint32_t> waiting_;
};

/// The values of one read.
class Output {
public:
    /// Each ignores a counter that was not chosen. No number is a gap.
    void integer(Chosen counter, std::optional<std::int64_t> number, std::uint32_t instance = 0);
    void real(Chosen counter, std::optional<double> number, std::uint32_t instance = 0);
    void of_process(Chosen counter, std::optional<std::int64_t> number, int pid);

    void emit(const Host& host);

private:
    std::vector<gharial_value> values_;
};

class Figures {
public:
    explicit Figures(const Host& services) : host(services) {}
    Figures(const Figures&) = delete;
    Figures& operator=(const Figures&) = delete;
    virtual ~Figures() = default;

    /// Withdraws what this machine cannot supply, and adds the counters that only it has.
    virtual void describe(EventsXml& found) = 0;
    virtual void run_checks() = 0;

    /// Takes its counters. Only a part that took some is read.
    virtual void open(Choices& choices, const Request& request) = 0;
    virtual void read(Output& output) = 0;
    virtual void restate() {}
    virtual void close() = 0;

protected:
    const Host& host;
};

/// Figures that come from one file in /proc.
class FileFigures : public Figures {
public:
    FileFigures(const Host& services, std::string path, std::string fix)
        : Figures(services), path_(std::move(path)), fix_(std::move(fix)) {}

    void describe(EventsXml& found) final;
    void run_checks() final;
    void open(Choices& choices, const Request& request) final;
    void read(Output& output) final;
    void close() final;

protected:
    /// Those in events/system.xml. `chosen` follows this order.
    virtual std::vector<std::string> counter_names() const = 0;
    /// `text` is the file's.
    virtual void describe_more(std::string_view /*text*/, EventsXml& /*found*/) {}
    /// Starts afresh, and takes the counters that describe_more added.
    virtual void prepare(Choices& /*choices*/) {}
    /// A file that cannot be read comes as an empty one.
    virtual void parse(std::string_view text, Output& output) = 0;

    std::vector<Chosen> chosen;

private:
    int read_text();
    std::string fault(int error) const;

    std::string path_;
    std::string fix_;
    File file_;
    std::string text_;
    bool warned_ = false;
};

constexpr const char* mount_proc = "mount -t proc proc /proc, or let this user read the file";

/// The number that follows `key` at the start of a line.
std::optional<std::int64_t> number_after(std::string_view text, std::string_view key);

/// From the unit in which /proc counts CPU time.
std::int64_t ticks_to_nanoseconds(std::uint64_t ticks);

} // namespace gharial::system
