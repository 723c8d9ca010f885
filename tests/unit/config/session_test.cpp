#include "core/config/session.hpp"
#include "scratch.hpp"

namespace gharial::core {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class SessionFile : public ScratchTest {
protected:
    std::vector<std::string> apply(const std::string& text, const std::string& path = "s") {
        return apply_session_file(write(path, text), session);
    }

    void expect_refusals(const Refusals& cases) {
        for (const auto& entry : cases) {
            EXPECT_EQ(refusal([&] { apply(entry.first); }), entry.second);
        }
    }

    std::vector<CounterChoice> counters() const { return session.counters.value_or(std::vector<CounterChoice>{}); }

    std::string shared() const {
        std::string text;
        for (const auto& [name, setting] : session.shared) {
            text += name + "=" + setting.value + " ";
        }
        return text;
    }

    Session session;
};

TEST_F(SessionFile, ReadsEveryYamlKey) {
    EXPECT_THAT(apply(R"(output: run.apc
compress: yes
command: [xz, -9, ""]
working_directory: /work dir
user: nobody
pids: [1, 22]
system_wide: true
duration: 2m
sample_rate: high
call_graph: fp
kernel: false
events: [sched/sched_switch, irq/*]
poll_rate: 0.5
counters:
  - Linux_*
  - a_cnt0:0x11, b
events_files: [more.xml, /etc/other.xml]
flight: {window: 30s, after: 500ms, memory: 8M, max_dumps: 3, triggers: [temp > 80]}
providers:
  hwmon: {rate: 2, options: {chips: [a, b], path: /Dev/X}}
)",
                      "dir/s.yaml"),
                IsEmpty());
    EXPECT_EQ(session.output, "run.apc");
    EXPECT_TRUE(session.compress);
    EXPECT_THAT(session.command, ElementsAre("xz", "-9", ""));
    EXPECT_EQ(session.working_directory, "/work dir");
    EXPECT_EQ(session.user, "nobody");
    EXPECT_THAT(session.pids, ElementsAre(1, 22));
    EXPECT_TRUE(session.system_wide);
    EXPECT_EQ(session.duration_seconds, 120);
    EXPECT_EQ(shared(), "call_graph=fp events=sched/sched_switch,irq/* kernel=no sample_rate=10007 ");
    EXPECT_EQ(session.shared.at("kernel").origin.text(), "dir/s.yaml:11");
    EXPECT_EQ(session.poll_rate, 0.5);
    ASSERT_EQ(counters().size(), 3U);
    EXPECT_EQ(counters()[0].pattern, "Linux_*");
    EXPECT_FALSE(counters()[0].may_be_absent);
    EXPECT_EQ(counters()[1].event_code, 0x11U);
    EXPECT_EQ(counters()[2].origin.line, 16);
    EXPECT_THAT(session.events_files, ElementsAre("dir/more.xml", "/etc/other.xml"));
    EXPECT_EQ(session.buffer_mode, BufferMode::flight);
    EXPECT_EQ(session.flight.window_seconds, 30);
    EXPECT_EQ(session.flight.after_seconds, 0.5);
    EXPECT_EQ(session.flight.memory_bytes, 8U << 20);
    EXPECT_EQ(session.flight.max_dumps, 3U);
    EXPECT_EQ(session.flight.triggers.at(0).counter, "temp");
    const ProviderSession& hwmon = session.providers.at("hwmon");
    EXPECT_EQ(hwmon.rate, 2);
    EXPECT_EQ(hwmon.origin.line, 20);
    EXPECT_EQ(hwmon.options.at("chips").value, "a,b");
    EXPECT_EQ(hwmon.options.at("path").value, "/Dev/X");
}

TEST_F(SessionFile, RunsTextThroughTheShell) {
    apply("command: make | tee log");
    EXPECT_THAT(session.command, ElementsAre("sh", "-c", "make | tee log"));
    apply("command: |\n  cd src\n  make\n");
    EXPECT_THAT(session.command, ElementsAre("sh", "-c", "cd src\nmake\n"));
}

TEST_F(SessionFile, IgnoresLetterCase) {
    apply("OUTPUT: Run.apc\nBuffer_Mode: LARGE\nCall_Graph: FP\nProviders: {HWMON: {Options: {Path: X}}}");
    EXPECT_EQ(session.output, "Run.apc");
    EXPECT_EQ(session.buffer_mode, BufferMode::large);
    EXPECT_EQ(session.providers.at("hwmon").options.at("path").value, "X");
    EXPECT_EQ(shared(), "call_graph=fp ");
    apply("<SESSION Buffer_Mode='Small' SAMPLE_RATE='Low' Call_Stack_Unwinding='YES'/>");
    EXPECT_EQ(session.buffer_mode, BufferMode::small);
    EXPECT_EQ(shared(), "call_graph=fp sample_rate=101 ");
}

TEST_F(SessionFile, ALaterFileChangesOnlyWhatItSays) {
    apply("duration: 1\ncounters: [a]\nevents_files: a.xml\nproviders: {p: {rate: 5}}");
    apply("counters: []\nevents_files: b.xml\nproviders: {p: {options: {x: 1}}}");
    EXPECT_EQ(session.duration_seconds, 1);
    EXPECT_THAT(session.counters, testing::Optional(IsEmpty()));
    EXPECT_THAT(session.events_files, ElementsAre("a.xml", "b.xml"));
    EXPECT_EQ(session.providers.at("p").rate, 5);
}

TEST_F(SessionFile, ARefusedFileChangesNothingAndStays) {
    EXPECT_THROW(apply("duration: 5\nnonsense: 1"), Error);
    EXPECT_THROW(apply("<session duration='5' sample_rate='x'/>"), Error);
    EXPECT_EQ(session.duration_seconds, 0);
    EXPECT_TRUE(std::filesystem::exists("s"));
}

TEST_F(SessionFile, RefusesYamlMistakes) {
    expect_refusals({
        {"# nothing\n", "s: the file holds no settings"},
        {"just words", "s:1: the file must be keys with values (KEY: VALUE), not 'just words'"},
        {"- a", "s:1: the file must be keys with values (KEY: VALUE), not a list"},
        {"output: a\ndurration: 1", "s:2: unknown key 'durration'; the nearest known key is 'duration'"},
        {"flight:\n  windw: 1", "s:2: unknown key 'windw' in flight; the nearest known key is 'window'"},
        {"providers:\n  p:\n    rates: 1", "s:3: unknown key 'rates' in providers.p; the nearest known key is 'rate'"},
        {"output:\n\n\nuser: a", "s:1: output must be a single value, not empty"},
        {"output: ' '", "s:1: output must be some text, not ' '"},
        {"duration: [1]", "s:1: duration must be a single value, not a list"},
        {"counters:", "s:1: counters must be a value or a list, not empty"},
        {"counters:\n  - a\n  - b: 1", "s:3: an item of counters must be a single value, not keys with values"},
        {"command: []", "s:1: command must be a program and its arguments, not an empty list"},
        {"pids:\n- 1\n- 0", "s:3: an item of pids must be a whole number from 1 to 2147483647, not '0'"},
        {"providers: [a]", "s:1: providers must be keys with values (KEY: VALUE), not a list"},
        {"providers: {'': {}}", "s:1: a key must have 1 to 255 bytes, not 0"},
        {"flight: {window: 0}", "s:1: flight.window must be a time above 0, not '0'"},
        {"flight: {memory: 64}", "s:1: flight.memory must be at least 256K, not '64'"},
        {"flight: {}\nbuffer_mode: small", "s:2: buffer_mode must be flight in a file with a flight key, not 'small'"},
    });
}

TEST_F(SessionFile, TakesVeryManyCounters) {
    std::string yaml = "counters:\n";
    std::string xml = "<configurations>\n";
    for (int i = 0; i < 50'000; ++i) {
        yaml += "  - counter_" + std::to_string(i) + "\n";
        xml += "<configuration counter='counter_" + std::to_string(i) + "'/>\n";
    }
    for (const std::string& text : {yaml, xml + "</configurations>"}) {
        session = {};
        apply(text);
        ASSERT_EQ(counters().size(), 50'000U);
        EXPECT_EQ(counters().back().origin.line, 50'001);
    }
}

TEST_F(SessionFile, MapsSessionXml) {
    EXPECT_THAT(apply(R"(<?xml version="1.0"?>
<session version="2" buffer_mode="normal" sample_rate="normal" call_stack_unwinding="yes" duration="7"
         exclude_kernel_events="yes" off_cpu_profiling="yes" capture_command="a &amp;&amp; b" capture_user="me"
         capture_working_dir="/w" target_host="board" live_rate="100" gpu_timeline="auto" stop_gator="yes">
  <energy_capture version="1"/>
</session>)"),
                IsEmpty());
    EXPECT_EQ(session.buffer_mode, BufferMode::normal);
    EXPECT_EQ(session.duration_seconds, 7);
    EXPECT_EQ(shared(), "call_graph=fp kernel=no off_cpu=true sample_rate=1009 ");
    EXPECT_THAT(session.command, ElementsAre("sh", "-c", "a && b"));
    EXPECT_EQ(session.working_directory, "/w");
    EXPECT_EQ(session.user, "me");
    EXPECT_EQ(session.counters, std::nullopt);
}

TEST_F(SessionFile, SessionXmlHasNoCallStacksUnlessItAsks) {
    apply("<session exclude_kernel_events='no' off_cpu_profiling='no' capture_command=''/>");
    EXPECT_EQ(shared(), "call_graph=none kernel=yes ");
    EXPECT_THAT(session.command, IsEmpty());
}

TEST_F(SessionFile, WarnsOfWhatItDoesNotActOn) {
    EXPECT_THAT(apply("<session durration='1' stop_gator='no' capture_command='a'>\n"
                      "<image path='a'/>\n<image path='b'/>\n<other/></session>"),
                ElementsAre("s:1: the unknown attribute 'durration' is ignored; the nearest known one is 'duration'",
                            "s:4: the unknown element 'other' is ignored"));
    EXPECT_THAT(session.images, ElementsAre("a", "b"));
    EXPECT_FALSE(session.stops_with_pids);
}

TEST_F(SessionFile, MapsConfigurationXml) {
    EXPECT_THAT(apply(R"(<configurations revision="3">
  <configuration counter="a_cnt0" event="11" count="50" cores="4"/>
  <configuration counter="b"/>
  <spe id="x"/><template raw="y"/>
  <spe id="z"/>
</configurations>)"),
                ElementsAre("s:5: only the last <spe> is used, for every cluster"));
    ASSERT_EQ(counters().size(), 2U);
    EXPECT_EQ(counters()[0].pattern, "a_cnt0");
    EXPECT_EQ(counters()[0].event_code, 0x11U);
    EXPECT_EQ(counters()[0].sample_period, 50U);
    EXPECT_EQ(counters()[1].event_code, std::nullopt);
    EXPECT_TRUE(counters()[1].may_be_absent);
}

TEST_F(SessionFile, RefusesXmlMistakes) {
    const auto configuration = [](const std::string& entries) {
        return "<configurations>\n" + entries + "</configurations>";
    };
    expect_refusals({
        {"<events/>", "s:1: this is events XML, not a session; give it with -E"},
        {"<pmus/>", "s:1: the root element must be <session> or <configurations>, not 'pmus'"},
        {"\n<session version='3'/>", "s:2: version must be a whole number from 1 to 2, not '3'"},
        {"<session call_stack_unwinding='y'/>",
         "s:1: call_stack_unwinding must be true or false (or yes or no), not 'y'"},
        {"<configurations revision='2'/>", "s:1: revision must be 3 or later, not '2'"},
        {configuration("<configuration/>"), "s:2: the configuration names no counter; add counter="},
        {configuration("<configuration counter='a' event='0xZ'/>"),
         "s:2: event must be a hexadecimal code of up to 64 bits, such as 0x11, not '0xZ'"},
        {configuration("<configuration counter='a' count='-1'/>"),
         "s:2: count must be a whole number from 0 to 9223372036854775807, not '-1'"},
        {configuration("<configuration counter='a'/>\n<configuration counter='A'/>"),
         "s:3: the counter 'A' is already on line 2; keep one"},
    });
}

} // namespace
} // namespace gharial::core
