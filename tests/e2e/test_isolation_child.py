"""The child process: who it runs as, its word size, its channel's version and its C library."""

import os
import pwd
import re
import shutil
import signal
import struct
import sys
from pathlib import Path

import pytest
from cpu_support import THREE_QUARTERS, needs_perf, samples_in
from example_support import EXAMPLES, assert_npu_figures, build_c, compile_with, flags_for, needs_32_bits
from harness import BUILD, SOURCE, TEST_PLUGINS, needs_root, report, run, run_json, wait_until
from recorder import Recorder, only_plugins


def state_and_reason(flags, name, **options):
    provider = run_json("doctor", *flags, status=None, **options)["providers"][name]
    return provider["state"], provider["reason"]


def status_of(pid):
    return dict(line.split(":\t", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())


def has_ended(pid):
    try:
        return status_of(pid)["State"].startswith("Z")
    except OSError:
        return True


@needs_root
def test_it_runs_as_the_boards_user_and_dies_with_the_agent(tmp_path):
    nobody = pwd.getpwnam("nobody")
    tmp_path.chmod(0o700)
    options = {"fault": "hang", "fault_in": "third read"}
    flags = only_plugins(tmp_path, one={"user": "nobody", "options": options})
    with Recorder(tmp_path / "a.apc", *flags, "--poll-rate", 100) as recorder:
        wait_until(lambda: report(tmp_path / "a.apc")["counters"]["one_value"]["values"] == 2, "it to hang")
        [child] = run("-P", recorder.process.pid, program="pgrep").stdout.split()
        status = status_of(child)
        assert Path(f"/proc/{child}/oom_score_adj").read_text() == "500\n"
    assert status["Uid"].split() == [str(nobody.pw_uid)] * 4 and status["Gid"].split() == [str(nobody.pw_gid)] * 4
    assert sorted(map(int, status["Groups"].split())) == sorted(os.getgrouplist("nobody", nobody.pw_gid))
    assert (int(status["CapEff"], 16), status["NoNewPrivs"]) == (0, "1")
    wait_until(lambda: has_ended(child), "the child to die")


@pytest.mark.parametrize(
    "isolation, rules, expected",
    [
        ("process", {"user": "no-such-user"}, "cannot run it as 'no-such-user': there is no such user"),
        ("host", {"user": "nobody"}, "`user` and `process_memory` need `isolation: process`"),
        ("host", {"process_memory": "64M"}, "`user` and `process_memory` need `isolation: process`"),
    ],
)
def test_a_limit_that_cannot_be_applied_keeps_it_from_loading(tmp_path, isolation, rules, expected):
    state, reason = state_and_reason(only_plugins(tmp_path, isolation, one={"file": "crashes_on_load", **rules}), "one")
    assert state == "failed" and re.fullmatch(rf".*board\.yaml:\d+: {re.escape(expected)}", reason)


def test_a_user_isolates_a_stock_provider(tmp_path):
    (tmp_path / "board.yaml").write_text(f"providers: {{system: {{user: {os.geteuid()}}}}}")
    system = run_json("doctor", "--board", tmp_path / "board.yaml", status=None)["providers"]["system"]
    assert (system["state"], system["isolated"]) == ("ok", True)


@pytest.fixture
def lone_agent(tmp_path):
    """With an empty lib/gharial."""
    (tmp_path / "usr/lib/gharial").mkdir(parents=True)
    (tmp_path / "usr/bin").mkdir()
    return shutil.copy(BUILD / "bin/gharial", tmp_path / "usr/bin")


def test_a_child_of_another_version_is_named(tmp_path, lone_agent):
    child = tmp_path / "usr/lib/gharial/gharial-isolate"
    hello = struct.pack("=I4sI", 4, b"helo", 99)
    child.write_text(f"#!{sys.executable}\nimport os\nos.write(3, {hello!r})\n")
    child.chmod(0o755)
    state, reason = state_and_reason(only_plugins(tmp_path, one={}), "one", program=lone_agent)
    assert state == "failed" and reason.startswith(
        f"{child} speaks version 99 of the channel, and this gharial version "
    )


@pytest.mark.parametrize("isolation", ["host", "process"])
def test_a_plugin_that_needs_a_newer_c_library_is_skipped(tmp_path, isolation):
    flags = only_plugins(tmp_path, isolation, new={"file": "minimal"}, good={})
    image = (TEST_PLUGINS / "minimal.so").read_bytes()
    newer = re.search(rb"GLIBC_2\.[\d.]+", image)[0].replace(b"_2", b"_9")
    (tmp_path / "plugins/new.so").write_bytes(image.replace(newer.replace(b"_9", b"_2"), newer))
    run("record", "-o", tmp_path / "a.apc", *flags, "--", "true")
    providers = report(tmp_path / "a.apc")["providers"]
    assert (providers["new"]["state"], providers["good"]["state"]) == ("failed", "ok")
    ours = os.confstr("CS_GNU_LIBC_VERSION")
    assert f"new.so: it needs {newer.decode()}, and this machine has {ours}; build it" in providers["new"]["reason"]


@pytest.fixture(scope="module")
def npu32(tmp_path_factory):
    plugin = build_c(EXAMPLES / "npu", tmp_path_factory.mktemp("npu32"), flags=["-m32"])
    assert plugin.read_bytes()[4] == 1, "ELFCLASS32"
    return plugin


@needs_32_bits
@pytest.mark.parametrize("agent", ["gharial", "gharial-static"])
def test_a_64_bit_agent_runs_a_32_bit_plugin(tmp_path, npu32, agent):
    if not (BUILD / "bin" / agent).exists():
        pytest.skip("built with GHARIAL_STATIC=OFF")
    flags = flags_for(tmp_path, "process", npu32, frames=2)
    run("record", "-o", tmp_path / "a.apc", *flags, "--", "sleep", 0.25, program=BUILD / "bin" / agent)
    assert_npu_figures(report(tmp_path / "a.apc"))


@needs_32_bits
def test_a_32_bit_plugin_says_what_it_lacks(tmp_path, npu32, lone_agent):
    _, reason = state_and_reason(flags_for(tmp_path, "process", npu32), "npu", program=lone_agent)
    assert (
        f"it is a 32-bit plugin, and {tmp_path}/usr/lib/gharial/gharial-isolate32, which runs those, is not" in reason
    )
    _, reason = state_and_reason(flags_for(tmp_path, "host", npu32), "npu")
    assert "it is built for 32-bit x86, and this gharial for x86-64" in reason


LAYOUTS = """
#include "core/buffer/records.hpp"
#include "core/provider/messages.hpp"
#include <cstdio>
using namespace gharial::core;
template <FixedField T> void show(const T&) { std::printf(" %zu", sizeof(T)); }
void show(std::string_view) { std::printf(" text"); }
template <ListsFields T> void show(const T& whole);
template <typename T> void show(const std::vector<T>&) { std::printf(" many"); show(T{}); }
template <ListsFields T> void show(const T& whole) {
    std::apply([](const auto&... each) { (show(each), ...); }, T::fields(whole));
}
#define SHOW(T) std::printf("\\n" #T); show(T{});
#define AT(T, field) std::printf("\\n" #T "." #field " %zu of %zu", offsetof(T, field), sizeof(T));
int main() {
    AT(RecordHeader, type) AT(record::RawHeader, position) AT(gharial_value, as) AT(gharial_value, flags)
"""


@needs_32_bits
def test_every_record_and_message_is_laid_out_alike_in_both_widths(tmp_path):
    names = []
    for space, header in ("record", "buffer/records.hpp"), ("message", "provider/messages.hpp"):
        structs = re.findall(r"(?<!>)\nstruct (\w+) \{(.*?)\n\};", (SOURCE / "core" / header).read_text(), re.S)
        names += [f"{space}::{name}" for name, body in structs if "auto fields(" in body]
    assert {"record::Span", "message::Open"} <= set(names)
    (tmp_path / "layouts.cpp").write_text(LAYOUTS + "".join(f"SHOW({name})\n" for name in names) + "}\n")
    shown = []
    for width in "-m32", "-m64":
        includes = [f"-I{SOURCE}", f"-I{SOURCE}/sdk/include", "-idirafter/usr/include/x86_64-linux-gnu"]
        compile_with("c++", width, "-std=c++20", *includes, tmp_path / "layouts.cpp", "-o", tmp_path / "layouts")
        shown.append(run(program=tmp_path / "layouts").stdout)
    assert shown[0] == shown[1] and "record::Span 4 8 8 4 4 text" in shown[0]


@needs_perf
def test_a_stock_provider_that_is_killed_samples_the_running_command_again(tmp_path):
    capture = tmp_path / "a.apc"
    (tmp_path / "board.yaml").write_text("providers: {cpu_pmu: {isolation: process}}")
    with Recorder(capture, "--board", tmp_path / "board.yaml", "--", THREE_QUARTERS, 600000) as recorder:
        os.kill(int(run("-P", recorder.process.pid, "-f", "^gharial-isolate", program="pgrep").stdout), signal.SIGKILL)
        recorder.await_line("(Killed) while recording; restarting it")
        before = samples_in(report(capture), "hot")
        wait_until(lambda: samples_in(report(capture), "hot") > before + 50, "more samples", 60)
        recorder.end(signal.SIGINT)
    provider = report(capture)["providers"]["cpu_pmu"]
    assert provider["reason"].endswith("; restarted once") and provider["lost_by_cause"]["malformed"] == 0
