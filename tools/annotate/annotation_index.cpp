#include "tools/annotate/annotation_index.hpp"

#include "core/base/format.hpp"

namespace gharial::tools {
namespace {

using WireType = annotate_wire::Type;

AnnotationIndex::Counter counter_defined_by(const annotate_wire::Message& message) {
    using Wire = annotate_wire::Counter;
    const Wire& given = message.counter;
    const std::string_view value_class = given.value_class == Wire::delta      ? "delta"
                                         : given.value_class == Wire::incident ? "incident"
                                                                               : "absolute";
    AnnotationIndex::Counter counter{annotated_counter_label(given.title, given.name, given.units, value_class),
                                     given.value_class == Wire::activity, given.per_cpu || given.cores > 1};
    counter.label.multiplier = 1.0 / given.divisor;
    counter.label.description = shortened_name(message.text);
    counter.label.per_cpu = given.per_cpu;
    for (const Wire::Activity& activity : given.activities) {
        counter.activities.emplace_back(shortened_name(activity.name), activity.colour);
    }
    return counter;
}

} // namespace

std::string_view shortened_name(std::string_view name) {
    return name.substr(0, 1024);
}

CounterLabel annotated_counter_label(std::string_view title, std::string_view name, std::string_view units,
                                     std::string_view value_class) {
    return {.name = core::formatted("{}: {}", shortened_name(title), shortened_name(name)),
            .title = std::string(shortened_name(title)),
            .label = std::string(shortened_name(name)),
            .units = std::string(shortened_name(units)),
            .value_class = std::string(value_class)};
}

bool AnnotationIndex::wants(WireType type) const {
    return annotate_wire::is_definition(type) || type == WireType::job_dependencies;
}

bool AnnotationIndex::has_room(std::int32_t pid, std::size_t bytes) {
    constexpr std::size_t most_of_process = std::size_t{128} << 20;
    constexpr std::size_t most = std::size_t{512} << 20;
    std::size_t& own = bytes_by_process_[pid];
    if (own + bytes > most_of_process || bytes_ + bytes > most) {
        ++left_out_;
        return false;
    }
    own += bytes;
    bytes_ += bytes;
    return true;
}

void AnnotationIndex::on_message(const annotate_wire::Hello& from, const annotate_wire::Message& message) {
    constexpr std::size_t overhead = 128;
    if (message.type == WireType::job_dependencies) {
        if (has_room(from.pid, overhead + message.dependencies.size() * sizeof(std::int32_t))) {
            dependencies_[{from.pid, message.view, message.id}][message.time.value_or(0)] = message.dependencies;
        }
    } else if (message.type == WireType::counter) {
        const CounterId id = counter_id(from, message.id);
        const auto known = counters_.find(id);
        const std::size_t activities = message.counter.activities.size();
        const bool is_no_larger = known != counters_.end() && activities <= known->second.activities.size();
        if (is_no_larger || has_room(from.pid, overhead * (16 + activities))) {
            counters_[id] = counter_defined_by(message);
        }
    } else {
        const bool is_threads = message.type == WireType::channel_name || message.type == WireType::group_name;
        const NameKey key{message.type, from.pid, is_threads ? from.tid : message.view, message.id};
        const std::string_view name = shortened_name(message.text);
        if (names_.contains(key) || has_room(from.pid, overhead + name.size())) {
            names_[key] = {std::string(name), message.parent};
        }
    }
}

const AnnotationIndex::Named* AnnotationIndex::find(const NameKey& key) const {
    const auto found = names_.find(key);
    return found != names_.end() ? &found->second : nullptr;
}

std::string AnnotationIndex::channel_name(Task task, std::int32_t channel) const {
    const Named* named = find({WireType::channel_name, task.pid, task.tid, channel});
    const Named* group = named != nullptr ? find({WireType::group_name, task.pid, task.tid, named->parent}) : nullptr;
    const std::string name = named != nullptr && !named->name.empty()
                                 ? named->name
                                 : core::formatted("channel {}", static_cast<std::uint32_t>(channel));
    return group != nullptr && !group->name.empty() ? group->name + ": " + name : name;
}

std::string AnnotationIndex::track_name(std::int32_t pid, std::int32_t view, std::int32_t track) const {
    constexpr int deepest = 8; // tracks may name each other as parents
    std::string path;
    for (int depth = 0; depth < deepest; ++depth) {
        const Named* named = find({WireType::track, pid, view, track});
        path.insert(0, depth == 0 ? "" : " / ");
        path.insert(0, named != nullptr ? named->name : core::formatted("track {}", static_cast<std::uint32_t>(track)));
        if (named == nullptr || named->parent == annotate_wire::no_id || named->parent == 0 || named->parent == track) {
            break;
        }
        track = named->parent;
    }
    const Named* title = find({WireType::view_name, pid, view, 0});
    return (title != nullptr ? title->name : core::formatted("view {}", static_cast<std::uint32_t>(view))) + ": " +
           path;
}

// An id may be used again, so the latest before the job's end is its own.
const std::vector<std::int32_t>* AnnotationIndex::dependencies(const JobId& job, std::int64_t end) const {
    const auto given = dependencies_.find(job);
    if (given == dependencies_.end()) {
        return nullptr;
    }
    const auto later = given->second.upper_bound(end);
    return &(later == given->second.begin() ? later : std::prev(later))->second;
}

std::optional<Time> AnnotationIndex::exit_after(std::int32_t tid, Time time) const {
    const auto exit = exits_.lower_bound({tid, time});
    return exit != exits_.end() && exit->first == tid ? std::optional(exit->second) : std::nullopt;
}

} // namespace gharial::tools
