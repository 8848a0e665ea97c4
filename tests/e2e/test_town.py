"""`kiln town`, on small towns whose pictures can be worked out, and on the example."""

from pathlib import Path

import numpy as np
import pytest

from films import decode, picture
from flipbooks import findings, save, write
from harness import ROOT, contents, kiln, read_glb, report
from sprites import codes

RED, BLUE, GROUND = [200, 30, 30], [30, 30, 200], [100, 140, 100]
COS, SIN = np.cos(np.radians(34)), np.sin(np.radians(34))
FLAT = {"shape": "flat", "size": [8, 8]}


def town(painting=None, **parts):
    """Level ground, and a shot "a" of the origin. The usual painting is red on its left and blue on its right."""
    save("p.png", np.repeat(np.repeat([[RED, BLUE]], 32, 1), 64, 0) if painting is None else painting)
    return write("town.json", {
        "sun": False, "terrain": {"map": [292, 152], "ground": {"color": "#648c64"}},
        "magnets": [{"name": "a", "at": [0, 0], "look": [0, 0, 0]}]} | parts)


def house(*solids, **more):
    return [{"painting": "p.png", "at": [0, 0], "solids": solids or [FLAT]} | more]


def still(*flags):
    kiln("town", "town.json", "--shot", "a", "--size", "640x360", *flags)
    return picture("a.png").astype(int)[..., :3]


def pixel_of(x, y, z):
    """The row and the column."""
    scale = 180 / np.tan(np.radians(7.5)) / (84 - y * SIN - z * COS)
    return int(180 - (y * COS - z * SIN) * scale), int(320 + x * scale)


def is_near(colors, color):
    return abs(colors - color).max(axis=-1) <= 2


def test_a_painting_lands_unlit_where_the_lens_puts_it():
    town(structures=house())
    shot = still()
    assert is_near(shot[pixel_of(-2, 4, 0)], RED) and is_near(shot[pixel_of(2, 4, 0)], BLUE)
    rows, columns = np.nonzero(~is_near(shot, GROUND))
    assert (rows.min(), columns.max()) == pytest.approx(pixel_of(4 * COS, 8, 0), abs=1) and rows.max() == 179


def test_paint_is_cut_at_an_alpha_of_35_hundredths_and_so_is_its_shadow():
    painting = np.full((64, 64, 4), [*RED, 95])
    painting[:, 32:, 3] = 84
    town(painting, structures=house(), sun={"from": [0, 1, -1], "shadow": "#808080", "softness": 0})
    shot = still()
    assert is_near(shot[pixel_of(-2, 4, 0)], RED) and is_near(shot[pixel_of(2, 4, 0)], GROUND)
    assert is_near(shot[pixel_of(-2, 0, 7)], np.array(GROUND) / 2)
    assert is_near(shot[pixel_of(2, 0, 7)], GROUND) and is_near(shot[pixel_of(-2, 0, 9)], GROUND)


def test_a_moving_shadow_matches_a_still_one_and_does_not_double_it():
    sun, traveller = {"from": [0, 1, -1], "shadow": "#808080"}, {"painting": "p.png", "poses": 1, "height": 8}
    for parts in {}, {"structures": house(at=[0, -0.5])}:
        town(sun=sun, traveller=traveller, **parts)
        assert is_near(still()[pixel_of(0, 0, 4)], np.array(GROUND) / 2)


@pytest.mark.parametrize("lift", [True, False])
def test_an_arch_shows_no_gap_on_axis_if_it_is_lifted(lift):
    arch = np.full((64, 64, 4), [*RED, 255])
    arch[16:, 16:48] = 0
    halves = [{"shape": "flat", "size": [4, 8], "at": [-2, 0, 0]},
              {"shape": "flat", "size": [4, 8], "at": [2, 0, 4.4], "lift": lift}]
    town(arch, structures=house(*halves))
    row, _ = pixel_of(0, 7.2, 0)
    assert is_near(still()[row, 280:360], RED).all() == lift


def test_edges_are_smooth_and_fine_paint_is_averaged():
    checks = np.indices((1024, 1024)).sum(axis=0)[..., None] % 2 * [255, 255, 255]
    town(checks, structures=house(FLAT | {"turn": [0, 0, 20]}))
    shot = still()
    row, column = pixel_of(-1, 4, 0)
    # Half of white's light.
    assert abs(shot[row - 9:row + 9, column - 9:column + 9] - 188).max() <= 2
    assert np.count_nonzero((shot[..., 0] > 110) & (shot[..., 0] < 178)) > 150


def test_every_other_flat_is_mirrored():
    town(flats=[{"painting": "p.png", "at": [0, 0, 0], "height": 4 / COS, "copies": 3}])
    shot = still()
    assert [is_near(shot[pixel_of(x, 2, 0)], RED) for x in range(-5, 6, 2)] == [True, False, False, True, True, False]


@pytest.mark.parametrize("blend, expected", [("add", [200, 190, 100]), ("multiply", [89, 97, 50]),
                                             ("haze", [150, 120, 50])])
def test_a_card_changes_only_what_is_behind_it(blend, expected):
    card = {"blend": blend, "fade": "none", "color": "#c86400", "opacity": 0.5, "at": [0, 4, -1], "size": [30, 8]}
    town(structures=house(), cards=[card | {"tip": 0}])
    shot = still()
    assert is_near(shot[pixel_of(9, 4, -1)], expected) and is_near(shot[pixel_of(-2, 4, 0)], RED)


def test_the_ground_map_has_paths_and_a_ravine_that_looks_deep():
    town(terrain={"height": [{"path": [[10, -40], [10, 40]], "width": 3, "edge": 1, "level": -8}],
                  "ground": [{"color": "#648c64"},
                             {"color": "#c81e1e", "path": [[-20, 0], [0, 0]], "width": 4, "blur": 1}]})
    shot = still()
    assert is_near(shot[pixel_of(-9, 0, 0)], RED) and is_near(shot[pixel_of(-9, 0, 3.3)], GROUND)
    assert abs(shot[pixel_of(-9, 0, 2)] - np.mean([RED, GROUND], axis=0)).max() < 12
    assert shot[pixel_of(10, -8, 0)][1] < 0.6 * GROUND[1]


def test_water_fills_what_lies_below_it():
    terrain = {"height": [{"rect": [5, -40, 15, 40], "edge": 1, "level": -3}], "ground": {"color": "#648c64"}}
    town(terrain=terrain | {"occlusion": 0}, water=[{"at": [0, -2, 0], "size": [100, 60], "color": "#1e1ec8"}])
    shot = still()
    assert is_near(shot[pixel_of(10, -2, 0)], BLUE) and is_near(shot[pixel_of(-5, 0, 0)], GROUND)
    town(terrain=terrain, water=[{"at": [10, -1, 0], "size": [8, 8]}])
    assert not is_near(np.array([shot, still()]), [190, 216, 232]).any()


def test_a_reveal_shows_the_paint_from_behind_and_may_ramp():
    town(structures=house(), camera={"reveal_turn": 180})
    plain, behind = still(), still("--reveal", 1)
    assert is_near(behind[160, 335], RED) and is_near(behind[160, 305], BLUE)
    kiln("town", "town.json", "--shot", "a", "--size", "640x360", "--reveal", "0..1", "--record", "r%d.png",
         "--seconds", 1, "--fps", 3)
    assert np.array_equal(picture("r0.png")[..., :3], plain) and np.array_equal(picture("r2.png")[..., :3], behind)


def test_sails_turn():
    town(structures=house(sails={"hub": [0, 8, 1], "rpm": 15}))
    start = still()
    assert np.count_nonzero(start != still("--at", 0.5)) > 3000 and np.count_nonzero(start != still("--at", 1)) < 100


def test_a_moment_is_the_same_at_any_rate_in_any_part_and_on_a_daemon(serve):
    town(structures=house(at=[0, -5]), sun=True, traveller={"painting": "p.png", "route": [[-20, 0], [20, 0]]})
    flags = "town", "town.json", "--size", "160x90", "--seconds", 3
    kiln(*flags, "--fps", 2, "--record", "slow/%d.png")
    serve().kiln(*flags, "--fps", 6, "--record", "quick.mp4", "--quality", "lossless", "--part-seconds", 1)
    quick = decode("quick.mp4")
    assert not np.array_equal(quick[3], quick[15])
    for frame in range(6):
        assert np.array_equal(picture(f"slow/{frame}.png")[..., :3], quick[3 * frame][..., :3])


def test_a_painted_guide_can_be_keyed_and_fits_its_proxy():
    solids = {"shape": "box", "size": [6, 4, 4]}, {"shape": "cone", "size": [5, 3], "at": [0, 4, 0]}
    town(structures=house(*solids, painting="cut/hut.png"))
    assert report("town", "town.json", "--guides", "guides")["files"] == ["guides/hut.png"]
    guide = picture("guides/hut.png")
    assert guide[0, 0, :3].tolist() == [255, 0, 255] and len(guide) == 1024 + 64
    assert (guide.shape[1] - 64) / 1024 == pytest.approx(6 / (7 * COS + 2 * SIN), abs=0.002)
    kiln("key", "guides", "-o", "cut")
    kiln("check", "town.json", "--strict")


def test_no_painting_is_written_over():
    town(structures=house(), magnets=[{"name": "p", "at": [0, 0]}])
    for _ in range(2):
        kiln("town", "town.json", "--guides", "g")
    save("g/p.png", picture("g/p.png"))
    for flags in ["--guides", "g"], ["--guides", "."], ["--shot", "p"], ["--record", "./p.png"]:
        assert "written over" in kiln("town", "town.json", *flags, status=2).stderr


def test_the_export_holds_the_projection_unlit():
    town(structures=house({"shape": "box", "size": [1, 5, 4]}, at=[3, 2], name="hut"))
    result = report("town", "town.json", "--export", "e/t.glb", "--guides", "g", "--record", "s/a.png")
    assert sorted(result["files"]) == ["../e/t.glb", "../g/hut.png", "a.png"]
    model, values = read_glb("e/t.glb")
    node = next(each for each in model["nodes"] if each["name"] == "hut")
    primitive = model["meshes"][node["mesh"]]["primitives"][0]
    (x, y, z), uvs = values(primitive["attributes"]["POSITION"]).T, values(primitive["attributes"]["TEXCOORD_0"])
    side = 5 * COS + 4 * SIN
    assert node["translation"] == [3, 0, 2]
    assert np.allclose(uvs.T, [x / side + 0.5, 1 - (y * COS - (z - 2) * SIN) / side], atol=1e-5)
    material = model["materials"][primitive["material"]]
    assert (material["alphaMode"], material["alphaCutoff"], material["doubleSided"]) == ("MASK", 0.35, True)
    assert all("KHR_materials_unlit" in each["extensions"] for each in model["materials"])


@pytest.mark.parametrize("parts, code, where, status", [
    ({"structures": house({"shape": "cone", "size": [4, 4]})}, "uncovered-paint", "/structures/0", 0),
    ({"magnets": [{"name": "a", "at": [0, 0], "pitch": 39}, {"name": "b", "at": [0, 0], "pitch": 39.5}]},
     "off-pitch", "/magnets/1/pitch", 0),
    ({"magnets": [{"name": "a", "at": [60, 0]}]}, "past-the-edge", "/magnets/0", 0),
    ({"traveller": {"route": [[0, 0], [70, 0]]}}, "past-the-edge", "/traveller/route", 0),
    ({"traveller": {"route": [[0, 0], [9, 0]]}, "obstacles": [{"disc": [9, 0, 3]}]},
     "not-walkable", "/traveller/route/1", 0),
    ({"traveller": {"route": [[0, 0], [9, 0]]}, "walkable": [{"disc": [0, 0, 2]}, {"disc": [9, 0, 2]}]},
     "no-way", "/traveller/route/1", 1),
    ({"structures": house(), "painting": np.pad(np.zeros((4, 4, 1)), [(2, 2), (2, 2), (0, 0)], constant_values=255)
      * [1, 0, 1]}, "not-cut-out", "/structures/0/painting", 0),
    ({"structures": house(), "painting": np.pad(np.full((4, 4, 4), 255), [(4, 4), (4, 4), (0, 0)])},
     "clear-margin", "/structures/0/painting", 0),
    ({"traveller": {"painting": "p.png"}}, "wrong-poses", "/traveller/poses", 0),
    ({"structures": house(at=[500, 0])}, "misplaced", "/structures/0", 0),
    ({"structures": house(at=[0, -5, 0])}, "misplaced", "/structures/0", 0),
    ({"structures": house(painting="gone.png")}, "missing-file", "/structures/0/painting", 1),
    ({"structures": house({"shape": "cylinder", "size": [1, 1, 1]})}, "bad-value", "/structures/0/solids/0/shape", 1),
    ({"structures": house({"shape": "box", "size": [1, 0, 1]})}, "out-of-range", "/structures/0/solids/0/size/1", 1),
    ({"structures": house(name="../up")}, "bad-name", "/structures/0/name", 1),
    ({"structures": house(name="a") + house(name="A")}, "duplicate-output", "/structures/1/name", 1),
    ({"terrain": {"map": [60000, 8]}}, "out-of-range", "/terrain/map/0", 1),
    ({"camera": {"pich": 30}}, "unknown-key", "/camera/pich", 0)])
def test_check_names_each_fault_and_its_place(parts, code, where, status):
    assert findings(report("check", town(**parts), status=status)) == [(code, "town.json", where)]


DEEP = {"shape": "box", "size": [9, 6, 5]}, {"shape": "gable", "size": [10, 3, 6], "at": [0, 6, 0]}


@pytest.mark.parametrize("solids, x, is_doubled", [
    (DEEP, 11, True), (DEEP, -11, True), (DEEP, 0, False), (DEEP, 40, False),
    ([{"shape": "box", "size": [10, 9, 0.8]}], 11, False)])
def test_check_reports_a_proxy_that_shows_its_paint_twice(solids, x, is_doubled):
    mast = np.zeros((64, 64, 4))
    mast[:, 31:33] = [*RED, 255]
    town(mast, structures=house(*solids, at=[x, 0]))
    assert codes(report("check", "town.json")) == ["doubled-paint"] * is_doubled
    # The mast is 2/64 of a frame of under 10 m, or 5 pixels. A copy 5 m behind slides by 5 * 11 / 84 m, or 10.
    widths = np.count_nonzero(still()[..., 0] > 150, axis=1)
    assert (np.count_nonzero(widths > 8) > 20) == is_doubled


def walkers(rows, columns, size=(24, 10)):
    return np.tile(np.pad(np.full((*size, 4), 255), [(1, 1), (3, 3), (0, 0)]), (rows, columns, 1))


@pytest.mark.parametrize("sheet, poses, says", [
    (walkers(1, 4), 4, None), (walkers(1, 1), 1, None), (walkers(2, 2), 4, "2 rows"), (walkers(2, 4), 4, "2 rows"),
    (walkers(4, 1), 4, "4 rows"), (walkers(1, 8), 4, "8 figures"), (walkers(1, 4), 1, "4 figures"),
    (np.pad(walkers(1, 3), [(0, 0), (0, 16), (0, 0)]), 4, "3 figures"), (walkers(1, 4, (24, 98)), 4, "times as wide"),
    (np.pad(walkers(1, 4), [(19, 19), (0, 0), (0, 0)]), 4, "margin")])
def test_check_reports_a_travellers_sheet_of_the_wrong_shape(sheet, poses, says):
    problems = report("check", town(sheet, traveller={"painting": "p.png", "poses": poses}))["problems"]
    assert [says in each["message"] for each in problems] == [True] * bool(says)


def test_a_wrong_request_is_refused():
    town()
    assert codes(report("town", "town.json", "--shot", "b", status=1)) == ["unknown-shot"]
    for flags in ["--reveal", 2], ["--reveal", "half"], ["--export", "a.obj"], ["--zoom", 7]:
        kiln("town", "town.json", *flags, status=2)


def test_the_example_is_clean_and_init_spares_edits():
    kiln("init", "town", "-o", "mine")
    assert contents("mine") == contents(ROOT / "assets/town")
    kiln("check", "mine/town.json", "--strict")
    kiln("town", "mine/town.json", "--strict", "--shot", "street", "--export", "town.glb")
    assert picture("street.png").shape[:2] == (720, 1280) and picture("street.png").std() > 40
    assert read_glb("town.glb")[0]["animations"] and not report("check", "town.glb")["problems"]
    write("mine/town.json", "edited")
    assert "there already" in kiln("init", "town", "-o", "mine", status=1).stderr
    assert Path("mine/town.json").read_text() == "edited"
