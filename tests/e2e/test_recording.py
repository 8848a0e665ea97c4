"""The recorder's forms, judged by ffmpeg, Pillow and oiiotool."""

import itertools
import signal
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from films import decode, picture, probe, record, sequence, write_scene
from harness import MODELS, contents, descendants, eventually, kiln, report
from sprites import bake, codes, floor, write_model

COLORS = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1), (0, 0, 0), (0.2,) * 3, (0.7, 0.35, 0.03), (0.01, 0.05, 0.1)]


@pytest.fixture(scope="module")
def brazier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brazier")
    kiln("bake", MODELS / "brazier.glb", "--frames", 8, "--fit", 2.5, "-o", folder, "--no-cache", "--server", "")
    return folder / "brazier"


def swatches():
    """Stripes of flat colour. The view's middle row crosses one in every 64 texels."""
    bake(*(write_model(f"{i}.gltf", floor(2), color=color) for i, color in enumerate(COLORS)), "--ground")
    return write_scene(map=["".join(2 * str(i) for i in range(8))] * 40, map_origin=[-8, -20], camera={"at": [0, 0]},
                       ground=[{"sprite": f"out/{i}", "marks": str(i)} for i in range(8)])


def encode_srgb(light):
    return 255 * np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)


def boxes_of(path):
    data, at = Path(path).read_bytes(), 0
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        yield name
        at += size


@pytest.mark.parametrize("file, codec", [("a.mp4", "h264"), ("a.webm", "vp9")])
@pytest.mark.parametrize("seconds, fps, frames", [(2, 30, 60), (0.04, 25, 1), (1.001, 29.97, 30), (3, 7, 21)])
def test_a_video_has_its_frames_duration_tags_and_index_first(brazier, file, codec, seconds, fps, frames):
    result = record(brazier, file, "--seconds", seconds, "--fps", fps, zoom=2)
    facts = probe(file)
    assert (facts["codec_name"], facts["width"], facts["height"], facts["pix_fmt"]) == (codec, 256, 192, "yuv420p")
    assert facts["frames"] == frames == result["stats"]["frames_recorded"]
    assert facts["duration"] == pytest.approx(seconds, abs=0.0015)
    assert [facts[f"color_{key}"] for key in ("space", "primaries", "transfer", "range")] == ["bt709"] * 3 + ["tv"]
    if codec == "h264":
        assert [name for name in boxes_of(file) if name in (b"moov", b"mdat")] == [b"moov", b"mdat"]
    else:
        cues, cluster = (Path(file).read_bytes().rindex(bytes.fromhex(tag)) for tag in ("1c53bb6b", "1f43b675"))
        assert cues < cluster


def test_the_defaults_are_nine_seconds_at_30_and_720p(brazier):
    assert report("scene", brazier, "--size", "32x18")["files"] == ["brazier.mp4"]
    assert (probe("brazier.mp4")["frames"], probe("brazier.mp4")["duration"]) == (270, 9)
    kiln("scene", brazier, "--record", "still.png")
    assert Image.open("still.png").size == (1280, 720)


def test_flat_colours_are_within_three_levels_of_the_pngs():
    scene, flags = swatches(), ["--show", "albedo", "--seconds", 0.2]
    record(scene, "a.png", *flags, size="640x120", zoom=2)
    still = picture("a.png")[120, 160:1120:128]
    assert np.abs(still[:, :3] - encode_srgb(np.array(COLORS))).max() < 0.6
    for file, quality in itertools.product(("a.mp4", "a.webm"), ("standard", "high", "444")):
        record(scene, file, *flags, "--quality", quality, size="640x120", zoom=2)
        assert probe(file)["pix_fmt"] == ("yuv444p" if quality == "444" else "yuv420p")
        assert np.abs(decode(file)[:, 120, 160:1120:128] - still).max() <= 3, (file, quality)


@pytest.mark.parametrize("file", ["a.mp4", "a.webm"])
def test_lossless_video_equals_the_sequence(brazier, file):
    record(brazier, "frames/%03d.png", "--seconds", 0.3, size="101x77", zoom=3)
    record(brazier, file, "--seconds", 0.3, "--quality", "lossless", size="101x77", zoom=3)
    assert np.array_equal(decode(file), sequence("frames"))


@pytest.mark.parametrize("file, size, made", [
    ("a.mp4", "101x77", (102, 78)), ("a.mp4", "1x1", (2, 2)), ("a.webm", "101x77", (101, 77)),
    ("a.webm", "1x1", (1, 1)), ("a.gif", "101x77", (101, 77)), ("a.gif", "1x1", (1, 1))])
def test_an_odd_size_is_kept_or_padded_and_never_scaled(brazier, file, size, made):
    record(brazier, "a.png", size=size)
    record(brazier, file, "--seconds", 0.1, size=size)
    still, first = picture("a.png"), decode(file)[0]
    assert first.shape[1::-1] == made
    assert np.abs(first[:len(still), :len(still[0])] - still).mean() < 3


@pytest.mark.parametrize("file", ["a.mp4", "a.webm", "a.gif", "%d.exr"])
def test_a_recording_repeats_to_the_byte(brazier, serve, file):
    flags = ["--seconds", 1, "--no-cache"]
    record(brazier, f"one/{file}", *flags, "--threads", 1, zoom=3)
    record(brazier, f"many/{file}", *flags, "--server", serve().address, zoom=3)
    assert contents("one") and contents("one") == contents("many")


def test_a_still_is_that_frame_of_the_sequence_and_zoom_repeats_texels(brazier):
    result = record(brazier, "frames/%04d.png", "--seconds", 2, "--fps", 4)
    assert result["files"] == [f"{i:04}.png" for i in range(8)]
    record(brazier, "still.png", "--at", 1.5, zoom=3)
    frames = sequence("frames")
    assert np.array_equal(picture("still.png"), frames[6].repeat(3, 0).repeat(3, 1))
    assert len({frame.tobytes() for frame in frames}) == 8


@pytest.mark.parametrize("form", ["png", "exr"])
def test_a_shorter_sequence_removes_only_its_own_surplus(brazier, form):
    record(brazier, f"frames/a%d.{form}", "--seconds", 3, "--fps", 4)
    theirs = [f"a12.{form}", f"a3.{form}.meta", f"b3.{form}"]
    for name in theirs:
        Path("frames", name).write_text("theirs")
    record(brazier, f"frames/a%d.{form}", "--seconds", 0.5, "--fps", 4)
    assert sorted(contents("frames")) == [f"a0.{form}", f"a1.{form}", *theirs]


def test_exr_holds_the_linear_light_that_the_png_shows(brazier):
    for file in "a.exr", "a.png":
        record(brazier, file, "--transparent")
    subprocess.run(["oiiotool", "a.exr", "--ch", "G", "-d", "float", "-o", "green.tif"], check=True)
    light, still = np.array(Image.open("green.tif")), picture("a.png")
    plain = (still[..., 3] == 255) & (still[..., :3].max(2) < 255)
    assert plain.sum() > 300 and np.abs(encode_srgb(light) - still[..., 1])[plain].max() < 0.6
    assert light.max() > 1 and light[0, 0] == 0


def test_a_clear_background_stays_clear_in_each_form_that_has_alpha(brazier):
    flags = ["--transparent", "--seconds", 4, "--fps", 2]
    for file in "frames/%d.png", "a.gif", "a.webm":
        assert codes(record(brazier, file, *flags)) == []
    frames = sequence("frames")
    solid = frames[..., 3] >= 128
    assert len(np.unique(frames[0][solid[0]], axis=0)) > 256 and 0.02 < solid.mean() < 0.5
    for file, tolerance in ("a.gif", 0), ("a.webm", 0.002):
        decoded = decode(file)
        assert ((decoded[..., 3] >= 128) != solid).mean() <= tolerance
        assert np.abs(decoded - frames)[solid].mean() < (3 if file == "a.gif" else 12)


def test_a_gif_loops_and_keeps_time(brazier):
    record(brazier, "a.gif", "--seconds", 1)
    record(brazier, "frames/%02d.png", "--seconds", 1)
    gif = Image.open("a.gif")
    assert gif.info["loop"] == 0 and sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) == 1000
    assert np.abs(decode("a.gif") - sequence("frames")).mean() < 1


def test_no_hud_leaves_out_the_title():
    for name, title, flags in ("plain", "", []), ("titled", "Title", []), ("hidden", "Title", ["--no-hud"]):
        record(write_scene(title=title, ground={"color": "#808080"}), f"{name}.png", *flags)
    assert Path("hidden.png").read_bytes() == Path("plain.png").read_bytes() != Path("titled.png").read_bytes()


def resident_mib(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) / 256


def test_memory_stays_flat_and_a_cancelled_job_leaves_the_old_file(brazier, serve, start):
    daemon = serve()
    Path("films").mkdir()
    Path("films/a.mp4").write_text("old")
    client = start("scene", brazier, "--record", "films/a.mp4", "--seconds", 1000, "--size", "160x120", "--zoom", 1,
                   "--server", daemon.address)
    [job] = eventually(lambda: daemon.report("jobs")["jobs"])

    def memory_after(frames):
        eventually(lambda: daemon.report("status", job["id"])["progress"] > 0.05 + 0.95 * frames / 30_000)
        return resident_mib(*descendants(daemon.pid, "kiln-job"))

    # Keeping the frames between would take 290 MiB, or 27 as the encoder has them.
    early = memory_after(200)
    assert memory_after(1200) < early + 10
    assert client.end(signal.SIGINT) == 130
    assert daemon.report("status", job["id"])["state"] == "cancelled"
    assert contents("films") == {"a.mp4": b"old"}
    record(brazier, "films/a.mp4", "--seconds", 0.1, "--server", daemon.address)
    assert probe("films/a.mp4")["frames"] == 3


@pytest.mark.parametrize("flags, named", [
    (["--record", "a.avi"], "--record"), (["--record", "%d.mp4"], "--record"), (["--seconds", 86400], "--seconds"),
    (["--seconds", "nan"], "--seconds"), (["--fps", 0], "--fps"), (["--record", "a.gif", "--fps", 60], "--fps"),
    (["--size", "640"], "--size"), (["--size", "4096x4096", "--zoom", 3], "--zoom"), (["--time", 25], "--time"),
    (["--record", "##.png"], "--record"), (["--record", "%d/a.png"], "--record"),
    (["--record", f"{__file__}/films/a.mp4"], "--record"),
    (["--record", "a.mp4", "--transparent"], ".webm"), (["--transparent"], "MP4"),
    (["--quality", "best"], "--quality"), (["--record", "a.webm", "--transparent", "--quality", 444], "--quality")])
def test_a_wrong_flag_is_named(brazier, flags, named):
    assert named in kiln("scene", brazier, *flags, status=2).stderr
    assert not list(Path().glob("*.*"))


def test_terrain_is_filmed_from_all_round_without_being_built_again():
    Path("World.json").write_text('{"vertices_per_side": 256}')
    flags = ["World.json", "-o", "land", "--size", "160x90", "--zoom", 1, "--seconds", 4, "--fps", 1, "--no-hud"]
    kiln("terrain", *flags, "--record", "day/%d.png")
    assert report("terrain", *flags, "--record", "night/%d.png", "--time", 23)["stats"]["tasks_cached"] == 1
    day, night = sequence("day")[..., :3], sequence("night")[..., :3]
    assert Path("land/L_World_Height.png").exists() and night.mean() < day.mean() / 1.5
    land = day[..., 1] > day[..., 2] + 10
    assert all(0.05 < share < 0.8 for share in land.mean((1, 2)))
    assert all((land[i] != land[i - 1]).mean() > 0.02 for i in range(4))
