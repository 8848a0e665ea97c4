"""The pages of surveys, galleries and comparisons, in Chromium."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import Keys

from browsers import open_chromium
from flipbooks import write
from harness import contents, eventually, kiln, report
from packs import MEADOW, model, write_card, write_manifest
from sprites import codes, post, write_model, write_mover

MARKUP = '</script><img src=x onerror="window.ran=1">'


@pytest.fixture(scope="module")
def browser():
    with open_chromium(1400, 3000) as chromium:
        chromium.set_network_conditions(offline=True, latency=0, throughput=0)
        yield chromium


def rows(browser):
    """Those that are shown, as the text under each heading."""
    return browser.execute_script("""
        const heads = [...document.querySelectorAll("th")].map(head => head.innerText);
        return [...document.querySelector("tbody").rows].filter(row => row.offsetHeight).map(row => Object.fromEntries(
            [...row.cells].map((cell, i) => [heads[i], cell.textContent.trim()])));""")


def names(browser):
    return [row["Name"].split()[0] for row in rows(browser)]


def test_a_survey_shows_everything_as_text_and_can_be_searched_and_sorted(browser):
    write_model("props/<script>.gltf", post(1, 2), material=MARKUP)
    write_model("props/crate.gltf", post(3, 1), post(1, 4))
    Path("props/broken.glb").write_bytes(b"glTF")
    Path("props/bake.json").write_text(json.dumps({"sprites": [{"model": "crate.gltf", "name": "box"}]}))
    Path("town.json").write_text(json.dumps({"map": ["xx.x"], "sprites": [
        {"sprite": "box", "marks": "x"}, {"sprite": "<script>", "at": [0, 0]}]}))
    write_manifest(write_card("p/a.gltf").parent, f"name = '{MARKUP}'\n",
                   model(1, "a.gltf").replace('"A"', f"'{MARKUP}'"), model(2, "a.gltf", "gone.gltf"))
    result = report("survey", "props", "town.json", "p", MEADOW, "-o", "out")
    assert [each["code"] for each in result["problems"]] == ["surveyed-errors"]
    assert (result["stats"]["models"], result["stats"]["surfaces"]) == (8, 4)
    browser.get(Path("out/index.html").resolve().as_uri())
    table = dict(zip(names(browser), rows(browser)))
    assert (table["<script>"]["Materials"], table["<script>"]["Uses"]) == (MARKUP, "1 × town.json")
    assert [table["crate"][key] for key in ("Triangles", "Size (m)", "Uses")] == ["24", "3 × 3 × 4", "3 × town.json"]
    assert "bad-glb" in table["broken"]["Problems"] and "gone.gltf" in table["0x02000002"]["Problems"]
    assert MARKUP in table["0x02000001"]["Credits"] and "p: model 0x02000002" in table["0x02000001"]["Uses"]
    assert "shadows only" in table["0x02000258"]["Levels"] and "leaves.png" in table["0x02000258"]["Pictures"]
    assert browser.execute_script("return [window.ran, document.scripts.length]") == [None, 1]
    assert browser.execute_script("""return Promise.all([...document.images].map(
        image => (image.loading = "eager", image.decode().then(() => image.naturalWidth))))""") == [256] * 15
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")

    for heading, first in ("Triangles", "0x02000258"), ("Size (m)", "0x02000258"), ("Uses", "crate"), ("Kind",
                                                                                                       "0x0500287C"):
        browser.find_element("xpath", f"//button[.='{heading}']").click()
        assert names(browser)[0] == first
    browser.find_element("xpath", "//button[.='Kind']").click()
    assert names(browser)[0] == "0x020004C7"
    browser.find_element("tag name", "input").send_keys("<SCRIPT> props")
    assert names(browser) == ["<script>"] and browser.find_element("tag name", "output").text == "1 of 12"
    assert browser.get_log("browser") == []


def test_a_survey_sorts_ids_by_value_finds_errors_fits_a_frame_and_is_as_it_was_after_back(browser):
    for name in "broken", "bent":
        write(f"props/{name}.glb", "glTF")
    report("survey", "props", MEADOW, "-o", "out")
    browser.get(Path("out/index.html").resolve().as_uri())
    browser.find_element("xpath", "//button[.='Name']").click()
    ids = [name for name in names(browser) if name.startswith("0x")]
    assert ids == sorted(ids, key=lambda text: int(text, 16)) and {"0x02000258", "0x0500287C"} <= set(ids)
    assert browser.execute_script("""return [...document.querySelectorAll("td:nth-child(7)")].every(
        cell => cell.querySelectorAll("li").length === +cell.dataset.key)""")
    browser.find_element("xpath", "//button[.='Name']").click()
    browser.find_element("tag name", "input").send_keys("error")
    assert names(browser) == ["broken", "bent"]
    browser.get("about:blank")
    browser.back()
    browser.refresh()
    assert names(browser) == ["broken", "bent"]
    browser.find_element("tag name", "input").send_keys(Keys.BACKSPACE * 5)
    for width in 838, 390:
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_thumbnails_show_the_model_and_tiled_ground_whether_packed_or_not():
    def thumbnails(path):
        files = report("survey", path, "-o", "out")["files"]
        assert sorted(contents("out")) == sorted(files)
        return [np.array(Image.open(f"out/{name}")).astype(int) for name in files if name.endswith(".png")]

    kiln("pack", MEADOW, "--out", "m.dat")
    plain, unpacked = thumbnails(MEADOW), thumbnails("m.dat")
    assert len(plain) == len(unpacked) == 11 and max(np.abs(a - b).mean() for a, b in zip(plain, unpacked)) < 3
    oak, grass = plain[0], plain[7]
    # A green crown over a brown trunk, clear of the edges.
    red, green, _, alpha = oak[80, 128]
    assert green > red and alpha == 255 and oak[215, 128, 0] > oak[215, 128, 1] and not oak[[0, -1], :, 3].any()
    assert np.array_equal(grass[:128, :128], grass[128:, 128:]) and grass[..., :3].std((0, 1)).min() > 3
    assert report("survey", MEADOW, "-o", "out",
                  "--no-thumbnails")["renderer"] == "" and list(contents("out")) == ["index.html"]
    assert codes(report("survey", "nowhere", "-o", "out", status=1)) == ["missing-file"]


def test_the_gallerys_index_finds_a_key(browser):
    kiln("gallery", "state", "--all-pages", "-o", "out", "--size", "96x54", "--zoom", 1, "--seconds", 0.1)
    browser.get(Path("out/index.html").resolve().as_uri())
    browser.find_element("tag name", "input").send_keys("state_hid")
    assert [page.is_displayed() for page in browser.find_elements("tag name", "section")] == [False, False, True]
    assert "state_hidden" in browser.find_element("class name", "found").text


def test_the_gallerys_index_finds_words_in_any_order_and_marks_their_cells(browser):
    kiln("gallery", "cleave,fire_arrow,frost_nova,trig_smite,meteor,fireball", "--all-pages", "-o", "out",
         "--size", "96x54", "--zoom", 1, "--seconds", 0.1)
    browser.get(Path("out/index.html").resolve().as_uri())
    browser.find_element("tag name", "input").send_keys("Fire spells")
    keys = [item.text for item in browser.find_elements("tag name", "code")]
    assert {item.text.split()[0] for item in browser.find_elements("class name", "found")} == {"meteor", "fireball"}
    video = browser.find_element("tag name", "video").rect
    cells = {(round(3 * (mark.rect["x"] - video["x"]) / video["width"]),
              round(3 * (mark.rect["y"] - video["y"]) / video["height"]))
             for mark in browser.find_elements("class name", "marked")}
    assert cells == {(keys.index(key) % 3, keys.index(key) // 3) for key in ("meteor", "fireball")}


def shown_in(view):
    return np.array(Image.open(io.BytesIO(view.screenshot_as_png)).convert("RGB"), int)


def test_a_comparison_finds_one_pixel_and_shows_sizes_to_scale(browser):
    grey = Image.new("RGB", (900, 600), (90, 90, 90))
    for path, picture in {"a/dot.png": grey, "a/size.png": grey.resize((40, 20)), "a/gone.png": grey,
                          "b/size.png": grey.resize((20, 20)), "b/new.png": grey, "b/dot.png": grey.copy()}.items():
        Path(path).parent.mkdir(exist_ok=True)
        if path == "b/dot.png":
            picture.putpixel((801, 17), (255, 0, 0))
        picture.save(path)
    kiln("diff", "a", "b", "-o", "out", status=1)
    browser.get(Path("out/index.html").resolve().as_uri())
    dot, gone, new, size = browser.find_elements("tag name", "section")
    assert [len(each.find_elements("tag name", "img")) for each in (dot, gone, new, size)] == [3, 1, 1, 3]
    accepted, captured, heat = (browser.execute_script("return arguments[0].getBoundingClientRect().width", cell)
                                for cell in size.find_elements("class name", "cell"))
    assert accepted == 2 * captured == heat > 40
    dot.find_element("css selector", "[data-action=find]").click()
    assert "(801, 17)" in dot.find_element("tag name", "output").text
    view = dot.find_elements("class name", "view")[1]
    eventually(lambda: (shown_in(view) == (255, 0, 0)).all(-1).sum() == 16 * 16)


def test_a_changed_clip_plays_on_both_sides(browser):
    for side, lift in ("a", 0.5), ("b", 1.5):
        kiln("bake", write_mover("hero.gltf", hop=lift), "--clip", "*", "--fps", 4, "-o", side)
    kiln("diff", "a", "b", "-o", "out", status=1)
    browser.get(Path("out/index.html").resolve().as_uri())
    for view in browser.find_elements("class name", "view"):
        seen = set()
        eventually(lambda: seen.add(shown_in(view).tobytes()) or len(seen) >= 3, 20)
