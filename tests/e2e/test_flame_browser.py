"""A flame graph's script, in headless Chromium."""

import pytest
from flame_support import exported, profile

browser = pytest.importorskip("browser", reason="needs Selenium")
pytestmark = pytest.mark.skipif(not browser.is_installed(), reason="needs chromium and chromedriver")

MARKUP = "]]></script><img src='x' onerror='alert(1)'/> (a long name)"
STACKS = {"main;parse;lex": 50, "main;parse": 10, "main;draw": 25, "main;draw;redraw": 10, ("main", "draw", MARKUP): 5}


@pytest.fixture(scope="module")
def driver():
    with browser.chromium() as started:
        yield started


@pytest.fixture
def graph(driver, tmp_path):
    path = tmp_path / "graph.svg"
    path.write_text(exported(profile(STACKS).write(tmp_path / "a.apc"), "svg").stdout)
    driver.get(path.as_uri())
    yield driver
    assert driver.get_log("browser") == []


def shown(graph):
    """{label: percent of the full width} of the frames in sight."""
    script = """const frames = [...document.getElementById('frames').children];
        const width = (frame) => frame.children[1].getBoundingClientRect().width;
        return frames.filter(width).map((frame) => [frame.children[2].textContent, width(frame) / width(frames[0])])"""
    return {label: round(100 * share) for label, share in graph.execute_script(script)}


def pointing_at(graph, name):
    script = "return [...document.querySelectorAll('g > title')].find((t) => t.textContent.startsWith(arguments[0]))"
    return browser.ActionChains(graph, duration=0).move_to_element(graph.execute_script(script + ".nextSibling", name))


def press(graph, *keys):
    browser.ActionChains(graph).send_keys(*keys).perform()


def texts(graph, selector):
    return graph.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector
    )


def test_hover_and_zoom(graph):
    whole = shown(graph)
    assert (whole["parse"], whole["redraw"], whole["]]></s…"]) == (60, 10, 5)
    pointing_at(graph, MARKUP).perform()
    assert texts(graph, "#details") == [f"{MARKUP} (5 samples, 5.00%)"]

    callers = {"all": 100, "app": 100, "main": 100, "draw": 100}
    pointing_at(graph, "draw").click().perform()
    pointing_at(graph, MARKUP).click().perform()
    assert shown(graph) == callers | {MARKUP: 100}
    pointing_at(graph, "draw").click().perform()
    assert shown(graph) == callers | {"redraw": 25, MARKUP[:20] + "…": 12}
    press(graph, browser.Keys.ESCAPE)
    assert shown(graph) == whole


def test_search_counts_a_sample_once(graph):
    press(graph, "/DRAW")
    assert texts(graph, ".match text") == ["draw", "redraw"]
    assert "40.00%" in texts(graph, "#details")[0]
    graph.execute_script("return document.querySelector('button')").click()
    assert texts(graph, ".match text") == []
    press(graph, "/e")
    assert "75.00%" in texts(graph, "#details")[0]
