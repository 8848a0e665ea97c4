"""MagicaVoxel files, seen from above and from the side at one texel to a voxel."""

from pathlib import Path

import numpy as np
import pytest

from harness import SHARED, kiln, needs_corpus
from sprites import Sprite, bake, codes
from voxels import attributes, block, chunk, group, numbers, palette, shape, transform, volume, write_vox

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def seen(path, view, *flags):
    """The colour at each covered texel, by its place from the origin."""
    bake(path, "--projection", view, "--tile", 10, *flags)
    sprite = Sprite(f"out/{Path(path).stem}")
    return {tuple(place[::-1] - sprite.meta["anchor"]): tuple(sprite.map("albedo")[tuple(place)][:3])
            for place in np.argwhere(sprite.covered())}


def test_a_file_with_no_scene_stands_on_the_origin_and_is_not_mirrored():
    write_vox("a.vox", volume((4, 2, 3), [(0, 0, 0, 1), (3, 0, 2, 2), (0, 1, 0, 3)]), palette(RED, GREEN, BLUE))
    assert seen("a.vox", "side") == {(-2, -1): RED, (1, -3): GREEN}
    assert seen("a.vox", "top-down") == {(-2, 0): RED, (1, 0): GREEN, (-2, -1): BLUE}


def test_a_file_with_no_palette_has_magicavoxels_own():
    write_vox("a.vox", volume((6, 2, 3), [(x, 0, 0, index) for x, index in enumerate([1, 2, 37, 215, 216, 255])]))
    assert [color for _, color in sorted(seen("a.vox", "side").items())] == [
        (255, 255, 255), (255, 255, 204), (204, 255, 255), (0, 0, 51), (238, 0, 0), (17, 17, 17)]


def test_the_scene_places_turns_and_hides_its_objects():
    # The rotation 17 takes x to y, and y to -x.
    write_vox("a.vox", volume((4, 2, 2), [(3, 1, 0, 1)]), block((2, 2, 2), 2), palette(RED, GREEN),
              transform(0, 1, t="10 0 0"), group(1, 2, 4, 6, 8), transform(2, 3, t="0 5 1", r=17, name="arm"),
              shape(3, 0), transform(4, 5, t="0 0 1", name="box"), shape(5, 1), transform(6, 5, t="9 0 1", hidden=1),
              transform(8, 5, t="0 9 1", layer=3), chunk("LAYR",
                                                         numbers(3) + attributes(hidden=1) + numbers(-1)))
    box = {(x, y): GREEN for x in (9, 10) for y in (-1, 0)}
    assert seen("a.vox", "top-down") == box | {(9, -7): RED}
    assert seen("a.vox", "top-down", "--hide", "arm") == box


def test_materials_make_metal_and_light():
    write_vox("a.vox", volume((4, 2, 3), [(x, 0, 0, x + 1) for x in range(3)]), palette(RED, GREEN, BLUE),
              chunk("MATL", numbers(1) + attributes(type="_metal", metal=1, rough=0.2)),
              chunk("MATL", numbers(2) + attributes(type="_emit", emit=1, flux=2)),
              chunk("MATL", numbers(3) + attributes(type="_diffuse", metal=1)))
    seen("a.vox", "side")
    sprite = Sprite("out/a")
    assert sprite.map("material")[0, :3, :2].tolist() == [[255, 51], [0, 26], [0, 255]]
    assert sprite.map("emissive")[0, :3, :3].tolist() == [[0, 0, 0], [0, 255, 0], [0, 0, 0]]
    assert sprite.meta["emissive_scale"] == 3


@pytest.mark.parametrize("chunks, code", [
    ([volume((2, 2, 2), [(2, 0, 0, 1)])], "bad-model"),
    ([volume((300, 2, 2), [])], "bad-model"),
    ([block((2, 2, 2), 1)[:-3]], "bad-model"),
    ([block((2, 2, 2), 1), transform(0, 1, r=5), shape(1, 0)], "bad-model"),
    ([block((2, 2, 2), 1), transform(0, 1), shape(1, 7)], "bad-index"),
    ([block((2, 2, 2), 1), transform(0, 1), group(1, 0)], "bad-hierarchy"),
    ([block((2, 2, 2), 1), *(group(i, i + 1, i + 1) for i in range(30)), shape(30, 0)], "too-large"),
    ([volume((2, 2, 2), [])], "empty-model")], ids=lambda value: value if isinstance(value, str) else "")
def test_a_damaged_file_is_refused_by_a_bake_and_by_a_check(chunks, code):
    assert codes(bake(write_vox("a.vox", *chunks), status=1)) == [code]
    assert code == "empty-model" or code in kiln("check", "a.vox", status=1).stderr


@needs_corpus
def test_other_peoples_models_bake_without_a_warning():
    models = sorted((SHARED / "corpus/models-voxel").glob("*.vox"))
    assert bake(*models, "--style", "pixel", "--strict")["stats"]["sprites"] == len(models) == 5
    kiln("check", "out", *models, "--strict")
