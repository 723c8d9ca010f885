"""The static agent: one file, with the stock providers inside."""

import pwd
import shutil
import subprocess

import pytest
from cpu_support import needs_perf, samples_in
from harness import BUILD, PROGRAMS, STOCK_PROVIDERS, needs_root, report, run, run_json

STATIC = BUILD / "bin/gharial-static"
PLUGIN = BUILD / "examples/entropy.so"
COUNTERS = ["--poll-rate", 50, "-C", "entropy_available,Linux_meminfo_memfree", "-F", 0, "--", "sleep", 0.2]

pytestmark = pytest.mark.skipif(
    "GHARIAL_STATIC:BOOL=OFF" in (BUILD / "CMakeCache.txt").read_text(), reason="built with GHARIAL_STATIC=OFF"
)


@pytest.fixture
def agent(tmp_path):
    """The file alone, with no lib/gharial in reach."""
    (tmp_path / "bin").mkdir()
    return shutil.copy(STATIC, tmp_path / "bin/gharial")


@pytest.fixture
def plugins(tmp_path):
    (tmp_path / "plugins").mkdir()
    shutil.copy(PLUGIN, tmp_path / "plugins")
    return tmp_path / "plugins"


@pytest.fixture
def isolate(tmp_path):
    (tmp_path / "lib/gharial").mkdir(parents=True)
    shutil.copy(BUILD / "lib/gharial/gharial-isolate", tmp_path / "lib/gharial")


def record(agent, *arguments):
    capture = agent.parent / "static.apc"
    said = run("record", "-o", capture, *arguments, program=agent).stderr
    return report(capture), said


def test_it_has_no_dynamic_section_or_loader():
    segments = subprocess.check_output(["readelf", "--segments", "--wide", STATIC], text=True).split()
    assert "LOAD" in segments
    assert "DYNAMIC" not in segments
    assert "INTERP" not in segments


def test_it_offers_what_the_ordinary_agent_does(agent):
    def states(**options):
        return {name: each["state"] for name, each in run_json("doctor", status=None, **options)["providers"].items()}

    assert sorted(states(program=agent)) == STOCK_PROVIDERS
    assert states(program=agent) == states()
    assert run_json("list", program=agent) == run_json("list")


@needs_perf
def test_it_records_alone(agent, board):
    result, _ = record(agent, "--board", board, "--compress", "--", PROGRAMS / "three_quarters", 300)
    providers = result["providers"]
    assert result["complete"]
    assert sorted(providers) == STOCK_PROVIDERS
    assert {name: each["reason"] for name, each in providers.items() if each["state"] == "failed"} == {}
    for name in "cpu_pmu", "system":
        assert (providers[name]["state"], providers[name]["isolated"]) == ("ok", "process" in board.read_text())
    assert samples_in(result, "outer", "total") > 100
    assert result["counters"]["Linux_meminfo_memavailable"]["min"] > 0


def test_a_linked_provider_can_be_disabled(agent, tmp_path):
    (tmp_path / "board.yaml").write_text("providers: {system: {enabled: false}}")
    providers = {each["provider"] for each in run_json("list", "--board", tmp_path / "board.yaml", program=agent)}
    assert "system" not in providers
    assert "system" in {each["provider"] for each in run_json("list", program=agent)}


@needs_root
def test_it_finds_users_by_itself(agent):
    arguments = ["record", "-o", agent.parent / "user.apc", "-F", 0, "--user", "nobody", "--", "id", "-u"]
    result = run(*arguments, program=agent, cwd="/")
    assert int(result.stdout) == pwd.getpwnam("nobody").pw_uid


@pytest.mark.usefixtures("isolate")
def test_a_plugin_runs_through_gharial_isolate(agent, plugins):
    result, _ = record(agent, "--plugin-dir", plugins, *COUNTERS)
    assert (result["providers"]["entropy"]["state"], result["providers"]["entropy"]["isolated"]) == ("ok", True)
    assert result["counters"]["entropy_available"]["values"] > 0


def assert_only_the_plugin_failed(result, said, plugins):
    assert result["providers"]["entropy"]["state"] == "failed"
    for text in said, result["providers"]["entropy"]["reason"]:
        assert f"static, so it cannot load {plugins}/entropy.so" in text
        assert "lib/gharial/gharial-isolate" in text
    assert result["counters"]["Linux_meminfo_memfree"]["values"] > 0


def test_without_gharial_isolate_the_message_names_it(agent, plugins):
    assert_only_the_plugin_failed(*record(agent, "--plugin-dir", plugins, *COUNTERS), plugins)


@pytest.mark.usefixtures("isolate")
def test_a_plugin_cannot_run_in_the_host(agent, plugins, tmp_path):
    (tmp_path / "board.yaml").write_text("providers: {entropy: {isolation: host}}")
    arguments = ["--board", tmp_path / "board.yaml", "--plugin-dir", plugins, *COUNTERS]
    assert_only_the_plugin_failed(*record(agent, *arguments), plugins)
