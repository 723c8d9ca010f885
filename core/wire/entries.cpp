#include "core/wire/entries.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/config/values.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

namespace gharial::wire {
namespace {

using core::formatted;
using core::Session;

void add_entry(std::string& body, std::string_view key, std::string_view value) {
    body.append(key).append("=").append(value).push_back('\0');
}

void add_filled_entry(std::string& body, std::string_view key, std::string_view value) {
    if (!value.empty()) {
        add_entry(body, key, value);
    }
}

std::string_view buffer_mode_name(core::BufferMode mode) {
    constexpr std::string_view names[] = {"streaming", "small", "normal", "large", "flight"};
    return names[static_cast<int>(mode)];
}

std::string choice_text(const core::CounterChoice& choice) {
    return choice.pattern + (choice.event_code ? formatted(":{:#x}", *choice.event_code) : "") +
           (choice.sample_period != 0 ? formatted("/{}", choice.sample_period) : "");
}

core::Error unknown_entry(std::string_view key) {
    return core::Error(formatted("this server, gharial " GHARIAL_VERSION ", has no setting {}", core::in_quotes(key)));
}

class SessionDecoder {
public:
    explicit SessionDecoder(Session& session) : session_(session) {}

    void take(std::string_view key, std::string_view value) {
        if (key == "origin") {
            origin_ = {core::printable(value.substr(0, 256))};
        } else if (!take_target(key, value) && !take_timing(key, value) && !take_choice(key, value)) {
            throw unknown_entry(key);
        }
    }

private:
    bool take_target(std::string_view key, std::string_view value) {
        if (key == "command") {
            session_.command.emplace_back(value);
        } else if (key == "working_directory") {
            session_.working_directory = value;
        } else if (key == "user") {
            session_.user = value;
        } else if (key == "pid") {
            session_.pids.push_back(static_cast<int>(core::parse_integer(value, 1, INT32_MAX, key, origin_)));
        } else if (key == "system_wide") {
            session_.system_wide = core::parse_boolean(value, key, origin_);
        } else if (key == "await_process" || key == "await_package") {
            session_.awaited = core::AwaitedProcess{std::string(value), key == "await_package"};
        } else {
            return false;
        }
        return true;
    }

    bool take_timing(std::string_view key, std::string_view value) {
        if (key == "duration") {
            session_.duration_seconds = core::parse_seconds(value, key, origin_);
        } else if (key == "stop_with_pids") {
            session_.stops_with_pids = core::parse_boolean(value, key, origin_);
        } else if (key == "live_rate") {
            session_.live_rate_ms = core::parse_integer(value, 0, INT32_MAX, key, origin_);
        } else if (key == "buffer_mode") {
            session_.buffer_mode = core::parse_buffer_mode(value, key, origin_);
        } else if (key == "poll_rate") {
            session_.poll_rate = core::parse_rate(value, key, origin_);
        } else {
            return false;
        }
        return true;
    }

    bool take_choice(std::string_view key, std::string_view value) {
        if (key == "counters") {
            session_.counters.emplace();
        } else if (key == "counter" || key == "optional_counter") {
            auto& choices = session_.counters ? *session_.counters : session_.counters.emplace();
            choices.push_back(core::parse_counter_choice(value, origin_));
            choices.back().may_be_absent = key != "counter";
        } else if (key == "shared") {
            const std::string name = core::lower_case(take_until(value, '='));
            session_.shared[name] = {std::string(value), origin_, true};
        } else if (key == "rate") {
            core::ProviderSession& provider = provider_named(take_until(value, '='));
            provider.rate = core::parse_rate(value, key, origin_);
        } else if (key == "option") {
            core::ProviderSession& provider = provider_named(take_until(value, '='));
            const std::string name = core::lower_case(take_until(value, '='));
            provider.options.try_emplace(name, core::Setting{std::string(value), origin_, true});
        } else {
            return false;
        }
        return true;
    }

    core::ProviderSession& provider_named(std::string_view name) {
        return session_.providers.try_emplace(core::lower_case(name), core::ProviderSession{.origin = origin_})
            .first->second;
    }

    Session& session_;
    core::Origin origin_{"the client's session"};
};

} // namespace

std::string encode_session(const Session& session) {
    std::string body;
    for (const std::string& word : session.command) {
        add_entry(body, "command", word);
    }
    add_filled_entry(body, "working_directory", session.working_directory);
    add_filled_entry(body, "user", session.user);
    for (const int pid : session.pids) {
        add_entry(body, "pid", std::to_string(pid));
    }
    if (session.awaited) {
        add_entry(body, session.awaited->is_package ? "await_package" : "await_process", session.awaited->name);
    }
    add_entry(body, "system_wide", session.system_wide ? "yes" : "no");
    add_entry(body, "duration", formatted("{:.9f}", session.duration_seconds));
    add_entry(body, "stop_with_pids", session.stops_with_pids ? "yes" : "no");
    add_entry(body, "live_rate", std::to_string(session.live_rate_ms));
    add_entry(body, "buffer_mode", buffer_mode_name(session.buffer_mode));
    add_filled_entry(body, "poll_rate", session.poll_rate ? formatted("{}", *session.poll_rate) : "");

    // Each origin serves the entries after it, so that the server's refusals name the user's flag or line.
    if (session.counters) {
        add_entry(body, "counters", "");
        for (const core::CounterChoice& choice : *session.counters) {
            add_entry(body, "origin", choice.origin.text());
            add_entry(body, choice.may_be_absent ? "optional_counter" : "counter", choice_text(choice));
        }
    }
    for (const auto& [name, setting] : session.shared) {
        add_entry(body, "origin", setting.origin.text());
        add_entry(body, "shared", formatted("{}={}", name, setting.value));
    }
    for (const auto& [provider, own] : session.providers) {
        add_entry(body, "origin", own.origin.text());
        add_filled_entry(body, "rate", own.rate ? formatted("{}={}", provider, *own.rate) : "");
        for (const auto& [name, setting] : own.options) {
            add_entry(body, "origin", setting.origin.text());
            add_entry(body, "option", formatted("{}={}={}", provider, name, setting.value));
        }
    }
    return body;
}

void decode_session(std::string_view body, Session& session) {
    SessionDecoder decoder(session);
    while (!body.empty()) {
        std::string_view value = take_until(body, '\0');
        const std::string_view key = take_until(value, '=');
        decoder.take(key, value);
    }
}

std::string encode_query(const core::Query& query) {
    std::string body;
    add_entry(body, "kind", query.kind == core::Query::Kind::list ? "list" : "doctor");
    add_entry(body, "json", query.json ? "yes" : "no");
    add_entry(body, "verbose", query.verbose ? "yes" : "no");
    for (const std::string& pattern : query.patterns) {
        add_entry(body, "pattern", pattern);
    }
    return body;
}

core::Query decode_query(std::string_view body) {
    const core::Origin origin{"the client's query"};
    core::Query query;
    while (!body.empty()) {
        std::string_view value = take_until(body, '\0');
        const std::string_view key = take_until(value, '=');
        if (key == "kind" && (value == "list" || value == "doctor")) {
            query.kind = value == "list" ? core::Query::Kind::list : core::Query::Kind::doctor;
        } else if (key == "json" || key == "verbose") {
            (key == "json" ? query.json : query.verbose) = core::parse_boolean(value, key, origin);
        } else if (key == "pattern") {
            query.patterns.emplace_back(value);
        } else {
            throw unknown_entry(key == "kind" ? value : key);
        }
    }
    return query;
}

} // namespace gharial::wire
