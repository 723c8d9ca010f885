"""`gharial plugin new`, and the SDK as others' compilers and build systems use it."""

import json
import shutil

import pytest
from harness import GHARIAL, run, run_json
from installed import as_outsider, assert_shows_the_ramp, install


def needs(*programs):
    absent = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(absent), reason=f"needs {', '.join(absent)}")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved, to a place with an awkward name."""
    folder = tmp_path_factory.mktemp("installed")
    return install(folder / "first").rename(folder / "moved to (here)")


def assert_it_records(folder, name, program=GHARIAL):
    capture = folder / "trial.apc"
    run("record", "-o", capture, "--plugin-dir", folder, "-F", 0, "--", "true", program=program)
    figures = run_json("report", capture, program=program)
    assert figures["providers"][name]["state"] == "ok"
    assert figures["counters"][f"{name}_ramp"]["max"] >= 1
    assert figures["counters"][f"{name}_open_files"]["min"] > 0


def test_the_commands_that_it_prints_show_its_counters(prefix, tmp_path):
    advice = as_outsider("gharial plugin new demo --language c", tmp_path, prefix).stdout
    assert len(advice.splitlines()) == 2
    shown = as_outsider(advice, tmp_path, prefix).stdout
    assert_shows_the_ramp(shown)
    assert "warning:" not in shown
    findings = json.loads(as_outsider("gharial plugin check demo/build/demo.so --json", tmp_path, prefix).stdout)
    assert {finding["result"] for finding in findings["checks"]} == {"passed"}


@pytest.mark.parametrize("name", ["test", "my-plugin"])
def test_the_build_tree_serves_as_an_sdk_and_c_needs_no_cxx_compiler(tmp_path, name):
    run("plugin", "new", f"{tmp_path / name}/", "--language", "c")
    flags = ["-DCMAKE_CXX_COMPILER=/absent", "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror"]
    run("-S", tmp_path / name, "-B", tmp_path / "out", *flags, program="cmake")
    run("--build", tmp_path / "out", program="cmake")
    assert "libstdc++" not in run("-d", tmp_path / f"out/{name}.so", program="readelf").stdout
    assert_it_records(tmp_path / "out", name)


def test_an_installed_plugin_is_found_without_a_flag(tmp_path):
    script = """gharial plugin new demo --language c && cmake -S demo -B out && cmake --build out
                cmake --install out --prefix prefix && gharial list 'demo_*'"""
    assert "demo_ramp" in as_outsider(script, tmp_path, install(tmp_path / "prefix")).stdout


@pytest.mark.full
@pytest.mark.parametrize("language", ["c", "c++"])
def test_a_new_project_passes_its_own_tests_which_notice_a_change(prefix, tmp_path, language):
    script = f"""gharial plugin new demo --language {language}
                 cmake -S demo -B out -DBUILD_TESTING=ON -DCMAKE_BUILD_TYPE=None
                 cmake --build out && ctest --test-dir out --output-on-failure"""
    assert "0 tests failed out of 2" in as_outsider(script, tmp_path, prefix).stdout
    script = "sed -i 's/% 10/% 1/' demo/plugin.c* && cmake --build out && out/plugin_test"
    assert "FAILED: the ramp climbs" in as_outsider(script, tmp_path, prefix, status=1).stdout


@needs("clang++")
def test_clang_with_its_own_cxx_library_builds_a_plugin_that_this_host_runs(prefix, tmp_path):
    script = "gharial plugin new demo && cmake -S demo -B out -DCMAKE_BUILD_TYPE=None && cmake --build out"
    as_outsider(script, tmp_path, prefix, CXX="clang++", CXXFLAGS="-stdlib=libc++ -Wall -Wextra -Werror")
    needed = run("-d", tmp_path / "out/demo.so", program="readelf").stdout
    assert "libc++.so" in needed and "libstdc++" not in needed
    assert_it_records(tmp_path / "out", "demo", prefix / "bin/gharial")


@pytest.mark.full
@needs("arm-linux-gnueabihf-g++")
def test_a_cross_compiler_uses_the_same_sdk(prefix, tmp_path):
    script = """gharial plugin new demo
                cmake -S demo -B out -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER=arm-linux-gnueabihf-g++ \
                    -DCMAKE_FIND_ROOT_PATH=/usr/arm-linux-gnueabihf -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY \
                    -DBUILD_TESTING=ON -DCMAKE_BUILD_TYPE=None
                cmake --build out && gharial plugin check --no-run out/demo.so"""
    assert "2 passed, 9 skipped" in as_outsider(script, tmp_path, prefix).stdout
    refused = run("plugin", "check", tmp_path / "out/demo.so", status=1).stdout
    assert "32-bit Arm" in refused and "--no-run" in refused


@pytest.mark.parametrize("name", ["", "9lives", "a b", "a;b", "${x}", "..", "a.so", "é", "x" * 65])
def test_a_name_that_cannot_be_a_plugins_is_refused(tmp_path, name):
    assert "cannot name a plugin" in run("plugin", "new", name, cwd=tmp_path, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_it_writes_over_nothing(tmp_path):
    (tmp_path / "demo").mkdir()
    run("plugin", "new", "demo", cwd=tmp_path)
    (tmp_path / "demo/plugin.cpp").write_text("my work")
    assert "not an empty folder" in run("plugin", "new", "demo", cwd=tmp_path, status=1).stderr
    assert (tmp_path / "demo/plugin.cpp").read_text() == "my work"
    assert "cannot make absent/demo" in run("plugin", "new", "absent/demo", cwd=tmp_path, status=1).stderr


def test_without_the_sdk_it_names_the_package(tmp_path):
    for component in ("agent", "tools"):
        install(tmp_path / "prefix", "--component", component)
    refusal = run("plugin", "new", "demo", program=tmp_path / "prefix/bin/gharial", cwd=tmp_path, status=1)
    assert "gharial-sdk" in refusal.stderr
    assert not (tmp_path / "demo").exists()
