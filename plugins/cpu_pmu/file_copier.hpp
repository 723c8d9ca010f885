#pragma once

#include "plugins/cpu_pmu/regular_file.hpp"

#include <deque>

namespace gharial::cpu {

/// Copies files into the capture, each as a `GHARIAL-FILE 1` stream, in pieces so that rings can be drained between.
class FileCopier {
public:
    FileCopier(const Host& host, std::uint64_t budget) : host_(host), budget_(budget) {}

    /// `label` is the header line without its size. A file beyond the budget gets a warning that calls it `name`.
    void add(const std::string& label, RegularFile source, const std::string& name);

    bool is_idle() const { return queue_.empty(); }
    void copy_piece();

    /// Finishes the file that is under way, drops the others, and renews the budget.
    void start_afresh();

private:
    struct Copy {
        std::string header;
        RegularFile source;
        std::uint64_t copied = 0;
    };

    bool write_piece(Copy& copy) const;
    void close_stream();

    const Host& host_;
    std::uint64_t budget_;
    std::uint64_t spent_ = 0;
    bool has_warned_ = false;
    std::deque<Copy> queue_;
    std::uint32_t stream_ = 0;
    bool stream_is_open_ = false;
};

} // namespace gharial::cpu
