"""The dashboard, in Chromium."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from browsers import open_chromium
from flipbooks import write
from harness import MODELS, ROOT, SLOW, eventually, kiln, make_certificate

MARKUP = '<img src=x onerror="window.ran=1">'


@pytest.fixture(scope="module")
def chromium():
    with open_chromium(1280, 900) as browser:
        yield browser


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script

    def all(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].filter(x => x.offsetHeight)", selector)

    def find(self, selector):
        return eventually(lambda: self.all(selector))[0]

    def press(self, text):
        find = """return [...document.querySelectorAll("button, a, summary, label")].find(
            each => each.offsetHeight && !each.disabled && each.textContent.trim() === arguments[0])"""
        eventually(lambda: self.run(find, text)).click()

    def type(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, str(text) or Keys.DELETE)

    def shows(self, text):
        eventually(lambda: text in self.run("return document.body.innerText"))

    def titles(self):
        return self.run("return [...document.querySelectorAll('tbody a')].map(link => link.textContent)")

    def choose_files(self, *paths, folder=False):
        self.find(".drop")
        self.browser.find_elements("css selector", "[type=file]")[folder].send_keys(
            "\n".join(str(Path(path).resolve()) for path in paths))


@pytest.fixture
def page(chromium):
    yield Page(chromium)
    errors = [each["message"] for each in chromium.get_log("browser")
              if each["level"] == "SEVERE" and each["source"] != "network"]
    chromium.get("about:blank")
    chromium.set_window_size(1280, 900)
    assert not errors


def test_a_gallery_is_queued_watched_and_played(page, serve):
    page.browser.get(serve().url)
    page.press("Record a gallery")
    page.press("Weapon: hammer")
    page.type("[name=seconds]", 6)
    page.find("[name=hour]").send_keys(Keys.END, *[Keys.LEFT] * 4)
    page.shows("22:00")
    page.press("Queue the gallery")
    # Both at one moment. The first picture may come before any progress.
    eventually(lambda: page.run("""const done = document.querySelector("progress")?.value;
        return document.querySelector(".live img")?.naturalWidth === 640 && done > 0 && done < 1"""))
    page.shows(" left")
    video = page.find("video")
    eventually(lambda: video.get_property("currentTime") > 0.2)
    assert (video.get_property("duration"), video.get_property("videoWidth")) == (6, 1280)
    page.run("arguments[0].pause(); arguments[0].currentTime = 5", video)
    eventually(lambda: not video.get_property("seeking"))
    assert video.get_property("currentTime") == 5


def test_the_queue_shows_a_recordings_latest_frame(page, serve):
    daemon = serve()
    daemon.kiln("vfx", "cleave", "--record", "long.mp4", "--seconds", 600, "--detach")
    page.browser.get(daemon.url)
    eventually(lambda: page.run("return document.querySelector('tbody img')?.naturalWidth > 0"))


def test_a_dropped_model_becomes_a_sprite_whose_light_follows_the_pointer(page, serve):
    page.browser.get(serve().url + "/upload")
    page.choose_files(MODELS / "barrel.glb")
    page.press("Queue the job")
    canvas = page.find("canvas")
    assert canvas.size["width"] % canvas.get_property("width") == 0 and canvas.size["width"] > 100
    halves = """const {width, height} = arguments[0], context = arguments[0].getContext("2d");
        return [0, width / 2].map(x => context.getImageData(x, 0, width / 2, height).data.reduce((a, b) => a + b))"""
    sums = []
    for side in -1, 1:
        ActionChains(page.browser).move_to_element(canvas).move_by_offset(side * 200, 0).perform()
        sums.append(page.run(halves, canvas))
    assert sums[0][0] > 1.05 * sums[1][0] and sums[1][1] > 1.05 * sums[0][1]
    page.press("Normal")
    assert page.run(halves, canvas) != sums[1]


def test_the_viewer_lights_a_sprite_as_its_atlas_does(page, serve):
    daemon = serve()
    job = daemon.kiln("bake", MODELS / "brazier.glb", "--projection", "dimetric", "--atlas", "--detach").stdout.strip()
    daemon.kiln("fetch", job, "-o", "out")
    page.browser.get(f"{daemon.url}/jobs/{job}")
    read = """const {width, height} = arguments[0];
        return [...arguments[0].getContext("2d").getImageData(0, 0, width, height).data]"""
    canvas = page.find("canvas")
    page.run("arguments[0].parentNode.dispatchEvent(new PointerEvent('pointerleave'))", canvas)
    atlas = np.array(Image.open(next(Path("out").rglob("*_lit.png"))).convert("RGBA"), int)[2:-2, 2:-2]
    shown = np.reshape(page.run(read, canvas), atlas.shape)
    assert (shown[..., 3] == atlas[..., 3]).all() and np.abs(shown - atlas)[atlas[..., 3] > 0].max() <= 1


def test_a_world_an_effects_file_and_a_pack_are_each_known(page, serve):
    url = serve().url + "/upload"
    write("World.json", {"vertices_per_side": 127})
    shutil.copytree(ROOT / "assets/meadow", "meadow")
    Path("meadow/oak/leaves.png").unlink()
    for path, offer, selector in [("World.json", "Build the landscape", ".large img"),
                                  (ROOT / "assets/examples/vfx", "gallery of 3 effects", "video"),
                                  ("meadow", "Check the art pack", ".problems .error")]:
        page.browser.get(url)
        page.choose_files(path, folder=path != "World.json")
        page.shows(offer)
        if selector == "video":
            page.type("[name=seconds]", 0.2)
        page.press("Queue the job")
        page.find(selector)
    page.shows("leaves.png")


def test_the_queue_filters_pages_and_steers_by_keyboard(page, serve):
    daemon = serve(workers=0)
    ids = [daemon.kiln("vfx", f"key{number}", "--detach").stdout.strip() for number in range(27)]
    daemon.submit(*SLOW)
    page.browser.get(daemon.url)
    eventually(lambda: len(page.titles()) == 25)
    page.press("Older")
    eventually(lambda: page.titles() == ["key2", "key1", "key0"])
    page.type("[name=title]", "KEY26")
    eventually(lambda: page.titles() == ["key26"])
    page.find("tbody a").send_keys(Keys.TAB)
    for state in "cancelled", "queued":
        ActionChains(page.browser).send_keys(Keys.ENTER).perform()
        page.find(f".state.{state}")
        assert daemon.report("status", ids[26])["state"] == state
    page.find("tbody a").send_keys(Keys.ENTER)
    page.type("[type=number]", "7" + Keys.ENTER)
    page.press("Log")
    page.shows("now has priority 7")
    page.browser.set_window_size(380, 700)
    for path in "", "/gallery", "/upload", "/workers", f"/jobs/{ids[0]}":
        page.browser.get(daemon.url + path)
        page.find("h1")
        assert page.run("return document.documentElement.scrollWidth <= innerWidth")


def test_a_running_job_shows_on_its_worker_and_is_cancelled(page, serve):
    daemon = serve()
    job = daemon.kiln("gallery", "--seconds", 19, "--detach").stdout.strip()
    page.browser.get(daemon.url + "/workers")
    page.shows(eventually(lambda: daemon.report("workers")["workers"])[0]["renderer"])
    page.press("gallery.mp4")
    page.press("Cancel")
    page.find(".state.cancelled")
    assert daemon.report("status", job)["state"] == "cancelled"


def test_names_problems_and_logs_stay_text(page, serve):
    daemon = serve()
    result = daemon.report("bake", write(MARKUP + ".gltf", "{"), "-o", "out", status=1)
    page.browser.get(daemon.url)
    page.press(MARKUP + ".gltf")
    assert page.browser.current_url == result["url"]
    page.press("Log")
    page.shows(f"{MARKUP}: failed")
    assert MARKUP in page.find(".problems").text
    assert not page.run("return window.ran || document.querySelector('img[src=x]')")


def test_over_tls_it_needs_a_token_which_a_jobs_page_cannot_reach(page, serve, tmp_path, monkeypatch):
    tokens = {role: kiln("token", "create", role, "--role", role, "--data", tmp_path / "data").stdout.strip()
              for role in ("client", "worker")}
    daemon = serve(flags=make_certificate("127.0.0.1"))
    monkeypatch.setenv("KILN_TOKEN", tokens["client"])
    url = daemon.report("survey", MODELS / "barrel.glb", "-o", "out", "--tls-ca", "cert.pem")["url"]
    page.browser.get(url)
    for token, answer in ("wrong", "unknown"), (tokens["worker"], "the role client"), (tokens["client"], "Sign out"):
        page.type("[type=password]", token + Keys.ENTER)
        page.shows(answer)
    source = page.find("iframe").get_property("src")
    page.browser.switch_to.frame(page.find("iframe"))
    eventually(lambda: page.run("return document.querySelector('img')?.naturalWidth"))
    page.browser.get(source)
    assert page.run("try { return localStorage.token } catch (error) { return [origin, error.name] }") == [
        "null", "SecurityError"]
    assert page.browser.execute_async_script(
        "fetch('/api/jobs').then(() => 'answered', () => 'blocked').then(arguments[0])") == "blocked"
    page.browser.get_log("browser")
