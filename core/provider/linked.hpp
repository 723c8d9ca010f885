#pragma once

#include <gharial/abi/provider.h>

#include <span>

namespace gharial::core {

struct LinkedProvider {
    const char* name;
    const gharial_provider* (*entry)();
};

/// The stock providers inside a static agent, whose build defines this. Any other program has none.
std::span<const LinkedProvider> linked_providers();

/// Whether this program has no dynamic loader, and so cannot load a provider's file.
bool is_static_program();

} // namespace gharial::core
