#include <gharial/events_xml.hpp>
#include <gharial/polled.hpp>

#include <unordered_map>

namespace gharial {

Status Polled::probe() {
    add_counters();
    return state_;
}

Status Polled::describe() {
    EventsXml xml;
    const std::string* category = nullptr;
    for (const Source& source : sources_) {
        const PolledCounter& counter = source.counter;
        const std::string& title = counter.title.empty() ? counter.name : counter.title;
        if (category == nullptr || *category != title) {
            xml.begin_category(title);
            category = &title;
        }
        xml.add_event({{"counter", counter.name},
                       {"title", title},
                       {"name", counter.label.empty() ? counter.name : counter.label},
                       {"description", counter.description},
                       {"units", counter.units},
                       {"class", counter.kind == Kind::level ? "absolute" : "delta"},
                       {"total_bits", counter.kind == Kind::total ? std::to_string(counter.total_bits) : ""},
                       {"decimals", source.is_real ? "3" : ""},
                       {"default", counter.is_default ? "yes" : "no"}});
    }
    host.add_events("its counters", xml.text());
    return Status::ok();
}

Status Polled::open(Request& request) {
    std::unordered_map<std::string_view, Source*> by_name;
    for (Source& source : sources_) {
        by_name.emplace(source.counter.name, &source);
    }
    chosen_.clear();
    for (std::uint32_t index = 0; index < request.counters().size(); ++index) {
        gharial_counter& counter = *request.counters()[index];
        if (counter.sample_period != 0) {
            request.refuse(counter, "it is polled, so it cannot trigger samples");
        } else {
            chosen_.emplace_back(index, by_name.at(counter.name));
        }
    }
    return Status::ok();
}

Status Polled::read() {
    values_.clear();
    for (const auto& [index, source] : chosen_) {
        try {
            values_.push_back(source->read(index));
        } catch (const std::exception& error) {
            host.warn(source->counter.name + ": " + error.what());
            values_.push_back(missing_value(index));
        }
    }
    host.emit(values_);
    return Status::ok();
}

} // namespace gharial
