// The mali provider: Mali GPUs under Arm's kbase driver, and any GPU whose DRM driver gives usage statistics.

#include "plugins/mali/counter_reader.hpp"
#include "plugins/mali/drm_counters.hpp"
#include "plugins/mali/drm_recording.hpp"
#include "plugins/mali/drm_switch.hpp"
#include "plugins/mali/kbase_counters.hpp"
#include "plugins/mali/kbase_recording.hpp"

#include <gharial/provider.hpp>

namespace gharial::mali {
namespace {

Status status_of(unsigned gpu, const Trouble& trouble) {
    return {trouble.code(), kbase_path(gpu) + ": " + trouble.what()};
}

/// The first one's code, and all of their reasons.
Status joined(const std::vector<Status>& troubles, const std::string& if_none) {
    Status all = troubles.empty() ? Status::unavailable(if_none) : troubles.front();
    for (std::size_t i = 1; i < troubles.size(); ++i) {
        all.reason += "; " + troubles[i].reason;
    }
    return all;
}

class Mali final : public Provider {
public:
    using Provider::Provider;

    std::vector<Option> options() const override {
        return {{.type = GHARIAL_OPTION_TEXT,
                 .name = "tables",
                 .description = "A directory of more .mali tables",
                 .default_value = ""},
                {.type = GHARIAL_OPTION_BOOLEAN,
                 .name = "per_core",
                 .description = "Record each shader core apart, in place of their sum",
                 .default_value = "false"},
                {.type = GHARIAL_OPTION_CHOICE,
                 .name = "interface",
                 .description = "Which of kbase's counter interfaces to use",
                 .default_value = "auto",
                 .choices = "auto,vinstr,prfcnt"}};
    }

    Status probe() override {
        find_kbase_gpus();
        find_drm_devices();
        if (gpus_.empty() && drm_devices_.empty()) {
            std::vector<Status> all = kbase_troubles_;
            all.insert(all.end(), drm_troubles_.begin(), drm_troubles_.end());
            return joined(all, "this machine has no GPU in /dev/mali* or /dev/dri");
        }
        for (const Status& trouble : kbase_troubles_) {
            host.warn(trouble.reason);
        }
        return Status::ok();
    }

    Status describe() override {
        describe_kbase(host, tables_, gpus_,
                       joined(kbase_troubles_, "there is no /dev/mali*: Arm's kbase driver is not in use").reason);
        describe_drm(host, drm_devices_, joined(drm_troubles_, "there is no GPU in /dev/dri").reason);
        return Status::ok();
    }

    void run_checks() override {
        for (const KbaseGpu& gpu : gpus_) {
            check_kbase(gpu);
        }
        for (const DrmDevice& device : drm_devices_) {
            if (const auto obstacle = ProfilingSwitch::obstacle(host, device)) {
                host.check_limited(device.name, *obstacle, "run as root");
            } else {
                host.check_passed(device.name, "the driver is " + device.driver + ", and the clock is " +
                                                   (device.clock ? "in devfreq" : "not known"));
            }
        }
    }

    Status open(Request& request) override {
        Choices choices(request);
        std::vector<std::unique_ptr<Recording>> opened;
        std::vector<Status> troubles;
        for (const KbaseGpu& gpu : gpus_) {
            try {
                opened.push_back(record_kbase(host, tables_, gpu, request, choices));
            } catch (const Trouble& trouble) {
                troubles.push_back(status_of(gpu.number, trouble));
            }
        }
        opened.push_back(record_drm(host, drm_devices_, request, choices));
        if (!choices.is_any_supplied() && !troubles.empty()) {
            return joined(troubles, {});
        }
        for (const Status& trouble : troubles) {
            host.warn(trouble.reason);
        }
        choices.refuse_the_rest();
        std::erase(opened, nullptr);
        recordings_ = std::move(opened);
        return Status::ok();
    }

    Status start() override { return for_each(&Recording::start); }
    Status read() override { return for_each(&Recording::read); }
    Status restate() override { return for_each(&Recording::restate); }
    void stop() override { for_each(&Recording::stop); }
    void close() override { recordings_.clear(); }

private:
    Status for_each(void (Recording::*step)()) {
        for (const auto& recording : recordings_) {
            (*recording.*step)();
        }
        return Status::ok();
    }

    /// A machine with no GPU never reads them.
    const Tables& tables() {
        if (tables_.products.empty()) {
            tables_ = load_tables(host, std::string(host.option("tables")));
        }
        return tables_;
    }

    void find_kbase_gpus() {
        for (unsigned number = 0; number < most_kbase_gpus; ++number) {
            try {
                File file(host, kbase_path(number));
                if (file.error() != ENOENT && file.error() != ENOTDIR) {
                    gpus_.push_back(identify_gpu(host, tables(), number, std::move(file)));
                }
            } catch (const Trouble& trouble) {
                kbase_troubles_.push_back(status_of(number, trouble));
            }
        }
    }

    void find_drm_devices() {
        for (DrmDevice& device : list_drm_devices(host)) {
            if (const auto reason = examine(host, tables(), device)) {
                host.debug(*reason);
                drm_troubles_.push_back(Status::unavailable(*reason));
            } else {
                drm_devices_.push_back(std::move(device));
            }
        }
    }

    void check_kbase(const KbaseGpu& gpu) const {
        try {
            const KbaseDevice device(host, tables_, File(host, kbase_path(gpu.number)));
            ReaderSetup setup{.period_ns = 1'000'000};
            setup.wanted.front().set(header_values);
            const std::string finding =
                gpu.summary() + ", read through " + open_reader(host, tables_, device, setup)->interface();
            if (gpu.clock) {
                host.check_passed(gpu.name(), finding);
            } else {
                host.check_limited(gpu.name(), finding + "; its clock is not in sysfs, so utilisation is not known",
                                   "build the driver with CONFIG_MALI_DEVFREQ");
            }
        } catch (const Trouble& trouble) {
            host.check_limited(gpu.name(), gpu.summary() + "; " + trouble.what(),
                               "end other profilers, or try the other value of the option `interface`");
        }
    }

    Tables tables_;
    std::vector<KbaseGpu> gpus_;
    std::vector<DrmDevice> drm_devices_;
    std::vector<Status> kbase_troubles_;
    std::vector<Status> drm_troubles_;
    std::vector<std::unique_ptr<Recording>> recordings_;
};

} // namespace
} // namespace gharial::mali

GHARIAL_PROVIDER(gharial::mali::Mali, .title = "Mali and DRM GPUs", .version = GHARIAL_VERSION, .default_rate = 10)
