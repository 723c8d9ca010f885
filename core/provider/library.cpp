#include "core/provider/library.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/provider/architecture.hpp"
#include "core/provider/linked.hpp"

#include <boost/dll/shared_library.hpp>

#include <cstring>

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

namespace gharial::core {
namespace {

/// The loader names the symbol version that it lacks, but neither the one that it has nor the remedy.
std::string version_hint(std::string_view said) {
    constexpr std::string_view opening = "version `";
    const std::size_t start = said.find(opening);
    const std::size_t end = said.find("' not found", start);
    if (end == std::string_view::npos) {
        return {};
    }
    const std::string_view version = said.substr(start + opening.size(), end - start - opening.size());
    std::string lack = "which this machine's libraries lack";
#ifdef __GLIBC__
    if (version.starts_with("GLIBC_")) {
        lack = formatted("and this machine has glibc {}", ::gnu_get_libc_version());
    }
#endif
    return formatted("it needs {}, {}; build it against libraries no newer than this machine's", version, lack);
}

gharial_provider checked_table(const gharial_provider* table, const std::string& path) {
    if (table == nullptr || !GHARIAL_HAS(gharial_provider, table, read)) {
        throw Error(path + ": gharial_entry gave no table, or one whose size is not set");
    }
    if (table->abi_version != GHARIAL_ABI_VERSION) {
        throw Error(formatted("{}: it is built for version {} of the provider ABI, and this gharial has version {}",
                              path, table->abi_version, GHARIAL_ABI_VERSION));
    }
    gharial_provider known{};
    std::memcpy(&known, table, std::min<std::size_t>(table->size, sizeof known));
    if (known.describe == nullptr || known.read == nullptr) {
        throw Error(path + ": its table lacks describe or read");
    }
    return known;
}

} // namespace

gharial_provider load_provider_library(const std::string& path) {
    for (const LinkedProvider& linked : linked_providers()) {
        if (path == linked.name) {
            return checked_table(linked.entry(), path);
        }
    }
    // Binding everything now names a missing symbol at once, instead of crashing in the middle of a capture.
    const auto mode = static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    std::error_code failure;
    const boost::dll::shared_library library(path, failure, mode);
    if (failure) {
        const char* said = ::dlerror();
        const std::string text = said != nullptr ? said : failure.message();
        // glibc says that a file for another architecture does not exist.
        std::string hint = architecture_mismatch(path);
        hint = hint.empty() ? version_hint(text) : hint;
        throw Error(formatted("cannot load {}: {}{}{}", path, hint, hint.empty() ? "" : "; the loader says: ", text));
    }
    if (!library.has("gharial_entry")) {
        throw Error(path + " is not a provider: it does not export gharial_entry");
    }
    return checked_table(library.get<const gharial_provider*()>("gharial_entry")(), path);
}

} // namespace gharial::core
