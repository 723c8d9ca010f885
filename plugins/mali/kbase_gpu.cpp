#include "plugins/mali/kbase_gpu.hpp"

#include <bit>
#include <cinttypes>
#include <cstdio>

namespace gharial::mali {
namespace {

std::string in_hex(std::uint64_t value) {
    char text[24];
    std::snprintf(text, sizeof text, "0x%04" PRIx64, value);
    return text;
}

} // namespace

std::string KbaseGpu::summary() const {
    return product->title + ", id " + in_hex(properties.raw_id) + ", " +
           std::to_string(std::popcount(properties.core_mask)) + " shader cores (mask " + in_hex(properties.core_mask) +
           "), kbase " + version.dialect_name() + " " + version.number();
}

std::string kbase_path(unsigned number) {
    return "/dev/mali" + std::to_string(number);
}

KbaseGpu identify_gpu(const Host& host, const Tables& tables, unsigned number, File file) {
    const KbaseDevice device(host, tables, std::move(file));
    KbaseGpu gpu{number, device.version(), device.properties()};
    const std::string code = in_hex(gpu.properties.product_code());
    const auto product = tables.products.find(gpu.properties.product_code());
    if (product == tables.products.end()) {
        throw Trouble("its GPU id is " + in_hex(gpu.properties.raw_id) + ", and no table has the product " + code +
                      "; add `product " + code + " NAME LAYOUT TITLE` to a .mali file in /etc/gharial/events");
    }
    const auto layout = tables.layouts.find(product->second.layout);
    if (layout == tables.layouts.end()) {
        throw Trouble("it is a " + product->second.title + " (id " + in_hex(gpu.properties.raw_id) +
                      "), whose counters no table has; add `layout " + product->second.layout +
                      "` to a .mali file in /etc/gharial/events");
    }
    gpu.product = &product->second;
    gpu.layout = &layout->second;
    gpu.clock = find_kbase_clock(host, gpu.name());
    return gpu;
}

} // namespace gharial::mali
