"""The packed web runtime in Chromium. `kiln scene` is the judge of its pictures, and the bake of its places."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from films import picture, record, write_scene
from flipbooks import write_sheet
from harness import MODELS, ROOT, eventually, kiln, needs_npm
from phaser_games import examples_in
from sprites import Gltf, Sprite, post, steps_of
from web_runtime import open_site, picture_of

pytestmark = needs_npm("typescript")

SIZE = 256, 192
WARDROBE = ROOT / "assets/wardrobe/models"
VIEWS = {"oblique": [], "dimetric": ["--projection", "dimetric", "--tile", 48],
         "pixel": ["--style", "pixel", "--colors", 32], "side": ["--projection", "side"],
         "top-down": ["--projection", "top-down"]}
LAMPS = [{"at": [1.6, 1.2, 1.2], "color": "#ff9440", "intensity": 5},
         {"at": [-1.8, 0.6, 1.6], "color": "#60a0ff", "intensity": 4, "glow": 0.4}]
# The barrel stands in the brazier, and the hero in the tree's crown.
CROWD = [{"sprite": "tree", "at": [-0.5, -1]}, {"sprite": "brazier", "at": [0.6, 0]},
         {"sprite": "barrel", "at": [0.85, 0.3]}, {"sprite": "hero", "at": [0, -0.6, 0.9], "facing": 90},
         {"sprite": "hero", "at": [-0.6, 1.5], "wear": ["plate", "helmet"], "tint": {"team": "#3868c8"}}]

# Builds a stage from the keys of a scene file, and returns its picture after some seconds.
DRAW = """
const [view, scene, seconds] = args;
const { Atlas, Stage } = await import("kiln-runtime");
const canvas = Object.assign(document.createElement("canvas"), { width: %d, height: %d });
const stage = window.stage = new Stage(canvas, await Atlas.load(`${view}/art/atlas.json`));
Object.assign(stage, { hour: scene.time, ground: scene.ground ?? [] }, scene.stage);
for (const { sprite, ...options } of scene.sprites) stage.add(sprite, options);
for (const light of scene.lights ?? []) stage.addLight(light);
for (const { sheet, ...options } of scene.sheets ?? []) stage.spawn(sheet, options);
stage.update(seconds);
stage.draw();
return canvas.toDataURL();
""" % SIZE


def write_hopper(path):
    model = Gltf()
    body = model.node((post(0.6, 1.5, (0.4, 0, 0)), model.material("white")), name="body")
    model.clip("hop", (body, "translation", [0, 0.5, 1], [[0, 0, 0], [0, 0.8, 0], [0, 0, 0]]))
    model.save(path)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runtime")
    write_hopper(folder / "hopper.gltf")
    with open_site(folder) as site:
        yield site


@pytest.fixture
def site(served):
    served.open()
    yield served
    assert not served.errors()


def art_for(site, view):
    """Bakes and packs the view's art when it is first wanted."""
    folder, flags = site.folder / view, VIEWS[view]
    if folder.exists():
        return folder
    hero = [WARDROBE / "hero.glb", "--tint", "team=c83040", "--layer", f"plate={WARDROBE}/plate.glb",
            "--layer", f"helmet={WARDROBE}/helmet.glb@head"]
    hopper = [site.folder / "hopper.gltf", "--clip", "hop", "--fps", 4, "--socket", "body"]
    for models in [MODELS / f"{name}.glb" for name in ("tree", "brazier", "barrel")], hero, hopper:
        kiln("bake", *models, "--frames", 4, *flags, "-o", folder / "sprites")
    if view != "side":
        kiln("bake", MODELS / "ground.glb", "--ground", *flags, "-o", folder / "sprites")
    kiln("sheets", ROOT / "assets/sheets", "--only", "hit_fire", "-o", folder / "vfx")
    if view == "dimetric":
        kiln("gallery", "bolt_fire,frost_nova", "--part", "all", "--facings", 4, "--heights", "--fps", 8, *flags,
             "--sheet", folder / "vfx")
    kiln("atlas", folder / "sprites", folder / "vfx", "-o", folder / "art", "--max-size", 256)
    return folder


def drawn(site, view, scene, seconds=0):
    art_for(site, view)
    return picture_of(site.run(DRAW, view, scene, seconds))


def filmed(site, view, scene, seconds=0, *flags):
    folder = art_for(site, view)
    path = write_scene(camera={"at": [0, 0]}, **{key: value for key, value in scene.items() if key != "stage"})
    record(path, "kiln.png", "--sprites", folder / "sprites", "--sheets", folder / "vfx", "--at", seconds, *flags,
           size="%dx%d" % SIZE)
    return picture("kiln.png")


def difference(one, other):
    return np.abs(one[..., :3] - other[..., :3].astype(int))


@pytest.mark.parametrize("view, hour", [("oblique", 9), ("oblique", 17.5), ("oblique", 22), ("dimetric", 15)])
def test_its_picture_is_kiln_scenes(site, view, hour):
    scene = {"time": hour, "ground": ["ground"], "sprites": CROWD, "lights": LAMPS}
    theirs = filmed(site, view, scene)
    error = difference(drawn(site, view, scene), theirs)
    assert error.mean() < 3
    # Most of the picture is plain ground, so the sprites and the shadows are each held to the same.
    bare = drawn(site, view, scene | {"sprites": []})
    assert error[difference(bare, theirs).max(2) > 16].mean() < 3
    assert error.mean() < difference(drawn(site, view, scene | {"stage": {"shadows": False}}), theirs).mean() / 4


def test_a_clip_and_a_sheet_play_as_in_kiln_scene(site):
    scene = {"time": 21, "ground": ["ground"], "lights": LAMPS, "sprites": [{"sprite": "hopper", "at": [0, 0]}],
             "sheets": [{"sheet": "hit_fire", "at": [0.4, 0.4]}]}
    pictures = [(drawn(site, "oblique", scene, at), filmed(site, "oblique", scene, at)) for at in (0.1, 0.3, 1.55)]
    moving = np.ptp([theirs for _, theirs in pictures], axis=0).max(2) > 16
    assert moving.sum() > 500 and all(difference(*pair)[moving].mean() < 3 for pair in pictures)


def test_facings_and_heights_play_as_in_kiln_scene(site):
    bare = {"time": 12, "ground": ["ground"], "sprites": [{"sprite": "barrel", "at": [0.8, 0.6]}, CROWD[0]]}
    scene = bare | {"sheets": [{"sheet": "frost_nova", "at": [0, 0]},
                               {"sheet": "bolt_fire_flight", "at": [2, -1], "facing": 250},
                               {"sheet": "bolt_fire_flight", "at": [-1, 2], "facing": "north"}]}
    ours, theirs, empty = (drawn(site, "dimetric", scene, 0.4), filmed(site, "dimetric", scene, 0.4),
                           filmed(site, "dimetric", bare))
    shown = np.maximum(difference(theirs, empty), difference(ours, empty)).max(2) > 24
    assert shown.sum() > 1500 and difference(ours, theirs)[shown].mean() < 3


def test_a_sheet_of_another_view_is_refused(site):
    art_for(site, "dimetric")
    with pytest.raises(AssertionError, match="frost_nova was baked for"):
        site.run("""const { Atlas, Stage } = await import("kiln-runtime");
            const projection = { tile_w: 32, tile_h: 32, px_per_unit: 22.6, yaw: 45 };
            const atlas = await Atlas.load("dimetric/art/atlas.json");
            new Stage(document.createElement("canvas"), atlas, { projection }).spawn("frost_nova")""")


def test_bands_keep_to_the_palette_as_in_kiln_scene(site):
    colors = ["#1a1c2c", "#5d275d", "#b13e53", "#ef7d57", "#ffcd75", "#a7f070", "#38b764", "#257179", "#29366f",
              "#3b5dc9", "#f4f4f4", "#94b0c2", "#566c86", "#333c57"]
    Path("own.hex").write_text("".join(f"{color[1:]}\n" for color in colors))
    scene = {"time": 18.3, "ground": ["ground"], "sprites": CROWD, "lights": LAMPS,
             "stage": {"bands": 4, "palette": colors}}
    ours = drawn(site, "pixel", scene)
    theirs = filmed(site, "pixel", scene, 0, "--style", "pixel", "--palette", "own.hex")
    assert 5 < len(used := {"#%02x%02x%02x" % tuple(rgb)
                            for rgb in ours[..., :3].reshape(-1, 3)}) and used <= set(colors)
    assert (difference(ours, theirs).max(2) == 0).mean() > 0.98


@pytest.mark.parametrize("view, right, down", [("oblique", 16, 16), ("side", 32, 0), ("top-down", 32, 0)])
def test_every_view_draws_a_sprite_at_its_place_and_lights_the_lamps_side(site, view, right, down):
    barrel, brightness = Sprite(art_for(site, view) / "sprites/barrel"), []
    covered = np.zeros(SIZE[::-1], bool)
    left, top = np.add(SIZE, (2 * right, 2 * down)) // 2 - barrel.meta["anchor"]
    covered[top:top + barrel.meta["frame_h"], left:left + barrel.meta["frame_w"]] = barrel.covered(2)
    east = barrel.map("normal", 2)[barrel.covered(2)][:, 0] > 160
    for x in 3, -1:
        image = drawn(site, view, {"time": 0, "stage": {"background": None}, "lights": [{"at": [x, 0.3, 0.8]}],
                                   "sprites": [{"sprite": "barrel", "at": [1, 0]}]})
        assert ((image[..., 3] > 0) == covered).all()
        brightness.append(image[covered][east, :3].mean())
    assert brightness[0] > 1.5 * brightness[1]


def test_a_socket_follows_the_step_and_the_facing(site):
    drawn(site, "oblique", {"time": 12, "sprites": [{"sprite": "hopper", "at": [2, 3, 1], "facing": 90}]}, 0.6)
    baked = steps_of(site.folder / "oblique/sprites/hopper")["hop"][2].meta["sockets"]["body"][1]
    assert site.run('return [...stage.sprites][0].socket("body")') == pytest.approx(np.add(baked, (2, 3, 1)))
    assert baked[2] == pytest.approx(0.8)


def test_facings_and_colours_may_be_written_either_way(site):
    pictures = [drawn(site, "oblique", {"time": 22, "lights": [{"at": [1, 1], "color": color}], "sprites": [
        {"sprite": "hero", "facing": facing, "wear": wear, "tint": {"team": color}}]})
        for facing, wear, color in [(90, ["plate"], "#20c040"), ("east", "plate", 0x20c040)]]
    assert np.array_equal(*pictures) and (pictures[0][..., 1] > 100).any()


def test_black_art_is_drawn_and_a_sheet_brings_its_companions_companions(site):
    for name, companions, x in ("soot", ["smoke"], 0), ("smoke", ["ash"], 10), ("ash", [], 20):
        frame = np.zeros((4, 24, 4), np.uint8)
        frame[:, x:x + 4, 3] = 255
        write_sheet(name, [frame], folder="vfx", anchor=[12, 0], **{"with": companions})
    kiln("atlas", "vfx", "-o", site.folder / "black/art")
    scene = {"time": 12, "stage": {"background": None}, "sprites": [], "sheets": [{"sheet": "soot"}]}
    assert (picture_of(site.run(DRAW, "black", scene, 0))[..., 3] == 255).sum() == 3 * 16


def test_draw_calls_do_not_grow_with_the_sprites(site):
    calls = []
    for count in 2, 40:
        drawn(site, "oblique", {"time": 20, "sprites": CROWD * count, "lights": LAMPS * 4})
        calls.append(site.run("return stage.drawCalls"))
    assert calls[0] == calls[1] > 0


def test_it_carries_on_after_a_lost_context(site):
    before = drawn(site, "oblique", {"time": 20, "sprites": CROWD, "lights": LAMPS})
    after = site.run("""const { canvas } = stage.gl, loser = stage.gl.getExtension("WEBGL_lose_context");
        const next = (name) => new Promise((done) => canvas.addEventListener(name, () => setTimeout(done)));
        loser.loseContext();
        await next("webglcontextlost");
        stage.draw();
        loser.restoreContext();
        await next("webglcontextrestored");
        stage.draw();
        return canvas.toDataURL()""")
    assert (picture_of(after) == before).all()


@pytest.mark.parametrize("call, words", [
    ('stage.add("oak")', 'no sprite "oak"; it has barrel'), ('stage.add("hopper").play("swim")', "it has hop"),
    ('stage.add("hero", {wear: ["cape"]})', "it has plate, helmet"), ("stage.addLight({colour: 1})", '"colour"'),
    ('stage.add("hero", {tint: {cloak: "#000000"}})', "it has team"),
    ('stage.add("hero", {facing: "left"})', "one of north"), ('stage.addLight({color: "red"})', "not a colour"),
    ("stage.bands = 3; stage.draw()", "need a palette")])
def test_a_mistake_is_named(site, call, words):
    drawn(site, "oblique", {"time": 12, "sprites": []})
    with pytest.raises(AssertionError, match=words):
        site.run(call)


def test_the_package_has_types_that_catch_a_mistake(site):
    Path("node_modules").mkdir()
    Path("node_modules/kiln-runtime").symlink_to(site.folder / "package")
    manual = examples_in("runtime", "js")[0].replace('querySelector("canvas")', 'querySelector("canvas")!')
    Path("game.mts").write_text(manual + 'hero.speed = "fast";\n')
    checked = subprocess.run([Path(os.environ["NODE_PATH"], ".bin/tsc"), "--strict", "--noEmit", "--module", "nodenext",
                              "game.mts"], capture_output=True, text=True)
    mistake, = checked.stdout.splitlines()
    assert "'string' is not assignable to type 'number'" in mistake
    assert "dependencies" not in json.loads((site.folder / "package/package.json").read_text())


def test_the_example_game_can_be_played(site):
    folder = site.folder / "game"
    kiln(*shlex.split(kiln("init", "game", "-o", folder).stdout.splitlines()[-1].partition("&&")[0])[1:], cwd=folder)
    # With no GPU, a larger window takes a second for each frame.
    site.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                 {"width": 120, "height": 90, "deviceScaleFactor": 1, "mobile": False})
    site.browser.get(f"{site.url}/game/")

    def hero(key):
        return site.run("return window.game?.hero.actor[args[0]]", key)

    start = eventually(lambda: hero("at"))
    ActionChains(site.browser).key_down(Keys.DOWN).perform()
    eventually(lambda: hero("at")[0] > start[0] + 0.2)
    assert (hero("clip"), hero("facing")) == ("run", 135)
    ActionChains(site.browser).key_up(Keys.DOWN).send_keys("g", Keys.SPACE).perform()
    eventually(lambda: site.run('return [...game.stage.effects].some((each) => each.name.startsWith("bolt_fire"))'))
    assert hero("wear") == ["knight"]
    # Each of the eight ways has its own pictures, and a bolt flies the way that its row faces.
    flights = site.run("""const { stage, spells, hero: { actor } } = game;
        return [0, 45, 90, 135, 180, 225, 270, 315].map((facing) => {
          actor.facing = facing;
          spells.launch("frost", actor);
          const { effect, direction } = [...spells.bolts].pop();
          const name = effect.sheets[0].frames[facing / 45][0], frame = stage.atlas.frame(name);
          const middle = [frame.left + frame.w / 2, frame.top + frame.h / 2];
          return [effect.facing, middle.map((at, axis) => at - effect.sheets[0].anchor[axis]),
                  stage.projection.toScreen(direction).slice(0, 2)];
        })""")
    assert [facing for facing, _, _ in flights] == list(range(0, 360, 45))
    assert all(np.dot(tail, ahead) < -0.7 * np.hypot(*tail) * np.hypot(*ahead) for _, tail, ahead in flights)
