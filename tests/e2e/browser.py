"""Drives a report's page in headless Chromium, with real mouse and keyboard input."""

import contextlib
import os
import shutil

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--disable-smooth-scrolling",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1400,1100",
]


def is_installed():
    return shutil.which("chromium") and shutil.which("chromedriver")


@contextlib.contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.ignore_local_proxy_environment_variables()
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    # Chromium cannot make its sandbox as root.
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    driver.set_script_timeout(120)
    try:
        yield driver
    finally:
        driver.quit()


class Page:
    def __init__(self, driver, path, theme="light"):
        self.driver = driver
        features = [{"name": "prefers-color-scheme", "value": theme}]
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        driver.get(path.as_uri())
        self.wait_for(
            "performance.getEntriesByName('usable').length"
            " || /cannot/.test(document.querySelector('#status')?.innerText)"
        )

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait_for(self, condition):
        WebDriverWait(self.driver, 120, 0.05).until(lambda _: self.run(f"return {condition}"))

    def settle(self):
        """Until what an action set off has been drawn."""
        self.driver.execute_async_script(
            "const next = (left) => left ? requestAnimationFrame(() => next(left - 1)) : arguments[0](); next(3)"
        )

    def complaints(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def text(self, selector):
        return self.texts(selector)[0]

    def rows(self, selector):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map((r) => [...r.cells].map((c) => c.textContent))"
        )
        return self.run(script, f"{selector} tbody tr")

    def all_rows(self, selector):
        while self.find(f"{selector} .more").is_displayed():
            self.click(f"{selector} .more")
        return self.rows(selector)

    def spot(self, selector, across=0.5, y=None):
        """Brings an element into sight, and gives a point in it. In a lane, `across` is a share of the time shown."""
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        self.settle()
        script = """const box = arguments[0].getBoundingClientRect();
            const {left, width} = arguments[0].matches('.lane') ? ruler.getBoundingClientRect() : box;
            return [left + width * arguments[1], box.top + (arguments[2] ?? box.height / 2)].map(Math.round)"""
        return self.run(script, element, across, y)

    def pointer(self, *spots, press=False):
        actions = ActionChains(self.driver, duration=0)
        mouse = actions.w3c_actions.pointer_action
        mouse.move_to_location(*spots[0])
        if press:
            mouse.pointer_down()
            for spot in spots[1:]:
                mouse.move_to_location(*spot)
            mouse.pointer_up()
        actions.perform()
        self.settle()

    def click(self, *where):
        self.pointer(self.spot(*where), press=True)

    def drag(self, selector, start, end):
        self.pointer(self.spot(selector, start), self.spot(selector, end), press=True)

    def hover(self, *where):
        """The tooltip's lines."""
        self.pointer(self.spot(*where))
        return self.tooltip()

    def tooltip(self):
        return self.texts("#tooltip:not([hidden]) > *")

    def press(self, *keys, holding=None):
        actions = ActionChains(self.driver, duration=0)
        if holding:
            actions.key_down(holding)
        actions.send_keys(*keys)
        if holding:
            actions.key_up(holding)
        actions.perform()
        self.settle()

    def tab_to(self, selector):
        for _ in range(100):
            self.press(Keys.TAB)
            if self.run("return document.activeElement.matches(arguments[0])", selector):
                return
        raise AssertionError(f"Tab never reaches {selector}")

    def select(self, start, end):
        """Types a range, in seconds."""
        for selector, seconds in (("#from", start), ("#to", end)):
            self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, str(seconds), Keys.ENTER)

    def paint(self, lane, across):
        """The colours in a few columns of a lane's canvas."""
        x, _ = self.spot(lane, across)
        script = """const canvas = arguments[0].querySelector('canvas');
            const copy = new OffscreenCanvas(8, canvas.height).getContext('2d');
            copy.drawImage(canvas, canvas.getBoundingClientRect().left - arguments[1], 0);
            return [...copy.getImageData(0, 0, 8, canvas.height).data]"""
        data = self.run(script, self.find(lane), x)
        return [tuple(data[at : at + 3]) for at in range(0, len(data), 4) if data[at + 3] > 100]
