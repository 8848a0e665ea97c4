"""`kiln sheets` and `kiln check` on Aseprite's own files."""

import struct
from pathlib import Path

import numpy as np
import pytest

from aseprite_files import (FLIP_X, FLIP_Y, TRANSPOSE, any_cel, cel, layer, linked_cel, old_palette, palette,
                            pivot_slice, tag, tags, tilemap_cel, tileset, write_aseprite)
from films import picture
from flipbooks import findings, frames_of, noise, options_of, pack, save, visible, write
from harness import SHARED, contents, kiln, needs_corpus, report
from sprites import codes

CORPUS = SHARED / "corpus/aseprite"
RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


def solid(count, width=6, height=5, seed=0):
    return noise(count, width, height, seed) | [0, 0, 0, 255]


def draw(size, *frames, **header):
    pack(write_aseprite("a.aseprite", size, *frames, **header))
    return frames_of("a")


def write_walk(path, frames, *chunks, **header):
    first, *rest = ([cel(0, frame)] for frame in frames)
    return write_aseprite(path, frames.shape[2:0:-1], [layer(), *chunks, *first], *rest, **header)


def test_tags_give_sheets_with_their_timing_anchor_and_options(serve):
    frames = solid(5)
    write_walk("in/imp.ase", frames, tags(tag("walk", 0, 1), tag("hit_imp", 2, 9, "pingpong", 2)),
               pivot_slice("feet", (2, (1, 2, 3, 3), (1, 3))), durations=[100, 200, 50, 50, 50])
    write("in/imp_walk.vfx.json", {"loop": True})
    assert not pack("in/imp.ase")["problems"]
    assert np.array_equal(frames_of("imp_walk"), frames[[0, 1, 1]])
    assert np.array_equal(frames_of("hit_imp"), frames[[2, 3, 4, 3, 2]])
    for name, wanted in ("imp_walk", [10, True, [3, 2]]), ("hit_imp", [20, False, [2, 5]]):
        assert [options_of(name)[key] for key in ("fps", "loop", "anchor")] == wanted
    serve().kiln("sheets", "in", "-o", "served")
    assert contents("served") == contents("out")


def test_cels_are_clipped_and_links_share_their_pixels():
    [part] = solid(1, 3, 3)
    frames = draw((4, 4), [layer(), cel(0, part, raw=True, at=(-1, 2))], [], [linked_cel(0, 0, at=(2, -1), opacity=51)])
    expected = np.zeros((3, 4, 4, 4))
    expected[0, 2:, :2], expected[2, :2, 2:] = part[:2, 1:], part[1:, :2] & [255, 255, 255, 51]
    assert np.array_equal(frames, expected)


def test_hidden_and_reference_layers_and_hidden_groups_are_left_out():
    layers = [layer(), layer(flags=0), layer(flags=65), layer(group=True, flags=0), layer(group=True, depth=1),
              layer(depth=2), layer(group=True, opacity=0), layer(depth=1)]
    cels = [cel(0, [[RED, RED]]), *(cel(i, [[GREEN, GREEN]]) for i in (1, 2, 5)), cel(7, [[BLUE]])]
    assert draw((2, 1), layers + cels).tolist() == [[[BLUE, RED]]]


@pytest.mark.parametrize("flags, expected", [(1, [0, 0, 0, 255]), (3, [204, 51, 0, 255])])
def test_a_group_is_drawn_apart_only_if_the_file_says_so(flags, expected):
    layers = [layer(), layer(group=True, opacity=51), layer(depth=1, mode=1)]
    assert draw((1, 1), layers + [cel(0, [[RED]]), cel(2, [[GREEN]])], flags=flags).tolist() == [[[expected]]]


@pytest.mark.parametrize("red, blue, expected", [(2, 0, BLUE), (3, 0, RED), (0, -2, BLUE), (0, -3, RED)])
def test_a_z_index_counts_hidden_layers_and_groups_too(red, blue, expected):
    layers = [layer(), layer(flags=0), layer(group=True), layer(depth=1)]
    assert draw((1, 1), layers + [cel(0, [[RED]], z=red), cel(3, [[BLUE]], z=blue)]).tolist() == [[[expected]]]


def with_luminosity(color, model):
    weights = [[0.3], [0.59], [0.11]]
    gray = model @ weights
    color = color + gray - color @ weights
    low, high = color.min(-1, keepdims=True), color.max(-1, keepdims=True)
    color = np.where(low < 0, gray + (color - gray) * gray / (gray - low), color)
    return np.where(high > 1, gray + (color - gray) * (1 - gray) / (high - gray), color)


def with_saturation(color, model):
    return (color - color.min(-1, keepdims=True)) / np.ptp(color, -1)[..., None] * np.ptp(model, -1)[..., None]


def hard_light(b, s):
    return np.where(s < 0.5, 2 * b * s, 1 - 2 * (1 - b) * (1 - s))


def soft_light(b, s):
    lightest = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, b ** 0.5)
    return np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (lightest - b))


# In the file's order, for a backdrop and a source from 0 to 1.
BLEND_MODES = [
    lambda b, s: s, np.multiply, lambda b, s: b + s - b * s, lambda b, s: hard_light(s, b), np.minimum, np.maximum,
    lambda b, s: b / (1 - s), lambda b, s: 1 - (1 - b) / s, hard_light, soft_light, lambda b, s: abs(b - s),
    lambda b, s: b + s - 2 * b * s, lambda b, s: with_luminosity(with_saturation(s, b), b),
    lambda b, s: with_luminosity(with_saturation(b, s), b), lambda b, s: with_luminosity(s, b), with_luminosity,
    np.add, np.subtract, np.divide]


def test_each_blend_mode_follows_its_formula():
    below, above = np.clip(solid(2, 16, 16), 1, [254, 254, 254, 255])
    has_no_tie = np.diff(np.sort([below[..., :3], above[..., :3]])).all(axis=(0, 3))
    layers = [layer(), *(layer(mode=mode) for mode in range(len(BLEND_MODES)))]
    frames = [[cel(0, below), cel(1 + mode, above)] for mode in range(len(BLEND_MODES))]
    for mode, frame in enumerate(draw((16, 16), layers + frames[0], *frames[1:])):
        expected = 255 * np.clip(BLEND_MODES[mode](below[..., :3] / 255, above[..., :3] / 255), 0, 1)
        assert abs(frame[..., :3] - expected)[has_no_tie].max() <= 1.01, mode


def test_the_saturation_of_a_grey_tints_it_as_it_did_in_aseprite():
    # Red stays at 0.4 while the rest drop to 0, and then 0.28 restores the luminosity.
    [[[pixel]]] = draw((1, 1), [layer(), layer(mode=13), cel(0, [[[102, 102, 102, 255]]]), cel(1, [[BLUE]])])
    assert pixel.tolist() == [173, 71, 71, 255]


def test_grey_has_a_level_and_an_alpha():
    assert draw((2, 1), [layer(), cel(0, [[[9, 255], [200, 7]]])], depth=16).tolist() == [
        [[[9, 9, 9, 255], [200, 200, 200, 7]]]]


@pytest.mark.parametrize("colors", [palette([RED, GREEN, BLUE]), old_palette(np.eye(3) * 255),
                                    old_palette(np.eye(3) * 63, kind=0x11)], ids=["new", "old", "six bits"])
@pytest.mark.parametrize("flags, clear", [(1, CLEAR), (9, GREEN)])
def test_indices_follow_each_frames_palette_and_one_is_clear_but_in_a_background(colors, flags, clear):
    frames = draw((3, 1), [colors, layer(flags=flags), cel(0, [[0, 1, 2]])], [palette([RED], 2), linked_cel(0, 0)],
                  depth=8, transparent=1)
    assert frames.tolist() == [[[RED, clear, BLUE]], [[RED, clear, RED]]]


def test_tiles_are_flipped_and_the_empty_one_draws_nothing():
    tiles = solid(3, 2, 2)
    cells = [[1, 0, 2 | FLIP_X], [2 | FLIP_Y, 1 | TRANSPOSE, 1 | TRANSPOSE | FLIP_X], [9, 9, 9]]
    [frame] = draw((5, 6), [tileset(tiles), layer(tileset=0), tilemap_cel(0, cells, at=(-1, 0))])
    expected = np.vstack([np.hstack([tiles[1], tiles[0] * 0, tiles[2][:, ::-1]]),
                          np.hstack([tiles[2][::-1], tiles[1].swapaxes(0, 1), np.rot90(tiles[1], -1)]),
                          np.zeros((2, 6, 4))])
    assert np.array_equal(frame, expected[:, 1:])


@pytest.mark.parametrize("chunks, code, words", [
    ([layer(mode=19)], "bad-picture", "blend mode 19"),
    ([layer(), cel(1, [[RED]])], "bad-picture", "layer that is not there"),
    ([layer(), linked_cel(0, 5)], "bad-picture", "linked"),
    ([layer(), any_cel(0, 2, struct.pack("<HH", 4096, 4096) + b"x")], "bad-picture", "do not unpack"),
    ([layer(), any_cel(0, 2, struct.pack("<HH", 20000, 20000) + bytes(2 << 20))], "too-large", "1.0 GiB"),
    ([tileset(solid(1), flags=1), layer("wall", tileset=0), tilemap_cel(0, [[0]])], "bad-picture", '"wall"'),
    ([layer(group=True, depth=depth) for depth in range(34)], "too-large", "32 levels")])
def test_a_fault_is_named_with_its_byte(chunks, code, words):
    path = write_aseprite("a.aseprite", (1, 1), chunks)
    for result in pack(path, status=1), report("check", path, status=1):
        assert findings(result) == [(code, path, f"byte {Path(path).stat().st_size - len(chunks[-1])}")]
        assert words in result["problems"][0]["message"]


def test_a_file_that_is_cut_short_is_refused():
    whole = Path(write_walk("a.ase", solid(2, 1, 1))).read_bytes()
    Path("in").mkdir()
    for size in range(len(whole)):
        Path(f"in/cut{size}.ase").write_bytes(whole[:size])
    assert len(report("check", "in", status=1)["problems"]) == len(whole)


def test_a_folders_exports_come_before_the_files_that_made_them():
    for name in "a", "b", "c":
        write_walk(f"in/{name}.aseprite", solid(2))
    save("in/a.png", solid(1)[0])
    save("in/a.webp", solid(1)[0])
    for number in range(3):
        save(f"in/b{number}.png", solid(1)[0])
    write("in/swatches.ase", "ASEF")
    assert not pack("in")["problems"]
    assert {name: each["frames"] for name, each in options_of("vfx").items()} == {"a": 1, "b": 3, "c": 2}
    assert codes(pack("in/swatches.ase", status=1)) == ["unknown-format"]


def test_check_passes_a_drawing_that_no_sheet_could_hold_and_skips_other_formats():
    path = write_aseprite("in/poster.aseprite", (9000, 9000), [layer(), tags(tag("a", 0, 0), tag("a", 0, 0))])
    write("in/swatches.ase", "ASEF")
    write("in/scene.ase", "*3DSMAX_ASCIIEXPORT 200")
    kiln("check", "in", "--strict")
    assert codes(pack(write_aseprite(path, (9000, 9000), [layer()]), status=1)) == ["too-large"]


@needs_corpus
def test_real_files_equal_aseprites_own_pictures():
    pack(*sorted(CORPUS.glob("*.aseprite")))
    # One file has tags, and so several sheets.
    tagged = {"01": ("T1", 0), "02": ("T1", 1), "03": ("T3", 1), "04": ("T2", 0)}
    paths = sorted(CORPUS.glob("*.png"))
    assert len(paths) == 15
    for path in paths:
        name, number = (path.stem[:-3], path.stem[-2:]) if path.stem[-3:-1] == "_0" else (path.stem, "01")
        suffix, index = tagged[number] if name == "layers_and_tags" else ("", int(number) - 1)
        frame = frames_of(f"{name}_{suffix}".rstrip("_"))[index]
        assert np.array_equal(visible(frame), visible(picture(path))), path.name
