#pragma once

#include "core/buffer/ring_reader.hpp"

#include <thread>

namespace gharial::core {

/// The kernel's and its modules' build ids, then /proc/kallsyms in pieces, or a note that says why not. An empty
/// piece is the last.
void read_kernel_symbols(const std::string& root, RecordSink& sink);

/// The same on a thread of its own, because it takes as long as all the rest of a short capture.
class KernelSymbolsThread {
public:
    KernelSymbolsThread(std::string root, int wake_fd);
    ~KernelSymbolsThread();

    /// True once all has been handed over.
    bool drain(RecordSink& sink);
    /// Waits for the rest.
    void finish(RecordSink& sink);

private:
    std::shared_ptr<RingMemory> memory_;
    RingReader ring_;
    std::atomic<bool> is_done_ = false;
    std::thread thread_;
};

} // namespace gharial::core
