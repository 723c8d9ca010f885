// NVIDIA's GPUs, through NVML. Each GPU is an instance.

#include "nvml.hpp"

#include <gharial/events_xml.hpp>
#include <gharial/provider.hpp>

#include <algorithm>
#include <map>

namespace {

using gharial::Status;
using nvml::Device;
using nvml::Library;
using nvml::Result;

struct Reading {
    Result result;
    std::int64_t number;
};

/// Makes a call whose last argument receives the answer.
template <typename Answer, typename Function, typename... Arguments>
Reading number_from(const Function& function, Arguments... arguments) {
    Answer answer{};
    const Result result = function(arguments..., &answer);
    return {result, static_cast<std::int64_t>(answer)};
}

template <typename Function, typename Answer, typename Field>
Reading field_from(const Function& function, Device gpu, Field Answer::*field) {
    Answer answer{};
    const Result result = function(gpu, &answer);
    return {result, static_cast<std::int64_t>(answer.*field)};
}

struct Metric {
    std::string_view counter, title, label, units, multiplier, total_bits;
    Reading (*read)(const Library&, Device); ///< null for the one that is by process
};

constexpr Metric metrics[] = {
    {"nvidia_gpu_use", "NVIDIA use", "GPU", "%", "", "",
     [](const Library& api, Device gpu) { return field_from(api.utilization, gpu, &nvml::Utilization::gpu); }},
    {"nvidia_memory_use", "NVIDIA use", "Memory bus", "%", "", "",
     [](const Library& api, Device gpu) { return field_from(api.utilization, gpu, &nvml::Utilization::memory); }},
    {"nvidia_memory_used", "NVIDIA memory", "Used", "B", "", "",
     [](const Library& api, Device gpu) { return field_from(api.memory, gpu, &nvml::Memory::used); }},
    {"nvidia_process_memory", "NVIDIA memory", "Of compute processes", "B", "", "", nullptr},
    {"nvidia_shader_clock", "NVIDIA clocks", "Shaders", "Hz", "1000000", "",
     [](const Library& api, Device gpu) { return number_from<unsigned>(api.megahertz, gpu, nvml::shader_clock); }},
    {"nvidia_memory_clock", "NVIDIA clocks", "Memory", "Hz", "1000000", "",
     [](const Library& api, Device gpu) { return number_from<unsigned>(api.megahertz, gpu, nvml::memory_clock); }},
    {"nvidia_temperature", "NVIDIA temperature", "Die", "°C", "", "",
     [](const Library& api, Device gpu) { return number_from<unsigned>(api.celsius, gpu, nvml::die_sensor); }},
    {"nvidia_power", "NVIDIA power", "Board", "W", "0.001", "",
     [](const Library& api, Device gpu) { return number_from<unsigned>(api.milliwatts, gpu); }},
    {"nvidia_energy", "NVIDIA energy", "Board", "J", "0.001", "64",
     [](const Library& api, Device gpu) { return number_from<unsigned long long>(api.millijoules, gpu); }},
};

class Nvidia final : public gharial::Provider {
public:
    using Provider::Provider;

    /// Starting NVML can take seconds, and so is left to open.
    Status probe() override {
        try {
            api_.emplace();
            return Status::ok();
        } catch (const std::runtime_error& error) {
            return Status::unavailable(std::string("NVIDIA's driver is not installed: ") + error.what());
        }
    }

    Status describe() override {
        gharial::EventsXml xml;
        xml.begin_category("NVIDIA");
        for (const Metric& metric : metrics) {
            xml.add_event({{"counter", metric.counter},
                           {"title", metric.title},
                           {"name", metric.label},
                           {"units", metric.units},
                           {"multiplier", metric.multiplier},
                           {"total_bits", metric.total_bits},
                           {"class", metric.total_bits.empty() ? "absolute" : "delta"},
                           {"default", "yes"}});
        }
        host.add_events("nvidia.cpp", xml.text());
        return Status::ok();
    }

    Status open(gharial::Request& request) override {
        if (const Result result = api_->init(); result != nvml::success) {
            return Status::unavailable("cannot start NVML: " + api_->text_of(result));
        }
        const std::map<std::uint32_t, Device> gpus = find_gpus();
        if (gpus.empty()) {
            close();
            return Status::unavailable("NVML finds no GPU that this user may read");
        }
        for (std::uint32_t index = 0; index < request.counters().size(); ++index) {
            if (const Result result = choose(index, request.counters()[index]->name, gpus); result != nvml::success) {
                request.refuse(*request.counters()[index], "no GPU here gives it: " + api_->text_of(result));
            }
        }
        return Status::ok();
    }

    Status read() override {
        for (Series& series : series_) {
            if (series.metric->read == nullptr) {
                read_processes(series);
                continue;
            }
            const Reading reading = series.metric->read(*api_, series.gpu);
            host.emit(reading.result == nvml::success
                          ? gharial::integer_value(series.counter, reading.number, series.instance)
                          : gap(series, reading.result));
        }
        return Status::ok();
    }

    void close() override {
        series_.clear();
        api_->shutdown();
    }

private:
    struct Series {
        const Metric* metric;
        std::uint32_t counter, instance;
        Device gpu;
        std::vector<std::int32_t> pids; ///< that the last read saw
    };

    std::map<std::uint32_t, Device> find_gpus() const {
        std::map<std::uint32_t, Device> gpus;
        const std::int64_t count = number_from<unsigned>(api_->count).number;
        for (std::uint32_t index = 0; index < count; ++index) {
            if (Device gpu = nullptr; api_->device(index, &gpu) == nvml::success) {
                char model[nvml::name_size] = "unknown";
                api_->name(gpu, model, sizeof model);
                host.name_instance(index, "gpu" + std::to_string(index) + " (" + model + ")");
                gpus[index] = gpu;
            }
        }
        return gpus;
    }

    /// Adds a series for each GPU that has the counter. If none has, the result says why.
    Result choose(std::uint32_t counter, std::string_view name, const std::map<std::uint32_t, Device>& gpus) {
        const Metric* metric = std::find_if(std::begin(metrics), std::end(metrics),
                                            [=](const Metric& one) { return one.counter == name; });
        const std::size_t before = series_.size();
        Result result = nvml::not_supported;
        for (auto gpu = gpus.begin(); metric != std::end(metrics) && gpu != gpus.end(); ++gpu) {
            result = metric->read != nullptr ? metric->read(*api_, gpu->second).result : list_processes(gpu->second);
            if (result == nvml::success) {
                series_.push_back({metric, counter, gpu->first, gpu->second, {}});
            }
        }
        return series_.size() > before ? nvml::success : result;
    }

    Result list_processes(Device gpu) {
        unsigned count = 0;
        Result result = api_->processes(gpu, &count, nullptr);
        if (result == nvml::insufficient_size) {
            constexpr unsigned late_starters = 16;
            processes_.resize(count += late_starters);
            result = api_->processes(gpu, &count, processes_.data());
        }
        processes_.resize(result == nvml::success ? count : 0);
        return result;
    }

    void read_processes(Series& series) {
        if (const Result result = list_processes(series.gpu); result != nvml::success) {
            return host.emit(gap(series, result));
        }
        std::vector<std::int32_t> ended = std::exchange(series.pids, {});
        for (const nvml::Process& process : processes_) {
            const std::int32_t pid = series.pids.emplace_back(process.pid);
            std::erase(ended, pid);
            const auto bytes = static_cast<std::int64_t>(process.memory);
            host.emit(gharial::of_task(process.memory == nvml::not_available
                                           ? gharial::missing_value(series.counter, series.instance)
                                           : gharial::integer_value(series.counter, bytes, series.instance),
                                       pid));
        }
        // A level holds until its next value.
        for (const std::int32_t pid : ended) {
            host.emit(gharial::of_task(gharial::integer_value(series.counter, 0, series.instance), pid));
        }
    }

    gharial_value gap(const Series& series, Result result) const {
        host.warn("gpu" + std::to_string(series.instance) + ": " + api_->text_of(result));
        return gharial::missing_value(series.counter, series.instance);
    }

    std::optional<Library> api_;
    std::vector<Series> series_;
    std::vector<nvml::Process> processes_;
};

} // namespace

GHARIAL_PROVIDER(Nvidia, .title = "NVIDIA GPUs", .version = "1.0")
