#pragma once

#include <gharial/abi/types.h>

#include <string>
#include <utility>

namespace gharial {

/// A call's answer. A reason says what went wrong, and the fix if one is known.
struct Status {
    gharial_status code = GHARIAL_OK;
    std::string reason;

    static Status ok() { return {}; }
    static Status nothing() { return {GHARIAL_NOTHING, {}}; }
    static Status failed(std::string reason) { return {GHARIAL_FAILED, std::move(reason)}; }
    static Status unavailable(std::string reason) { return {GHARIAL_UNAVAILABLE, std::move(reason)}; }
    static Status busy(std::string reason) { return {GHARIAL_BUSY, std::move(reason)}; }
    static Status invalid(std::string reason) { return {GHARIAL_INVALID, std::move(reason)}; }

    bool is_ok() const { return code == GHARIAL_OK; }
};

} // namespace gharial
