#include "plugins/mali/kbase_recording.hpp"

#include "plugins/mali/counter_reader.hpp"
#include "plugins/mali/kbase_counters.hpp"

#include <gharial/values.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace gharial::mali {
namespace {

struct ChosenCounter {
    std::uint32_t counter = 0;
    const HardwareCounter* hardware = nullptr;
};

/// What a request wants of one GPU, by the counters' indices in it.
struct GpuChoice {
    GpuChoice(const KbaseGpu& gpu, const Choices& choices)
        : time(choices.find(sample_time_counter)),
          cycles(gpu.clock ? choices.find(sample_cycles_counter) : std::nullopt),
          clock(gpu.clock ? choices.find(clock_counter(gpu)) : std::nullopt) {
        for (const HardwareCounter& counter : *gpu.layout) {
            if (const auto index = choices.find(counter_name(gpu, counter.name))) {
                counters.push_back({*index, &counter});
            }
        }
        const std::pair<std::string_view, unsigned> facts[] = {
            {bus_width_counter, gpu.properties.bus_width_bits},
            {slice_count_counter, gpu.properties.l2_slices},
            {core_count_counter, std::popcount(gpu.properties.core_mask)}};
        for (const auto& [name, value] : facts) {
            if (const auto index = choices.find(name)) {
                constants.push_back(integer_value(*index, value, gpu.number));
            }
        }
    }

    bool needs_samples() const { return !counters.empty() || time || cycles; }

    std::vector<std::uint32_t> all() const {
        std::vector<std::uint32_t> indices;
        for (const auto& index : {time, cycles, clock}) {
            if (index) {
                indices.push_back(*index);
            }
        }
        for (const ChosenCounter& chosen : counters) {
            indices.push_back(chosen.counter);
        }
        for (const gharial_value& constant : constants) {
            indices.push_back(constant.counter);
        }
        return indices;
    }

    std::optional<std::uint32_t> time;
    std::optional<std::uint32_t> cycles;
    std::optional<std::uint32_t> clock;
    std::vector<ChosenCounter> counters;
    std::vector<gharial_value> constants;
};

class KbaseRecording final : public Recording {
public:
    KbaseRecording(const Host& host, const KbaseGpu& gpu, GpuChoice choice, bool is_flight)
        : host_(host), gpu_(gpu), choice_(std::move(choice)), is_flight_(is_flight) {
        const std::uint64_t apart = host.boolean_option("per_core") ? gpu.properties.core_mask : 0;
        for (std::uint64_t cores = apart; cores != 0; cores &= cores - 1) {
            cores_.push_back(std::countr_zero(cores));
        }
    }

    const GpuChoice& choice() const { return choice_; }

    void open_counters(const Tables& tables, double rate, Choices& choices) {
        ReaderSetup setup{.period_ns = static_cast<std::uint32_t>(std::llround(1e9 / rate))};
        // A reader needs something to count, and the front end's state is the whole GPU's.
        setup.wanted[static_cast<std::size_t>(Block::front_end)].set(header_values);
        for (const ChosenCounter& chosen : choice_.counters) {
            setup.wanted[static_cast<std::size_t>(chosen.hardware->block)].set(chosen.hardware->index);
        }
        reader_ =
            open_reader(host_, tables, device_.emplace(host_, tables, File(host_, kbase_path(gpu_.number))), setup);
        host_.debug(gpu_.name() + " is read through " + reader_->interface());
        std::erase_if(choice_.counters, [&](const ChosenCounter& chosen) {
            const bool is_absent = !reader_->offers(chosen.hardware->block, chosen.hardware->index);
            if (is_absent) {
                choices.decline(chosen.counter, std::string("its index is past the end of the block that ") +
                                                    reader_->interface() + " gives");
            }
            return is_absent;
        });
    }

    void start() override {
        restate();
        with_reader([this] { reader_->start(); });
    }

    void read() override {
        read_clock();
        if (is_flight_) {
            // Only the last seconds are kept, and formulas need these.
            host_.emit(choice_.constants);
        }
        with_reader([this] { drain(); });
        if (has_failed_) {
            emit_sample({.end = GHARIAL_NOW, .has_error = true});
        }
    }

    void restate() override {
        host_.names(&gharial_host_names::name_instance, GHARIAL_ALL, gpu_.number, gpu_.name().c_str());
        for (const unsigned core : cores_) {
            host_.names(&gharial_host_names::name_instance, GHARIAL_ALL, instance_of(core),
                        (gpu_.name() + "/core" + std::to_string(core)).c_str());
        }
        host_.emit(choice_.constants);
    }

    void stop() override {
        with_reader([this] {
            reader_->pause();
            // Some drivers drop the last sample without a word if their buffer is full.
            drain();
            reader_->stop();
        });
    }

private:
    std::uint32_t instance_of(unsigned core) const { return most_kbase_gpus + gpu_.number * 64 + core; }

    template <typename Step>
    void with_reader(Step step) {
        try {
            if (reader_ && !has_failed_) {
                step();
            }
        } catch (const Trouble& trouble) {
            has_failed_ = true;
            host_.warn(kbase_path(gpu_.number) + ": " + trouble.what() + "; its counters are gaps from here on");
        }
    }

    /// At most ten times a second, since it may be a slow call into firmware.
    void read_clock() {
        constexpr std::uint64_t least_interval = 90'000'000;
        if (!gpu_.clock || (!choice_.clock && !choice_.cycles) || host_.now() < next_clock_read_) {
            return;
        }
        next_clock_read_ = host_.now() + least_interval;
        hertz_ = read_frequency(host_, *gpu_.clock);
        if (choice_.clock) {
            host_.emit(hertz_ ? integer_value(*choice_.clock, *hertz_, gpu_.number)
                              : missing_value(*choice_.clock, gpu_.number));
        }
    }

    void drain() {
        // More than a driver's buffer holds, so that a flood cannot keep the capture from ending.
        constexpr int most_at_once = 256;
        for (int taken = 0; taken < most_at_once && reader_->has_sample(); ++taken) {
            reader_->fetch(sample_);
            const std::vector<BlockSample>& front_end = sample_.blocks[static_cast<std::size_t>(Block::front_end)];
            // Some drivers give a sample with no blocks as they stop, and its counts are lost.
            sample_.has_error = sample_.has_error || (front_end.empty() && sample_.begin < sample_.end);
            if (sample_.has_error || !front_end.empty()) {
                emit_sample(sample_);
            }
            if (!sample_.has_error && !front_end.empty() && front_end[0].state == BlockSample::State::off) {
                host_.gaps(&gharial_host_gaps::powered_off, gpu_.number, sample_.begin, sample_.end);
            }
            if (sample_.is_late) {
                host_.warn(gpu_.name() +
                           "'s buffer filled up, so some samples cover several periods; no count is lost");
            }
            reader_->release();
        }
    }

    /// The sum over the blocks that can be seen, and a gap if none can.
    gharial_value sum_of(const ChosenCounter& chosen, std::span<const BlockSample> blocks,
                         std::uint32_t instance) const {
        std::uint64_t sum = 0;
        bool is_known = false;
        for (const BlockSample& block : blocks) {
            if (block.state == BlockSample::State::counted) {
                const auto value = reader_->value_in(block, chosen.hardware->index);
                if (!value || *value > INT64_MAX - sum) {
                    return missing_value(chosen.counter, instance);
                }
                sum += *value;
            }
            is_known = is_known || block.state != BlockSample::State::hidden;
        }
        return is_known ? integer_value(chosen.counter, static_cast<std::int64_t>(sum), instance)
                        : missing_value(chosen.counter, instance);
    }

    void emit_sample(const Sample& sample) {
        values_.clear();
        for (const ChosenCounter& chosen : choice_.counters) {
            std::span<const BlockSample> blocks = sample.blocks[static_cast<std::size_t>(chosen.hardware->block)];
            blocks = blocks.first(sample.has_error ? 0 : blocks.size());
            if (chosen.hardware->block != Block::shader || cores_.empty()) {
                values_.push_back(sum_of(chosen, blocks, gpu_.number));
                continue;
            }
            const bool is_whole = blocks.size() == cores_.size();
            for (std::size_t i = 0; i < cores_.size(); ++i) {
                values_.push_back(
                    sum_of(chosen, is_whole ? blocks.subspan(i, 1) : blocks.first(0), instance_of(cores_[i])));
            }
        }
        const auto duration = static_cast<std::int64_t>(sample.end - sample.begin);
        if (choice_.time) {
            values_.push_back(sample.has_error ? missing_value(*choice_.time, gpu_.number)
                                               : integer_value(*choice_.time, duration, gpu_.number));
        }
        if (choice_.cycles) {
            const double cycles = static_cast<double>(duration) * static_cast<double>(hertz_.value_or(0)) / 1e9;
            values_.push_back(sample.has_error || !hertz_
                                  ? missing_value(*choice_.cycles, gpu_.number)
                                  : integer_value(*choice_.cycles, std::llround(cycles), gpu_.number));
        }
        host_.emit(values_, sample.end);
    }

    const Host& host_;
    const KbaseGpu& gpu_;
    GpuChoice choice_;
    bool is_flight_;
    std::vector<unsigned> cores_; ///< empty unless each core is an instance
    std::optional<KbaseDevice> device_;
    std::unique_ptr<CounterReader> reader_;
    bool has_failed_ = false;
    std::optional<std::int64_t> hertz_;
    std::uint64_t next_clock_read_ = 0;
    Sample sample_;
    std::vector<gharial_value> values_;
};

} // namespace

std::unique_ptr<Recording> record_kbase(const Host& host, const Tables& tables, const KbaseGpu& gpu, Request& request,
                                        Choices& choices) {
    auto recording = std::make_unique<KbaseRecording>(host, gpu, GpuChoice(gpu, choices), request.flight());
    if (recording->choice().needs_samples()) {
        request.grant_rate(std::clamp(request.rate(), least_kbase_rate, most_kbase_rate));
        try {
            recording->open_counters(tables, request.rate(), choices);
        } catch (const Trouble& trouble) {
            for (const std::uint32_t index : recording->choice().all()) {
                choices.decline(index, kbase_path(gpu.number) + ": " + trouble.what());
            }
            throw;
        }
    }
    const std::vector<std::uint32_t> supplied = recording->choice().all();
    for (const std::uint32_t index : supplied) {
        choices.supply(index);
    }
    return supplied.empty() ? nullptr : std::move(recording);
}

} // namespace gharial::mali
