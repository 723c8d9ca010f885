#include "tools/remote/gatord_session.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/config/values.hpp"
#include "core/input/encoding.hpp"
#include "core/input/words.hpp"
#include "tools/remote/shell_words.hpp"

#include <gharial/parse.hpp>

#include <set>

namespace gharial::tools {
namespace {

using core::formatted;
using core::Session;
using core::XmlElement;

core::Error beyond_gatord(std::string_view flag, std::string_view why) {
    return core::Error(formatted("{} cannot be used: the server is gatord, {}", flag, why));
}

std::int64_t wanted_sample_rate(const Session& session) {
    const auto rate = session.shared.find("sample_rate");
    return rate == session.shared.end() ? 1009 : core::parse_sample_rate(rate->second.value, "-F", rate->second.origin);
}

/// The nearest by ratio, of 0, 101, 1009 and 10007 Hz.
std::string gatords_rate_name(std::int64_t rate) {
    return rate == 0 ? "none" : rate < 320 ? "low" : rate < 3178 ? "normal" : "high";
}

void translate_setting(const std::string& name, const core::Setting& setting, XmlElement& xml) {
    const std::string value = core::lower_case(setting.value);
    const auto boolean = core::to_boolean(value);
    const std::string& source = setting.origin.source;
    const std::string flag = source.starts_with('-') ? source : formatted("{}: {}", setting.origin.text(), name);
    if (name == "call_graph") {
        if (value != "fp" && value != "none") {
            throw beyond_gatord(formatted("{} {}", flag, value), "which has only fp and none");
        }
        xml.set("call_stack_unwinding", value == "fp" ? "yes" : "no");
    } else if (name == "kernel") {
        if (value != "auto") {
            xml.set("exclude_kernel_events", core::parse_boolean(value, name, setting.origin) ? "no" : "yes");
        }
    } else if (name == "off_cpu") {
        xml.set("off_cpu_profiling", boolean.value_or(false) ? "yes" : "no");
    } else if (name != "sample_rate" && (name != "per_thread" || boolean.value_or(true))) {
        throw beyond_gatord(flag, "which takes no such setting from gharial");
    }
}

/// gatord's own command line chooses whom it records.
void check_gatords_targets(const Session& session, const XmlElement& state, core::Console& console) {
    bool is_system_wide = true;
    std::set<std::int64_t> pids;
    for (const XmlElement& part : state.children) {
        if (part.name == "state") {
            is_system_wide = part.value("is_system_wide") != "no";
        }
        for (const XmlElement& pid : part.children) {
            pids.insert(to_integer(pid.value("value")).value_or(0));
        }
    }
    if (!session.pids.empty() && pids != std::set<std::int64_t>(session.pids.begin(), session.pids.end())) {
        throw beyond_gatord("-p", "which takes processes only from its own --pid");
    }
    if (!is_system_wide && (session.system_wide || session.awaited)) {
        throw beyond_gatord("-a", "and it was not started with --system-wide yes");
    }
    if (is_system_wide && !session.system_wide && (!session.command.empty() || !session.pids.empty())) {
        console.warn("this gatord records the whole system; start it with --system-wide no for less");
    }
}

void set_text(XmlElement& xml, std::string_view attribute, const std::string& text, std::string_view flag) {
    if (core::printable(text) != text) {
        throw beyond_gatord(flag, "whose XML cannot carry its control codes or invalid UTF-8");
    }
    if (!text.empty()) {
        xml.set(attribute, text);
    }
}

} // namespace

XmlElement parse_gatords_xml(std::string_view text, std::string_view name) {
    const std::string source = formatted("gatord's {}", name);
    return core::parse_xml(core::decode_text(text, source), source);
}

void refuse_provider_settings(const Session& session) {
    if (!session.providers.empty()) {
        const auto& [name, own] = *session.providers.begin();
        throw beyond_gatord(formatted("{} {}", own.origin.text(), name), "which has no providers");
    }
}

std::string gatord_session_xml(const Session& session, const XmlElement& state, core::Console& console) {
    refuse_provider_settings(session);
    if (session.poll_rate && *session.poll_rate != 10) {
        throw beyond_gatord("--poll-rate", "which always polls at 10 Hz");
    }
    constexpr const char* buffer_modes[] = {"streaming", "small", "normal", "large"};
    XmlElement xml{.name = "session",
                   .attributes = {{"version", "1"},
                                  {"buffer_mode", buffer_modes[static_cast<int>(session.buffer_mode)]},
                                  {"sample_rate", gatords_rate_name(wanted_sample_rate(session))},
                                  {"call_stack_unwinding", "yes"},
                                  {"use_efficient_ftrace", "yes"},
                                  {"duration", "0"}, // the client keeps the time
                                  {"live_rate", std::to_string(session.live_rate_ms)},
                                  {"stop_gator", session.stops_with_pids && !session.pids.empty() ? "yes" : "no"}}};
    for (const auto& [name, setting] : session.shared) {
        translate_setting(name, setting, xml);
    }
    check_gatords_targets(session, state, console);
    set_text(xml, "capture_command", session.command.empty() ? "" : "exec " + shell_words(session.command),
             "the command");
    set_text(xml, "capture_working_dir", session.working_directory, "--working-directory");
    set_text(xml, "capture_user", session.user, "--user");
    return core::write_xml(xml);
}

void warn_of_other_rate(const XmlElement& captured, const Session& session, core::Console& console) {
    const std::int64_t wanted = wanted_sample_rate(session);
    for (const XmlElement& part : captured.children) {
        const auto rate = part.name == "target" ? to_integer(part.value("sample_rate")) : std::nullopt;
        if (rate && *rate != wanted) {
            return console.warn(formatted("gatord samples at {} Hz, not {}: it has only 0, 101, 1009 and 10007, and "
                                          "its own -r beats a client's",
                                          *rate, wanted));
        }
    }
}

} // namespace gharial::tools
