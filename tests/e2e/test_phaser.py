"""Kiln's art in Phaser, in Chromium: with Phaser's own loaders, and with the plug-in of the packed runtime."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from harness import BIN, MODELS, ROOT, eventually, kiln, needs_npm
from phaser_games import copy_phaser, examples_in, picture_after
from sprites import Gltf, post
from web_runtime import open_site, picture_of

pytestmark = needs_npm("phaser")

LEFT, RIGHT = (60, 120), (180, 120)
# A jump's poses are held for 100, 400 and 200 ms, and a walk has four steps of 250 ms.
BAKE = {"defaults": {"frames": 4, "atlas": True}, "sprites": [
    {"model": ["red.gltf", "blue.gltf"], "clips": "*", "fps": 4, "per_clip": {"jump": {
        "loop": False, "events": {"top": 0.5},
        "poses": [{"at": 0, "hold": 0.1}, {"at": 0.5, "hold": 0.4}, {"at": 0.75, "hold": 0.2}]}}},
    {"model": "barrel.glb"}]}


def write_character(path, color, height):
    """A post beside its origin, so that its facings differ, with clips whose every step differs."""
    model = Gltf()
    body = model.node((post(0.5, height, (0.3, 0.5, 0)), model.material("paint", color)), name="body")
    model.clip("walk", (body, "translation", [0, 0.25, 0.5, 0.75, 1],
                        [(0, 0, 0), (0.5, 0, 0), (0.5, 0.5, 0), (0, 0.5, 0), (0, 0, 0)]))
    model.clip("jump", (body, "translation", [0, 0.5, 1], [(0, 0, 0), (0, 1.5, 0), (0, 0, 0)]))
    model.save(path)


@pytest.fixture(scope="module")
def art(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phaser")
    write_character(folder / "red.gltf", (1, 0, 0), 1)
    write_character(folder / "blue.gltf", (0, 0, 1), 1.5)
    shutil.copy(MODELS / "barrel.glb", folder)
    (folder / "bake.json").write_text(json.dumps(BAKE))
    local = {"cwd": folder, "env": os.environ | {"KILN_SERVER": "", "XDG_CACHE_HOME": str(folder / "cache")}}
    kiln("bake", "bake.json", "-o", "sprites", **local)
    # This sheet takes a page by itself, which then has no normals.
    Image.new("RGBA", (196, 196), "orange").save(folder / "zone_glow.png")
    kiln("sheets", "zone_glow.png", "--frames", 1, "-o", "vfx", **local)
    kiln("sheets", ROOT / "assets/sheets", "--only", "hit_fire", "-o", "vfx", **local)
    kiln("atlas", "sprites", "vfx", "-o", "art", "--engine", "phaser", "--max-size", 200, **local)
    return folder


@pytest.fixture(scope="module")
def served(art):
    with open_site(art) as site:
        yield site


@pytest.fixture
def site(served):
    served.open(copy_phaser(served.folder))
    yield served
    assert not served.errors()


def baked(art, sprite, clip, step, facing, at):
    """Where one frame of the bake covers the game's picture, with its anchor at `at`."""
    folder = art / "sprites" / sprite / (f"clips/{clip}/{step:04}" if clip else "")
    meta = json.loads((folder / "sprite.json").read_text())
    left = ["north", "east", "south", "west"].index(facing) * meta["frame_w"]
    frame = Image.open(folder / "albedo.png").crop((left, 0, left + meta["frame_w"], meta["frame_h"]))
    picture = Image.new("RGBA", (240, 160))
    picture.paste(frame, tuple(np.subtract(at, meta["anchor"]).tolist()))
    return np.array(picture)[..., 3] > 0


def painted(picture, color):
    return (picture[..., 3] > 0) & (picture[..., :3].argmax(2) == {"red": 0, "blue": 2}[color])


def check_two_walks(site):
    """Red walks at LEFT facing south, and blue at RIGHT facing east, for two and a half laps."""
    for number in range(10):
        picture = picture_after(site, 250 if number else 100)
        assert (painted(picture, "red") == baked(site.folder, "red", "walk", number % 4, "south", LEFT)).all()
        assert (painted(picture, "blue") == baked(site.folder, "blue", "walk", number % 4, "east", RIGHT)).all()


def check_jump(site):
    """Red jumps at LEFT facing west, and counts its ends in `window.ends`."""
    for wait, step, ends in (50, 0, 0), (100, 1, 0), (300, 1, 0), (100, 2, 0), (100, 2, 0), (100, 2, 1), (900, 2, 1):
        assert (painted(picture_after(site, wait), "red") == baked(site.folder, "red", "jump", step, "west",
                                                                   LEFT)).all()
        assert site.run("return ends") == ends


def check_sides(site, places):
    """The barrel is brighter on the side of `window.lamp`, when that is at the left, right, top and bottom place."""
    pictures = []
    for place in places:
        site.run("Object.assign(lamp, args[0])", place)
        pictures.append(picture_after(site))
    covered = baked(site.folder, "barrel", "", 0, "south", (120, 90))
    normals = np.array(Image.open(site.folder / "sprites/barrel/normal.png"))
    east, south, up = np.moveaxis(np.split(normals, 4, axis=1)[2] / 127.5 - 1, 2,
                                  0)[:3, np.split(normals, 4, axis=1)[2][..., 3] > 0]
    sides = [south - east > 0.7, east - south > 0.7, up > 0.9, (south + east > 1) & (up < 0.2)]
    for lit, picture in enumerate(pictures):
        brightness = picture[covered][:, :3].sum(1)
        opposite = pictures[lit ^ 1][covered][:, :3].sum(1)
        assert brightness[sides[lit]].mean() > 1.3 * opposite[sides[lit]].mean()


def start_plain(site, create, atlas="phaser_plain"):
    site.run("""await start({
        preload() {
          this.load.multiatlas("kiln", `art/${args[0]}.json`, "art");
          this.load.animation("kiln", "art/phaser_animations.json");
        },
        create() { %s }})""" % create, atlas)


def test_two_characters_play_their_own_looping_clips_at_their_anchors(site):
    start_plain(site, """this.add.sprite(60, 120, "kiln").play("red/walk/south");
                         this.add.sprite(180, 120, "kiln").play("blue/walk/east");""")
    check_two_walks(site)


def test_poses_are_held_and_a_one_shot_ends(site):
    start_plain(site, """window.ends = 0;
        this.add.sprite(60, 120, "kiln").play("red/jump/west").on("animationcomplete", () => ++ends);""")
    check_jump(site)


def test_a_sheet_plays_once_and_a_zone_loops(site):
    start_plain(site, 'window.effects = ["hit_fire", "zone_glow"].map(name => this.add.sprite(90, 90).play(name))')
    assert picture_after(site, 3000)[..., 3].any()
    assert site.run("return effects.map(each => each.anims.isPlaying)") == [False, True]


def test_phasers_lights_light_the_side_that_they_are_on(site):
    pages = json.loads((site.folder / "art/atlas.json").read_text())["textures"]
    with_normals = ["normal" in page["maps"] for page in pages]
    assert with_normals != sorted(with_normals, reverse=True), "a page of effects alone should precede one of sprites"
    start_plain(site, """this.add.image(120, 90, "kiln", "barrel/south").setPipeline("Light2D");
        window.lamp = this.lights.enable().setAmbientColor(0).addLight(0, 0, 400);""", "phaser_lights")
    check_sides(site, [{"x": 40, "y": 80}, {"x": 200, "y": 80}, {"x": 120, "y": 0}, {"x": 120, "y": 160}])


def test_the_manuals_steps_for_one_sprites_atlas_keep_two_sprites_apart(site):
    preload, create = examples_in("libraries", "js")[0].split("// In create()")
    both = [(name, place, facing) for name, place, facing in (("red", LEFT, "south"), ("blue", RIGHT, "east"))]
    scenes = [["{%s}" % part.replace("Knight", name).replace("Walking_A_south", f"walk_{facing}")
               .replace("100, 100", "%d, %d" % place) for name, place, facing in both] for part in (preload, create)]
    site.run("await start({preload() { %s }, create() { %s }})" % tuple(map("".join, scenes)))
    check_two_walks(site)


def start_plugin(site, create, config=None):
    site.run("""const {KilnPlugin} = await import("kiln-runtime/phaser");
        await start({preload() { this.kiln.load("art/atlas.json"); }, create() { %s }},
                    {plugins: {scene: [{key: "kiln", plugin: KilnPlugin, mapping: "kiln"}]}, ...args[0]})""" % create,
             config or {})


WALKERS = """window.red = this.kiln.sprite(60, 120, "red", {clip: "walk"});
             window.blue = this.kiln.sprite(180, 120, "blue", {clip: "walk"}).face(1, 1);"""


@pytest.mark.parametrize("config", [{"type": 2}, {"type": 1}], ids=["webgl", "canvas"])
def test_the_plugin_plays_two_characters_own_looping_clips(site, config):
    start_plugin(site, WALKERS, config)
    check_two_walks(site)


def test_the_plugin_holds_poses_and_emits_events(site):
    start_plugin(
        site, """Object.assign(window, {ends: 0, events: []});
        this.kiln.sprite(60, 120, "red", {facing: 270}).play("jump")
            .on("animationcomplete", (clip) => (ends += clip === "jump"))
            .on("clipevent", (name) => events.push(name));"""
    )
    check_jump(site)
    assert site.run("return events") == ["top"]


def test_the_plugin_lets_a_clip_play_on_by_its_short_name_and_replays_one_that_ended(site):
    start_plugin(site, """Object.assign(window, {ends: 0});
        this.kiln.stage.atlas.sprites.red.clips.forEach((clip) => (clip.name = `Armature|${clip.name}`));
        window.red = this.kiln.sprite(60, 120, "red", {onEnd: () => ++ends});
        window.hidden = this.kiln.sprite(180, 120, "blue", {visible: false});""")
    assert site.run("""for (let i = 0; i < 16; ++i) { red.play("jump", true); step(100); }
        return [ends, hidden.actor.visible]""") == [2, False]


def test_the_plugins_light_lights_the_side_that_it_is_on(site):
    start_plugin(site, """this.kiln.stage.hour = 0;
        this.kiln.sprite(120, 90, "barrel");
        window.lamp = this.kiln.light(0, 0, {color: "#ffffff", intensity: 6});""")
    check_sides(site, [{"x": x, "y": y, "elevation": z} for x, y, z in
                       [(70, 90, 0.5), (170, 90, 0.5), (120, 80, 2.5), (120, 140, 0.2)]])


def test_the_stage_keeps_up_with_phasers_camera_and_game_objects(site):
    start_plugin(site,
                 WALKERS + 'this.cameras.main.startFollow(red, true); red.setPosition(-1000, 733); blue.destroy();')
    standing = baked(site.folder, "red", "walk", 0, "south", (120, 80))
    assert ((picture_after(site)[..., 3] > 0) == standing).all()
    site.run("scene.cameras.main.setZoom(2)")
    assert ((picture_after(site)[..., 3] > 0) == standing[40:120, 60:180].repeat(2, 0).repeat(2, 1)).all()
    site.run("scene.cameras.main.setZoom(1).stopFollow(); scene.add.container(30, 0, [red])")
    assert ((picture_after(site)[..., 3] > 0) == np.roll(standing, 30, 1)).all()
    site.run("red.setVisible(false)")
    assert not picture_after(site).any()


def test_an_effect_destroys_its_game_object_when_it_ends(site):
    start_plugin(site, 'window.hit = this.kiln.effect(120, 100, "hit_fire")')
    assert picture_after(site, 200).any() and site.run("return hit.active")
    assert not picture_after(site, 1000).any() and not site.run("return hit.active")


def test_a_scene_can_restart_more_often_than_a_browser_has_contexts(site):
    start_plugin(site, WALKERS)
    textures = site.run("return game.textures.getTextureKeys().length")
    site.run("for (let count = 0; count < 18; ++count) { scene.scene.restart(); game.step(0, 0); }")
    check_two_walks(site)
    assert site.run("return game.textures.getTextureKeys().length") == textures


def test_a_missing_atlas_fails_in_phasers_loader(site):
    failed = site.run("""const {KilnPlugin} = await import("kiln-runtime/phaser"), failed = [];
        await start({create() {}, preload() {
          this.load.setPath("art").on("loaderror", (file) => failed.push(file.url));
          this.kiln.load("atlas.json", "there");
          this.kiln.load("none.json");
        }}, {plugins: {scene: [{key: "kiln", plugin: KilnPlugin, mapping: "kiln"}]}});
        return failed""")
    assert failed == ["art/none.json"] and any("none.json" in error for error in site.errors())
    with pytest.raises(AssertionError, match="is not loaded"):
        site.run('scene.kiln.sprite(0, 0, "red")')
    site.run('scene.kiln.key = "there"; scene.kiln.sprite(0, 0, "red")')


def test_the_manual_takes_a_model_to_a_lit_walk(site):
    folder = site.folder / "manual"
    shutil.copytree(site.folder / "package", folder / "node_modules/kiln-runtime")
    (folder / "node_modules/phaser").symlink_to(Path(os.environ["NODE_PATH"], "phaser").resolve())
    shutil.copy(ROOT / "assets/characters/fighter.glb", folder / "hero.glb")
    subprocess.run(["bash", "-ec", examples_in("phaser", "sh")[0]], cwd=folder, check=True,
                   env=os.environ | {"KILN": str(ROOT), "PATH": f"{BIN}:{os.environ['PATH']}"})
    (folder / "index.html").write_text(examples_in("phaser", "html")[0])
    site.browser.get(f"{site.url}/manual/")
    state = """const hero = window.game?.scene.scenes[0]?.hero;
        return hero && [hero.actor.clip, hero.actor.facing, hero.x]"""
    assert eventually(lambda: site.run(state)) == ["idle", 180, 0]
    shown = picture_of(site.run("return (await new Promise(done => game.renderer.snapshot(done))).src"))[..., :3]
    assert shown[100:140, 90:130].mean() > 2 * shown[:40, -40:].mean() > 0
    ActionChains(site.browser).key_down(Keys.RIGHT).perform()
    eventually(lambda: site.run(state)[2] > 5)
    assert site.run(state)[:2] == ["run", 45]
    ActionChains(site.browser).key_up(Keys.RIGHT).perform()
