#pragma once

#include "tools/capture/cursor.hpp"
#include "tools/capture/pass.hpp"

#include <unordered_set>

namespace gharial::tools {

/// Decodes the records of the `GHARIAL 1` stream.
class OwnStreamDecoder {
public:
    explicit OwnStreamDecoder(Pass& pass) : pass_(pass) {}

    /// Whole records, after the greeting.
    void decode(Cursor& bytes);

    /// If so, its values in block counter frames are rounded copies.
    bool has_floats(std::int32_t key) const { return float_keys_.contains(key); }
    bool ended() const { return ended_; }

private:
    void decode_record(apc::OwnRecord type, Cursor& fields);
    void decode_floats(Cursor& fields);
    void decode_gaps(Cursor& fields);
    void decode_command(Cursor& fields);

    Pass& pass_;
    std::unordered_set<std::int32_t> float_keys_;
    bool ended_ = false;
};

} // namespace gharial::tools
