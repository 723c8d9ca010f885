#pragma once

#include <gharial/testing/fake_host.hpp>

namespace gharial::testing {

/// The <event> whose `counter` is `name`. A test needs no XML library for this, which does not check the XML either:
/// `gharial plugin check` does.
std::optional<Counter> find_event(const std::vector<Document>& documents, const std::string& name);

} // namespace gharial::testing
