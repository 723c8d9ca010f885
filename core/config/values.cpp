#include "core/config/values.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <initializer_list>

namespace gharial::core {
namespace {

template <typename Value>
using Words = std::initializer_list<std::pair<std::string_view, Value>>;

[[noreturn]] void refuse_value(std::string_view text, std::string_view what, std::string_view expected,
                               const Origin& origin) {
    // A flag is its own origin, and need not be named twice.
    throw Error(origin.text() == what ? Origin{} : origin,
                formatted("{} must be {}, not {}", what, expected, in_quotes(text)));
}

template <typename Value>
std::optional<Value> look_up(std::string_view word, Words<Value> words) {
    for (const auto& [name, value] : words) {
        if (equal_ignoring_case(trim(word), name)) {
            return value;
        }
    }
    return std::nullopt;
}

/// A number that is not negative, times the unit that follows it.
std::optional<double> to_quantity(std::string_view text, Words<double> units) {
    const std::size_t unit_start = text.find_last_of("0123456789.") + 1;
    const std::optional<double> number = to_real(text.substr(0, unit_start));
    const std::optional<double> unit = look_up(text.substr(unit_start), units);
    return number && unit && *number >= 0 ? std::optional(*number * *unit) : std::nullopt;
}

std::optional<double> to_hertz(std::string_view text) {
    return to_quantity(text, {{"", 1}, {"Hz", 1}, {"kHz", 1000}});
}

} // namespace

bool parse_boolean(std::string_view text, std::string_view what, const Origin& origin) {
    const std::optional<bool> value = to_boolean(text);
    if (!value) {
        refuse_value(text, what, "true or false (or yes or no)", origin);
    }
    return *value;
}

std::int64_t parse_integer(std::string_view text, std::int64_t minimum, std::int64_t maximum, std::string_view what,
                           const Origin& origin) {
    const std::optional<std::int64_t> value = to_integer(text, 0);
    if (!value || *value < minimum || *value > maximum) {
        refuse_value(text, what, formatted("a whole number from {} to {}", minimum, maximum), origin);
    }
    return *value;
}

double parse_real(std::string_view text, std::string_view what, const Origin& origin) {
    const std::optional<double> value = to_real(text);
    if (!value) {
        refuse_value(text, what, "a number such as 2.5", origin);
    }
    return *value;
}

double parse_seconds(std::string_view text, std::string_view what, const Origin& origin) {
    constexpr double year = 365 * 24 * 3600;
    const auto seconds =
        to_quantity(text, {{"", 1}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}});
    if (!seconds || *seconds > year) {
        refuse_value(text, what, "a time from 0 to a year, such as 2.5, 500ms, 10s, 5m or 1h", origin);
    }
    return *seconds;
}

std::uint64_t parse_bytes(std::string_view text, std::string_view what, const Origin& origin) {
    constexpr double kibi = 1024;
    constexpr double mebi = kibi * kibi;
    constexpr double gibi = mebi * kibi;
    const Words<double> units{{"", 1},      {"B", 1},      {"K", kibi}, {"KB", kibi}, {"KiB", kibi}, {"M", mebi},
                              {"MB", mebi}, {"MiB", mebi}, {"G", gibi}, {"GB", gibi}, {"GiB", gibi}};
    const std::optional<double> bytes = to_quantity(text, units);
    if (!bytes || *bytes > kibi * gibi) {
        refuse_value(text, what, "a size up to 1024G, such as 4096, 512K, 64MiB or 1G", origin);
    }
    return static_cast<std::uint64_t>(*bytes);
}

double parse_rate(std::string_view text, std::string_view what, const Origin& origin) {
    const std::optional<double> rate = to_hertz(text);
    if (!rate || *rate < slowest_rate || *rate > fastest_rate) {
        refuse_value(text, what, formatted("reads a second, from {:g} to {:g}", slowest_rate, fastest_rate), origin);
    }
    return *rate;
}

std::int64_t parse_sample_rate(std::string_view text, std::string_view what, const Origin& origin) {
    if (const auto named = look_up<int>(text, {{"none", 0}, {"low", 101}, {"normal", 1009}, {"high", 10007}})) {
        return *named;
    }
    const std::optional<double> rate = to_hertz(text);
    if (!rate || *rate > 1'000'000 || *rate != static_cast<double>(static_cast<std::int64_t>(*rate))) {
        refuse_value(text, what, "none, low, normal, high or a whole number from 0 to 1000000", origin);
    }
    return static_cast<std::int64_t>(*rate);
}

BufferMode parse_buffer_mode(std::string_view text, std::string_view what, const Origin& origin) {
    const auto mode = look_up<BufferMode>(text, {{"streaming", BufferMode::streaming},
                                                 {"small", BufferMode::small},
                                                 {"normal", BufferMode::normal},
                                                 {"large", BufferMode::large},
                                                 {"flight", BufferMode::flight}});
    if (!mode) {
        refuse_value(text, what, "streaming, small, normal, large or flight", origin);
    }
    return *mode;
}

Trigger parse_trigger(std::string_view text, const Origin& origin) {
    const std::size_t sign = text.find_first_of("<>");
    const std::string_view counter = trim(text.substr(0, sign));
    const auto limit = sign == std::string_view::npos ? std::nullopt : to_real(text.substr(sign + 1));
    if (counter.empty() || !limit) {
        refuse_value(text, "a trigger", "COUNTER > NUMBER or COUNTER < NUMBER", origin);
    }
    return {.counter = std::string(counter), .above = text[sign] == '>', .limit = *limit, .origin = origin};
}

void add_trigger(std::string_view text, const Origin& origin, FlightPlan& plan) {
    constexpr std::string_view prefix = "span:";
    if (!trim(text).starts_with(prefix)) {
        plan.triggers.push_back(parse_trigger(text, origin));
        return;
    }
    // A span's name may hold a '>' of its own.
    const std::string_view rest = trim(text).substr(prefix.size());
    const std::size_t sign = rest.rfind('>');
    const std::string_view pattern = trim(rest.substr(0, sign));
    if (sign == std::string_view::npos || pattern.empty()) {
        refuse_value(text, "a span's trigger", "span:NAME > TIME, such as 'span:frame > 20ms'", origin);
    }
    plan.span_triggers.push_back(
        {std::string(pattern), parse_seconds(trim(rest.substr(sign + 1)), "a span's limit", origin)});
}

CounterChoice parse_counter_choice(std::string_view text, const Origin& origin) {
    std::uint64_t period = 0;
    if (const std::size_t slash = text.rfind('/'); slash != std::string_view::npos && to_real(text.substr(slash + 1))) {
        period = parse_integer(text.substr(slash + 1), 1, INT64_MAX, "a counter's period", origin);
        text = text.substr(0, slash);
    }
    const std::size_t colon = text.rfind(':');
    CounterChoice choice{
        .pattern = std::string(trim(text.substr(0, colon))), .sample_period = period, .origin = origin};
    if (colon != std::string_view::npos) {
        const std::string_view code = text.substr(colon + 1);
        choice.event_code = to_unsigned(code, to_unsigned(code) ? 10 : 16);
    }
    if (choice.pattern.empty() || (colon != std::string_view::npos && !choice.event_code)) {
        refuse_value(text, "a counter", "NAME, a glob or SLOT:EVENT with a decimal or hexadecimal EVENT", origin);
    }
    return choice;
}

} // namespace gharial::core
