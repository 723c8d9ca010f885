#include "tools/export/apc_salvage.hpp"

#include "core/apc/format.hpp"
#include "tools/capture/cursor.hpp"
#include "tools/capture/decoder.hpp"

namespace gharial::tools {
namespace {

class OneFrame final : public ByteSource {
public:
    explicit OneFrame(std::string_view frame) {
        const auto size = static_cast<std::uint32_t>(frame.size());
        bytes_.append(reinterpret_cast<const char*>(&size), sizeof size).append(frame);
    }

    std::size_t read(std::span<char> into) override {
        const std::size_t size = bytes_.copy(into.data(), into.size(), taken_);
        taken_ += size;
        return size;
    }
    std::string fault() const override { return {}; }

private:
    std::string bytes_;
    std::size_t taken_ = 0;
};

// A frame alone is never a whole capture, so what tells is where the decoder stopped.
bool decodes_whole(std::string_view frame, const CaptureIndex& index) {
    OneFrame source(frame);
    Sink nobody;
    const Outcome outcome = decode_frames(source, index, {&nobody}, Depth::everything);
    return !outcome.damage || outcome.damage->offset != 0;
}

struct RecordPlaces {
    std::vector<std::size_t> ends;
    std::optional<std::size_t> length_at; ///< of a length that covers the records
};

RecordPlaces find_records(std::string_view frame) {
    RecordPlaces places;
    Cursor cursor(frame);
    try {
        const auto type = static_cast<apc::Frame>(cursor.p32());
        if (type != apc::Frame::perf_data && type != apc::Frame::block_counter && type != apc::Frame::counter) {
            return places;
        }
        cursor.skip_packed(type == apc::Frame::counter ? 0 : 1); // the core
        if (type == apc::Frame::perf_data) {
            places.length_at = frame.size() - cursor.left();
            const std::uint32_t length = cursor.u32();
            frame = frame.substr(0, frame.size() - cursor.left() + std::min<std::size_t>(length, cursor.left()));
            cursor = Cursor(frame.substr(*places.length_at + sizeof length));
        }
        while (!cursor.empty()) {
            const auto first = static_cast<std::uint64_t>(cursor.p64());
            const std::size_t perf_words = std::max<std::size_t>((first >> 48U) / 8, 1);
            cursor.skip_packed(type == apc::Frame::perf_data ? perf_words - 1 : type == apc::Frame::counter ? 3 : 1);
            places.ends.push_back(frame.size() - cursor.left());
        }
    } catch (const Malformed&) {
        return places;
    }
    return places;
}

} // namespace

std::string salvage_frame(std::string_view frame, const CaptureIndex& index) {
    const RecordPlaces places = find_records(frame);
    const auto up_to = [&](std::size_t end) {
        std::string part(frame.substr(0, end));
        if (places.length_at) {
            const auto length = static_cast<std::uint32_t>(end - *places.length_at - sizeof(std::uint32_t));
            std::memcpy(part.data() + *places.length_at, &length, sizeof length);
        }
        return part;
    };
    const auto first_bad = std::partition_point(places.ends.begin(), places.ends.end(),
                                                [&](std::size_t end) { return decodes_whole(up_to(end), index); });
    return first_bad == places.ends.begin() ? "" : up_to(*(first_bad - 1));
}

} // namespace gharial::tools
