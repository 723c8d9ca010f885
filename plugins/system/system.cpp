#include "plugins/system/parts.hpp"
#include "system_events.h"

#include <gharial/provider.hpp>

namespace gharial::system {
namespace {

class System : public Provider {
public:
    explicit System(const Host& services) : Provider(services) {
        for (const auto make : {memory_figures, network_figures, disk_figures, cpu_figures, load_figures}) {
            parts_.push_back(make(host));
        }
        for (const char* resource : {"cpu", "memory", "io"}) {
            parts_.push_back(pressure_figures(host, resource));
        }
        parts_.push_back(process_figures(host));
    }

    Status probe() override {
        if (list_directory(host, "/proc").empty()) {
            return Status::unavailable("/proc is missing or empty; mount -t proc proc /proc");
        }
        return Status::ok();
    }

    Status describe() override {
        host.add_events("events/system.xml", system_events_xml);
        EventsXml found;
        for (const auto& part : parts_) {
            part->describe(found);
        }
        host.add_events("the interfaces and disks in /proc", found.text());
        return Status::ok();
    }

    void run_checks() override {
        for (const auto& part : parts_) {
            part->run_checks();
        }
    }

    Status open(Request& request) override {
        Choices choices;
        for (std::uint32_t index = 0; index < request.counters().size(); ++index) {
            gharial_counter& counter = *request.counters()[index];
            if (counter.sample_period != 0) {
                request.refuse(counter, "it is polled, so it cannot trigger samples");
            } else {
                choices.add(counter.name, index);
            }
        }
        needed_.clear();
        for (const auto& part : parts_) {
            const std::size_t waiting = choices.waiting().size();
            part->open(choices, request);
            if (choices.waiting().size() != waiting) {
                needed_.push_back(part.get());
            }
        }
        for (const auto& [name, index] : choices.waiting()) {
            request.refuse(*request.counters()[index], "the system provider has no such counter");
        }
        return Status::ok();
    }

    Status read() override {
        for (Figures* part : needed_) {
            part->read(output_);
        }
        output_.emit(host);
        return Status::ok();
    }

    Status restate() override {
        for (Figures* part : needed_) {
            part->restate();
        }
        return Status::ok();
    }

    void close() override {
        for (Figures* part : needed_) {
            part->close();
        }
    }

private:
    std::vector<std::unique_ptr<Figures>> parts_;
    std::vector<Figures*> needed_;
    Output output_;
};

} // namespace
} // namespace gharial::system

GHARIAL_PROVIDER(gharial::system::System, .title = "System and process figures", .version = GHARIAL_VERSION,
                 .default_rate = 10)
