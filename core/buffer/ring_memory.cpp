#include "core/buffer/ring_memory.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace gharial::core {
namespace {

UniqueFd nameless_file() {
    UniqueFd file(::memfd_create("gharial-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    // Linux before 3.17 has no memfd.
    for (std::string name : {"/dev/shm/gharial-XXXXXX", "/tmp/gharial-XXXXXX"}) {
        if (!file && (file = UniqueFd(::mkostemp(name.data(), O_CLOEXEC)))) {
            ::unlink(name.c_str());
        }
    }
    return file;
}

} // namespace

std::shared_ptr<RingMemory> RingMemory::create(std::size_t capacity) {
    return std::make_shared<RingMemory>(capacity, UniqueFd());
}

std::shared_ptr<RingMemory> RingMemory::create_shared(std::size_t capacity) {
    UniqueFd file = nameless_file();
    if (!file || ::ftruncate(file.get(), static_cast<off_t>(sizeof(RingHeader) + capacity)) != 0) {
        throw system_failure("cannot make a shared buffer of " + byte_size_text(capacity), errno);
    }
    // A plugin that shrank the file would fault the host.
    ::fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL);
    return std::make_shared<RingMemory>(capacity, std::move(file));
}

std::shared_ptr<RingMemory> RingMemory::attach(UniqueFd file) {
    struct stat status {};
    if (::fstat(file.get(), &status) != 0 || status.st_size <= static_cast<off_t>(sizeof(RingHeader))) {
        throw Error("no shared buffer was passed");
    }
    return std::make_shared<RingMemory>(status.st_size - sizeof(RingHeader), std::move(file));
}

RingMemory::RingMemory(std::size_t capacity, UniqueFd file)
    : capacity_(capacity), file_(std::move(file)),
      mapping_(::mmap(nullptr, sizeof(RingHeader) + capacity, PROT_READ | PROT_WRITE,
                      file_ ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, file_.get(), 0)) {
    if (mapping_ == MAP_FAILED) {
        throw system_failure("cannot map a buffer of " + byte_size_text(capacity), errno);
    }
}

RingMemory::~RingMemory() {
    ::munmap(mapping_, sizeof(RingHeader) + capacity_);
}

} // namespace gharial::core
