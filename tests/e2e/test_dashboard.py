"""The dashboard's queue, job pages and viewers, in Chromium."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from flipbooks import write
from harness import MODELS, eventually, kiln, make_certificate
from http_calls import ask, get
from sprites import Gltf, post, write_mover

MARKUP = '<img src=x onerror="window.ran=1">'


def queue_effects(daemon, *titles, owner="artist"):
    command = {"kind": "vfx", "arguments": [{"flag": "KEY", "value": "cleave"}]}
    return [get(daemon, "/api/jobs", method="POST", body={"command": command, "title": title, "owner": owner})["id"]
            for title in titles]


def states(daemon, ids):
    return [get(daemon, f"/api/jobs/{each}")["state"].removeprefix("JOB_STATE_").lower() for each in ids]


def test_a_recording_is_watched_and_played(page, serve):
    daemon = serve()
    page.browser.get(daemon.url + "/jobs/" + daemon.kiln("gallery", "weapon:hammer", "--seconds", 6, "--detach").stdout)
    # Both at one moment. The first picture may come before any progress.
    eventually(lambda: page.run("""const done = document.querySelector("progress")?.value;
        return document.querySelector(".live img")?.naturalWidth === 640 && done > 0 && done < 1"""))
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
    page.shows(" left")


def test_the_light_follows_the_pointer_or_a_finger_and_stays_outside_a_crown(page, serve):
    daemon = serve()
    page.browser.get(f"{daemon.url}/jobs/{daemon.submit(MODELS / 'tree.glb')}")
    canvas = page.find("canvas")
    assert canvas.size["width"] % canvas.get_property("width") == 0 and canvas.size["width"] > 100

    def brightness(x, y):
        ActionChains(page.browser).move_to_element_with_offset(canvas, x, y).perform()
        return page.picture()[..., :3].sum(-1)

    (left, right), (left_then, right_then) = (
        [half.sum() for half in np.array_split(brightness(x, 0), 2, axis=1)] for x in (-200, 200))
    assert left > 1.05 * left_then and right_then > 1.05 * right
    height, width = page.picture().shape[:2]
    crown = np.s_[height // 3 - 3:height // 3 + 3, width // 2 - 3:width // 2 + 3]
    assert brightness(0, -canvas.size["height"] // 6)[crown].mean() > 1.2 * brightness(-300, 150)[crown].mean()

    page.be_a_phone()
    page.browser.refresh()
    by_day = page.picture()
    box = page.run("arguments[0].scrollIntoView({block: 'center'}); return arguments[0].getBoundingClientRect()",
                   page.find("canvas"))
    for step, points in ("touchStart", [{"x": box["x"] + 5, "y": box["y"] + 50}]), ("touchEnd", []):
        page.devtools("Input.dispatchTouchEvent", {"type": step, "touchPoints": points})
    eventually(lambda: np.abs(page.picture() - by_day).mean() > 2)


def test_clips_play_and_keep_the_facing_and_zoom_even_after_back(page, serve):
    daemon = serve()
    job = daemon.submit(write_mover("hero.gltf", hop=0.5, leap=4), "--clip", "*", "--fps", 4, "--frames", 4)
    page.browser.get(f"{daemon.url}/jobs/{job}")
    seen = set()
    eventually(lambda: seen.add(page.picture().tobytes()) or len(seen) >= 4)
    hop = page.picture().shape
    page.select(".controls label:nth-of-type(2) select", "1")
    page.select(".controls label:last-of-type select", "8")
    page.select(".controls select", "leap")
    # Each clip is cut to what it covers, and is in the middle however large it is.
    eventually(lambda: page.picture().shape[0] > hop[0] + 60)
    page.press("Queue")
    page.find("tbody")
    page.browser.back()
    eventually(lambda: [each.get_property("value") for each in page.all(".controls select")] == ["leap", "1", "8"])
    canvas, stage = page.find("canvas").rect, page.find(".stage").rect
    assert canvas["height"] == 8 * page.picture().shape[0] > stage["height"]
    assert abs(canvas["y"] + canvas["height"] / 2 - stage["y"] - stage["height"] / 2) < 16


@pytest.mark.parametrize("style", ["smooth", "pixel"])
def test_layers_are_worn_and_taken_off(page, serve, style):
    model = Gltf()
    model.node((post(1, 1), model.material("skin", (1, 0, 0))), name="body")
    model.node((post(0.6, 0.5, (0, 0, 1)), model.material("felt", (0, 0, 1))), name="cap")
    daemon = serve()
    page.browser.get(f"{daemon.url}/jobs/{daemon.submit(model.save('a.gltf'), '--layer', 'hat=cap', '--style', style)}")

    def blue_texels():
        red, _, blue, alpha = np.moveaxis(page.picture(), -1, 0)
        return ((blue > red + 60) & (alpha > 0)).sum()

    eventually(lambda: blue_texels() > 100)
    page.press("hat")
    eventually(lambda: blue_texels() == 0)


def test_a_library_is_searched_and_the_viewer_shows_only_what_was_chosen(page, proxy):
    for name in "wall", "barrel", "tree":
        shutil.copy(MODELS / f"{name}.glb", ".")
    # The slow one comes last, and is first in the viewer's list.
    write("bake.json", {"sprites": [{"model": "wall.glb"}, {"model": "barrel.glb"}, {
        "model": "tree.glb", "name": "anvil", "frames": 8, "fit": 7, "supersample": 8}]})
    page.browser.get(proxy.url)
    proxy.hold("/files/")
    page.browser.get(f"{proxy.url}/jobs/{proxy.daemon.submit('bake.json')}")
    page.shows("Loading")
    chosen = eventually(lambda: page.all(".library select"))[0].get_property("value")
    proxy.hold(None)
    page.find(".state.succeeded")
    page.shows("3 of 3")
    assert page.find(".library select").get_property("value") == chosen != "anvil"
    page.find("canvas")
    proxy.hold("/files/")
    other = "wall" if chosen != "wall" else "barrel"
    page.type(".library input", other.upper())
    page.shows("1 of 3")
    assert not page.all("canvas")
    proxy.hold(None)
    assert page.find("canvas") and page.find(".stage").get_attribute("aria-label").startswith(other)


def test_the_viewer_lights_a_sprite_as_its_atlas_does(page, serve):
    daemon = serve()
    job = daemon.kiln("bake", MODELS / "brazier.glb", "--projection", "dimetric", "--atlas", "--detach").stdout.strip()
    daemon.kiln("fetch", job, "-o", "out")
    page.browser.get(f"{daemon.url}/jobs/{job}")
    shown = page.picture()
    atlas = np.array(Image.open(next(Path("out").rglob("*_lit.png"))).convert("RGBA"), int)[2:-2, 2:-2]
    assert (shown[..., 3] == atlas[..., 3]).all() and np.abs(shown - atlas)[atlas[..., 3] > 0].max() <= 1


def test_the_queue_filters_pages_and_steers_by_keyboard(page, serve):
    daemon = serve(workers=0)
    ids = queue_effects(daemon, *(f"key{number}" for number in range(27)))
    queue_effects(daemon, "Épée", owner="Zoë")
    page.browser.get(daemon.url + "/?state=nonsense")
    eventually(lambda: len(page.titles()) == 25)
    page.press("Older")
    eventually(lambda: page.titles() == ["key2", "key1", "key0"])
    for field, text, title in [("owner", "ZOË", "Épée"), ("title", "éPÉE", "Épée"), ("owner", "Artist", None),
                               ("title", ids[5][:6].upper(), "key5"), ("title", "KEY26", "key26")]:
        page.type(f"[name={field}]", text)
        eventually(lambda: page.titles() == ([title] if title else []))
    page.find("tbody a").send_keys(Keys.TAB)
    for action, state in ("Cancel", "cancelled"), ("Retry", "queued"):
        page.control(action)
        ActionChains(page.browser).send_keys(Keys.ENTER).perform()
        page.find(f".state.{state}")
        assert states(daemon, ids[26:]) == [state]
    page.find("tbody a").send_keys(Keys.ENTER)
    page.type("[type=number]", "7" + Keys.ENTER)
    page.shows("key26 now has priority 7")
    ask(daemon, f"/api/jobs/{ids[26]}/priority?priority=9", "POST")
    eventually(lambda: page.find("[type=number]").get_property("value") == "9")
    page.press("Log")
    page.shows("job now has priority 9")


def test_back_returns_to_the_same_page_of_the_queue_and_the_same_place(page, serve):
    daemon = serve(workers=0)
    queue_effects(daemon, *(f"key{number}" for number in range(55)))
    page.browser.get(daemon.url)
    page.press("Older")
    eventually(lambda: page.titles()[:1] == ["key29"])
    page.press("key6")
    page.find("aside")
    page.browser.back()
    eventually(lambda: page.titles()[:1] == ["key29"] and page.run("return scrollY") > 500)


def test_an_action_hits_only_the_job_that_was_aimed_at(page, serve):
    daemon = serve(workers=0)
    ids = queue_effects(daemon, "first", "second", "third")
    page.browser.get(daemon.url + "/?state=JOB_STATE_QUEUED")

    def click_twice(button):
        ActionChains(page.browser, duration=0).click(button).pause(0.25).click().perform()

    click_twice(page.control("Cancel third"))
    page.shows("third is cancelled")
    queue_effects(daemon, "newcomer")
    page.shows("1 new job")
    assert page.titles() == ["third", "second", "first"]
    assert states(daemon, ids) == ["queued", "queued", "cancelled"]
    ActionChains(page.browser).move_to_element(page.find("h1")).perform()
    eventually(lambda: page.titles() == ["newcomer", "second", "first"])
    page.press("second")
    page.find("aside")
    click_twice(page.control("Cancel"))
    page.control("Retry")
    assert states(daemon, ids) == ["queued", "cancelled", "cancelled"]
    # No pointer holds the rows for a finger, whose tap may land just as another row has moved under it.
    page.browser.get(daemon.url + "/?state=JOB_STATE_QUEUED")
    page.run("""const button = arguments[0];
        new MutationObserver(() => setTimeout(() => button.click()))
            .observe(button.closest("tbody"), {childList: true})""", page.control("Cancel first"))
    queue_effects(daemon, "latecomer")
    page.control("Cancel latecomer")
    assert states(daemon, ids[:1]) == ["queued"]


def test_time_left_follows_the_work_that_was_seen(page, serve):
    page.browser.get(serve(workers=0).url)
    # Each look is its second, the job's progress, its start and its tasks from the cache. A second does 1%.
    left = """const [looks, done] = arguments;
        import("/static/pace.js").then(({Pace}) => {
            const pace = new Pace();
            done(looks.map(([time, progress, started_unix_ms, cached]) => pace.timeLeft({
                state: "JOB_STATE_RUNNING", progress, started_unix_ms, tasks: {total: 100, cached}}, 1000 * time)
            ).at(-1) / 1000);
        })"""
    for looks in [[(0, 0.1, 1, 0), (2, 0.12, 1, 0), (300, 0.78, 2, 0), (302, 0.8, 2, 0)],
                  [(0, 0.76, 1, 0), (2, 0.78, 1, 0), (600, 0.78, 1, 0), (602, 0.8, 1, 0)],
                  [(0, 0.06, 1, 0), (2, 0.78, 1, 70), (4, 0.8, 1, 70)]]:
        assert page.browser.execute_async_script(left, looks) == pytest.approx(20)


def test_pages_wait_out_an_outage_and_never_show_a_proxys_own_words(page, proxy):
    proxy.down = True
    page.browser.get(proxy.url)
    page.shows("Waiting for the daemon")
    proxy.down = False
    page.shows("No jobs yet")
    proxy.down = True
    page.shows("status 502")
    assert "<" not in page.find("#trouble").text
    proxy.down = False
    eventually(lambda: not page.all("#trouble"))
    assert page.browser.execute_async_script("""import("/static/api.js").then(
        ({call}) => call("jobs?state=nonsense")).catch(error => arguments[0](error.message))""").startswith(
        "The daemon cannot read")


def test_a_hung_daemon_is_reported_and_not_waited_for_to_sign_out(page, serve, tmp_path, monkeypatch):
    token = kiln("token", "create", "artist", "--role", "client", "--data", tmp_path / "data").stdout.strip()
    daemon = serve()
    monkeypatch.setenv("KILN_TOKEN", token)
    page.browser.get(daemon.report("vfx", "cleave", "--seconds", 0.3)["url"])
    page.run("arguments[0].value = 'k'.repeat(9000)", page.find("[type=password]"))
    page.press("Sign in")
    page.shows("That is no token")
    page.type("[type=password]", token + Keys.ENTER)
    page.find("video")
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        page.shows("has not answered")
        page.press("Sign out artist")
        assert page.all("[type=password]") and not page.all("video")
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def test_a_jobs_own_page_comes_before_its_problems_and_keeps_its_search(page, serve):
    for number in range(40):
        write(f"props/{number}.glb", "glTF")
        for side in "ab":
            write(f"{side}/{number}.txt", side)
    daemon = serve()
    page.browser.get(daemon.report("diff", "a", "b", "-o", "out", status=1)["url"])
    assert page.find("iframe").rect["y"] < 300 and len(page.all(".problems li")) == 5
    page.browser.get(daemon.report("survey", "props", "-o", "survey", "--no-thumbnails")["url"])
    for is_back in False, True:
        page.browser.switch_to.frame(page.find("iframe"))
        if not is_back:
            page.type("input", "39.glb")
        page.shows("1 of 40")
        page.browser.switch_to.default_content()
        eventually(lambda: "39" in page.control("Open on its own").get_property("hash"))
        page.press("Workers")
        page.find(".cards")
        page.browser.back()


def test_on_a_phone_every_page_fits_and_its_targets_suit_a_finger(page, serve):
    daemon = serve()
    job = daemon.submit(write_mover("hero.gltf", hop=0.5), "--clip", "hop", "--frames", 4)
    page.be_a_phone()
    for path, ready in ("", "tbody"), ("/workers", ".cards"), (f"/jobs/{job}", "canvas"), ("/workbench", ".drop"):
        page.browser.get(daemon.url + path)
        page.find(ready)
        if path == "/workbench":
            page.run("arguments[0].click()", page.control("Browse Kiln's effects"))
            assert page.run("scrollTo(0, 0); return arguments[0].getBoundingClientRect().bottom",
                            page.find(".queue-bar button")) <= 700
        assert page.run("return document.documentElement.scrollWidth") <= 380
        assert [each.text for each in page.all("button, .button, select, summary, nav a, td a")
                if each.size["height"] < 44] == []


def test_a_running_job_shows_on_its_worker_and_is_cancelled(page, serve):
    daemon = serve()
    job = daemon.kiln("gallery", "--seconds", 19, "--detach").stdout.strip()
    page.browser.get(daemon.url + "/workers")
    page.shows(eventually(lambda: daemon.report("workers")["workers"])[0]["renderer"])
    page.press("gallery.mp4")
    page.find("aside")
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
