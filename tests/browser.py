"""Opens reports in headless Chromium."""

import contextlib
import json
import os
import re
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By

from support import PATIENCE, tool, weir

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def report(log, page="page.html"):
    weir("report", log, "-o", page)
    return Path(page).resolve()


def data_of(page):
    found = re.findall(r'id="data-(\w+)">(.*)</script>', page.read_text(encoding="utf-8"))
    return {name: json.loads(text) for name, text in found}


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, page, scheme="light", size=(1366, 768)):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        # An earlier page's errors are not this one's.
        self.driver.get("about:blank")
        self.driver.get_log("browser")
        self.driver.get(page.as_uri())
        self.settle()
        return self

    def settle(self):
        """Wait until charts are painted, and fail on any error in the console."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )
        assert self.driver.get_log("browser") == []

    def script(self, body, *arguments):
        return self.driver.execute_script(body, *arguments)

    def one(self, selector, text=None):
        """The first match, with that in its text, scrolled into view."""
        found = self.driver.find_elements(By.CSS_SELECTOR, selector)
        element = next(each for each in found if text is None or text in each.text)
        self.script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def texts(self, selector):
        self.settle()
        body = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
        return self.script(body, selector)

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()
        self.settle()

    def drag(self, element, start, end):
        """Both are pixels from the element's centre."""
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.move_to_element_with_offset(element, *start).click_and_hold()
        actions.move_to_element_with_offset(element, *end).release().perform()
        self.settle()


@contextlib.contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = tool("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    # A container's /dev/shm is small, and Chromium's sandbox refuses root.
    flags = ["--headless=new", "--disable-gpu", "--disable-dev-shm-usage", *OFFLINE]
    for flag in flags + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    # Given both programs, Selenium fetches nothing.
    with webdriver.Chrome(options, webdriver.ChromeService(tool("chromedriver"))) as driver:
        driver.set_script_timeout(PATIENCE)
        yield Browser(driver)
