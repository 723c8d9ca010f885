#include "tools/remote/fetch_binaries.hpp"

#include "core/apc/format.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/capture/build_id.hpp"
#include "tools/remote/sampled_files.hpp"
#include "tools/symbols/capture_binaries.hpp"
#include "tools/symbols/elf_file.hpp"

#include <random>
#include <set>

namespace gharial::tools {
namespace {

using core::formatted;

constexpr std::size_t longest_path = 4096;
constexpr std::size_t most_fetches = 2000;
constexpr std::uint64_t most_fetched_bytes = std::uint64_t{4} << 30;

std::string new_temporary_name() {
    const char* base = std::getenv("TMPDIR");
    std::random_device random;
    return formatted("{}/gharial-binaries-{:08x}{:08x}", base != nullptr && *base != '\0' ? base : "/tmp", random(),
                     random());
}

} // namespace

class Fetcher {
public:
    Fetcher(const Shell& shell, const core::CaptureDirectory& directory)
        : shell_(shell), console_(shell.context().console()), directory_(directory),
          draft_(formatted("{}/.arriving", apc::binaries_folder)) {}
    Fetcher(const Fetcher&) = delete;
    Fetcher& operator=(const Fetcher&) = delete;
    ~Fetcher() { ::unlink(local(draft_).c_str()); }

    void fetch(const MappedFile& file) {
        const std::string name = formatted("{}/{}", apc::binaries_folder, fetched_name(file));
        if (!names_.insert(name).second) {
            return;
        }
        if (names_.size() > most_fetches) {
            throw core::Error(formatted("there are more than {}", most_fetches));
        }
        const std::string path = path_on_disk(file);
        std::unique_ptr<ElfFile> copy;
        const std::string problem = path != file.path && file.build_id.empty() ? "it was deleted, and has no build id"
                                                                               : bring(path, file.build_id, name, copy);
        if (!copy) {
            problems_.push_back(formatted("{} ({})", path.substr(0, longest_path), problem));
        } else if (!copy->has_symbol_table() && file.build_id.size() >= 2) {
            const std::string id = hexadecimal(copy->build_id());
            // Most files have none.
            bring(formatted("/usr/lib/debug/.build-id/{}/{}.debug", id.substr(0, 2), id.substr(2)), file.build_id,
                  name + ".debug", copy);
        }
    }

    void say_problems() {
        constexpr std::size_t most_named = 5;
        if (const std::size_t count = problems_.size(); count != 0) {
            problems_.resize(std::min(count, most_named));
            console_.warn(formatted("not fetched from {}: {}{}", shell_.name(), core::join(problems_, ", "),
                                    count > most_named ? formatted(" and {} more", count - most_named) : ""));
        }
        problems_.clear();
    }

    void say_outcome() {
        say_problems();
        if (kept_files_ != 0) {
            console_.say(formatted("fetched {} {} for symbols ({})", kept_files_, kept_files_ == 1 ? "file" : "files",
                                   core::byte_size_text(kept_bytes_)));
        }
    }

private:
    std::string local(const std::string& name) const { return formatted("{}/{}", directory_.path(), name); }

    /// Sets `copy`, or else returns why not.
    std::string bring(const std::string& path, std::string_view build_id, const std::string& name,
                      std::unique_ptr<ElfFile>& copy) {
        const std::uint64_t before = received_;
        if (std::string problem = download(path); !problem.empty()) {
            return problem;
        }
        auto file = ElfFile::open(local(draft_));
        if (!file || (!build_id.empty() && !same_build_id(build_id, file->build_id()))) {
            return file ? "it has changed since it ran" : "it is not ELF";
        }
        if (::rename(local(draft_).c_str(), local(name).c_str()) != 0) {
            throw core::system_failure("cannot write " + local(name), errno);
        }
        copy = std::move(file);
        ++kept_files_;
        kept_bytes_ += received_ - before;
        return {};
    }

    /// Returns why it could not.
    std::string download(const std::string& path) {
        constexpr std::size_t piece_size = std::size_t{64} << 10;
        if (path.size() > longest_path || path.find('\0') != std::string::npos) {
            return "no file can have that name";
        }
        ::unlink(local(draft_).c_str());
        const core::UniqueFd draft = directory_.create_file(draft_);
        // Any user of the target can choose such a name, so it stays out of the login shell's command line.
        const auto process = shell_.start(R"(f=$(cat); [ -f "$f" ] && exec cat "$f" 2>/dev/null)");
        process->write(path);
        process->end_input();
        std::string magic;
        for (std::string piece; !(piece = process->read(piece_size)).empty();) {
            // Android maps libraries from inside packages, which can be gigabytes.
            if (!std::string_view(ELFMAG).starts_with(magic.append(piece, 0, SELFMAG - magic.size()))) {
                return "it is not ELF";
            }
            if ((received_ += piece.size()) > most_fetched_bytes) {
                throw core::Error("they come to more than " + core::byte_size_text(most_fetched_bytes));
            }
            if (const int error = core::write_all(draft.get(), piece)) {
                throw core::system_failure("cannot write " + local(draft_), error);
            }
            if (core::now() >= next_status_) {
                next_status_ = core::now() + 100 * core::millisecond;
                console_.show_status(formatted("fetching binaries, {}: {}", core::byte_size_text(received_), path));
            }
        }
        return process->await_status() == 0 ? "" : "it cannot be read";
    }

    const Shell& shell_;
    core::Console& console_;
    const core::CaptureDirectory& directory_;
    std::string draft_;
    std::set<std::string> names_;
    std::vector<std::string> problems_;
    std::uint64_t received_ = 0;
    std::uint64_t next_status_ = 0;
    std::size_t kept_files_ = 0;
    std::uint64_t kept_bytes_ = 0;
};

FetchedBinaries::FetchedBinaries(const Shell& shell)
    : directory_(new_temporary_name(), core::CaptureDirectory::IfTaken::refuse),
      fetcher_(std::make_unique<Fetcher>(shell, directory_)) {}

FetchedBinaries::~FetchedBinaries() = default;

void FetchedBinaries::fetch(const MappedFile& file) {
    fetcher_->fetch(file);
    fetcher_->say_problems();
}

void fetch_binaries(const Shell& shell, const core::CaptureDirectory& directory) {
    Fetcher fetcher(shell, directory);
    try {
        for (const MappedFile& file : sampled_files(directory.path())) {
            fetcher.fetch(file);
        }
    } catch (const std::exception& error) {
        shell.context().console().warn(
            formatted("not all binaries are fetched ({}); the report may need --sysroot", error.what()));
    }
    fetcher.say_outcome();
}

} // namespace gharial::tools
