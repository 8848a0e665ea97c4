"""The survey's and the gallery's pages, in Chromium."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from browsers import open_chromium
from harness import contents, kiln, report
from packs import MEADOW, model, write_card, write_manifest
from sprites import codes, post, write_model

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
