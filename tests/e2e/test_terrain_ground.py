"""The size on the ground, and the units, of the elevation models that `kiln terrain` imports."""

import numpy as np
import pytest

from harness import report
from heightmaps import UNTOUCHED, build, geo_keys, write_ascii, write_png, write_tiff

SURVEY_FOOT = 1200 / 3937
WGS84 = ('GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],'
         'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]')
WEB_MERCATOR = (f'PROJCS["WGS_1984_Web_Mercator_Auxiliary_Sphere",{WGS84},PROJECTION["Mercator_Auxiliary_Sphere"],'
                'PARAMETER["False_Easting",0],PARAMETER["False_Northing",0],PARAMETER["Central_Meridian",0],'
                'PARAMETER["Standard_Parallel_1",0],PARAMETER["Auxiliary_Sphere_Type",0],UNIT["Meter",1]]')
UTM = (f'PROJCS["WGS_1984_UTM_Zone_11N",{WGS84},PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000],'
       'PARAMETER["Central_Meridian",-117],PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1]]')
STORED = np.add.outer(np.arange(64), 2 * np.arange(64)).astype("u2")
SCALE_TAG = ("<GDALMetadata><Item sample='1' role='scale'>7</Item>"
             "<Item role='scale' name='SCALE' sample='0'>3</Item></GDALMetadata>")
# The northing of 60 degrees in Web Mercator, and how many of its metres make a degree at the equator.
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


def write_aux_xml(source, band="", dataset=""):
    source.with_name(source.name + ".aux.xml").write_text(
        f'<PAMDataset>{dataset}<PAMRasterBand band="1">{band}</PAMRasterBand>'
        '<PAMRasterBand band="2"><Scale>7</Scale></PAMRasterBand></PAMDataset>')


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


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("east, south", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_a_mirrored_or_turned_grid_is_put_north_up(tmp_path, east, south, transposed):
    stored, matrix = slope((15, 40))[::south, ::east], np.diag([15.0 * east, -40.0 * south, 0, 1])
    if transposed:
        stored, matrix = stored.T, matrix[:, [1, 0, 2, 3]]
    write_tiff(tmp_path / "a.tif", stored, {34264: matrix.ravel()})
    land = imported(tmp_path, "a.tif")
    assert land.codes == []
    assert_true_to_the_ground(land, (15, 40))


@pytest.mark.parametrize("anticlockwise, words", [(20, "20.0 degrees west"), (60, "30.0 degrees east")])
def test_a_grid_at_another_angle_says_how_far_north_is_off(tmp_path, anticlockwise, words):
    cos, sin = 30 * np.cos(np.radians(anticlockwise)), 30 * np.sin(np.radians(anticlockwise))
    write_tiff(tmp_path / "a.tif", slope((30, 30)), {34264: np.array([cos, sin, 0, 0, sin, -cos, *[0] * 9, 1])})
    [problem] = imported(tmp_path, "a.tif").result["problems"]
    assert problem["code"] == "distorted-source" and words in problem["message"]


def test_control_points_alone_are_pointed_out(tmp_path):
    points = np.array([0, 0, 0, 0, 900, 0, 80, 0, 0, 900, 900, 0, 0, 48, 0, 0, 0, 0], "f8")
    write_tiff(tmp_path / "a.tif", slope((30, 30)), {33922: points})
    [problem] = imported(tmp_path, "a.tif").result["problems"]
    assert problem["code"] == "distorted-source" and "control points" in problem["message"]


@pytest.mark.parametrize("name, world_file", [("a.tif", "a.tfw"), ("a.tiff", "a.tiffw"), ("a.tif", "A.WLD"),
                                              ("a.png", "a.pgw")])
def test_a_world_file_and_a_prj_place_a_picture(tmp_path, name, world_file):
    cell = degree(60) * [60, 30] / MERCATOR_DEGREE
    if name == "a.png":
        write_png(tmp_path / name, (slope(cell) * 100).round().astype("u2"))
        write_aux_xml(tmp_path / name, "<Scale>0.01</Scale>")
    else:
        write_tiff(tmp_path / name, slope(cell))
    (tmp_path / world_file).write_text(f"60\r\n0\r\n0\r\n-60\r\n0\r\n{MERCATOR_60 + 23.5 * 60}\r\n")
    (tmp_path / "a.prj").write_text(WEB_MERCATOR)
    land = imported(tmp_path, name)
    assert land.codes == []
    assert_true_to_the_ground(land, cell)


def test_a_coordinate_system_beside_a_tiff_makes_its_levels_metres(tmp_path):
    write_tiff(tmp_path / "a.tif", STORED)
    (tmp_path / "a.tfw").write_text("30 0 0 -30 500000 4000000")
    assert imported(tmp_path, "a.tif").codes == ["assumed-elevation"]
    (tmp_path / "a.prj").write_text(UTM)
    land = imported(tmp_path, "a.tif")
    assert land.codes == [] and np.allclose(land.metres(), STORED, atol=0.01)


def test_an_aux_xml_overrules_a_geotiffs_place_and_a_world_file_does_not(tmp_path):
    cell = degree(60) * [60, 30] / MERCATOR_DEGREE
    write_tiff(tmp_path / "a.tif", slope(cell), geo_keys({1024: 1, 3072: 32611}) | placed((5e5, 4e6), (5, 5)))
    (tmp_path / "a.tfw").write_text("9 0 0 -9 500000 4000000")
    assert imported(tmp_path, "a.tif", side=48).description()["quad_cm"] == 500
    write_aux_xml(tmp_path / "a.tif", dataset=f"<SRS>{WEB_MERCATOR}</SRS>"
                  f"<GeoTransform> 0, 6.0e+01, 0, {MERCATOR_60 + 24 * 60}, 0, -60</GeoTransform>")
    assert_true_to_the_ground(imported(tmp_path, "a.tif"), cell)


@pytest.mark.parametrize("name, write", [
    ("a.asc", write_ascii), ("a.png", write_png), ("b.png", lambda path, values: write_png(path, values.astype("u1"))),
    ("a.tif", lambda path, values: write_tiff(path, values, {42112: SCALE_TAG}))])
def test_an_aux_xml_gives_scale_offset_unit_and_voids(tmp_path, name, write):
    holed = STORED.copy()
    holed[30, 30] = 255
    write(tmp_path / name, holed)
    write_aux_xml(tmp_path / name, "<Offset>100</Offset><!-- <Scale>9</Scale> --><Scale> 0.5 </Scale>"
                  "<UnitType>ft</UnitType><NoDataValue>2.55E+02</NoDataValue>")
    land = imported(tmp_path, name)
    assert land.codes == ["voids-filled"] and np.allclose(land.metres(), (STORED * 0.5 + 100) * 0.3048, atol=0.02)


def test_gdals_tag_is_read_as_xml(tmp_path):
    write_tiff(tmp_path / "a.tif", STORED, {42112: SCALE_TAG})
    assert np.allclose(imported(tmp_path, "a.tif").metres(), STORED * 3, atol=0.01)


@pytest.mark.parametrize("band, code, words", [
    ("<Scale>", "bad-heightmap", "line 1: mismatched tag"), ("<Scale>half</Scale>", "bad-heightmap", "not a number"),
    ("<a>" * 70, "bad-heightmap", "64 deep"), pytest.param(" " * (17 << 20), "too-large", "16.0 MiB", id="large")])
def test_a_damaged_aux_xml_is_refused(tmp_path, band, code, words):
    write_ascii(tmp_path / "a.asc", STORED)
    write_aux_xml(tmp_path / "a.asc", band)
    [problem] = imported(tmp_path, "a.asc", status=1, quad_cm=3000).result["problems"]
    assert problem["code"] == code and ".aux.xml" in problem["message"] and words in problem["message"]


@pytest.mark.parametrize("name, unit", [("a.tif", 1), ("a.asc", 0.3048)])
def test_depths_are_negated(tmp_path, name, unit):
    if name == "a.tif":
        write_tiff(tmp_path / name, STORED, geo_keys({1024: 1, 3072: 32611, 4096: 5715}) | placed((5e5, 4e6), (30, 30)))
    else:
        write_ascii(tmp_path / name, STORED, (5e5, 4e6))
        (tmp_path / "a.prj").write_text(UTM + ',VERTCS["Chart",VDATUM["Chart"],PARAMETER["Vertical_Shift",0],'
                                        'PARAMETER["Direction",-1],UNIT["Foot",0.3048]]')
    land = imported(tmp_path, name, elevation_m={"min": -200, "max": 0})
    assert np.allclose(land.metres(), STORED * -float(unit), atol=0.01)


@pytest.mark.parametrize("corner, step", [((10, 20), 0.05), ((0, 40), 0.15), ((0, 0), 0.05)])
def test_a_grid_that_suits_degrees_and_metres_must_say_which(tmp_path, corner, step):
    write_ascii(tmp_path / "a.asc", STORED, corner, step)
    [problem] = imported(tmp_path, "a.asc", status=1).result["problems"]
    assert "degrees or in metres" in problem["message"]
    assert imported(tmp_path, "a.asc", quad_cm=100).codes == ["distorted-source"]
    (tmp_path / "a.prj").write_text("Units METERS")
    assert imported(tmp_path, "a.asc").description()["quad_cm"] == pytest.approx(100 * step)
    (tmp_path / "a.prj").write_text("Projection GEOGRAPHIC")
    assert imported(tmp_path, "a.asc", side=128).description()["width_m"] > 300_000


@pytest.mark.parametrize("prj, corner, step, cell, unit", [
    (None, (5e5, 4e6), 30, (30, 30), 1), (None, (0, 0), 0.5, (0.5, 0.5), 1),
    (None, (10, 59.98), 1 / 1200, degree(60) / 1200, 1), (WGS84, (10, 59.98), 1 / 1200, degree(60) / 1200, 1),
    (None, (10, 59.8), 1 / 120, degree(60) / 120, 1),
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
def test_ground_that_cannot_be_laid_out_needs_a_quad(tmp_path, tags, code, words):
    write_tiff(tmp_path / "a.tif", slope((30, 30)), tags)
    [problem] = imported(tmp_path, "a.tif", status=1).result["problems"]
    assert problem["code"] == code and words in problem["message"] and "give quad_cm" in problem["message"]
    land = imported(tmp_path, "a.tif", quad_cm=3000)
    metres = land.metres()
    write_tiff(tmp_path / "plain.tif", slope((30, 30)))
    assert set(land.codes) == {"distorted-source"} and np.array_equal(metres, imported(tmp_path, "plain.tif").metres())


@pytest.mark.parametrize("damaged, words", [("a.prj", "its .prj"), ("a.tfw", "world file")])
def test_a_damaged_prj_or_world_file_needs_a_quad(tmp_path, damaged, words):
    write_tiff(tmp_path / "a.tif", slope((30, 30)))
    (tmp_path / "a.tfw").write_text("30 0 0 -30 500000 4000000")
    (tmp_path / damaged).write_text("junk")
    assert words in imported(tmp_path, "a.tif", status=1).result["problems"][0]["message"]
    assert imported(tmp_path, "a.tif", quad_cm=3000).codes == ["distorted-source"]
