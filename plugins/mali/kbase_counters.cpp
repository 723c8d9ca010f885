#include "plugins/mali/kbase_counters.hpp"

#include <gharial/events_xml.hpp>

#include <algorithm>

namespace gharial::mali {
namespace {

/// A counter that every product has.
struct CommonCounter {
    std::string_view name;
    std::string_view in_formulas;
    const char* title;
    const char* label;
    const char* value_class;
    const char* units = "";
    const char* multiplier = "";
};

constexpr CommonCounter common_counters[] = {
    {bus_width_counter, "BUS_WIDTH_BITS", "Mali constants", "Bus width", "constant", "bits"},
    {slice_count_counter, "L2_SLICE_COUNT", "Mali constants", "L2 slices", "constant"},
    {core_count_counter, "SHADER_CORE_COUNT", "Mali constants", "Shader cores", "constant"},
    {sample_time_counter, "SAMPLE_TIME", "Mali samples", "Time covered", "delta", "s", "0.000000001"},
    {sample_cycles_counter, "SAMPLE_CYCLES", "Mali samples", "Clock cycles covered", "delta", "cycles"}};

/// A table's formula, with the full names of one product's counters.
struct BoundFormula {
    std::string text;
    bool has_core_input = false;
    bool has_gpu_input = false;
};

/// False if the product has no such counter.
bool bind_name(const Tables& tables, const KbaseGpu& gpu, std::string_view name, BoundFormula& formula) {
    if (const auto other = tables.substitutes.find({gpu.product->layout, std::string(name)});
        other != tables.substitutes.end()) {
        name = other->second;
    }
    for (const HardwareCounter& counter : *gpu.layout) {
        if (counter.name == name) {
            (counter.block == Block::shader ? formula.has_core_input : formula.has_gpu_input) = true;
            formula.text += "{" + counter_name(gpu, counter.name) + "}";
            return true;
        }
    }
    for (const CommonCounter& counter : common_counters) {
        if (counter.in_formulas == name) {
            formula.has_gpu_input = true;
            formula.text += "{" + std::string(counter.name) + "}";
            return true;
        }
    }
    return false;
}

std::optional<BoundFormula> bind_formula(const Tables& tables, const KbaseGpu& gpu, std::string_view text) {
    BoundFormula formula;
    while (!text.empty()) {
        const std::string_view token = text.substr(0, std::max<std::size_t>(text.find_first_of(" \t+-*/(),"), 1));
        text.remove_prefix(token.size());
        if (std::isalpha(static_cast<unsigned char>(token.front())) == 0 || token == "min" || token == "max") {
            formula.text += token;
        } else if (!bind_name(tables, gpu, token, formula)) {
            return std::nullopt;
        }
    }
    return formula;
}

class KbaseDescription {
public:
    KbaseDescription(const Host& host, const Tables& tables) : host_(host), tables_(tables) {}

    void add_common(const std::vector<KbaseGpu>& gpus, const std::string& why_none) {
        xml_.begin_category("Mali");
        for (const CommonCounter& counter : common_counters) {
            xml_.add_event({{"counter", counter.name},
                            {"title", counter.title},
                            {"name", counter.label},
                            {"class", counter.value_class},
                            {"units", counter.units},
                            {"multiplier", counter.multiplier}});
            if (gpus.empty()) {
                withdrawn_.emplace(counter.name, why_none);
            }
        }
        const std::string no_clock = "sysfs has neither a `clock` file nor devfreq for the GPU";
        for (const KbaseGpu& gpu : gpus) {
            xml_.add_event({{"counter", clock_counter(gpu)},
                            {"title", "Mali clock"},
                            {"name", gpu.name()},
                            {"class", "absolute"},
                            {"units", "Hz"},
                            {"default", "yes"}});
            if (!gpu.clock) {
                withdrawn_.emplace(clock_counter(gpu), no_clock);
            }
        }
        if (std::none_of(gpus.begin(), gpus.end(), [](const KbaseGpu& gpu) { return gpu.clock.has_value(); })) {
            withdrawn_.emplace(sample_cycles_counter, no_clock);
        }
    }

    void add_product(const KbaseGpu& gpu) {
        xml_.begin_category("Mali-" + gpu.product->name);
        for (const HardwareCounter& counter : *gpu.layout) {
            const auto known = tables_.labels.find(counter.name);
            add(gpu, counter.name, known != tables_.labels.end() ? known->second : Label{"Mali", "", counter.name},
                counter.shift != 0 ? std::to_string(1U << counter.shift) : "", "");
        }
        for (auto derived = tables_.derivations.rbegin(); derived != tables_.derivations.rend(); ++derived) {
            const auto formula = bind_formula(tables_, gpu, derived->formula);
            if (formula && add(gpu, derived->name, derived->label, "", formula->text) && formula->has_core_input &&
                formula->has_gpu_input && host_.boolean_option("per_core")) {
                withdrawn_.emplace(counter_name(gpu, derived->name),
                                   "it needs sums over the shader cores, and the option per_core keeps them apart");
            }
        }
    }

    void finish() const {
        host_.add_events("the Mali tables", xml_.text());
        for (const auto& [counter, reason] : withdrawn_) {
            host_.withdraw(counter, reason);
        }
    }

private:
    /// False if that name has been described.
    bool add(const KbaseGpu& gpu, const std::string& name, const Label& label, const std::string& multiplier,
             const std::string& formula) {
        const auto [counter, is_new] = described_.insert(counter_name(gpu, name));
        if (is_new) {
            xml_.add_event({{"counter", *counter},
                            {"title", label.chart},
                            {"name", label.text},
                            {"class", formula.empty() ? "delta" : "absolute"},
                            {"units", label.units},
                            {"multiplier", multiplier},
                            {"formula", formula},
                            {"default", tables_.defaults.contains(name) ? "yes" : ""}});
        }
        return is_new;
    }

    const Host& host_;
    const Tables& tables_;
    EventsXml xml_;
    std::set<std::string> described_;
    std::map<std::string, std::string> withdrawn_;
};

} // namespace

void describe_kbase(const Host& host, const Tables& tables, const std::vector<KbaseGpu>& gpus,
                    const std::string& why_none) {
    KbaseDescription description(host, tables);
    description.add_common(gpus, why_none);
    for (const KbaseGpu& gpu : gpus) {
        description.add_product(gpu);
    }
    description.finish();
}

} // namespace gharial::mali
