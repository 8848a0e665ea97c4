"""Heightmaps that `kiln terrain` imports."""

import json

import numpy as np
import pytest
from PIL import Image, TiffImagePlugin

from harness import SHARED, needs_corpus, report
from heightmaps import UNTOUCHED, Landscape, build, write_ascii, write_exr, write_png, write_tiff

LEVELS = np.random.default_rng(1).integers(0, 65536, (64, 64)).astype("u2")
METRES = (LEVELS // 40).astype("i2") - 300
STEP = 2560 / 65535
PROJECTED = {34735: np.array([1, 1, 0, 1, 1024, 0, 1, 1], "u2"), 33550: np.array([30, 30, 0], "f8")}


def imported(folder, path, side=64, world=(), status=0, **source):
    manifest = UNTOUCHED | {"vertices_per_side": side, "source": {"kind": "file", "path": str(path), **source}}
    return build(folder, manifest | dict(world), status=status)


@pytest.mark.parametrize("name, write", [
    ("a.png", write_png), ("a.R16", lambda path, levels: levels.tofile(path)), ("a.tif", write_tiff)])
def test_a_16_bit_square_comes_back_unchanged(tmp_path, name, write):
    write(tmp_path / name, LEVELS)
    land = imported(tmp_path, name, elevation_m={"min": -512, "max": 2048})
    assert land.codes == [] and np.array_equal(land.picture("Height"), LEVELS)


def test_8_bits_are_widened_and_a_missing_range_is_the_worlds_with_a_warning(tmp_path):
    write_png(tmp_path / "a.png", np.dstack([LEVELS >> 8] * 3).astype("u1"))
    land = imported(tmp_path, "a.png")
    assert land.codes == ["assumed-elevation"] and np.array_equal(land.picture("Height"), (LEVELS >> 8) * 257)


@pytest.mark.parametrize("name, write", [
    ("signed.tif", write_tiff),
    ("big-endian.tif", lambda path, metres: write_tiff(path, metres.astype("f8"), order=">")),
    ("packed.tif", lambda path, metres: Image.fromarray(metres.astype("f4")).save(path, compression="tiff_lzw")),
    ("scaled.tif", lambda path, metres: write_tiff(path, (10 * (metres + 300)).astype("u2"), {
        42112: '<GDALMetadata><Item name="OFFSET" sample="0" role="offset">-300</Item>'
               '<Item name="SCALE" sample="0" role="scale">0.1</Item></GDALMetadata>'})),
    ("feet.tif", lambda path, metres: write_tiff(path, (metres / 0.3048).astype("f4"), {
        34735: np.array([1, 1, 0, 1, 4099, 0, 1, 9002], "u2")})),
    ("navd88-feet.tif", lambda path, metres: write_tiff(path, (metres * 3.280833).astype("f4"), {
        34735: np.array([1, 1, 1, 1, 4096, 0, 1, 6360], "u2")})),
    ("south-up.tif", lambda path, metres: write_tiff(path, metres[::-1], {34264: np.eye(4).ravel()})),
    ("a.exr", write_exr), ("a.asc", write_ascii),
    ("a.hgt", lambda path, metres: metres.astype(">i2").tofile(path)),
    ("a.r32", lambda path, metres: metres.astype("<f4").tofile(path))])
def test_a_signed_or_float_source_is_in_metres(tmp_path, name, write):
    write(tmp_path / name, METRES)
    land = imported(tmp_path, name)
    assert land.codes == [] and np.abs(land.metres() - METRES).max() < 0.51 * STEP


def test_a_range_applies_only_where_the_file_holds_no_metres(tmp_path):
    given = {"min": 100, "max": 1100}
    write_exr(tmp_path / "shares.exr", LEVELS / 65535)
    assert np.allclose(imported(tmp_path, "shares.exr", elevation_m=given).metres(), 100 + LEVELS / 65.535, atol=STEP)
    assert imported(tmp_path, "shares.exr").codes == ["assumed-elevation"]
    write_tiff(tmp_path / "unsigned.tif", LEVELS // 40, PROJECTED)
    assert np.allclose(imported(tmp_path, "unsigned.tif").metres(), LEVELS // 40, atol=STEP)
    write_tiff(tmp_path / "signed.tif", METRES)
    land = imported(tmp_path, "signed.tif", elevation_m=given)
    assert land.codes == ["unused-elevation"] and np.allclose(land.metres(), METRES, atol=STEP)


@pytest.mark.parametrize("shape", [(64, 91), (91, 64)])
def test_a_raw_oblong_is_flipped_and_then_cropped_to_its_centre(tmp_path, shape):
    levels = np.random.default_rng(2).integers(0, 65536, shape).astype("<u2")
    levels.tofile(tmp_path / "a.raw")
    top, left = (np.array(shape) - 64) // 2
    land = imported(tmp_path, "a.raw", width=shape[1], flip_y=True)
    assert np.array_equal(land.picture("Height"), levels[::-1][top:top + 64, left:left + 64])


def test_shrinking_averages_and_enlarging_interpolates(tmp_path):
    write_tiff(tmp_path / "a.tif", METRES)
    # 64 to 24 is the mean of 8x8 blocks of a map three times as fine.
    means = METRES.repeat(3, 0).repeat(3, 1).reshape(24, 8, 24, 8).mean((1, 3))
    assert np.allclose(imported(tmp_path, "a.tif", side=24).metres(), means, atol=STEP)
    large = imported(tmp_path, "a.tif", side=127).metres()
    assert np.allclose(large[::2, ::2], METRES, atol=STEP)
    assert np.allclose(large[::2, 1::2], (METRES[:, 1:] + METRES[:, :-1]) / 2, atol=STEP)


def test_smoothing_spreads_a_spike_and_spares_a_slope(tmp_path):
    slope = np.add.outer(np.arange(64) * 3, np.arange(64) * 5).astype("f4")
    spike = np.zeros((64, 64), "f4")
    spike[30, 40] = 256
    write_tiff(tmp_path / "a.tif", slope + spike)
    spike[28:33, 38:43] = np.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1])
    assert np.allclose(imported(tmp_path, "a.tif", smooth_passes=2).metres(), slope + spike, atol=STEP)


def test_voids_are_spanned_and_reported(tmp_path):
    slope = np.add.outer(np.arange(64) * 3, np.arange(64) * 5).astype("f4")
    holed = slope.copy()
    holed[10:40, 20:50], holed[50, 5], holed[55, 60] = -500, np.nan, -3e38
    write_tiff(tmp_path / "a.tif", holed, {42113: "-500"})
    land = imported(tmp_path, "a.tif")
    assert land.codes == ["voids-filled"] and "902 of" in land.result["problems"][0]["message"]
    assert np.abs(land.metres() - slope).max() < 1


def write_masked_tiff(path, metres, known):
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:
        for picture, kind in (Image.fromarray(metres), 0), (Image.fromarray(known), 4):
            picture.save(file, "TIFF", tiffinfo={254: kind})
            file.newFrame()


@pytest.mark.parametrize("write", [
    write_masked_tiff,
    lambda path, metres, known: write_tiff(path, np.dstack([metres, np.float32(255) * known]),
                                           {338: np.array([2], "u2")})])
def test_clear_texels_are_voids(tmp_path, write):
    known = np.ones((64, 64), bool)
    known[9:12, 30:37] = False
    write(tmp_path / "a.tif", np.float32(700) * known, known)
    land = imported(tmp_path, "a.tif")
    assert land.codes == ["voids-filled"] and np.allclose(land.metres(), 700, atol=STEP)


@pytest.mark.parametrize("tags, world, metres, code", [
    (PROJECTED, {"quad_cm": 350}, 5, "distorted-source"), ({}, {"spawn_pad_m": 9}, -5, "under-the-sea"),
    ({34735: np.array([1, 1, 0, 1, 3076, 0, 1, 9003], "u2")}, {}, 5, "assumed-elevation")])
def test_a_likely_misreading_is_pointed_out(tmp_path, tags, world, metres, code):
    write_tiff(tmp_path / "a.tif", np.full((64, 64), metres, "f4"), tags)
    assert imported(tmp_path, "a.tif", world=world).codes == [code]


def test_clipping_is_counted(tmp_path):
    write_tiff(tmp_path / "a.tif", METRES)
    land = imported(tmp_path, "a.tif", world={"elevation_m": {"min": 0, "max": 1000}})
    assert land.codes == ["heights-clipped"]
    assert f" {((METRES < 0) | (METRES > 1000)).sum()} of " in land.result["problems"][0]["message"]
    assert np.allclose(land.metres(), METRES.clip(0, 1000), atol=STEP)


def cut_short(write):
    def write_half(path):
        write(path, LEVELS)
        path.write_bytes(path.read_bytes()[:path.stat().st_size // 2 + 1])
    return write_half


@pytest.mark.parametrize("name, write", [
    ("a.png", cut_short(write_png)), ("a.tif", cut_short(write_tiff)), ("a.exr", cut_short(write_exr)),
    ("a.asc", cut_short(write_ascii)), ("a.r16", lambda path: LEVELS.ravel()[:-1].tofile(path)),
    ("colour.png", lambda path: Image.new("RGB", (8, 8), (40, 120, 60)).save(path)),
    ("voids.tif", lambda path: write_tiff(path, np.full((8, 8), np.nan, "f4"))),
    ("a.jpg", lambda path: Image.new("L", (8, 8)).save(path)), ("empty.raw", lambda path: path.touch())])
def test_a_bad_source_is_refused_by_name_and_nothing_is_written(tmp_path, name, write):
    write(tmp_path / name)
    land = imported(tmp_path, name, status=1)
    assert [(each["code"], each["file"]) for each in land.result["problems"]] == [
        ("bad-heightmap", str(tmp_path / name))]
    assert not land.folder.exists()


def test_paths_resolve_from_the_manifest_and_then_from_the_working_folder(tmp_path):
    def height(path, *arguments, status=0):
        manifest = UNTOUCHED | {"vertices_per_side": 8, "source": {"kind": "file", "path": path}}
        (project / "World/World.json").write_text(json.dumps(manifest))
        land = Landscape(project / "out", report("terrain", "World/World.json", "-o", "out", *arguments, cwd=project,
                                                 status=status))
        return land.codes if status else round(land.metres().mean())

    project = tmp_path / "a/b/project"
    for metres, path in enumerate(["World/Sources/both.tif", "Sources/both.tif", "Sources/Öne ône.tif",
                                   "../../../far.tif"], start=2):
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        write_tiff(project / path, np.full((8, 8), metres, "i2"))
    assert height("Sources/both.tif") == 2
    assert height(str(project / "Sources/both.tif")) == 3
    assert height("sources\\Öne ône.TIF") == 4
    assert height("Sources/both.tif", "--source-file", tmp_path / "far.tif") == 5
    assert height(str(tmp_path / "far.tif"), status=1) == ["unreadable-file"]
    assert height(str(tmp_path / "far.tif"), "--root", tmp_path) == 5
    assert height("absent.tif", status=1) == ["missing-file"]


def test_flags_replace_the_source(tmp_path):
    write_png(tmp_path / "a.png", LEVELS)
    land = build(tmp_path, UNTOUCHED | {"vertices_per_side": 64, "source": {"kind": "noise"}},
                 "--source-file", tmp_path / "a.png", "--source-elevation", "-100", "900")
    assert land.codes == [] and np.allclose(land.metres(), LEVELS / 65.535 - 100, atol=STEP)


def with_pillow(path):
    return np.array(Image.open(path), float)


@needs_corpus
@pytest.mark.parametrize("name, read, source", [
    ("bigtujunga_srtm30.tif", with_pillow, {}),
    ("bigtujunga_16bit.png", lambda path: with_pillow(path) / 65535 * 2400, {"elevation_m": {"min": 0, "max": 2400}})])
def test_real_elevation_models(tmp_path, name, read, source):
    metres = read(SHARED / "corpus/dem" / name)
    side = min(metres.shape)
    metres = metres[:, (metres.shape[1] - side) // 2:][:, :side]
    (tmp_path / name).write_bytes((SHARED / "corpus/dem" / name).read_bytes())
    land = imported(tmp_path, name, side, {"elevation_m": {"min": 0, "max": 3500}}, **source)
    assert np.abs(land.metres() - metres).max() < 0.03 and "voids-filled" not in land.codes


def between(values, places):
    """Interpolates each row at these places."""
    return np.array([np.interp(places, np.arange(len(row)), row) for row in values])


# The second's cells are three seconds of arc, at 40.15 degrees north.
@needs_corpus
@pytest.mark.parametrize("name, read, cell", [
    ("st_helens_nodata.tif", with_pillow, (150.92308, 216)),
    ("front_range_srtm90.asc", lambda path: np.loadtxt(path, skiprows=6), (71.00495, 92.53127))])
def test_real_elevation_models_with_oblong_cells(tmp_path, name, read, cell):
    metres = read(SHARED / "corpus/dem" / name)
    metres[metres == -32767] = np.nan
    (tmp_path / name).write_bytes((SHARED / "corpus/dem" / name).read_bytes())
    land = imported(tmp_path, name, 256, {"elevation_m": {"min": 0, "max": 3500}})
    width = min((count - 1) * size for count, size in zip(metres.shape[::-1], cell))
    assert land.description()["width_m"] == pytest.approx(width, abs=0.1)
    assert np.nanmin(metres) - 0.03 <= land.metres().min() and land.metres().max() <= np.nanmax(metres) + 0.03
    assert ("voids-filled" in land.codes) == ("nodata" in name)
    for size in cell:
        # The square is centred on the whole cells that it touches.
        touched = int(np.ceil(round(width / size, 4))) + 1
        middle = (metres.shape[1] - touched) // 2 + (touched - 1) / 2
        metres = between(metres, middle + np.linspace(-width, width, 256) / 2 / size).T
    assert np.nanmax(np.abs(land.metres() - metres)) < 0.1
