"""Finding, trusting, loading and configuring providers."""

import os
import shutil
import subprocess

import pytest
from example_support import compile_with, record_with
from harness import BUILD, SOURCE, STOCK_PROVIDERS, TEST_PLUGINS, needs_root, plugin_directory, report, run, run_json
from recorder import only_plugins

both_ways = pytest.mark.parametrize("isolation", ["host", "process"])


def reason_beside_a_good_one(tmp_path, flags):
    """Why the provider `bad` failed, in a capture to which `good` still gave values."""
    said = run("record", "-o", tmp_path / "a.apc", *flags, "--", "true").stderr
    figures = report(tmp_path / "a.apc")
    assert figures["complete"] and figures["counters"]["good_value"]["values"] >= 2
    assert figures["providers"]["bad"]["state"] == "failed"
    assert f"bad: failed: {figures['providers']['bad']['reason']}" in said
    return figures["providers"]["bad"]["reason"]


@both_ways
@pytest.mark.parametrize(
    "file, expected",
    [
        ("undefined_symbol", "undefined symbol: symbol_of_some_host"),
        ("missing_dependency", "libabsent_library.so: cannot open shared object file"),
        ("no_entry", "does not export gharial_entry"),
        ("future_abi", "built for version 2 of the provider ABI, and this gharial has version 1"),
        ("no_read", "lacks describe or read"),
    ],
)
def test_a_file_that_cannot_load_is_named_with_the_cause(tmp_path, isolation, file, expected):
    reason = reason_beside_a_good_one(tmp_path, only_plugins(tmp_path, isolation, bad={"file": file}, good={}))
    assert expected in reason and str(tmp_path / "plugins/bad.so") in reason


@both_ways
def test_another_architecture_is_named(tmp_path, isolation):
    flags = only_plugins(tmp_path, isolation, bad={"file": "minimal"}, good={})
    with (tmp_path / "plugins/bad.so").open("r+b") as file:
        file.seek(18)
        file.write((243).to_bytes(2, "little"))
    assert "it is built for 64-bit RISC-V" in reason_beside_a_good_one(tmp_path, flags)


@pytest.mark.parametrize("content, expected", [(b"", "too short"), (b"text\n" * 100, "invalid ELF header")])
def test_a_file_that_is_no_library(tmp_path, content, expected):
    flags = only_plugins(tmp_path, bad={"file": "minimal"}, good={})
    (tmp_path / "plugins/bad.so").write_bytes(content)
    assert expected in reason_beside_a_good_one(tmp_path, flags)


def test_a_plugin_is_isolated_from_its_first_load(tmp_path):
    folder = plugin_directory(tmp_path / "plugins", "crashes_on_load", "hangs_on_load")
    providers = run_json("doctor", "--plugin-dir", folder)["providers"]
    assert providers["crashes_on_load"]["reason"] == "its process was killed by signal 6 (Aborted) while loading"
    assert providers["hangs_on_load"]["reason"] == "it timed out after 3 s while loading"
    assert [name for name in providers if not providers[name]["isolated"]] == STOCK_PROVIDERS


def test_a_disabled_provider_is_never_opened(tmp_path):
    flags = only_plugins(tmp_path, "host", bad={"file": "crashes_on_load", "enabled": False})
    run("record", "-o", tmp_path / "a.apc", *flags, "-C", "bad_*", "--", "true")
    provider = report(tmp_path / "a.apc")["providers"]["bad"]
    assert provider["state"] == "disabled" and "board.yaml:" in provider["reason"]


@both_ways
@pytest.mark.parametrize(
    "xml, expected",
    [
        ("<events>\n<category>", "scripted.xml:"),
        ("<events><category name='c'><event counter='x' class='wobbly'/></category></events>", "wobbly"),
    ],
)
def test_a_providers_bad_xml_costs_only_that_provider(tmp_path, isolation, xml, expected):
    flags = only_plugins(tmp_path, isolation, bad={"options": {"xml": xml}}, good={})
    assert expected in reason_beside_a_good_one(tmp_path, flags)


def test_two_providers_cannot_share_a_counter(tmp_path):
    providers = run_json("doctor", *only_plugins(tmp_path, first={}, second={"options": {"name": "first"}}))[
        "providers"
    ]
    assert providers["first"]["state"] == "ok"
    assert providers["second"]["state"] == "failed" and "first_value" in providers["second"]["reason"]


def test_a_plugin_keeps_a_counter_that_a_stock_provider_has_too(tmp_path):
    folder = plugin_directory(tmp_path / "plugins", "scripted")
    xml = "<events><category name='c'><event counter='Linux_net_rx' class='absolute'/></category></events>"
    flags = ["--plugin-dir", folder, "--set", f"scripted.xml={xml}", "-F", 0, "-C", "Linux_net_?x"]
    said = run("record", "-o", tmp_path / "a.apc", *flags, "--", "true").stderr
    assert "scripted: its counters' names clash with those of system, which goes without Linux_net_rx\n" in said
    figures = report(tmp_path / "a.apc")
    owners = {name: counter["provider"] for name, counter in figures["counters"].items()}
    assert owners == {"Linux_net_rx": "scripted", "Linux_net_tx": "system"}
    assert figures["counters"]["Linux_net_rx"]["min"] == 1, "the plugin counts its reads"
    assert (figures["providers"]["scripted"]["state"], figures["providers"]["system"]["state"]) == ("ok", "ok")


@pytest.mark.parametrize("mode", [0o757, 0o775])
def test_a_plugin_that_others_can_write_is_not_loaded(tmp_path, mode):
    path = "plugins/bad.so"
    flags = only_plugins(tmp_path, "host", bad={"file": "crashes_on_load"}, good={})
    if mode == 0o775 and any(folder.stat().st_mode & 0o020 for folder in [BUILD, *BUILD.parents]):
        pytest.skip("this build's group can replace the agent itself, and so is trusted")
    (tmp_path / path).chmod(mode)
    assert f"others can write to {tmp_path / path}" in reason_beside_a_good_one(tmp_path, flags)


def test_a_directory_that_others_can_write_is_safe_only_if_sticky(tmp_path):
    (tmp_path / "open").mkdir()
    folder = plugin_directory(tmp_path / "open/plugins", "minimal")
    links = tmp_path / "links"
    links.mkdir()
    (links / "minimal.so").symlink_to(folder / "minimal.so")
    for directory in (folder, links):
        (tmp_path / "open").chmod(0o777)
        assert f"others can write to {tmp_path / 'open'};" in run("list", "--plugin-dir", directory).stderr
        (tmp_path / "open").chmod(0o1777)
        assert "minimal_answer" in run("list", "--plugin-dir", directory).stdout


@needs_root
def test_another_users_plugin_is_not_loaded(tmp_path):
    flags = only_plugins(tmp_path, "host", bad={"file": "crashes_on_load"}, good={})
    os.chown(tmp_path / "plugins/bad.so", 54321, -1)
    assert "belongs to user 54321" in reason_beside_a_good_one(tmp_path, flags)


@pytest.fixture
def bare_agent(tmp_path):
    """An installation with no provider and no tools."""
    for name in ("bin/gharial", "lib/gharial/gharial-isolate"):
        (tmp_path / "usr" / name).parent.mkdir(parents=True)
        shutil.copy(BUILD / name, tmp_path / "usr" / name)
    return tmp_path / "usr/bin/gharial"


def test_the_agent_runs_with_no_provider(tmp_path, bare_agent):
    assert run_json("list", program=bare_agent) == []
    assert run_json("doctor", program=bare_agent)["providers"] == {}
    run("record", "-o", tmp_path / "a.apc", "--", "true", program=bare_agent)
    figures = report(tmp_path / "a.apc")
    assert (figures["complete"], figures["samples"], figures["counters"]) == (True, 0, {})
    assert "gharial-tools" in run("report", tmp_path / "a.apc", program=bare_agent, status=1).stderr


def test_a_dropped_in_plugin_is_found_through_a_link_to_the_agent(tmp_path, bare_agent):
    plugin_directory(tmp_path / "usr/lib/gharial/plugins", "minimal")
    (tmp_path / "link").symlink_to(bare_agent)
    [counter] = run_json("list", program=tmp_path / "link")
    assert counter.items() >= {"name": "minimal_answer", "provider": "minimal", "class": "absolute"}.items()


def test_a_directory_that_holds_the_agent_too_is_no_reason_to_refuse(tmp_path, bare_agent):
    folder = plugin_directory(tmp_path / "usr/lib/gharial/plugins", "minimal")
    (tmp_path / "usr").chmod(0o777)
    assert "minimal_answer" in run("list", program=bare_agent).stdout
    folder.chmod(0o777)
    assert f"others can write to {folder};" in run("list", program=bare_agent).stderr


def test_a_plugin_replaces_the_stock_provider_of_its_name(tmp_path):
    (tmp_path / "plugins").mkdir()
    shutil.copy(TEST_PLUGINS / "minimal.so", tmp_path / "plugins/system.so")
    result = run("list", "--plugin-dir", tmp_path / "plugins")
    assert "minimal_answer" in result.stdout and "Linux_meminfo" not in result.stdout
    assert "is used in place of the system" in result.stderr


@pytest.mark.parametrize("name", STOCK_PROVIDERS)
def test_a_stock_provider_exports_one_symbol(name):
    listing = subprocess.check_output(["nm", "-D", "--defined-only", BUILD / f"lib/gharial/providers/{name}.so"])
    assert [line.split()[-1] for line in listing.splitlines()] == [b"gharial_entry"]


@pytest.mark.parametrize(
    "options, expected",
    [
        ({"clok": 1}, "one has no option 'clok'; the nearest is 'clock'"),
        ({"clock": 12}, "one.clock must be a whole number from -1 to 11, not '12'"),
        ({"report_calls": "maybe"}, "one.report_calls must be"),
        ({"reads": "fast"}, "one.reads must be one of steady, slow"),
    ],
)
def test_options_are_checked_against_their_declaration(tmp_path, options, expected):
    flags = only_plugins(tmp_path, one={"options": options})
    [key] = options
    line = next(number for number, text in enumerate(flags[1].read_text().splitlines(), 1) if f'"{key}"' in text)
    said = run("record", "-o", tmp_path / "a.apc", *flags, "--", "true", status=1).stderr
    assert said.startswith(f"gharial: {flags[1]}:{line}: {expected}")
    assert not (tmp_path / "a.apc").exists()


def test_a_flag_beats_the_session_which_beats_the_board(tmp_path):
    flags = only_plugins(tmp_path, one={"options": {"title": "board"}})
    (tmp_path / "s.yaml").write_text("providers: {ONE: {options: {Title: session}}}")
    session = ["--session", tmp_path / "s.yaml"]
    for extra, title in [([], "board"), (session, "session"), ([*session, "--set", "one.title=flag"], "flag")]:
        run("record", "--force", "-o", tmp_path / "a.apc", *flags, *extra, "--", "true")
        assert report(tmp_path / "a.apc")["counters"]["one_value"]["title"] == title


@pytest.mark.parametrize(
    "board_rate, session, flags, expected",
    [
        (None, "duration: 0", [], 10),
        (4, "duration: 0", [], 4),
        (None, "poll_rate: 30", [], 30),
        (None, "{poll_rate: 30, providers: {one: {rate: 40}}}", [], 40),
        (None, "providers: {one: {rate: 40}}", ["--poll-rate", 50], 50),
        (4, "duration: 0", ["--poll-rate", 50], 4),
        (4, "duration: 0", ["--poll-rate", 2], 2),
    ],
)
def test_poll_rate_precedence(tmp_path, board_rate, session, flags, expected):
    (tmp_path / "s.yaml").write_text(session)
    plugins = only_plugins(tmp_path, one={"rate": board_rate} if board_rate else {})
    run("record", "-o", tmp_path / "a.apc", *plugins, "--session", tmp_path / "s.yaml", *flags, "--", "true")
    assert report(tmp_path / "a.apc")["providers"]["one"]["poll_rate"] == expected


@pytest.mark.parametrize("wish, granted", [("0.2", 0.2), ("1e-9", 0.001), ("-1", 10), ("0.0 / 0.0", 10)])
def test_a_providers_own_rate_may_be_a_fraction(tmp_path, wish, granted):
    plugin = tmp_path / "slow.so"
    flags = ["-shared", "-fPIC", f"-I{SOURCE}/sdk/include", f"-DOWN_RATE={wish}"]
    compile_with("cc", *flags, SOURCE / "tests/plugins/minimal.c", "-o", plugin)
    figures, _ = record_with(tmp_path, "process", plugin, "--", "true")
    assert figures["providers"]["slow"]["poll_rate"] == granted


def test_a_board_may_name_a_provider_that_is_not_installed(tmp_path):
    (tmp_path / "board.yaml").write_text("providers:\n  acme_gpu: {options: {device: /dev/acme0}}\n")
    assert "board.yaml:2: there is no provider 'acme_gpu'" in run("list", "--board", tmp_path / "board.yaml").stderr
