"""`kiln views`, against rays cast at boxes."""

import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import kiln, report
from packs import model, packed, write_card, write_manifest
from sprites import Gltf, box, codes, floor, write_model

# In a pack's axes, with a colour each. No mirror or turn of them looks the same.
BOXES = [((-0.2, -0.2, -0.1), (0.2, 0.2, 3), (1, 1, 1)), ((0.2, -0.1, 2), (1.2, 0.3, 2.6), (1, 0, 0)),
         ((-0.3, 0.2, 0.4), (0.1, 0.8, 1.2), (0, 1, 0)), ((-0.7, -0.9, 1.3), (-0.2, -0.2, 1.7), (0, 0, 1))]


def write_lopsided(path):
    gltf = Gltf()
    # The helper's y runs south, and a pack's north.
    gltf.node(*[(box((low[0], -high[1], low[2]), (high[0], -low[1], high[2])), gltf.material("paint", color))
                for low, high, color in BOXES])
    return gltf.save(path)


def cast(angle, half_width, size):
    """For each texel: whether a box is hit, and its colour, normal and distance beyond the axis."""
    eye, right = np.array([np.cos(angle), np.sin(angle), 0]), np.array([-np.sin(angle), np.cos(angle), 0])
    down, across = (np.indices(size) + 0.5) / np.reshape(size, (2, 1, 1))
    points = (2 * across[..., None] - 1) * half_width * right + (3 - 3.1 * down[..., None]) * (0, 0, 1)
    depth, color, normal = np.full(size, np.inf), np.zeros((*size, 3)), np.zeros((*size, 3))
    for low, high, paint in BOXES:
        crossings = np.sort([(side - points) / (1e-12 - eye) for side in (low, high)], 0)
        enter = crossings[0].max(2)
        nearer = (enter < crossings[1].min(2)) & (enter < depth)
        depth[nearer], color[nearer] = enter[nearer], paint
        normal[nearer] = (np.eye(3)[crossings[0].argmax(2)] * np.sign(eye))[nearer]
    return np.isfinite(depth), color, normal, depth


@pytest.mark.parametrize("views, columns", [(16, 8), (7, 3)])
def test_a_lopsided_model_and_its_views_agree_from_every_side(views, columns):
    kiln("views", write_lopsided("odd.gltf"), "-o", "out", "--views", views, "--columns", columns, "--size", 128)
    half_width = np.hypot(1.2, 0.3)
    quad = np.frombuffer(Path("out/odd_views.bin").read_bytes()[:128], "<f4").reshape(4, 8)
    assert quad[:, [0, 1, 2, 6, 7]] == pytest.approx(np.array(
        [(-half_width, -0.1, 0, 0, 1), (half_width, -0.1, 0, 1, 1), (half_width, 3, 0, 1, 0),
         (-half_width, 3, 0, 0, 0)]))
    colors, shapes = (np.array(Image.open(f"out/odd_views_{name}.png")) / 255 for name in ("color", "normal"))
    assert colors.shape == shapes.shape == (128 * -(-views // columns), 128 * columns, 4)
    for view in range(views):
        tile = np.s_[view // columns * 128:, view % columns * 128:]
        color, shape = colors[tile][:128, :128], shapes[tile][:128, :128]
        hit, paint, normal, depth = cast(2 * np.pi * view / views, half_width, (128, 128))
        # An edge may run through the middle of a whole column of texels.
        assert np.mean(np.abs(color[..., 3] - hit) > 0.51) < 0.005
        # All but the texels that straddle two faces.
        for got, wanted in (color[..., :3], paint), (2 * shape[..., :3] - 1, normal):
            assert np.mean(np.abs(got - wanted)[hit].max(1) < 0.02) > 0.88, view
        assert np.mean(np.abs(shape[..., 3] - (0.5 + depth / (2 * half_width)))[hit] < 0.01) > 0.92, view


def test_the_printed_entry_and_the_level_are_ready_for_their_pack():
    write_manifest(write_card("p/a.gltf").parent)
    printed = kiln("views", write_lopsided('thé "x".gltf'), "-o", "p/far", "--views", 4, "--size", 32).stdout
    assert tomllib.loads(printed) == {"model": {"lod": [{"file": 'far/thé "x"_views.gltf', "views": 4, "columns": 4}]}}
    write_manifest("p", model(1, "a.gltf", distance=50), printed)
    assert len(packed("p", "--strict").records) == 7
    kiln("check", 'p/far/thé "x"_views.gltf', "--strict")
    assert json.loads(Path('p/far/thé "x"_views.gltf').read_text())["materials"][0]["alphaMode"] == "MASK"
    assert "oak_views.gltf" in report("views", 'thé "x".gltf', "-o", "p/far", "--size", 8, "--name", "oak")["files"]


def test_what_cannot_be_baked_is_refused():
    assert codes(report("views", write_model("flat.gltf", floor(1)), "-o", "out", status=1)) == ["nothing-visible"]
    write_lopsided("a.gltf")
    assert codes(report("views", "a.gltf", "-o", "out", "--views", 256, "--size", 2048, status=1)) == ["too-large"]
    for flags in ["--views", 1], ["--columns", 0], ["--size", 30], ["--name", "../a"]:
        kiln("views", "a.gltf", "-o", "out", *flags, status=2)
    assert "-o DIR" in kiln("views", "a.gltf", status=2).stderr and not Path("out").exists()
