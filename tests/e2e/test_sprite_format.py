"""Peeling, debris, twins, variants, ground and projections, against answers worked out by hand."""

import itertools
import re
from pathlib import Path

import numpy as np
import pytest

from harness import ROOT, contents, kiln
from sprites import PX, Sprite, bake, box, codes, floor, post, sheet, write_model, write_tree, write_wang_set


def slab(bottom, top):
    return box((-3, -3, bottom), (3, 3, top))


def test_peel_leaves_the_first_solid_and_opposite_the_last():
    upper, lower = slab(1.5, 2), slab(0.25, 0.5)
    half_turned = np.concatenate([upper[:18], upper[18:][::-1]])
    exits = {"apart": ([upper, lower], 1.5), "overlapping": ([upper, box((-4, -4, 1), (4, 4, 1.7)), lower], 1),
             "touching": ([upper, box((-4, -4, 1), (4, 4, 1.5)), lower], 1), "inside_out": ([upper[::-1], lower], 1.5),
             "miswound": ([half_turned, lower], 1.5), "nested": ([upper, box((-2, -2, 1.6), (2, 2, 1.8)), lower], 1.5),
             "sheet_within": ([upper, sheet((-2, -2, 1.7), (4, 0, 0), (0, 4, 0)), lower], 1.5),
             "sheet_above": ([sheet((-3, -3, 2), (6, 0, 0), (0, 6, 0)), lower], 2),
             # More layers on every ray than one drawing can list.
             "stack": ([slab(0.25 + i / 8, 0.3 + i / 8) for i in range(12)] + [slab(1.9, 2)], 1.9)}
    # An inside-out shell is a solid only if it is double-sided. Otherwise it is culled.
    models = [write_model(f"{name}.gltf", *shapes, doubleSided=name == "inside_out")
              for name, (shapes, _) in exits.items()]
    bake(*models, "--back-mode", "peel", out="peel")
    bake(*models, out="opposite")
    for name, (_, back) in exits.items():
        peel, opposite = Sprite(f"peel/{name}"), Sprite(f"opposite/{name}")
        heights = [peel.at(channel, (0, 0, 2)) for channel in ("height", "height_back")]
        assert np.allclose(heights, [2, back], atol=1e-3), name
        assert opposite.at("height_back", (0, 0, 2)) == pytest.approx(0.25, abs=1e-3)
        assert np.array_equal(peel.map("albedo"), opposite.map("albedo"))
    kiln("check", "peel", "opposite")


def test_a_bare_twin_shows_the_trunk_behind_the_crown_and_stays_within_its_sprite():
    bake(write_tree(), "--bare", "--frames", 4)
    tree, twin = Sprite("out/tree"), Sprite("out/tree/bare")
    top, foot = (0, 0, 2), (0.15, 0, 0.05)
    assert (tree.at("albedo", top), tree.at("debris", top)) == ([0, 255, 0, 255], 255)
    assert (tree.at("albedo", foot), tree.at("debris", foot)) == ([255, 0, 0, 255], 0)
    assert twin.at("albedo", top) == [255, 0, 0, 255] and twin.at("height", top) == pytest.approx(2, abs=1e-3)
    assert all(not (twin.covered(frame) & ~tree.covered(frame)).any() for frame in range(4))
    assert (tree.meta.pop("bare"), tree.meta.pop("has_debris")) == (True, True)
    assert twin.meta == tree.meta | {"name": "tree_bare"}
    kiln("check", "out")


def test_vanish_names_materials_and_a_rerun_without_it_leaves_nothing_stale():
    model = write_model("bush.gltf", post(1, 1), material="Leaf.001")
    bake(model, "--vanish", "Leaf*", "--bare", "--atlas")
    assert np.array_equal(Sprite("out/bush").map("debris") == 255, Sprite("out/bush").covered())
    Path("out/bush/atlas/bush.json.meta").write_text("Unity's")
    bake(model)
    bake(model, out="fresh")
    assert contents("out") == contents("fresh") | {"bush/atlas/bush.json.meta": b"Unity's"}
    assert not Path("out/bush/bare").exists()
    problem, = bake(model, "--vanish", "flame", status=1)["problems"]
    assert problem["code"] == "unknown-material" and "Leaf.001" in problem["message"]


def test_variants_share_a_frame_an_anchor_and_ranges():
    models = [write_model("rock_a.gltf", post(0.5, 2)), write_model("rock_b.gltf", post(1.5, 0.5, (7, 0, 0)))]
    bake(*models, "--variants", "--fit", 1, "--name", "rock")
    rock = Sprite("out/rock")
    assert (rock.meta["frames"], rock.meta["variants"], rock.meta["height_range"]) == (2, 2, 1)
    assert rock.at("height", (0, 0, 1), 0) == pytest.approx(1, abs=1e-3)
    assert rock.at("height", (0, 0, 0.25), 1) == pytest.approx(0.25, abs=1e-3)
    assert "--frames" in kiln("bake", *models, "--variants", "--frames", 4, "-o", "out", status=2).stderr


def lay(sprite, cells, pick):
    """Draws the cells, and returns the picture and how many tiles cover each texel."""
    width, height = sprite.meta.get("tile_w", 32), sprite.meta.get("tile_h", 32)
    picture = np.zeros(((cells + 1) * height, (cells + 1) * width, 4), int)
    for x, y in itertools.product(range(cells), repeat=2):
        tile = sprite.map("albedo", pick(x, y))
        left, top = np.subtract([(x - y + cells + 1) * width // 2, (x + y + 1) * height // 2], sprite.meta["anchor"])
        picture[top:top + tile.shape[0], left:left + tile.shape[1]] += tile
    return picture[..., :3], picture[..., 3] // 255


@pytest.mark.parametrize("flags, width, height", [
    (["--ground"], 32, 32), (["--ground", "--tile", 50], 50, 50), (["--projection", "dimetric", "--tile", 64], 64, 32),
    (["--projection", "dimetric", "--ground"], 32, 16)])
def test_tiles_cover_the_plane_exactly_once(flags, width, height):
    assert codes(bake(write_model("tile.gltf", floor(3 if "--ground" in flags else 1)), *flags)) == []
    tile = Sprite("out/tile")
    assert tile.covered().sum() == width * height / 2 and tile.meta["frame_h"] == height
    assert width - 2 <= tile.meta["frame_w"] <= width
    _, count = lay(tile, 6, lambda x, y: 0)
    assert count.max() == 1 and count[2 * height:4 * height, 3 * width:4 * width].all()
    kiln("check", "out")


def test_other_projections_are_recorded_and_the_default_is_not():
    model = write_model("post.gltf", post(0.25, 2))
    bake(model, "--projection", "oblique", "--tile", 32, out="default")
    assert not {"projection", "tile_w", "ground"} & set(Sprite("default/post").meta)
    bake(model, "--projection", "dimetric", "--tile", 64, "--footprint", "2x3")
    meta = Sprite("out/post").meta
    # A camera 30 degrees up shortens heights by the cosine of that.
    per_unit = 2 * PX * np.cos(np.radians(30))
    assert [meta[key] for key in ("projection", "tile_w", "tile_h", "footprint")] == ["dimetric", 64, 32, [2, 3]]
    assert meta["px_per_unit"] == pytest.approx(per_unit, abs=1e-4) and abs(meta["frame_h"] - 2 * per_unit - 8) < 1.5


def manual_picker():
    """The function that the manual gives games."""
    names = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/sprites.md").read_text(), re.DOTALL)[1], names)
    return names["pick_variant"]


def test_a_map_of_wang_tiles_has_no_mismatched_edge():
    assert codes(bake(write_wang_set("swamp.gltf", per_combo=2), "--wang", 0.4)) == []
    swamp, pick = Sprite("out/swamp"), manual_picker()
    assert swamp.meta["wang"] == {"p": 0.4, "per_combo": 2} and swamp.meta["variants"] == 32
    picture, _ = lay(swamp, 12, lambda x, y: pick(x, y, 0.4, 2))
    water = []
    for x, y, (dx, dy) in itertools.product(range(11), range(11), [(1, 0), (0, 1)]):
        near, far = (picture[int(16 * (x + y + t + 1)), int(16 * (x - y + t * (dx - dy) + 13))] for t in (0.35, 0.65))
        assert np.array_equal(near, far)
        water.append(near[2] == 255)
    assert 0.3 < np.mean(water) < 0.5
    kiln("check", "out")


def test_a_wang_set_with_a_wrong_edge_or_count_is_reported():
    warning, = bake(write_wang_set("wrong.gltf", swap={5: 7}), "--wang", 0.2)["problems"]
    assert warning["code"] == "edge-mismatch" and "the east edge of variant 5 " in warning["message"]
    assert "edge-mismatch" in kiln("check", "out", status=1).stderr
    assert codes(bake(write_model("one.gltf", floor(1)), "--wang", 0.2, status=1)) == ["bad-value"]
    assert codes(bake(write_model("small.gltf", floor(0.8)), "--ground")) == ["bad-ground"]
