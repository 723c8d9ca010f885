#include "plugins/annotate/ring_sampler.hpp"

#include "sdk/annotate/src/layout.h"

#include <cstring>

namespace gharial::annotate {

void SamplerStream::add(std::int32_t tid, std::string_view record) {
    if (tid != tid_ || unit_.size() + record.size() > GHARIAL_RAW_MAX_UNIT) {
        flush();
    }
    if (unit_.empty()) {
        const struct {
            gharial_record header;
            std::int32_t pid, padding;
        } from{{GHARIAL_RECORD_SAMPLER_FROM, sizeof(gharial_record) + sizeof pid_, static_cast<std::uint32_t>(tid)},
               pid_,
               0};
        unit_.reserve(GHARIAL_RAW_MAX_UNIT);
        unit_.append(reinterpret_cast<const char*>(&from), sizeof from);
        tid_ = tid;
    }
    unit_ += record;
    ++records_;
}

void SamplerStream::flush() {
    if (unit_.empty()) {
        return;
    }
    const Host& host = context_.host;
    if (stream_ == 0) {
        stream_ = context_.new_stream();
        restate();
    }
    const auto size = static_cast<std::uint32_t>(unit_.size());
    const std::uint32_t flags = GHARIAL_RAW_WAIT | (tid_ == 0 ? GHARIAL_RAW_DESCRIPTION : 0);
    if (void* room = host.raw(&gharial_host_raw::reserve, GHARIAL_RAW_STREAM, stream_, 0U, size, flags)) {
        std::memcpy(room, unit_.data(), size);
        host.raw(&gharial_host_raw::commit, size);
    } else {
        host.gaps(&gharial_host_gaps::lost, records_);
    }
    unit_.clear();
    records_ = 0;
}

bool SamplerStream::restate() {
    if (stream_ != 0) {
        context_.host.raw(&gharial_host_raw::open_stream, stream_, GHARIAL_SAMPLER_GREETING);
    }
    return stream_ != 0;
}

void SamplerStream::close() {
    flush();
    if (stream_ != 0) {
        context_.host.raw(&gharial_host_raw::close_stream, stream_);
    }
}

} // namespace gharial::annotate
