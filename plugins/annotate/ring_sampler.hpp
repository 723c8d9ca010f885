#pragma once

#include "plugins/annotate/source.hpp"

namespace gharial::annotate {

/// One program's records from the thread sampler, which are stored as they are.
class SamplerStream {
public:
    SamplerStream(Context& context, std::int32_t pid) : context_(context), pid_(pid) {}

    /// A tid of 0 is for definitions.
    void add(std::int32_t tid, std::string_view record);
    /// Before another thread's records, and after the last.
    void flush();

    /// False if nothing was ever added. Otherwise the caller adds the definitions again.
    bool restate();
    void close();

private:
    Context& context_;
    std::int32_t pid_;
    std::uint32_t stream_ = 0;
    std::int32_t tid_ = 0;
    std::string unit_;
    std::uint64_t records_ = 0;
};

} // namespace gharial::annotate
