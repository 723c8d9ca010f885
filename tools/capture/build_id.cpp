#include "tools/capture/build_id.hpp"

#include "core/base/format.hpp"

namespace gharial::tools {

std::string hexadecimal(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        text += core::formatted("{:02x}", static_cast<unsigned char>(byte));
    }
    return text;
}

bool same_build_id(std::string_view recorded, std::string_view actual) {
    return recorded == actual || (recorded.size() == longest_recorded_build_id && actual.starts_with(recorded));
}

} // namespace gharial::tools
