#include "plugins/system/parts.hpp"

#include <gharial/parse.hpp>

namespace gharial::system {
namespace {

class Pressure : public FileFigures {
public:
    Pressure(const Host& services, const std::string& resource)
        : FileFigures(services, "/proc/pressure/" + resource, "boot with psi=1, in a kernel built with CONFIG_PSI=y"),
          resource_(resource) {}

private:
    std::vector<std::string> counter_names() const override {
        const std::string prefix = "Linux_pressure_" + resource_;
        // For the whole machine, the kernel's "full" line for the CPU is always zero.
        return resource_ == "cpu" ? std::vector{prefix + "_some"} : std::vector{prefix + "_some", prefix + "_full"};
    }

    /// "some avg10=0.00 avg60=0.21 avg300=0.44 total=5554711", and then the same for "full".
    void parse(std::string_view text, Output& output) override {
        constexpr std::string_view key = " total=";
        for (const Chosen counter : chosen) {
            const std::string_view line = take_line(text);
            const std::size_t found = line.find(key);
            output.integer(counter, found == line.npos ? std::nullopt : to_integer(line.substr(found + key.size())));
        }
    }

    std::string resource_;
};

} // namespace

std::unique_ptr<Figures> pressure_figures(const Host& host, const std::string& resource) {
    return std::make_unique<Pressure>(host, resource);
}

} // namespace gharial::system
