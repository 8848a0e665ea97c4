"""Worlds that a designer directs: features, masks, water, roads, paint and scatter."""

import re

import numpy as np
import pytest
from PIL import Image

from films import picture
from harness import ROOT, report
from heightmaps import build, example, shaped, write_png, write_tiff

DRAFT = {"vertices_per_side": 511, "quad_cm": 1600, "spawn_pad_m": 0}
LAYERS = ["Base_Layer", "Layer_02", "Layer_03"]
EAST = np.tile(np.arange(128.0), (128, 1))


def distance_from(land, place):
    """Each vertex's metres from a place that is given in shares."""
    about = land.description()
    y, x = np.mgrid[0:1:about["vertices_per_side"] * 1j, 0:1:about["vertices_per_side"] * 1j]
    return about["width_m"] * np.hypot(x - place[0], y - place[1])


def grades(points):
    return np.abs(np.diff(points[:, 2])) / np.hypot(*np.diff(points[:, :2], axis=0).T)


def test_the_readmes_brief_is_the_example():
    shown = re.search(r"```json\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert shown in (ROOT / "assets/worlds/brief.json").read_text()


@pytest.mark.parametrize("seed, side", [(7, 2041), (1, 511), (2, 1021), (3, 1021)])
def test_the_brief_holds(tmp_path, seed, side):
    land = build(tmp_path, example("brief"), "--seed", seed, "--vertices", side, "--strict")
    metres, water = land.metres(), land.metres("Water")
    assert np.abs(metres[distance_from(land, [0.25, 0.6]) <= 400] - 180).max() <= 2
    assert abs(metres[:side // 3].max() - 900) < 60 and (metres[distance_from(land, [0.5, 0.95]) < 600] < 0).all()
    lake = distance_from(land, [0.6, 0.45]) < 200
    assert np.abs(water[lake] - 120).max() < 0.04 and (metres[lake] < 120).all()

    river = land.lines("rivers")[0]["points"]
    assert river[0, 2] == 120 and river[-1, 2] == 0 and land.under(metres, river)[-1] < 0
    assert np.hypot(*(river[:, :2] - [0.55 * 8160, 0.7 * 8160]).T).min() < 400

    road, = land.lines("roads")
    points = road["points"]
    assert np.allclose(points[[0, -1], :2] / 8160, [[0.25, 0.6], [0.75, 0.7]]) and grades(points).max() <= 0.1
    on_land = land.under(land.picture("Roads"), points) == 255
    assert np.abs(land.under(metres, points) - points[:, 2])[on_land].max() < 0.1 * 8160 / side + 0.1
    spans = {i for bridge in road["bridges"] for i in range(bridge["from"], bridge["to"] + 1)}
    assert set() < set(np.flatnonzero(land.under(water > metres, points))) <= spans

    assert (sum(land.picture(name) for name in LAYERS + ["Snow"]) == 255).all()
    assert land.picture("Snow")[metres > 800].min() > 200 and not land.picture("Snow")[metres < 600].any()


@pytest.mark.parametrize("name", ["island", "alpine", "canyon", "archipelago", "farmland"])
def test_an_examples_rivers_run_down_in_beds_and_widen(tmp_path, name):
    land = build(tmp_path, example(name), "--vertices", 1021, "--strict")
    metres, is_wet = land.metres(), land.picture("Water") > 0
    assert (land.metres("Water") >= metres)[is_wet].all()
    rivers = [river["points"] for river in land.lines("rivers")]
    assert all((np.diff(river[:, 2]) <= 0).all() and river[-1, 3] >= river[0, 3] for river in rivers)
    longest = max(rivers, key=len)
    assert longest[-1, 3] > 1.3 * longest[0, 3]
    points = np.vstack(rivers)
    assert land.under(is_wet, points).mean() > 0.99
    assert np.mean(land.under(metres, points) <= points[:, 2] + 0.05) > 0.9


def test_a_river_meanders_on_a_plain_unless_told_not_to(tmp_path):
    def length(meander):
        river = {"kind": "river", "path": [[0.9, 0.5], [0, 0.5]], "width_m": 14}
        land = shaped(tmp_path, 20 + 0.03 * np.tile(np.arange(511), (511, 1)), quad_cm=800, erosion={},
                      features=[river], water={"meander": meander, "rivers": False})
        return np.hypot(*np.diff(land.lines("rivers")[0]["points"][:, :2], axis=0).T).sum()

    assert length(1) > 1.15 * length(0)


def test_a_closed_basin_holds_a_lake_that_spills_at_its_rim(tmp_path):
    # The rim is a circle of 60 m on ground that tilts to the west, so its lowest point is at 130 - 6 m, and
    # 0.125 m more, as the tilt moves the crest in by 2.5 m.
    y, x = np.mgrid[-100:101, -100:101]
    land = shaped(tmp_path, 130 - 0.02 * (np.hypot(x, y) - 60) ** 2 + 0.1 * x)
    lake, = land.lines("lakes")
    assert lake["level_m"] == pytest.approx(124.125, abs=0.05)
    assert np.abs(land.under(land.metres(), lake["outline"]) - 124.125).max() < 0.5
    assert land.metres("Water")[100, 100] == pytest.approx(124.125, abs=0.05) and land.picture("Water")[100, 158] == 0
    assert any(np.hypot(*(river["points"][0, :2] - [42.5, 100])) < 6 and river["points"][0, 2] == lake["level_m"]
               for river in land.lines("rivers"))


@pytest.mark.parametrize("feature, low, high", [
    ({"kind": "hills", "height_m": 80}, 140, 200), ({"kind": "volcano", "height_m": 600}, 550, 601),
    ({"kind": "range", "height_m": 500}, 470, 530), ({"kind": "plateau", "height_m": 160}, 159.9, 160.1),
    ({"kind": "bay"}, -30, -10), ({"kind": "lake", "level_m": 140}, 90, 139)])
def test_a_feature_shapes_a_file_too_with_an_edge_that_wanders(tmp_path, feature, low, high):
    land = shaped(tmp_path, np.full((256, 256), 100), quad_cm=3200, erosion={},
                  features=[feature | {"at": [0.5, 0.5], "radius_m": 900}])
    metres, distance = land.metres(), distance_from(land, [0.5, 0.5])
    assert low < metres[distance < (540 if feature["kind"] == "range" else 300)].max() < high
    # A disc would be changed out to one distance in every direction.
    change = np.abs(metres - 100)
    y, x = np.nonzero(change > 0.15 * change.max())
    sectors = (np.degrees(np.arctan2(y - 127.5, x - 127.5)) // 20).astype(int)
    reaches = [distance[y, x][sectors == sector].max() for sector in set(sectors)]
    assert np.std(reaches) > 0.04 * np.mean(reaches)
    assert np.median(metres[distance > 4500]) == pytest.approx(100, abs=1)


def test_an_island_rises_from_the_sea_and_a_canyon_cuts_its_depth(tmp_path):
    island = {"kind": "island", "at": [0.5, 0.5], "radius_m": 1000, "height_m": 200}
    metres = shaped(tmp_path, np.full((256, 256), -40), quad_cm=3200, erosion={}, features=[island]).metres()
    assert 150 < metres.max() < 230 and 0.5 < (metres > 0).sum() * 32 ** 2 / (np.pi * 1000 ** 2) < 1.6
    canyon = {"kind": "canyon", "path": [[1, 0.5], [0, 0.5]], "width_m": 900, "depth_m": 200}
    metres = shaped(tmp_path, np.full((256, 256), 500), quad_cm=3200, erosion={}, features=[canyon]).metres()
    assert np.abs(metres.min(0) - 290).max() < 20 and np.median(metres[:60]) == pytest.approx(500, abs=0.1)


def test_low_and_tiny_lakes_fill_and_spill(tmp_path):
    lakes = [{"kind": "lake", "name": "Low", "at": [0.4, 0.6], "radius_m": 400, "level_m": 15},
             {"kind": "lake", "name": "Pond", "at": [0.601, 0.401], "radius_m": 5, "level_m": 200}]
    land = build(tmp_path, DRAFT | {"features": lakes})
    outlines = {lake.get("name"): lake["outline"] for lake in reversed(land.lines("lakes"))}
    assert np.ptp(outlines["Low"], 0).min() > 450 and np.ptp(outlines["Pond"], 0).max() < 50
    outflow = next(river["points"] for river in land.lines("rivers") if river["points"][0, 2] == 15)
    assert outflow[-1, 2] == 0 and np.hypot(*(outflow[-1, :2] - [0.4 * 8160, 0.6 * 8160])) > 800


def test_a_tributary_ends_on_its_river_and_roads_meet_at_one_level(tmp_path):
    features = [{"kind": "river", "path": [[0.8, 0.45], [0.4, 0.22]]},
                {"kind": "river", "path": [[0.9, 0.2], [0, 0.2]], "width_m": 20},
                {"kind": "road", "path": [[0.1, 0.7], [0.9, 0.7]], "max_grade": 0.03},
                {"kind": "road", "path": [[0.5, 0.35], [0.5, 1]]}]
    y, x = np.mgrid[:256, :256]
    land = shaped(tmp_path, 20 + 0.05 * x + 14 * np.exp(-((x - 128) / 6) ** 2) * (y > 128), quad_cm=1600, erosion={},
                  features=features, water={"rivers": False})
    river, tributary = sorted((each["points"] for each in land.lines("rivers")), key=len)[:-3:-1]
    assert tributary[-1, :3].tolist() in river[:, :3].tolist()
    first, second = (road["points"] for road in land.lines("roads"))
    apart = np.hypot(*(first[:, None, :2] - second[:, :2]).T).T
    i, j = np.unravel_index(apart.argmin(), apart.shape)
    assert apart[i, j] < 8 and abs(first[i, 2] - second[j, 2]) < 1


def test_a_river_from_a_mountain_stays_on_the_ground_and_flows_through_a_lake(tmp_path):
    x = np.tile(np.arange(256), (256, 1))
    ground = 20 + 0.1 * x + 12 * np.maximum(x - 200, 0)
    features = [{"kind": "river", "name": "Long", "path": [[0.97, 0.5], [0, 0.5]]},
                {"kind": "lake", "at": [0.4, 0.5], "radius_m": 400, "level_m": 28}]
    land = shaped(tmp_path, ground, quad_cm=3200, erosion={}, features=features)
    above, below = (river["points"] for river in land.lines("rivers") if river.get("name") == "Long")
    assert above[0, 2] > 500 and above[-1, 2] == below[0, 2] == 28 and below[-1, 0] < 32
    assert (land.metres() - ground)[:, 140:190].max() < 12


def test_a_small_high_lake_changes_only_the_land_near_it(tmp_path):
    tarn = {"kind": "lake", "at": [0.5, 0.5], "radius_m": 120, "level_m": 400}
    land = shaped(tmp_path, np.full((256, 256), 100), quad_cm=3200, erosion={}, features=[tarn])
    assert land.metres()[distance_from(land, [0.5, 0.5]) > 1300].max() < 110


def test_a_river_goes_round_the_spawn_pad(tmp_path):
    y, x = np.mgrid[-127:129, -127:129]
    land = shaped(tmp_path, 100 + 0.1 * x + 0.3 * np.abs(y), spawn_pad_m=10, erosion={}, water={"lakes": False})
    pad = distance_from(land, [0.5, 0.5]) <= 10
    assert np.ptp(land.picture("Height")[pad]) == 0 and not land.picture("Water")[pad].any()
    river = max((each["points"] for each in land.lines("rivers")), key=len)
    assert river[0, 0] > 160 and river[-1, 0] == 0 and np.hypot(*(river[:, :2] - 127.5).T).min() > 10


def test_hills_that_pass_the_worlds_range_are_refused(tmp_path):
    hills = {"kind": "hills", "at": [0.5, 0.5], "radius_m": 5000, "height_m": 3000}
    problem, = build(tmp_path, DRAFT | {"features": [hills]}, status=1).result["problems"]
    assert problem["where"] == "/elevation_m"


def test_masks_set_uplift_hardness_rain_and_spared_ground(tmp_path):
    write_png(tmp_path / "east.png", np.where(EAST < 64, 0, 255).astype("u1"))
    write_png(tmp_path / "more.png", np.where(EAST < 64, 128, 255).astype("u1"))

    def east_over_west(**masks):
        metres = np.maximum(build(tmp_path, DRAFT | {"masks": masks, "source": {"peak_m": 200}}).metres(), 0)
        return metres[:, 280:].mean() / metres[:, :230].mean()

    usual = east_over_west()
    assert east_over_west(uplift="more.png") > 1.3 * usual
    assert east_over_west(hardness="more.png") > 1.1 * usual
    assert east_over_west(rain="more.png") < 0.95 * usual
    write_png(tmp_path / "grey.png", np.where(EAST < 64, 127, 128).astype("u1"))
    assert east_over_west(uplift="grey.png", hardness="grey.png", rain="grey.png") == pytest.approx(usual, rel=1e-3)
    dry = {"water": {"rivers": False, "lakes": False}}
    bare = build(tmp_path, DRAFT | dry | {"erosion": {"enabled": False}}).metres()
    moved = np.abs(build(tmp_path, DRAFT | dry | {"masks": {"spare": "east.png"}}).metres() - bare)
    assert moved[:, 280:].max() < 0.05 and moved[:, :230].mean() > 2


@pytest.mark.parametrize("rule, columns", [
    ({"above_m": 65}, range(40, 90)), ({"above_m": 50, "below_m": 65}, [*range(25, 40), *range(90, 106)]),
    ({"above_slope": 0.5}, [*range(6, 64), *range(66, 124)]), ({"aspect": "east"}, range(66, 125)),
    ({"aspect": 270}, range(5, 64)), ({"mask": "east.png"}, range(64, 128))])
def test_paint_goes_where_its_rule_holds(tmp_path, rule, columns):
    """The land is a roof at 45 degrees, whose ridge runs from north to south."""
    write_png(tmp_path / "east.png", np.where(EAST < 64, 0, 255).astype("u1"))
    paint = {"name": " Moss ", "color": "#ff00ff", "softness": 0} | rule
    land = shaped(tmp_path, np.maximum(90 - np.abs(EAST - 64.5), 30), paint=[paint], water={"rivers": False})
    moss = land.picture("Moss")
    assert len(set(np.flatnonzero(moss[64] > 127)) ^ set(columns)) <= 6
    assert (moss + sum(land.picture(name) for name in LAYERS) == 255).all()
    assert np.array_equal(land.picture("Splat")[..., 3], moss)
    red, green, _ = np.array(Image.open(land.folder / "preview.png")).transpose(2, 0, 1)
    assert (green < red / 4)[moss == 255].all() and (green > red / 2)[moss == 0].all()


def test_paint_follows_the_shore_the_flow_and_the_wet_ground(tmp_path):
    beach = shaped(tmp_path, EAST - 30, paint=[{"name": "Sand", "shore_m": 20, "softness": 0}]).picture("Sand")
    assert (beach[:, :49] == 255).all() and not beach[:, 52:].any()
    land = build(tmp_path, DRAFT | {"paint": [{"name": "Reeds", "above_wetness": 0.6},
                                              {"name": "Gravel", "above_flow": 0.5, "softness": 0}]})
    assert np.array_equal(land.picture("Gravel") > 127, land.picture("Flow") > 127)
    metres = land.metres()
    slope = np.hypot(*np.gradient(metres, 16))
    assert slope[(metres > 0) & (land.picture("Reeds") > 127)].mean() < 0.4 * slope[metres > 0].mean()


def test_scatter_keeps_to_its_rule_its_spacing_and_dry_ground(tmp_path):
    trees = {"name": "Trees", "spacing_m": 2, "below_m": 40, "softness": 0}
    land = shaped(tmp_path, EAST - 20, scatter=[trees], water={"rivers": False})
    x, y, z, yaw, scale = np.loadtxt(land.folder / "L_World_Trees.csv", delimiter=",", skiprows=1).T
    assert len(x) == pytest.approx(40 * 127 / 2 ** 2, rel=0.05) and 20 <= x.min() and x.max() <= 61
    assert np.abs(z - (x - 20)).max() < 0.02 and np.ptp(yaw) > 350 and np.ptp(scale) == 0.5
    assert np.sort(np.hypot(x - x[:, None], y - y[:, None]))[:, 1].min() >= 0.38


@pytest.mark.parametrize("feature, pointer, advice", [
    ({"kind": "lake", "at": [0.5, 0.5], "radius_m": 100, "level_m": -5}, "/level_m", "not above the sea"),
    ({"kind": "volcano", "at": [0.5, 0.5], "radius_m": 100, "height_m": 9000}, "/height_m", "widen elevation_m"),
    ({"kind": "road", "path": [[0.5, 0.5], [0.01, 0.5]]}, "/path/1", "in the sea"),
    ({"kind": "road", "path": [[0.3, 0.5], [0.9, 0.5]], "max_grade": 0.002}, "", "max_grade"),
    ({"kind": "river", "path": [[0.3, 0.8], [0.9, 0.8]]}, "/path", "would run uphill"),
    ({"kind": "lake", "at": [0.5, 0.8], "radius_m": 100, "level_m": 9, "depth_m": 20}, "/depth_m", "shallower"),
    ({"kind": "river", "path": [[0.01, 0.5], [0.9, 0.5]]}, "/path/0", "from the spring down"),
    ({"kind": "lake", "at": [0.62, 0.2], "radius_m": 300, "level_m": 300}, "", "runs into the lake at /features/0")])
def test_a_feature_that_cannot_hold_is_an_error_at_its_pointer(tmp_path, feature, pointer, advice):
    write_tiff(tmp_path / "land.tif", (4 * EAST - 60).astype("f4"))
    lake = {"kind": "lake", "at": [0.6, 0.2], "radius_m": 300, "level_m": 250}
    land = build(tmp_path, {"vertices_per_side": 128, "quad_cm": 4000, "source": {"path": "land.tif"},
                            "features": [lake, feature]}, status=1)
    problem = land.result["problems"][0]
    assert (problem["code"], problem["where"]) == ("impossible-feature", "/features/1" + pointer)
    assert advice in problem["message"] and not land.folder.exists()


def test_check_reports_every_mistake_in_the_direction(tmp_path):
    build(tmp_path, {"features": [{"kind": "lak"}, {"kind": "bay", "at": [400, 300], "radius_m": 9},
                                  {"kind": "range", "path": [[0, 0]], "height_m": 9}],
                     "paint": [{"name": "height"}, {"name": "../a"}, {"name": "a", "above_m": 9, "below_m": 1}]},
          status=1)
    assert [problem["where"] for problem in report("check", "World.json", status=1)["problems"]] == [
        "/features/0/kind", "/features/1/at", "/features/2/path", "/features/2/width_m", "/paint/0/name",
        "/paint/1/name", "/paint/2/below_m"]
    assert build(tmp_path, DRAFT | {"masks": {"rain": "none.png"}}, status=1).codes == ["missing-file"]


def test_a_film_looks_from_its_eye_and_does_not_build_the_land_again(tmp_path):
    def view(target):
        land = shaped(tmp_path, np.full((128, 128), 50), "--record", "a.png", "--size", "32x24", "--eye", "0.5,0.5,2",
                      "--look-at", target, layers={"grass_color": "#00ff00"}, water={"rivers": False},
                      paint=[{"name": "Red", "color": "#ff0000", "mask": "east.png"}])
        return land.result, picture("a.png").astype(int)

    write_png(tmp_path / "east.png", np.where(EAST < 64, 0, 255).astype("u1"))
    (first, east), (second, west) = view("1,0.5,2"), view("0,0.5,2")
    assert east[40, 32, :3].argmax() == 0 and west[40, 32, :3].argmax() == 1 and east[8, 32, :3].argmax() == 2
    assert first["stats"]["maps_seconds"] == second["stats"]["maps_seconds"]
