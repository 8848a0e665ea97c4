"""The dashboard's workbench, in Chromium."""

import hashlib
import io
import json
import os
import shutil
import sqlite3
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from flipbooks import write
from harness import BIN, MODELS, ROOT, contents, eventually, kiln
from http_calls import ask, get
from sprites import Gltf, post, write_mover

RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture
def daemon(page, serve):
    """A daemon whose workbench is open."""
    made = serve()
    page.browser.get(made.url + "/workbench")
    return made


def write_painted(folder, color, uri="texture.png"):
    """Writes model.gltf, and beside it the picture that it names as `uri`."""
    model = Gltf()
    model.json |= {"images": [{"uri": uri}], "textures": [{"source": 0}]}
    paint = model.material("paint")
    model.json["materials"][paint]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
    model.node((post(1, 1), paint))
    model.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = model.accessor(np.zeros((36, 2)))
    path = model.save(f"{folder}/model.gltf")
    Image.new("RGB", (2, 2), color).save(f"{folder}/texture.png")
    return path, f"{folder}/texture.png"


def results_of(page, daemon):
    page.press("Queue the job")
    job = page.job()
    page.find(".state.succeeded")
    ticket = get(daemon, f"/api/jobs/{job}/ticket")["ticket"]
    archive = zipfile.ZipFile(io.BytesIO(ask(daemon, f"/zips/{ticket}").content))
    return {name: archive.read(name) for name in archive.namelist()}


def color_of(png):
    texels = np.array(Image.open(io.BytesIO(png)))
    return tuple(texels[texels[..., 3] > 0][0, :3])


def is_red(picture):
    return picture[..., 0].sum() > 2 * picture[..., 2].sum()


def test_a_character_goes_from_a_dropped_file_to_a_styled_atlas(page, daemon):
    palette = ["1a1c2c", "5d275d", "b13e53", "ef7d57", "ffcd75", "38b764", "29366f", "f4f4f4"]
    page.drop(ROOT / "assets/characters/fighter.glb")
    page.drafted()
    page.find("[data-flag='--clip'] input").send_keys(Keys.DOWN)
    assert {"idle", "run", "swing"} <= set(page.texts(".menu label"))
    page.press("run")
    page.find("h1").click()
    assert not page.all("[data-flag='--palette']")
    for flag, value in ("--frames", 4), ("--fps", 5), ("--style", "pixel"):
        page.set(flag, value)
    page.drop(write("studio.hex", "\n".join(palette)))
    page.shows("palette · ")
    page.set("--palette", "studio")
    page.drafted()
    facings = set()
    eventually(lambda: facings.add(page.all(".controls select")[1].get_property("value")) or len(facings) > 1)
    shown = page.picture()
    assert {"%02x%02x%02x" % tuple(texel[:3]) for texel in shown[shown[..., 3] > 0]} <= set(palette)
    assert get(daemon, "/api/jobs")["jobs"] == []

    baked = results_of(page, daemon)
    assert [clip["name"] for clip in json.loads(baked["fighter/clips.json"])["clips"]] == ["run"]
    page.press("Use the results")
    page.press("Phaser")
    page.drafted()
    packed = results_of(page, daemon)
    fighter = json.loads(packed["animations.json"])["sprites"]["fighter"]
    assert (fighter["style"], len(fighter["facings"])) == ("pixel", 4) and any("phaser" in name for name in packed)
    assert page.picture()[..., 3].any()


def test_a_job_is_opened_again_and_its_downloads_make_the_same_files(page, daemon):
    model = write_mover("it's a $hero.gltf", hop=0.5, leap=2)
    shutil.copy(MODELS / "barrel.glb", "barrel.glb")
    job = daemon.report("bake", model, "-o", "first", "--clip", "hop", "--fps", 2, "--shadow", "--light=-20,50",
                        "--attach", "barrel.glb@body", "--tint", "team=body", "--canvas", "48x64")["id"]
    page.browser.get(f"{daemon.url}/jobs/{job}")
    page.shows("barrel.glb@body")
    page.press("2 files went in")
    page.press("Open again")
    page.drafted()
    assert page.texts("[data-flag='--attach'] .chip") == ["barrel.glb", "body"]
    page.set("--frames", 2)
    page.browser.refresh()
    page.drafted()
    page.press("For CI")
    command = page.download("Download the command", "bake.sh")
    batch = page.download("Download batch.json", "batch.json")
    made = results_of(page, daemon)
    assert json.loads(made["it's a $hero/clips.json"])["frames"] == 2
    subprocess.run(["sh", command], check=True, env=os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"})
    assert contents("out") == made
    shutil.rmtree("out")
    kiln("run", shutil.copy(batch, "batch.json"), "--strict")
    assert contents("out") == made


def test_every_kind_has_a_control_for_each_of_its_flags(page, daemon):
    page.press("Start a world")
    for kind in get(daemon, "/api/kinds")["kinds"]:
        page.run("document.activeElement.blur()")
        page.select("[aria-label='What to do']", kind["name"])
        wanted = {option["flag"] for option in kind["options"] if option["flag"] and not option["terminal_only"]
                  and not option["outlines"]} - {"-o,--out"} | {"--strict"}
        eventually(lambda: wanted <= set(page.run("""return [...document.querySelectorAll(".option")].filter(
            row => row.querySelector("input, select, button")).map(row => row.dataset.flag)""")))


def test_a_newer_change_cancels_the_older_draft(page, daemon):
    def draft_states():
        with sqlite3.connect(daemon.data / "kiln.db") as database:
            rows = database.execute("SELECT state FROM jobs WHERE kind = 'bake' ORDER BY sequence")
            return [state for (state,) in rows]

    running, cancelled = 2, 5
    page.drop(MODELS / "tree.glb")
    page.drafted()
    page.set("--frames", 64)
    page.set("--supersample", 16)
    page.set("--tile", 80)
    eventually(lambda: draft_states()[-1] == running)
    page.set("--frames", 2)
    page.set("--tile", 20)
    page.drafted()
    assert cancelled in draft_states() and running not in draft_states()


def test_advice_leads_to_the_control_that_it_names(page, daemon):
    page.drop(write_painted("a", RED)[0])
    page.drafted("It could not be made")
    page.shows("It needs texture.png")
    assert "--" not in page.find(".problems span:not(.state)").text
    page.find(".problems .link").click()
    page.browser.switch_to.active_element.send_keys(Keys.SPACE)
    page.drafted()


def test_a_second_file_of_one_name_never_replaces_the_first_unasked(page, daemon):
    page.drop(*write_painted("a", RED))
    page.drafted()
    page.set("--frames", 2)
    page.drop(*write_painted("b", BLUE))
    page.shows("There is already another texture.png")
    page.press("Keep both")
    page.shows("4 files")
    made = results_of(page, daemon)
    assert [color_of(made[f"{name}/albedo.png"]) for name in ("model", "model-2")] == [RED, BLUE]
    assert json.loads(made["model-2/sprite.json"])["frames"] == 2
    page.browser.back()
    page.press("Remove drop-2/model-2.gltf")
    page.drop("b/texture.png")
    page.press("Replace")
    assert {name: color_of(png) for name, png in results_of(page, daemon).items() if "albedo" in name} == {
        "model/albedo.png": BLUE}


@pytest.mark.parametrize("uri", ["textures/Texture.png", "../../shared/texture.png"])
def test_a_picture_beside_its_model_is_put_where_the_model_looks(page, daemon, uri):
    page.drop(*write_painted("a", BLUE, uri))
    assert color_of(results_of(page, daemon)["model/albedo.png"]) == BLUE
    page.browser.back()
    page.drop(write_painted("b", RED)[1])
    page.press("Replace")
    assert color_of(results_of(page, daemon)["model/albedo.png"]) == RED


def test_two_pictures_of_one_name_in_one_drop_are_asked_about(page, daemon):
    model, picture = write_painted("b", BLUE)
    page.drop(*write_painted("a", RED), shutil.move(model, "b/other.gltf"), picture)
    page.shows("If you keep both, other.gltf gets the new one")
    page.press("Keep both")
    made = results_of(page, daemon)
    assert [color_of(made[f"{name}/albedo.png"]) for name in ("model", "other")] == [RED, BLUE]


def test_a_loose_picture_finds_its_place_within_a_folder(page, daemon):
    shutil.move(write_painted("kit/models", RED)[1], "kit")
    page.drop("kit")
    page.drafted()
    assert is_red(page.picture())
    page.drop(write_painted("b", BLUE)[1])
    page.press("Replace")
    eventually(lambda: not is_red(page.picture()))


def test_a_manifests_values_hold_until_the_form_gives_others(page, daemon):
    page.drop(MODELS / "barrel.glb",
              write("bake.json", {"defaults": {"style": "pixel"}, "sprites": [{"model": "barrel.glb"}]}))
    page.control("Finished")
    assert page.texts("[data-flag='--style'] option:checked") == ["Default: the manifest's"]
    page.set("--style", "smooth")
    eventually(lambda: page.texts(".choices button")[:1] == ["Lit"])


def test_a_later_model_waits_for_a_picture_of_its_own(page, daemon):
    page.drop(*write_painted("a", RED))
    page.drafted()
    model, picture = write_painted("b", BLUE, "textures/texture.png")
    page.drop(shutil.move(model, "b/other.gltf"))
    page.shows("It needs textures/texture.png")
    page.drop(picture)
    made = results_of(page, daemon)
    assert [color_of(made[f"{name}/albedo.png"]) for name in ("model", "other")] == [RED, BLUE]


def test_files_that_the_daemon_has_cleared_away_are_sent_again(page, daemon):
    page.drop(MODELS / "barrel.glb")
    page.drafted()
    digest = hashlib.sha256((MODELS / "barrel.glb").read_bytes()).hexdigest()
    next(daemon.data.rglob(f"*{digest[2:]}")).unlink()
    page.set("--frames", 2)
    eventually(lambda: page.all(".controls .check"))


def test_a_file_that_is_saved_after_it_came_is_taken_up_or_named(page, daemon):
    model, picture = write_painted("a", RED)
    page.choose_files(model)
    page.drop(picture)
    page.drafted()
    assert is_red(page.picture())
    write_painted("a", BLUE)
    for path in model, picture:
        os.utime(path, (1e9, 1e9))
    page.run("dispatchEvent(new Event('focus'))")
    page.shows("It has been saved since")
    eventually(lambda: not is_red(page.picture()))
    assert color_of(results_of(page, daemon)["model/albedo.png"]) == BLUE


def test_a_zip_is_opened_and_a_damaged_one_is_named(page, daemon):
    model, picture = write_painted("art é", RED)
    with zipfile.ZipFile("art.zip", "w") as archive:
        archive.write(model, compress_type=zipfile.ZIP_DEFLATED)
        archive.write(picture)
        archive.writestr("__MACOSX/art é/._model.gltf", "litter")
    whole = Path("art.zip").read_bytes()
    Path("damaged.zip").write_bytes(whole.replace(b"IDAT", b"IDAX"))
    page.drop("damaged.zip")
    page.shows("damaged.zip was not opened, as art é/texture.png is damaged")
    page.drop("art.zip")
    page.shows("2 files")
    assert color_of(results_of(page, daemon)["model/albedo.png"]) == RED


def test_a_job_that_waits_for_its_upload_survives_leaving_but_not_clear(page, proxy):
    page.browser.get(proxy.url + "/workbench")
    for model, leave in ("barrel.glb", "Clear"), ("wall.glb", "Workers"):
        proxy.hold("/api/blobs")
        page.drop(MODELS / model)
        page.press("Queue the job")
        page.shows("once the files are in")
        page.press(leave)
        proxy.hold(None)
    page.shows("wall.glb is queued")
    assert [job["title"] for job in get(proxy.daemon, "/api/jobs")["jobs"]] == ["wall.glb"]
    assert page.browser.current_url.endswith("/workers")


def test_files_that_were_dropped_in_an_outage_are_sent_after_it(page, proxy):
    page.browser.get(proxy.url + "/workbench")
    page.find(".drop")
    proxy.down = True
    page.drop(MODELS / "barrel.glb")
    page.shows("Waiting for the daemon")
    proxy.down = False
    page.drafted()


def test_a_worlds_features_are_placed_and_dragged_and_its_comments_stay(page, daemon):
    page.drop(write("isle.json", """{
  // Small, to be quick.
  "features": [
    {"kind": "hills", "at": [0.3, 0.3], "radius_m": 900, "height_m": 100},  // The first.
  ],
}"""))
    page.set("--vertices", 127)
    page.drafted()
    schema = (ROOT / "schemas/world.schema.json").read_text()
    kinds = json.loads(schema)["properties"]["features"]["items"]["properties"]["kind"]["enum"]
    assert sorted(page.texts(".tools button")) == sorted(map(str.title, kinds))
    page.press("Volcano")
    land = page.find(".map")
    width = land.size["width"]
    ActionChains(page.browser).move_to_element_with_offset(land, 0.2 * width, 0).click().perform()
    ActionChains(page.browser).drag_and_drop_by_offset(page.control("hills"), 0, 0.25 * width).perform()
    before = page.find(".map img").get_property("src")
    page.set("--seed", 3)
    page.drafted()
    assert page.find(".map img").get_property("src") != before
    saved = page.download("Download isle.json", "isle.json")
    assert "// Small, to be quick." in saved.read_text() and "100},  // The first.\n" in saved.read_text()
    hills, volcano = (json.loads(line.split("}")[0] + "}") for line in saved.read_text().splitlines() if "kind" in line)
    assert hills["at"] == pytest.approx([0.3, 0.55], abs=0.01) and volcano["at"] == pytest.approx([0.7, 0.5], abs=0.01)
    made = results_of(page, daemon)
    assert json.loads(made["landscape.json"])["seed"] == 3
    heights = np.array(Image.open(io.BytesIO(made["L_World_Height.png"])))
    assert np.hypot(*np.subtract(np.unravel_index(heights.argmax(), heights.shape), (63, 88))) < 8


def test_edits_of_json_leave_the_rest_of_the_text_alone(page, daemon):
    def edited(name, *arguments):
        return page.browser.execute_async_script("""const [name, given, done] = arguments;
            import("/static/workbench/json_text.js").then(module => done(module[name](...given)))""", name, arguments)

    assert edited("withValue", "{}", "/a/0", {"b": [1, 2]}) == '{\n  "a": [\n    {"b": [1, 2]}\n  ]\n}'
    assert edited("withValue", '{"a": [1] /* ] */, "b": "//"}', "/a/1", 2) == '{"a": [1, 2] /* ] */, "b": "//"}'
    assert edited("withValue", "[\n  1 // one\n]", "/1", 2) == "[\n  1, // one\n  2\n]"
    assert [edited("withoutItem", "[\n  1,\n  [2, 3] // last\n]", pointer) for pointer in ("/0", "/1/0", "/1")] == [
        "[\n  [2, 3] // last\n]", "[\n  1,\n  [3] // last\n]", "[\n  1\n  // last\n]"]


def test_an_effect_loops_and_its_files_problems_are_on_their_lines(page, daemon):
    def retype(old, new):
        page.run("arguments[0].value = arguments[0].value.replace(arguments[1], arguments[2]);"
                 "arguments[0].dispatchEvent(new Event('input'))", page.find("textarea"), old, new)

    def marked(severity):
        return page.texts(f".lines .{severity} span")

    page.press("Start an effect")
    page.drafted()
    video = page.find("video")
    eventually(lambda: video.get_property("currentTime") > 0)
    assert video.get_property("loop")
    retype('"star"', '"stra"')
    eventually(lambda: ["stra" in line for line in marked("error")] == [True])
    retype('"stra"', '"star" "oops"')
    eventually(lambda: ["oops" in line for line in marked("error")] == [True])
    page.drafted("It could not be made")
    assert page.all(".outdated video")
    retype('"star" "oops"', '"star", "radios": 2')
    eventually(lambda: ["radios" in line for line in marked("warning")] == [True] and not marked("error"))
    page.drafted()
    page.press("Sheet")
    assert "my_strike.png" in results_of(page, daemon)
    page.find(".sheets canvas")


def test_the_fire_spells_are_found_for_a_gallery(page, daemon):
    catalogue = json.loads((ROOT / "assets/effects/catalogue.json").read_text())["catalogue"]
    spells = [each for each in catalogue if (each["group"], each.get("family")) == ("spell", "fire")]
    page.press("Browse Kiln's effects")
    page.type("[data-flag=SELECTOR] input", "fire spell")
    assert page.texts(".menu label") == [each["name"] for each in spells] + ["Sunfire"]
    page.press("All of spell: fire")
    page.find("h1").click()
    page.set("--seconds", 0.1)
    assert list(results_of(page, daemon)) == ["gallery.mp4"]
    assert get(daemon, f"/api/jobs/{page.job()}")["stats"]["effects"] == len(spells)


def test_a_dropped_pack_is_checked(page, daemon):
    shutil.copytree(ROOT / "assets/meadow", "meadow")
    Path("meadow/oak/leaves.png").unlink()
    page.drop("meadow")
    page.press("Queue the job")
    page.job()
    assert "leaves.png" in page.find(".problems").text
