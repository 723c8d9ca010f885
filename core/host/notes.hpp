#pragma once

#include "core/apc/own_stream.hpp"
#include "core/base/console.hpp"

#include <string>
#include <utility>
#include <vector>

namespace gharial::core {

/// Warnings: shown at once, and kept until a capture can take them.
class Notes {
public:
    struct Note {
        std::int32_t provider;
        std::string text;
    };

    explicit Notes(Console& console) : console_(console) {}

    Console& console() { return console_; }

    void add(std::string text) {
        console_.warn(text);
        waiting_.push_back({apc::no_provider, std::move(text)});
    }

    void add(std::int32_t provider, const std::string& provider_name, std::string text) {
        console_.warn(provider_name + ": " + text);
        waiting_.push_back({provider, std::move(text)});
    }

    std::vector<Note> take_waiting() { return std::exchange(waiting_, {}); }

private:
    Console& console_;
    std::vector<Note> waiting_;
};

} // namespace gharial::core
