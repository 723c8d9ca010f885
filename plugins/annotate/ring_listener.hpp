#pragma once

#include "plugins/annotate/handle.hpp"

#include <string>

namespace gharial::annotate {

/// This capture's socket, in the folder that programs search. Each capture has its own, so none is ever busy.
class RingListener {
public:
    /// Throws std::runtime_error.
    RingListener();
    RingListener(const RingListener&) = delete;
    RingListener& operator=(const RingListener&) = delete;
    ~RingListener() { hide(); }

    const std::string& folder() const { return folder_path_; }
    const Handle& socket() const { return socket_; }

    /// Programs find it only between these two.
    void show();
    void hide();

private:
    std::string folder_path_;
    Handle folder_;
    Handle socket_;
    std::string name_;
};

} // namespace gharial::annotate
