#pragma once

#include "core/apc/capture_directory.hpp"
#include "core/apc/frame_sink.hpp"

#include <functional>
#include <memory>

namespace gharial::core {

class Compressor;

/// A capture's frames on disk, plain or compressed.
class DataFile final : public FrameSink {
public:
    /// Throws Error.
    DataFile(const CaptureDirectory& directory, bool compress);
    ~DataFile() override;

    /// Is asked before that many bytes reach the disk. What it returns becomes the file's failure.
    using Gate = std::function<std::optional<std::string>(std::size_t bytes)>;
    void set_gate(Gate gate) { gate_ = std::move(gate); }

    void write(std::string_view data, Then then) override;

    bool takes_unpacked_perf_data() const override { return compressor_ != nullptr; }
    std::uint64_t size() const override { return size_; }
    const std::optional<std::string>& failure() const override { return failure_; }

private:
    void store(std::string_view data);
    void reserve_ahead(std::size_t size);
    void give_back_reserve();

    std::string path_;
    UniqueFd file_;
    std::unique_ptr<Compressor> compressor_;
    Gate gate_;
    std::uint64_t size_ = 0;
    bool can_reserve_ = false;
    std::uint64_t reserved_to_ = 0;
    std::optional<std::string> failure_;
};

} // namespace gharial::core
