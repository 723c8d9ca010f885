#pragma once

// What the writer and the reader of folded perf data both remember. docs/capture-format.md gives the format.

#include <array>
#include <cstdint>
#include <vector>

namespace gharial::core::fold {

constexpr std::size_t head_words = 8;           ///< of a record: each is predicted from the record before
constexpr std::size_t most_record_words = 8191; ///< a perf record's size has 16 bits
constexpr std::size_t most_frame_words = 1 << 20;
constexpr std::uint64_t header_kind_bits = (std::uint64_t{1} << 48) - 1; ///< all but the size

// A word that was not predicted opens with a byte whose lowest bits say how it is stored.
constexpr unsigned is_new = 1;   ///< otherwise, two bytes give its place among the known words
constexpr unsigned is_whole = 2; ///< otherwise, three bytes give its place in a known region
constexpr unsigned region_bits = 24;

/// The records of one kind, samples or all others, on one CPU.
struct Track {
    /// Where records of the usual layout keep their time. With any other layout, folding only saves less.
    static std::size_t time_place(bool is_sample, std::size_t count) {
        return is_sample ? (count > 4 ? 4 : count) : (count > 2 ? count - 2 : count);
    }

    /// Of the word at `place` in the head of `record`, from the words before it.
    std::uint64_t predict(bool is_sample, const std::uint64_t* record, std::size_t count, std::size_t place) const {
        // A sample's stack gives its own length, and then repeats the address.
        if (is_sample && place == 5) {
            return count - 6;
        }
        if (is_sample && place == 7) {
            return record[2];
        }
        return place < words.size() ? words[place] : 0;
    }

    std::vector<std::uint64_t> words; ///< the last record, without the size in its header
};

struct Cpu {
    std::uint64_t predict_time(bool is_sample) const { return is_sample ? sample_time + period : time; }

    void learn_time(bool is_sample, std::uint64_t latest) {
        if (is_sample) {
            const auto error = static_cast<std::int64_t>(latest - predict_time(true));
            const bool is_steady = static_cast<std::uint64_t>(error) + period / 4 <= period / 2;
            // One gap is an idle CPU, and two are a new rate.
            period = is_steady ? period + error / 16 : was_steady ? period : latest - sample_time;
            was_steady = is_steady;
            sample_time = latest;
        }
        time = latest;
    }

    std::array<Track, 2> tracks; ///< by is_sample
    std::uint64_t time = 0;
    std::uint64_t sample_time = 0;
    std::uint64_t period = 0;
    bool was_steady = false;
};

class Memory {
public:
    static unsigned place_of(std::uint64_t word) { return word * scatter >> (64 - place_bits); }
    static unsigned region_of(std::uint64_t word) { return (word >> region_bits) * scatter >> (64 - 6); }

    Cpu& cpu(std::int32_t number) {
        constexpr std::uint32_t most_cpus = 1024;
        const std::size_t place = static_cast<std::uint32_t>(number) % most_cpus;
        if (place >= cpus_.size()) {
            cpus_.resize(place + 1);
        }
        return cpus_[place];
    }

    void learn(std::uint64_t word) {
        known[place_of(word)] = word;
        regions[region_of(word)] = word >> region_bits;
    }

    static constexpr unsigned place_bits = 15;
    std::vector<std::uint64_t> known = std::vector<std::uint64_t>(std::size_t{1} << place_bits);
    std::array<std::uint64_t, 64> regions{};

private:
    static constexpr std::uint64_t scatter = 0x9e3779b97f4a7c15;
    std::vector<Cpu> cpus_;
};

} // namespace gharial::core::fold
