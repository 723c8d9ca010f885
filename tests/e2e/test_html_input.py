"""The page under a real mouse and a real keyboard."""

from html_support import (  # noqa: F401
    assert_same_totals,
    driver_fixture,
    lane,
    two_threads,
    view_fixture,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

ROW = 19


def selected(page):
    return [page.find(selector).get_property("value") for selector in ("#from", "#to")]


def shown(page):
    """The seconds at the two ends of the timeline."""
    return [round(float(page.hover("#ruler", across)[0].split()[0]), 1) for across in (0.001, 0.999)]


def frame(across, depth):
    return "#flame", across, depth * ROW + ROW // 2


def flame_row(page, depth):
    """The colours along the top of one row of frames."""
    script = """const copy = new OffscreenCanvas(flame.width, 1).getContext('2d');
        copy.drawImage(flame, 0, -arguments[0]);
        return [...copy.getImageData(0, 0, flame.width, 1).data]"""
    data = page.run(script, depth * ROW + 2)
    return [tuple(data[at : at + 3]) for at in range(0, len(data), 4)]


def test_a_drag_selects_a_time_and_a_click_a_thread(view):
    page = view(two_threads())
    page.drag(lane("cores"), 0.7, 0.2)
    start, end = selected(page)
    assert abs(float(start) - 0.4) < 0.01 and abs(float(end) - 1.4) < 0.01
    assert_same_totals(page, page.figures("--from", start, "--to", end))

    page.click(lane("cores") + ":nth-child(2)", 0.5)
    assert page.texts("#selection span")[1] == "helper (101)"
    assert_same_totals(page, page.figures("--from", start, "--to", end, "--thread", "101"))
    assert page.hover(*frame(0.1, 2))[0] == "walk"

    page.click("#selection button")
    assert_same_totals(page, page.figures("--thread", "101"))
    page.click("#threads tbody tr")
    assert_same_totals(page, page.figures("--thread", "100"))
    page.click(lane("thread 0") + " button")
    assert page.texts("#selection span") == [] and page.text("#totals") == "1,500 samples"


def test_the_wheel_and_the_buttons_zoom(view):
    page = view(two_threads())
    helper = lane("cores") + ":nth-child(2)"
    assert shown(page) == [0, 2] and page.paint(helper, 0.1) == []
    page.click("#zoom-in")
    assert shown(page) == [0.5, 1.5] and page.paint(helper, 0.1) != []
    page.select(1.2, 1.6)
    page.click("#zoom-selection")
    assert shown(page) == [1.2, 1.6]
    page.click("#zoom-all")
    origin = ScrollOrigin.from_viewport(*page.spot(helper, 0.25))
    ActionChains(page.driver).key_down(Keys.CONTROL).scroll_from_origin(origin, 0, -483).key_up(Keys.CONTROL).perform()
    assert shown(page) == [0.4, 0.8]
    ActionChains(page.driver).scroll_from_origin(ScrollOrigin.from_viewport(*page.spot(helper)), 9000, 0).perform()
    assert shown(page) == [1.6, 2]


def test_callers_and_callees_count_a_recursion_once(view):
    page = view(two_threads())
    assert page.text("#focus") == "parse"
    assert page.rows("#callers") == [["load", "500", "83.3%"], ["draw", "100", "16.7%"]] and page.rows("#callees") == []
    page.click("#callers tbody tr:nth-child(2)")
    assert page.text("#focus") == "draw" and page.rows("#callees") == [["parse", "100", "20.0%"]]
    page.click("#hottest tbody tr:nth-child(2)")
    assert page.rows("#callers") == [["start", "500", "100.0%"], ["visit", "500", "100.0%"]]
    assert page.rows("#callees") == [["visit", "500", "100.0%"]]
    page.click("#functions th:nth-child(5) button")
    assert page.rows("#functions")[0][0] == "start"


def test_the_flame_graph_zooms_and_is_searched(view):
    page = view(two_threads())
    assert [page.hover(*frame(across, 2))[0] for across in (0.2, 0.5, 0.8)] == ["draw", "load", "walk"]
    assert page.hover(*frame(0.03, 3))[::2] == ["parse", "100 samples, 6.7%; self 6.7%"]
    page.click(*frame(0.2, 2))
    assert page.text("#focus") == "draw" and page.hover(*frame(0.8, 2))[0] == "draw"
    page.click("#flame-reset")
    assert page.hover(*frame(0.8, 2))[0] == "walk"

    page.press("/", "PARS")
    assert page.texts("#totals span") == ["40.0% match"] and [row[0] for row in page.rows("#functions")] == ["parse"]
    row = flame_row(page, 3)
    assert round(row.count((0xEE, 0x8B, 0xF0)) / len(row), 1) == 0.4
    page.press(Keys.BACKSPACE * 4, "a")
    assert page.texts("#totals span") == ["100.0% match"]


def test_the_keyboard_alone_selects_zooms_and_explores(view):
    page = view(two_threads())
    page.tab_to("#tracks")
    page.press(Keys.RIGHT * 10)
    page.press(Keys.RIGHT * 20, holding=Keys.SHIFT)
    assert selected(page) == ["0.4", "1.2"] and page.text("#totals") == "750 samples"
    page.press(Keys.DOWN, Keys.DOWN)
    assert page.tooltip() == ["1.200 s", "helper (101) on CPU 1"]
    page.press("t")
    assert page.text("#totals") == "350 samples"
    for keys, ends in (("z", [0.4, 1.2]), ("w", [0.8, 1.2]), ("ddddd", [1.2, 1.6]), ("0", [0, 2])):
        page.press(keys)
        assert shown(page) == ends
    page.press(Keys.ESCAPE)
    assert page.text("#totals") == "1,500 samples"

    page.tab_to("#flame")
    page.press(Keys.DOWN, Keys.DOWN, Keys.RIGHT, Keys.DOWN)
    assert page.tooltip()[::2] == ["parse", "500 samples, 33.3%; self 33.3%"]
    page.press(Keys.UP, Keys.ENTER)
    assert page.text("#focus") == "load"

    page.tab_to("#functions td button")
    page.press(Keys.DOWN, Keys.ENTER)
    assert page.text("#focus") == "walk"
    page.press(Keys.DOWN, Keys.SPACE)
    assert page.text("#focus") == "draw"
    page.tab_to("#threads td button")
    page.press(Keys.ENTER)
    assert page.text("#totals") == "1,000 samples"


def test_the_theme_follows_the_system_until_it_is_switched(view):
    def is_dark(page):
        ground = page.run("return getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")
        assert ground == (flame_row(page, 0)[300][0] < 128)
        return ground

    assert not is_dark(view(two_threads()))
    page = view(two_threads(), theme="dark")
    assert is_dark(page)
    page.tab_to("#theme")
    page.press(Keys.ENTER)
    assert not is_dark(page)
