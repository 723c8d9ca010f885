#pragma once

#include "sdk/sampler/src/format.h"
#include "tools/capture/cursor.hpp"
#include "tools/capture/decoder.hpp"

#include <map>

namespace gharial::tools {

constexpr std::string_view sampler_greeting = GHARIAL_SAMPLER_GREETING "\n";

/// Finds the thread sampler's records in external streams. Its file is one such stream.
class RecordSplitter : public Sink {
public:
    void on_stream_data(std::int32_t stream, std::string_view bytes) final;
    void on_stream_closed(std::int32_t stream) final { streams_.erase(stream); }

    /// After the pass: where a stream that is still open broke off.
    std::optional<Damage> damage() const;
    std::uint64_t bytes() const { return bytes_; }
    std::uint64_t malformed() const { return malformed_; }

protected:
    /// The tid of a definition is 0. Throwing Malformed costs only that record.
    virtual void on_record(Task from, const gharial_record& record, Cursor payload) = 0;

private:
    struct Stream {
        enum class Stage : std::uint8_t { greeting, records, foreign, broken };

        Stage stage = Stage::greeting;
        std::string pending;
        std::uint64_t offset = 0; ///< of `pending`
        Task from;
    };

    /// Returns how many bytes it used.
    std::size_t split(Stream& stream);

    std::map<std::int32_t, Stream> streams_;
    std::uint64_t bytes_ = 0;
    std::uint64_t malformed_ = 0;
};

/// Text in a field of fixed size.
template <std::size_t size>
std::string_view padded_text(const char (&field)[size]) {
    return {field, ::strnlen(field, size)};
}

} // namespace gharial::tools
