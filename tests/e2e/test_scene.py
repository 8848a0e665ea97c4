"""`kiln scene`: its file, and how it finds and picks sprites. tests/render/scene_test.cc has the lighting."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest

from films import picture, record, sequence, write_scene
from harness import ROOT, kiln, report
from sprites import PX, Gltf, Sprite, bake, box, codes, floor, post, to_gltf, write_model, write_tree, write_wang_set

RED, GREEN, BLUE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]
ORIGIN = {"at": [0, 0]}


def seen(image, x, y, z=0):
    """With the camera on the origin."""
    return image[int(len(image) / 2 + 16 * (x + y) - PX * z), int(len(image[0]) / 2 + 16 * (x - y))].tolist()


def albedo(*flags, size="128x128", **keys):
    record(write_scene(**{"folder": "out", "camera": ORIGIN} | keys), "a.png", "--show", "albedo", "--transparent",
           *flags, size=size)
    return picture("a.png")


def holds(image, sprite, frame, at=(0, 0)):
    """Whether the picture is that frame and nothing else."""
    expected, part = np.zeros_like(image), sprite.map("albedo", frame)
    left, top = np.add(image.shape[1::-1], (32 * (at[0] - at[1]), 32 * (at[0] + at[1]))) // 2 - sprite.meta["anchor"]
    expected[top:top + len(part), left:left + len(part[0])] = part
    return np.array_equal(image, expected)


def write_arrow(path="arrow.gltf"):
    return write_model(path, post(0.4, 1), box((-0.1, 0, 0), (0.1, 1, 0.3)))


def test_a_sprite_faces_as_told_or_the_way_that_it_goes():
    bake(write_arrow(), "--frames", 8)
    arrow = Sprite("out/arrow")
    for facing, frame in ({}, 4), ({"facing": "north-east"}, 1), ({"facing": 265}, 6):
        assert holds(albedo(sprites=[{"sprite": "arrow", "at": [1, 0]} | facing]), arrow, frame, (1, 0))
    walker = {"sprite": "arrow", "path": [[-1, 0], [1, 0]], "seconds": 2, "repeat": "bounce"}
    assert holds(albedo("--at", 1, sprites=[walker]), arrow, 2)
    assert holds(albedo("--at", 3, sprites=[walker]), arrow, 6)


def test_the_camera_follows_its_path():
    bake(write_arrow())
    keys = {"sprites": [{"sprite": "arrow"}], "camera": {"path": [[-1, 0], [1, 0]], "seconds": 2}}
    for seconds, x in (0, 1), (1, 0), (5, -1):
        assert holds(albedo("--at", seconds, **keys), Sprite("out/arrow"), 0, (x, 0))


def test_a_clip_plays_each_step_for_its_time_and_loops():
    model = Gltf()
    body = model.node((post(0.5, 1), model.material("white")))
    model.clip("still", (body, "translation", [0], [[0, 0, 0]]))
    places = to_gltf([(0, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, 0)])
    model.clip("round", (body, "translation", [0, 0.25, 0.5, 0.75], places))
    bake(model.save("toy.gltf"), "--clip", "*", "--fps", 4)
    scene = write_scene(camera=ORIGIN, sprites=[{"sprite": "out/toy", "clip": "round"}])
    record(scene, "frames/%02d.png", "--show", "albedo", "--transparent", "--seconds", 1.5, "--fps", 8, size="128x128")
    for frame, image in enumerate(sequence("frames")):
        assert holds(image, Sprite(f"out/toy/clips/round/{frame // 2 % 3:04}"), 0)


def test_wang_ground_has_no_holes_and_its_edges_agree():
    bake(write_wang_set("shore.gltf"), "--wang", 0.5)
    image = albedo(ground="shore", size="400x400")
    assert (image[..., 3] == 255).all()
    edges = [(seen(image, x + 0.35 * dx, y + 0.35 * dy), seen(image, x + 0.65 * dx, y + 0.65 * dy))
             for x, y in itertools.product(range(-5, 5), repeat=2) for dx, dy in ((1, 0), (0, 1))]
    assert all(here == there for here, there in edges)
    assert 0.35 < np.mean([here == BLUE for here, _ in edges]) < 0.65


def test_the_map_places_layers_and_sprites_and_variants_are_mixed():
    bake(*(write_model(f"{i}.gltf", floor(2), color=color) for i, color in enumerate([(1, 0, 0), (0, 1, 0)])),
         "--ground", "--variants", "--name", "field")
    bake(write_model("peg.gltf", post(0.3, 0.3)))
    image = albedo(map=["~ ~", " x~"], map_origin=[-1, 0], sprites=[{"sprite": "peg", "marks": "x"}],
                   ground=["field", {"color": "#0000ff", "marks": "~"}], size="400x400")
    cells = {cell: seen(image, *cell) for cell in itertools.product(range(-5, 5), repeat=2)}
    assert [cell for cell, color in cells.items() if color == BLUE] == [(-1, 0), (1, 0), (1, 1)]
    assert [cell for cell, color in cells.items() if color == [255] * 4] == [(0, 1)]
    assert min(list(cells.values()).count(color) for color in (RED, GREEN)) > 30


def test_ground_goes_on_beneath_a_raised_layer():
    image = albedo(map=["x"], ground=[{"color": "#0f0"}, {"color": "#f00", "marks": "x", "z": 2}])
    assert [seen(image, 0, 0, 2), seen(image, 0, 0)] == [RED, GREEN]


def test_crowns_are_hidden_by_flag_by_key_or_near_a_walker():
    bake(write_tree(), "--bare")
    bake(write_model("peg.gltf", post(0.1, 0.1)))
    tree, walker = {"sprite": "tree"}, {"sprite": "peg", "path": [[5, 0], [1, 0]], "repeat": "once", "reveal": 2}
    for flags, sprites, color in [([], [tree], GREEN), (["--hide-crowns"], [tree], RED),
                                  ([], [tree | {"bare": True}], RED), ([], [tree, walker], GREEN),
                                  (["--at", 9], [tree, walker], RED)]:
        assert seen(albedo(*flags, sprites=sprites), 0.15, 0.15, 1.7) == color


def test_show_draws_one_channel():
    bake(write_model("cube.gltf", post(2, 2)))
    scene, images = write_scene(camera=ORIGIN, sprites=[{"sprite": "out/cube"}]), {}
    for channel in "normal", "height", "depth":
        record(scene, "a.png", "--show", channel, size="160x160")
        images[channel] = picture("a.png")
    top, east, south = (0, 0, 2), (1, 0, 1), (0, 1, 0.5)
    assert [seen(images["normal"], *point)[:3] for point in (top, east, south)] == [
        [128, 128, 255], [255, 128, 128], [128, 255, 128]]
    heights = [seen(images["height"], *point)[0] / 255 * 2 for point in (top, east, south)]
    assert np.allclose(heights, [2, 1, 0.5], atol=2 / PX)
    # Their depth keys are 1.414, 1.207 and 0.854.
    near, middle, far = (seen(images["depth"], *point)[0] for point in (top, east, south))
    assert (near - middle) / (near - far) == pytest.approx(0.37, abs=0.15) and near > far + 10


def test_lights_move_flicker_and_keep_their_hours():
    def film(*flags, **light):
        scene = write_scene(time=0, camera=ORIGIN, ground={"color": "#808080"}, lights=[{"range": 2} | light])
        record(scene, "frames/%d.png", "--seconds", 1, "--fps", 4, *flags, size="160x160")
        return sequence("frames")

    places = [(0, 2), (-2, 0), (0, -2), (2, 0)]
    assert [np.argmax([seen(image, *place)[0] for place in places]) for image in film(circle=2, seconds=1)] == [
        0, 1, 2, 3]
    assert len({seen(image, 0, 0)[0] for image in film(flicker=0.5, intensity=1)}) > 2
    steady, unlit = ({seen(image, 0, 0)[0] for image in film("--time", hour, lit=[22, 2])} for hour in (23, 3))
    assert len(steady) == 1 and min(steady) > max(unlit) + 50


def test_a_sprite_needs_no_file_and_only_what_a_scene_reads_invalidates_it():
    bake(write_arrow(), write_tree())
    record("out/arrow", "frames/%d.png", "--seconds", 4, "--fps", 1)
    frames = sequence("frames")
    assert len({frame.tobytes() for frame in frames}) == 4 and frames[..., :3].max(3).min() > 10
    scene = write_scene(sprites=[{"sprite": "arrow"}])
    assert not record(scene, "a.png", "--sprites", "out")["cached"]
    bake("tree.gltf", "--frames", 4)
    assert record(scene, "a.png", "--sprites", "out")["cached"]
    bake("arrow.gltf", "--frames", 4)
    assert not record(scene, "a.png", "--sprites", "out")["cached"]


def test_every_fault_is_reported_with_its_place():
    bake(write_arrow())
    bake(write_tree(), "--projection", "dimetric")
    scene = write_scene(folder="out", ground="arrow", lights=[{"range": -1, "colour": "#fff"}], sprites=[
        {"sprite": "nothing"}, {"sprite": "arrow", "clip": "walk"}, {"sprite": "arrow", "variant": 3, "at": [1]},
        {"sprite": "tree"}, {"sprite": "arrow", "facing": "east", "bare": True, "marks": "x"}])
    result = record(scene, "a.png", status=1)
    assert {problem["file"] for problem in result["problems"]} == {"scene.json"} and not Path("a.png").exists()
    assert {(problem["where"], problem["code"]) for problem in result["problems"]} == {
        ("/lights/0/range", "out-of-range"), ("/lights/0/colour", "unknown-key"), ("/sprites/0/sprite", "missing-file"),
        ("/sprites/1/clip", "unknown-clip"), ("/sprites/2/variant", "out-of-range"), ("/sprites/2/at", "bad-value"),
        ("/sprites/3/sprite", "mixed-projections"), ("/sprites/4/facing", "no-facings"), ("/sprites/4/bare", "no-twin"),
        ("/sprites/4/marks", "unused-marks")}
    Path("renamed.json").write_text(Path(scene).read_text())
    assert codes(report("check", "renamed.json", status=1)) == codes(result)


def test_a_first_mistake_gets_one_message():
    village = ROOT / "assets/village"
    for subject, hint in ("scene.json", "--sprites"), ("bake.json", "kiln bake"), ("models/well.glb", "kiln bake"):
        problem, = record(village / subject, "a.png", status=1)["problems"]
        assert hint in problem["message"]


def test_a_damaged_sprite_or_too_many_is_refused():
    bake(write_arrow())
    crowd = write_scene(map=["x" * 1000] * 1000, sprites=[{"sprite": "out/arrow", "marks": "x"}])
    assert codes(record(crowd, "a.png", status=1)) == ["too-large"]
    Path("out/arrow/height.png").write_bytes(Path("out/arrow/height.png").read_bytes()[:60])
    problem, = record("out/arrow", "a.png", status=1)["problems"]
    assert (problem["code"], problem["file"]) == ("bad-picture", "out/arrow/height.png")


def test_the_village_is_clean_and_its_windows_light_up_at_night():
    village = ROOT / "assets/village"
    kiln("bake", village / "bake.json", "-o", "sprites", "--strict")
    assert json.loads(kiln("check", village, "--strict", "--json").stdout)["problems"] == []
    for hour in 15, 22:
        record(village / "scene.json", f"{hour}.png", "--sprites", "sprites", "--time", hour, "--at", 4.5, "--strict",
               size="640x360")
    day, night = picture("15.png")[..., :3], picture("22.png")[..., :3]
    assert night.mean() < 0.7 * day.mean() and (night[..., 0] > day[..., 0] + 60).sum() > 500
