#pragma once

#include <gharial/abi.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gharial {

/// One of the host's extension tables, with the host already bound:
///
///     host.gaps(&gharial_host_gaps::lost, 3);
template <typename Table>
class Extension {
public:
    Extension(const gharial_host* host, const char* id)
        : host_(host), table_(static_cast<const Table*>(host->get_extension(host, id))), id_(id) {}

    explicit operator bool() const { return table_ != nullptr; }

    /// An older host's table may end before a function.
    template <typename Function>
    bool has(Function Table::*function) const {
        return table_ != nullptr && reinterpret_cast<const char*>(&(table_->*function)) + sizeof(Function) <=
                                        reinterpret_cast<const char*>(table_) + table_->size;
    }

    /// Throws if this host lacks the function.
    template <typename Result, typename... Parameters, typename... Arguments>
    Result operator()(Result (*Table::*function)(const gharial_host*, Parameters...), Arguments... arguments) const {
        if (!has(function)) {
            throw std::runtime_error(std::string("this version of gharial lacks all or part of ") + id_);
        }
        return (table_->*function)(host_, arguments...);
    }

private:
    const gharial_host* host_;
    const Table* table_;
    const char* id_;
};

/// The host's services. The headers under gharial/abi say when each may be called.
class Host {
public:
    explicit Host(const gharial_host* table);

    const gharial_host* table() const { return table_; }
    std::string_view root() const { return table_->root; }
    std::uint64_t now() const { return table_->now(table_); }

    void warn(const std::string& message) const { table_->log(table_, GHARIAL_LOG_WARNING, message.c_str()); }
    void debug(const std::string& message) const { table_->log(table_, GHARIAL_LOG_DEBUG, message.c_str()); }

    void add_events(const std::string& origin, const std::string& xml) const {
        table_->add_events(table_, origin.c_str(), xml.c_str());
    }
    void withdraw(const std::string& counter, const std::string& reason) const {
        table_->withdraw_counter(table_, counter.c_str(), reason.c_str());
    }

    void emit(std::span<const gharial_value> values, std::uint64_t time = GHARIAL_NOW) const {
        table_->emit(table_, time, values.data(), static_cast<std::uint32_t>(values.size()));
    }
    void emit(const gharial_value& value, std::uint64_t time = GHARIAL_NOW) const { emit({&value, 1}, time); }

    /// The size field is filled in for you.
    void emit_span(gharial_span span) const {
        span.size = sizeof span;
        spans(&gharial_host_spans::emit, &span);
    }
    /// Names a device or core for all counters, and for spans.
    void name_instance(std::uint32_t instance, const std::string& name) const {
        names(&gharial_host_names::name_instance, GHARIAL_ALL, instance, name.c_str());
    }

    /// Closes a descriptor that `system` gave out.
    void close(int fd) const noexcept;

    /// Each throws for an option that was not declared.
    std::string_view option(const char* name) const;
    bool boolean_option(const char* name) const { return option(name) == "true"; }
    std::int64_t integer_option(const char* name) const;
    double real_option(const char* name) const;

    /// For Provider::run_checks.
    void check_passed(const std::string& name, const std::string& finding) const;
    void check_limited(const std::string& name, const std::string& finding, const std::string& fix) const;
    void check_failed(const std::string& name, const std::string& finding, const std::string& fix) const;

    Extension<gharial_host_clock> clock;
    Extension<gharial_host_cpus> cpus;
    Extension<gharial_host_gaps> gaps;
    Extension<gharial_host_names> names;
    Extension<gharial_host_perf> perf;
    Extension<gharial_host_raw> raw;
    Extension<gharial_host_spans> spans;
    Extension<gharial_host_system> system;
    Extension<gharial_host_wake> wake;

private:
    const gharial_host* table_;
    Extension<gharial_host_options> options_;
    Extension<gharial_host_doctor> doctor_;
};

} // namespace gharial
