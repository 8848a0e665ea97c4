"""`kiln diff`."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from films import picture
from flipbooks import findings, save, write
from harness import contents, kiln, report

GRAY = np.full((10, 20, 4), [100, 100, 100, 255])


def changed(levels, channel=1):
    other = GRAY.copy()
    other[3, 7, channel] += levels
    return other


def message(*arguments):
    [problem] = report("diff", *arguments, status=1)["problems"]
    return f"{problem['file']}: {problem['where']}: {problem['message']}"


@pytest.mark.parametrize("flags, status", [
    ([], 1), (["--max-error", 40], 0), (["--max-error", 39.9], 1),
    (["--mean-error", 0.2], 0), (["--mean-error", 0.19], 1),
    (["--max-error", 39, "--mean-error", 1], 1), (["--max-error", 40, "--mean-error", 0.1], 1)])
def test_each_tolerance_is_a_bound(flags, status):
    kiln("diff", save("a.png", GRAY), save("b.png", changed(40)), *flags, status=status)


def test_what_counts_as_a_difference():
    save("a.png", GRAY)
    assert "1 pixel off, by 9 at worst, at (7, 3)" in message("a.png", save("b.png", changed(-9, channel=3)))
    assert "it is 10x20, and was 20x10" in message("a.png", save("b.png", GRAY.transpose(1, 0, 2)))
    assert "b.png is not PNG" in message("a.png", write("b.png", "words"))
    kiln("diff", "a.png", save("opaque.png", GRAY[..., :3]))
    kiln("diff", save("a.png", GRAY * [1, 1, 1, 0]), save("b.png", GRAY * 0))
    for name, level in ("a", 30000), ("b", 30001):
        subprocess.run(["oiiotool", "--pattern", f"constant:color={level / 65535}", "4x4", "1", "-d", "uint16",
                        "-o", f"{name}.png", "-d", "float", "-o", f"{name}.exr"], check=True)
    assert "by 0.0039" in message("a.png", "b.png") and "by 0.0039" in message("a.exr", "b.exr")
    assert "/n/1: this is 3, and was 2" in message(write("a.json", '{"m": 4, "n": [1, 2]}'),
                                                   write("b.json", '{"n": [1.0, 3], "m": 4.0}'))
    assert "line 2" in message(write("a.txt", "a\nb\n"), write("b.txt", "a\r\nc\r\n"))


@pytest.mark.parametrize("form, codec", [("mp4", ["-c:v", "libx264rgb", "-qp", "0"]), ("gif", []),
                                         ("webm", ["-c:v", "libvpx-vp9", "-lossless", "1"])])
def test_the_first_frame_that_differs_is_named(form, codec):
    for side, count in ("a", 12), ("b", 12), ("short", 9):
        for frame in range(count):
            save(f"{side}/{frame:02}.png", GRAY + [100, 0, 0, 0] * np.array(side == "b" and frame in (5, 10)))
        subprocess.run(["ffmpeg", "-v", "error", "-i", f"{side}/%02d.png", *codec, f"{side}.{form}"], check=True)
    for pair in ("a", "b"), ("a/%02d.png", "b/%02d.png"):
        assert message(*pair).startswith("b/05.png: frame 5: ") and "2 of 12 frames" in message(*pair)
    assert message(f"a.{form}", f"b.{form}").startswith(f"b.{form}: frame 5: ")
    assert "frame 9: it has 9 frames, and had 12" in message(f"a.{form}", f"short.{form}")
    if form == "mp4":
        kiln("diff", "b.mp4", "b/%02d.png")


def trees():
    for side in "a", "b":
        save(f"{side}/same.png", GRAY)
        write(f"{side}/.keep", side)
    save("a/deep/x.png", GRAY)
    save("b/deep/x.png", changed(40))
    save("a/near.png", GRAY)
    save("b/near.png", changed(1))
    write("a/old/gone.txt", "gone")
    write("b/<new>.txt", "new")


def test_trees_get_a_page_with_heat_maps(serve):
    trees()
    result = serve().report("diff", "a", "b", "--max-error", 1, "-o", "page", status=1)
    assert findings(result) == [("differs", "x.png", ""), ("extra-capture", "<new>.txt", ""),
                                ("missing-capture", "gone.txt", "")]
    assert result["report"] == "2 alike, 1 different, 1 missing, 1 extra\n"
    [heat] = Path("page/pictures").glob("*-heat.png")
    assert np.argwhere(picture(heat)[..., 0] > 128).tolist() == [[3, 7]]
    assert heat.name in Path("page/index.html").read_text() and "<new>" not in Path("page/index.html").read_text()
    shutil.copytree("a", "c")
    kiln("diff", "a", "c", "-o", "page")
    assert list(contents("page")) == ["index.html", "summary.md"]


def test_update_accepts_only_what_differs():
    trees()
    expected = contents("b") | {name: contents("a")[name] for name in ("near.png", ".keep")}
    kiln("diff", "a", "b", "--max-error", 1, "--update")
    assert contents("a") == expected and not Path("a/old").exists()
    kiln("diff", "fresh/golden", "b", status=1)
    for pair in ("fresh/golden", "b"), ("one.png", "b/near.png"):
        kiln("diff", *pair, "--update")
        kiln("diff", *pair)


def test_a_wrong_path_never_passes_or_empties_the_accepted():
    trees()
    before = contents("a")
    Path("empty").mkdir()
    for pair in ("a", "nowhere"), ("a", "empty"), ("a", "b/same.png"), ("a/same.png", "b/<new>.txt"):
        kiln("diff", *pair, "--update", status=1)
    for arguments in ["a", "a"], ["a", "a/deep"], ["a", "b", "-o", "b/page"]:
        kiln("diff", *arguments, status=2)
    assert contents("a") == before


@pytest.mark.parametrize("side", ["a", "b"])
def test_a_linked_folder_is_refused_and_not_passed_over(side):
    trees()
    shutil.move(f"{side}/deep", "shared")
    Path(side, "deep").symlink_to("../shared")
    before = contents("a"), contents("shared")
    assert f"{side}/deep is a link to a folder" in kiln("diff", "a", "b", "--update", status=2).stderr
    assert (contents("a"), contents("shared")) == before


@pytest.mark.parametrize("form", ["png", "mp4"])
@pytest.mark.parametrize("bytes_kept", [0, 50])
def test_a_damaged_capture_is_not_accepted(form, bytes_kept):
    subprocess.run(["ffmpeg", "-v", "error", "-i", save("gray.png", GRAY), f"a.{form}"], check=True)
    good = Path(f"a.{form}").read_bytes()
    Path(f"b.{form}").write_bytes(good[:bytes_kept])
    assert "not accepted" in message(f"a.{form}", f"b.{form}", "--update")
    assert Path(f"a.{form}").read_bytes() == good


def test_a_named_sequence_may_start_anywhere():
    for number in range(7, 11):
        save(f"a/{number}.png", GRAY)
        save(f"b/{number}.png", changed(number // 9))
    assert message("a/%d.png", "b/%d.png").startswith("b/9.png: frame 2: ")
