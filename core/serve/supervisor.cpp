#include "core/serve/supervisor.hpp"

namespace gharial::core {

bool Supervisor::ask(Errand errand, std::string_view body) {
    if (!line_) {
        return true;
    }
    line_->queue(errand, body);
    for (;;) {
        line_->send_some();
        if (const auto answer = line_->take_message()) {
            return answer->type != 0;
        }
        if (line_->has_input_ended()) {
            return false;
        }
        line_->wait(never, true);
    }
}

} // namespace gharial::core
