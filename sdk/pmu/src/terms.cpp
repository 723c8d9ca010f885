#include <gharial/parse.hpp>
#include <gharial/pmu/names.hpp>
#include <gharial/pmu/terms.hpp>

#include <algorithm>
#include <bit>
#include <set>

namespace gharial::pmu {
namespace {

Term parse_term(std::string_view text) {
    const std::size_t equals = text.find('=');
    Term term{.name = lower(trim(text.substr(0, equals)))};
    const auto is_allowed = [](char c) { return is_name_character(c) || c == '-' || c == '.'; };
    if (term.name.empty() || !std::all_of(term.name.begin(), term.name.end(), is_allowed)) {
        throw SyntaxError(quote(text) + " is not a term; write name=value, with commas between terms");
    }
    if (equals == std::string_view::npos) {
        term.value = 1;
        term.is_bare = true;
    } else if (const std::string_view value = trim(text.substr(equals + 1)); value != "?") {
        term.value = to_unsigned(value, 0);
        if (!term.value) {
            throw SyntaxError("the term " + term.name + " needs a number of up to 64 bits, such as 8 or 0x1f, not " +
                              quote(value));
        }
    }
    return term;
}

class TermEncoder {
public:
    explicit TermEncoder(const Interface& pmu) : pmu_(pmu), encoding_{.type = pmu.device.type} {}

    void add(const Term& term) {
        const SysfsEvent* event = term.is_bare && !find_field(term.name) ? pmu_.find_event(term.name) : nullptr;
        if (event == nullptr) {
            return set(term);
        }
        for (const Term& part : terms_of(*event)) {
            // A parameter may be given before the event's name as well as after it.
            if (part.value || !given_.contains(part.name)) {
                set(part);
            }
        }
    }

    Encoding finish() const {
        std::string wanted;
        for (const std::string& name : open_) {
            wanted += (wanted.empty() ? "" : ",") + name + "=N";
        }
        if (!wanted.empty()) {
            throw OpenParameters("it needs the terms " + wanted);
        }
        return encoding_;
    }

private:
    std::vector<Term> terms_of(const SysfsEvent& event) const {
        try {
            return parse_terms(event.terms);
        } catch (const SyntaxError& error) {
            // It is not the user's mistake.
            throw Error(pmu_.device.folder() + "/events/" + event.name + ": " + error.what());
        }
    }

    std::optional<Field> find_field(const std::string& name) const {
        const auto found = pmu_.formats.find(name);
        return found != pmu_.formats.end() ? found->second : to_field(name + ":0-63");
    }

    [[noreturn]] void refuse_unknown(const Term& term) const {
        std::string known;
        for (const auto& format : pmu_.formats) {
            known += (known.empty() ? "" : ", ") + format.first;
        }
        throw Error(pmu_.device.name + " has no " + (term.is_bare ? "event or term " : "term ") + quote(term.name) +
                    "; its terms are " + (known.empty() ? "config to config3" : known));
    }

    void set(const Term& term) {
        const auto field = find_field(term.name);
        if (!field) {
            refuse_unknown(term);
        }
        if (!term.value) {
            open_.insert(term.name);
            return;
        }
        std::uint64_t rest = *term.value;
        std::uint64_t& word = encoding_.config[field->word];
        word &= ~field->mask;
        for (std::uint64_t mask = field->mask; mask != 0; mask &= mask - 1, rest >>= 1) {
            word |= (rest & 1) << std::countr_zero(mask);
        }
        if (rest != 0) {
            throw Error(term.name + "=" + to_hex(*term.value) + " does not fit the " +
                        std::to_string(std::popcount(field->mask)) + " bits that " + pmu_.device.name + " has for it");
        }
        open_.erase(term.name);
        given_.insert(term.name);
    }

    const Interface& pmu_;
    Encoding encoding_;
    std::set<std::string> open_;
    std::set<std::string> given_;
};

} // namespace

std::vector<Term> parse_terms(std::string_view text) {
    std::vector<Term> terms;
    while (!text.empty()) {
        if (const std::string_view term = trim(take_until(text, ',')); !term.empty()) {
            terms.push_back(parse_term(term));
        }
    }
    return terms;
}

Encoding encode_terms(const Interface& pmu, std::span<const Term> terms) {
    TermEncoder encoder(pmu);
    for (const Term& term : terms) {
        encoder.add(term);
    }
    return encoder.finish();
}

} // namespace gharial::pmu
