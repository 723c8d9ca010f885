#include "tools/capture/kept_files.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/capture/build_id.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::tools {
namespace {

constexpr std::string_view file_greeting = "GHARIAL-FILE 1\n";
constexpr std::size_t longest_heading = 256;
constexpr const char* malformed_heading = "its header is malformed";

std::string binary_identity(std::string_view hex_id) {
    return "binary " + core::lower_case(hex_id.substr(0, 2 * longest_recorded_build_id));
}

std::string jit_identity(std::uint64_t pid) {
    return "jit " + std::to_string(pid);
}

/// Empty for a kind of file that a later version may add.
std::string identity_in(std::string_view kind, std::string_view key) {
    if (kind == "binary") {
        if (key.empty() || key.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
            throw core::Error(malformed_heading);
        }
        return binary_identity(key);
    }
    if (kind == "jit") {
        const auto pid = to_unsigned(key);
        if (!pid) {
            throw core::Error(malformed_heading);
        }
        return jit_identity(*pid);
    }
    return {};
}

} // namespace

void KeptFiles::on_stream_data(std::int32_t stream, std::string_view bytes) {
    Arrival& arrival = arrivals_[stream];
    try {
        if (arrival.stage == Arrival::Stage::heading) {
            take_heading(arrival, bytes);
        }
        if (arrival.stage == Arrival::Stage::body) {
            take_body(arrival, bytes);
        }
    } catch (const core::Error& error) {
        ++unusable_[error.what()];
        arrival.stage = Arrival::Stage::ignored;
    }
}

void KeptFiles::take_heading(Arrival& arrival, std::string_view& bytes) {
    const std::size_t earlier = arrival.heading.size();
    arrival.heading += bytes.substr(0, longest_heading - earlier);
    const std::string_view heading = arrival.heading;
    if (!file_greeting.starts_with(heading.substr(0, file_greeting.size()))) {
        arrival.stage = Arrival::Stage::ignored;
        return;
    }
    const std::size_t end = heading.find('\n', file_greeting.size());
    if (end == std::string_view::npos) {
        if (heading.size() == longest_heading) {
            throw core::Error(malformed_heading);
        }
        return;
    }
    bytes.remove_prefix(end + 1 - earlier);
    std::string_view line = heading.substr(file_greeting.size(), end - file_greeting.size());
    const std::string_view kind = take_word(line);
    arrival.identity = identity_in(kind, take_word(line));
    if (arrival.identity.empty()) {
        arrival.stage = Arrival::Stage::ignored;
        return;
    }
    const auto size = to_unsigned(line);
    if (!size) {
        throw core::Error(malformed_heading);
    }
    arrival.extent = spool_.reserve(*size);
    arrival.stage = Arrival::Stage::body;
}

void KeptFiles::take_body(Arrival& arrival, std::string_view bytes) {
    bytes = bytes.substr(0, std::min<std::uint64_t>(bytes.size(), arrival.extent.size - arrival.received));
    spool_.write(arrival.extent.offset + arrival.received, bytes);
    arrival.received += bytes.size();
    if (arrival.received == arrival.extent.size) {
        files_[arrival.identity] = arrival.extent;
        arrival.stage = Arrival::Stage::ignored;
    }
}

void KeptFiles::on_stream_closed(std::int32_t stream) {
    const auto closed = arrivals_.extract(stream);
    if (closed && closed.mapped().stage != Arrival::Stage::ignored &&
        closed.mapped().heading.starts_with(file_greeting)) {
        ++unusable_["it is cut short"];
    }
}

void KeptFiles::settle() {
    while (!arrivals_.empty()) {
        on_stream_closed(arrivals_.begin()->first);
    }
}

MappedBytes KeptFiles::find(const std::string& identity) const {
    const auto found = files_.find(identity);
    return found == files_.end() ? MappedBytes() : spool_.map(found->second);
}

MappedBytes KeptFiles::binary(std::string_view build_id) const {
    return find(binary_identity(hexadecimal(build_id)));
}

MappedBytes KeptFiles::jit_map(std::int32_t pid) const {
    return find(jit_identity(static_cast<std::uint32_t>(pid)));
}

std::vector<std::string> KeptFiles::warnings() const {
    std::vector<std::string> lines;
    lines.reserve(unusable_.size());
    for (const auto& [reason, count] : unusable_) {
        lines.push_back(core::formatted("a file kept in the capture is unusable: {}{}", reason,
                                        count > 1 ? core::formatted(" ({} files)", count) : ""));
    }
    return lines;
}

} // namespace gharial::tools
