"""What `kiln terrain` builds and writes."""

import os
import re

import numpy as np
import pytest
from PIL import Image

import terrain_check
from harness import ROOT, contents, kiln
from heightmaps import UNTOUCHED, build, read_exr, shaped

SMALL = {"vertices_per_side": 256, "quad_cm": 2000}
MAPS = ["Base_Layer", "Curvature", "Deposit", "Flow", "Height", "Layer_02", "Layer_03", "Splat", "Water", "Wear"]
NO_BIAS = {"breakup_slope": 0, "breakup_m": 0, "wear_rock": 0, "ridge_rock": 0, "deposit_meadow": 0}


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("kind", ["noise", "plates"])
def test_default_worlds_drain_like_real_land(tmp_path, kind, seed):
    land = build(tmp_path, {"source": {"kind": kind}}, "--seed", seed, "--no-cache", "--strict")
    assert land.result["stats"]["droplet_steps"] >= 250e6
    metres = land.metres()
    assert metres.shape == (4081, 4081)
    for name, value in terrain_check.measure(metres, 3.5).items():
        assert terrain_check.NATURAL[name][0] <= value <= terrain_check.NATURAL[name][1], name
    assert max(metres[[0, -1]].max(), metres[:, [0, -1]].max()) < 0 < metres[2040, 2040]
    lowlands, foothills, ranges = np.histogram(metres, [0, 200, 500, 2048])[0] / (metres > 0).sum()
    assert min(lowlands, foothills, ranges) > 0.04


def test_the_files_are_named_after_the_world_and_the_layers_sum_to_255(tmp_path):
    land = build(tmp_path, SMALL | {"name": "Île 2"})
    assert set(land.result["files"]) == {f"Île 2_{name}.png" for name in MAPS} | {
        "landscape.json", "water.json", "roads.json", "preview.png"}
    # The bit depth and colour type in the header.
    assert (land.folder / "Île 2_Height.png").read_bytes()[24:26] == bytes([16, 0])
    layers = np.dstack([land.picture(name) for name in ("Base_Layer", "Layer_02", "Layer_03")])
    assert (layers.sum(2) == 255).all() and (layers.max((0, 1)) > 200).all()
    assert np.array_equal(land.picture("Splat"), np.dstack([layers, np.zeros((256, 256))]))
    assert all(land.picture(name).std() > 2 for name in ("Flow", "Wear", "Deposit", "Curvature"))
    stages = {"source", "stream_power", "coarse", "fine", "thermal", "settling", "maps", "preview", "write"}
    assert all(land.result["stats"][f"{stage}_seconds"] > 0 for stage in stages | {"droplet_cpu"})

    red, green, blue = np.array(Image.open(land.folder / "preview.png")).transpose(2, 0, 1)
    watery, metres = (blue > green) & (blue > red + 30.0), land.metres()
    assert watery[metres < -5].all() and 0.002 < watery[metres > 5].mean() < 0.1


def test_threads_instructions_and_the_daemon_change_no_byte(tmp_path, serve):
    def files(name, *arguments, **environment):
        land = build(tmp_path, SMALL | {"vertices_per_side": 511}, "--no-cache", "--format", "exr", *arguments,
                     out=name, env=os.environ | environment)
        return contents(land.folder)

    expected = files("one", "--threads", 1)
    for instructions, threads in ("scalar", 7), ("sse4", 2), ("avx2", 3), ("avx512", 7):
        assert files(instructions, "--threads", threads, KILN_SIMD=instructions) == expected
    assert files("served", "--server", serve().address) == expected
    assert files("reseeded", "--seed", 8)["L_World_Height.png"] != expected["L_World_Height.png"]


def test_the_seed_flag_is_the_manifests_seed(tmp_path):
    flagged = build(tmp_path, SMALL | {"source": {"seed": 1}}, "--seed", f"0{2**32 - 1}", out="flag")
    assert contents(build(tmp_path, SMALL | {"source": {"seed": 2**32 - 1}}).folder) == contents(flagged.folder)


def test_layers_follow_slope_and_altitude(tmp_path):
    # From the west: a low plain, a slope half way to rock, a cliff, and a high plain.
    profile = 10 + np.cumsum(np.repeat([0, 0.6, 3, 0], 32))
    rules = {"rock_slope_start": 0.4, "rock_slope_full": 0.8, "high_altitude_start_m": 100, "high_altitude_full_m": 120}
    land = shaped(tmp_path, np.tile(profile, (128, 1)), layers=rules | NO_BIAS)
    assert np.abs(land.picture("Splat")[:, [16, 48, 72, 112], :3] - [
        [0, 255, 0], [128, 127, 0], [255, 0, 0], [0, 0, 255]]).max() <= 1
    curvature = land.picture("Curvature")
    assert (curvature[:, [0, 16, 48, 127]] == 128).all() and curvature[5, 63] < 60 and curvature[5, 95] > 200
    assert not any(land.picture(name).any() for name in ("Flow", "Wear", "Deposit"))


def test_break_up_bends_a_boundary_off_its_contour(tmp_path):
    def spread(**layers):
        rules = {"high_altitude_start_m": 110, "high_altitude_full_m": 116, "breakup_size_m": 30}
        land = shaped(tmp_path, np.tile(100 + 0.2 * np.arange(128), (128, 1)), layers=NO_BIAS | rules | layers)
        return (land.picture("Layer_03") < 128).sum(1).std()

    assert spread() == 0 and spread(breakup_m=5) > 3


def test_wear_and_ridges_read_as_rock_and_sediment_as_meadow(tmp_path):
    def rock(**layers):
        return build(tmp_path, SMALL | {"layers": NO_BIAS | {"rock_slope_start": 0.1} | layers}).picture("Base_Layer")

    plain = rock()
    land = build(tmp_path, SMALL, out="maps")
    assert (rock(wear_rock=1) - plain)[land.picture("Wear") > 10].mean() > 5
    assert (rock(ridge_rock=1) - plain)[land.picture("Curvature") > 150].mean() > 5
    assert (rock(deposit_meadow=1) - plain)[land.picture("Deposit") > 10].mean() < -5


def test_wear_and_deposit_give_the_depth_that_erosion_moved(tmp_path):
    bowl = 100 + 20 * np.cos(np.hypot(*np.mgrid[-64:64, -64:64]) / 12)
    land = shaped(tmp_path, bowl, erosion={}, elevation_m={"min": 50, "max": 150})
    change = land.metres() - bowl
    assert np.abs(land.picture("Deposit") - land.picture("Wear") - 255 * change / (abs(change) + 1)).max() < 1
    assert change.min() < -0.3 and change.max() > 0.3


def test_the_spawn_pad_is_flat_and_blends_out(tmp_path):
    slope = np.tile(100 + 0.3 * np.arange(127), (127, 1))
    metres = shaped(tmp_path, slope, spawn_pad_m=15).metres()
    distance = np.hypot(*np.mgrid[-63:64, -63:64])
    assert np.ptp(metres[distance <= 15]) == 0 and abs(metres[63, 63] - slope[63, 63]) < 0.04
    assert np.allclose(metres[distance >= 30], slope[distance >= 30], atol=0.04)
    assert np.abs(np.diff(metres)).max() < 1
    assert shaped(tmp_path, slope - 200, spawn_pad_m=15).metres()[63, 63] > 0


@pytest.mark.parametrize("low, high", [(-512, 2048), (0, 2400), (-1000, 77.7)])
def test_unreal_puts_0_m_at_world_z_0(tmp_path, low, high):
    land = shaped(tmp_path, np.tile([0, 70], (64, 32)), elevation_m={"min": low, "max": high})
    unreal = land.description()["unreal"]
    world_z = (land.picture("Height")[0, :2] - 32768) * unreal["scale_z"] / 128 + unreal["actor_z_cm"]
    assert np.allclose(world_z, [0, 7000], atol=0.501 * 100 * (high - low) / 65535)


@pytest.mark.parametrize("side, layout, advice", [
    (766, (255, 9, 4), None), (505, (63, 64, 16), None), (1009, (63, 256, 64), None),
    (239, (7, 1156, 289), "are 128 and 255"), (1025, (63, 289, 81), "are 1021 and 1276"),
    (513, (63, 81, 25), "are 509 and 636"), (257, (63, 25, 9), "are 255 and 382"),
    (2019, (127, 256, 64), "are 1786 and 2041")])
def test_unreals_components(tmp_path, side, layout, advice):
    land = build(tmp_path, UNTOUCHED | {"vertices_per_side": side, "quad_cm": 200, "streaming_grid_components": 2})
    unreal = land.description()["unreal"]
    assert unreal["scale_xy"] == 200
    assert layout == (unreal["section_size"], unreal["components"], unreal["streaming_proxies"])
    assert unreal["import_location_cm"] == [0, 0, unreal["actor_z_cm"]]
    assert unreal["actor_xy_cm"] == -100 * layout[0] * layout[1] ** 0.5
    assert land.codes == (["bad-resolution"] if advice else [])
    assert not advice or advice in land.result["problems"][0]["message"]


def test_godot_gets_a_size_that_hterrain_takes_and_both_origins(tmp_path):
    land = build(tmp_path, UNTOUCHED | {"vertices_per_side": 21, "quad_cm": 500}, "--engine", "godot")
    godot = land.description()["godot"]
    assert (godot["map_width"], godot["position_m"], godot["corner_m"]) == (65, [0, 0, 0], [-50, 0, -50])
    # The missing source spares the test a map of this size.
    large = build(tmp_path, {"vertices_per_side": 8193, "source": {"path": "none.png"}}, "--engine", "godot", status=1)
    assert "bad-resolution" in large.codes


def test_other_engines_get_their_size_and_format_and_stale_formats_go(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/L_World_Height.raw.meta").write_text("Unity's")
    unity = build(tmp_path, SMALL, "--engine", "unity")
    assert unity.codes == [] and unity.description()["unity"]["terrain_size_m"] == [5100, 2560, 5100]
    assert np.array_equal(np.fromfile(unity.folder / "L_World_Height.raw", "<u2").reshape(257, 257),
                          unity.picture("Height"))
    godot = build(tmp_path, SMALL, "--engine", "godot")
    assert godot.description()["godot"]["vertex_spacing_m"] == 5100 / 256
    assert np.allclose(read_exr(godot.folder / "L_World_Height.exr", 257), godot.metres(), atol=0.02)
    build(tmp_path, SMALL, "--format", "r16")
    assert {path.name for path in godot.folder.glob("*_Height.*")} == {
        "L_World_Height.png", "L_World_Height.r16", "L_World_Height.raw.meta"}


@pytest.mark.parametrize("manifest", [
    {"vertices_per_side": 2, "spawn_pad_m": 0, "source": {"land_share": 1}},
    {"vertices_per_side": 9, "quad_cm": 0.1, "erosion": {"coarse_factor": 64}},
    {"quad_cm": 1e6, "elevation_m": {"min": -1e5, "max": 1e5}, "source": {"kind": "plates", "plates": 32}},
    {"quad_cm": 0.1, "source": {"peak_m": 2000, "land_share": 1}, "erosion": {"strata_period_m": 0.01}},
    {"erosion": {"stream_power": {"strength": 100, "uplift": 10, "area_exponent": 1, "max_slope_deg": 89, "creep": 1},
                 "capacity": 1000, "erode_rate": 1, "deposit_rate": 1, "gravity": 1000, "max_change": 2,
                 "max_speed": 1000, "max_load": 100, "fine_scale": 10, "coarse_factor": 1, "talus_deg": 0}}])
def test_extreme_worlds_stay_finite(tmp_path, manifest):
    land = build(tmp_path, SMALL | manifest, "--format", "exr")
    metres = read_exr(land.folder / "L_World_Height.exr", land.description()["vertices_per_side"])
    assert np.isfinite(metres).all() and np.ptp(metres) > 0
    assert (land.picture("Splat").sum(2) == 255).all()


@pytest.mark.parametrize("flags", [
    ["--seed", "-1"], ["--source-elevation", "5", "5"], ["--engine", "source"],
    ["--source-elevation", "nan", "5"], ["--source-elevation", "5"], ["--format", "tga"],
    ["--vertices", "1"], ["--tiles", "0"], ["--eye", "0,0,2"], ["--eye", "0,0", "--record", "a.png"]])
def test_wrong_flags_are_named(tmp_path, flags):
    assert flags[0] in kiln("terrain", "World.json", "-o", tmp_path, *flags, status=2).stderr


def test_the_manuals_defaults_are_the_programs(tmp_path):
    """Spelling out every default in the manual's tables changes nothing."""
    manifest, section = {}, None
    for line in (ROOT / "docs/terrain-manifest.md").read_text().splitlines():
        if heading := re.fullmatch(r"## (?:`(.*)`|.*)", line):
            section = manifest
            for key in (heading[1] or "").split(".") if heading[1] else []:
                section = section.setdefault(key, {})
        elif row := re.match(r"\| `(\w+)` \| (-?[\d.]+) \|", line):
            section[row[1]] = float(row[2])
    assert len(manifest["erosion"]) == 18
    spelled = build(tmp_path, manifest | {"vertices_per_side": 256}, "--strict", out="spelled")
    assert contents(spelled.folder) == contents(build(tmp_path, {"vertices_per_side": 256}).folder)
