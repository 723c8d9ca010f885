#include "tools/remote/received_capture.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/record/record_text.hpp"
#include "tools/remote/server_error.hpp"

namespace gharial::tools {
namespace {

using Then = core::FrameSink::Then;
using IfTaken = core::CaptureDirectory::IfTaken;

constexpr std::uint64_t trial_time = 2 * core::second;

/// The other kinds also come from a server that then fails to start.
bool holds_measurements(std::string_view frame) {
    const auto type = static_cast<apc::Frame>(frame.front());
    return type == apc::Frame::perf_data || type == apc::Frame::perf_aux || type == apc::Frame::block_counter ||
           type == apc::Frame::counter;
}

void append_frame_length(std::string& out, std::uint32_t length) {
    out.append(reinterpret_cast<const char*>(&length), sizeof length);
}

} // namespace

ReceivedCapture::ReceivedCapture(const core::Session& session, bool may_replace, core::Console& console)
    : session_(session), console_(console),
      directory_(session.output, may_replace ? IfTaken::replace_capture : IfTaken::refuse),
      file_(directory_, session.compress) {
    directory_.copy_images(session.images, apc::binaries_folder);
}

void ReceivedCapture::on_document(std::string_view name, std::string_view text) {
    directory_.write_file(name, text);
}

void ReceivedCapture::on_begin() {
    start_ = core::now();
    console_.say(core::opening_line(session_, directory_.path(), true));
    console_.never_block();
}

void ReceivedCapture::on_frame(std::string_view frame) {
    constexpr std::size_t most_pending = std::size_t{256} << 10;
    append_frame_length(pending_, static_cast<std::uint32_t>(frame.size()));
    pending_.append(frame);
    received_ += frame.size();
    if (pending_.size() >= most_pending) {
        store(Then::more);
    }
    if (first_measurement_ == 0 && (holds_measurements(frame) || core::now() > start_ + trial_time)) {
        first_measurement_ = core::now();
    }
}

bool ReceivedCapture::on_tick() {
    store(Then::flush);
    if (first_measurement_ != 0 && core::now() > first_measurement_ + trial_time) {
        keep();
    }
    if (start_ != 0 && console_.has_status_line()) {
        console_.show_status(core::formatted("{:.1f} s: {} received{}", core::to_seconds(core::now() - start_),
                                             core::byte_size_text(received_),
                                             is_stopping_ ? "; waiting for the rest, Ctrl-C again gives up" : ""));
    }
    return false;
}

void ReceivedCapture::on_interruption(const std::string& signal) {
    if (start_ == 0 && directory_.replaces_a_capture()) {
        throw core::Error(
            core::formatted("{} came before the recording began, so {} is unchanged", signal, directory_.path()));
    }
    is_stopping_ = true;
}

void ReceivedCapture::keep() {
    if (!is_kept_) {
        directory_.keep();
        is_kept_ = true;
    }
}

void ReceivedCapture::store(Then then) {
    file_.write(pending_, then);
    pending_.clear();
    if (file_.failure()) {
        throw core::Error(*file_.failure());
    }
}

void ReceivedCapture::finish() {
    console_.clear_status();
    if (received_ == 0) {
        throw core::Error("the server ended the capture without sending any data");
    }
    store(Then::end);
    keep();
}

bool ReceivedCapture::cut(const std::exception& cause) {
    console_.clear_status();
    // gatord's data has no closing record, so only an unfinished frame can say that more was to come.
    append_frame_length(pending_, 1);
    file_.write(pending_, Then::end);
    if (first_measurement_ != 0 && dynamic_cast<const ServerError*>(&cause) == nullptr) {
        keep();
    }
    return is_kept_;
}

} // namespace gharial::tools
