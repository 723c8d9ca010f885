#include "tools/live/hot_functions.hpp"

#include "core/base/clock.hpp"
#include "tools/report/profile_events.hpp"
#include "tools/symbols/elf_file.hpp"
#include "tools/unwind/stack_resolver.hpp"

namespace gharial::tools {
namespace {

/// The agent empties every CPU's ring in this time, so a map that another CPU made has come by then.
constexpr std::uint64_t reordering_time = 300 * core::millisecond;

} // namespace

void Profile::add(const Profile& other) {
    for (const auto& [function, counts] : other.functions) {
        Counts& sum = functions[function];
        sum.self += counts.self;
        sum.total += counts.total;
    }
    samples += other.samples;
    idle += other.idle;
}

struct HotFunctions::Symbols {
    Symbols(HotFunctions& from, const Summary& summary)
        : finder(from.options_, {machine_in(summary.uname), from.kernel_.build_id(), from.fetched_}, from.kept_),
          binaries(from.processes_.processes(), finder, summary.page_size),
          image(from.options_.vmlinux, from.kernel_, finder), jit(from.kept_, from.options_.sysroot),
          symbolizer(binaries, from.kernel_, image, jit, false), unwinder(binaries, machine_in(summary.uname)),
          resolver(from.capture_.index(), from.processes_.processes(), symbolizer, unwinder) {}

    struct Tally : Profile::Counts {
        std::uint64_t last_sample = 0; ///< so that recursion counts once
    };

    BinaryFinder finder;
    Binaries binaries;
    KernelImage image;
    JitSymbols jit;
    Symbolizer symbolizer;
    Unwinder unwinder;
    StackResolver resolver;
    std::unordered_map<FunctionId, Tally> tallies;
};

// No file can be found under /dev/null.
HotFunctions::HotFunctions(const Capture& capture, SymbolOptions options, std::string fetched)
    : capture_(capture), options_(std::move(options)), fetched_(fetched.empty() ? "/dev/null" : std::move(fetched)) {}

HotFunctions::~HotFunctions() = default;

void HotFunctions::on_sample(const Sample& sample) {
    constexpr std::size_t most_held_bytes = std::size_t{64} << 20U;
    if (!samplers_) {
        Report named;
        const Selection everything(capture_, {});
        samplers_ = choose_profile_events(capture_.index(), EventTally(capture_, everything), "", named);
        sampled_events_ = named.sampled_events;
    }
    if (!samplers_->contains(sample.event->key)) {
        return;
    }
    note(sample.time);
    const bool is_idle = sample.task.pid == 0 && sample.task.tid == 0;
    HeldSample& held = held_.emplace_back(HeldSample{sample});
    held.sample.readings = {};
    held.sample.raw = {};
    if (!is_idle) {
        held.callchain.assign(sample.callchain.begin(), sample.callchain.end());
        held.registers = sample.user_registers;
        held.stack = sample.user_stack;
    }
    if ((held_bytes_ += held.size()) > most_held_bytes) {
        count_until(latest_);
    }
}

void HotFunctions::on_kernel_symbols(std::string_view lines) {
    reload_symbols(); // they point into the text that is about to move
    kernel_.on_kernel_symbols(lines);
    kernel_symbols_end_ = core::now() + reordering_time;
}

void HotFunctions::on_stream_closed(std::int32_t stream) {
    kept_.on_stream_closed(stream);
    symbols_due_ = 0;
}

void HotFunctions::catch_up(bool is_last) {
    const std::uint64_t time = core::now();
    horizons_.emplace_back(time + reordering_time, latest_);
    std::optional<Time> horizon;
    for (; !horizons_.empty() && (horizons_.front().first <= time || is_last); horizons_.pop_front()) {
        horizon = horizons_.front().second;
    }
    if (horizon && (time >= kernel_symbols_end_ || is_last)) {
        count_until(*horizon);
    }
}

void HotFunctions::count_until(Time horizon) {
    processes_.settle_until(horizon);
    const auto ripe =
        std::partition(held_.begin(), held_.end(), [&](const HeldSample& held) { return held.sample.time > horizon; });
    for (auto held = ripe; held != held_.end(); ++held) {
        count(*held);
        held_bytes_ -= held->size();
    }
    held_.erase(ripe, held_.end());
    if (processes_.is_cluttered()) {
        reload_symbols();
        processes_.renew();
    }
}

void HotFunctions::count(HeldSample& held) {
    Sample& sample = held.sample;
    if (sample.task.pid == 0 && sample.task.tid == 0) {
        ++profile_.idle;
        return;
    }
    if (!symbols_) {
        // A JIT's map grows, and no record says so.
        constexpr std::uint64_t lifetime = 30 * core::second;
        symbols_ = std::make_unique<Symbols>(*this, capture_.index().summary().value_or(Summary{}));
        symbols_due_ = core::now() + lifetime;
    }
    sample.callchain = held.callchain;
    sample.user_registers = held.registers;
    sample.user_stack = held.stack;
    ++profile_.samples;
    const auto& frames = symbols_->resolver.resolve(sample).frames;
    ++symbols_->tallies[frames.front()].self;
    for (const FunctionId function : frames) {
        Symbols::Tally& tally = symbols_->tallies[function];
        tally.total += std::exchange(tally.last_sample, profile_.samples) != profile_.samples ? 1 : 0;
    }
}

void HotFunctions::collect() {
    if (!symbols_) {
        return;
    }
    for (const auto& [id, tally] : std::exchange(symbols_->tallies, {})) {
        const Function& function = symbols_->symbolizer.functions()[id];
        Profile::Counts& counts = profile_.functions[{function.name, function.binary}];
        counts.self += tally.self;
        counts.total += tally.total;
    }
}

Profile HotFunctions::take() {
    collect();
    return std::exchange(profile_, {});
}

void HotFunctions::reload_symbols() {
    collect();
    symbols_.reset();
}

void HotFunctions::tidy() {
    if (symbols_ && core::now() >= symbols_due_) {
        reload_symbols();
        processes_.renew();
    }
}

std::vector<MappedFile> HotFunctions::sampled_files(const Profile& profile) const {
    std::set<std::string_view> paths;
    for (const auto& [function, counts] : profile.functions) {
        paths.insert(function.second);
    }
    std::vector<MappedFile> files;
    for (const MappedFile& file : processes_.processes().files()) {
        if (names_a_file(file.path) && paths.contains(file.path)) {
            files.push_back(file);
        }
    }
    return files;
}

bool HotFunctions::has_copy_of(const MappedFile& file) const {
    return symbols_ && !file.build_id.empty() && symbols_->finder.find(file).code != nullptr;
}

std::vector<std::string> HotFunctions::warnings() const {
    if (!symbols_) {
        return {};
    }
    std::vector<std::string> lines = symbols_->symbolizer.warnings();
    for (const std::vector<std::string>& more : {symbols_->unwinder.warnings(), kept_.warnings()}) {
        lines.insert(lines.end(), more.begin(), more.end());
    }
    return lines;
}

} // namespace gharial::tools
