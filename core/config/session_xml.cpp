#include "core/config/session_xml.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/config/values.hpp"
#include "core/input/words.hpp"
#include "core/input/xml.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <limits>
#include <set>

namespace gharial::core {
namespace {

class GatordXml {
public:
    GatordXml(std::string source, Session& session) : source_(std::move(source)), session_(session) {}

    std::vector<std::string> apply(const XmlElement& root) && {
        if (root.name == "session") {
            apply_session(root);
        } else if (root.name == "configurations") {
            apply_configurations(root);
        } else if (root.name == "events") {
            throw Error(origin_of(root), "this is events XML, not a session; give it with -E");
        } else {
            throw Error(origin_of(root), formatted("the root element must be <session> or <configurations>, not {}",
                                                   in_quotes(root.name)));
        }
        return std::move(warnings_);
    }

private:
    Origin origin_of(const XmlElement& element) const { return {source_, element.line}; }

    /// Once for each message, so that a long file cannot flood the terminal with it.
    void warn(const XmlElement& element, const std::string& message) {
        if (warned_.insert(message).second) {
            warnings_.push_back(origin_of(element).text() + ": " + message);
        }
    }

    void warn_of_unknown_attributes(const XmlElement& element, const std::vector<std::string>& known) {
        for (const auto& [name, value] : element.attributes) {
            if (std::find(known.begin(), known.end(), name) == known.end() && !name.starts_with("xmlns")) {
                warn(element, formatted("the unknown attribute {} is ignored; the nearest known one is '{}'",
                                        in_quotes(name), nearest(name, known).value_or("")));
            }
        }
    }

    void skip(const XmlElement& element) {
        if (element.name != "energy_capture") {
            warn(element, formatted("the unknown element {} is ignored", in_quotes(element.name)));
        }
    }

    /// Streamline writes the fields that were left blank as empty attributes.
    static std::optional<std::string_view> filled(const XmlElement& element, std::string_view attribute) {
        const auto text = element.find(attribute);
        return text && !trim(*text).empty() ? text : std::nullopt;
    }

    std::optional<bool> flag(const XmlElement& element, std::string_view attribute) const {
        const auto text = filled(element, attribute);
        return text ? std::optional(parse_boolean(*text, attribute, origin_of(element))) : std::nullopt;
    }

    void apply_session(const XmlElement& root) {
        const Origin origin = origin_of(root);
        if (const auto version = filled(root, "version")) {
            parse_integer(*version, 1, 2, "version", origin);
        }
        if (const auto mode = filled(root, "buffer_mode")) {
            session_.buffer_mode = parse_buffer_mode(*mode, "buffer_mode", origin);
        }
        if (const auto duration = filled(root, "duration")) {
            session_.duration_seconds = parse_seconds(*duration, "duration", origin);
        }
        if (const auto command = filled(root, "capture_command")) {
            session_.command = {"sh", "-c", std::string(*command)};
        }
        if (const auto directory = filled(root, "capture_working_dir")) {
            session_.working_directory = *directory;
        }
        if (const auto user = filled(root, "capture_user")) {
            session_.user = trim(*user);
        }
        apply_sampling(root);
        apply_timing(root);
        refuse_what_is_lacking(root);
    }

    void apply_timing(const XmlElement& root) {
        if (const auto rate = filled(root, "live_rate")) {
            session_.live_rate_ms = parse_integer(*rate, 0, INT32_MAX, "live_rate", origin_of(root));
        } else if (session_.is_plain) {
            session_.live_rate_ms = 0;
        }
        session_.stops_with_pids = flag(root, "stop_gator").value_or(!session_.is_plain);
    }

    void apply_sampling(const XmlElement& root) {
        const Origin origin = origin_of(root);
        if (const auto rate = filled(root, "sample_rate")) {
            session_.shared["sample_rate"] = {std::to_string(parse_sample_rate(*rate, "sample_rate", origin)), origin};
        }
        session_.shared["call_graph"] = {flag(root, "call_stack_unwinding").value_or(false) ? "fp" : "none", origin};
        if (const auto excluded = flag(root, "exclude_kernel_events")) {
            session_.shared["kernel"] = {*excluded ? "no" : "yes", origin};
        }
        if (flag(root, "off_cpu_profiling").value_or(false)) {
            session_.shared["off_cpu"] = {"true", origin};
        }
        // Text costs more and says less, so only gatord's own readers get it.
        if (!flag(root, "use_efficient_ftrace").value_or(false) && session_.is_plain) {
            session_.shared["efficient_ftrace"] = {"false", origin};
        }
    }

    void refuse_what_is_lacking(const XmlElement& root) {
        const auto check = [&](std::string_view attribute, std::string_view other, std::string_view lack) {
            const std::string value = lower_case(trim(filled(root, attribute).value_or("auto")));
            if (value != "auto" && value != other) {
                throw Error(origin_of(root), formatted("{} must be auto or {}, not {}: gharial has no {}", attribute,
                                                       other, in_quotes(value), lack));
            }
        };
        check("gpu_timeline", "no", "GPU timeline");
        check("metric_sampling_mode", "ebs", "strobing");
        warn_of_unknown_attributes(root, {"version",
                                          "buffer_mode",
                                          "sample_rate",
                                          "call_stack_unwinding",
                                          "duration",
                                          "capture_command",
                                          "capture_working_dir",
                                          "capture_user",
                                          "stop_gator",
                                          "exclude_kernel_events",
                                          "off_cpu_profiling",
                                          "gpu_timeline",
                                          "metric_sampling_mode",
                                          "live_rate",
                                          "use_efficient_ftrace",
                                          "parse_debug_info",
                                          "high_resolution",
                                          "target_host",
                                          "target_port",
                                          "energy_capture"});
        for (const XmlElement& child : root.children) {
            if (child.name != "image") {
                skip(child);
            } else if (const auto path = filled(child, "path")) {
                session_.images.emplace_back(*path);
            }
        }
    }

    void apply_configurations(const XmlElement& root) {
        if (const auto revision = filled(root, "revision"); revision && to_integer(*revision).value_or(0) < 3) {
            throw Error(origin_of(root), formatted("revision must be 3 or later, not {}", in_quotes(*revision)));
        }
        std::vector<CounterChoice> choices;
        std::map<std::string, int> lines;
        for (const XmlElement& child : root.children) {
            if (child.name == "template") {
                session_.templates.push_back(child.attributes);
                continue;
            }
            if (child.name != "configuration") {
                child.name == "spe" ? apply_spe(child) : skip(child);
                continue;
            }
            const CounterChoice& choice = choices.emplace_back(read_configuration(child));
            const auto [first, is_new] = lines.emplace(lower_case(choice.pattern), child.line);
            if (!is_new) {
                throw Error(choice.origin, formatted("the counter {} is already on line {}; keep one",
                                                     in_quotes(choice.pattern), first->second));
            }
        }
        session_.counters = std::move(choices);
    }

    /// The settings serve every cluster, whichever the element's id names.
    void apply_spe(const XmlElement& element) {
        const Origin origin = origin_of(element);
        if (session_.shared.contains("spe") && session_.shared["spe"].origin.source == source_) {
            warn(element, "only the last <spe> is used, for every cluster");
        }
        const auto share = [&](const char* name, std::string value) {
            session_.shared[name] = {std::move(value), origin};
        };
        const auto number = [&](const char* attribute) {
            const auto text = filled(element, attribute);
            return std::to_string(text ? parse_integer(*text, 0, INT64_MAX, attribute, origin) : 0);
        };
        const auto boolean = [&](const char* attribute) {
            return flag(element, attribute).value_or(false) ? "true" : "false";
        };
        const bool is_inverse = flag(element, "inverse-event-filter").value_or(false);
        share("spe", "true");
        share("spe_branches", boolean("branch-filter"));
        share("spe_loads", boolean("load-filter"));
        share("spe_stores", boolean("store-filter"));
        share("spe_events", is_inverse ? "0" : number("event-filter"));
        share("spe_excluded_events", is_inverse ? number("event-filter") : "0");
        share("spe_min_latency", number("min-latency"));
        warn_of_unknown_attributes(element, {"id", "event-filter", "load-filter", "store-filter", "branch-filter",
                                             "inverse-event-filter", "min-latency"});
    }

    CounterChoice read_configuration(const XmlElement& element) {
        const Origin origin = origin_of(element);
        const auto name = filled(element, "counter");
        if (!name) {
            throw Error(origin, "the configuration names no counter; add counter=");
        }
        CounterChoice choice{.pattern = std::string(trim(*name)), .may_be_absent = true, .origin = origin};
        if (const auto code = filled(element, "event")) {
            choice.event_code = to_unsigned(*code, 16);
            if (!choice.event_code) {
                throw Error(origin, formatted("event must be a hexadecimal code of up to 64 bits, such as 0x11, not {}",
                                              in_quotes(*code)));
            }
        }
        if (const auto count = filled(element, "count")) {
            choice.sample_period = parse_integer(*count, 0, std::numeric_limits<std::int64_t>::max(), "count", origin);
        }
        warn_of_unknown_attributes(element, {"counter", "event", "count", "cores"});
        return choice;
    }

    std::string source_;
    Session& session_;
    std::vector<std::string> warnings_;
    std::set<std::string> warned_;
};

} // namespace

std::vector<std::string> apply_session_xml(const std::string& text, const std::string& source, Session& session) {
    return GatordXml(source, session).apply(parse_xml(text, source));
}

} // namespace gharial::core
