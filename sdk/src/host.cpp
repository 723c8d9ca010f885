#include <gharial/host.hpp>
#include <gharial/parse.hpp>

namespace gharial {

Host::Host(const gharial_host* table)
    : clock(table, GHARIAL_EXT_CLOCK), cpus(table, GHARIAL_EXT_CPUS), gaps(table, GHARIAL_EXT_GAPS),
      names(table, GHARIAL_EXT_NAMES), perf(table, GHARIAL_EXT_PERF), raw(table, GHARIAL_EXT_RAW),
      spans(table, GHARIAL_EXT_SPANS), system(table, GHARIAL_EXT_SYSTEM), wake(table, GHARIAL_EXT_WAKE), table_(table),
      options_(table, GHARIAL_EXT_OPTIONS), doctor_(table, GHARIAL_EXT_DOCTOR) {}

void Host::close(int fd) const noexcept {
    if (const auto* seam = static_cast<const gharial_host_system*>(table_->get_extension(table_, GHARIAL_EXT_SYSTEM))) {
        seam->close(table_, fd);
    }
}

std::string_view Host::option(const char* name) const {
    const char* value = options_(&gharial_host_options::value, name);
    if (value == nullptr) {
        throw std::logic_error(std::string("the option ") + name + " is used but not declared");
    }
    return value;
}

std::int64_t Host::integer_option(const char* name) const {
    if (const auto value = to_integer(option(name))) {
        return *value;
    }
    throw std::logic_error(std::string("the option ") + name + " is not an integer");
}

double Host::real_option(const char* name) const {
    if (const auto value = to_real(option(name))) {
        return *value;
    }
    throw std::logic_error(std::string("the option ") + name + " is not a number");
}

void Host::check_passed(const std::string& name, const std::string& finding) const {
    doctor_(&gharial_host_doctor::report, name.c_str(), GHARIAL_CHECK_PASSED, finding.c_str(), nullptr);
}

void Host::check_limited(const std::string& name, const std::string& finding, const std::string& fix) const {
    doctor_(&gharial_host_doctor::report, name.c_str(), GHARIAL_CHECK_LIMITED, finding.c_str(), fix.c_str());
}

void Host::check_failed(const std::string& name, const std::string& finding, const std::string& fix) const {
    doctor_(&gharial_host_doctor::report, name.c_str(), GHARIAL_CHECK_FAILED, finding.c_str(), fix.c_str());
}

} // namespace gharial
