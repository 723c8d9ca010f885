#include "tools/annotate/annotations.hpp"

namespace gharial::tools {

std::string_view image_format(std::string_view image) {
    using namespace std::string_view_literals;
    constexpr std::pair<std::string_view, std::string_view> signatures[] = {
        {"\x89PNG\r\n\x1a\n", "png"}, {"\xff\xd8\xff", "jpeg"}, {"GIF87a", "gif"},  {"GIF89a", "gif"}, {"BM", "bmp"},
        {"\0\0\1\0"sv, "ico"},        {"II*\0"sv, "tiff"},      {"MM\0*"sv, "tiff"}};
    for (const auto& [signature, format] : signatures) {
        if (image.starts_with(signature)) {
            return format;
        }
    }
    if (image.size() >= 12 && image.starts_with("RIFF") && image.substr(8, 4) == "WEBP") {
        return "webp";
    }
    const bool is_pnm = image.size() > 2 && image[0] == 'P' && image[1] >= '1' && image[1] <= '6' &&
                        " \t\r\n"sv.find(image[2]) != std::string_view::npos;
    return is_pnm ? "pnm" : "unknown";
}

} // namespace gharial::tools
