#include "tools/export/apc_frames.hpp"

#include "core/apc/kallsyms.hpp"
#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "tools/capture/cursor.hpp"
#include "tools/capture/frame_reader.hpp"
#include "tools/export/apc_salvage.hpp"
#include "tools/export/apc_streams.hpp"

#include <utility>

namespace gharial::tools {
namespace {

class FrameCopier {
public:
    FrameCopier(const Capture& capture, bool is_compressed, std::string kernel_symbols, core::FrameSink& file)
        : index_(capture.index()), has_symbols_in_pieces_(is_compressed || index_.has_own_stream()),
          kernel_symbols_(std::move(kernel_symbols)), file_(file), streams_(capture, out_) {}

    void copy(std::string_view frame, bool is_sound) {
        constexpr std::size_t most_pending = std::size_t{256} << 10U;
        Cursor body(frame);
        const auto type = static_cast<apc::Frame>(body.p32());
        if (type == apc::Frame::external) {
            streams_.take(body.rest());
        } else if (!is_sound) {
            append(salvage_frame(frame, index_));
        } else if (type == apc::Frame::perf_attrs && has_symbols_in_pieces_ && is_kernel_symbols(body)) {
            append_kernel_symbols();
        } else {
            append(frame);
        }
        if (out_.size() >= most_pending) {
            store(core::FrameSink::Then::more);
        }
    }

    std::set<std::string> finish() {
        streams_.finish();
        store(core::FrameSink::Then::end);
        return streams_.dropped();
    }

private:
    static bool is_kernel_symbols(Cursor body) {
        body.p32();
        return !body.empty() && static_cast<apc::AttrsMessage>(body.p32()) == apc::AttrsMessage::kallsyms &&
               body.rest().find('\0') + 1 == body.left();
    }

    void append(std::string_view frame) {
        if (!frame.empty()) {
            const std::size_t length = out_.begin_length();
            out_.bytes(frame);
            out_.end_length(length);
        }
    }

    // gatord sends them as one message, and its readers may keep only the last.
    void append_kernel_symbols() {
        if (!kernel_symbols_.empty()) {
            core::write_kallsyms_frame(std::exchange(kernel_symbols_, {}), out_);
        }
    }

    void store(core::FrameSink::Then then) {
        file_.write(out_.contents(), then);
        out_.clear();
        if (const auto& failure = file_.failure()) {
            throw core::Error(*failure);
        }
    }

    const CaptureIndex& index_;
    bool has_symbols_in_pieces_;
    std::string kernel_symbols_;
    core::FrameSink& file_;
    core::FrameBuffer out_;
    PlainStreams streams_;
};

} // namespace

std::set<std::string> copy_plain_frames(const Capture& capture, const std::optional<Damage>& damage,
                                        std::string kernel_symbols, core::FrameSink& file) {
    const std::string plain = core::formatted("{}/{}", capture.directory(), apc::data_file);
    const bool is_plain = ::access(plain.c_str(), F_OK) == 0;
    FrameCopier copier(capture, !is_plain, std::move(kernel_symbols), file);
    const RegularFile data(is_plain ? plain : core::formatted("{}/{}", capture.directory(), apc::compressed_data_file));
    const std::unique_ptr<ByteSource> source = is_plain ? plain_bytes(data) : zstd_bytes(data);
    FrameReader frames(*source);
    const auto is_at_damage = [&] { return damage && frames.offset() >= damage->offset; };
    try {
        while (const auto frame = frames.next()) {
            // A capture that is still being recorded may have grown.
            const bool is_sound = frame->whole && !is_at_damage();
            copier.copy(frame->bytes, is_sound);
            if (!is_sound) {
                break;
            }
        }
    } catch (const Malformed& fault) {
        if (!is_at_damage()) {
            throw core::Error(core::formatted("{} changed while it was read: {}", capture.directory(), fault.what()));
        }
    }
    return copier.finish();
}

} // namespace gharial::tools
