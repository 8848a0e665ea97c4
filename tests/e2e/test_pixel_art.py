"""The pixel style: what can be counted of its colours, light, lines and motion."""

import json
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import MODELS, SHARED, contents, kiln, needs_corpus, needs_npm, report
from sprites import Gltf, Sprite, bake, box, codes, floor, post, sheet, steps_of, write_model

# Six greys, and ramps of red, green and blue.
PALETTE = [
    *((level, ) * 3 for level in range(5, 256, 50)), *(tuple(np.roll((level, level // 4, level // 4), turn).tolist())
                                                       for turn in range(3) for level in (70, 130, 190, 250))]
HEX = ["{:02x}{:02x}{:02x}".format(*color) for color in PALETTE]
SIDES = [(0, 1), (0, -1), (1, 0), (-1, 0)]
SIDE_ON = ["--projection", "side"]


def pixel_art(model, *flags, out="out"):
    bake(model, "--style", "pixel", *flags, out=out)
    return Sprite(Path(out, Path(model).stem))


def colors_of(*pictures):
    texels = np.concatenate([np.reshape(picture, (-1, 4)) for picture in pictures])
    return {tuple(texel[:3]) for texel in texels[texels[:, 3] > 0].tolist()}


def brightness(picture):
    return picture[..., :3] @ (0.3, 0.59, 0.11)


def beside(mask, step):
    return np.roll(np.pad(mask, 1), step, (0, 1))[1:-1, 1:-1]


def write_palette():
    Path("p.hex").write_text("\n".join(HEX))
    return "p.hex"


def write_ball(path="ball.gltf", color=(0.6, 0.1, 0.1), metallic=0, clip=()):
    up, around = np.meshgrid(np.linspace(0, np.pi, 41), np.linspace(0, 2 * np.pi, 81), indexing="ij")
    grid = np.stack([np.sin(up) * np.cos(around), 1 - np.cos(up), np.sin(up) * np.sin(around)], -1)
    corners = [grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, :-1], grid[1:, 1:], grid[:-1, 1:]]
    model = Gltf()
    model.node((np.stack(corners, 2).reshape(-1, 3), model.material("paint", color)))
    model.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = metallic
    if clip:
        model.clip("move", (0, "translation", *clip))
    return model.save(path)


def write_wall(*marks):
    """A pale wall that faces south, with more shapes just before it. Each is (triangles, colour)."""
    model = Gltf()
    model.node((sheet((-1, 0, 0), (2, 0, 0), (0, 0, 2)), model.material("wall", (0.8, 0.6, 0.4))),
               *((triangles, model.material("mark", color)) for triangles, color in marks))
    return model.save("wall.gltf")


@pytest.mark.parametrize("bands", [1, 2, 4, 7])
def test_a_ball_has_its_bands_and_one_flat_albedo(bands):
    sprite = pixel_art(write_ball(), *SIDE_ON, "--bands", bands, "--outline", "none")
    assert max(bands - 2, min(bands, 3)) <= len(colors_of(sprite.map("lit"))) <= bands
    assert len(colors_of(sprite.map("albedo"))) == 1


def test_the_light_can_be_placed_and_shadows_are_cooler():
    """The ball is too dark to be taken for steel, whose whole ramp is cool."""
    for light, way in ("-60,0", (-1, 0)), ("60,0", (1, 0)), ("0,-60", (0, 1)):
        sprite = pixel_art(write_ball(color=(0.07, 0.07, 0.07)), *SIDE_ON, f"--light={light}", "--outline", "none")
        level = brightness(sprite.map("lit"))
        assert np.dot(sprite.middle(level == level.max()) - (0, -32), way) > 15
    dark, *_, light = sorted(colors_of(sprite.map("lit")), key=sum)
    assert dark[2] - dark[0] > 10 > 0 > light[2] - light[0]


def test_metal_has_a_highlight_and_a_glow_has_no_shade():
    dull, metal = (max(map(sum, colors_of(pixel_art(write_ball(metallic=each)).map("lit")))) for each in (0, 1))
    assert metal > dull + 100
    lamp = pixel_art(write_model("lamp.gltf", post(1, 1), emissiveFactor=[1, 0.5, 0]), "--outline", "none")
    assert len(colors_of(lamp.map("lit"))) == 1 and np.array_equal(lamp.map("lit"), lamp.map("emissive"))


def test_a_glow_leaves_its_own_albedo_and_an_unlit_material_keeps_its_colour():
    Path("p.hex").write_text("101840\nffbc00\n593f3f\nff9999\n")
    flags = "--outline", "none", "--palette", "p.hex"
    pane = pixel_art(write_model("pane.gltf", post(1, 1), color=(0, 0.01, 0.05), emissiveFactor=[1, 0.5, 0]), *flags)
    assert (colors_of(pane.map("albedo")), colors_of(pane.map("lit"))) == ({(16, 24, 64)}, {(255, 188, 0)})
    ember = pixel_art(write_model("ember.gltf", post(1, 1), color=(0.02, 0.01, 0), emissiveFactor=[1, 0.5, 0]), *flags)
    assert colors_of(ember.map("lit")) == {(255, 188, 0)}
    for color in (0.1, 0.05, 0.05), (0.26, 0.09, 0.09):
        unlit = pixel_art(write_model("unlit.gltf", post(1, 1), color=color, extensions={"KHR_materials_unlit": {}}),
                          *flags)
        assert colors_of(unlit.map("lit")) == colors_of(unlit.map("emissive")) == {(89, 63, 63)}


def test_a_shelf_casts_its_shadow_on_the_wall():
    shelf = box((-0.5, 0, 1.5), (0.5, 0.5, 1.6)), (0.1, 0.1, 0.8)
    sprite = pixel_art(write_wall(shelf), *SIDE_ON, "--light", "0,45")
    x, y = sprite.meta["anchor"]
    column = brightness(sprite.map("lit"))[:y - 1, x][::-1]
    assert np.flatnonzero(column[:47] < column[5] - 10)[0] == pytest.approx(32, abs=2)


def test_the_outline_is_closed_and_one_pixel_wide_and_in_every_map():
    bare = pixel_art(write_ball(), "--outline", "none", out="bare")
    sprite = pixel_art("ball.gltf", "--outline", "00ff00")
    line = (sprite.map("lit") == (0, 255, 0, 255)).all(2)
    rim = sprite.covered() & ~np.all([beside(sprite.covered(), step) for step in SIDES], 0)
    assert np.array_equal(line, rim) and np.array_equal((sprite.covered() & ~line)[1:-1, 1:-1], bare.covered())
    assert not (line & (beside(line, (0, 1)) | beside(line, (0, -1))) & (beside(line, (1, 0)) | beside(line,
                                                                                                       (-1, 0)))).any()
    assert colors_of(sprite.map("albedo")[line]) == {(0, 255, 0)}
    kiln("check", "out", "--strict")


def test_a_line_parts_two_surfaces_of_one_colour():
    model = write_model("a.gltf", sheet((-1, 0, 0), (2, 0, 0), (0, 0, 2)), sheet((-0.5, 0.5, 0.5), (1, 0, 0),
                                                                                 (0, 0, 1)))
    row = brightness(pixel_art(model, *SIDE_ON, "--light", "0,0").map("lit"))[33, 1:-1]
    assert np.flatnonzero(row < row.max() - 30).tolist() == [15, 48]


def test_an_eye_and_a_string_that_win_no_texel_survive():
    eye = sheet((-0.4 / 32, 0.001, 31.6 / 32), (0.8 / 32, 0, 0), (0, 0, 0.8 / 32)), (0, 0, 0)
    string = box((1.5, 0, 0), (1.502, 0.002, 2)), (1, 1, 1)
    bake(write_wall(eye, string), *SIDE_ON, out="smooth")
    assert Sprite("smooth/wall").meta["frame_w"] == 64
    sprite = pixel_art("wall.gltf", *SIDE_ON)
    assert (brightness(sprite.map("lit"))[2:-2, 2:64] < 60).sum() == 1
    assert sprite.covered()[3:-3, 67:].sum(1).tolist() == [1] * 60


def test_ground_has_no_outline_and_joins():
    sprite = pixel_art(write_model("a.gltf", floor(1), color=(0.1, 0.4, 0.1)), "--ground", "--strict")
    assert len(colors_of(sprite.map("lit"), sprite.map("albedo"))) == 1 and sprite.covered().sum() == 512
    kiln("check", "out", "--strict")


@pytest.mark.parametrize("flags", [[], ["--dither"]])
def test_a_slow_drift_slides_the_same_pixels_along(flags):
    bake(write_ball(clip=([0, 1], [(0, 0, 0), (0.13, 0.09, 0)])), "--style", "pixel", "--clip", "move", *SIDE_ON,
         *flags)
    pictures = [Image.fromarray(step.map("lit")) for step in steps_of("out/ball")["move"]]
    assert {picture.getbbox()[0] for picture in pictures} == {0, 1, 2, 3, 4}
    first, *later = (np.array(picture.crop(picture.getbbox())) for picture in pictures)
    assert max(np.mean((picture != first).any(2)) for picture in later) < 0.005
    checks = (first[:-1, :-1] == first[1:, 1:]).all(2) & (first[:-1, :-1] != first[1:, :-1]).any(2)
    assert (checks.sum() > 200) == bool(flags)


def test_a_bob_of_half_a_pixel_still_shows():
    bake(write_ball(clip=([0, 0.5, 1], [(0, 0, 0), (0, 0.45 / 32, 0), (0, 0, 0)])), "--style", "pixel", "--clip",
         "move", *SIDE_ON)
    tops = [np.flatnonzero(step.covered().any(1))[0] for step in steps_of("out/ball")["move"]]
    assert np.abs(np.diff(tops + tops[:1])).tolist().count(1) == 2 and np.ptp(tops) == 1


def test_every_form_of_a_palette_gives_the_same_sprite_with_only_its_colours():
    rows = "".join("{} {} {}\r\n".format(*color) for color in PALETTE)
    entries = b"".join(bytes([*color, 0]) for color in PALETTE)
    files = {"a.gpl": ("\ufeffGIMP Palette\nName: é\nColumns: 4\n# note\n" + rows.replace("\r", "\tname")).encode(),
             "b.gpl": ("GIMP Palette\nChannels: RGBA\n9 9 9 0\n" + rows.replace("\r", " 255")).encode(),
             "c.pal": f"JASC-PAL\r\n0100\r\n{len(PALETTE)}\r\n{rows}".encode(),
             "d.pal": b"RIFF\0\0\0\0PAL data" + struct.pack("<IHH", 4 + len(entries), 0x300, len(PALETTE)) + entries,
             "e.hex": ("; mine\n#" + ", #".join(HEX).upper() + "\n\n").encode("utf-16")}
    for name, content in files.items():
        Path(name).write_bytes(content)
    Image.fromarray(np.uint8([PALETTE]).repeat(8, 0).repeat(8, 1)).save("f.png")
    sprite = pixel_art(MODELS / "brazier.glb", "--palette", write_palette(), "--shadow")
    used = colors_of(*map(sprite.map, ("lit", "albedo", "shadow")))
    assert len(used) > 5 and used <= set(PALETTE)
    for name in [*files, "f.png"]:
        assert bake(MODELS / "brazier.glb", "--style", "pixel", "--palette", name,
                    "--shadow")["stats"]["tasks_cached"] == 1


@pytest.mark.parametrize("text, where", [("", "line 1"), ("112233\n\n12345g\n", "line 3"),
                                         ("GIMP Palette\n#\n1 2 300\n", "line 3"), ("GIMP Palette\n#\n", "line 2"),
                                         ("JASC-PAL\n0100\n3\n1 2 3\n4 5 6\n", "line 5"), ("255 128 100\n", "line 1"),
                                         ("RIFF", "")])
def test_an_empty_or_damaged_palette_is_an_error_at_its_line(text, where):
    Path("p.pal").write_text(text)
    Path("bake.json").write_text(
        json.dumps({"sprites": [{"model": write_ball(), "style": "pixel", "palette": "p.pal"}]}))
    for result in bake("bake.json", status=1), report("check", "bake.json", status=1):
        assert [(each["code"], each["file"], each["where"]) for each in result["problems"]] == [
            ("bad-palette", "p.pal", where)]
    assert not Path("out").exists()


def test_a_jobs_palette_is_shared_and_once_kept_an_edit_bakes_one_model():
    models = [write_ball(f"{name}.gltf", color) for name, color in zip("abc", np.eye(3).tolist())]
    bake(*models, "--style", "pixel", "--colors", 9)
    palette = {tuple(map(int, line.split()[:3])) for line in Path("out/palette.gpl").read_text().splitlines()[4:]}
    assert len(palette) == 9 and colors_of(*(Sprite(f"out/{name}").map("lit") for name in "abc")) <= palette
    before = contents("out")
    bake(*models, "--style", "pixel", "--palette", "out/palette.gpl")
    assert contents("out") == before
    write_ball("b.gltf", (1, 1, 0))
    assert bake(*models, "--style", "pixel", "--palette", "out/palette.gpl")["stats"]["tasks_cached"] == 2


def test_a_manifests_palette_does_not_depend_on_only_and_keeps_a_pinned_ramp():
    ramp = ["#100020", "#402060", "#8040a0", "#c080d0", "#ffe0ff"]
    Path("bake.json").write_text(
        json.dumps({
            "defaults": {"style": "pixel", "colors": 12},
            "sprites": [{"model": write_ball("a.gltf"), "materials": {"paint": {"ramp": ramp}}},
                        {"model": write_ball("b.gltf", (0, 1, 0))}, {"model": write_ball("c.gltf"),
                                                                     "style": "smooth"}]}))
    bake("bake.json", "--strict")
    assert {"#{:02x}{:02x}{:02x}".format(*color) for color in colors_of(Sprite("out/a").map("lit"))} <= set(ramp)
    assert len(colors_of(Sprite("out/a").map("lit"))) >= 4 and not Path("out/c/lit.png").exists()
    bake("bake.json", "--only", "b", out="part")
    assert contents("part").items() <= contents("out").items()
    assert codes(bake("bake.json", "--palette", write_palette(), "--only", "a")) == ["raw-color"] * 5
    assert colors_of(Sprite("out/a").map("lit")) <= set(PALETTE)


def test_a_jobs_palette_is_not_made_without_a_broken_model_and_an_edited_one_is_kept():
    flags = write_ball("a.gltf"), write_ball("b.gltf", (0, 1, 0)), "--style", "pixel", "--colors", 8
    bake(*flags)
    Path("out/palette.gpl").write_text("mine")
    assert codes(bake(*flags, "--strict", status=1)) == ["touched-up"]
    before = contents("out")
    Path("b.gltf").write_text("{")
    assert codes(bake(*flags, status=1)) == ["bad-json"]
    assert contents("out") == before and before["palette.gpl"] == b"mine"


def test_a_manifest_that_forgets_the_style_is_told_so_and_a_projection_resets_the_pitch():
    Path("bake.json").write_text(json.dumps(
        {"defaults": {"bands": 3, "pitch": 20}, "sprites": [{"model": write_ball(), "projection": "side"}]}))
    assert [each["where"] for each in bake("bake.json", status=1)["problems"]] == ["/defaults/style"]
    bake("bake.json", "--style", "pixel")
    assert Sprite("out/ball").meta["pitch"] == 0


def test_a_vertex_with_no_weight_need_not_name_a_joint_that_exists():
    model = Gltf()
    triangles = post(1, 1)
    model.node((triangles, model.material("paint")), skin=0)
    joints = model.accessor(np.full((len(triangles), 4), 0xFFFFFFFF, "<u4").view("<f4"))
    model.json["accessors"][joints]["componentType"] = 5123
    model.json["meshes"][0]["primitives"][0]["attributes"] |= {
        "JOINTS_0": joints, "WEIGHTS_0": model.accessor(np.zeros((len(triangles), 4)))}
    model.json["skins"] = [{"joints": [model.node()]}]
    model.clip("move", (1, "translation", [0, 0.2], [(0, 0, 0), (1, 0, 0)]))
    assert bake(model.save("a.gltf"), "--style", "pixel", "--clip", "move")["stats"]["sprites"] == 3


def test_the_atlas_and_a_banded_scene_keep_to_the_palette():
    sprite = pixel_art(MODELS / "brazier.glb", "--palette", write_palette(), "--atlas")
    assert colors_of(Image.open("out/brazier/atlas/brazier_lit.png")) == colors_of(sprite.map("lit"))
    own = colors_of(sprite.map("lit"), sprite.map("albedo"))
    for flags, palette in ([], own), (["--palette", "p.hex"], set(PALETTE)):
        kiln("scene", "out/brazier", "--style", "pixel", *flags, "--record", "scene.png", "--size", "160x120")
        colors = colors_of(Image.open("scene.png").convert("RGBA"))
        assert len(colors) > 4 and colors <= palette
    bake(MODELS / "brazier.glb")
    assert codes(report("scene", "out/brazier", "--style", "pixel", "--record", "scene.png",
                        status=1)) == ["bad-palette"]
    assert not Path("out/brazier/lit.png").exists()


@pytest.mark.parametrize("flags", [["--colors", 8], ["--style", "pixel", "--outline", "red"], ["--light", "0,0"],
                                   ["--style", "pixel", "--colors", 8, "--palette", "p.hex"]])
def test_flags_that_do_not_go_together_are_refused(flags):
    write_palette()
    kiln("bake", write_ball(), "-o", "out", *flags, status=2)


def bake_for_aseprite(*flags):
    model = write_ball(clip=([0, 0.25], [(0, 0, 0), (0, 0, 0.5)]))
    return bake(model, "--style", "pixel", "--palette", write_palette(), "--clip", "move", "--frames", 4, "--aseprite",
                *flags)


@needs_npm("ase-parser")
def test_another_reader_finds_the_frames_tags_palette_and_pivot_in_the_aseprite_file():
    bake_for_aseprite()
    script = ("const file = new (require('ase-parser'))(require('fs').readFileSync(process.argv[1])); file.parse();"
              "console.log(JSON.stringify({...file}))")
    file = json.loads(subprocess.check_output(["node", "-e", script, "out/ball/ball.aseprite"]))
    steps = steps_of("out/ball")["move"]
    assert [(tag["name"], tag["from"], tag["to"]) for tag in file["tags"]] == [
        (f"move_{name}", 4 * i, 4 * i + 3) for i, name in enumerate(["north", "east", "south", "west"])]
    assert [(each["red"], each["green"], each["blue"]) for each in file["palette"]["colors"]] == PALETTE
    assert list(file["slices"][0]["keys"][0]["pivot"].values()) == steps[0].meta["anchor"]
    assert [frame["frameDuration"] for frame in file["frames"][:4]] == [83, 84, 83, 83]
    assert [frame["cels"][0]["rawCelData"]["data"] for frame in file["frames"]] == [
        step.map("lit", facing).ravel().tolist() for facing in range(4) for step in steps]


def test_kiln_sheets_reads_the_aseprite_file_back():
    bake_for_aseprite()
    kiln("sheets", "out/ball/ball.aseprite", "-o", "vfx", "--strict")
    steps = steps_of("out/ball")["move"]
    packed, about = np.array(Image.open("vfx/ball_move_east.png").convert("RGBA")), json.loads(
        Path("vfx/ball_move_east.json").read_text())
    assert np.array_equal(packed, np.hstack([step.map("lit", 1) for step in steps]))
    assert about["anchor"] == steps[0].meta["anchor"] and about["fps"] == pytest.approx(12, abs=0.1)


def test_a_rerun_replaces_an_aseprite_file_only_while_it_is_untouched():
    bake_for_aseprite()
    file = Path("out/ball/ball.aseprite")
    first = file.read_bytes()
    assert codes(bake_for_aseprite("--bands", 2)) == [] and file.read_bytes() != first
    file.write_bytes(b"mine")
    for _ in range(2):
        assert codes(bake_for_aseprite()) == ["touched-up"] and file.read_bytes() == b"mine"
    Path("out/.kiln-files.json").unlink()
    assert codes(bake_for_aseprite()) == ["touched-up"]
    bake("ball.gltf")
    assert file.read_bytes() == b"mine"


@needs_corpus
def test_the_knight_breathes_and_does_not_shimmer():
    knight = SHARED / "corpus/models/characters/kaykit-adventurers/Knight.glb"
    bake(knight, "--style", "pixel", "--clip", "Idle", "--frames", 8, "--fit", 2.6, "--projection", "dimetric")
    now = np.array([
        np.array(Image.open(step.folder / "lit.png")).view("u4") for step in steps_of("out/Knight")["Idle"]])
    before, after = np.roll(now, 1, 0), np.roll(now, -1, 0)
    assert (now != before).sum() > 0.02 * np.count_nonzero(now)
    assert ((now != before) & (before == after)).sum() < 0.002 * np.count_nonzero(now)
