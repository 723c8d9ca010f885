#pragma once

#include "core/provider/messages.hpp"

#include <gharial/abi/provider.h>

namespace gharial::core {

/// The result points into `counter`.
std::vector<gharial_attribute> attributes_of(const message::Counter& counter);

/// An Open message as the ABI's structs, and the answers that the provider leaves in them.
class OpenRequest {
public:
    explicit OpenRequest(message::Open request);
    OpenRequest(const OpenRequest&) = delete;
    OpenRequest& operator=(const OpenRequest&) = delete;

    gharial_request* table() { return &table_; }

    double granted_rate() const;
    std::vector<message::Grant> grants() const;

private:
    message::Open request_;
    std::vector<std::vector<gharial_attribute>> attributes_;
    std::vector<gharial_counter> counters_;
    std::vector<gharial_counter*> pointers_;
    gharial_request table_{};
};

} // namespace gharial::core
