#include "revocable_host.hpp"

#include <cerrno>
#include <ctime>

namespace gharial::detail {

RevocableHost::RevocableHost(const Host& real)
    : real_(real.table()),
      seam_(static_cast<const gharial_host_system*>(real_->get_extension(real_, GHARIAL_EXT_SYSTEM))),
      root_(real.root()), table_{.size = sizeof table_,
                                 .abi_version = GHARIAL_ABI_VERSION,
                                 .host_data = this,
                                 .root = root_.c_str(),
                                 .get_extension = extension,
                                 .now = [](const gharial_host* /*table*/) { return now(); }},
      host_(&table_) {}

std::uint64_t RevocableHost::now() {
    timespec time{};
    ::clock_gettime(CLOCK_MONOTONIC_RAW, &time);
    return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

template <auto function, typename Result, typename... Arguments>
Result RevocableHost::forward(const gharial_host* table, Arguments... arguments) {
    const auto& self = *static_cast<const RevocableHost*>(table->host_data);
    return self.revoked_ ? -ECANCELED : (self.seam_->*function)(self.real_, arguments...);
}

const void* RevocableHost::extension(const gharial_host* table, const char* id) {
    using Seam = gharial_host_system;
    static constexpr Seam seam{sizeof seam,          forward<&Seam::open>,  forward<&Seam::close>,
                               forward<&Seam::read>, forward<&Seam::write>, forward<&Seam::ioctl>,
                               forward<&Seam::map>,  forward<&Seam::unmap>, forward<&Seam::perf_event_open>};
    const bool has_seam = static_cast<const RevocableHost*>(table->host_data)->seam_ != nullptr;
    return has_seam && std::string_view(id) == GHARIAL_EXT_SYSTEM ? &seam : nullptr;
}

} // namespace gharial::detail
