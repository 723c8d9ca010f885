// What users write: files, flags and the values in them.

#include "core/base/text.hpp"
#include "core/config/address.hpp"
#include "core/config/board.hpp"
#include "core/config/values.hpp"
#include "core/events/catalog.hpp"
#include "core/events/formula.hpp"
#include "core/gatord/flags.hpp"
#include "core/input/encoding.hpp"
#include "core/input/xml.hpp"
#include "tests/fuzz/scratch.hpp"
#include "tools/barman/config.hpp"
#include "tools/diff/threshold.hpp"

#include <gharial/regex/matcher.hpp>

#include <unistd.h>

#include <cmath>

namespace gharial::fuzz {
namespace {

bool run_text(std::string_view input) {
    const std::string shown = core::printable(input);
    require(shown.find_first_of(std::string_view("\0\x1b\r", 3)) == std::string::npos, "control codes are escaped");
    require(core::printable(shown) == shown, "printable text needs no more escapes");
    require(core::json_string(input).find('\n') == std::string::npos, "a JSON string is one line");
    require(core::decode_text(input, "text").find('\r') == std::string::npos, "lines end in a newline alone");
    return true;
}

bool run_session(std::string_view input) {
    const Scratch scratch;
    core::Session session;
    core::apply_session_file(scratch.write("session", input), session);
    require(session.duration_seconds >= 0 && std::isfinite(session.duration_seconds), "a duration is a time");
    return true;
}

bool run_board(std::string_view input) {
    const Scratch scratch;
    const std::string path = scratch.write("board.yaml", take_part(input));
    if (!input.empty()) {
        scratch.write("board.d/vendor.yaml", input);
    }
    require(core::load_board(path, true).max_clients > 0, "a board lets a client in");
    return true;
}

/// A provider's document, and then users'.
bool run_events(std::string_view input) {
    core::Catalog catalog;
    catalog.add_provider("acme", {{"acme.xml", take_part(input)}});
    while (!input.empty()) {
        catalog.add_user_document({"user.xml", take_part(input)}, {"big", "little"});
    }
    try {
        core::parse_xml(catalog.to_xml(), "events.xml");
    } catch (const core::Error& error) {
        require(false, std::string("the merged document can be read: ") + error.what());
    }
    return true;
}

bool run_formula(std::string_view input) {
    const core::Formula formula(input);
    for (const double value : {0.0, -1.5, 1e308}) {
        formula.evaluate(std::vector(formula.inputs().size(), value));
    }
    return true;
}

/// A letter for the kind of value, and then the value.
bool run_value(std::string_view input) {
    const core::Origin origin{"--flag"};
    core::FlightPlan plan;
    switch (take_value<char>(input)) {
    case 'a': core::parse_address(input, origin).text(); break;
    case 'b': core::parse_bytes(input, "size", origin); break;
    case 'c': core::parse_counter_choice(input, origin); break;
    case 'd': tools::parse_threshold(std::string(input)); break;
    case 'f': require(core::parse_sample_rate(input, "rate", origin) >= 0, "a sample rate is not negative"); break;
    case 'i': require(std::abs(core::parse_integer(input, -9, 9, "n", origin)) <= 9, "a range is kept to"); break;
    case 'r': require(core::parse_rate(input, "rate", origin) > 0, "a poll rate is above 0"); break;
    case 's': require(core::parse_seconds(input, "time", origin) >= 0, "a time is not negative"); break;
    case 't': core::add_trigger(input, origin, plan); break;
    default: return false;
    }
    return true;
}

/// A word on each line.
bool run_gatord_flags(std::string_view input) {
    std::vector<std::string> words{"gatord"};
    while (!input.empty()) {
        words.emplace_back(take_line(input));
    }
    std::vector<char*> arguments(words.size() + 1);
    std::transform(words.begin(), words.end(), arguments.begin(), [](std::string& word) { return word.data(); });
    // getopt may still point into the last run's words. Only a call with optind at 0 makes it forget them.
    optind = 0;
    static_cast<void>(::getopt(1, arguments.data(), "+"));
    core::parse_gatord_flags(static_cast<int>(words.size()), arguments.data());
    return true;
}

/// A line with the pattern, and then the text.
bool run_regex(std::string_view input) {
    try {
        regex::RegexMatcher matcher(regex::compile_regex(take_line(input)));
        const auto group = matcher.search(input);
        require(!group || input.find(*group) != std::string_view::npos, "a group is part of the text");
        require(matcher.search(input) == group, "a search leaves nothing behind for the next");
        return true;
    } catch (const std::invalid_argument&) {
        return false;
    }
}

bool run_barman_config(std::string_view input) {
    const Scratch scratch;
    tools::barman::read_config(scratch.write("barman.xml", input));
    return true;
}

} // namespace

std::vector<Target> config_targets() {
    return {{"text", run_text},     {"session", run_session},           {"board", run_board},
            {"events", run_events}, {"formula", run_formula},           {"value", run_value},
            {"regex", run_regex},   {"gatord_flags", run_gatord_flags}, {"barman_config", run_barman_config}};
}

} // namespace gharial::fuzz
