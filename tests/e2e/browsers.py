"""Real Chromium, for the tests of pages."""

import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def open_chromium(width, height):
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
                 "--ignore-certificate-errors", f"--window-size={width},{height}"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
