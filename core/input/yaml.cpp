#include "core/input/yaml.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

namespace gharial::core {
namespace {

// Text copied from a web page or a chat brings it, and it looks like a space.
constexpr std::string_view no_break_space = "\xc2\xa0";
constexpr std::string_view no_break_space_fix = "the line holds a no-break space (U+00A0); use a plain space";

Error too_deep(const Origin& origin) {
    return {origin, formatted("the YAML is nested deeper than the limit of {}", deepest_yaml)};
}

/// Builds from the parser's events, so that a limit stops the work where it is passed.
class YamlBuilder : public YAML::EventHandler {
public:
    explicit YamlBuilder(std::string source) : source_(std::move(source)) {}

    YamlNode::Child take_root() { return std::move(root_); }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (std::exchange(started_, true)) {
            refuse(mark.line + 1, "a second YAML document, or text after the first; a file holds one");
        }
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add_leaf({}, mark.line + 1, anchor); }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        check_tag(tag, mark.line + 1);
        if (value.find('\0') != std::string::npos) {
            refuse(mark.line + 1, formatted("{} holds a zero byte; remove it", in_quotes(value)));
        }
        add_leaf({.kind = YamlNode::Kind::text, .text = value}, mark.line + 1, anchor);
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) {
            refuse(mark.line + 1, "an alias stands inside its own anchor");
        }
        count(found->second.size, mark.line + 1);
        attach(found->second, mark.line + 1, YAML::NullAnchor);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(YamlNode::Kind::list, tag, mark.line + 1, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(YamlNode::Kind::map, tag, mark.line + 1, anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Built {
        std::shared_ptr<const YamlNode> node;
        std::size_t size = 0; ///< about the bytes that it would take without aliases
        int height = 0;
    };
    struct Open {
        YamlNode node;
        int line = 0;
        YAML::anchor_t anchor = YAML::NullAnchor;
        std::size_t size_before = 0;
        int height = 1;
        bool awaits_value = false;
        std::map<std::string, int> key_lines;
    };

    [[noreturn]] void refuse(int line, std::string_view message) const { throw Error({source_, line}, message); }

    void check_tag(const std::string& tag, int line) const {
        if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,")) {
            refuse(line,
                   formatted("{} is a YAML tag, which means nothing here; put the value in quotes", in_quotes(tag)));
        }
    }

    void count(std::size_t size, int line) {
        size_ += size;
        if (size_ > largest_yaml) {
            refuse(line, formatted("aliases expand the YAML past the limit of {} MiB", largest_yaml >> 20));
        }
    }

    void add_leaf(YamlNode node, int line, YAML::anchor_t anchor) {
        const std::size_t size = std::max<std::size_t>(node.text.size(), 1);
        count(size, line);
        attach({std::make_shared<const YamlNode>(std::move(node)), size}, line, anchor);
    }

    void open(YamlNode::Kind kind, const std::string& tag, int line, YAML::anchor_t anchor) {
        check_tag(tag, line);
        if (open_.size() == deepest_yaml) {
            throw too_deep({source_, line});
        }
        open_.push_back({.node = {.kind = kind}, .line = line, .anchor = anchor, .size_before = size_});
        count(1, line);
    }

    void close() {
        Open done = std::move(open_.back());
        open_.pop_back();
        if (done.key_lines.contains("<<")) {
            apply_merge_key(done);
        }
        attach({std::make_shared<const YamlNode>(std::move(done.node)), size_ - done.size_before, done.height},
               done.line, done.anchor);
    }

    void apply_merge_key(Open& map) const {
        std::vector<YamlNode::Child>& entries = map.node.children;
        const auto place = std::find_if(entries.begin(), entries.end(), [](auto& entry) { return entry.key == "<<"; });
        const YamlNode::Child merged = *place;
        entries.erase(place);
        const bool is_list = merged.node->kind == YamlNode::Kind::list;
        for (const YamlNode::Child& other : is_list ? merged.node->children : std::vector{merged}) {
            if (other.node->kind != YamlNode::Kind::map) {
                refuse(merged.line, "<< takes keys with values, as in <<: *defaults");
            }
            for (const YamlNode::Child& entry : other.node->children) {
                if (map.key_lines.emplace(entry.key, entry.line).second) {
                    entries.push_back(entry);
                }
            }
        }
    }

    void attach(const Built& built, int line, YAML::anchor_t anchor) {
        if (static_cast<int>(open_.size()) + built.height > deepest_yaml) {
            throw too_deep({source_, line});
        }
        if (anchor != YAML::NullAnchor) {
            anchors_[anchor] = built;
        }
        if (open_.empty()) {
            root_ = {.line = line, .node = built.node};
            return;
        }
        Open& parent = open_.back();
        parent.height = std::max(parent.height, built.height + 1);
        if (parent.node.kind == YamlNode::Kind::list) {
            // The parser places a missing value at whatever follows it.
            const bool is_missing = built.node->kind == YamlNode::Kind::nothing;
            parent.node.children.push_back({.line = is_missing ? parent.line : line, .node = built.node});
        } else if (std::exchange(parent.awaits_value, false)) {
            parent.node.children.back().node = built.node;
        } else {
            add_key(parent, *built.node, line);
        }
    }

    void add_key(Open& map, const YamlNode& key, int line) const {
        if (key.kind != YamlNode::Kind::text) {
            refuse(line, "a key must be a name");
        }
        if (key.text.find(no_break_space) != std::string::npos) {
            refuse(line, no_break_space_fix);
        }
        const auto [first, is_new] = map.key_lines.emplace(lower_case(key.text), line);
        if (!is_new) {
            refuse(line, formatted("the key {} is already on line {}; keep one", in_quotes(key.text), first->second));
        }
        map.node.children.push_back({.key = first->first, .line = line});
        map.awaits_value = true;
    }

    std::string source_;
    bool started_ = false;
    std::size_t size_ = 0;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, Built> anchors_;
    YamlNode::Child root_{.node = std::make_shared<const YamlNode>()};
};

/// The parser's scanner holds every open bracket before the first event, at hundreds of bytes each. Brackets in text
/// count here too, so the bound is loose.
void check_open_brackets(std::string_view text, const std::string& source) {
    constexpr int most_open = 10'000;
    int line = 1;
    int open = 0;
    for (const char letter : text) {
        line += letter == '\n' ? 1 : 0;
        open += letter == '[' || letter == '{' ? 1 : 0;
        open -= open > 0 && (letter == ']' || letter == '}') ? 1 : 0;
        if (open > most_open) {
            throw too_deep({source, line});
        }
    }
}

std::string explain(const YAML::Exception& error, std::string_view line) {
    if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
        return "the line is indented with a tab; use spaces";
    }
    if (line.starts_with("```")) {
        return "the line is a Markdown fence; remove it";
    }
    if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
        return "a quote is still open at the end of the file";
    }
    if (error.msg.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR)) {
        return "* starts an alias, and no anchor has its name; put a glob in quotes";
    }
    return printable(error.msg);
}

Error syntax_error(const YAML::Exception& error, std::string_view text, const std::string& source) {
    int number = 0;
    std::string_view line;
    while (number <= error.mark.line && !text.empty()) {
        line = take_line(text);
        ++number;
        // After a colon it joins the line to the next, where the parser then fails.
        if (number >= error.mark.line && line.find(no_break_space) != std::string_view::npos) {
            return {{source, number}, no_break_space_fix};
        }
    }
    return {{source, number}, "this is not valid YAML: " + explain(error, line)};
}

} // namespace

YamlNode::Child parse_yaml(const std::string& text, const std::string& source) {
    if (text.size() > largest_yaml) {
        throw Error({source}, formatted("the file is larger than the limit of {} MiB for YAML", largest_yaml >> 20));
    }
    check_open_brackets(text, source);
    // yaml-cpp misses an open quote when a line break ends the file, so a comment ends it.
    std::istringstream stream(text + (text.ends_with('\n') ? "#" : "\n#"));
    YamlBuilder builder(source);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& error) {
        throw syntax_error(error, text, source);
    }
    return builder.take_root();
}

} // namespace gharial::core
