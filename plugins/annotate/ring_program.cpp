#include "plugins/annotate/ring_program.hpp"

#include <algorithm>

namespace gharial::annotate {

RingProgram::State RingProgram::read(SharedMemory::Buffer& buffer, bool keeps_to_rate) {
    constexpr std::size_t bytes_in_a_turn = std::size_t{256} << 10;
    look_at_heads();
    process_.latest = process_.context.host.now();
    process_.allowances.credit(*process_.allowance, process_.latest);
    process_.ids.expect_new_threads();

    std::size_t spent = 0;
    for (std::size_t empty_rings = 0; memory_.has_seat();) {
        const bool has_definitions = definitions_read_ < definitions_end_;
        if (!has_definitions && empty_rings == rings_.size()) {
            return State::idle;
        }
        if (!has_definitions && rings_[next_ring_].head == rings_[next_ring_].tail) {
            ++empty_rings;
        } else if (keeps_to_rate && process_.allowance->credit <= 0) {
            was_held_ = true;
            return State::held;
        } else if (spent >= bytes_in_a_turn) {
            return State::busy;
        } else if (has_definitions) {
            spent += read_definitions(buffer);
            continue;
        } else {
            spent += read_ring(rings_[next_ring_], buffer);
            if (memory_.has_seat()) {
                memory_.set_tail(next_ring_, rings_[next_ring_].tail);
            }
            empty_rings = 0;
        }
        next_ring_ = (next_ring_ + 1) % rings_.size();
    }
    process_.lose("it went on without this recorder, which was too slow to answer it");
    return State::gone;
}

void RingProgram::look_at_heads() {
    if (is_frozen_ || !memory_.has_seat()) {
        return;
    }
    for (const std::uint32_t count = memory_.ring_count(); rings_.size() < count;) {
        const SharedMemory::Ring ring = memory_.ring(rings_.size());
        rings_.push_back({ring, RingThread(process_), ring.tail});
    }
    for (std::uint32_t index = 0; index < rings_.size(); ++index) {
        Ring& ring = rings_[index];
        const std::uint32_t head = memory_.head(index);
        const bool is_bad = ring.size == 0 || head - ring.tail > ring.size || head % 8 != 0;
        ring.head = is_bad ? ring.head : head;
        if (!std::exchange(ring.has_bad_head, is_bad) && is_bad) {
            process_.lose_to_damage();
        }
    }
    // After the heads, so that it covers all that their data needs.
    definitions_end_ = std::max(definitions_end_, memory_.definition_bytes());
    count_losses();
}

void RingProgram::count_losses() {
    const std::uint32_t total = memory_.lost();
    const std::uint32_t fresh = total - std::exchange(lost_, total);
    if (fresh > INT32_MAX) {
        process_.lose_to_damage();
    } else if (fresh != 0) {
        process_.lose(was_held_ ? "it writes more than annotate.program_rate_kib a second"
                                : "a thread's buffer was full; GHARIAL_ANNOTATE_BUFFER=16M gives it a larger one");
        process_.context.host.gaps(&gharial_host_gaps::lost, fresh - 1);
    }
}

std::size_t RingProgram::read_definitions(SharedMemory::Buffer& buffer) {
    const std::string_view bytes =
        memory_.copy(GHARIAL_LINK_CONTROL_BYTES + definitions_read_, definitions_end_ - definitions_read_, buffer);
    std::size_t used = 0;
    while (const auto record = first_record(bytes.substr(used))) {
        definitions_.take_definition(*record);
        used += record->stored.size();
    }
    process_.sampler.flush();
    if (used == 0) {
        process_.lose_to_damage();
    }
    definitions_read_ = used != 0 ? definitions_read_ + used : definitions_end_;
    return bytes.size();
}

std::size_t RingProgram::read_ring(Ring& ring, SharedMemory::Buffer& buffer) {
    constexpr std::size_t cost_of_copy = 1024;
    const std::uint32_t unread = ring.head - ring.tail;
    const std::uint32_t place = ring.tail & (ring.size - 1);
    const std::uint32_t to_end = ring.size - place;
    const std::string_view bytes = memory_.copy(ring.offset + place, std::min(unread, to_end), buffer);
    std::size_t used = 0;
    while (const auto record = first_record(bytes.substr(used))) {
        if (record->header.kind == GHARIAL_RECORD_WRAP) {
            used = to_end <= unread ? to_end : used;
            break;
        }
        ring.thread.take(*record);
        used += record->stored.size();
    }
    process_.sampler.flush();
    // A buffer holds the longest record, so only damage stops the first. The next sound one begins at the head.
    if (used == 0) {
        process_.lose_to_damage();
        ring.thread.forget_spans();
    }
    ring.tail += used != 0 ? used : unread;
    return cost_of_copy + bytes.size();
}

void RingProgram::freeze() {
    look_at_heads();
    is_frozen_ = true;
}

void RingProgram::end() {
    process_.latest = process_.context.host.now();
    for (Ring& ring : rings_) {
        if (ring.head != ring.tail) {
            process_.lose("there was no time to read all that it wrote");
            ring.thread.forget_spans();
        }
        ring.thread.end();
    }
    definitions_.end();
    process_.sampler.close();
}

void RingProgram::restate(SharedMemory::Buffer& buffer) {
    for (const Ring& ring : rings_) {
        ring.thread.restate();
    }
    // Streams keeps the other definitions.
    const std::uint32_t end = process_.sampler.restate() ? definitions_read_ : 0;
    for (std::size_t done = 0, used = 1; done < end && used != 0; done += used) {
        const std::string_view bytes = memory_.copy(GHARIAL_LINK_CONTROL_BYTES + done, end - done, buffer);
        used = 0;
        while (const auto record = first_record(bytes.substr(used))) {
            if (record->is_from_sampler()) {
                process_.sampler.add(0, record->stored);
            }
            used += record->stored.size();
        }
    }
    process_.sampler.flush();
}

} // namespace gharial::annotate
