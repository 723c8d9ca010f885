#pragma once

#include "plugins/system/figures.hpp"

#include <memory>

namespace gharial::system {

std::unique_ptr<Figures> memory_figures(const Host& host);
std::unique_ptr<Figures> network_figures(const Host& host);
std::unique_ptr<Figures> disk_figures(const Host& host);
std::unique_ptr<Figures> cpu_figures(const Host& host);
std::unique_ptr<Figures> load_figures(const Host& host);
/// `resource` is cpu, memory or io.
std::unique_ptr<Figures> pressure_figures(const Host& host, const std::string& resource);
std::unique_ptr<Figures> process_figures(const Host& host);

} // namespace gharial::system
