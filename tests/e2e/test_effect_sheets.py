"""Effects baked for a game: cameras, facings, parts, heights and the pixel style."""

import json
import re
from collections import ChainMap
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from films import picture, record, write_scene
from flipbooks import findings, frames_of, options_of, write, write_sheet
from harness import ROOT, contents, kiln, report
from sprites import Sprite, codes, post, write_model

STEADY = {"scale": 1, "alpha": 1, "life": 0.25}
RING = {"kind": "ring", "radius": 1.5, "width": 0.3, "lip": 0, "palette": ["#00ff00"] * 4} | STEADY
DOT = {"kind": "disc", "radius": 0.15, "height": 0.5, "forward": 2} | STEADY
FLIES = {"travel": [[0, 0], [1, 1]], "life": 0.5, "part": "flight"}
BOLT = [DOT | {"part": "cast"}, DOT | FLIES | {"start": 0.25}, {"kind": "ribbon", "start": 0.25, "height": 0.5} | FLIES,
        DOT | {"part": "hit", "at": "target", "forward": 0, "start": 0.75, "life": 1}]
CAMERAS = [[], ["--projection", "dimetric"], ["--projection", "isometric"], ["--projection", "top-down"],
           ["--pitch", 20, "--yaw", -30]]


def bake(*layers, flags=(), **options):
    path = write("fx.json", {"effects": {"a": {"layers": layers}}})
    return report("vfx", "a", "--effects", path, "--sheet", "out", *(["--fps", 4] * ("--fps" not in flags)), *flags,
                  **options)


def extent(frame):
    return np.array([frame[..., 3].any(axis).sum() for axis in (0, 1)])


def from_anchor(name, row=0, frame=0):
    return np.argwhere(frames_of(name, row)[frame][..., 3]).mean(0)[::-1] + 0.5 - options_of(name)["anchor"]


def filmed(status=0, **keys):
    scene = {"folder": "sprites", "sheet_folder": "out", "camera": {"at": [0, 0]},
             "sprites": [{"sprite": "post", "at": [0, 0]}]}
    return record(write_scene(**scene | keys), "scene.png", "--transparent", "--no-hud", size="240x200", status=status)


def bake_post(*flags):
    kiln("bake", write_model("post.gltf", post(0.4, 3), color=(1, 0, 0)), "-o", "sprites", *flags)


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_ground_rings_ellipse_has_the_ratio_of_a_baked_tile(camera):
    bake_post(*camera, "--tile", 96)
    tile = Sprite("sprites/post").meta
    bake(RING, flags=[*camera, "--tile", 96])
    width, height = extent(frames_of("a")[0])
    assert height == pytest.approx(width * tile["tile_h"] / tile["tile_w"], abs=2)
    assert all(options_of("a")[key] == tile[key] for key in ("projection", "tile_w", "tile_h"))


def test_from_the_side_a_ring_is_tipped_into_view():
    bake(RING, flags=["--projection", "side"])
    assert extent(frames_of("a")[0]) == pytest.approx([96, 96 / 6], abs=1.5)


@pytest.mark.parametrize("hour", [12, 22])
def test_a_baked_glow_keeps_its_colours_in_a_scene(hour):
    bake_post()
    bake(RING | {"palette": ["#c65433"] * 4, "emission": 1})
    filmed(time=hour, sprites=[{"sprite": "post", "at": [50, 50]}], sheets=["a"], lights=[{"at": [0, 0], "glow": 0}])
    image = picture("scene.png")
    assert np.median(image[image[..., 3] == 255], axis=0).tolist() == [0xc6, 0x54, 0x33, 255]


def test_a_crescent_flies_whole_by_its_front_and_a_wave_on_the_ground():
    crescent = {"kind": "arc", "radius": 1, "span": 120, "tail": 1, "tilt": 90} | FLIES
    for height, mount in (1.5, "hand"), (0, "feet"):
        bake(crescent | {"height": height}, flags=["--part", "flight", "--projection", "side", "--fps", 12])
        options, frames = options_of("a_flight"), frames_of("a_flight")
        assert options["mount"] == mount and len(frames) == 6 and (frames == frames[0]).all()
        assert options["w"] - options["anchor"][0] <= 2


def test_each_facing_points_its_way_and_a_scene_picks_the_nearest():
    bake(DOT, flags=["--facings", 8, "--projection", "dimetric", "--tile", 64])
    assert options_of("a")["facings"] == 8 and "rows" not in options_of("a")
    bearings = np.radians(45 * np.arange(8))
    east, south = 2 * np.sin(bearings), -2 * np.cos(bearings)
    wanted = np.transpose([32 * (east - south), 16 * (east + south) - 0.5 * 64 * np.sqrt(3 / 8)])
    assert np.abs([from_anchor("a", row) for row in range(8)] - wanted).max() < 1
    bake_post("--projection", "dimetric", "--tile", 64)
    for facing, row in ({"facing": 110}, 2), ({"facing": 115}, 3), ({"facing": 350}, 0), ({}, 4):
        filmed(sprites=[{"sprite": "post", "at": [50, 50]}], sheets=[{"sheet": "a", "at": [0, 0]} | facing])
        shown = np.argwhere(picture("scene.png")[..., 3]).mean(0)[::-1] + 0.5 - [120, 100]
        assert shown == pytest.approx(wanted[row], abs=1)


def test_a_scene_refuses_a_sheet_of_another_view_and_takes_one_that_has_none():
    bake_post("--projection", "dimetric")
    write_sheet("drawn", np.full((1, 4, 4, 4), 255))
    assert codes(filmed(sheets=["drawn"])) == []
    for flags in [], ["--projection", "dimetric", "--tile", 64]:
        bake(RING, flags=flags)
        assert codes(filmed(sheets=["a"], status=1)) == ["mixed-projections"]
        assert codes(report("atlas", "sprites", "out", "-o", "art")) == ["mixed-projections"]


def test_parts_start_with_their_own_layers_and_a_flight_loops_on_its_head():
    bake(*BOLT, flags=["--part", "all", "--facings", 4, "--projection", "side", "--reach", 5])
    sheets = options_of("vfx")
    assert {name: (sheet["frames"], sheet["loop"], sheet["mount"]) for name, sheet in sheets.items()} == {
        "a_cast": (1, False, "feet"), "a_flight": (2, True, "hand"), "a_hit": (4, False, "feet")}
    assert from_anchor("a_cast", 1) == pytest.approx([64, -16], abs=1)
    assert from_anchor("a_hit", 1) == pytest.approx([0, -16], abs=1)
    bake(BOLT[1], flags=["--part", "flight", "--projection", "side"])
    assert np.abs([from_anchor("a_flight", 0, frame) for frame in range(2)]).max() < 1
    # At 10 tiles a second, a trail of 0.2 seconds is 2 tiles long, and frays over the last of them.
    bake(BOLT[2], flags=["--part", "flight", "--facings", 4, "--projection", "side", "--reach", 5])
    east, west = (np.flatnonzero(frames_of("a_flight", row)[0][..., 3].any(0)) - options_of("a_flight")["anchor"][0]
                  for row in (1, 3))
    assert -64 <= east.min() < -32 and 0 <= east.max() <= 8 and 32 < west.max() <= 64


def test_a_flights_later_layer_rides_behind_and_a_hit_keeps_its_anchor():
    late, beam = BOLT[1] | {"start": 0.35}, {"kind": "bolt", "at": "hop", "start": 0.75, "part": "hit"}
    bake(BOLT[1], late, BOLT[3], beam, flags=["--part", "all", "--facings", 4, "--projection", "side", "--reach", 5])
    # The second dot is a tenth of a second behind, which is a tile.
    assert from_anchor("a_flight", 1) == pytest.approx([-16, 0], abs=1)
    assert from_anchor("a_hit", 1, 3) == pytest.approx([0, -16], abs=1)


def test_a_part_that_is_not_there_is_named():
    problem, = bake(*BOLT, flags=["--part", "fly"], status=1)["problems"]
    assert problem["code"] == "unknown-part" and "flight" in problem["message"] and not contents("out")


def test_every_projectile_of_the_library_has_three_parts():
    texts = [(ROOT / f"assets/effects/{name}.json").read_text() for name in ("library", "prototypes")]
    effects = ChainMap(*(json.loads(re.sub(r"(?m)^\s*//.*", "", text))["effects"] for text in texts))

    def layers(key):
        return (layers(effects[key]["like"]) if "like" in effects[key] else []) + effects[key]["layers"]

    parts = {key: {layer.get("part") for layer in layers(key)} for key in effects
             if any("travel" in layer for layer in layers(key))}
    assert len(parts) > 40
    assert {key: each for key, each in parts.items() if None in each or not each >= {"cast", "flight", "hit"}} == {}


def test_every_flight_of_the_library_shows_from_the_side():
    kiln("gallery", "all", "--part", "flight", "--projection", "side", "--fps", 2, "--sheet", "out")
    assert {name: sheet["h"] for name, sheet in options_of("vfx").items() if sheet["h"] < 4} == {}


def test_with_heights_a_ring_passes_behind_a_post_and_before_it():
    bake_post()

    def green_on_post(*flags):
        bake(RING, flags=flags)
        filmed(sheets=[{"sheet": "a", "at": [0, 0]}])
        image = picture("scene.png")[:, 118:122]
        green = (image[..., 1] > image[..., 0] + 80).any(1)
        return green[:100].any(), green[100:].any()

    assert green_on_post("--heights") == (False, True)
    assert np.abs(options_of("a")["heights"]).max() < 0.1
    green_on_post()
    assert sorted(contents("out")) == ["a.json", "a.png", "vfx.json"]


def test_heights_say_how_high_each_pixel_is():
    flat = RING | {"radius": 0.5}
    bake(flat | {"height": 0.5}, flat | {"height": 3, "palette": ["#0000ff"] * 4}, flags=["--heights"])
    least, greatest = options_of("a")["heights"]
    heights = least + (greatest - least) * np.array(Image.open("out/a.height.png")) / 65535
    colors = picture("out/a.png")
    for channel, height in (1, 0.5), (2, 3):
        assert np.abs(heights[colors[..., channel] > 200] - height).max() < 0.06
    kiln("check", "out", "--strict")
    assert codes(report("sheets", "out/a.png", "-o", "again", status=1)) == ["bad-value"]
    Path("out/a.height.png").unlink()
    assert findings(report("check", "out", status=1)) == [("missing-file", "a.height.png", "")]


def test_pixel_art_has_hard_alpha_only_its_palette_and_an_outline():
    palette = ["1a1c2c", "5d275d", "b13e53", "ef7d57", "ffcd75", "f4f4f4", "94b0c2", "566c86"]
    flags = "--style", "pixel", "--palette-file", write("p.hex", "\n".join(palette))
    kiln("gallery", "fireball,anvil_drop", "--sheet", "out", *flags, "--outline", palette[0])
    for name in "fireball", "anvil_drop":
        sheet = np.pad(picture(f"out/{name}.png"), ((1, 1), (1, 1), (0, 0)))
        covered = sheet[..., 3] > 0
        assert set(np.unique(sheet[..., 3])) == {0, 255}
        assert 3 < len(used := {"%02x%02x%02x" % tuple(each) for each in np.unique(sheet[covered, :3], axis=0)})
        assert used <= set(palette)
        rim = covered & ~np.all([np.roll(covered, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
        assert (sheet[rim, :3] == (0x1a, 0x1c, 0x2c)).all(1).mean() > 0.9


def test_dither_draws_a_faint_glow_on_every_other_pixel():
    disc, areas = DOT | {"radius": 1, "alpha": 0.45}, []
    for flags in [], ["--dither"]:
        bake(disc, flags=["--style", "pixel", "--outline", "none", *flags])
        areas.append((frames_of("a")[0][..., 3] > 0).sum())
    assert areas[1] / areas[0] == pytest.approx(0.5, abs=0.02)


def test_a_selection_is_a_task_for_each_effect_and_packs_into_an_atlas(serve):
    daemon = serve()

    def bake_all(radius):
        write("fx.json", {"effects": {"x1": {"layers": BOLT}, "x2": {"layers": [RING | {"radius": radius}]}}})
        return daemon.report("gallery", "x*", "--effects", "fx.json", "--sheet", "out", "--part", "all", "--facings", 4,
                             "--heights")["stats"]

    bake_all(1)
    assert bake_all(2)["tasks_cached"] == 1
    kiln("atlas", "out", "-o", "art", "--strict")
    kiln("check", "art", "--strict")
    sheets = json.loads(Path("art/animations.json").read_text())["sheets"]
    assert list(sheets) == ["x1_cast", "x1_flight", "x1_hit", "x2"] and Path("art/page0_height.png").exists()
    assert sheets["x2"]["facings"] == ["north", "east", "south", "west"]
    assert sheets["x2"]["frames"][1][0] == "x2/east/0000"


@pytest.mark.parametrize("flags, status, named", [
    (["--facings", 8], 2, "--sheet"), (["--dither"], 2, "--style pixel"), (["--part", "cast,hit"], 2, "--sheet"),
    (["--style", "pixel", "--palette-file", "absent.hex"], 1, "absent.hex"), (["--caster", "absent.glb"], 1, "absent")])
def test_a_wrong_request_is_explained_once(flags, status, named):
    assert kiln("gallery", "spell", *flags, status=status).stderr.count(named) == 1
