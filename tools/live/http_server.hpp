#pragma once

#include "core/base/unique_fd.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace gharial::tools {

/// Serves /metrics from a thread of its own. Each connection has a deadline, and in a crowd the oldest makes way.
class HttpServer {
public:
    /// `page` is called on that thread. Throws Error.
    HttpServer(const std::vector<core::UniqueFd>& listeners, std::function<std::string()> page);
    ~HttpServer();

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

} // namespace gharial::tools
