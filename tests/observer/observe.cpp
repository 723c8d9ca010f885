// observe CAPTURE [FROM TO]: prints each record that an observer is told, as words on a line.

#include "tools/report/analyse.hpp"
#include "tools/report/observer.hpp"

#include <iostream>

namespace gharial::tools {
namespace {

template <typename... Words>
void print_words(std::string_view kind, const Words&... words) {
    std::cout << kind;
    ((std::cout << '\t' << words), ...);
    std::cout << '\n';
}

class RecordPrinter final : public Observer {
public:
    Interests interests() const override {
        return {.samples = true,
                .waits = true,
                .scheduling = true,
                .values = true,
                .spans = true,
                .kernel_spans = true,
                .kernel_events = true,
                .frames = FrameDetail::addresses};
    }

    void on_begin(const Capture& /*capture*/, const std::shared_ptr<const Catalog>& catalog) override {
        catalog_ = catalog;
    }
    void on_sample(const ProfileSample& sample) override {
        print_words("sample", sample.time, sample.cpu, catalog_->threads.at(sample.thread).name, sample.period,
                    sample.stack, frames_of(sample.stack));
    }
    void on_wait(const OffCpuWait& wait) override {
        print_words("wait", wait.time, wait.duration, wait.cpu, frames_of(wait.stack));
    }
    void on_run(const RunSlice& run) override {
        constexpr std::array<std::string_view, 4> ends{"unknown", "preempted", "blocked", "exited"};
        print_words("run", run.cpu, run.time, run.duration, catalog_->threads.at(run.thread).task.tid,
                    ends.at(static_cast<std::size_t>(run.end)));
    }
    void on_value(const ValuePlace& place, const Number& /*value*/) override {
        print_words("value", catalog_->counters.at(place.key).label.name);
    }
    void on_span(const Span& span) override {
        print_words(span.kind < Span::Kind::run_queue ? "span" : "kernel span", span.time, span.duration, span.name);
    }
    void on_loss(const Loss& loss) override { print_words("loss", loss.time, loss.count); }
    void on_kernel_event(const TraceEvent& event, KernelNames& /*names*/) override {
        print_words("event", event.kind->path);
    }

private:
    std::string frames_of(StackId stack) const {
        std::string text;
        for (const FrameId frame : catalog_->stacks.at(stack).frames) {
            text += catalog_->function_of(frame).name + '@' + std::to_string(catalog_->frames.at(frame).address) + ' ';
        }
        return text;
    }

    std::shared_ptr<const Catalog> catalog_;
};

} // namespace
} // namespace gharial::tools

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv, argv + argc);
    gharial::tools::AnalysisOptions options;
    if (words.size() == 4) {
        options.filters = {.from = std::stoll(words[2]), .to = std::stoll(words[3])};
    }
    gharial::tools::RecordPrinter printer;
    gharial::tools::analyse(words.at(1), options, &printer);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
