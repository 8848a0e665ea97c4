"""Real Chromium, for the tests of pages."""

import shutil
from pathlib import Path

import numpy as np
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.chrome.service import Service

from harness import eventually


def open_chromium(width, height):
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
                 "--ignore-certificate-errors", f"--window-size={width},{height}"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def until_fresh(action):
    """Repeats an action if the page made its element anew between the finding and the use."""
    def attempt():
        try:
            action()
            return True
        except StaleElementReferenceException:
            return False

    eventually(attempt)


class Page:
    """The dashboard as someone would work it. Each step waits for what it needs."""

    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script
        self.devtools = browser.execute_cdp_cmd

    def all(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].filter(x => x.checkVisibility())",
                        selector)

    def find(self, selector):
        return eventually(lambda: self.all(selector))[0]

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector)

    def control(self, text):
        find = """const found = [...document.querySelectorAll("button, a, summary, label")].find(
            each => each.checkVisibility() && !each.disabled && !each.ariaDisabled &&
                [each.textContent.trim(), each.ariaLabel].includes(arguments[0]));
            found?.scrollIntoView({block: "center"});
            return found"""
        return eventually(lambda: self.run(find, text))

    def press(self, text):
        until_fresh(lambda: self.control(text).click())

    def type(self, selector, text):
        until_fresh(lambda: self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, str(text) or Keys.DELETE))

    def select(self, selector, value):
        choose = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change'))"
        until_fresh(lambda: self.run(choose, self.find(selector), value))

    def set(self, flag, *values):
        """Gives an option of the workbench's form its values."""
        row = f".option[data-flag='{flag}']"
        eventually(lambda: self.run("""const row = document.querySelector(arguments[0]);
            if (row?.closest("details")) row.closest("details").open = true;
            return row?.checkVisibility()""", row))
        for value in values:
            if self.all(f"{row} select"):
                self.select(f"{row} select", value)
            else:
                self.type(f"{row} input", f"{value}{Keys.ENTER}{Keys.TAB}")

    def shows(self, text):
        eventually(lambda: text in self.run("return document.body.innerText"))

    def drafted(self, status="Up to date"):
        eventually(lambda: "".join(self.texts(".draft:not([aria-busy=true]) .draft-heading small")).startswith(status))

    def titles(self):
        return self.texts("tbody a")

    def choose_files(self, *paths):
        eventually(lambda: self.all(".drop, .shelf-panel"))
        self.browser.find_element("css selector", "[type=file]").send_keys(
            "\n".join(str(Path(path).resolve()) for path in paths))

    def drop(self, *paths):
        """Drops files or folders, as from a file manager."""
        eventually(lambda: self.all(".drop, .shelf-panel"))
        data = {"items": [], "files": [str(Path(path).resolve()) for path in paths], "dragOperationsMask": 1}
        for step in "dragEnter", "dragOver", "drop":
            self.devtools("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 100, "data": data})

    def be_a_phone(self):
        self.devtools("Emulation.setDeviceMetricsOverride",
                      {"width": 380, "height": 700, "deviceScaleFactor": 1, "mobile": True})
        self.devtools("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def picture(self):
        """The texels that the sprite viewer shows."""
        width, data = eventually(lambda: self.run("""const canvas = document.querySelector(".stage canvas");
            return canvas && [canvas.width,
                [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]]"""))
        return np.reshape(data, (-1, width, 4))

    def download(self, button, name):
        folder = Path("downloads").resolve()
        self.devtools("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        self.press(button)
        saved = folder / name
        # Chromium holds the name with an empty file, and then moves the whole download over it.
        eventually(lambda: saved.exists() and saved.stat().st_size > 0)
        return saved

    def job(self):
        """The id of the job whose page has opened."""
        eventually(lambda: "/jobs/" in self.browser.current_url)
        return self.browser.current_url.rsplit("/", 1)[1]
