#pragma once

namespace gharial::mali {

/// What one capture takes from one source. Making it opens the source, and destroying it undoes that. Trouble after
/// that is a warning and gaps, so that it costs no other source anything.
class Recording {
public:
    Recording() = default;
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    virtual ~Recording() = default;

    virtual void start() {}
    virtual void read() = 0;
    virtual void restate() = 0;
    virtual void stop() {}
};

} // namespace gharial::mali
