// What applications send the annotate provider, over a socket or in shared memory.

#include "core/base/files.hpp"
#include "plugins/annotate/ring_program.hpp"
#include "plugins/annotate/socket_source.hpp"
#include "tests/fuzz/scratch.hpp"

#include <gharial/annotate_wire/stream.hpp>
#include <gharial/testing/fake_host.hpp>

#include <fcntl.h>
#include <sys/mman.h>

namespace gharial::fuzz {
namespace {

struct MessageList : annotate_wire::StreamParser {
    void on_hello(const annotate_wire::Hello& hello) override { seen = hello.greeting() + hello.fields(); }
    bool wants(std::uint8_t /*type*/, std::uint32_t body_size) override { return body_size <= 256; }
    void on_message(std::uint8_t type, std::string_view body) override {
        are_all_sound &= annotate_wire::decode(type, body).has_value();
        annotate_wire::append_message_header(seen, type, body.size());
        seen += body;
    }

    std::string seen;
    bool are_all_sound = true;
};

bool run_annotation_stream(std::string_view input) {
    MessageList whole;
    const bool is_ours = whole.feed(input);
    MessageList in_pieces;
    for (std::size_t done = 0; done < input.size(); done += 7) {
        in_pieces.feed(input.substr(done, 7));
    }
    require(whole.seen == in_pieces.seen && whole.is_cut() == in_pieces.is_cut(), "cuts make no difference");
    return is_ours && whole.are_all_sound && !whole.is_cut();
}

/// The parts are the start of the control block, of the rings' descriptions, of the definitions and of the rings.
annotate::SharedMemory memory_holding(std::string_view input) {
    constexpr std::size_t first_ring = GHARIAL_LINK_CONTROL_BYTES + GHARIAL_LINK_DEFINITION_BYTES;
    annotate::Handle file(::memfd_create("program", MFD_ALLOW_SEALING));
    require(::ftruncate(file.fd(), first_ring + GHARIAL_LINK_LEAST_RING) == 0, "there is shared memory");
    for (const std::size_t place :
         {std::size_t{0}, offsetof(gharial_link_control, rings), std::size_t{GHARIAL_LINK_CONTROL_BYTES}, first_ring}) {
        ::lseek(file.fd(), static_cast<off_t>(place), SEEK_SET);
        core::write_all(file.fd(), take_part(input));
    }
    ::fcntl(file.fd(), F_ADD_SEALS, F_SEAL_SHRINK);
    return annotate::SharedMemory::open(std::move(file), {GHARIAL_LINK_MAGIC, GHARIAL_LINK_VERSION}).value();
}

/// Reads one program's memory as the annotate provider does, but with no socket. The memory is in the file /memory.
class OneProgram : public Provider {
public:
    using Provider::Provider;

    std::vector<Option> options() const override { return annotate::socket_options(); }
    Status describe() override { return Status::ok(); }
    Status read() override { return Status::nothing(); }

    Status open(Request& request) override {
        context_.emplace(annotate::Context{host, request});
        return Status::ok();
    }

    Status start() override {
        annotate::Allowances allowances(host);
        annotate::SpareIds spares;
        annotate::RingProgram program(
            {.context = *context_,
             .allowances = allowances,
             .allowance = allowances.of(1),
             .ids = {host, spares, 1, 1}},
            memory_holding(core::read_kernel_file(std::string(host.root()) + "/memory").value()), 0);
        const auto buffer = std::make_unique<annotate::SharedMemory::Buffer>();
        while (program.read(*buffer, false) == annotate::RingProgram::State::busy) {
        }
        context_->streams.restate();
        program.restate(*buffer);
        program.end();
        context_->streams.flush();
        return Status::ok();
    }

private:
    std::optional<annotate::Context> context_;
};

bool run_annotation_memory(std::string_view input) {
    const Scratch scratch;
    scratch.write("memory", input);
    const gharial_provider provider = detail::make_table({}, detail::create<OneProgram>);
    testing::FakeHost host(&provider, scratch.root());
    host.load();
    const std::uint32_t flags = input.size() % 2 == 0 ? GHARIAL_REQUEST_FLIGHT : GHARIAL_REQUEST_PLAIN_APC;
    require(host.open({}, {.flags = flags}).is_ok(), "no program makes the provider fail");
    return host.capture().lost == 0 && !host.capture().raw.empty();
}

} // namespace

std::vector<Target> program_targets() {
    return {{"annotation_stream", run_annotation_stream}, {"annotation_memory", run_annotation_memory}};
}

} // namespace gharial::fuzz
