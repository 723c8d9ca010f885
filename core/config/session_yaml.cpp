#include "core/config/session_yaml.hpp"

#include "core/base/text.hpp"
#include "core/config/board.hpp"
#include "core/config/values.hpp"
#include "core/config/yaml_field.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <limits>

namespace gharial::core {
namespace {

using Field = const YamlField&;

std::vector<std::string> read_command(Field field) {
    if (!field.is_list()) {
        return {"sh", "-c", field.filled_text()};
    }
    std::vector<std::string> command;
    for (Field word : field.items()) {
        command.push_back(command.empty() ? word.filled_text() : word.text());
    }
    if (command.empty()) {
        field.refuse("a program and its arguments");
    }
    return command;
}

std::vector<int> read_pids(Field field) {
    std::vector<int> pids;
    for (Field item : field.items()) {
        pids.push_back(static_cast<int>(item.integer(1, std::numeric_limits<int>::max())));
    }
    return pids;
}

std::vector<CounterChoice> read_counters(Field field) {
    std::vector<CounterChoice> choices;
    for (Field item : field.items()) {
        // Commas separate here as they do after -C.
        for (std::string_view rest = trim(item.filled_text()); !rest.empty();) {
            choices.push_back(parse_counter_choice(take_until(rest, ','), item.origin()));
        }
    }
    return choices;
}

void read_events_files(Field field, std::vector<std::string>& paths) {
    for (Field item : field.items()) {
        paths.push_back(item.path_beside_file());
    }
}

void read_triggers(Field field, FlightPlan& plan) {
    plan.triggers.clear();
    plan.span_triggers.clear();
    for (Field item : field.items()) {
        add_trigger(item.text(), item.origin(), plan);
    }
}

double read_window(Field field) {
    const double seconds = field.as(parse_seconds);
    if (seconds == 0) {
        field.refuse("a time above 0");
    }
    return seconds;
}

void read_flight(Field flight, FlightPlan& plan) {
    flight.read_keys({
        {"window", [&](Field field) { plan.window_seconds = read_window(field); }},
        {"after", [&](Field field) { plan.after_seconds = field.as(parse_seconds); }},
        {"memory", [&](Field field) { plan.memory_bytes = field.bytes_at_least(smallest_provider_buffer); }},
        {"max_dumps", [&](Field field) { plan.max_dumps = field.integer(1, 1'000'000); }},
        {"triggers", [&](Field field) { read_triggers(field, plan); }},
    });
}

void read_rotation(Field rotate, RotationPlan& plan) {
    rotate.read_keys({
        {"every",
         [&](Field field) {
             plan.period_seconds = field.as(parse_seconds);
             if (plan.period_seconds < RotationPlan::shortest_period) {
                 field.refuse("a time of at least 1 s");
             }
         }},
        {"disk_cap", [&](Field field) { plan.disk_cap_bytes = field.bytes_at_least(RotationPlan::smallest_disk_cap); }},
    });
    if (!plan.is_on()) {
        throw Error(rotate.origin(), "rotate needs the key every, such as `every: 60s`");
    }
}

void read_provider_sessions(Field providers, Session& session) {
    for (Field entry : providers.entries()) {
        ProviderSession& provider = session.providers[entry.key()];
        provider.origin = entry.origin();
        entry.read_keys({
            {"rate", [&](Field field) { provider.rate = field.as(parse_rate); }},
            {"options", [&](Field field) { field.read_settings(provider.options); }},
        });
    }
}

/// YAML has many spellings of yes and no; other words are for the provider's declaration to judge.
std::string read_yes_no_or_word(Field field) {
    const std::optional<bool> flag = to_boolean(field.text());
    return flag ? (*flag ? "yes" : "no") : lower_case(field.filled_text());
}

} // namespace

void apply_session_yaml(const std::string& text, const std::string& path, Session& session) {
    const YamlField root = YamlField::parse(text, path);
    if (root.is_absent()) {
        throw Error({root.origin().source}, "the file holds no settings");
    }
    const auto share = [&](Field field, std::string value) {
        session.shared[field.key()] = {std::move(value), field.origin()};
    };
    std::optional<YamlField> buffer_mode;
    bool has_flight = false;
    root.read_keys({
        {"output", [&](Field field) { session.output = field.filled_text(); }},
        {"compress", [&](Field field) { session.compress = field.as(parse_boolean); }},
        {"command", [&](Field field) { session.command = read_command(field); }},
        {"working_directory", [&](Field field) { session.working_directory = field.filled_text(); }},
        {"user", [&](Field field) { session.user = field.filled_text(); }},
        {"pids", [&](Field field) { session.pids = read_pids(field); }},
        {"system_wide", [&](Field field) { session.system_wide = field.as(parse_boolean); }},
        {"duration", [&](Field field) { session.duration_seconds = field.as(parse_seconds); }},
        {"sample_rate", [&](Field field) { share(field, std::to_string(field.as(parse_sample_rate))); }},
        {"call_graph", [&](Field field) { share(field, lower_case(field.filled_text())); }},
        {"kernel", [&](Field field) { share(field, read_yes_no_or_word(field)); }},
        {"off_cpu", [&](Field field) { share(field, field.as(parse_boolean) ? "true" : "false"); }},
        {"per_thread", [&](Field field) { share(field, field.as(parse_boolean) ? "true" : "false"); }},
        {"cgroup", [&](Field field) { share(field, field.filled_text()); }},
        {"events", [&](Field field) { share(field, field.joined_text()); }},
        {"poll_rate", [&](Field field) { session.poll_rate = field.as(parse_rate); }},
        {"counters", [&](Field field) { session.counters = read_counters(field); }},
        {"events_files", [&](Field field) { read_events_files(field, session.events_files); }},
        {"buffer_mode", [&](Field field) { buffer_mode = field; }},
        {"flight",
         [&](Field field) {
             has_flight = true;
             read_flight(field, session.flight);
         }},
        {"rotate", [&](Field field) { read_rotation(field, session.rotation); }},
        {"providers", [&](Field field) { read_provider_sessions(field, session); }},
    });
    if (has_flight) {
        session.buffer_mode = BufferMode::flight;
    }
    if (buffer_mode) {
        session.buffer_mode = buffer_mode->as(parse_buffer_mode);
        if (has_flight && session.buffer_mode != BufferMode::flight) {
            buffer_mode->refuse("flight in a file with a flight key");
        }
    }
}

} // namespace gharial::core
