#include "core/capture/kernel_symbols.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/buffer/ring_writer.hpp"

#include <gharial/elf_notes.hpp>
#include <gharial/parse.hpp>

#include <fcntl.h>

namespace gharial::core {
namespace {

constexpr std::size_t piece_size = std::size_t{48} << 10;
/// Holds what the kernel prints while the providers open.
constexpr std::size_t symbols_ring_size = 20 * piece_size;

void read_build_ids(const std::string& root, RecordSink& sink) {
    const auto add = [&](std::string_view module, const std::string& path) {
        const std::string notes = read_kernel_file(root + path).value_or("");
        if (const std::string_view id = build_id_in_notes(notes); !id.empty()) {
            sink.take_fields(apc::no_provider, record::KernelBuildId{module, id});
        }
    };
    add("", "/sys/kernel/notes");
    const std::string modules = read_kernel_file(root + "/proc/modules").value_or("");
    for (std::string_view rest = modules; !rest.empty();) {
        std::string_view line = take_line(rest);
        if (const std::string_view name = take_word(line); !name.empty()) {
            add(name, formatted("/sys/module/{}/notes/.note.gnu.build-id", name));
        }
    }
}

/// Per-CPU variables can really be at 0, but code cannot.
bool hides_addresses(std::string_view lines) {
    while (!lines.empty()) {
        std::string_view line = take_line(lines);
        const std::string_view address = take_word(line);
        if (const std::string_view kind = take_word(line); kind == "t" || kind == "T") {
            return to_unsigned(address, 16) == 0U;
        }
    }
    return false;
}

/// Returns why not, if there are none.
std::optional<std::string> read_kallsyms(const std::string& root, RecordSink& sink) {
    const UniqueFd file(::open((root + "/proc/kallsyms").c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    std::string piece(piece_size, '\0');
    std::size_t filled = 0;
    for (ssize_t got = 1; got != 0;) {
        got = file ? ::read(file.get(), piece.data() + filled, piece.size() - filled) : -1;
        if (got < 0) {
            return system_failure("cannot read /proc/kallsyms", errno).what();
        }
        filled += got;
        if (got != 0 && filled < piece.size()) {
            continue;
        }
        const std::size_t whole = std::string_view(piece.data(), filled).rfind('\n') + 1;
        const std::string_view lines(piece.data(), whole);
        if (hides_addresses(lines)) {
            return "/proc/kallsyms hides its addresses from this user; see kernel.kptr_restrict in `gharial doctor`";
        }
        if (whole != 0) {
            sink.take_fields(apc::no_provider, record::KernelSymbols{lines});
        }
        filled = std::copy(piece.data() + whole, piece.data() + filled, piece.data()) - piece.data();
    }
    return std::nullopt;
}

/// The reader has gone, so the rest need not be printed.
struct Unwanted : std::exception {};

class RingSink final : public RecordSink {
public:
    RingSink(const std::shared_ptr<RingMemory>& memory, int wake_fd)
        : ring_(memory, symbols_ring_size, wake_fd), header_(memory->header()) {}

    void take(std::int32_t /*source*/, const Record& record) override {
        std::byte* room = ring_.reserve(record.payload.size(), WhenFull::wait);
        if (room == nullptr || header_.closed.load() != 0) {
            throw Unwanted();
        }
        std::memcpy(room, record.payload.data(), record.payload.size());
        ring_.commit(record.type, record.payload.size());
    }

private:
    RingWriter ring_;
    const RingHeader& header_;
};

} // namespace

void read_kernel_symbols(const std::string& root, RecordSink& sink) {
    read_build_ids(root, sink);
    if (const auto why = read_kallsyms(root, sink)) {
        sink.take_fields(apc::no_provider, record::Note{apc::no_provider, "kernel functions have no names: " + *why});
    }
    sink.take_fields(apc::no_provider, record::KernelSymbols{});
}

KernelSymbolsThread::KernelSymbolsThread(std::string root, int wake_fd)
    : memory_(RingMemory::create(symbols_ring_size)), ring_(memory_, symbols_ring_size),
      thread_([this, root = std::move(root), wake_fd] {
          RingSink sink(memory_, wake_fd);
          try {
              read_kernel_symbols(root, sink);
              is_done_ = true;
          } catch (const Unwanted&) {
              return;
          }
      }) {}

KernelSymbolsThread::~KernelSymbolsThread() {
    ring_.close();
    thread_.join();
}

bool KernelSymbolsThread::drain(RecordSink& sink) {
    const bool was_done = is_done_;
    ring_.drain([&](const Record& record) { sink.take(apc::no_provider, record); });
    return was_done;
}

void KernelSymbolsThread::finish(RecordSink& sink) {
    while (!drain(sink)) {
        ::usleep(500);
    }
}

} // namespace gharial::core
