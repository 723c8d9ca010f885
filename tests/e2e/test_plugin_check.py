"""`gharial plugin check`: each check passes a sound plugin, and fails a faulty one with a fix."""

import os
import shutil

import pytest
from harness import BUILD, TEST_PLUGINS, plugin_directory, run, run_json

CHECKS = [
    "exports",
    "libc floor",
    "load",
    "options",
    "XML",
    "lifecycle",
    "values",
    "time",
    "read speed",
    "reopening",
    "leaks",
]


def check(name, *flags, fault="", status):
    file = TEST_PLUGINS / f"{name}.so" if isinstance(name, str) else name
    return run_json("plugin", "check", file, *flags, status=status, env={**os.environ, "FAULT": fault})["checks"]


def having(result, findings):
    return [finding for finding in findings if finding["result"] == result]


@pytest.mark.parametrize("name", ["at_fault", "minimal", "../../examples/npu", "../../examples/open_files"])
def test_a_sound_plugin_passes_every_check(name):
    findings = check(name, status=0)
    assert [(finding["name"], finding["result"]) for finding in findings] == [(name, "passed") for name in CHECKS]


@pytest.mark.parametrize("name", ["system", "hwmon", "fs_poll"])
def test_stock_providers_keep_the_contract(name):
    if not (file := BUILD / f"lib/gharial/providers/{name}.so").exists():
        pytest.skip(f"{name} is switched off")
    assert {"exports", "load"} <= {finding["name"] for finding in having("passed", check(file, status=0))}


@pytest.mark.parametrize(
    ("fault", "name", "finding", "fix"),
    [
        ("bad_default", "options", "from 0 to 7", "default"),
        ("bad_xml", "XML", "at_fault.xml:3", "correct that line"),
        ("create_fails", "lifecycle", "create did not succeed, and gave no reason", "set_reason"),
        ("no_reason", "lifecycle", "probe did not succeed, and gave no reason", "set_reason"),
        ("answers_errno", "lifecycle", "not a gharial_status", "GHARIAL_FAILED"),
        ("emits_in_describe", "lifecycle", "it called emit in describe", "from the entry of open"),
        ("emits_on_thread", "lifecycle", "emit from a thread of its own", "hand it over in read"),
        ("reads_fail", "lifecycle", "every read failed: bus error", "GHARIAL_UNAVAILABLE"),
        ("crash_in_read", "lifecycle", "signal 9 (Killed) in read", "debugger"),
        ("crash_in_destroy", "lifecycle", "signal 6 (Aborted) in destroy", "debugger"),
        ("exit_in_read", "lifecycle", "exited with status 0 in read", "never exit"),
        pytest.param("hang_in_read", "lifecycle", "it hung in read", "time limit", marks=pytest.mark.full),
        ("ignores_request", "values", "beyond those that were asked for", "gharial_request.counters"),
        ("time_backwards", "time", "the time of first went backwards", "oldest first"),
        ("wall_clock", "time", "stamped in the future", "ext/clock.h"),
        ("clock_never_paired", "time", "device clock", "sync"),
        ("slow_read", "read speed", "its rate allows 20 ms", "lower rate"),
        ("opens_once", "reopening", "did not open again after close: still held", "make close undo"),
        ("crash_on_reopening", "reopening", "signal 6 (Aborted) in open", "debugger"),
        ("dead_after_close", "reopening", "every read failed: bus error", "set up in open"),
        ("leaks_descriptor", "leaks", "each open and close leaks 1 descriptor", "release in close"),
        ("leaks_heap", "leaks", "bytes of heap", "release in close"),
        ("leaks_mapping", "leaks", "bytes of mapped memory", "release in close"),
        ("leaks_thread", "leaks", "1 thread", "release in close"),
        ("leaks_in_read", "leaks", "each read leaks", "reuse it"),
    ],
)
def test_a_fault_fails_its_own_check_and_no_other(fault, name, finding, fix):
    findings = check("at_fault", fault=fault, status=1)
    failed = having("failed", findings)
    assert {one["name"] for one in failed} == {name}
    assert any(finding in one["finding"] and fix in one["fix"] for one in failed), failed
    assert name not in [one["name"] for one in having("passed", findings)]
    assert {one["name"] for one in findings} == set(CHECKS)


@pytest.mark.parametrize(
    ("plugin", "name", "finding", "fix"),
    [
        ("exports_all", "exports", "also exports has_fault", "gharial_add_plugin"),
        ("no_entry", "exports", "does not export gharial_entry", "define gharial_entry"),
        ("needs_new_libc", "libc floor", "GLIBC_2.999 for function_of_the_future", "oldest system"),
        ("undefined_symbol", "load", "symbol_of_some_host", "link the library"),
        ("borrows_symbol", "load", "elf_errno", "link the library"),
        ("missing_dependency", "load", "libabsent_library.so", "install that library"),
        ("future_abi", "load", "version 2 of the provider ABI", "this gharial's SDK"),
        ("no_read", "load", "lacks describe or read", "describe and read set"),
        ("crashes_on_load", "load", "signal 6 (Aborted) while loading", "debugger"),
        ("hangs_on_load", "load", "it hung while loading, and was given up after 3 s", "time limit"),
        ("lets_exception_out", "lifecycle", "an exception left describe", "catch it"),
    ],
)
def test_a_badly_built_plugin_is_told_how_to_build(plugin, name, finding, fix):
    failed = having("failed", check(plugin, status=1))
    assert any(one["name"] == name and finding in one["finding"] and fix in one["fix"] for one in failed), failed


def test_the_agent_skips_a_plugin_that_is_over_the_floor_and_says_why(tmp_path):
    folder = plugin_directory(tmp_path / "plugins", "needs_new_libc", "minimal")
    providers = run_json("doctor", "--plugin-dir", folder)["providers"]
    assert providers["needs_new_libc"]["state"] == "failed"
    assert "GLIBC_2.999" in providers["needs_new_libc"]["reason"]
    assert providers["minimal"]["state"] == "ok"


def test_the_floor_can_be_moved_and_is_checked_without_running_anything():
    raised = check("needs_new_libc", "--no-run", "--floor", "GLIBC_2.1000", status=0)
    assert [one["name"] for one in having("passed", raised)] == ["exports", "libc floor"]
    assert len(having("skipped", raised)) == len(CHECKS) - 2
    lowered = having("failed", check("crashes_on_load", "--no-run", "--floor", "GLIBC_2.0", status=1))
    assert {one["name"] for one in lowered} == {"libc floor"}
    assert "abort" in " ".join(one["finding"] for one in lowered)


def test_absent_hardware_skips_the_checks_until_a_root_stands_in(tmp_path):
    skipped = having("skipped", check("at_fault", fault="needs_device", status=0))
    assert [one["name"] for one in skipped] == CHECKS[5:]
    assert "unavailable here: no such device" in skipped[0]["finding"]
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev/at_fault3").touch()
    findings = check("at_fault", "--root", tmp_path, "--set", "unit=3", fault="needs_device", status=0)
    assert len(having("passed", findings)) == len(CHECKS)


def test_giving_no_values_is_a_warning():
    assert [one["name"] for one in having("warning", check("at_fault", fault="silent", status=0))] == ["values"]


def test_what_a_plugin_prints_stays_out_of_the_findings():
    result = run("plugin", "check", TEST_PLUGINS / "at_fault.so", env={**os.environ, "FAULT": "prints"})
    assert "chatter" in result.stderr and "chatter" not in result.stdout
    assert result.stdout.endswith(f"\n{len(CHECKS)} passed\n")


def test_a_file_that_is_cut_short_fails(tmp_path):
    whole = (TEST_PLUGINS / "at_fault.so").read_bytes()
    (tmp_path / "cut.so").write_bytes(whole[:2000])
    assert "load" in [one["name"] for one in having("failed", check(tmp_path / "cut.so", status=1))]


def test_a_name_that_the_host_would_pass_over_is_a_warning(tmp_path):
    shutil.copy(TEST_PLUGINS / "minimal.so", tmp_path / "minimal.so.1")
    assert "NAME.so" in having("warning", check(tmp_path / "minimal.so.1", status=0))[0]["fix"]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["absent.so"], 1, "cannot read absent.so: No such file"),
        ([__file__], 1, "is not a shared object"),
        (["/"], 1, "is not a shared object"),
        ([], 2, "give one FILE.so"),
        (["--floor", "2.31", "x.so"], 2, "such as GLIBC_2.31"),
        (["x.so", "--root"], 2, "'--root' needs a value"),
        (["--jsn", "x.so"], 2, "'--jsn' is not a flag"),
        ([TEST_PLUGINS / "at_fault.so", "--set", "unti=1"], 1, "the nearest is 'unit'"),
        ([TEST_PLUGINS / "at_fault.so", "--set", "unit=8"], 1, "from 0 to 7"),
    ],
)
def test_a_mistake_on_the_command_line_is_named(words, status, message):
    result = run("plugin", "check", *words, status=status)
    assert message in result.stderr and not result.stdout
