"""Follows docs/tutorial.md from top to bottom, as installed, with nothing of the checkout in sight."""

import json
import re

import pytest
from harness import report
from installed import as_outsider, assert_shows_the_ramp, install

# Without optimisation, it compiles in half the time.
QUICK_AND_STRICT = {"CMAKE_BUILD_TYPE": "None", "CXXFLAGS": "-Wall -Wextra -Werror"}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("prefix"))


def follow(page, folder, prefix):
    """Runs each shell block, and writes each other block to the file that it names. Gives what the commands said."""
    said = []
    for language, file, text in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page, re.M | re.S):
        if language == "sh":
            said.append(as_outsider(text, folder, prefix, **QUICK_AND_STRICT).stdout)
        else:
            (folder / file).write_text(text)
    return said


def test_the_tutorial_does_what_it_says(prefix, tmp_path):
    said = follow((prefix / "share/doc/gharial/tutorial.md").read_text(), tmp_path, prefix)

    assert_shows_the_ramp(said[0])
    first = report(tmp_path / "first.apc")["counters"]["fans_first"]
    assert (first["min"], first["max"]) == (1200, 1200)
    both = report(tmp_path / "both.apc")["counters"]["fans_speed"]
    assert (both["min"], both["max"]) == (1200, 3400)
    assert "fan1" in said[3] and "no fan is in /nowhere" in said[3]
    assert "0 tests failed out of 2" in said[4] and said[4].endswith("\n11 passed\n")
    assert (tmp_path / "stage/usr/lib/gharial/plugins/fans.so").exists()
    assert report(tmp_path / "uptime.apc")["counters"]["uptime"]["min"] > 0


@pytest.mark.full
def test_pkg_config_builds_a_cxx_plugin_and_its_test(prefix, tmp_path):
    script = """gharial plugin new demo > /dev/null
        c++ -std=c++20 -pthread -fPIC -Wall -Wextra -Werror -c $(pkg-config --cflags gharial) demo/plugin.cpp \
            $(pkg-config --variable=wrapper gharial)
        c++ -shared plugin.o wrapper.o $(pkg-config --libs gharial) -o demo.so
        c++ -std=c++20 -pthread demo/plugin_test.cpp plugin.o wrapper.o $(pkg-config --cflags gharial) \
            $(pkg-config --variable=fake_host gharial) -o demo_test
        ./demo_test > /dev/null && gharial plugin check demo.so --json"""
    findings = json.loads(as_outsider(script, tmp_path, prefix).stdout)["checks"]
    assert {finding["result"] for finding in findings} == {"passed"}


def test_the_manual_states_the_floor_that_is_checked(prefix, tmp_path):
    floor = as_outsider("pkg-config --variable=libc_floor gharial", tmp_path, prefix).stdout.split()
    checked = as_outsider("gharial plugin check --no-run /usr/bin/true || true", tmp_path, prefix).stdout
    manual = (prefix / "share/doc/gharial/sdk.md").read_text()
    assert len(floor) == 3
    assert all(version in checked and version in manual for version in floor)
