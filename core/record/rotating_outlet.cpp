#include "core/record/rotating_outlet.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/record/directory_outlet.hpp"

namespace gharial::core {

class RotatingOutlet::Part final : public FrameSink {
public:
    Part(RotatingOutlet& owner, const Session& session)
        : owner_(owner), capture_(std::in_place, session, CaptureDirectory::IfTaken::refuse) {}

    void open(const CaptureInfo& info) {
        file_ = &capture_->open(info);
        settled_size_ = bytes_in_capture(capture_->name());
        file_->set_gate([this](std::size_t bytes) { return admit(bytes); });
    }
    void keep() { capture_->begin(); }
    bool is_open() const { return file_ != nullptr; }
    bool has_ended() const { return !capture_; }

    void write(std::string_view frames, Then then) override {
        file_->write(frames, then);
        failure_ = file_->failure();
        owner_.failure_ = owner_.failure_ ? owner_.failure_ : failure_;
        if (then == Then::end) {
            end();
        }
    }
    bool takes_unpacked_perf_data() const override { return file_->takes_unpacked_perf_data(); }
    std::uint64_t size() const override { return settled_size_ + (is_open() ? file_->size() : 0); }
    const std::optional<std::string>& failure() const override { return failure_; }

private:
    std::optional<std::string> admit(std::size_t bytes) {
        if (owner_.make_room(bytes)) {
            return std::nullopt;
        }
        return formatted("the disk cap of {} has no room for {} beside the captures that are open or locked; "
                         "raise --disk-cap{}",
                         byte_size_text(owner_.session_.rotation.disk_cap_bytes), capture_->name(),
                         owner_.session_.compress ? "" : ", or add --compress");
    }

    void end() {
        std::string path = capture_->name();
        settled_size_ = size();
        file_ = nullptr;
        capture_.reset();
        owner_.console_.say(formatted("wrote {} ({})", path, byte_size_text(size())));
        owner_.series_.add(std::move(path));
    }

    RotatingOutlet& owner_;
    std::optional<DirectoryOutlet> capture_;
    DataFile* file_ = nullptr;
    std::uint64_t settled_size_ = 0; ///< of all but an open data file
    std::optional<std::string> failure_;
};

RotatingOutlet::RotatingOutlet(const Session& session, bool may_go_on, Console& console)
    : session_(session), console_(console), series_(session.output, session.images, may_go_on, console) {}

RotatingOutlet::~RotatingOutlet() = default;

FrameSink& RotatingOutlet::open(const CaptureInfo& info) {
    parts_.remove_if([](const Part& part) { return part.has_ended(); });
    try {
        Session session = session_;
        session.output = series_.take_next_path();
        make_room(2 * info.events_xml.size()); // the other documents are far smaller
        Part& part = parts_.emplace_back(*this, session);
        part.open(info);
        if (info.has_off_cpu && !has_begun_) {
            console_.warn("a wait off the CPU counts only until the end of the capture in which it begins");
        }
        if (has_begun_) {
            part.keep();
        }
        return part;
    } catch (const Error& error) {
        failure_ = error.what();
        throw;
    }
}

void RotatingOutlet::begin() {
    parts_.front().keep();
    has_begun_ = true;
}

std::uint64_t RotatingOutlet::open_bytes() const {
    std::uint64_t total = 0;
    for (const Part& part : parts_) {
        total += part.is_open() ? part.size() : 0;
    }
    return total;
}

bool RotatingOutlet::make_room(std::uint64_t bytes) {
    const std::uint64_t needed = open_bytes() + bytes;
    if (needed > session_.rotation.disk_cap_bytes) {
        return false;
    }
    // A recording that may yet be refused removes nothing.
    return !has_begun_ || series_.shrink_to(session_.rotation.disk_cap_bytes - needed);
}

} // namespace gharial::core
