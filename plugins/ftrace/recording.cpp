#include "plugins/ftrace/recording.hpp"

#include "plugins/ftrace/atrace.hpp"
#include "plugins/ftrace/counters.hpp"
#include "plugins/ftrace/description.hpp"
#include "plugins/ftrace/dynamic_events.hpp"
#include "plugins/ftrace/function_graph.hpp"
#include "plugins/ftrace/sieve.hpp"

#include <gharial/topology.hpp>

namespace gharial::ftrace {
namespace {

PageLayout layout_of(const Folder& buffer) {
    const auto layout = PageLayout::from(buffer.text("events/header_page"));
    if (!layout || layout->size() > GHARIAL_RAW_MAX_UNIT) {
        throw std::runtime_error(layout ? "the kernel's trace pages are larger than 64 KiB; lower buffer_subbuf_size_kb"
                                        : "events/header_page does not describe a page");
    }
    return *layout;
}

Words items_of(const gharial_counter& counter) {
    return items_of_counter(counter.name, Attributes(counter));
}

} // namespace

Recording::Recording(const Folder& top, Request& request)
    : host_(top.host()), top_(top), settings_(host_), scope_(host_, request, settings_),
      cpus_(static_cast<int>(read_topology(host_.root()).cpus.size())), layout_(layout_of(top)),
      syscall_names_(load_syscall_names(layout_.is_64_bit())), ledger_(top) {
    select(request);
    add_probes(top_, ledger_, selection_);
    if (!selection_.events.empty() || selection_.markers || selection_.printk || selection_.graph ||
        settings_.keep_existing) {
        choose_buffers(request.plain_apc());
        enable_events();
        take_existing_events();
        take_markers();
        take_printk();
        take_function_graph();
        start_atrace();
        make_readers();
    }
    settle_counters(request);
    if (!is_empty()) {
        set_attributes(host_, recorded_, layout_, cpus_);
        set_syscall_attributes(host_, recorded_, selection_, syscall_names_);
        set_string_attributes(top_, recorded_);
    }
}

void Recording::select(Request& request) {
    Selector selector(top_, settings_, syscall_names_);
    for (const std::string& item : settings_.events) {
        if (const std::string problem = selector.add(item); !problem.empty()) {
            host_.warn(joined(Words{item, " is not recorded: ", problem}, ""));
        }
    }
    for (gharial_counter* counter : request.counters()) {
        if (counter->sample_period != 0) {
            request.refuse(*counter, "a kernel event cannot trigger samples");
            continue;
        }
        for (const std::string& item : items_of(*counter)) {
            problems_[item] = selector.add(item);
        }
    }
    selection_ = selector.finish();
    if (selection_.graph && (settings_.has_bad_graph_names || !offers_function_graph(top_))) {
        selection_.graph = false;
        host_.warn(std::string("function_graph is not recorded: ") +
                   (settings_.has_bad_graph_names
                        ? "none of its functions is left"
                        : "this kernel lacks it; build it with CONFIG_FUNCTION_GRAPH_TRACER=y"));
    }
    if (settings_.throttle_rss_stat && !problems_.contains("kmem/rss_stat")) {
        throttle_rss_stat(top_, ledger_, selection_.events);
    }
}

void Recording::choose_buffers(bool needs_one_buffer) {
    auto own = settings_.in_top_buffer ? std::nullopt : Buffer::make_private(top_, ledger_);
    // gatord's readers take the streams for CPUs in order, so they cannot have those of two buffers.
    if (own && needs_one_buffer &&
        ((selection_.markers && !own->can_copy_markers()) ||
         (selection_.graph && !offers_function_graph(own->folder()))) &&
        top_buffer_for("") != nullptr) {
        return;
    }
    buffers_.push_back(own ? std::move(*own) : Buffer::share_top(top_, ledger_, settings_));
    main_buffer().prepare(settings_, cpus_);
    layout_ = layout_of(main_buffer().folder());
}

Buffer* Recording::top_buffer_for(const std::string& purpose) {
    try {
        if (buffers_.empty() || buffers_.back().is_private()) {
            if (layout_of(top_) != layout_) {
                throw Busy("someone else has changed the size of the top-level buffer's pages");
            }
            buffers_.emplace_back(Buffer::share_top(top_, ledger_, settings_)).prepare(settings_, cpus_);
        }
        return &buffers_.back();
    } catch (const Busy& busy) {
        if (!purpose.empty()) {
            problems_[purpose] = busy.what();
            host_.warn(purpose + " is not recorded: " + busy.what());
        }
        return nullptr;
    }
}

void Recording::enable_events() {
    Buffer& buffer = main_buffer();
    if (!selection_.events.empty()) {
        set_thread_attributes(host_, scope_.limit_events(buffer));
    }
    Words unfiltered;
    for (auto& [path, event] : selection_.events) {
        // Captures that share a buffer can then want different system calls.
        const bool is_sieved = !buffer.is_private() && !settings_.as_text && wants_only_syscalls(event, selection_);
        const std::string problem = buffer.enable(event, is_sieved);
        if (problem.empty()) {
            buffer.events.emplace(path, event);
        } else if (problems_.contains(path)) {
            problems_[path] = problem;
        } else if (event.is_named) {
            host_.warn(event.title() + " is not recorded: " + problem);
        } else if (!event.filters.empty() || !buffer.is_private()) {
            unfiltered.push_back(joined(Words{path, " is not recorded: ", problem}, ""));
        }
    }
    if (!unfiltered.empty()) {
        host_.warn(unfiltered.front() +
                   (unfiltered.size() == 1 ? "" : "; nor are " + std::to_string(unfiltered.size() - 1) + " more"));
    }
}

void Recording::take_existing_events() {
    if (!settings_.keep_existing) {
        return;
    }
    Words paths = enabled_events(top_);
    paths.insert(paths.end(), {"ftrace/print", "ftrace/bprint", "ftrace/bputs"});
    if (top_.setting("current_tracer") != "nop") {
        paths.insert(paths.end(), {"ftrace/function", "ftrace/funcgraph_entry", "ftrace/funcgraph_exit"});
    }
    for (const std::string& path : paths) {
        const std::size_t slash = path.find('/');
        add_event(main_buffer().events, top_, path.substr(0, slash), path.substr(slash + 1));
    }
}

void Recording::take_markers() {
    if (!selection_.markers) {
        return;
    }
    Buffer* buffer = main_buffer().can_copy_markers() ? &main_buffer() : top_buffer_for("ftrace/print");
    if (buffer != nullptr) {
        buffer->copy_markers();
        add_event(buffer->events, top_, "ftrace", "print");
    }
    selection_.markers = buffer != nullptr;
}

void Recording::take_printk() {
    if (selection_.printk && main_buffer().is_private()) {
        host_.warn("ftrace/bprint is not recorded: trace_printk() writes only to the top-level buffer; "
                   "record from there with --set ftrace.instance=top");
    } else if (selection_.printk) {
        main_buffer().set_option("trace_printk", true);
        add_event(main_buffer().events, top_, "ftrace", "bprint");
        add_event(main_buffer().events, top_, "ftrace", "bputs");
    }
}

void Recording::take_function_graph() {
    if (!selection_.graph) {
        return;
    }
    Buffer* buffer = offers_function_graph(main_buffer().folder()) ? &main_buffer() : top_buffer_for("function_graph");
    if (buffer == nullptr) {
        return;
    }
    const MeetingPlace::Turn turn(ledger_.place());
    if (!buffer->is_private() && !settings_.as_text && !settings_.keep_existing) {
        pass_on_pages(top_, layout_, cpus_, ledger_.place());
    }
    const std::string problem = settings_.keep_existing
                                    ? "a new tracer would empty the buffer that keep_existing is to keep"
                                    : trace_function_graph(top_, ledger_, *buffer, settings_, scope_);
    if (!problem.empty()) {
        host_.warn("function_graph is not recorded: " + problem);
    }
}

void Recording::start_atrace() {
    std::set<std::string> tags = selection_.atrace_tags;
    if (tags.empty()) {
        return;
    }
    const bool wants_every_app = tags.erase(std::string(app_tag)) != 0 && settings_.atrace_apps.empty();
    const std::string problem =
        selection_.markers
            ? ledger_.want_atrace(settings_.atrace_program, tags, wants_every_app ? Words{"*"} : settings_.atrace_apps)
            : "it needs trace_marker";
    if (!problem.empty()) {
        host_.warn("Android's trace sections are not recorded: " + problem);
        for (const std::string& tag : selection_.atrace_tags) {
            problems_["atrace/" + tag] = problem;
        }
    }
}

// A marker does not say which tag wrote it, so the user can only be told.
void Recording::tell_of_foreign_sections() {
    constexpr std::uint64_t second = 1'000'000'000;
    if (!selection_.markers || (!has_stopped_ && host_.now() < next_look_at_atrace_)) {
        return;
    }
    try {
        Words fresh = ledger_.foreign_atrace();
        std::erase_if(fresh, [this](const std::string& name) { return !foreign_sections_.insert(name).second; });
        if (!fresh.empty()) {
            host_.warn("another capture has turned on atrace's " + joined(fresh, ", ") +
                       ", so those sections are in this one too; ftrace.marker_filter can drop them by name or pid");
        }
        next_look_at_atrace_ = host_.now() + second;
    } catch (const Busy& busy) {
        host_.debug(busy.what());
    }
}

void Recording::make_readers() {
    for (Buffer& buffer : buffers_) {
        if (buffer.events.empty()) {
            continue;
        }
        recorded_.insert(buffer.events.begin(), buffer.events.end());
        const auto stream = static_cast<std::uint32_t>(readers_.size() * cpus_);
        const Folder& folder = buffer.folder();
        if (settings_.as_text) {
            readers_.push_back(text_reader(folder, cpus_, stream, settings_.marker_rules, buffer.is_private()));
            continue;
        }
        const bool needs_sieve = !buffer.is_private() || !settings_.marker_rules.empty();
        PageOutput output(folder, layout_, cpus_, stream,
                          needs_sieve ? make_sieve(buffer.events, settings_.marker_rules, selection_) : nullptr);
        readers_.push_back(
            buffer.is_private()
                ? private_reader(folder, std::move(output), buffer.set_watermark(settings_.watermark_percent))
                : shared_reader(folder, std::move(output), ledger_.place(), settings_.keep_existing));
    }
}

void Recording::settle_counters(Request& request) const {
    for (gharial_counter* counter : request.counters()) {
        for (const std::string& item : items_of(*counter)) {
            const auto problem = problems_.find(item);
            if (counter->grant != GHARIAL_GRANT_REFUSED && problem != problems_.end() && !problem->second.empty()) {
                request.refuse(*counter, item + ": " + problem->second);
            }
        }
    }
}

void Recording::describe() const {
    declare_formats(buffers_.front().folder(), recorded_);
    for (const auto& reader : readers_) {
        reader->open_streams();
    }
}

void Recording::start() {
    describe();
    for (const auto& reader : readers_) {
        reader->start();
    }
    for (Buffer& buffer : buffers_) {
        if (!buffer.events.empty()) {
            buffer.start();
        }
    }
}

void Recording::read() {
    for (const auto& reader : readers_) {
        reader->read(has_stopped_);
    }
    tell_of_foreign_sections();
}

void Recording::stop() {
    has_stopped_ = true;
    for (Buffer& buffer : buffers_) {
        buffer.stop();
    }
    if (const std::uint64_t missed = missed_by_probes(top_, recorded_)) {
        host_.perf(&gharial_host_perf::lost_in_kernel, missed);
        host_.warn("the kernel missed " + std::to_string(missed) + " hits of the probes");
    }
}

} // namespace gharial::ftrace
