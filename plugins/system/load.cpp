#include "plugins/system/parts.hpp"

#include <gharial/parse.hpp>

namespace gharial::system {
namespace {

class Load : public FileFigures {
public:
    explicit Load(const Host& services) : FileFigures(services, "/proc/loadavg", mount_proc) {}

private:
    std::vector<std::string> counter_names() const override {
        return {"Linux_load_1m", "Linux_load_5m", "Linux_load_15m", "Linux_load_runnable", "Linux_load_threads"};
    }

    /// "0.52 0.58 0.59 3/467 12345"
    void parse(std::string_view text, Output& output) override {
        for (std::size_t average = 0; average < 3; ++average) {
            output.real(chosen[average], to_real(take_word(text)));
        }
        output.integer(chosen[3], to_integer(take_until(text, '/')));
        output.integer(chosen[4], to_integer(take_word(text)));
    }
};

} // namespace

std::unique_ptr<Figures> load_figures(const Host& host) {
    return std::make_unique<Load>(host);
}

} // namespace gharial::system
