#include <gharial/annotate_wire/message.hpp>

#include <algorithm>
#include <utility>

namespace gharial::annotate_wire {
namespace {

/// After a fault every field is empty, so a caller need ask only once, at the end.
class Fields {
public:
    explicit Fields(std::string_view body) : rest_(body) {}

    bool fitted_exactly() const { return !has_failed_ && rest_.empty(); }

    std::int64_t wide() { return packed(64); }
    std::int32_t number() { return static_cast<std::int32_t>(packed(32)); }

    /// Of items that take at least a byte each.
    std::size_t count() {
        const auto value = static_cast<std::uint32_t>(number());
        if (value > rest_.size()) {
            fail();
            return 0;
        }
        return value;
    }

    Colour colour() {
        constexpr unsigned first_with_rgb = 5;
        const std::string_view bytes = take(4);
        const auto byte = [&](int place) { return std::uint32_t{static_cast<unsigned char>(bytes[place])}; };
        if (bytes.empty() || byte(3) < first_with_rgb) {
            return std::nullopt;
        }
        return byte(0) << 16U | byte(1) << 8U | byte(2);
    }

    std::string_view terminated() {
        const std::string_view text = take(rest_.find('\0'));
        take(1);
        return text;
    }

    std::string_view rest() { return std::exchange(rest_, {}); }

private:
    void fail() {
        has_failed_ = true;
        rest_ = {};
    }

    std::string_view take(std::size_t size) {
        if (size > rest_.size()) {
            fail();
            return {};
        }
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    /// Signed LEB128.
    std::int64_t packed(unsigned bits) {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < bits && !rest_.empty(); shift += 7) {
            const auto byte = static_cast<unsigned char>(rest_.front());
            rest_.remove_prefix(1);
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) {
                const bool is_negative = (byte & 0x40U) != 0 && shift + 7 < 64;
                return static_cast<std::int64_t>(is_negative ? value | ~std::uint64_t{0} << (shift + 7) : value);
            }
        }
        fail();
        return 0;
    }

    std::string_view rest_;
    bool has_failed_ = false;
};

void read_counter(Fields& fields, Message& message) {
    Counter& counter = message.counter;
    message.id = fields.number();
    counter.per_cpu = fields.number() != 0;
    counter.value_class = fields.number();
    fields.number(); // display
    counter.divisor = std::max(static_cast<std::uint32_t>(fields.number()), 1U);
    for (int style = 0; style < 5; ++style) {
        fields.number(); // how Streamline should draw it
    }
    const std::size_t activities = fields.count();
    counter.cores = fields.number();
    message.colour = fields.colour();
    for (std::size_t place = 0; place < activities; ++place) {
        counter.activities.push_back({fields.terminated(), fields.colour()});
    }
    counter.title = fields.terminated();
    counter.name = fields.terminated();
    counter.units = fields.terminated();
}

void read_dependencies(Fields& fields, Message& message) {
    const std::int32_t primary = fields.number();
    if (primary != no_id) {
        message.dependencies.push_back(primary);
    }
    for (std::size_t left = fields.count(); left > 0; --left) {
        if (const std::int32_t job = fields.number(); job != primary && job != no_id) {
            message.dependencies.push_back(job);
        }
    }
}

/// A letter for each field: time, id, parent, view, core, thread, value, activity, colour, dependencies, a
/// terminated text, the rest as text, the rest as an image, and a counter's many.
std::string_view layout_of(Type type) {
    switch (type) {
    case Type::text: return "tiT";
    case Type::coloured_text: return "tiCT";
    case Type::channel_name: return "tipT";
    case Type::group_name: return "tiT";
    case Type::image: return "tzI";
    case Type::marker: return "tT";
    case Type::coloured_marker: return "tCT";
    case Type::counter: return "#T";
    case Type::counter_value: return "tciV";
    case Type::activity_switch: return "tciah";
    case Type::track: return "vipT";
    case Type::job: return "viptVCDT";
    case Type::view_name: return "vT";
    case Type::job_start: return "viptCT";
    case Type::job_dependencies: return "vitD";
    case Type::job_stop: return "vit";
    }
    return {};
}

void read_field(char letter, Fields& fields, Message& message) {
    switch (letter) {
    case 't': message.time = fields.wide(); break;
    case 'i': message.id = fields.number(); break;
    case 'p': message.parent = fields.number(); break;
    case 'v': message.view = fields.number(); break;
    case 'c': message.core = fields.number(); break;
    case 'h': message.tid = fields.number(); break;
    case 'V': message.value = fields.wide(); break;
    case 'a': message.value = fields.number(); break;
    case 'C': message.colour = fields.colour(); break;
    case 'D': read_dependencies(fields, message); break;
    case 'z': message.text = fields.terminated(); break;
    case 'T': message.text = fields.rest(); break;
    case 'I': message.image = fields.rest(); break;
    default: read_counter(fields, message);
    }
}

} // namespace

std::optional<Message> decode(std::uint8_t type, std::string_view body) {
    std::optional<Message> message(std::in_place);
    message->type = static_cast<Type>(type);
    const std::string_view layout = layout_of(message->type);
    Fields fields(body);
    for (const char letter : layout) {
        read_field(letter, fields, *message);
    }
    if (layout.empty() || !fields.fitted_exactly()) {
        message.reset();
    }
    return message;
}

} // namespace gharial::annotate_wire
