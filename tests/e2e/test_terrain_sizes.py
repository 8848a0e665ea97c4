"""One world at any size: drafts, enlarged files, tiles and the far view."""

import subprocess

import numpy as np
import pytest
from PIL import Image

import terrain_check
from harness import ROOT, contents, needs, needs_npm, read_glb
from heightmaps import UNTOUCHED, build, example, shaped, write_tiff

WOODS = {"scatter": [{"name": "Woods", "spacing_m": 40, "below_slope": 0.3}]}


def share_of_relief(metres, truth):
    """The root mean square of the difference, over land."""
    land = truth > 0
    return np.sqrt(np.mean((metres - truth)[land] ** 2)) / np.ptp(truth[land])


@pytest.mark.parametrize("manifest", [{}, {"source": {"kind": "plates", "seed": 3}}, example("brief")])
def test_a_draft_predicts_the_large_build(tmp_path, manifest):
    draft = build(tmp_path, manifest, "--vertices", 511, out="draft")
    large = build(tmp_path, manifest, "--vertices", 4081)
    assert draft.description()["width_m"] == large.description()["width_m"]
    assert share_of_relief(draft.metres(), large.metres()[::8, ::8]) <= 0.01


def test_droplets_move_the_land_as_far_at_any_resolution(tmp_path):
    def depth(side):
        world = {"vertices_per_side": side, "quad_cm": 357000 / (side - 1), "spawn_pad_m": 0}
        bare = build(tmp_path, world | UNTOUCHED).metres()
        return np.abs(build(tmp_path, world | {"erosion": {"stream_power": False}}).metres() - bare)[bare > 0].mean()

    assert 0.75 < depth(1021) / depth(256) < 1.33


def test_detail_keeps_a_files_heights_and_adds_gullies_that_drain(tmp_path):
    y, x = np.mgrid[:64, :64]
    coarse = 700 + 9 * x + 260 * np.sin(y / 5) * np.cos(x / 40) ** 2
    write_tiff(tmp_path / "land.tif", coarse.astype("f4"))

    def enlarged(detail):
        world = {"vertices_per_side": 1009, "quad_cm": 500, "spawn_pad_m": 0,
                 "source": {"path": "land.tif", "detail": detail}}
        return build(tmp_path, world | ({} if detail else UNTOUCHED)).metres()

    plain, detailed = enlarged(False), enlarged(True)
    means = detailed[8:-9, 8:-9].reshape(62, 16, 62, 16).mean((1, 3))
    assert share_of_relief(means, coarse[1:-1, 1:-1]) <= 0.01
    assert (detailed - plain).std() > 2 and terrain_check.measure(detailed, 5)["lake_percent"] < 1

    def creases(metres):
        """How much more the ground bends on the file's own rows than between them."""
        bend = np.abs(np.diff(metres, 2, axis=0)).mean(1)
        return bend[15::16].mean() / bend[7::16].mean()

    assert creases(plain) > 5 and creases(detailed) < 1.3


def test_detail_leaves_the_flats_of_a_painted_map_level(tmp_path):
    painted = 50 + 8 * np.maximum(np.tile(np.arange(64), (64, 1)) - 40, 0)
    write_tiff(tmp_path / "land.tif", painted.astype("f4"))
    land = build(tmp_path, {"vertices_per_side": 511, "quad_cm": 800, "spawn_pad_m": 0, "water": {"rivers": False},
                            "source": {"path": "land.tif", "detail": True}})
    assert np.ptp(land.metres()[:, :200]) < 0.1 and land.metres()[:, 400:450].std(0).mean() > 1


def test_tiles_are_the_whole_world_cut_up_whoever_builds_them(tmp_path, serve):
    manifest = example("brief") | WOODS
    whole = build(tmp_path, manifest, out="whole")
    tiled = build(tmp_path, manifest, "--tiles", 2, "--threads", 1)
    for name in "Height Water Roads Snow Base_Layer Layer_02 Layer_03 Flow Wear Deposit Curvature".split():
        assert np.array_equal(tiled.stitched(name), whole.picture(name)), name
    trees = [row for path in tiled.folder.glob("tiles/*Woods*") for row in path.read_text().splitlines()[1:]]
    assert sorted(trees) == sorted((whole.folder / "L_World_Woods.csv").read_text().splitlines()[1:]) != []
    farmed = build(tmp_path, manifest, "--tiles", 2, "--server", serve(workers=2).address, out="farmed")
    assert contents(farmed.folder) == contents(tiled.folder)


def test_a_large_tiled_world_has_only_a_smaller_overview(tmp_path):
    land = build(tmp_path, {"vertices_per_side": 2551, "erosion": {"fine_droplets": 0}}, "--tiles", 2)
    assert land.picture("Height").shape == (2041, 2041) and land.stitched("Height").shape == (2551, 2551)
    assert np.abs(land.metres()[::4, ::4] - land.metres(tiled=True)[::5, ::5]).mean() < 1
    build(tmp_path, UNTOUCHED | {"vertices_per_side": 256})
    assert not list(land.folder.glob("tiles/*"))


@pytest.mark.parametrize("side, flags, code, advice", [
    (32641, [], "too-large", "--tiles 8"), (32641, ["--tiles", 2], "too-large", "--tiles 8"),
    (511, ["--tiles", 4], "bad-value", "--tiles 3")])
def test_a_wrong_number_of_tiles_is_refused_with_a_right_one(tmp_path, side, flags, code, advice):
    problems = build(tmp_path, {"vertices_per_side": side}, *flags, status=1).result["problems"]
    assert any(problem["code"] == code and advice in problem["message"] for problem in problems)


@needs("whitebox_tools")
def test_whitebox_routes_water_along_the_rivers_across_tiles(tmp_path):
    land = build(tmp_path, example("brief"), "--tiles", 3)
    metres = land.metres(tiled=True)
    write_tiff(tmp_path / "land.tif", np.where(metres > -3, metres, -32768).astype("f4"),
               {33550: np.array([4.0, 4, 0]), 33922: np.array([0.0, 0, 0, 5e5, 5e6, 0]), 42113: "-32768",
                278: np.array([len(metres)], "u4"),
                34735: np.array([1, 1, 1, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632], "u2")})
    for tool, source, result in ("BreachDepressions", "land", "open"), ("D8FlowAccumulation", "open", "flow"):
        subprocess.run(["whitebox_tools", f"-r={tool}", f"--dem={tmp_path}/{source}.tif",
                        f"-o={tmp_path}/{result}.tif"], check=True, capture_output=True)
    flow = np.array(Image.open(tmp_path / "flow.tif"))
    water = land.metres("Water", tiled=True)

    # Where it finds a river, Kiln has water, and along Kiln's rivers it finds one within their banks. On the
    # plateau, which is dead level, its routes are arbitrary.
    rivers = (flow * 16 > 1e6) & (metres > 1) & (np.abs(metres - 180) > 0.1)
    nearby = np.max([np.roll(flow, (y - 3, x - 3), (0, 1)) for y, x in np.ndindex(7, 7)], 0)
    points = np.vstack([river["points"] for river in land.lines("rivers")])
    points = points[(points[:, 2] > 1) & (points[:, 3] < 24)]
    assert rivers.sum() > 5000 and (water > metres)[rivers].mean() > 0.95
    assert (land.under(nearby, points) * 16 > 4e4).mean() > 0.95


@needs_npm("gltf-validator")
def test_the_mesh_lies_on_the_land_and_its_normal_map_has_the_slopes(tmp_path):
    y, x = np.mgrid[:511, :511]
    metres = 100 + 0.5 * x + 20 * np.sin(y / 30)
    land = shaped(tmp_path, metres, "--mesh", water={"rivers": False})
    assert int(subprocess.check_output(["node", ROOT / "tests/bench/khronos_validate.js", land.folder])) == 1
    model, values = read_glb(land.folder / "L_World.glb")
    primitive = model["meshes"][0]["primitives"][0]
    east, up, south = values(primitive["attributes"]["POSITION"]).T
    assert model["accessors"][primitive["indices"]]["count"] <= 3 * 60000 and np.ptp(east) == np.ptp(south) == 510
    assert np.abs(land.under(metres, np.c_[east, south] + 255) - up).max() < 0.01
    normal = np.array([-0.5, 20 / 30, 1])
    assert np.abs(land.picture("Normal")[188, 200, :3] - 127.5 * (1 + normal / np.linalg.norm(normal))).max() < 2
    assert land.picture("Color").shape[:2] == (511, 511)


def test_a_small_worlds_far_view_keeps_its_cells_and_shows_the_paint_of_its_roads(tmp_path):
    land = shaped(tmp_path, np.full((65, 65), 50), "--mesh", water={"rivers": False},
                  features=[{"kind": "road", "path": [[0, 0.5], [1, 0.5]], "width_m": 10}],
                  paint=[{"name": "Tar", "on_roads": True, "color": "#c800c8"}])
    model, _ = read_glb(land.folder / "L_World.glb")
    assert model["accessors"][model["meshes"][0]["primitives"][0]["indices"]]["count"] == 6 * 64 * 64
    assert np.abs(land.picture("Color")[32, 32, :3] - np.array([200, 0, 200])).max() <= 2
