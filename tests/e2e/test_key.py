"""`kiln key`."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from films import picture
from flipbooks import findings, save, write
from harness import SHARED, contents, kiln, needs_corpus, report
from sprites import codes

PAINTINGS = SHARED / "corpus/paintings"
PAINT = [90, 150, 70]


def pinkness(cut):
    return (np.minimum(cut[..., 0], cut[..., 2]) - cut[..., 1])[cut[..., 3] > 0].max()


def disc(backdrop=(255, 0, 255), paint=PAINT):
    """Returns it on its backdrop, and its alpha, which is clear for 32 pixels all round."""
    y, x = np.mgrid[:128, :128] + 0.5
    alpha = np.clip(32.25 - np.hypot(x - 64, y - 64), 0, 1)[..., None]
    return np.round(alpha * paint + (1 - alpha) * backdrop), alpha[..., 0] * 255


def key(source, *flags):
    assert not report("key", source, "-o", "out", *flags)["problems"]
    return picture(f"out/{Path(source).stem}.png").astype(int)


@pytest.mark.parametrize("backdrop, paint", [((255, 0, 255), PAINT), ((236, 28, 222), PAINT),
                                             ((10, 240, 20), (180, 90, 60)), ((255, 255, 255), (60, 70, 120))])
def test_a_measured_backdrop_becomes_alpha_and_leaves_no_rim(backdrop, paint):
    flat, alpha = disc(backdrop, paint)
    cut = key(save("a.png", flat), "--no-trim")
    assert abs(cut[..., 3] - alpha).max() <= 10 and (cut[alpha == 0][:, 3] == 0).all()
    assert abs(cut[..., :3] - paint).max() <= 6


@pytest.mark.parametrize("name", ["a.jpg", "a.webp"])
def test_a_noisy_backdrop_is_all_cut_away(name):
    flat, alpha = disc((245, 12, 238))
    cut = key(save(name, np.clip(flat + np.random.default_rng(1).normal(0, 3, flat.shape), 0, 255)))
    assert 63 <= min(cut.shape[:2]) <= max(cut.shape[:2]) <= 70 and pinkness(cut) <= 20
    assert cut[..., 3].sum() == pytest.approx(alpha.sum(), rel=0.04)


def test_trimming_and_halving_keep_the_paints_colour():
    source = save("a.png", disc()[0])
    assert key(source).shape == (64, 64, 4)
    small = key(source, "--max-size", 20)
    assert small.shape == (16, 16, 4) and abs(small[..., :3] - PAINT).max() <= 3
    assert small[..., 3].mean() == pytest.approx(255 * np.pi / 4, abs=4)


def test_ground_goes_a_tenth_of_the_way_to_its_mean():
    tile = np.random.default_rng(0).integers(0, [256, 100, 30], (32, 48, 3))
    calm = key(save("tile.png", tile), "--ground")
    assert abs(calm[..., :3] - (0.9 * tile + 0.1 * tile.mean(axis=(0, 1)))).max() <= 0.51 and calm[..., 3].min() == 255


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_turned_upright(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(np.uint8(np.kron([[0, 50, 100], [150, 200, 250]], np.ones((8, 8))))).save("a.jpg", exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open("a.jpg")))
    assert abs(key("a.jpg", "--ground")[..., 0] - (0.9 * upright + 12.5)).max() < 3


def test_a_faint_speck_does_not_spoil_the_trim():
    flat = disc()[0]
    flat[5, 5] = [245, 8, 245]
    assert max(key(save("a.png", flat)).shape) <= 68


@pytest.mark.parametrize("paint", [PAINT, [150, 60, 190]])
def test_solid_paint_of_the_keys_hue_is_kept_unless_all_is_despilled(paint):
    flat, alpha = disc(paint=paint)
    flat[50:78, 50:78] = [150, 80, 170]
    expected = np.full((128, 128, 3), paint)
    expected[50:78, 50:78] = [150, 80, 170]
    for flags in [], ["--keep-hue"]:
        cut = key(save("a.png", flat), "--no-trim", *flags)
        assert cut[64, 64].tolist() == [150, 80, 170, 255] and abs(cut[..., 3] - alpha).max() <= 10
        assert abs(cut[..., :3] - expected)[alpha > 0].max() <= 6
    assert codes(report("key", "a.png", "--despill-all", "-o", "out")) == ["key-in-subject"]
    assert pinkness(picture("out/a.png").astype(int)) <= 12
    kiln("key", "a.png", "--despill-all", "--keep-hue", "-o", "out", status=2)


def house(roof, blur=0):
    """On magenta, with a door of the roof's paint. Shrinking it leaves ringing at each edge."""
    drawn = Image.new("RGB", (512, 512), "#f0f")
    pen = ImageDraw.Draw(drawn)
    pen.rectangle([100, 240, 412, 450], (200, 180, 130))
    pen.polygon([(60, 240), (452, 240), (256, 40)], roof)
    pen.rectangle([212, 300, 300, 390], roof)
    return np.asarray(drawn.resize((256, 256), Image.LANCZOS).filter(ImageFilter.GaussianBlur(blur)))


@pytest.mark.parametrize("roof", [(150, 20, 150), (170, 90, 250), (255, 105, 180)])
def test_a_roof_and_a_door_of_any_such_paint_are_kept(roof):
    cut = key(save("a.png", house(roof)), "--no-trim")
    assert cut[80, 128].tolist() == cut[172, 128].tolist() == [*roof, 255]


def test_a_soft_edge_does_not_carry_a_roofs_hue_round_the_walls():
    kiln("key", save("a.png", house((130, 50, 170), blur=2)), "--no-trim", "-o", "out")
    cut = picture("out/a.png").astype(int)
    assert cut[80, 128].tolist() == [130, 50, 170, 255]
    assert pinkness(cut[140:, :90]) <= 20 and 60 < cut[180, 49, 3] < 160


def test_what_the_backdrop_shows_through_is_not_taken_for_paint():
    flat = disc()[0]
    # A gap between leaves, a shadow that fades from seven tenths, and an orange flame of half strength.
    flat[60:63, 60:63] = np.mean([PAINT, [255, 0, 255]], axis=0)
    y, x = np.mgrid[:128, :256]
    shadow = np.clip(0.7 - np.hypot(x - 64, y - 64) / 80, 0, 1)
    beside = (1 - shadow[..., None]) * [255, 0, 255]
    beside[40:90, 180:220] = [255, 85, 150]
    report("key", save("a.png", np.hstack([flat, beside])), "--no-trim", "-o", "out")
    cut = picture("out/a.png").astype(int)
    assert pinkness(cut) <= 20 and abs(cut[:, 128:256, 3] - 255 * shadow[:, :128]).max() <= 10


def test_each_faulty_picture_is_named_and_the_rest_are_cut():
    save("in/good.png", disc()[0])
    save("in/photo.png", np.random.default_rng(0).integers(0, 200, (64, 64, 1)) * [1, 1, 0])
    save("in/blank.png", np.full((8, 8, 3), [255, 0, 255]))
    save("in/cut.png", np.dstack(disc()))
    write("in/text.png", "words")
    assert [each[:2] for each in findings(report("key", "in", "-o", "out", status=1))] == [
        ("already-cut", "cut.png"), ("bad-picture", "text.png"), ("no-backdrop", "photo.png"),
        ("nothing-visible", "blank.png")]
    assert sorted(contents("out")) == ["cut.png", "good.png"]
    assert codes(report("key", "in/good.png", "--key", "green", "-o", "out", status=1)) == ["no-backdrop"]


def test_nothing_is_written_over_by_mistake():
    save("a.png", disc()[0])
    save("A.jpg", disc()[0])
    assert codes(report("key", "a.png", "A.jpg", "-o", "out", status=1)) == ["duplicate-output"]
    assert "written over" in kiln("key", "a.png", "-o", ".", status=2).stderr


@needs_corpus
@pytest.mark.parametrize("name", ["house.png", "flower_bush_3.png", "house.jpg", "house.webp"])
def test_real_paintings_get_their_alpha_back(name):
    source = PAINTINGS / "glitch-on-magenta" / name
    original = np.asarray(Image.open(PAINTINGS / "glitch" / f"{source.stem}.png").convert("RGBA"), int)
    alpha = np.pad(original[..., 3], 32)
    cut = key(source, "--no-trim")
    errors = abs(cut[..., 3] - alpha)
    assert pinkness(cut) <= 20
    if name.endswith(".png"):
        assert errors.mean() <= 3 and errors[(alpha > 0) & (alpha < 255)].mean() <= 30


@needs_corpus
def test_real_paintings_with_shadows_and_flames_show_no_pink():
    for source in (PAINTINGS / "glitch").glob("*.png"):
        original = ImageOps.expand(Image.open(source).convert("RGBA"), 32)
        save(f"in/{source.name}", np.asarray(Image.alpha_composite(Image.new("RGBA", original.size, "#f0f"), original)))
    files = report("key", "in", "-o", "out")["files"]
    assert len(files) == 9 and max(pinkness(picture(f"out/{file}").astype(int)) for file in files) <= 20


@pytest.mark.parametrize("paint, fade", [(PAINT, 12), ((232, 232, 232), 120)])
def test_a_soft_shadow_on_white_becomes_black_and_pale_paint_stays(paint, fade):
    y, x = np.mgrid[:320, :448] + 0.5
    shadow = 0.2 * np.clip((150 - np.hypot(x - 288, y - 160)) / fade, 0, 1)
    flat = np.full((320, 448, 3), 255.0) * (1 - shadow[..., None])
    flat[:128, :128], alpha = disc((255, 255, 255), paint)
    kiln("key", save("a.png", np.round(flat)), "-o", "out", "--no-trim")
    cut = picture("out/a.png").astype(int)
    assert (cut[:128, :128][alpha == 255] == [*paint, 255]).all()
    assert abs(cut[:, 128:, 3] - 255 * shadow[:, 128:]).max() <= 5 and cut[160, 288, :3].max() == 0


def test_grey_that_fades_from_a_white_highlight_is_no_shadow():
    y, x = np.mgrid[:128, :128] + 0.5
    radius = np.hypot(x - 64, y - 64)
    ball = np.where(radius < 40, 255 - 2 * radius, 255).round()
    assert (key(save("a.png", np.dstack([ball] * 3)), "--no-trim")[(radius > 12) & (radius < 38), 3] == 255).all()
