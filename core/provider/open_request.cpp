#include "core/provider/open_request.hpp"

#include <algorithm>

namespace gharial::core {

std::vector<gharial_attribute> attributes_of(const message::Counter& counter) {
    std::vector<gharial_attribute> attributes;
    attributes.reserve(counter.attributes.size());
    for (const message::Pair& attribute : counter.attributes) {
        attributes.push_back({attribute.name.c_str(), attribute.value.c_str()});
    }
    return attributes;
}

OpenRequest::OpenRequest(message::Open request) : request_(std::move(request)) {
    counters_.reserve(request_.counters.size());
    for (const message::Counter& counter : request_.counters) {
        const auto& attributes = attributes_.emplace_back(attributes_of(counter));
        pointers_.push_back(&counters_.emplace_back(gharial_counter{
            .size = sizeof(gharial_counter),
            .flags = counter.flags,
            .event_code = counter.event_code,
            .sample_period = counter.sample_period,
            .name = counter.name.c_str(),
            .attributes = attributes.data(),
            .attribute_count = static_cast<std::uint32_t>(attributes.size()),
            .grant = GHARIAL_GRANT_TAKEN,
            .total_bits = counter.total_bits,
        }));
    }
    table_ = {
        .size = sizeof table_,
        .flags = request_.flags,
        .rate = request_.rate,
        .counters = pointers_.data(),
        .pids = request_.pids.data(),
        .counter_count = static_cast<std::uint32_t>(pointers_.size()),
        .pid_count = static_cast<std::uint32_t>(request_.pids.size()),
    };
}

double OpenRequest::granted_rate() const {
    return table_.rate > 0 ? std::clamp(table_.rate, 1e-6, 1e6) : 0;
}

std::vector<message::Grant> OpenRequest::grants() const {
    std::vector<message::Grant> grants;
    grants.reserve(counters_.size());
    for (const gharial_counter& counter : counters_) {
        const bool is_explained = counter.grant == GHARIAL_GRANT_REFUSED && counter.reason != nullptr;
        grants.push_back({counter.grant, counter.total_bits, is_explained ? counter.reason : ""});
    }
    return grants;
}

} // namespace gharial::core
