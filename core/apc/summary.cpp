#include "core/apc/summary.hpp"

#include "core/base/clock.hpp"
#include "core/base/format.hpp"

#include <gharial/parse.hpp>

#include <sys/utsname.h>
#include <unistd.h>

namespace gharial::core {
namespace {

void write_attributes(FrameBuffer& out, std::map<std::string, std::string> attributes) {
    utsname system{};
    ::uname(&system);
    attributes.try_emplace("uname", formatted("{} {} {} {} {} GNU/Linux", system.sysname, system.nodename,
                                              system.release, system.version, system.machine));
    attributes["PAGESIZE"] = std::to_string(::sysconf(_SC_PAGESIZE));
    attributes.erase(""); // it would end the list
    // gatord gives these first.
    for (const char* name : {"uname", "PAGESIZE", "nosync"}) {
        if (const auto found = attributes.extract(name)) {
            out.str(found.key());
            out.str(found.mapped());
        }
    }
    for (const auto& [name, value] : attributes) {
        out.str(name);
        out.str(value);
    }
    out.str("");
}

std::uint64_t reading_at_start(clockid_t clock, const CaptureInfo& info, std::uint64_t start) {
    if (const auto date = info.attributes.find(imported_date_attribute); date != info.attributes.end()) {
        return clock == CLOCK_REALTIME ? to_unsigned(date->second).value_or(0) : start;
    }
    const std::uint64_t since_start = now() - start;
    return clock == CLOCK_MONOTONIC_RAW ? start : read_clock(clock) - since_start;
}

} // namespace

void write_summary(FrameBuffer& out, const CaptureInfo& info, std::uint64_t start) {
    out.begin_frame(apc::Frame::summary);
    out.p32(static_cast<std::int32_t>(apc::SummaryMessage::summary));
    out.str(apc::newline_canary);
    for (const clockid_t clock : {CLOCK_REALTIME, CLOCK_BOOTTIME, CLOCK_MONOTONIC_RAW, CLOCK_MONOTONIC}) {
        out.p64(static_cast<std::int64_t>(reading_at_start(clock, info, start)));
    }
    write_attributes(out, info.attributes);
    out.end_frame();

    for (const Cpu& cpu : info.machine.topology.cpus) {
        if (cpu.id) {
            out.begin_frame(apc::Frame::summary);
            out.p32(static_cast<std::int32_t>(apc::SummaryMessage::core_name));
            out.p32(cpu.number);
            out.p32(static_cast<std::int32_t>(*cpu.id));
            out.str(info.machine.core_names[cpu.number]);
            out.end_frame();
        }
    }
}

} // namespace gharial::core
