#include "plugins/mali/tables.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <array>

namespace gharial::mali {
namespace {

class TableReader {
public:
    explicit TableReader(Tables& tables) : tables_(tables) {}

    void read_line(std::string_view line) {
        using Handler = void (TableReader::*)();
        static constexpr std::pair<std::string_view, Handler> handlers[] = {
            {"product", &TableReader::read_product},
            {"layout", &TableReader::read_layout},
            {"block", &TableReader::read_block},
            {"without", &TableReader::read_without},
            {"chart", &TableReader::read_chart},
            {"label", &TableReader::read_label},
            {"derive", &TableReader::read_derive},
            {"default", &TableReader::read_default},
            {"drm", &TableReader::read_drm},
            {"interface", &TableReader::read_interface},
            {"substitute", &TableReader::read_substitute}};
        rest_ = trim(take_until(line, '#'));
        if (rest_.empty()) {
            return;
        }
        if (rest_.front() >= '0' && rest_.front() <= '9') {
            read_counter();
        } else {
            const std::string keyword = word("a keyword");
            const auto* found = std::find_if(std::begin(handlers), std::end(handlers),
                                             [&](const auto& handler) { return handler.first == keyword; });
            if (found == std::end(handlers)) {
                refuse(keyword, "an index, product, layout, block, without, chart, label, derive, substitute, default, "
                                "drm or interface");
            }
            (this->*found->second)();
        }
        if (!at_end()) {
            refuse(trim(rest_), "the end of the line");
        }
    }

private:
    [[noreturn]] static void refuse(std::string_view found, const std::string& expected) {
        constexpr std::size_t longest = 60;
        throw std::runtime_error("expected " + expected +
                                 (found.empty() ? "" : ", not '" + std::string(found.substr(0, longest)) + "'"));
    }

    bool at_end() const { return trim(rest_).empty(); }

    std::string word(const std::string& what) {
        const std::string_view found = take_word(rest_);
        if (found.empty()) {
            refuse(found, what);
        }
        return std::string(found);
    }

    /// One that can be a part of a counter's name.
    std::string name(const std::string& what) {
        constexpr std::size_t longest = 100;
        std::string found = word(what);
        const auto is_plain = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) != 0 || c == '_'); };
        if (found.size() > longest || !std::all_of(found.begin(), found.end(), is_plain)) {
            refuse(found, what + " of up to 100 letters, digits and _");
        }
        return found;
    }

    std::uint64_t number(const std::string& what, std::uint64_t least, std::uint64_t most) {
        const std::string_view found = take_word(rest_);
        const auto value = to_unsigned(found, 0);
        if (!value || *value < least || *value > most) {
            refuse(found, what + " from " + std::to_string(least) + " to " + std::to_string(most));
        }
        return *value;
    }

    std::string text(const std::string& what, char end = '\n') {
        const std::string_view found = trim(take_until(rest_, end));
        if (found.empty()) {
            refuse(found, what);
        }
        return std::string(found);
    }

    /// Whether the line goes on, which it may only do with this word.
    bool goes_on_with(const std::string& keyword) {
        const std::string_view found = take_word(rest_);
        if (!found.empty() && found != keyword) {
            refuse(found, "'" + keyword + "' or the end of the line");
        }
        return !found.empty();
    }

    Layout& layout() const {
        if (layout_ == nullptr) {
            refuse({}, "a `layout` line before this one");
        }
        return *layout_;
    }

    void read_product() {
        const std::uint64_t code = number("a product code", 1, UINT32_MAX);
        tables_.products[code] = {name("the product's name"), word("its layout"), text("its title")};
    }

    void read_layout() {
        const std::string own = word("the layout's name");
        Layout start;
        if (goes_on_with("extends")) {
            const std::string base = word("an earlier layout");
            if (!tables_.layouts.contains(base)) {
                refuse(base, "an earlier layout");
            }
            start = tables_.layouts[base];
        }
        layout_ = &(tables_.layouts[own] = std::move(start));
        block_.reset();
    }

    void read_block() {
        constexpr std::array<std::string_view, block_kinds> names{"front-end", "tiler", "memory", "shader"};
        const std::string_view found = take_word(rest_);
        const auto* place = std::find(names.begin(), names.end(), found);
        if (place == names.end()) {
            refuse(found, "front-end, tiler, memory or shader");
        }
        block_ = static_cast<Block>(place - names.begin());
    }

    void read_counter() {
        Layout& counters = layout();
        if (!block_) {
            refuse({}, "a `block` line before this one");
        }
        HardwareCounter added{.block = *block_};
        added.index = number("an index", header_values, most_block_values - 1);
        added.name = name("a counter's name");
        added.shift = goes_on_with("shift") ? number("a shift", 0, 31) : 0;
        std::erase_if(counters, [&](const HardwareCounter& old) {
            return (old.block == added.block && old.index == added.index) || old.name == added.name;
        });
        counters.push_back(std::move(added));
    }

    void read_without() {
        while (!at_end()) {
            const std::string gone = name("a counter's name");
            if (std::erase_if(layout(), [&](const HardwareCounter& old) { return old.name == gone; }) == 0) {
                refuse(gone, "a counter of this layout");
            }
        }
    }

    void read_chart() { chart_ = text("the chart's title"); }

    void read_label() {
        const std::string counter = name("a counter's name");
        tables_.labels[counter] = {chart_, word("its units"), text("its label")};
    }

    void read_derive() {
        tables_.derivations.push_back(
            {name("a counter's name"), {chart_, word("its units"), text("its label", '=')}, text("= and its formula")});
    }

    void read_substitute() {
        const std::string layout_name = word("an earlier layout");
        if (!tables_.layouts.contains(layout_name)) {
            refuse(layout_name, "an earlier layout");
        }
        const std::string replaced = name("the name in formulas");
        tables_.substitutes[{layout_name, replaced}] = name("the counter to read in its place");
    }

    void read_default() {
        while (!at_end()) {
            tables_.defaults.insert(name("a counter's name"));
        }
    }

    void read_drm() {
        const std::string driver = word("a driver's name");
        const std::string_view answer = take_word(rest_);
        if (answer != "yes" && answer != "no" && answer != "profiling") {
            refuse(answer, "yes, no or profiling");
        }
        tables_.drm_drivers[driver] = {answer != "no", answer == "profiling" ? number("a mask", 1, UINT32_MAX) : 0};
    }

    void read_interface() {
        const std::string found = word("an interface");
        if (found != "legacy" && found != "jm" && found != "csf" && found != "vinstr" && found != "prfcnt") {
            refuse(found, "legacy, jm, csf, vinstr or prfcnt");
        }
        tables_.newest_versions[found] = number("a version", 0, UINT16_MAX);
    }

    Tables& tables_;
    std::string_view rest_;
    Layout* layout_ = nullptr;
    std::optional<Block> block_;
    std::string chart_ = "Mali";
};

} // namespace

void Tables::add(std::string_view text, const std::string& origin) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    TableReader reader(*this);
    for (int line = 1; !text.empty(); ++line) {
        try {
            reader.read_line(take_line(text));
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(origin + ":" + std::to_string(line) + ": " + error.what());
        }
    }
}

} // namespace gharial::mali
