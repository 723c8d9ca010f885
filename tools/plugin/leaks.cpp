#include "tools/plugin/leaks.hpp"

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "tools/plugin/own_time.hpp"

#include <gharial/parse.hpp>

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace gharial::tools::plugin {
namespace {

enum Resource { descriptors, threads, heap_bytes, mapped_bytes, resource_count };
using Holdings = std::array<std::int64_t, resource_count>;

std::int64_t heap_in_use() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    return static_cast<std::int64_t>(__sanitizer_get_current_allocated_bytes());
#elif __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
    // Freed blocks in the thread's cache count as in use. Filling it makes them the same amount each time.
    constexpr std::size_t largest_cached = 1040;
    for (std::size_t size = 8; size <= largest_cached; size += 8) {
        std::array<void* volatile, 16> blocks{};
        for (void* volatile& block : blocks) {
            block = ::malloc(size);
        }
        for (void* block : blocks) {
            ::free(block);
        }
    }
    const struct mallinfo2 heap = ::mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
#else
    return 0; // a large leak still shows as mapped memory
#endif
}

std::int64_t entries_in(const char* directory) {
    const auto names = core::names_in(directory);
    return names ? static_cast<std::int64_t>(names->size()) : 0;
}

Holdings holdings() {
    Holdings held{};
    held[heap_bytes] = heap_in_use();
    held[descriptors] = entries_in("/proc/self/fd");
    held[threads] = entries_in("/proc/self/task");
    const std::string sizes = core::read_kernel_file("/proc/self/statm").value_or("");
    std::string_view words = sizes;
    held[mapped_bytes] = to_integer(take_word(words)).value_or(0) * ::sysconf(_SC_PAGESIZE);
    return held;
}

/// `least` is the smallest growth of any batch.
std::vector<std::string> leaks_in(const Holdings& least, std::int64_t batch) {
    constexpr std::int64_t smallest_allocation = 16;
    constexpr std::int64_t smallest_page = 4096;
    std::vector<std::string> leaks;
    const auto note = [&](Resource resource, std::int64_t unit, const char* name) {
        // Half of it is enough, since a thread that is still ending can hide one that never will.
        if (least[resource] > 0 && 2 * least[resource] >= unit * batch) {
            const std::int64_t each = (least[resource] + batch / 2) / batch;
            leaks.push_back(core::formatted(fmt::runtime(name), each, each == 1 ? "" : "s"));
        }
    };
    note(threads, 1, "{} thread{}");
    note(heap_bytes, smallest_allocation, "{} byte{} of heap");
    // Those two are mapped memory too.
    if (leaks.empty()) {
        note(mapped_bytes, smallest_page, "{} byte{} of mapped memory");
    }
    note(descriptors, 1, "{} descriptor{}");
    return leaks;
}

} // namespace

Repetition repeat_and_find_leaks(const std::function<bool()>& step) {
    constexpr int fewest_batches = 4;
    constexpr int most_batches = 16;
    constexpr std::int64_t warm_up = core::second / 5;
    constexpr std::int64_t largest_batch = 200;
    // So that a leak shows as one, and not as a failure to open.
    if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &files);
    }

    // The first batch warms up, and sets the size of the others.
    Repetition repetition;
    std::int64_t batch = 0;
    for (const auto end = own_time() + warm_up; batch == 0 || (batch < largest_batch && own_time() < end); ++batch) {
        if (!step()) {
            return repetition;
        }
        ++repetition.times;
    }
    Holdings least;
    least.fill(INT64_MAX);
    Holdings before = holdings();
    // Small batches can all grow by chance, so a suspect gets more of them.
    const auto is_in_doubt = [&] { return batch < largest_batch && !leaks_in(least, batch).empty(); };
    for (int number = 0; number < fewest_batches || (number < most_batches && is_in_doubt()); ++number) {
        for (std::int64_t done = 0; done < batch; ++done, ++repetition.times) {
            if (!step()) {
                return repetition;
            }
        }
        const Holdings after = holdings();
        for (int resource = 0; resource < resource_count; ++resource) {
            least[resource] = std::min(least[resource], after[resource] - before[resource]);
        }
        before = after;
    }
    repetition.leaks = leaks_in(least, batch);
    return repetition;
}

} // namespace gharial::tools::plugin
