#pragma once

#include "tools/capture/sink.hpp"
#include "tools/capture/spool.hpp"

#include <map>

namespace gharial::tools {

/// The binaries and JIT maps that a capture holds in `GHARIAL-FILE 1` streams.
class KeptFiles final : public Sink {
public:
    void on_stream_data(std::int32_t stream, std::string_view bytes) override;
    void on_stream_closed(std::int32_t stream) override;

    /// After the pass: a file that has not ended by now was cut.
    void settle();

    /// Each is empty unless the capture holds the whole file.
    MappedBytes binary(std::string_view build_id) const;
    MappedBytes jit_map(std::int32_t pid) const;

    std::vector<std::string> warnings() const;

private:
    struct Arrival {
        enum class Stage : std::uint8_t { heading, body, ignored };
        Stage stage = Stage::heading;
        std::string heading;
        std::string identity; ///< "binary ID" or "jit PID"
        Spool::Extent extent;
        std::uint64_t received = 0;
    };

    void take_heading(Arrival& arrival, std::string_view& bytes);
    void take_body(Arrival& arrival, std::string_view bytes);
    MappedBytes find(const std::string& identity) const;

    Spool spool_;
    std::map<std::int32_t, Arrival> arrivals_;
    std::map<std::string, Spool::Extent> files_;    ///< by identity
    std::map<std::string, std::uint64_t> unusable_; ///< how many, by reason
};

} // namespace gharial::tools
