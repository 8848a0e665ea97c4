"""`kiln sheets` on what artists' tools export."""

import json
import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from films import decode, picture
from flipbooks import findings, frames_of, noise, options_of, pack, save, visible, write
from harness import SHARED, contents, kiln, needs_corpus, report
from sprites import codes

CORPUS = SHARED / "corpus/sheets"


@pytest.mark.parametrize("source", ["in/spark", "in/spark/Spark %d.png", "in/spark/*.png"])
def test_numbered_pictures_keep_their_pixels_in_natural_order(source):
    frames = noise(12)
    for number, frame in enumerate(frames, 1):
        save(f"in/spark/Spark {number}.png", frame)
    assert sorted(pack(source)["files"]) == ["Spark.json", "Spark.png", "vfx.json"]
    assert np.array_equal(frames_of("Spark"), frames)


def test_strips_and_grids_are_cut_by_a_flag_or_a_file_beside_them():
    frames = noise(5)
    save("strip.png", np.hstack(frames))
    save("grid.png", np.vstack([np.hstack(frames[:3]), np.hstack([*frames[3:], frames[0] * 0])]))
    assert not pack("strip.png", "grid.png", "--frame-size", "6x5")["problems"]
    assert np.array_equal(frames_of("strip"), frames) and np.array_equal(frames_of("grid"), frames)
    write("strip.json", {"frames": 5, "fps": 20, "loop": True, "emissive": 1})
    pack("strip.png", "--emissive", 3, "--anchor", "1,4", "--mount", "head")
    assert np.array_equal(frames_of("strip"), frames)
    assert options_of("strip") == {"frames": 5, "fps": 20, "w": 6, "h": 5, "anchor": [1, 4], "loop": True,
                                   "emissive": 3,
                                   "plane": "billboard", "rows": 1, "nudge": 0.35, "mount": "head"}
    assert codes(pack("grid.png", "--frame-size", "7x5", status=1)) == ["wrong-size"]


def test_a_strip_of_squares_is_guessed_with_a_warning():
    frames = noise(4, 5, 5)
    assert codes(pack(save("puff.png", np.hstack(frames)))) == ["guessed-frames"]
    assert np.array_equal(frames_of("puff"), frames)


def test_a_second_row_comes_from_a_second_picture_or_the_same_one():
    first, second = noise(3, 5, 5), noise(3, 5, 5, seed=1)
    save("dart.png", np.hstack(first))
    save("dart__r1.png", np.hstack(second))
    pack("dart.png", "dart__r1.png", "--frames", 3)
    pack(save("both.png", np.vstack([np.hstack(first), np.hstack(second)])), "--frames", 3, "--rows", 2)
    for name in "dart", "both":
        assert np.array_equal(frames_of(name, 0), first) and np.array_equal(frames_of(name, 1), second)
    assert list(options_of("vfx")) == ["both", "dart"]


def test_half_clear_white_stays_white():
    pack(save("white.png", np.full((4, 4, 4), [255, 255, 255, 128])))
    assert (frames_of("white") == [255, 255, 255, 128]).all()


def write_gif(path, milliseconds, disposal=2):
    """A block that moves over a clear background, in over 256 colours in all. Returns what each frame draws."""
    frames = np.zeros((len(milliseconds), 16, 32, 4), int)
    for i, frame in enumerate(frames):
        frame[2:12, 3 * i:3 * i + 12] = noise(1, 12, 10, seed=i)[0] | [0, 0, 0, 255]
    pages = []
    for frame in frames:
        colors, indices = np.unique(frame.reshape(-1, 4), axis=0, return_inverse=True)
        pages.append(Image.fromarray(np.uint8(indices.reshape(16, 32)), "P"))
        pages[-1].putpalette(np.uint8(colors[:, :3]).tobytes())
    pages[0].save(path, save_all=True, append_images=pages[1:], duration=milliseconds, disposal=disposal,
                  transparency=0, optimize=False, loop=0)
    return frames


def test_a_gifs_uneven_delays_become_repeats_and_its_background_stays_clear():
    frames = write_gif("a.gif", [100, 50, 200, 50])
    pack("a.gif")
    assert options_of("a")["fps"] == 20
    assert np.array_equal(visible(frames_of("a")), frames[[0, 0, 1, 2, 2, 2, 2, 3]])
    assert codes(pack("a.gif", "--fps", 5)) == ["frames-dropped"]
    assert options_of("a")["frames"] == 2


def test_a_gifs_frames_may_build_on_each_other():
    frames = write_gif("a.gif", [80, 80, 80], disposal=1)
    pack("a.gif")
    for i in 1, 2:
        frames[i] = np.where(frames[i][..., 3:] > 0, frames[i], frames[i - 1])
    assert np.array_equal(visible(frames_of("a")), frames) and options_of("a")["fps"] == 12.5


def entry(x, y, w, h, offset=(0, 0), size=None, **more):
    size = size or (w, h)
    return {"frame": {"x": x, "y": y, "w": w, "h": h}, "rotated": False, "trimmed": size != (w, h),
            "spriteSourceSize": {"x": offset[0], "y": offset[1], "w": w, "h": h},
            "sourceSize": {"w": size[0], "h": size[1]}} | more


def write_atlas(path, entries, form="hash", **meta):
    frames = entries if form == "hash" else [{"filename": name} | each for name, each in entries.items()]
    return write(path, {"frames": frames, "meta": {"image": Path(path).stem + ".png"} | meta})


@pytest.mark.parametrize("form", ["hash", "array"])
def test_trimming_keeps_an_empty_frame_and_one_picture_at_two_offsets(form):
    [dot] = noise(1, 3, 2)
    save("a.png", np.hstack([dot, dot * 0]))
    # Aseprite's order is the file's, whatever the names.
    write_atlas("a.json", {"z": entry(0, 0, 3, 2, (1, 1), (8, 6), duration=100),
                           "b": entry(3, 0, 1, 1, (0, 0), (8, 6), duration=200),
                           "m": entry(0, 0, 3, 2, (5, 4), (8, 6), duration=100)}, form)
    pack("a.json")
    expected = np.zeros((4, 6, 8, 4))
    expected[0, 1:3, 1:4] = expected[3, 4:6, 5:8] = dot
    assert np.array_equal(frames_of("a"), expected) and options_of("a")["fps"] == 10


def test_each_tag_is_a_sheet_with_its_own_frames_and_timing():
    frames = noise(11)
    save("imp.png", np.hstack(frames))
    tags = [{"name": "walk", "from": 0, "to": 5, "direction": "forward"}, {"name": "pose", "from": 6, "to": 6},
            {"name": "hit_imp", "from": 7, "to": 9, "direction": "pingpong"},
            {"name": "back", "from": 9, "to": 10, "direction": "reverse"}]
    write_atlas("imp.json", {f"imp {i}.ase": entry(6 * i, 0, 6, 5, duration=50 if i < 7 else 125) for i in range(11)},
                frameTags=tags)
    write("imp_walk.vfx.json", {"loop": True})
    pack("imp.json")
    for name, picks, fps in (("imp_walk", range(6), 20), ("imp_pose", [6], 20), ("hit_imp", [7, 8, 9, 8], 8),
                             ("imp_back", [10, 9], 8)):
        assert np.array_equal(frames_of(name), frames[picks])
        assert (options_of(name)["fps"], options_of(name)["loop"]) == (fps, name == "imp_walk")


@pytest.mark.parametrize("form", ["hash", "array"])
def test_a_multipack_with_turned_frames_is_one_sheet(form):
    frames = noise(3)
    save("boom-0.png", np.hstack([frames[2], frames[0]]))
    save("boom-1.png", np.rot90(frames[1], -1))
    write_atlas("boom-0.json", {"boom10.png": entry(0, 0, 6, 5), "boom1.png": entry(6, 0, 6, 5)}, form,
                related_multi_packs=["boom-1.json"])
    write_atlas("boom-1.json", {"boom2.png": entry(0, 0, 6, 5, rotated=True)}, form,
                related_multi_packs=["boom-0.json"])
    for sources in ["boom-1.json"], ["boom-0.json", "boom-1.json"], ["."]:
        assert sorted(pack(*sources)["files"]) == ["boom.json", "boom.png", "vfx.json"]
        assert np.array_equal(frames_of("boom"), frames)


@pytest.mark.parametrize("fault, code, where", [
    (entry(4, 0, 6, 5), "wrong-size", "/frames/a"), (entry(0, 0, 5, 5, (2, 0), (6, 5)), "wrong-size", "/frames/a"),
    (entry(-1, 0, 6, 5), "out-of-range", "/frames/a/frame/x"),
    (entry(0, 0, 1, 1, size=(9000, 9000)), "too-large", None)])
def test_a_faulty_atlas_is_named_and_the_rest_are_packed(fault, code, where):
    save("bad.png", noise(1)[0])
    result = pack(write_atlas("bad.json", {"a": fault}), save("good.png", noise(1)[0]), status=1)
    [(found, file, place)] = findings(result)
    assert (found, file) == (code, "bad.json") and where in (place, None)
    assert not Path("out/bad.png").exists() and Path("out/good.png").exists()
    assert codes(report("check", "bad.json", status=1)) == [code]


def test_only_and_index_leave_other_sheets_alone():
    for seed, name in enumerate("abc"):
        save(f"in/{name}.png", noise(1, seed=seed)[0])
    pack("in")
    before = contents("out")
    for name in "abc":
        save(f"in/{name}.png", noise(1, 7, 3)[0])
    pack("in", "--only", "a,c")
    assert {name for name, data in contents("out").items() if data == before[name]} == {"b.png", "b.json"}
    assert options_of("vfx") == {name: options_of(name) for name in "abc"}
    os.remove("out/a.json")
    os.remove("out/a.png")
    write("out/b.json", options_of("b") | {"fps": 3})
    write("out/vfx.json", "<<<<<<< a merge")
    assert pack("--index")["files"] == ["vfx.json"]
    assert options_of("vfx") == {name: options_of(name) for name in "bc"} and options_of("b")["fps"] == 3
    assert codes(pack("in", "--only", "d", status=1)) == ["unknown-sheet"]


def test_clashes_are_refused_before_any_work():
    save("one/a.png", noise(1)[0])
    save("two/A.png", noise(1)[0])
    assert codes(pack("one", "two", status=1)) == ["duplicate-output"] and not Path("out").exists()
    before = contents("one")
    assert codes(report("sheets", "one/a.png", "-o", "one", status=1)) == ["duplicate-output"]
    assert contents("one") == before


def test_a_daemon_packs_the_same_files(serve):
    write_gif("a.gif", [100, 50])
    pack("a.gif")
    serve().kiln("sheets", "a.gif", "-o", "served")
    assert contents("served") == contents("out")
    kiln("check", "served", "--strict")


def untrimmed(path):
    """Each frame of an atlas, by name."""
    atlas = json.loads(path.read_text())
    page, frames = picture(path.parent / atlas["meta"]["image"]), atlas["frames"]
    for name, each in frames.items() if isinstance(frames, dict) else ((each["filename"], each) for each in frames):
        x, y, w, h = (each["frame"][key] for key in "xywh")
        left, top = each["spriteSourceSize"]["x"], each["spriteSourceSize"]["y"]
        frame = np.zeros((each["sourceSize"]["h"], each["sourceSize"]["w"], 4), int)
        part = np.rot90(page[y:y + w, x:x + h]) if each["rotated"] else page[y:y + h, x:x + w]
        frame[top:top + h, left:left + w] = part
        yield name, frame


@needs_corpus
@pytest.mark.parametrize("name", ["excalibur-beetle/beetle", "pixijs/mc", "pixijs/0123456789", "pixijs/building1",
                                  "pixijs/building1-0", "pixijs/spritesheet"])
def test_real_atlases_give_every_frame_and_no_other(name):
    pack(CORPUS / f"{name}.json")
    packs = [name, "pixijs/building1-1"] if name.endswith("-0") else [name]
    wanted = {frame.tobytes() for each in packs for _, frame in untrimmed(CORPUS / f"{each}.json")}
    assert {frame.tobytes() for sheet in options_of("vfx") for frame in frames_of(sheet)} == wanted
    kiln("check", "out", "--strict")


@needs_corpus
def test_real_gifs_match_another_decoder():
    paths = sorted(CORPUS.glob("superpowers-fx/*.gif"))
    pack(*paths)
    assert len(paths) == 10
    for path in paths:
        def changes(frames):
            return [each for i, each in enumerate(frames) if i == 0 or not np.array_equal(each, frames[i - 1])]
        assert np.array_equal(changes(visible(frames_of(path.stem))), changes(visible(decode(path)))), path.name


@pytest.mark.parametrize("command", [["sheets", "src/cleave.png", "-o"], ["vfx", "cleave", "--sheet"]])
@pytest.mark.parametrize("file", ["cleave.png", "cleave.json", "Cleave.png", "vfx.json"])
def test_only_a_sheet_is_written_over(command, file):
    save("src/cleave.png", noise(1)[0])
    write(f"out/{file}", {"mine": 1})
    before = contents("out")
    assert findings(report(*command, "out", status=1)) == [("duplicate-output", file, "")]
    assert contents("out") == before


@pytest.mark.parametrize("files, width, flags, code", [
    (["a.png"], 42, [], "guessed-frames"),
    (["a_1.png", "a_2.png"], 40, [], "guessed-frames"),
    (["a_1.png", "a_2.png", "a_4.png"], 6, [], "uneven-numbers"),
    (["a_1.png", "a_01.png", "a_2.png"], 6, [], "uneven-numbers"),
    (["a_0.png", "a_2.png", "a_4.png"], 6, [], None),
    (["a.png", "b.json"], 6, [], "ignored-option"),
    (["a.png", "A.json"], 6, [], None),
    (["a.gif"], 6, ["--frames", 2], "ignored-option")])
def test_what_may_have_been_misread_is_a_warning(files, width, flags, code):
    for file in files:
        write(f"src/{file}", {"fps": 5}) if file.endswith("json") else save(f"src/{file}", noise(1, width)[0])
    assert codes(pack("src", *flags)) == ([code] if code else [])


def test_a_strip_must_divide_into_its_frames():
    assert codes(pack(save("a.png", noise(1, 64)[0]), "--frames", 13, status=1)) == ["wrong-size"]


def write_animation(path, frames, **options):
    first, *rest = (Image.fromarray(np.uint8(frame)) for frame in frames)
    Path(path).parent.mkdir(exist_ok=True)
    first.save(path, save_all=True, append_images=rest, lossless=True, **options)
    return path


@pytest.mark.parametrize("ending", ["png", "apng", "webp"])
def test_animated_pictures_keep_their_frames_and_are_no_series(ending):
    frames = noise(3)
    for number in 1, 2:
        write_animation(f"in/a{number}.{ending}", frames, duration=[50, 100, 50])
    write("in/a2.json", {"fps": 40})
    assert not pack("in")["problems"]
    assert np.array_equal(visible(frames_of("a1")), visible(frames[[0, 1, 1, 2]])) and options_of("a1")["fps"] == 20
    assert options_of("a2")["frames"] == 8
    kiln("check", "in", "--strict")
    whole = Path(f"in/a1.{ending}").read_bytes()
    Path(f"in/a1.{ending}").write_bytes(whole[:-40])
    assert codes(pack(f"in/a1.{ending}", status=1)) == ["bad-picture"]


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write_apng(path, width, frames):
    """One row high, with a still picture that is no frame. Each frame is its left edge, pixels, disposal and blend."""
    def packed(pixels):
        return zlib.compress(b"\0" + np.uint8(pixels).tobytes())
    chunks = [(b"IHDR", struct.pack(">IIBB3x", width, 1, 8, 6)), (b"acTL", struct.pack(">II", len(frames), 0)),
              (b"IDAT", packed(np.full((width, 4), 255)))]
    for i, (left, pixels, *ways) in enumerate(frames):
        chunks += [(b"fcTL", struct.pack(">5I2H2B", 2 * i, len(pixels), 1, left, 0, 1, 30, *ways)),
                   (b"fdAT", struct.pack(">I", 2 * i + 1) + packed(pixels))]
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*each) for each in [*chunks, (b"IEND", b"")]))
    return path


def test_an_animated_pngs_frames_are_blended_and_disposed_of():
    red, mist, clear = [255, 0, 0, 255], [0, 0, 255, 51], [0, 0, 0, 0]
    keep, wipe, restore = range(3)
    pack(write_apng("a.png", 3, [(0, [red, red], keep, 0), (1, [mist, mist], restore, 1), (0, [mist], wipe, 0),
                                 (1, [clear], keep, 1)]))
    assert frames_of("a")[:, 0].tolist() == [[red, red, clear], [red, [204, 0, 51, 255], mist], [mist, red, clear],
                                             [clear, red, clear]]
    assert options_of("a")["fps"] == 30
    write_apng("a.png", 3, [(0, [red], keep, 0), (3, [red], keep, 0)])
    assert codes(pack("a.png", status=1)) == codes(report("check", "a.png", status=1)) == ["bad-picture"]
    assert codes(pack(write_apng("a.png", 9000, [(0, [red], keep, 0)] * 2), status=1)) == ["too-large"]


def test_an_atlas_from_another_export_is_noticed():
    save("a.png", noise(1)[0])
    write("a.json", {"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}], "meta": {"size": {"w": 3, "h": 5}}})
    assert findings(pack("a.json")) == [("wrong-size", "a.json", "/meta/size")]


def test_the_index_says_what_is_amiss_among_earlier_sheets():
    pack(save("zone_a.png", noise(1)[0]), save("b.png", noise(1)[0]))
    Path("out/b.png").unlink()
    assert findings(pack(save("zone_a_air.png", noise(1)[0]))) == [
        ("missing-file", "b.json", ""), ("missing-sheet", "zone_a.json", "")]
