#include "tools/plugin/check.hpp"

#include "core/base/files.hpp"
#include "tools/plugin/supervisor.hpp"
#include "tools/plugin/trial.hpp"

#include <unistd.h>

namespace gharial::tools::plugin {

Findings check_plugin(const std::string& path, const CheckOptions& options) {
    const auto real = core::real_path(path);
    if (!real || ::access(real->c_str(), R_OK) != 0) {
        throw core::system_failure("cannot read " + path, errno);
    }
    const auto file = ElfFile::open(*real);
    if (!file) {
        throw core::Error(path + " is not a shared object; give the plugin's .so file");
    }

    Findings findings;
    const auto linkage = Linkage::of(*file);
    if (linkage) {
        findings.add(check_exports(*linkage));
        for (Finding& finding : check_libc_floor(*linkage, options.floor)) {
            findings.add(std::move(finding));
        }
    } else {
        for (const Check check : {Check::exports, Check::libc_floor}) {
            findings.add({check, Finding::Result::failed, "the file has no section of dynamic symbols",
                          "check the whole file, as the linker or `strip` leaves it"});
        }
    }

    const std::string name = path.substr(path.rfind('/') + 1);
    if (!name.ends_with(".so") || name.starts_with('.')) {
        findings.add({Check::load, Finding::Result::warning, "the host would not find a file called " + name,
                      "install it as NAME.so, where NAME is the provider's"});
    }
    if (!options.may_run) {
        findings.skip_the_rest("--no-run");
        return findings;
    }
    const Subject subject{*real, name.substr(0, name.rfind(".so")), linkage.value_or(Linkage()).loose_imports};
    supervise([&](Reporter& reporter) { run_trial(subject, options, reporter); }, findings);
    return findings;
}

} // namespace gharial::tools::plugin
