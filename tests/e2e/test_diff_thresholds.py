"""`gharial diff --fail-if`."""

import pytest
from capture_builder import Capture, tools
from flame_support import MS, profile
from test_diff import SECOND, diff, ended, pair, rebuilt, with_counters, with_spans

PASSED, UNCHECKED, USAGE, CROSSED = 0, 1, 2, 3


@pytest.fixture(scope="module")
def captures(tmp_path_factory):
    def made(stacks, spans, **counters):
        capture = with_spans(spans, profile(stacks))
        kinds = {
            "rss": {"class_": "absolute", "units": "B", "multiplier": 2**20},
            "busy": {"class_": "absolute", "units": "%"},
            "faults": {},
            "gone": {},
        }
        for name, value in counters.items():
            capture.values(MS, {capture.counter(name, **kinds[name]): value})
        return capture

    a = made(
        {"main;ns::parse": 400, "main;draw": 598, "main;rare": 1, "main;operator[]": 1},
        {"conv": [10 * MS] * 10, "pool": [MS]},
        rss=100,
        busy=50,
        faults=1000,
        gone=1,
    )
    b = made(
        {"main;ns::parse": 1200, "main;draw": 196, "main;rare": 4, "main;fresh": 100, "main;operator[]": 500},
        {"conv": [10 * MS] * 8 + [20 * MS] * 2},
        rss=110,
        busy=40,
        faults=2000,
    )
    return pair(tmp_path_factory.mktemp("captures"), a, b, (SECOND, 2 * SECOND))


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("function.self:ns::parse:+199%", CROSSED),
        ("function.self:ns::parse:+200%", PASSED),
        ("function.self:ns::*:-1%", PASSED),
        ("function.self:draw:+1%", PASSED),
        ("function.self:draw:-50%", CROSSED),
        ("function.self:draw:+-50%", CROSSED),
        ("function.self:ns::parse:+-50%", CROSSED),
        ("function.self:ns::parse:+799ms", CROSSED),
        ("function.self:ns::parse:+0.8s", PASSED),
        ("function.self:ns::parse:+10%,700ms", CROSSED),
        ("function.self:ns::parse:+10%,+900ms", PASSED),
        ("function.self:ns::parse:+300%,1us", PASSED),
        ("function.self:main:+1%", PASSED),
        ("function.total:main:+99%", CROSSED),
        ("function.total_rate:main:+1%", PASSED),
        ("function.self_rate:ns::parse:+199ms/s", CROSSED),
        ("function.self_share:ns::parse:+19pp", CROSSED),
        ("function.self_share:ns::parse:+21pp", PASSED),
        ("function.self_share:ns::parse:+49%", CROSSED),
        ("function.self:fresh:+1000%", CROSSED),
        ("function.self:operator[]:+10%", CROSSED),
        ("counter.mean:rss:+9MiB", CROSSED),
        ("counter.mean:rss:+10MiB", PASSED),
        ("counter.max:rss:+10MB", CROSSED),
        ("counter.mean:rss:+10%", PASSED),
        ("counter.mean:busy:-15%", CROSSED),
        ("counter.mean:busy:-15pp", PASSED),
        ("counter.min:busy:-9", CROSSED),
        ("counter.total:faults:+0.9k", CROSSED),
        ("counter.rate:faults:+0%", PASSED),
        ("span.p50:conv:+5%", PASSED),
        ("span.p99:conv:+5ms", CROSSED),
        ("span.mean:compute/c*:+19%", CROSSED),
        ("span.count:conv:+-0", PASSED),
        ("span.count:pool:-0", CROSSED),
        ("capture.duration:+999ms", CROSSED),
        ("capture.time:+100%", PASSED),
        ("capture.rate:+1%", PASSED),
    ],
)
def test_rule(captures, rule, status):
    result = tools("diff", *captures, "--fail-if", rule, status=status)
    assert f"{'crossed' if status else 'passed'}: {rule}" in result.stdout
    assert ("is crossed by" in result.stderr) == (status == CROSSED)


def test_noise_crosses_nothing_but_is_told(captures):
    verdict = diff(*captures, "--fail-if", "function.self:*:+100%", status=CROSSED)["thresholds"][0]
    assert [row["name"] for row in verdict["crossed"]] == ["ns::parse", "operator[]", "fresh"]
    assert ([row["name"] for row in verdict["within_noise"]], verdict["compared"]) == (["rare"], 6)
    text = tools("diff", *captures, "--fail-if", "function.self:rare:+100%").stdout
    assert "rare: 1 ms → 4 ms, +300.0%, but noise may be" in text


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("function.self:drew:+1%", "no function in either capture matches 'drew'; the nearest is 'draw'"),
        ("span.count:draw:+1%", "no span in either capture matches"),
        ("counter.total:gone:+1%", "gone: it has no total in B"),
        ("span.p99:pool:+1%", "compute/pool: it has no p99 in B"),
        ("counter.rate:rss:+1%", "it has no rate, only mean, min, max"),
        ("counter.mean:rss:+1ms", "its units are B"),
        ("function.self:draw:+5", "a time such as 5ms"),
        ("function.self_share:draw:+5", "percentage points"),
    ],
)
def test_a_rule_that_checks_nothing_is_an_error(captures, rule, reason):
    result = tools("diff", *captures, "--fail-if", rule, status=UNCHECKED)
    assert reason in result.stderr and f"unchecked: {rule}" in result.stdout


def test_what_a_glob_cannot_check_is_listed(captures):
    verdict = diff(*captures, "--fail-if", "counter.rate:*:+1%")["thresholds"][0]
    assert (verdict["compared"], [row["name"] for row in verdict["skipped"]]) == (1, ["busy", "gone", "rss"])
    assert "gone is skipped: it has no rate in B" in tools("diff", *captures, "--fail-if", "counter.rate:*:+1%").stdout


def test_several_rules(captures, tmp_path):
    passed, crossed, unchecked = (f"--fail-if=function.self:{name}:+1%" for name in ("draw", "fresh", "none"))
    tools("diff", crossed, passed, *captures, "--svg", tmp_path / "out.svg", status=CROSSED)
    assert (tmp_path / "out.svg").exists()
    for rules in ([crossed, unchecked], [unchecked, crossed]):
        verdicts = diff(*captures, passed, *rules, status=UNCHECKED)["thresholds"]
        assert sorted(verdict["result"] for verdict in verdicts) == ["crossed", "passed", "unchecked"]


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("10%", "KIND.MEASURE:GLOB:LIMIT"),
        ("thread.self:x:+1%", "is not function, counter, span or capture"),
        ("function:x:+1%", "one of: self, total"),
        ("span.p42:x:+1%", "p99"),
        ("function.self:+1%", "needs a glob"),
        ("capture.time:x:+1%", "takes no glob"),
        ("function.self:x:10%", "+ for a rise"),
        ("function.self:x:+%", "is not a limit"),
        ("function.self:x:+1%,", "is not a limit"),
        ("function.self:x:+1%,-2ms", "is not a limit"),
    ],
)
def test_a_malformed_rule_fails_before_any_capture_is_read(rule, advice):
    assert advice in tools("diff", "none.apc", "none.apc", "--fail-if", rule, status=USAGE).stderr


def test_lost_symbols_do_not_pass_for_an_improvement(tmp_path):
    a, b = rebuilt(tmp_path)
    assert "B lacks symbols" in tools("diff", b, a, "--fail-if", "function.self:first:+1%", status=UNCHECKED).stderr
    tools("diff", a, b, "--fail-if", "function.self:*:+50%", status=CROSSED)
    tools("diff", a, b, "--fail-if", "function.self:first:+50%", "--debug-dir", tmp_path / "old", status=CROSSED)


def test_missing_samples_do_not_pass_for_an_improvement(tmp_path):
    a = ended(profile({"main": 100}), tmp_path / "a.apc")
    cut = profile({"main": 50}).write(tmp_path / "cut.apc", end=None)
    assert "B is incomplete" in tools("diff", a, cut, "--fail-if", "capture.time:+1%", status=UNCHECKED).stderr
    tools("export", cut, "--format", "apc", "-o", plain := tmp_path / "plain.apc")
    assert "B is incomplete" in tools("diff", a, plain, "--fail-if", "capture.time:+1%", status=UNCHECKED).stderr
    tools("diff", a, cut, "--fail-if", "function.self_share:main:+1%")
    unsampled = ended(Capture(timer=False), tmp_path / "none.apc")
    tools("diff", a, unsampled, "--fail-if", "function.self:main:+1%", status=UNCHECKED)


def test_a_relative_limit_on_a_negative_level(tmp_path):
    a, b = (with_counters(heat=({"class_": "absolute"}, [value])) for value in (-20, -10))
    captures = pair(tmp_path, a, b)
    tools("diff", *captures, "--fail-if", "counter.mean:heat:+49%", status=CROSSED)
    tools("diff", *captures, "--fail-if", "counter.mean:heat:+51%", "--fail-if", "counter.mean:heat:-1%")
