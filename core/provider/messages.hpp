#pragma once

// The control channel between the host and the server that runs one provider. Each request is followed here by its
// reply. A Log may come at any time.

#include "core/base/fields.hpp"

#include <gharial/abi/types.h>

namespace gharial::core::message {

/// Changes with any message or ring record.
constexpr std::uint32_t channel_version = 3;

enum class Type : std::uint32_t {
    log,
    load,
    loaded,
    describe,
    described,
    adopt,
    adopted,
    run_checks,
    checked,
    open,
    opened,
    start,
    started,
    restate,
    stop,
    stopped,
    hello = 0x6f6c6568,
};

struct Answer {
    gharial_status status = GHARIAL_OK;
    std::string reason;
    static auto fields(auto& self) { return std::tie(self.status, self.reason); }
};

struct Pair {
    std::string name, value;
    static auto fields(auto& self) { return std::tie(self.name, self.value); }
};

template <Type which>
struct Bare {
    static constexpr Type type = which;
    static auto fields(auto& /*self*/) { return std::tie(); }
};

template <Type which>
struct Answered {
    static constexpr Type type = which;
    Answer answer;
    static auto fields(auto& self) { return std::tie(self.answer); }
};

struct Log {
    static constexpr Type type = Type::log;
    std::uint32_t level = 0;
    std::string text;
    static auto fields(auto& self) { return std::tie(self.level, self.text); }
};

/// The server's first message. It is the same in every version of the channel, as is the first field of Load.
struct Hello {
    static constexpr Type type = Type::hello;
    std::uint32_t version = channel_version;
    static auto fields(auto& self) { return std::tie(self.version); }
};

/// What a child process gives up before it loads the file.
struct Limits {
    std::uint64_t memory_bytes = 0; ///< 0: no limit
    std::string user;               ///< empty: it keeps the agent's, and the rest means nothing
    std::uint32_t uid = 0, gid = 0;
    std::vector<std::uint32_t> groups;
    static auto fields(auto& self) { return std::tie(self.memory_bytes, self.user, self.uid, self.gid, self.groups); }
};

struct Load {
    static constexpr Type type = Type::load;
    std::uint32_t version = channel_version;
    std::string path; ///< absolute, or else the name of a linked provider
    std::string root;
    Limits limits;
    static auto fields(auto& self) { return std::tie(self.version, self.path, self.root, self.limits); }
};

struct Option {
    std::string name, description, default_value, choices;
    std::uint32_t kind = 0, flags = 0;
    std::int64_t minimum = 0, maximum = 0;
    static auto fields(auto& self) {
        return std::tie(self.name, self.description, self.default_value, self.choices, self.kind, self.flags,
                        self.minimum, self.maximum);
    }
};

struct Loaded {
    static constexpr Type type = Type::loaded;
    Answer answer;
    std::string title, version;
    std::uint32_t flags = 0;
    double default_rate = 0;
    std::vector<Option> options;
    static auto fields(auto& self) {
        return std::tie(self.answer, self.title, self.version, self.flags, self.default_rate, self.options);
    }
};

struct Describe {
    static constexpr Type type = Type::describe;
    std::vector<Pair> options; ///< a value for each one declared
    static auto fields(auto& self) { return std::tie(self.options); }
};

struct CpuName {
    std::uint32_t cpu = 0;
    std::string core, cluster;
    static auto fields(auto& self) { return std::tie(self.cpu, self.core, self.cluster); }
};

struct Described {
    static constexpr Type type = Type::described;
    Answer probe, describe;
    std::vector<Pair> documents; ///< origin and XML
    std::vector<Pair> withdrawn; ///< counter and reason
    std::vector<CpuName> cpus;
    static auto fields(auto& self) {
        return std::tie(self.probe, self.describe, self.documents, self.withdrawn, self.cpus);
    }
};

struct Counter {
    std::string name;
    std::uint32_t flags = 0, total_bits = 0;
    std::uint64_t event_code = 0, sample_period = 0;
    std::vector<Pair> attributes;
    static auto fields(auto& self) {
        return std::tie(self.name, self.flags, self.total_bits, self.event_code, self.sample_period, self.attributes);
    }
};

struct Adopt {
    static constexpr Type type = Type::adopt;
    std::vector<Counter> counters;
    static auto fields(auto& self) { return std::tie(self.counters); }
};

struct Adopted {
    static constexpr Type type = Type::adopted;
    std::vector<Answer> answers;
    static auto fields(auto& self) { return std::tie(self.answers); }
};

using RunChecks = Bare<Type::run_checks>;

struct Check {
    std::string name;
    std::uint32_t result = 0;
    std::string finding, fix;
    static auto fields(auto& self) { return std::tie(self.name, self.result, self.finding, self.fix); }
};

struct Checked {
    static constexpr Type type = Type::checked;
    std::vector<Check> checks;
    static auto fields(auto& self) { return std::tie(self.checks); }
};

struct Open {
    static constexpr Type type = Type::open;
    std::uint32_t flags = 0;
    double rate = 0;
    std::uint64_t ring_bytes = 0;
    std::vector<std::int32_t> pids;
    std::vector<Counter> counters;
    static auto fields(auto& self) {
        return std::tie(self.flags, self.rate, self.ring_bytes, self.pids, self.counters);
    }
};

struct Grant {
    std::uint32_t grant = 0, total_bits = 0;
    std::string reason;
    static auto fields(auto& self) { return std::tie(self.grant, self.total_bits, self.reason); }
};

struct Opened {
    static constexpr Type type = Type::opened;
    Answer answer;
    double rate = 0;
    std::vector<Grant> grants;
    std::uint32_t wants_kernel_symbols = 0, sample_rate = 0;
    std::vector<Pair> attributes;
    static auto fields(auto& self) {
        return std::tie(self.answer, self.rate, self.grants, self.wants_kernel_symbols, self.sample_rate,
                        self.attributes);
    }
};

using Start = Bare<Type::start>;
using Started = Answered<Type::started>;

using Restate = Bare<Type::restate>; ///< it is answered in the ring

using Stop = Bare<Type::stop>;
using Stopped = Answered<Type::stopped>;

} // namespace gharial::core::message
