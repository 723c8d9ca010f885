#include "plugins/system/figures.hpp"

#include <gharial/parse.hpp>

#include <unistd.h>

namespace gharial::system {

Chosen Choices::take(std::string_view name) {
    const auto node = waiting_.extract(name);
    return node ? Chosen(node.mapped()) : std::nullopt;
}

void Output::integer(Chosen counter, std::optional<std::int64_t> number, std::uint32_t instance) {
    if (counter) {
        values_.push_back(number ? integer_value(*counter, *number, instance) : missing_value(*counter, instance));
    }
}

void Output::real(Chosen counter, std::optional<double> number, std::uint32_t instance) {
    if (counter) {
        values_.push_back(number ? real_value(*counter, *number, instance) : missing_value(*counter, instance));
    }
}

void Output::of_process(Chosen counter, std::optional<std::int64_t> number, int pid) {
    if (counter) {
        values_.push_back(of_task(number ? integer_value(*counter, *number) : missing_value(*counter), pid));
    }
}

void Output::emit(const Host& host) {
    if (!values_.empty()) {
        host.emit(values_);
        values_.clear();
    }
}

int FileFigures::read_text() {
    if (!file_) {
        file_ = File(host, path_);
    }
    const int error = file_.read_all(text_);
    if (error != 0) {
        text_.clear();
        file_ = File();
    }
    return error;
}

std::string FileFigures::fault(int error) const {
    return path_ + " cannot be read (" + error_text(error) + ")";
}

void FileFigures::describe(EventsXml& found) {
    if (const int error = read_text()) {
        for (const std::string& name : counter_names()) {
            host.withdraw(name, fault(error) + "; " + fix_);
        }
    } else {
        describe_more(text_, found);
    }
    close();
}

void FileFigures::run_checks() {
    if (const int error = read_text()) {
        host.check_limited(path_, fault(error), fix_);
    } else {
        host.check_passed(path_, "can be read");
    }
    close();
}

void FileFigures::open(Choices& choices, const Request& /*request*/) {
    chosen.clear();
    for (const std::string& name : counter_names()) {
        chosen.push_back(choices.take(name));
    }
    prepare(choices);
    warned_ = false;
}

void FileFigures::read(Output& output) {
    if (const int error = read_text(); error != 0 && !warned_) {
        warned_ = true;
        host.warn(fault(error) + "; its missing values are counted as gaps");
    }
    parse(text_, output);
}

void FileFigures::close() {
    file_ = File();
}

std::optional<std::int64_t> number_after(std::string_view text, std::string_view key) {
    while (!text.empty()) {
        if (std::string_view line = take_line(text); line.starts_with(key)) {
            line.remove_prefix(key.size());
            return to_integer(take_word(line));
        }
    }
    return std::nullopt;
}

std::int64_t ticks_to_nanoseconds(std::uint64_t ticks) {
    return static_cast<std::int64_t>(ticks * (1'000'000'000 / ::sysconf(_SC_CLK_TCK)));
}

} // namespace gharial::system
