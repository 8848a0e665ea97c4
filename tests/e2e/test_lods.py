"""`kiln lods`, against shapes whose distance from a simplified mesh can be calculated."""

import json
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import MODELS, ROOT, contents, kiln, needs_npm, report
from packs import MEADOW, packed, write_card, write_manifest, write_png
from sprites import Gltf, codes, floor, post, write_model

OAK = MEADOW / "oak/lod0.gltf"
SIZES = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def ball(rings=40):
    """The triangles of a ball of radius 1 that stands on the origin, in glTF's axes."""
    up, around = np.meshgrid(np.linspace(0, np.pi, rings + 1), np.linspace(0, 2 * np.pi, 2 * rings + 1), indexing="ij")
    grid = np.stack([np.sin(up) * np.cos(around), 1 - np.cos(up), np.sin(up) * np.sin(around)], -1).round(6)
    corners = [grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, :-1], grid[1:, 1:], grid[:-1, 1:]]
    return np.stack(corners, 2).reshape(-1, 3)


def triangles_of(path, attribute="POSITION"):
    """For each material's name, an attribute at the three corners of each triangle."""
    gltf = json.loads(Path(path).read_text())
    data = Path(path).with_suffix(".bin").read_bytes()

    def read(index, kind):
        accessor = gltf["accessors"][index]
        start, size = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0), SIZES[accessor["type"]]
        return np.frombuffer(data, kind, accessor["count"] * size, start).reshape(-1, size)

    return {gltf["materials"][part["material"]]["name"]:
            read(part["attributes"][attribute], "<f4")[read(part["indices"], "<u4").reshape(-1, 3)]
            for part in gltf["meshes"][0]["primitives"]}


def levels_of(model, *flags, out="out"):
    return tomllib.loads(kiln("lods", model, "-o", out, *flags).stdout)["model"][0]["lod"]


def meshes_among(levels):
    return [level for level in levels if "views" not in level and "shadows_only" not in level]


@pytest.mark.parametrize("pixels, height, fov", [(2, 1080, 60), (1, 2160, 90)])
def test_each_level_is_simpler_and_starts_where_its_error_is_too_small_to_see(pixels, height, fov):
    flags = "--pixel-error", pixels, "--screen-height", height, "--fov", fov
    meshes = meshes_among(levels_of(write_model("ball.gltf", ball()), *flags))
    triangles = [triangles_of(f"out/{level['file']}")["paint"] for level in meshes]
    assert len(meshes) == 4 and all(len(far) <= 0.75 * len(near) for near, far in zip(triangles, triangles[1:]))
    assert len(triangles[-1]) < len(triangles[0]) / 10
    for before, level in zip(meshes, triangles[1:]):
        sag = 1 - np.linalg.norm(level.mean(1) - (0, 1, 0), axis=1).min()
        on_screen = sag * height / (2 * np.tan(np.radians(fov / 2))) / (before["distance"] - 2)
        # The model itself sags by a little.
        assert pixels / 4 < on_screen < pixels * 1.3


def test_a_spike_and_the_border_between_two_materials_survive():
    model, shell = Gltf(), ball().reshape(-1, 3, 3)
    is_top = shell[..., 1].mean(1) > 1
    red, blue = model.material("red", (1, 0, 0)), model.material("blue", (0, 0, 1))
    model.node((shell[is_top].reshape(-1, 3), red), (shell[~is_top].reshape(-1, 3), blue),
               (post(0.04, 1.5, (0, 0, 1.9)), red))
    for level in meshes_among(levels_of(model.save("ball.gltf"))):
        parts = triangles_of(f"out/{level['file']}")
        assert parts["red"][..., 1].max() == pytest.approx(3.4)
        assert parts["red"][..., 1].min() == parts["blue"][..., 1].max() == pytest.approx(1, abs=1e-5)


def test_a_plant_keeps_its_cut_outs_in_every_level_and_in_its_shadow():
    levels = levels_of(OAK, "--foliage", "--view-size", 32)
    assert [level["file"] for level in levels[-2:]] == ["lod0_shadow.gltf", "lod0_views.gltf"]
    assert len(levels) > 3
    for level in levels[:-1]:
        gltf = json.loads(Path("out", level["file"]).read_text())
        leaves, = (material for material in gltf["materials"] if material["alphaMode"] == "MASK")
        texture = gltf["textures"][leaves["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
        picture = Image.open(Path("out", gltf["images"][texture["source"]]["uri"]))
        assert np.array_equal(np.array(picture)[..., 3], np.array(Image.open(OAK.with_name("leaves.png")))[..., 3])


def test_the_entry_is_ready_for_its_pack_and_repeats_to_the_byte():
    write_manifest("p")
    flags = "--id", "0x02000001", "--id", "0x02000002", "--author", 'A "B"', "--license", "CC0-1.0", "--view-size", 32
    printed = kiln("lods", write_model("ball.gltf", ball(12)), "-o", "p/ball", *flags).stdout
    assert Path("p/ball/README_ball.toml").read_text() == printed
    assert [(entry["id"], entry["author"]) for entry in tomllib.loads(printed)["model"]] == [
        ("0x02000001", 'A "B"'), ("0x02000002", 'A "B"')]
    write_manifest("p", printed)
    kiln("check", "p", "--strict")
    assert packed("p", "--strict").records
    kiln("lods", "ball.gltf", "-o", write_manifest("q") + "/ball", *flags, "--no-cache", "--threads", 1)
    assert contents("q/ball") == contents("p/ball")


@needs_npm("gltf-validator")
def test_khronos_finds_no_error_in_any_level():
    levels = levels_of(OAK, "--foliage", "--view-size", 32) + levels_of(MODELS / "barrel.glb", "--view-size", 32)
    passed = subprocess.check_output(["node", ROOT / "tests/bench/khronos_validate.js", "out"])
    assert int(passed) == len(levels) > 5


def test_an_occlusion_picture_is_kept_and_a_glow_is_warned_of():
    write_png("paint.png", (200, 100, 50))
    write_card("a.gltf", "paint.png", material={"occlusionTexture": {"index": 0}, "emissiveFactor": [1, 0, 0]})
    assert codes(report("lods", "a.gltf", "-o", "out")) == ["lost-material"]
    assert "occlusionTexture" in json.loads(Path("out/a_lod0.gltf").read_text())["materials"][0]


def test_a_rerun_removes_the_levels_that_it_no_longer_makes():
    levels_of(write_model("ball.gltf", ball(12)), "--view-size", 32)
    assert levels_of("ball.gltf", "--levels", 1, "--no-views") == [{"file": "ball_lod0.gltf"}]
    assert [path.name for path in Path("out").glob("*.gltf")] == ["ball_lod0.gltf"]


def test_a_flat_model_has_one_level_and_a_bad_request_writes_nothing():
    assert levels_of(write_model("flat.gltf", floor(1)), out="flat") == [{"file": "flat_lod0.gltf"}]
    assert codes(report("lods", write_model("dot.gltf", floor(0)), "-o", "out", status=1)) == ["empty-model"]
    for flags in ["--levels", 9], ["--id", "12"], ["--name", "../a"], ["--view-size", 100]:
        kiln("lods", "flat.gltf", "-o", "out", *flags, status=2)
    assert not Path("out").exists()
