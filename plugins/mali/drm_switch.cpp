#include "plugins/mali/drm_switch.hpp"

#include "plugins/mali/trouble.hpp"

#include <gharial/parse.hpp>
#include <gharial/runtime_directory.hpp>

#include <unistd.h>

namespace gharial::mali {
namespace {

/// Bytes of the ledger. The first is held while anything changes, and the second is shared by running captures.
enum LedgerLock { changing = 0, in_use = 1 };

bool set_lock(const File& ledger, LedgerLock byte, short type, int command = F_OFD_SETLKW) {
    struct flock lock {};
    lock.l_type = type;
    lock.l_whence = SEEK_SET;
    lock.l_start = byte;
    lock.l_len = 1;
    int result = 0;
    do {
        result = ::fcntl(ledger.fd(), command, &lock);
    } while (result != 0 && errno == EINTR);
    return result == 0;
}

File open_ledger(const Host& host, const DrmDevice& device) {
    const auto directory = runtime_directory();
    if (!directory) {
        return {host, -errno};
    }
    const std::string root = host.root().empty() ? "" : std::to_string(std::hash<std::string_view>()(host.root()));
    const std::string path = *directory + "/drm-profiling" + root + "-" + device.id;
    const int fd = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    return {host, fd < 0 ? -errno : fd};
}

/// Returns 0 or an errno value.
int write_number(const Host& host, const File& file, std::uint64_t number) {
    const std::string text = std::to_string(number) + "\n";
    const std::int64_t result =
        file ? host.system(&gharial_host_system::write, file.fd(), text.data(), text.size(), 0) : file.fd();
    return result < 0 ? static_cast<int>(-result) : 0;
}

std::string why_off(const DrmDevice& device, const std::string& cause) {
    return device.driver + " counts no time until " + device.profiling_path() + " holds " +
           std::to_string(device.profiling_bits) + ", and " + cause + "; write that to it as root";
}

/// Nothing if there is no switch: on such a kernel, the driver gives its times always or never.
std::optional<std::uint64_t> setting_to_change(const Host& host, const DrmDevice& device) {
    const auto setting = to_unsigned(read_line(host, device.profiling_path()).value_or(""));
    return setting && (*setting & device.profiling_bits) != device.profiling_bits ? setting : std::nullopt;
}

} // namespace

ProfilingSwitch::ProfilingSwitch(const Host& host, const DrmDevice& device)
    : host_(host), path_(device.profiling_path()), ledger_(open_ledger(host, device)) {
    set_lock(ledger_, changing, F_WRLCK);
    if (const auto setting = setting_to_change(host, device)) {
        const File file(host, path_, O_WRONLY);
        if (!file) {
            throw Trouble(why_off(device, "it cannot be written: " + error_text(file.error())));
        }
        if (const int error = write_number(host, ledger_, *setting)) {
            throw Trouble(why_off(device, "its setting cannot be kept in the runtime directory: " + error_text(error)));
        }
        if (const int error = write_number(host, file, *setting | device.profiling_bits)) {
            throw Trouble(why_off(device, "it cannot be written: " + error_text(error)));
        }
    }
    set_lock(ledger_, in_use, F_RDLCK);
    set_lock(ledger_, changing, F_UNLCK);
}

ProfilingSwitch::~ProfilingSwitch() {
    try {
        restore_if_last();
    } catch (const std::exception& error) {
        host_.table()->log(host_.table(), GHARIAL_LOG_WARNING, error.what());
    }
}

void ProfilingSwitch::restore_if_last() const {
    std::string text;
    if (!set_lock(ledger_, changing, F_WRLCK) || !set_lock(ledger_, in_use, F_WRLCK, F_OFD_SETLK)) {
        return;
    }
    if (const int error = ledger_.read_all(text)) {
        throw Trouble::in_step("put " + path_ + " back", error);
    }
    std::string_view lines = text;
    if (const auto earlier = to_unsigned(take_line(lines))) {
        if (const int error = write_number(host_, File(host_, path_, O_WRONLY), *earlier)) {
            throw Trouble::in_step("put " + path_ + " back to " + std::to_string(*earlier), error);
        }
        if (::ftruncate(ledger_.fd(), 0) != 0) {
            throw Trouble::in_step("forget the earlier setting of " + path_, errno);
        }
    }
}

std::optional<std::string> ProfilingSwitch::obstacle(const Host& host, const DrmDevice& device) {
    if (device.profiling_bits != 0 && setting_to_change(host, device)) {
        if (const File file(host, device.profiling_path(), O_WRONLY); !file) {
            return why_off(device, "it cannot be written: " + error_text(file.error()));
        }
    }
    return std::nullopt;
}

} // namespace gharial::mali
