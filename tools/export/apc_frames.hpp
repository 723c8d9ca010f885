#pragma once

#include "core/apc/frame_sink.hpp"
#include "tools/capture/capture.hpp"

namespace gharial::tools {

/// Copies what precedes the damage, as gatord would have framed it. `kernel_symbols` is all of the capture's. Returns
/// the greetings of the providers' streams that were left out.
std::set<std::string> copy_plain_frames(const Capture& capture, const std::optional<Damage>& damage,
                                        std::string kernel_symbols, core::FrameSink& file);

} // namespace gharial::tools
