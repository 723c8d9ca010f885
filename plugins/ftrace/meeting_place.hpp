#pragma once

#include "plugins/ftrace/folder.hpp"

#include <stdexcept>
#include <utility>

namespace gharial::ftrace {

/// Someone else has what this capture needs.
struct Busy : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One of the agent's own files, to which --root does not apply.
class OwnFile {
public:
    OwnFile() = default;
    OwnFile(const std::string& path, int flags);
    OwnFile(OwnFile&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    OwnFile& operator=(OwnFile&& other) noexcept;
    ~OwnFile();

    explicit operator bool() const { return fd_ >= 0; }
    int fd() const { return fd_; }
    std::uint64_t size() const;
    std::string read_all() const;
    /// All of it or none.
    bool append(std::string_view bytes) const;
    void cut_to(std::uint64_t size) const;

private:
    int fd_ = -1;
};

/// The directory where the captures that use one tracefs meet. Each holds a lock on a file of its name, so the kernel
/// tells the living from the dead. Without a runtime directory, a capture acts as if it were alone.
class MeetingPlace {
public:
    explicit MeetingPlace(const Host& host);
    MeetingPlace(const MeetingPlace&) = delete;
    MeetingPlace& operator=(const MeetingPlace&) = delete;

    /// Whether a capture has died and left changes behind. It is quick, and does not look at tracefs.
    static bool has_leftovers(const Host& host);

    /// One capture at a time has its turn. Turns nest.
    class Turn {
    public:
        /// Throws Busy.
        explicit Turn(MeetingPlace& place, int patience_ms = 4000);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

    private:
        MeetingPlace& place_;
    };

    /// Unique on this machine, and fit for a file, an instance or a group of events.
    const std::string& name() const { return name_; }
    /// Counts outermost turns, between which others may have changed the files.
    std::uint64_t turn_number() const { return turn_number_; }
    bool exists() const { return !path_.empty(); }

    /// These need a turn.
    void arrive();
    void depart();
    /// The others that are alive. The files of the dead are removed.
    Words others() const;
    OwnFile open(const std::string& file, int flags) const;
    void replace(const std::string& file, std::string_view bytes) const;

private:
    void remove_files_of(const std::string& capture) const;

    std::string path_;
    std::string name_;
    OwnFile turn_lock_;
    OwnFile life_lock_;
    int turn_depth_ = 0;
    std::uint64_t turn_number_ = 0;
};

constexpr const char* spool_suffix = ".pages";

} // namespace gharial::ftrace
