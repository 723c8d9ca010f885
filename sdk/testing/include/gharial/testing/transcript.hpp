#pragma once

// What a provider told a FakeHost. Times are on the host's clock.

#include <gharial/abi.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gharial::testing {

struct DeclaredOption {
    std::string name, description, default_value, choices;
    std::uint32_t type;
    std::int64_t minimum, maximum;
};

struct Document {
    std::string origin, xml;
};

struct DoctorCheck {
    std::string name;
    std::uint32_t result;
    std::string finding, fix;
};

/// From create to destroy.
struct Description {
    std::vector<DeclaredOption> options;
    std::vector<Document> events;
    std::map<std::string, std::string> withdrawn; ///< counters, with their reasons
    std::vector<DoctorCheck> checks;
    std::vector<std::string> warnings;
};

/// As it was emitted: a running total is not turned into increases.
struct Reading {
    std::string counter;
    std::uint64_t time;
    gharial_value value;
};

struct Job {
    std::uint32_t queue;
    std::uint64_t begin, end;
    std::int32_t pid, tid;
    std::string name;
    std::uint64_t id;
    bool is_unfinished; ///< it stays here when a later one of its id replaces it
    std::optional<std::uint32_t> instance{};
    std::optional<std::uint64_t> submitted{};
};

struct OffPeriod {
    std::uint32_t instance;
    std::uint64_t from, to;
};

struct RawUnit {
    std::uint32_t kind, channel;
    std::string bytes;
};

/// Since the latest open.
struct Capture {
    double rate = 0;                            ///< as granted
    std::map<std::string, std::string> refused; ///< counters, with their reasons
    std::map<std::uint32_t, std::string> instances, queues, streams;
    std::map<std::int32_t, std::uint32_t> watches; ///< descriptors, with their events
    std::vector<Reading> readings;
    std::vector<Job> jobs;
    std::vector<OffPeriod> off_periods;
    std::vector<RawUnit> raw;
    std::uint64_t lost = 0;
};

/// A rule of the ABI that the provider broke.
struct Violation {
    enum class Kind { lifecycle, values, time };

    Kind kind;
    std::string what, fix;
};

} // namespace gharial::testing
