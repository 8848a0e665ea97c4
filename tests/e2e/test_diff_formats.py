"""What `kiln diff` sees in a file beyond four channels of 8 bits."""

import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from flipbooks import save, write
from harness import kiln, report

NOISE = np.random.default_rng(1).integers(0, 256, (16, 32, 3)).astype("u1")
LOSSLESS = ["-c:v", "libx264rgb", "-qp", "0"]


def difference(*arguments):
    [problem] = report("diff", *arguments, status=1)["problems"]
    return problem["message"]


def exr(name, *steps):
    subprocess.run(["oiiotool", *steps, "-o", name], check=True)
    return name


def flat(channels, *values, size="8x8"):
    return ["--pattern", "constant:color=" + ",".join(map(str, values)), size, str(len(values)), "--chnames", channels]


def video(name, *arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments), name], check=True)
    return name


def film(name, *arguments, pixels=NOISE):
    return video(name, "-loop", 1, "-framerate", 10, "-i", save("frame.png", pixels), "-frames:v", 6, *arguments)


def test_an_exr_is_compared_in_its_display_window():
    square = flat("R,G,B,A", 1, 1, 1, 1, size="4x4")
    cropped = exr("cropped.exr", *square, "--origin", "+2+3", "--fullsize", "16x16+0+0")
    kiln("diff", cropped, exr("full.exr", cropped, "--croptofull"))
    moved = exr("moved.exr", cropped, "--origin", "+9+3")
    assert "32 pixels off, by 255 at worst, at (2, 3)" in difference(cropped, moved)
    assert "it is 20x16, and was 16x16" in difference(cropped, exr("wide.exr", cropped, "--fullsize", "20x16+0+0"))
    overscan = exr("overscan.exr", *flat("R,G,B,A", 1, 1, 1, 1, size="12x12"), "--origin", "-8-8", "--fullsize",
                   "16x16+0+0")
    kiln("diff", overscan, exr("corner.exr", cropped, "--origin", "+0+0"))


@pytest.mark.parametrize("index, layer", [(4, "channel Z"), (6, "layer diffuse"), (8, "channel N.Y")])
def test_every_channel_of_an_exr_counts(index, layer):
    names, values = "R,G,B,A,Z,diffuse.R,diffuse.G,N.X,N.Y", [0.5, 0.5, 0.5, 0, 0, 0, 0, 0, 0]
    exr("a.exr", *flat(names, *values))
    values[index] = 0.25
    assert f"in {layer}, 64 pixels off, by 63.75" in difference("a.exr", exr("b.exr", *flat(names, *values)))
    kiln("diff", "a.exr", "b.exr", "--max-error", 64)


def test_an_exrs_layers_are_matched_by_name():
    plain = exr("plain.exr", *flat("R,G,B", 1, 1, 1))
    assert "it has gained channel Z" in difference(plain, exr("b.exr", *flat("R,G,B,Z", 1, 1, 1, 0)))
    assert "it has channel V in place of channel Z" in difference("b.exr", exr("c.exr", *flat("R,G,B,V", 1, 1, 1, 0)))
    kiln("diff", plain, exr("opaque.exr", *flat("R,G,B,A", 1, 1, 1, 1)))
    kiln("diff", plain, exr("gray.exr", *flat("Y", 1)))
    kiln("diff", plain, save("white.png", np.full((8, 8, 3), 255)))


def test_every_part_of_an_exr_counts():
    def stereo(name, right):
        return exr(name, *flat("R,G,B", 1, 0, 0), "--attrib", "oiio:subimagename", "left",
                   *flat("R,G,B", right, 0, 0), "--attrib", "oiio:subimagename", "right", "--siappend")

    assert "in part right, 64 pixels off" in difference(stereo("a.exr", 1), stereo("b.exr", 0.5))
    assert "it lacks part right" in difference("a.exr", exr("left.exr", *flat("R,G,B", 1, 0, 0)))


def test_an_exrs_glow_ids_and_faintest_values_count():
    clear = exr("a.exr", *flat("R,G,B,A", 0, 0, 0, 0))
    assert "by 255" in difference(clear, exr("glow.exr", *flat("R,G,B,A", 1, 0, 0, 0)))
    assert "64 pixels off" in difference(clear, exr("faint.exr", *flat("R,G,B,A", 1e-9, 0, 0, 0), "-d", "float"))
    ids = [exr(f"id{number}.exr", *flat("id", number / 2**32), "-d", "uint32") for number in (5, 6)]
    assert "in channel id, 64 pixels off, by 255" in difference(*ids, "--max-error", 8)
    assert "pixels are 2 times" in difference(clear, exr("b.exr", clear, "--attrib", "PixelAspectRatio", "2.0"))


@pytest.mark.parametrize("name, codec", [
    ("vp8.webm", ["-c:v", "libvpx", "-auto-alt-ref", 0, "-pix_fmt", "yuva420p"]),
    ("vp9.webm", ["-c:v", "libvpx-vp9", "-pix_fmt", "yuva420p"]), ("ffv1.mkv", ["-c:v", "ffv1"]),
    ("prores.mov", ["-c:v", "prores_ks", "-profile:v", 4444]), ("rle.mov", ["-c:v", "qtrle"])])
def test_every_videos_alpha_counts(name, codec):
    solid, faint = (film(f"{alpha}-{name}", *codec, pixels=np.full((16, 32, 4), [200, 90, 40, alpha]))
                    for alpha in (255, 100))
    assert "512 pixels off" in difference(solid, faint, "--max-error", 145)
    kiln("diff", solid, faint, "--max-error", 165)


def test_hevcs_upper_layers_count():
    def with_layer(name, payload):
        """Adds a slice in layer 1, where alpha lies, to a stream."""
        Path("layered.hevc").write_bytes(Path("base.hevc").read_bytes() + b"\0\0\1\x02\x09" + payload * 8)
        return video(name, "-f", "hevc", "-i", "layered.hevc", "-c", "copy")

    film("base.hevc", "-x265-params", "log-level=none:bframes=0", "-pix_fmt", "yuv420p")
    kiln("diff", with_layer("a.mp4", b"\x55"), with_layer("a.mov", b"\x55"))
    assert "HEVC's" in difference("a.mp4", with_layer("b.mp4", b"\x66"))


def test_a_video_is_compared_at_its_full_depth():
    for name, level in ("a", 512), ("b", 513):
        np.full((3, 16, 16), level, "<u2").tofile("planes")
        video(f"{name}.mkv", "-f", "rawvideo", "-pix_fmt", "gbrp10le", "-s", "16x16", "-i", "planes", "-c:v", "ffv1")
    assert "by 0.249" in difference("a.mkv", "b.mkv")


def test_a_video_is_compared_as_it_is_played():
    plain = film("plain.mp4", *LOSSLESS)
    for cosine, sine in (0, 1), (-1, 0), (0, -1):
        # The track's matrix is written here, as versions of ffmpeg have no flag for it in common.
        turned, data = "turned.mp4", bytearray(Path(plain).read_bytes())
        struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, *(n << 16 for n in (cosine, sine, 0, -sine, cosine)))
        Path(turned).write_bytes(data)
        difference(plain, turned)
        # ffmpeg turns the pixels as it decodes them.
        kiln("diff", turned, video("upright.mp4", "-i", turned, *LOSSLESS))
    assert "pixels are 2 times" in difference(plain, film("wide.mp4", "-vf", "setsar=2", *LOSSLESS))
    assert "smpte2084" in difference(plain, film("hdr.mp4", "-vf", "setparams=color_trc=smpte2084", *LOSSLESS))
    kiln("diff", plain, film("tagged.mkv", "-vf", "setparams=color_trc=bt709:color_primaries=bt709", *LOSSLESS))
    late = film("late.mkv", "-vf", "settb=1/1000,setpts='PTS+50*eq(N,3)'", "-vsync", "passthrough",
                "-enc_time_base", "1/1000", *LOSSLESS)
    assert "frame 2 stays for 150 ms, and stayed for 100" in difference(plain, late)


def test_a_videos_stereo_layout_counts():
    plain = film("plain.mkv", *LOSSLESS)
    left, right = (video(f"{mode}.mkv", "-i", plain, "-c", "copy", "-metadata:s:v", f"stereo_mode={mode}")
                   for mode in ("left_right", "right_left"))
    assert "layout is side by side, and was none" in difference(plain, left)
    assert "with the right eye first, and was side by side" in difference(left, right)
    assert "top and bottom" in difference(plain, film("packed.mp4", *LOSSLESS, "-x264-params", "frame-packing=4"))


def test_a_second_video_track_counts():
    main = film("main.mkv", *LOSSLESS)
    for name, pixels in ("a", NOISE), ("b", 255 - NOISE):
        video(f"{name}.mkv", "-i", main, "-i", film("second.mkv", *LOSSLESS, pixels=pixels), "-map", 0, "-map", 1,
              "-c", "copy")
    assert "another video" in difference("a.mkv", "b.mkv")


@pytest.mark.parametrize("form", ["png", "webp", "jpg"])
def test_a_picture_is_turned_as_its_exif_asks(form):
    def tagged(name, orientation):
        exif = Image.Exif()
        exif[0x112] = orientation
        Image.fromarray(NOISE).save(f"{name}.{form}", exif=exif.tobytes(), lossless=True)
        return f"{name}.{form}"

    stored = np.array(Image.open(tagged("a", 1)))
    for orientation, upright in (2, stored[:, ::-1]), (6, np.rot90(stored, -1)), (7, np.rot90(stored[::-1])):
        difference(f"a.{form}", tagged("b", orientation))
        kiln("diff", save("upright.png", upright), f"b.{form}")


@pytest.mark.parametrize("form", ["png", "webp", "jpg"])
def test_a_colour_profile_counts_unless_it_is_srgb(form):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    for name, profile in ("plain", None), ("srgb", srgb), ("swapped", swapped):
        Image.fromarray(NOISE).save(f"{name}.{form}", icc_profile=profile, lossless=True)
    kiln("diff", f"plain.{form}", f"srgb.{form}")
    assert "its colour space is ICC profile" in difference(f"plain.{form}", f"swapped.{form}")


def test_a_jpegs_damaged_profile_does_not_stop_it_from_being_read():
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    # The place of the text in each localised tag.
    for at in (at for at in range(len(profile)) if profile.startswith(b"mluc", at)):
        profile[at + 24] = 0x7F
    Image.fromarray(NOISE).save("b.jpg", icc_profile=bytes(profile))
    kiln("diff", save("a.jpg", NOISE), "b.jpg")


def test_a_pngs_gamma_counts_unless_it_is_the_usual():
    for gamma in 45455, 100_000:
        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"gAMA", struct.pack(">I", gamma))
        Image.fromarray(NOISE).save(f"{gamma}.png", pnginfo=chunks)
    kiln("diff", save("plain.png", NOISE), "45455.png")
    assert "its colour space is gamma 1.00" in difference("plain.png", "100000.png")


def animation(name, second="blue", last_ms=100, loop=0, **options):
    first, *others = (Image.new("RGB", (8, 8), colour) for colour in ("red", second, "green"))
    first.save(name, save_all=True, append_images=others, duration=[100, 100, last_ms], loop=loop, lossless=True,
               **options)
    return name


@pytest.mark.parametrize("form", ["png", "webp", "gif"])
def test_no_change_to_an_animation_passes(form):
    accepted = animation(f"a.{form}")
    assert "the first frame that differs: 64 pixels" in difference(accepted, animation(f"b.{form}", "white"))
    assert "frame 2 stays for 900 ms, and stayed for 100" in difference(accepted, animation(f"b.{form}", last_ms=900))
    assert "and played without end" in difference(accepted, animation(f"b.{form}", loop=2))
    kiln("diff", accepted, animation("same.png", compress_level=0))
    kiln("diff", accepted, f"b.{form}", "--update")


def test_an_animated_pngs_still_picture_counts():
    frames = [Image.new("RGB", (8, 8), colour) for colour in ("red", "green")]
    for still in "black", "white":
        Image.new("RGB", (8, 8), still).save(f"{still}.png", save_all=True, append_images=frames, default_image=True)
    assert "still picture" in difference("black.png", "white.png")


def test_a_splat_maps_colours_count_though_it_is_clear():
    splat = np.dstack([NOISE, np.zeros((16, 32))])
    assert "pixels off" in difference(save("a.png", splat), save("b.png", splat[::-1]))


def test_weights_count_under_zero_alpha():
    rock, fourth = NOISE[..., 0], np.where(NOISE[..., 1] > 240, NOISE[..., 2] // 2, 0)
    splat = np.dstack([rock // 2, 255 - rock // 2 - fourth, 0 * rock, fourth])
    # The second of two maps holds only a part of the weight.
    partial = splat * (np.arange(32) < 8)[:, None]
    for accepted in splat, partial, np.full((16, 32, 4), [255, 0, 0, 0]):
        swapped = np.where(accepted[..., 3:] == 0, accepted[..., [1, 0, 2, 3]], accepted)
        assert "pixels off" in difference(save("a.png", accepted), save("b.png", swapped))
        assert "pixels off" in difference("a.png", save("wiped.png", accepted * (accepted[..., 3:] > 0)))


def test_colours_count_where_only_black_shows():
    for name, colours in ("a", NOISE), ("b", 255 - NOISE):
        save(f"{name}.png", np.vstack([np.dstack([colours, np.zeros((16, 32))]), np.full((1, 32, 4), [0, 0, 0, 255])]))
    assert "512 pixels off" in difference("a.png", "b.png")


@pytest.mark.parametrize("shown, first, second", [
    ((200, 90, 40, 255), NOISE, 255 - NOISE), ((255, 0, 0, 255), (255, 0, 0), (0, 255, 0)),
    ((30, 30, 30, 60), NOISE // 8, NOISE // 9), ((0, 0, 0, 128), (0, 0, 0), (255, 255, 255)),
    ((0, 0, 0, 0), (0, 0, 0), NOISE)])
def test_a_sprites_bleed_and_matte_do_not_count(shown, first, second):
    for name, hidden in ("a", first), ("b", second):
        sprite = np.zeros((16, 32, 4))
        sprite[..., :3], sprite[4:12, 8:24] = hidden, shown
        save(f"{name}.png", sprite)
    kiln("diff", "a.png", "b.png")


def test_a_lone_carriage_return_ends_a_line():
    assert "first line that differs" in difference(write("a.txt", "ab\n"), write("b.txt", "a\rb\n"))
    kiln("diff", write("a.txt", "a\nb\n"), "b.txt")


@pytest.mark.parametrize("channels", [3, 4])
def test_every_filter_of_a_png_is_undone(channels):
    """Noise is given as the filtered rows, and Pillow says what picture that is."""
    rows = np.random.default_rng(1).integers(0, 256, (40, 1 + 37 * channels), np.uint8)
    rows[20:] //= 100
    for first in range(5):
        rows[:, 0] = (first + 2 * np.arange(40)) % 5
        packed = zlib.compress(rows.tobytes())
        with open("noise.png", "wb") as file:
            file.write(b"\x89PNG\r\n\x1a\n")
            for kind, data in [(b"IHDR", struct.pack(">2I5B", 37, 40, 8, 4 * channels - 10, 0, 0, 0)),
                               (b"IDAT", packed[:99]), (b"IDAT", packed[99:]), (b"IEND", b"")]:
                PngImagePlugin.putchunk(file, kind, data)
        Image.open("noise.png").save("noise.webp", lossless=True, exact=True)
        kiln("diff", "noise.png", "noise.webp")
