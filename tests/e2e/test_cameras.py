"""Bakes from any side, against a camera that is worked out here."""

import json
from pathlib import Path

import numpy as np
import pytest

from harness import kiln, report
from sprites import Gltf, Sprite, bake, box, codes, floor, post, write_model, write_wang_set

LOW, HIGH = np.array([0.2, -0.7, 0.3]), np.array([1.1, 0.4, 1.9])


def axes(pitch, yaw):
    """Right, down and towards the viewer, in game space."""
    pitch, yaw = np.radians([pitch, yaw])
    near = np.array([np.sin(yaw), np.cos(yaw), 0])
    return np.array([(np.cos(yaw), -np.sin(yaw), 0), near * np.sin(pitch) - (0, 0, np.cos(pitch)),
                     near * np.cos(pitch) + (0, 0, np.sin(pitch))])


@pytest.mark.parametrize("flags, pitch, yaw, version", [
    (["--projection", "side"], 0, 0, 4), (["--projection", "top-down"], 90, 0, 3),
    (["--projection", "isometric"], np.degrees(np.arctan(0.5**0.5)), 45, 3),
    (["--pitch", 20, "--yaw", -110], 20, -110, 3), (["--projection", "side", "--yaw", 30, "--pitch", 5], 5, 30, 4),
    (["--pitch=-40"], -40, 45, 4)])
def test_each_texel_is_where_a_ray_meets_the_box(flags, pitch, yaw, version):
    bake(write_model("a.gltf", box(LOW, HIGH)), "--tile", 64, "--supersample", 16, *flags)
    kiln("check", "out", "--strict")
    sprite, (right, down, near) = Sprite("out/a"), axes(pitch, yaw)
    scale = 64 / (abs(right[0]) + abs(right[1]))
    rows, columns = (np.indices(sprite.covered().shape) + 0.5 - np.reshape(sprite.meta["anchor"][::-1],
                                                                           (2, 1, 1))) / scale
    starts = columns[..., None] * right + rows[..., None] * down
    crossings = np.sort([(side - starts) / (near + 1e-12) for side in (LOW, HIGH)], 0)
    front, back = crossings[1].min(2), crossings[0].max(2)
    hit = front > back
    assert sprite.meta["version"] == version and np.mean(sprite.covered() != hit) < 0.01
    inside = hit & sprite.covered()
    heights = sprite.map("height") / 65535 * sprite.meta["height_range"]
    assert np.quantile(np.abs(heights - (starts[..., 2] + front * near[2]))[inside], 0.8) < 2 / scale
    assert (sprite.folder / "depth.png").exists() == (version == 4)
    for name, depth in (("depth", front), ("depth_back", back)) if version == 4 else ():
        stored = (2 * (sprite.map(name) / 65535) - 1) * sprite.meta["depth_range"]
        assert np.quantile(np.abs(stored - depth)[inside], 0.8) < 2 / scale


@pytest.mark.parametrize("view, change, where", [("side", {"version": 3}, "/version"),
                                                 ("isometric", {"version": 4}, "/version"),
                                                 ("isometric", {"pitch": 5}, "/pitch")])
def test_a_check_holds_the_version_to_the_view(view, change, where):
    bake(write_model("a.gltf", post(1, 1)), "--projection", view)
    Path("out/a/sprite.json").write_text(json.dumps(Sprite("out/a").meta | change))
    assert [problem["where"] for problem in report("check", "out/a", status=1)["problems"]] == [where]


def test_a_level_view_needs_its_depth_maps_and_is_no_use_to_a_scene():
    bake(write_model("a.gltf", post(1, 1)), "--projection", "side")
    assert codes(report("scene", "out/a", "--record", "a.png", status=1)) == ["bad-value"]
    Path("out/a/depth_back.png").unlink()
    assert codes(report("check", "out/a", status=1)) == ["missing-file"]


def test_facings_turn_evenly_and_are_named_by_compass_or_by_degrees():
    bake(write_model("a.gltf", post(0.2, 0.2, (0, 2, 0))), "--projection", "top-down", "--frames", 16, "--atlas")
    sprite = Sprite("out/a")
    for frame in range(16):
        bearing = np.radians(22.5 * frame)
        assert sprite.middle(sprite.covered(frame)) == pytest.approx((64 * np.sin(bearing), -64 * np.cos(bearing)),
                                                                     abs=0.5)
    tags = json.loads(Path("out/a/atlas/a.json").read_text())["meta"]["frameTags"]
    assert [tag["name"] for tag in tags[:5]] == ["north", "22.5", "north-east", "67.5", "east"]
    kiln("check", "out", "--strict")


@pytest.mark.parametrize("style", ["smooth", "pixel"])
@pytest.mark.parametrize("size, margin", [((32, 32), 1), ((100, 41), 4)])
def test_a_canvas_is_filled_to_its_margin_wherever_and_however_large_the_model_is(style, size, margin):
    model = write_model("a.gltf", post(30, 70, (500, 0, 9)))
    bake(model, "--style", style, "--canvas", "{}x{}".format(*size), "--margin", margin, "--frames", 4, "--strict")
    kiln("check", "out", "--strict")
    sprite = Sprite("out/a")
    assert (sprite.meta["frame_w"], sprite.meta["frame_h"]) == size
    rows, columns = np.nonzero(np.any([sprite.covered(frame) for frame in range(4)], 0))
    gaps = np.array([[columns.min(), size[0] - 1 - columns.max()], [rows.min(), size[1] - 1 - rows.max()]])
    assert margin <= gaps.min() and gaps[1].max() <= margin + 2 and np.ptp(gaps, axis=1).max() <= 2


@pytest.mark.parametrize("flags", [["--projection", "top-down"], ["--yaw", 0]])
def test_ground_seen_from_the_south_is_square_and_its_wang_edges_are_checked(flags):
    bake(write_model("a.gltf", floor(2)), "--ground", *flags, "--strict")
    assert Sprite("out/a").covered().shape == (32, 32) and Sprite("out/a").covered().all()
    assert codes(bake(write_wang_set("set.gltf"), "--wang", 0.5, *flags)) == []
    assert codes(bake(write_wang_set("set.gltf", swap={1: 5}), "--wang", 0.5, *flags)) == ["edge-mismatch"]


def test_the_shadow_falls_away_from_the_light():
    model = Gltf()
    model.node((post(0.5, 0.01, (0, 0, 1)), model.material("plate")))
    bake(model.save("a.gltf"), "--projection", "top-down", "--shadow", "--light=-45,0")
    sprite = Sprite("out/a")
    shadow = sprite.map("shadow")[..., 3] == 255
    assert shadow.sum() == pytest.approx(16 * 16, abs=16) and sprite.middle(shadow) == pytest.approx((32, 0), abs=0.6)
    kiln("check", "out", "--strict")


@pytest.mark.parametrize("flags, said", [(["--frames", 65], "--frames"), (["--pitch", 91], "--pitch"),
                                         (["--projection", "isometric", "--ground"], "--ground"),
                                         (["--projection", "side", "--shadow"], "--shadow"),
                                         (["--canvas", "16x16", "--margin", 7], "--margin"),
                                         (["--canvas", "16x16", "--ground"], "canvas"), (["--margin", 2], "--canvas")])
def test_flags_that_cannot_work_are_refused(flags, said):
    assert said in kiln("bake", write_model("a.gltf", post(1, 1)), "-o", "out", *flags, status=2).stderr
