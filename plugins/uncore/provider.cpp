// The uncore provider: PMUs that belong to no CPU, such as interconnects, shared caches and memory controllers.

#include "plugins/uncore/checks.hpp"
#include "plugins/uncore/description.hpp"
#include "plugins/uncore/recording.hpp"
#include "plugins/uncore/refusals.hpp"

#include <gharial/pmu/custom.hpp>
#include <gharial/provider.hpp>

#include <algorithm>

namespace gharial::uncore {
namespace {

class Uncore final : public Provider {
public:
    using Provider::Provider;

    std::vector<Option> options() const override {
        return {pmu::tables_option,
                pmu::pmus_xml_option,
                {.type = GHARIAL_OPTION_TEXT,
                 .name = "smmuv3_model",
                 .description = "The SMMU's model or IIDR, such as mmu-600 or 483_43b; or two of them, as TCU,TBU",
                 .default_value = "",
                 .flags = GHARIAL_OPTION_SHARED | GHARIAL_OPTION_REMOTE},
                {.type = GHARIAL_OPTION_TEXT,
                 .name = "terms",
                 .description = "Terms for all events of a PMU, such as arm_cmn_0/bynodeid,nodeid=0x8/",
                 .default_value = "",
                 .flags = GHARIAL_OPTION_REMOTE}};
    }

    Status probe() override {
        devices_ = pmu::list_devices(host);
        if (std::none_of(devices_.begin(), devices_.end(), [](const auto& device) { return device.is_uncore(); })) {
            return Status::unavailable("no PMU in /sys/bus/event_source/devices has a cpumask: this machine has no "
                                       "uncore PMU, or its driver is not loaded");
        }
        try {
            units_ = find_units(host, devices_, pmu::load_tables(host, pmu::Family::uncore, pmu::chosen_tables(host)),
                                read_term_settings(), host.option("smmuv3_model"));
        } catch (const pmu::Error& error) {
            return Status::failed(error.what());
        }
        const auto refusal = try_system_wide(host);
        return refusal ? Status::unavailable(refusal->text()) : Status::ok();
    }

    Status describe() override {
        for (const Unit& unit : units_) {
            describe_unit(host, unit);
        }
        return Status::ok();
    }

    Status adopt(std::string_view counter, const Attributes& attributes) override {
        const Choice choice = choose_custom(attributes);
        const auto& event = choice.custom.event;
        if (choice.unit != nullptr && event && !event->scale.empty() && !attributes.find("multiplier")) {
            host.warn(std::string(counter) + " is in raw counts; add multiplier=\"" + event->scale + "\" units=\"" +
                      event->unit + "\" to scale it");
        }
        // A PMU that is not here belongs to nobody, but the user should still hear of it.
        const bool is_mine = choice.unit != nullptr || (!choice.custom.device && !choice.custom.status.is_ok());
        return is_mine ? choice.custom.status : Status::nothing();
    }

    void run_checks() override { check_units(host, units_); }

    Status open(Request& request) override {
        recording_.emplace(host);
        for (const bool by_default : {false, true}) {
            for (std::uint32_t index = 0; index < request.counters().size(); ++index) {
                gharial_counter& counter = *request.counters()[index];
                try {
                    if (is_default(counter) == by_default) {
                        add_counter(index, counter);
                    }
                } catch (const pmu::Error& error) {
                    request.refuse(counter, error.what());
                }
            }
        }
        recording_->grant();
        return Status::ok();
    }

    Status start() override {
        recording_->start();
        return Status::ok();
    }

    Status read() override {
        recording_->read();
        return Status::ok();
    }

    void stop() override { recording_->stop(); }
    void close() override { recording_.reset(); }

private:
    struct Choice {
        pmu::Custom custom;
        const Unit* unit = nullptr;
    };

    std::vector<TermSetting> read_term_settings() const {
        std::vector<TermSetting> settings;
        try {
            settings = parse_term_settings(host.option("terms"));
        } catch (const pmu::SyntaxError& error) {
            throw pmu::SyntaxError(std::string("the option `terms`: ") + error.what());
        }
        for (const TermSetting& setting : settings) {
            const auto is_meant = [&](const auto& device) { return device.is_uncore() && setting.applies_to(device); };
            if (std::none_of(devices_.begin(), devices_.end(), is_meant)) {
                host.warn("the option `terms` names " + setting.device + ", which is no uncore PMU of this machine");
            }
        }
        return settings;
    }

    Choice choose_custom(const Attributes& attributes) const {
        const pmu::Custom custom = pmu::resolve_custom(host, devices_, attributes);
        for (const Unit& unit : units_) {
            if (custom.device && custom.device->name == unit.pmu.device.name) {
                return {unit.terms.empty() ? custom : pmu::resolve_custom(host, devices_, attributes, unit.terms),
                        &unit};
            }
        }
        return {custom};
    }

    void add_counter(std::uint32_t index, gharial_counter& counter) {
        const Choice choice = choose_custom(Attributes(counter));
        if (choice.custom.status.code != GHARIAL_NOTHING) {
            if (choice.unit == nullptr || !choice.custom.status.is_ok()) {
                throw pmu::Error(choice.custom.status.is_ok() ? "its PMU is not an uncore one"
                                                              : choice.custom.status.reason);
            }
            return recording_->add(index, counter, *choice.unit, choice.custom.encoding);
        }
        const bool has_code = (counter.flags & GHARIAL_COUNTER_HAS_EVENT) != 0;
        for (const Unit& unit : units_) {
            if (const auto encoding =
                    unit.encode(counter.name, has_code ? std::optional(counter.event_code) : std::nullopt)) {
                return recording_->add(index, counter, unit, *encoding);
            }
        }
        throw pmu::Error("no uncore PMU has it");
    }

    std::vector<pmu::Device> devices_;
    std::vector<Unit> units_;
    std::optional<Recording> recording_;
};

} // namespace
} // namespace gharial::uncore

GHARIAL_PROVIDER(gharial::uncore::Uncore, .title = "Uncore counters", .version = GHARIAL_VERSION, .default_rate = 10)
