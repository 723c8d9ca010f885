#include <gharial/regex/matcher.hpp>

#include <algorithm>

namespace gharial::regex {
namespace {

bool assertion_holds(Operation operation, std::string_view text, std::size_t position) {
    const bool word_before = position > 0 && is_word_byte(text[position - 1]);
    const bool word_after = position < text.size() && is_word_byte(text[position]);
    switch (operation) {
    case Operation::text_start: return position == 0;
    // Nearly every kernel file ends in a newline that nobody thinks of.
    case Operation::text_end: return position == text.size() || text.substr(position) == "\n";
    case Operation::word_start: return !word_before && word_after;
    case Operation::word_end: return word_before && !word_after;
    case Operation::word_edge: return word_before != word_after;
    default: return word_before == word_after;
    }
}

} // namespace

RegexMatcher::RegexMatcher(RegexProgram program)
    : program_(std::move(program)), opening_bytes_(opening_bytes()), reached_at_(program_.steps.size()) {}

/// The bytes at which a match may start. Most of a file can be skipped with it.
ByteSet RegexMatcher::opening_bytes() const {
    ByteSet bytes;
    std::vector<bool> seen(program_.steps.size());
    for (std::vector<int> pending{0}; !pending.empty();) {
        const int index = pending.back();
        pending.pop_back();
        if (seen[index]) {
            continue;
        }
        seen[index] = true;
        switch (const Step step = program_.steps[index]; step.operation) {
        case Operation::accept: return bytes.set();
        case Operation::consume: bytes |= program_.sets[step.argument]; break;
        case Operation::jump: pending.push_back(index + step.argument); break;
        case Operation::prefer_next:
        case Operation::prefer_jump: pending.push_back(index + step.argument); [[fallthrough]];
        default: pending.push_back(index + 1);
        }
    }
    return bytes;
}

/// Takes `path` as far as it goes without a byte. The first path to reach a step keeps it.
void RegexMatcher::extend(std::vector<Path>& paths, Path path, std::string_view text, std::size_t position) {
    const auto postpone = [this](Path other, int step) {
        other.step = step;
        postponed_.push_back(other);
    };
    for (postponed_.push_back(path); !postponed_.empty();) {
        path = postponed_.back();
        postponed_.pop_back();
        for (bool going = true; going && reached_at_[path.step] != position;) {
            reached_at_[path.step] = position;
            const Step step = program_.steps[path.step];
            int distance = 1;
            switch (step.operation) {
            case Operation::consume:
                paths.push_back(path);
                going = false;
                break;
            case Operation::accept:
                if (!best_ || path.start < best_->start || (path.start == best_->start && position > best_end_)) {
                    best_ = path;
                    best_end_ = position;
                }
                going = false;
                break;
            case Operation::prefer_next: postpone(path, path.step + step.argument); break;
            case Operation::prefer_jump: postpone(path, path.step + 1); [[fallthrough]];
            case Operation::jump: distance = step.argument; break;
            case Operation::open_group: path.group_start = position; break;
            case Operation::close_group: path.group_end = position; break;
            default: going = assertion_holds(step.operation, text, position);
            }
            path.step += distance;
        }
    }
}

std::optional<std::string_view> RegexMatcher::search(std::string_view text) {
    std::fill(reached_at_.begin(), reached_at_.end(), std::string_view::npos);
    best_.reset();
    current_.clear();
    for (std::size_t position = 0; !best_ || !current_.empty(); ++position) {
        const auto byte = [&] { return static_cast<unsigned char>(text[position]); };
        while (current_.empty() && position < text.size() && !opening_bytes_[byte()]) {
            ++position;
        }
        if (!best_) {
            extend(current_, {.start = position}, text, position);
        }
        if (position == text.size()) {
            break;
        }
        next_.clear();
        for (Path path : current_) {
            if (program_.sets[program_.steps[path.step].argument][byte()] && !(best_ && path.start > best_->start)) {
                ++path.step;
                extend(next_, path, text, position + 1);
            }
        }
        current_.swap(next_);
    }
    if (!best_) {
        return std::nullopt;
    }
    return text.substr(best_->group_start, best_->group_end - best_->group_start);
}

} // namespace gharial::regex
