#pragma once

#include "core/config/query.hpp"
#include "core/host/registry.hpp"

#include <functional>

namespace gharial::core {

using Printer = std::function<void(std::string_view result)>;

/// Each throws Error. What doctor finds is its result, so a failed check is not one.
void run_list(const Query& query, const Environment& environment, const Session& session, Notes& notes,
              const Printer& print);
void run_doctor(const Query& query, const Environment& environment, const Session& session, Notes& notes,
                const Printer& print);

inline void run_query(const Query& query, const Environment& environment, const Session& session, Notes& notes,
                      const Printer& print) {
    (query.kind == Query::Kind::list ? run_list : run_doctor)(query, environment, session, notes, print);
}

} // namespace gharial::core
