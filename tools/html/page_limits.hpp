#pragma once

#include <cstddef>

/// What keeps a page small, however long its capture. docs/html.md says what happens beyond each.
namespace gharial::tools::page_limits {

constexpr std::size_t samples = 1'200'000;
constexpr std::size_t waits = 100'000;
constexpr std::size_t runs = 200'000;
constexpr std::size_t spans = 100'000;
constexpr std::size_t stack_nodes = 1'000'000;
constexpr std::size_t counter_points = 200'000;
constexpr std::size_t tasks_of_a_counter = 8;
constexpr std::size_t span_tracks = 500;
constexpr std::size_t span_names = 20'000;
constexpr std::size_t markers = 100'000;
constexpr std::size_t jobs = 10'000; ///< with their ids and dependencies
constexpr std::size_t dependencies_of_a_job = 64;
constexpr std::size_t images = 2000;
constexpr std::size_t image_bytes = std::size_t{16} << 20;
constexpr std::size_t text_bytes = 1024; ///< of a span's name, a marker or a caption
constexpr std::size_t marks = 10'000;    ///< of losses, and of times powered off
constexpr std::size_t table_rows = 1000;

} // namespace gharial::tools::page_limits
