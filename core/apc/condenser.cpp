#include "core/apc/condenser.hpp"

#include "core/apc/perf_packer.hpp"

namespace gharial::core {

void Condenser::condense(std::string_view frames, bool is_flush, const Take& take) {
    constexpr std::size_t header_size = sizeof(std::uint32_t);
    while (frames.size() >= header_size && Cursor(frames).u32() <= frames.size() - header_size) {
        const std::string_view frame = frames.substr(0, header_size + Cursor(frames).u32());
        frames.remove_prefix(frame.size());
        if (!absorb(frame.substr(header_size))) {
            take(frame);
        } else if (folded_.size() != 0) {
            // Names go first, or a cut between the two would give these samples the names of other functions.
            give_symbols(take);
            take(folded_.contents());
            folded_.clear();
        }
    }
    if (is_flush) {
        give_symbols(take);
    }
    take(frames);
}

bool Condenser::absorb(std::string_view frame) {
    try {
        Cursor body(frame);
        switch (static_cast<apc::Frame>(body.p32())) {
        case apc::Frame::perf_attrs: return absorb_attrs(body);
        case apc::Frame::unpacked_perf_data: absorb_unpacked(body); return true;
        case apc::Frame::perf_data:
            if (folder_.fold(body, folded_)) {
                symbols_.note(folder_.new_words());
                return true;
            }
            [[fallthrough]];
        case apc::Frame::perf_aux: symbols_.want_all(); return false;
        default: return false;
        }
    } catch (const Malformed&) {
        return false; // another agent's frames are kept as they came
    }
}

void Condenser::absorb_unpacked(Cursor body) {
    const std::int32_t cpu = body.p32();
    if (folder_.fold_unpacked(cpu, body.rest(), folded_)) {
        symbols_.note(folder_.new_words());
    } else {
        PerfPacker().write_frame(cpu, body.rest(), folded_);
        symbols_.want_all();
    }
}

bool Condenser::absorb_attrs(Cursor body) {
    body.p32();
    switch (static_cast<apc::AttrsMessage>(body.p32())) {
    case apc::AttrsMessage::kallsyms: {
        const std::string_view lines = body.cstr();
        return body.empty() && symbols_.hold(lines);
    }
    // Any field of a kernel event may hold an address.
    case apc::AttrsMessage::header_page:
    case apc::AttrsMessage::format: symbols_.want_all(); return false;
    default: return false;
    }
}

void Condenser::give_symbols(const Take& take) {
    for (std::string lines = symbols_.take_lines(); !lines.empty(); lines = symbols_.take_lines()) {
        FrameBuffer frame;
        write_kallsyms_frame(lines, frame);
        take(frame.contents());
    }
}

} // namespace gharial::core
