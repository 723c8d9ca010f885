// A capture's spool is a file of the pages that others have read for it. It starts with a count of the events that
// did not fit, and each page follows the number of its CPU.

#include "plugins/ftrace/reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace gharial::ftrace {
namespace {

using SpoolCount = std::uint64_t;
using SpoolCpu = std::int32_t;

constexpr std::uint64_t largest_spool = 32 << 20;
/// Pages are held in memory during a turn, since waiting for the capture's writer would hold up the others.
constexpr std::size_t most_in_a_turn = 1 << 20;

bool is_online(const Host& host, int cpu) {
    const std::vector<int> online = online_cpus(host);
    return std::find(online.begin(), online.end(), cpu) != online.end();
}

/// False if there is none now.
bool read_page(const Host& host, const File& pipe, int cpu, std::span<char> page) {
    const auto read = [&] { return host.system(&gharial_host_system::read, pipe.fd(), page.data(), page.size(), -1); };
    std::int64_t size = pipe ? read() : 0;
    // A CPU has no buffer until it first comes online, which may be just now.
    if (size == -ENODEV) {
        const bool has_buffer = is_online(host, cpu);
        size = read();
        size = size == -ENODEV && !has_buffer ? 0 : size;
    }
    if (size < 0 && size != -EAGAIN && size != -EINTR) {
        throw std::runtime_error("cannot read trace_pipe_raw: " + error_text(static_cast<int>(-size)));
    }
    if (size > 0) {
        std::fill(page.begin() + size, page.end(), '\0');
    }
    return size > 0;
}

template <typename Visit>
void for_each_spooled(std::string_view pages, const PageLayout& layout, Visit visit) {
    const std::size_t step = sizeof(SpoolCpu) + layout.size();
    for (; pages.size() >= step; pages.remove_prefix(step)) {
        SpoolCpu cpu = 0;
        std::memcpy(&cpu, pages.data(), sizeof cpu);
        visit(cpu, Bytes(pages.data() + sizeof cpu, layout.size()));
    }
}

void add_to_spool(const OwnFile& spool, std::string_view pages, const PageLayout& layout) {
    SpoolCount lost = 0;
    if ((spool.size() + pages.size() > largest_spool || !spool.append(pages)) &&
        ::pread(spool.fd(), &lost, sizeof lost, 0) == sizeof lost) {
        for_each_spooled(pages, layout, [&](SpoolCpu /*cpu*/, Bytes page) { lost += layout.count_events(page); });
        [[maybe_unused]] const ssize_t written = ::pwrite(spool.fd(), &lost, sizeof lost, 0);
    }
}

/// One pass over the CPUs, in as many turns as it takes.
class Sweep {
public:
    Sweep(const Folder& top, const PageLayout& layout, int cpus, std::uint64_t until)
        : top_(top), layout_(layout), cpus_(cpus), until_(until) {}

    bool is_done() const { return cpu_ == cpus_; }

    /// Needs a turn. Returns the pages as a spool holds them.
    std::string advance(MeetingPlace& place) {
        std::string pages;
        while (!is_done() && read_cpu(pages)) {
            ++cpu_;
        }
        for (const std::string& capture : pages.empty() ? Words() : place.others()) {
            if (const OwnFile spool = place.open(capture + spool_suffix, O_RDWR)) {
                add_to_spool(spool, pages, layout_);
            }
        }
        return pages;
    }

private:
    /// False if there is more.
    bool read_cpu(std::string& pages) const {
        // The kernel lets nobody change the tracer while this is open.
        const File pipe = top_.open(pipe_of(cpu_));
        if (!pipe && pipe.error() != ENOENT && pipe.error() != ENODEV) {
            throw std::runtime_error("cannot open " + pipe_of(cpu_) + ": " + error_text(pipe.error()));
        }
        std::vector<char> page(layout_.size());
        while (pages.size() < most_in_a_turn) {
            if (!read_page(top_.host(), pipe, cpu_, page)) {
                return true;
            }
            pages.append(reinterpret_cast<const char*>(&cpu_), sizeof cpu_).append(page.data(), page.size());
            if (layout_.is_sound(page) && PageLayout::time_of(page) >= until_) {
                return true;
            }
        }
        return false;
    }

    const Folder& top_;
    const PageLayout& layout_;
    SpoolCpu cpus_;
    std::uint64_t until_;
    SpoolCpu cpu_ = 0;
};

class SharedReader final : public Reader {
public:
    SharedReader(Folder top, PageOutput output, MeetingPlace& place, bool keeps_existing)
        : top_(std::move(top)), output_(std::move(output)), place_(place), keeps_existing_(keeps_existing) {}

    void open_streams() const override { output_.open_streams(); }

    void start() override {
        const MeetingPlace::Turn turn(place_);
        if (!keeps_existing_) {
            pass_on_pages(top_, output_.layout(), output_.cpus(), place_);
        }
        spool_ = place_.open(place_.name() + spool_suffix, O_RDWR | O_CREAT);
        spool_.append(std::string(sizeof(SpoolCount), '\0'));
    }

    void read(bool is_last) override {
        try {
            for (Sweep sweep(top_, output_.layout(), output_.cpus(), output_.begin_round()); !sweep.is_done();) {
                std::string spooled;
                std::string fresh;
                {
                    const MeetingPlace::Turn turn(place_, is_last ? 4000 : 50);
                    spooled = spool_.read_all();
                    spool_.cut_to(0);
                    spool_.cut_to(sizeof(SpoolCount));
                    fresh = sweep.advance(place_);
                }
                take_spooled(spooled);
                take_pages(fresh);
            }
        } catch (const Busy&) {
            // The kernel keeps the pages for the next read, and counts what it cannot keep.
            if (is_last) {
                output_.finish();
                throw;
            }
        }
        output_.flush();
        if (is_last) {
            output_.finish();
        }
    }

private:
    void take_spooled(std::string_view spooled) {
        SpoolCount lost = 0;
        if (spooled.size() >= sizeof lost) {
            std::memcpy(&lost, spooled.data(), sizeof lost);
            take_pages(spooled.substr(sizeof lost));
        }
        if (lost != 0) {
            top_.host().gaps(&gharial_host_gaps::lost, lost);
            top_.host().warn("this capture fell behind another that shares the top-level buffer, and lost events");
        }
    }

    void take_pages(std::string_view pages) {
        for_each_spooled(pages, output_.layout(), [this](SpoolCpu cpu, Bytes page) {
            if (cpu >= 0 && cpu < output_.cpus()) {
                std::copy(page.begin(), page.end(), output_.room(cpu).begin());
                output_.take();
            }
        });
    }

    Folder top_;
    PageOutput output_;
    MeetingPlace& place_;
    bool keeps_existing_;
    OwnFile spool_;
};

} // namespace

std::unique_ptr<Reader> shared_reader(const Folder& top, PageOutput output, MeetingPlace& place, bool keeps_existing) {
    return std::make_unique<SharedReader>(top, std::move(output), place, keeps_existing);
}

void pass_on_pages(const Folder& top, const PageLayout& layout, int cpus, MeetingPlace& place) {
    const MeetingPlace::Turn turn(place);
    for (Sweep sweep(top, layout, cpus, top.host().now() - TraceClock(top).shift()); !sweep.is_done();) {
        sweep.advance(place);
    }
}

} // namespace gharial::ftrace
