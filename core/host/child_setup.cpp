#include "core/host/child_setup.hpp"

#include "core/base/format.hpp"
#include "core/input/words.hpp"
#include "core/provider/architecture.hpp"
#include "core/provider/child.hpp"
#include "core/provider/linked.hpp"

#include <gharial/parse.hpp>

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

namespace gharial::core {
namespace {

/// With the groups that the user would have after logging in, since those open devices.
void set_user(message::Limits& limits, const Setting& name) {
    const auto number = to_unsigned(name.value);
    passwd entry{};
    passwd* user = nullptr;
    std::vector<char> text(16384);
    if (number && *number < UINT32_MAX) {
        ::getpwuid_r(*number, &entry, text.data(), text.size(), &user);
    } else {
        ::getpwnam_r(name.value.c_str(), &entry, text.data(), text.size(), &user);
    }
    if (user == nullptr) {
        throw Error(name.origin, formatted("cannot run it as {}: there is no such user", in_quotes(name.value)));
    }
    if (user->pw_uid == ::geteuid()) {
        return;
    }
    std::vector<gid_t> groups(1);
    int count = 1;
    if (::getgrouplist(user->pw_name, user->pw_gid, groups.data(), &count) < 0) {
        groups.resize(count, user->pw_gid);
        ::getgrouplist(user->pw_name, user->pw_gid, groups.data(), &count);
    }
    limits.user = user->pw_name;
    limits.uid = user->pw_uid;
    limits.gid = user->pw_gid;
    limits.groups.assign(groups.begin(), groups.end());
}

} // namespace

std::string child_program_for(const ProviderFile& file, bool is_isolated, const Installation& installation) {
    if (file.is_linked) {
        return installation.program;
    }
    const int bits = is_isolated ? other_word_size(file.path).value_or(0) : 0;
    std::string child =
        formatted("{}/{}{}", installation.lib_directory, child_program, bits != 0 ? std::to_string(bits) : "");
    const bool is_installed = ::access(child.c_str(), X_OK) == 0;
    if (bits != 0 && !is_installed) {
        throw Error(formatted("cannot load {0}: it is a {1}-bit plugin, and {2}, which runs those, is not installed; "
                              "the {3} of a {1}-bit build of this release will do, under that name",
                              file.path, bits, child, child_program));
    }
    if (is_static_program() && (!is_isolated || !is_installed)) {
        throw Error(formatted("this gharial is static, so it cannot load {}; it can run it with `isolation: process`, "
                              "through a {} that is built for this machine's C library",
                              file.path, child));
    }
    return child;
}

message::Limits limits_for(const ProviderRules& rules, bool is_isolated) {
    if (!is_isolated && (rules.user || rules.memory_bytes)) {
        throw Error(rules.origin, "`user` and `process_memory` need `isolation: process`");
    }
    message::Limits limits{.memory_bytes = rules.memory_bytes.value_or(0)};
    if (rules.user) {
        set_user(limits, *rules.user);
    }
    return limits;
}

} // namespace gharial::core
