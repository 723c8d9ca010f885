#include "core/flight/context.hpp"

#include "core/buffer/perf_records.hpp"

#include <utility>

namespace gharial::core {

bool Context::learn(const Record& record, std::size_t limit) {
    if (record.type == RecordType::restate_begin) {
        is_restating_ = true;
    } else if (record.type == RecordType::restate_end) {
        end_restatement(decode<record::RestateEnd>(record.payload)->whole != 0);
    } else if (is_description(record.type)) {
        keep(record, limit);
    } else {
        const auto wanted = [](const perf_event_header& header, Bytes /*whole*/) {
            return is_perf_description(header);
        };
        if (record.type == RecordType::perf_data && filter_perf_records(record.payload, scratch_, wanted)) {
            keep({RecordType::perf_data, scratch_}, limit);
        }
        return false;
    }
    return true;
}

void Context::end_restatement(bool is_whole) {
    if (is_whole && is_restating_) {
        records_ = std::move(restated_);
        is_lacking_ = is_restated_lacking_;
    }
    restated_ = {};
    is_restated_lacking_ = is_restating_ = is_restatement_due_ = false;
    restate_at_ = 2 * (records_.size() + slack_);
}

void Context::keep(const Record& record, std::size_t limit) {
    // A restatement replaces the rest, so it may be as large as they may.
    const std::size_t used = is_restating_ ? restated_.size() : bytes();
    if (used + stored_size(record.payload.size()) > limit) {
        (is_restating_ ? is_restated_lacking_ : is_lacking_) = true;
    } else {
        (is_restating_ ? restated_ : records_).append(record);
    }
}

bool Context::wants_restatement() {
    return (records_.size() > restate_at_ || is_lacking_) && !std::exchange(is_restatement_due_, true);
}

} // namespace gharial::core
