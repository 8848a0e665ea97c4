"""The size on the ground, and the units, of the elevation models that `kiln terrain` imports."""

import numpy as np
import pytest

from harness import report
from heightmaps import UNTOUCHED, build, geo_keys, write_ascii, write_tiff

SURVEY_FOOT = 1200 / 3937
WGS84 = ('GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],'
         'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]')
WEB_MERCATOR = (f'PROJCS["WGS_1984_Web_Mercator_Auxiliary_Sphere",{WGS84},PROJECTION["Mercator_Auxiliary_Sphere"],'
                'PARAMETER["False_Easting",0],PARAMETER["False_Northing",0],PARAMETER["Central_Meridian",0],'
                'PARAMETER["Standard_Parallel_1",0],PARAMETER["Auxiliary_Sphere_Type",0],UNIT["Meter",1]]')
# The northing of 60 degrees in that projection, and how many of its metres make a degree at the equator.
MERCATOR_60 = 6378137 * np.log(np.tan(np.radians(75)))
MERCATOR_DEGREE = 6378137 * np.pi / 180


def degree(latitude):
    """A degree of longitude and one of latitude, in metres, by the series that navigators use."""
    def cos(times):
        return np.cos(times * np.radians(latitude))
    return np.array([111412.84 * cos(1) - 93.5 * cos(3), 111132.92 - 559.82 * cos(2) + 1.175 * cos(4)])


def slope(cell, rows=48, columns=80):
    """Land that rises by 1 in 20 to the east and 1 in 50 to the south, on cells of this size in metres."""
    return np.add.outer(np.arange(rows) * cell[1] / 50, np.arange(columns) * cell[0] / 20).astype("f4")


def placed(centre, step, shape=(48, 80), z_scale=0, z_offset=0):
    corner = centre[0] - step[0] * shape[1] / 2, centre[1] + step[1] * shape[0] / 2
    return {33550: np.array([*step, z_scale], "f8"), 33922: np.array([0, 0, 0, *corner, z_offset], "f8")}


def imported(folder, name, side=64, status=0, top=700, **world):
    manifest = {"vertices_per_side": side, "source": {"path": name}, "elevation_m": {"min": 0, "max": top}}
    return build(folder, UNTOUCHED | manifest | world, status=status)


def assert_true_to_the_ground(land, cell, shape=(48, 80)):
    """The slopes are those of `slope`, and the world is the ground's shorter side, less one cell or quad."""
    quad, metres = land.description()["quad_cm"] / 100, land.metres()
    width = land.description()["width_m"]
    assert (metres[:, -1] - metres[:, 0]).mean() / width == pytest.approx(1 / 20, rel=0.002)
    assert (metres[-1] - metres[0]).mean() / width == pytest.approx(1 / 50, rel=0.002)
    ground = min((count * size - max(size, quad)) for count, size in zip(shape[::-1], cell))
    assert width == pytest.approx(ground, rel=0.0005)


@pytest.mark.parametrize("keys, centre, step, cell", [
    ({1024: 1, 3072: 32611}, (500_000, 4e6), (30, 30), (30, 30)),
    ({1024: 1, 3072: 32611}, (500_000, 4e6), (15, 40), (15, 40)),
    ({1024: 1}, (500_000, 4e6), (15, 40), (15, 40)),
    # A projection that cannot be used leaves the map's own metres.
    ({1024: 1, 2048: 4326, 3072: 32767, 3075: 1, 3082: 1e300, 3083: 1e300}, (500_000, 4e6), (15, 40), (15, 40)),
    # The unit of heights says nothing of the ground's, and a system's code says it without a key.
    ({1024: 1, 3072: 2227, 4096: 5703}, (6e6, 2e6), (100, 100), (100 * SURVEY_FOOT,) * 2),
    ({1024: 1, 3072: 32611, 3076: 9002, 4099: 9001}, (1.6e6, 1.3e7), (100, 100), (30.48, 30.48)),
    ({1024: 2, 2048: 4326}, (10, 60), (1 / 3600,) * 2, degree(60) / 3600),
    ({1024: 2, 2048: 4326}, (180, -35), (1 / 1200,) * 2, degree(35) / 1200),
    ({}, (10, 60), (1 / 3600,) * 2, degree(60) / 3600),
    ({1024: 1, 3072: 3857}, (1e6, MERCATOR_60), (60, 60), degree(60) * [60, 30] / MERCATOR_DEGREE),
    ({1024: 32767, 3073: "ESRI PE String = " + WEB_MERCATOR}, (1e6, MERCATOR_60), (60, 60),
     degree(60) * [60, 30] / MERCATOR_DEGREE),
    # An equirectangular map of a sphere, spelled out key by key, is half as wide at 60 degrees.
    ({1024: 1, 2048: 32767, 2057: 3396190.0, 2058: 3396190.0, 3072: 32767, 3074: 32767, 3075: 17, 3076: 9001},
     (0, 3396190 * np.pi / 3), (40, 40), (20, 40))])
def test_a_geotiff_keeps_its_slopes_and_its_width(tmp_path, keys, centre, step, cell):
    write_tiff(tmp_path / "a.tif", slope(cell), geo_keys(keys) | placed(centre, step))
    land = imported(tmp_path, "a.tif")
    assert land.codes == []
    assert_true_to_the_ground(land, cell)


@pytest.mark.parametrize("side, engine", [(15, "unreal"), (128, "unreal"), (100, "unity")])
def test_slopes_are_true_at_any_resolution(tmp_path, side, engine):
    write_tiff(tmp_path / "a.tif", slope((15, 40)), placed((5e5, 4e6), (15, 40)))
    manifest = {"vertices_per_side": side, "source": {"path": "a.tif"}, "elevation_m": {"min": 0, "max": 200}}
    assert_true_to_the_ground(build(tmp_path, UNTOUCHED | manifest, "--engine", engine), (15, 40))


def test_a_given_quad_is_kept_and_the_land_still_is_not_stretched(tmp_path):
    write_tiff(tmp_path / "a.tif", slope((15, 40)), placed((5e5, 4e6), (15, 40)))
    natural = imported(tmp_path, "a.tif").metres()
    land = imported(tmp_path, "a.tif", quad_cm=5000)
    assert land.description()["quad_cm"] == 5000 and np.array_equal(land.metres(), natural)


def test_the_default_spawn_pad_follows_the_grounds_width(tmp_path):
    write_tiff(tmp_path / "a.tif", slope((30, 30), 64, 64), placed((5e5, 4e6), (30, 30), (64, 64)))
    manifest = {"vertices_per_side": 64, "source": {"path": "a.tif"}, "erosion": {"enabled": False}}
    by_default = build(tmp_path, manifest).metres()
    assert np.array_equal(by_default, build(tmp_path, manifest | {"spawn_pad_m": 63 * 30 / 50}).metres())
    assert not np.array_equal(by_default, build(tmp_path, manifest | {"spawn_pad_m": 63 * 3.5 / 50}).metres())


def test_voids_are_filled_among_oblong_cells(tmp_path):
    holed = slope((15, 40))
    holed[20:26, 30:50] = np.nan
    write_tiff(tmp_path / "a.tif", holed, placed((5e5, 4e6), (15, 40)))
    land = imported(tmp_path, "a.tif")
    assert land.codes == ["voids-filled"] and np.abs(np.diff(land.metres(), 2)).max() < 0.2


@pytest.mark.parametrize("keys, unit, applies", [
    ({4096: 5703}, 1, True), ({4096: 6360}, SURVEY_FOOT, True), ({4096: 5703, 4099: 9002}, 0.3048, True),
    ({}, 1, False)])
def test_scale_and_offset_apply_with_a_vertical_datum(tmp_path, keys, unit, applies):
    stored = np.arange(64 * 64, dtype="u2").reshape(64, 64) // 8
    place = placed((5e5, 4e6), (30, 30), (64, 64), z_scale=0.25, z_offset=400)
    write_tiff(tmp_path / "a.tif", stored, geo_keys({1024: 1, 3072: 26910} | keys) | place)
    land = imported(tmp_path, "a.tif")
    assert np.allclose(land.metres(), (stored * 0.25 + 400) * unit if applies else stored, atol=0.01)
    assert land.description()["quad_cm"] == 3000


@pytest.mark.parametrize("east, south", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_a_mirrored_grid_is_put_right(tmp_path, east, south):
    matrix = np.diag([30.0 * east, -30.0 * south, 0, 1]).ravel()
    write_tiff(tmp_path / "a.tif", slope((30, 30))[::south, ::east], {34264: matrix})
    assert_true_to_the_ground(imported(tmp_path, "a.tif"), (30, 30))


@pytest.mark.parametrize("prj, corner, step, cell, unit", [
    (None, (5e5, 4e6), 30, (30, 30), 1), (None, (0, 0), 0.5, (0.5, 0.5), 1),
    (None, (10, 59.98), 1 / 1200, degree(60) / 1200, 1), (WGS84, (10, 59.98), 1 / 1200, degree(60) / 1200, 1),
    (WEB_MERCATOR, (0, MERCATOR_60 - 24 * 60), 60, degree(60) * [60, 30] / MERCATOR_DEGREE, 1),
    ("Projection STATEPLANE\r\nFipszone 403\r\nUnits FEET\r\nZunits FEET\r\nParameters\r\n", (6e6, 2e6), 100,
     (30.48, 30.48), 0.3048)])
def test_an_esri_grid_takes_its_system_from_its_prj_or_its_numbers(tmp_path, prj, corner, step, cell, unit):
    write_ascii(tmp_path / "a.asc", slope(cell) / unit, corner, step)
    if prj:
        (tmp_path / "a.PRJ").write_text(prj)
    land = imported(tmp_path, "a.asc", top=8 * cell[1])
    assert land.codes == []
    assert_true_to_the_ground(land, cell)


def test_a_prj_is_read_wherever_its_grid_is_named(tmp_path):
    write_ascii(tmp_path / "a.asc", slope((30, 30)))
    (tmp_path / "a.prj").write_text("PROJCS[")
    assert imported(tmp_path, "a.asc", status=1).codes == ["bad-heightmap"]
    for path in tmp_path / "World.json", tmp_path:
        assert ".prj" in report("check", path, status=1)["problems"][0]["message"]
    assert imported(tmp_path, str(tmp_path / "a.asc"), status=1).codes == ["bad-heightmap"]
    land = build(tmp_path, {"vertices_per_side": 64}, "--source-file", tmp_path / "a.asc", status=1)
    assert land.codes == ["bad-heightmap"]


@pytest.mark.parametrize("name, latitude, shape", [
    ("N60E010.hgt", 60.5, (1201, 1201)), ("s34w071.SRTMGL3.hgt", -33.5, (1201, 1201)),
    ("N70W150.hgt", 70.5, (3601, 1801))])
def test_an_srtm_tile_is_placed_by_its_name(tmp_path, name, latitude, shape):
    cell = degree(latitude) / (np.array(shape[::-1]) - 1)
    slope(cell, *shape).round().astype(">i2").tofile(tmp_path / name)
    land = imported(tmp_path, name, top=8000)
    assert land.codes == []
    assert_true_to_the_ground(land, cell, shape)


def test_a_renamed_srtm_tile_is_pointed_out(tmp_path):
    np.zeros((1201, 1201), ">i2").tofile(tmp_path / "alps.hgt")
    assert imported(tmp_path, "alps.hgt").codes == ["distorted-source"]


@pytest.mark.parametrize("tags, code, words", [
    (geo_keys({1024: 2, 2048: 4326}) | placed((5e5, 4e6), (30, 30)), "bad-heightmap", "not on the globe"),
    (geo_keys({1024: 1, 3072: 1234}) | placed((5e5, 4e6), (30, 30)), "bad-heightmap", "PROJ does not know"),
    ({34264: np.array([30, 30, 0, 0, 0, -30, 0, 0, *[0] * 7, 1], "f8")}, "bad-heightmap", "meet at 45 degrees"),
    (placed((5e5, 4e6), (np.nan, 30)), "bad-heightmap", "cell size"),
    (placed((5e5, 4e6), (5e4, 5e4)), "out-of-range", "give quad_cm")])
def test_ground_that_cannot_be_laid_out_is_refused(tmp_path, tags, code, words):
    write_tiff(tmp_path / "a.tif", slope((30, 30)), tags)
    [problem] = imported(tmp_path, "a.tif", status=1).result["problems"]
    assert problem["code"] == code and words in problem["message"]
