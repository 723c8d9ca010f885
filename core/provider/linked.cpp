#include "core/provider/linked.hpp"

#include <link.h>
#include <sys/auxv.h>

#include <algorithm>

namespace gharial::core {

[[gnu::weak]] std::span<const LinkedProvider> linked_providers() {
    return {};
}

bool is_static_program() {
    const std::span headers(reinterpret_cast<const ElfW(Phdr)*>(::getauxval(AT_PHDR)), ::getauxval(AT_PHNUM));
    return std::none_of(headers.begin(), headers.end(), [](const auto& header) { return header.p_type == PT_INTERP; });
}

} // namespace gharial::core
