#pragma once

#include "core/flight/record_list.hpp"

namespace gharial::core {

/// The descriptions that one provider has given so far, which a capture that starts later must say first.
class Context {
public:
    /// No restatement is wanted until they are twice `slack` bytes.
    explicit Context(std::size_t slack) : slack_(slack), restate_at_(2 * slack) {}

    /// Keeps what `record` describes, within `limit` bytes in all. False if it holds data too.
    bool learn(const Record& record, std::size_t limit);

    const RecordList& records() const { return records_; }
    std::size_t bytes() const { return records_.size() + restated_.size(); }
    /// Some did not fit.
    bool is_lacking() const { return is_lacking_; }
    /// The descriptions that come now repeat earlier ones.
    bool is_restating() const { return is_restating_; }

    /// True, once, when old descriptions have piled up so far that fresh ones would be smaller.
    bool wants_restatement();

private:
    void end_restatement(bool is_whole);
    void keep(const Record& record, std::size_t limit);

    std::size_t slack_;
    std::size_t restate_at_;
    RecordList records_;
    RecordList restated_;
    std::vector<std::byte> scratch_;
    bool is_lacking_ = false;
    bool is_restated_lacking_ = false;
    bool is_restating_ = false;
    bool is_restatement_due_ = false;
};

} // namespace gharial::core
