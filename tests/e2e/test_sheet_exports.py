"""`kiln sheets` on each option of Aseprite's and TexturePacker's export dialogs."""

import numpy as np
import pytest
from PIL import Image

from aseprite_files import export, tag, write_export
from flipbooks import findings, frames_of, noise, options_of, pack, save, write
from sprites import codes

TAGS = [tag("walk", 0, 3), tag("jump 2", 4, 4), tag("hurt", 5, 7)]
NAMES = [None, "{frame}", "{tag}_{tagframe}", "imp-{tag}{frame1:03}.png", "imp {tag} {frame}.aseprite"]


def sprite(empty=(), count=8, seed=0):
    frames = noise(count, seed=seed)
    frames[list(empty)] = 0
    return frames


def assert_sheets(layers, tags):
    wanted = {"_".join(filter(None, ["imp", each["name"], layer])): frames[each["from"]:each["to"] + 1]
              for each in tags for layer, frames in layers.items()}
    wanted = {name: frames for name, frames in wanted.items() if frames.any()}
    assert sorted(options_of("vfx")) == sorted(wanted)
    for name, frames in wanted.items():
        assert np.array_equal(frames_of(name), frames), name


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("split_tags", [False, True])
@pytest.mark.parametrize("empty", [(), (1, 5), (2, 7)])
def test_tags_keep_their_frames_whatever_is_split_or_left_out(name, split_tags, empty):
    layers = {"": sprite(empty)}
    assert not pack(export(layers, TAGS, split_tags=split_tags, ignore_empty=True, name=name))["problems"]
    assert_sheets(layers, TAGS)


@pytest.mark.parametrize("name", [None, "{layer}/{tag}/{tagframe}", "{frame}-{layer}", "{frame}"])
@pytest.mark.parametrize("split_tags", [False, True])
def test_split_layers_give_a_sheet_for_each_tag_and_layer(name, split_tags):
    layers = {"Layer 1": sprite(), "cape": sprite((1, 7), seed=1)}
    assert not pack(export(layers, TAGS, split_tags=split_tags, ignore_empty=True, name=name))["problems"]
    assert_sheets(layers, TAGS)


@pytest.mark.parametrize("tags", [TAGS, []])
def test_a_layer_that_is_mostly_empty_lasts_as_long_as_the_rest(tags):
    layers = {"body": sprite(), "hurt": sprite((0, 1, 2, 3, 4, 5, 7), seed=1)}
    pack(export(layers, tags, ignore_empty=True, form="array"))
    assert_sheets(layers, tags or [tag("", 0, 7)])


@pytest.mark.parametrize("name, warnings", [(None, []), ("{tag} {frame}", []), ("{tag}", []),
                                            ("{frame}", ["guessed-frames"])])
@pytest.mark.parametrize("index", range(3))
def test_one_tag_is_one_sheet(name, warnings, index):
    layers = {"": sprite()}
    assert codes(pack(export(layers, TAGS, only=TAGS[index]["name"], name=name))) == warnings
    assert_sheets(layers, [TAGS[index]])


@pytest.mark.parametrize("name", ["imp_{frame1:03}", "imp {frame1:03}.aseprite", "{tag}_{frame1:02}"])
@pytest.mark.parametrize("empty", [(7,), (0,), (0, 2, 6, 7)])
def test_numbers_with_leading_zeros_count_from_1(name, empty):
    layers, tags = {"": sprite(empty)}, [tag("idle", 0, 2), tag("boom", 3, 7)]
    pack(export(layers, tags, ignore_empty=True, name=name))
    assert_sheets(layers, tags)


@pytest.mark.parametrize("name, empty, tags", [
    ("imp_{frame:03}", (7,), TAGS), ("imp_{frame1}", (0, 2), TAGS), ("imp_{frame1}", (), TAGS[:2]),
    ("imp {frame1}.aseprite", (), TAGS), ("imp_{frame1:03}", (0,), TAGS[:2]), ("imp_{frame1:03}", (0,), [])])
def test_a_zero_the_tags_or_a_whole_run_tell_where_numbers_start(name, empty, tags):
    layers = {"": sprite(empty)}
    pack(export(layers, tags, ignore_empty=True, name=name))
    assert_sheets(layers, tags or [tag("", 0, 7)])


@pytest.mark.parametrize("name, empty, tags, only", [
    ("imp_{frame1}", (7,), TAGS, None), ("imp_{frame}", (0,), TAGS, None), ("imp_{frame1}", (2,), TAGS[:2], None),
    ("{tag}_{frame1}", (0, 3), TAGS, "walk")])
def test_numbers_that_could_count_from_0_or_1_are_refused(name, empty, tags, only):
    [problem] = pack(export({"": sprite(empty)}, tags, only=only, ignore_empty=True, name=name), status=1)["problems"]
    assert problem["where"] == "/frames" and "from 0 or 1" in problem["message"]


def test_frames_that_could_be_either_of_two_tags_are_refused():
    source = export({"": sprite()}, [tag("a", 0, 3), tag("b", 4, 7)], only="b", name="{frame}")
    assert findings(pack(source, status=1)) == [("out-of-range", "imp.json", "/meta/frameTags")]


@pytest.mark.parametrize("options", [{"split_tags": True}, {"name": "{tag}_{tagframe}"}, {"name": "x"}])
def test_tags_may_lie_within_tags_and_leave_frames_out(options):
    layers, tags = {"": sprite()}, [tag("run", 1, 6), tag("step", 2, 3)]
    pack(export(layers, tags, **options))
    assert_sheets(layers, tags)


def test_a_title_or_a_tagname_format_does_not_hide_the_tags():
    layers, tags = {"": sprite((1,))}, [tag("idle", 0, 2), tag("imp", 3, 7)]
    pack(export(layers, tags, ignore_empty=True, name="imp_{frame}"))
    assert np.array_equal(frames_of("imp"), layers[""][3:])
    pack(export(layers, TAGS, split_tags=True, frameTags=[each | {"name": "a_" + each["name"]} for each in TAGS]))
    assert np.array_equal(frames_of("imp_a_hurt"), layers[""][5:])


def test_several_files_in_one_sheet_are_told_apart_unless_they_have_tags():
    frames = noise(5)
    items = [(f"{'ab'[i // 3]} {i % 3}.ase", frame, {}) for i, frame in enumerate(frames)]
    pack(write_export(items))
    assert np.array_equal(frames_of("imp_a"), frames[:3]) and np.array_equal(frames_of("imp_b"), frames[3:])
    assert codes(pack(write_export(items, frameTags=[tag("x", 0, 2), tag("y", 0, 1)]), status=1)) == ["bad-value"]


@pytest.mark.parametrize("direction, repeat, picks", [
    ("forward", 2, [1, 2, 3, 1, 2, 3]), ("reverse", 1, [3, 2, 1]), ("pingpong", 1, [1, 2, 3]),
    ("pingpong", 2, [1, 2, 3, 2, 1]), ("pingpong_reverse", 3, [3, 2, 1, 2, 3, 2, 1]), ("pingpong", 0, [1, 2, 3, 2])])
def test_a_tag_plays_its_repeats_and_then_ends(direction, repeat, picks):
    frames = sprite()
    pack(export({"": frames}, [tag("proj_a", 1, 3, direction, repeat)]))
    assert np.array_equal(frames_of("proj_a"), frames[picks]) and options_of("proj_a")["loop"] == (repeat == 0)


def test_too_many_repeats_are_refused():
    assert codes(pack(export({"": sprite()}, [tag("a", 0, 7, repeat=65535)]), status=1)) == ["too-large"]


def trimmed(x, y, w, h, size):
    return {"spriteSourceSize": {"x": x, "y": y, "w": w, "h": h}, "sourceSize": {"w": size[0], "h": size[1]}}


def test_inner_padding_and_grid_cells_that_overhang_move_nothing():
    first, second = noise(2, 4, 3)
    pack(write_export([("imp 0.ase", np.pad(first, ((2, 2), (2, 2), (0, 0))), trimmed(1, 2, 4, 3, (6, 5))),
                       ("imp 1.ase", second, trimmed(4, -1, 4, 3, (6, 5)))]))
    expected = np.zeros((2, 5, 6, 4))
    expected[0, 2:, 1:5], expected[1, :2, 4:] = first, second[1:, :2]
    assert np.array_equal(frames_of("imp"), expected)


def test_the_cells_of_a_sprite_grid_are_frames_or_sheets():
    cells = noise(4)
    places = [trimmed(x, y, 6, 5, (6, 5)) for y in (0, 5) for x in (0, 6)]
    pack(write_export([("imp.ase", cell, places[i]) for i, cell in enumerate(cells)]))
    assert np.array_equal(frames_of("imp"), cells)
    pack(write_export([(f"imp {i // 2}.ase", cell, places[i % 2]) for i, cell in enumerate(cells)]))
    assert np.array_equal(frames_of("imp_0"), cells[::2]) and np.array_equal(frames_of("imp_1"), cells[1::2])


def test_a_tileset_gives_its_tiles_in_order():
    tiles = noise(3)
    assert not pack(write_export([("imp 0.aseprite", tile, {}) for tile in tiles]))["problems"]
    assert np.array_equal(frames_of("imp"), tiles)


def slice_with(name, *pivots):
    bounds = {"x": 1, "y": 1, "w": 2, "h": 2}
    return {"name": name, "keys": [{"frame": i, "bounds": bounds, "pivot": {"x": x, "y": y}}
                                   for i, (x, y) in enumerate(pivots)]}


def test_a_slices_pivot_is_the_anchor_and_frames_follow_it():
    frames = sprite(count=2)
    pack(export({"": frames}, [], slices=[slice_with("hand", (0, 0)), slice_with("Pivot", (1, 6), (3, 6))]))
    expected = np.zeros((2, 7, 8, 4))
    expected[0, :5, 2:], expected[1, :5, :6] = frames
    assert np.array_equal(frames_of("imp"), expected) and options_of("imp")["anchor"] == [4, 7]
    result = pack(export({"": frames}, [], slices=[slice_with("hand", (0, 0)), slice_with("foot", (1, 1))]))
    assert codes(result) == ["ignored-option"] and options_of("imp")["anchor"] == [3, 2]


def test_a_page_may_be_a_gif_but_not_an_animation():
    frames = noise(2) | [0, 0, 0, 255]
    source = export({"": frames}, [], image="page.gif")
    page = Image.open("imp.png").convert("RGB").quantize()
    page.save("page.gif")
    pack(source)
    assert np.array_equal(frames_of("imp"), frames)
    page.save("page.gif", save_all=True, append_images=[page.rotate(180)])
    assert codes(pack(source, status=1)) == ["bad-picture"]


def write_packed(frames, page):
    save("a.png", page)
    return write("a.json", {"frames": {f"a_{i}.png": frame for i, frame in enumerate(frames)}})


def test_a_polygon_holds_only_the_pixels_within_it():
    [page] = noise(1, 8, 4)
    # The line between them passes through no pixel's centre.
    upper = {"frame": {"x": 0, "y": 0, "w": 8, "h": 4},
             "verticesUV": [[0, 0], [8, 0], [0, 4]], "triangles": [[0, 1, 2]]}
    lower = {"frame": {"x": 0, "y": 0, "w": 4, "h": 8}, "rotated": True,
             "verticesUV": [[8, 4], [8, 0], [4, 2], [0, 4]], "triangles": [[0, 1, 2], [0, 2, 3]]}
    is_upper = (np.fromfunction(lambda y, x: (x + 0.5) / 8 + (y + 0.5) / 4, (4, 8)) < 1)[..., None]
    pack(write_packed([upper], page))
    assert np.array_equal(frames_of("a"), [page * is_upper])
    pack(write_packed([lower], page))
    assert np.array_equal(frames_of("a"), [np.rot90(page * ~is_upper)])
    result = pack(write_packed([upper | {"triangles": [[0, 1, 3]]}], page), status=1)
    assert findings(result) == [("bad-index", "a.json", "/frames/a_0.png/triangles/0/2")]


@pytest.mark.parametrize("pivots", [[{}, {}], [{"pivot": {"x": 1.5, "y": 1}}, {"pivot": {"x": -0.5, "y": 0.5}}]])
def test_cropped_frames_keep_their_positions(pivots):
    dots = noise(2, 2, 2)
    frames = [{"frame": {"x": 2 * i, "y": 0, "w": 2, "h": 2}} | trimmed(4 * i, i, 2, 2, (2, 2)) | pivots[i]
              for i in range(2)]
    pack(write_packed(frames, np.hstack(dots)))
    expected = np.zeros((2, 3, 6, 4))
    expected[0, :2, :2], expected[1, 1:, 4:] = dots
    assert np.array_equal(frames_of("a"), expected) and options_of("a")["anchor"] == [3, 2 if pivots[0] else 1]
