#include "core/apc/value_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gharial::core {
namespace {

std::int32_t task_of(const gharial_value& value) {
    return value.tid != 0 ? value.tid : value.pid;
}

double exact_of(const gharial_value& value) {
    return value.type == GHARIAL_VALUE_REAL ? value.as.real : static_cast<double>(value.as.integer);
}

std::int64_t nearest_integer(double value) {
    constexpr double largest = 9.2e18;
    return std::llround(std::clamp(value, -largest, largest));
}

} // namespace

ValueEncoder::ValueEncoder(const CaptureInfo& info, const CapturedProvider& provider, FrameBuffer& out, OwnWriter& own)
    : out_(out), own_(own) {
    for (const std::size_t place : provider.counters) {
        const CapturedCounter& counter = info.counters[place];
        counters_.push_back(
            {counter.key, std::pow(10.0, counter.decimals), counter.decimals != 0, counter.sample_period == 0});
    }
}

void ValueEncoder::write(std::int64_t time, std::span<const gharial_value> values) {
    const bool is_plain = std::all_of(values.begin(), values.end(), [this](const gharial_value& value) {
        return value.type == GHARIAL_VALUE_INTEGER && value.flags == 0 && !counters_[value.counter].is_exact;
    });
    if ((is_plain ? values.size() : write_beside(time, values)) == 0) {
        return;
    }

    out_.begin_frame(apc::Frame::block_counter);
    constexpr std::size_t most_numbers_each = 6;
    char* out = out_.room((values.size() + 1) * most_numbers_each * longest_packed);
    const auto pair = [&out](std::int32_t key, std::int64_t number) { out = pack(pack(out, key), number); };
    out = pack(out, 0);
    pair(apc::time_key, time);
    std::uint32_t instance = 0;
    std::int32_t task = 0;
    for (const gharial_value& value : values) {
        if (value.type == GHARIAL_VALUE_MISSING) {
            continue;
        }
        if (value.instance != instance) {
            pair(apc::core_key, instance = value.instance);
        }
        if (task_of(value) != task) {
            pair(apc::task_key, task = task_of(value));
        }
        const Counter& counter = counters_[value.counter];
        pair(counter.key, counter.is_exact ? nearest_integer(exact_of(value) * counter.scale) : value.as.integer);
    }
    out_.advance(out);
    out_.end_frame();
}

void ValueEncoder::write_failed_read(std::int64_t time) {
    own_.add(time);
    for (const Counter& counter : counters_) {
        if (counter.key != 0 && counter.is_polled) {
            own_.add(counter.key, GHARIAL_ALL, 0);
        }
    }
    own_.finish(apc::OwnRecord::gaps);
}

std::size_t ValueEncoder::write_beside(std::int64_t time, std::span<const gharial_value> values) {
    std::size_t gaps = 0;
    bool has_exact = false;
    for (const gharial_value& value : values) {
        Counter& counter = counters_[value.counter];
        counter.is_exact = counter.is_exact || value.type == GHARIAL_VALUE_REAL;
        gaps += value.type == GHARIAL_VALUE_MISSING ? 1 : 0;
        has_exact = has_exact || (counter.is_exact && value.type != GHARIAL_VALUE_MISSING);
        if ((value.flags & GHARIAL_VALUE_ESTIMATED) != 0 && !std::exchange(counter.is_estimated, true)) {
            own_.write(apc::OwnRecord::estimated, counter.key);
        }
    }
    if (gaps != 0) {
        own_.add(time);
        for (const gharial_value& value : values) {
            if (value.type == GHARIAL_VALUE_MISSING) {
                own_.add(counters_[value.counter].key, value.instance, task_of(value));
            }
        }
        own_.finish(apc::OwnRecord::gaps);
    }
    if (has_exact) {
        own_.add(time);
        for (const gharial_value& value : values) {
            if (value.type != GHARIAL_VALUE_MISSING && counters_[value.counter].is_exact) {
                own_.add(counters_[value.counter].key, value.instance, task_of(value), exact_of(value));
            }
        }
        own_.finish(apc::OwnRecord::floats);
    }
    return values.size() - gaps;
}

} // namespace gharial::core
