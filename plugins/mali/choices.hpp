#pragma once

#include <gharial/request.hpp>

#include <map>
#include <set>

namespace gharial::mali {

/// The counters of a request. Several GPUs may supply one, and it is refused only if none does.
class Choices {
public:
    explicit Choices(Request& request) : request_(request) {
        for (std::uint32_t index = 0; index < request.counters().size(); ++index) {
            if (request.counters()[index]->sample_period == 0) {
                indices_.emplace(request.counters()[index]->name, index);
            } else {
                reasons_[index] = "a GPU's counters can be read but not sampled; leave out the period";
            }
        }
    }

    /// The counter's index in the request, if the user chose it.
    std::optional<std::uint32_t> find(std::string_view name) const {
        const auto found = indices_.find(name);
        return found != indices_.end() ? std::optional(found->second) : std::nullopt;
    }

    void supply(std::uint32_t index) { supplied_.insert(index); }
    void decline(std::uint32_t index, const std::string& reason) { reasons_.emplace(index, reason); }
    bool is_any_supplied() const { return !supplied_.empty(); }

    void refuse_the_rest() {
        for (std::uint32_t index = 0; index < request_.counters().size(); ++index) {
            if (!supplied_.contains(index)) {
                request_.refuse(*request_.counters()[index], reasons_.emplace(index, "no GPU has it").first->second);
            }
        }
    }

private:
    Request& request_;
    std::map<std::string_view, std::uint32_t> indices_;
    std::set<std::uint32_t> supplied_;
    std::map<std::uint32_t, std::string> reasons_;
};

} // namespace gharial::mali
