#include "core/provider/services.hpp"

#include "core/provider/extensions.hpp"

namespace gharial::core {
namespace {

void log_line(const gharial_host* host, std::uint32_t level, const char* text) {
    services_of(host).log(level, text_of(text));
}

void set_reason(const gharial_host* host, const char* reason) {
    services_of(host).reason = text_of(reason);
}

void add_events(const gharial_host* host, const char* origin, const char* xml) {
    services_of(host).described.documents.push_back({std::string(text_of(origin)), std::string(text_of(xml))});
}

void withdraw_counter(const gharial_host* host, const char* counter, const char* reason) {
    services_of(host).described.withdrawn.push_back({std::string(text_of(counter)), std::string(text_of(reason))});
}

void emit_values(const gharial_host* host, std::uint64_t time, const gharial_value* values, std::uint32_t count) {
    if (auto& emitter = services_of(host).emitter) {
        emitter->values(time, {values, count});
    }
}

} // namespace

Services::Services(Channel& to_host, std::shared_ptr<SystemCalls> kernel, std::string root_path)
    : channel(to_host),
      root(std::move(root_path)), table{
                                      .size = sizeof table,
                                      .abi_version = GHARIAL_ABI_VERSION,
                                      .host_data = this,
                                      .root = root.c_str(),
                                      .get_extension = [](const gharial_host* /*host*/,
                                                          const char* id) { return host_extension(text_of(id)); },
                                      .now = [](const gharial_host* /*host*/) { return now(); },
                                      .log = log_line,
                                      .set_reason = set_reason,
                                      .add_events = add_events,
                                      .withdraw_counter = withdraw_counter,
                                      .emit = emit_values,
                                  },
      seam(std::make_shared<Seam>(Seam{std::move(kernel), root})) {}

void Services::log(std::uint32_t level, std::string_view text) {
    constexpr std::size_t most_lines = 200;
    constexpr std::size_t longest_line = 2000;
    level = level == GHARIAL_LOG_DEBUG ? GHARIAL_LOG_DEBUG : GHARIAL_LOG_WARNING;
    text = text.substr(0, longest_line);
    auto& seen = logged[level];
    if (seen.size() > most_lines || seen.contains(text)) {
        return;
    }
    seen.emplace(text);
    channel.send(message::Log{level, std::string(seen.size() > most_lines ? "further messages are left out" : text)});
}

} // namespace gharial::core
