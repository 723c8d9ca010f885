#pragma once

#include "core/base/error.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>

namespace gharial::core {

/// Runs each test in an empty folder of its own, so that messages hold short, fixed paths.
class ScratchTest : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_NE(mkdtemp(folder_.data()), nullptr);
        std::filesystem::current_path(folder_);
    }

    void TearDown() override {
        std::filesystem::current_path(previous_);
        std::filesystem::remove_all(folder_);
    }

    static std::string write(const std::string& path, std::string_view content) {
        std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
        std::ofstream(path, std::ios::binary) << content;
        return path;
    }

private:
    std::filesystem::path previous_ = std::filesystem::current_path();
    std::string folder_ = testing::TempDir() + "gharial-config-XXXXXX";
};

/// An input, and the message that refuses it.
using Refusals = std::vector<std::pair<std::string, std::string>>;

inline std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing was refused";
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string result;
    for (std::size_t i = 0; i < times; ++i) {
        result += text;
    }
    return result;
}

} // namespace gharial::core
