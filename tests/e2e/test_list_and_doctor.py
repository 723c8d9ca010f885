import gzip
import os
import re
from pathlib import Path

import pytest
from harness import GHARIAL, STOCK_PROVIDERS, report, run, run_json, write_tree
from recorder import only_plugins


def checks(*arguments):
    return {check["name"]: check for check in run_json("doctor", *arguments)["checks"] if not check["provider"]}


def test_every_listed_counter_can_be_recorded(tmp_path, board):
    listed = run_json("list", "--board", board)
    assert all(counter.keys() >= {"name", "provider", "title", "units", "class"} for counter in listed)
    run("record", "-o", tmp_path / "a.apc", "--board", board, "-C", "*", "sleep", 0.2)
    figures = report(tmp_path / "a.apc")
    slots = {counter["name"] for counter in listed if re.search(r"_cnt\d+$", counter["name"])}
    assert {counter["name"] for counter in listed} - slots == figures["counters"].keys() | figures["refused"].keys()


def test_the_marked_counters_are_the_default_set(tmp_path):
    run("record", "-o", tmp_path / "a.apc", "true")
    marked = set(re.findall(r"^\* (\S+)  ", run("list").stdout, re.MULTILINE))
    assert marked == report(tmp_path / "a.apc")["counters"].keys()


def test_list_takes_globs_in_any_case():
    assert [counter["name"] for counter in run_json("list", "linux_NET_?x")] == ["Linux_net_rx", "Linux_net_tx"]


def test_a_providers_text_stays_text(tmp_path):
    title = '</a>"\\ &amp; \u202e'
    flags = only_plugins(tmp_path, one={"options": {"title": title}})
    assert run_json("list", *flags)[0]["title"] == title
    assert "\u202e" not in run("list", *flags).stdout
    run("record", "-o", tmp_path / "a.apc", *flags, "true")
    assert report(tmp_path / "a.apc")["counters"]["one_value"]["title"] == title.replace("\u202e", r"\xe2\x80\xae")


def test_a_result_that_cannot_be_written_is_a_failure():
    assert "No space left" in run("-c", '"$0" list >/dev/full', GHARIAL, program="sh", status=1).stderr


def test_doctor_covers_this_machine_and_every_trouble_has_a_fix(board):
    # A socket of its own, or other tests' captures would make it busy in one run and not the other.
    doctor = ["doctor", "--board", board, "--set", f"annotate.socket=doctor-{os.getpid()}"]
    found = run_json(*doctor)
    assert sum(cpu["online"] for cpu in found["cpus"]) == os.sysconf("SC_NPROCESSORS_ONLN")
    assert list(found["providers"]) == STOCK_PROVIDERS
    assert {check["provider"] for check in found["checks"]} == {None, *STOCK_PROVIDERS}
    assert {"tracefs", "timer resolution"} <= {check["name"] for check in found["checks"]}
    for check in found["checks"]:
        assert check["finding"] and (check["result"] == "passed") == (check["fix"] is None), check
    text = run(*doctor).stdout
    assert all(f"fix: {check['fix']}" in text for check in found["checks"] if check["fix"])


def test_doctor_tries_each_provider(tmp_path):
    found = run_json("doctor", *only_plugins(tmp_path, bad={"options": {"fault_in": "read"}}, good={}))
    trials = {check["provider"]: check for check in found["checks"] if check["name"] == "trial capture"}
    assert trials["good"]["result"] == "passed"
    assert trials["bad"]["result"] == found["providers"]["bad"]["state"] == "failed"
    assert "providers.bad.enabled" in trials["bad"]["fix"]


def test_doctor_reads_the_kernels_options(tmp_path):
    (tmp_path / "proc").mkdir()
    assert "CONFIG_IKCONFIG_PROC" in checks("--root", tmp_path)["kernel options"]["fix"]
    config = gzip.compress(b"CONFIG_ARM64=y\n# CONFIG_PERF_EVENTS is not set\nCONFIG_KALLSYMS_ALL=y\nCONFIG_FTRACE=y\n")
    (tmp_path / "proc/config.gz").write_bytes(config)
    found = checks("--root", tmp_path)
    assert found["CONFIG_PERF_EVENTS"]["fix"] == "build the kernel with CONFIG_PERF_EVENTS=y"
    names = ["CONFIG_PERF_EVENTS", "CONFIG_KALLSYMS", "CONFIG_HW_PERF_EVENTS", "CONFIG_FTRACE"]
    assert [found[name]["result"] for name in names] == ["failed", "limited", "limited", "passed"]
    (tmp_path / "proc/config.gz").write_bytes(config[:-12])
    assert "kernel options" in checks("--root", tmp_path), "a cut file must not pass for a kernel that lacks things"


def test_doctor_agrees_with_this_kernels_options():
    if not Path("/proc/config.gz").exists():
        pytest.skip("this kernel has no /proc/config.gz")
    config = gzip.decompress(Path("/proc/config.gz").read_bytes()).decode().splitlines()
    options = {name: check for name, check in checks().items() if name.startswith("CONFIG_")}
    assert options and all((f"{name}=y" in config) == (check["result"] == "passed") for name, check in options.items())


@pytest.mark.parametrize(
    "files, result, expected",
    [
        ({"proc/filesystems": "nodev\tproc\n"}, "limited", "CONFIG_FTRACE=y"),
        ({"proc/filesystems": "nodev\ttracefs\n"}, "limited", "mount -t tracefs"),
        ({f"sys/kernel/debug/tracing/events/{name}": "" for name in ("header_page", "enable")}, "passed", ""),
    ],
)
def test_doctor_tells_a_missing_tracefs_from_an_unmounted_one(tmp_path, files, result, expected):
    check = checks("--root", write_tree(tmp_path, files))["tracefs"]
    assert check["result"] == result and expected in (check["fix"] or "")


def test_doctor_measures_the_timer_instead_of_asking():
    check = checks()["timer resolution"]
    asked, taken = map(int, re.match(r"a sleep of (\d+) µs takes (\d+) µs", check["finding"]).groups())
    assert taken > asked, "clock_getres would claim a nanosecond"
    assert (check["result"] == "passed") == (taken < 900)
