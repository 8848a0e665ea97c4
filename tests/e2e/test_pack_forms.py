"""Art packs for both forms of the client: what each finds in a packed file, and the rules of the second's tables."""

import shutil
import struct
from pathlib import Path

import numpy as np
import pytest

from harness import ROOT, SHARED, kiln, needs_corpus, report
from pack_clients import FirstClient, Refused, SecondClient
from packs import (HEAD, MEADOW, Packed, check_refusals, entry, folder_hash, model, packed, problems_by_pack, put,
                   write_card, write_manifest, write_png)
from sprites import codes

COLORS = {"c": (200, 100, 50, 255), "n": (158, 128, 250), "h": (77, 0, 0), "r": (60, 0, 0), "o": (180, 0, 0),
          "wet": (102, 0, 0), "grit": (10, 90, 170, 40), "grain": (30, 60, 120), "metal": (210, 5, 5),
          "moon": (250, 240, 9, 70), "leaf": (9, 200, 9), "hide": (150, 90, 60), "fallback": (1, 2, 3)}
OLD, NEW = "model 00000000000000aa", "model 00000000000000bb"
EVERYTHING = "".join([
    entry("model", id="0x02000001", wind=0.5, fingerprint=OLD, draws_on="any"), entry("model.lod", file="a.gltf"),
    entry("ground_cover", ground=[1, 9], density=0.5, scale=1.5, steepest=30),
    entry("ground_cover.lod", file="leaf.gltf", distance=30),
    entry("cover", ground=1, density=200, scale=[0.8, 1.3], max_slope=0), entry("cover.lod", file="a.gltf", distance=9),
    entry("skin", setup="0x02000002", file="body.gltf", palettes=["0x04000001"]),
    'clips = { idle = "Idle", "0x03000044" = "Idle" }\n',
    entry("terrain", ground=1, base_color="c.png", size=2, detail="grain.png", detail_size=2, detail_strength=0,
          pebbles=False),
    entry("steep", ground=1, base_color="c.png", size=3, detail="grain.png"),
    entry("material", texture="0x05000001", base_color="c.png", normal="n.png", roughness="r.png", occlusion="o.png",
          height="h.png", normal_scale=2, damp=0.85, damp_map="wet.png", grit="grit.png", grit_repeat=[4, 3],
          metal_map="metal.png", clear_map="grain.png", brighten=4.5, slime=True, sheen=0.6, refraction=1.31),
    entry("material", texture=["0x05000002", "0x05000003"], base_color="fallback.png", keep_retail_picture=True,
          roughness="r.png", grit="grit.png", fingerprint=["picture 8x8 0123456789abcdef"] * 2),
    entry("material", texture="0x05000004", base_color="fallback.png", keep_retail_picture=True, gloss=0.8),
    entry("solid", surface=["0x08000001"], colour="0xFF320000", size=0.5, base_color="hide.png"),
    entry("moon", object="0x01000001", surface="moon.png", clouds="c.png"),
    entry("light", object="0x02000003", where="outdoors", kelvin=1900, brightness=800, reach=12, offset=[0, -1, 2],
          flicker="flame", haze=0.6),
    entry("light", object="0x02000003", where="indoors", kelvin=1000, brightness=0.1, reach=60),
    '[[sway]]\nobject = "0x02000004"\nwind = 2\n[keep]\nweenies = [7]\nlaunchers = true\n'])


def write_body(path, change=lambda gltf: None):
    """A card that is bound to one joint, with an animation called Idle."""
    def rig(gltf):
        Path(path).with_name("rig.bin").write_bytes(bytes(24) + struct.pack("<4f", 1, 0, 0, 0) * 6 + bytes(16))
        gltf["buffers"].append({"uri": "rig.bin", "byteLength": 136})
        gltf["bufferViews"].append({"buffer": 1, "byteLength": 136})
        gltf["accessors"] += [
            {"bufferView": 1, "byteOffset": offset, "componentType": component, "count": count, "type": kind}
            for offset, component, count, kind in [(0, 5121, 6, "VEC4"), (24, 5126, 6, "VEC4"),
                                                   (120, 5126, 1, "SCALAR"), (124, 5126, 1, "VEC3")]]
        gltf["meshes"][0]["primitives"][0]["attributes"] |= {"JOINTS_0": 2, "WEIGHTS_0": 3}
        gltf |= {"nodes": [{"mesh": 0, "skin": 0}, {"name": "part_00"}], "scenes": [{"nodes": [0, 1]}],
                 "skins": [{"joints": [1]}],
                 "animations": [{"name": "Idle", "samplers": [{"input": 4, "output": 5}],
                                 "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]}
        change(gltf)
    write_card(path, "hide.png", change=rig)


def write_everything(folder, text=HEAD + EVERYTHING):
    for name, color in COLORS.items():
        write_png(f"{folder}/{name}.png", color)
    write_card(f"{folder}/a.gltf")
    write_card(f"{folder}/leaf.gltf", "leaf.png", material={"alphaMode": "MASK"})
    write_body(f"{folder}/body.gltf")
    Path(folder, "manifest.toml").write_text(text)
    return folder


def expect(pictures, *wanted):
    """Each is a colour flag, a codec, a side, and the texel that fills every level."""
    assert [(flag, codec, len(levels[0])) for flag, codec, levels in pictures] == [each[:3] for each in wanted]
    for (*_, levels), (*_, texel) in zip(pictures, wanted):
        assert all(np.abs(np.atleast_3d(level)[..., :len(texel)] - texel).max() <= 1 for level in levels), texel


def test_either_client_draws_all_of_the_example():
    file = packed(MEADOW)
    first, second = FirstClient(file), SecondClient(file)
    assert first.lost == second.lost == [] and ("material", 0) in first.drawn.keys() == second.drawn.keys()
    assert first.read | second.read == set(file.records)


def test_each_client_finds_its_own_pictures_for_every_kind_of_entry():
    file = packed(write_everything("p"), "--strict")
    first, second = FirstClient(file), SecondClient(file)
    assert first.lost == second.lost == [] and first.read | second.read == set(file.records)
    color, bent, flat = (0, 7, 8, COLORS["c"]), (0, 5, 8, (188, 128)), (0, 5, 8, (128, 128))
    grit = (0, 7, 8, COLORS["grit"])
    expect(first.drawn["material", 0], color, bent, (0, 5, 4, (60, 180)))
    expect(first.drawn["material", 1], (0, 7, 8, COLORS["fallback"]), flat, (0, 5, 4, (60, 255)))
    # A damp of 0.85 is 217, and its map is 0.4.
    expect(second.drawn["material", 0], color, bent, (0, 7, 4, (60, 180, 77, 86)), (0, 4, 8, (210,)),
           (0, 5, 8, (30, 60)), grit)
    expect(second.drawn["material", 1], flat, (0, 7, 4, (60, 255, 255, 0)), grit)
    expect(second.drawn["material", 2], (0, 5, 4, (128, 128)), (0, 7, 4, (230, 255, 255, 0)))
    expect(second.drawn["solid", 0], (0, 7, 8, COLORS["hide"]), flat, (0, 7, 4, (230, 255, 255, 0)))
    expect(second.drawn["terrain", 0][3:], (0, 4, 8, (70,)))
    expect(second.drawn["moon", 0], (1, 7, 8, COLORS["moon"]), (1, 7, 8, COLORS["c"]))
    expect(second.drawn["ground_cover", 0], (1, 7, 8, COLORS["leaf"]))
    expect(second.drawn["skin", 0], (1, 7, 8, COLORS["hide"]))
    assert file.hash == folder_hash("p", (
        "manifest.toml a.gltf a.bin leaf.gltf leaf.bin leaf.png a.gltf a.bin body.gltf body.bin rig.bin hide.png c.png "
        "c.png grain.png c.png n.png r.png o.png h.png wet.png r.png hide.png metal.png grain.png grit.png moon.png "
        "c.png").split())
    result = report("check", "packed.dat", "--strict")
    assert not result.get("report")
    stats = report("survey", "p", "packed.dat", "-o", "out", "--no-thumbnails", "--strict")["stats"]
    assert (stats["models"], stats["surfaces"], stats["warnings"]) == (8, 14, 0)


def test_a_dry_materials_roughness_and_height_survive_its_alpha_of_nothing():
    y, x = np.mgrid[:16, :16]
    write_png("p/r.png", 8 * x)
    write_png("p/h.png", 250 - 8 * x)
    write_png("p/grit.png", np.dstack([(x + y) % 2 * 255] * 4))
    write_manifest("p", entry("material", texture="0x05000001", base_color="r.png", roughness="r.png", height="h.png",
                              grit="grit.png"))
    _, _, (_, _, surface), (_, _, grit) = SecondClient(packed("p")).drawn["material", 0]
    halved = 16 * x[:8, :8] + 4
    assert np.abs(surface[0] - np.dstack([halved, 0 * halved + 255, 250 - halved, 0 * halved])).max() <= 3
    # Grit is data, so it fades to the middle, and not to the 188 of linear light.
    assert np.abs(grit[1] - 128).max() <= 1


def test_the_first_releases_file_opens_though_only_the_first_client_draws_its_material():
    inputs = ROOT / "tests/releases/0.1/inputs"
    old = Packed(inputs / "pack.dat")
    assert (FirstClient(old).lost, SecondClient(old).lost) == ([], [("material", 0)])
    assert "1 material that only one form" in report("check", inputs / "pack.dat", "--strict")["report"]
    stale = report("pack", inputs / "pack", "--check", status=1)["report"].splitlines()
    assert "new     material:grass.png:flat.png::::0.75:0" in stale
    assert SecondClient(packed(inputs / "pack")).lost == []


@pytest.mark.parametrize("file, message, lost", [
    ("leaf.bin", "ground_cover 1, 9 is dropped: ", [("ground_cover", 0)]),
    ("rig.bin", "skin 0x02000002 is dropped: ", [("skin", 0)]),
    ("moon.png", "moon 0x01000001 is dropped: ", [("moon", 0)]),
    ("metal.png", "material 0x05000001 lacks a picture: ", ["metal:metal.png"])])
def test_a_missing_file_of_the_second_form_is_an_error_and_costs_only_what_needs_it(file, message, lost):
    Path(write_everything("p"), file).unlink()
    problem, = report("pack", "p", status=1)["problems"]
    assert problem["code"] == "missing-file" and problem["message"].startswith(message)
    partial = packed("p", "--skip-broken")
    assert (FirstClient(partial).lost, SecondClient(partial).lost) == ([], lost)
    assert set(codes(report("check", "packed.dat"))) == {"one-form"}


def test_a_material_that_keeps_the_retail_picture_needs_something_to_add_but_no_colour():
    write_png("p/n.png", COLORS["n"])
    keys = {"texture": "0x05000001", "base_color": "none.png", "keep_retail_picture": True}
    assert codes(report("pack", write_manifest("p", entry("material", normal="n.png", **keys)))) == ["one-form"]
    assert (FirstClient(Packed("p.dat")).lost, SecondClient(Packed("p.dat")).lost) == ([("material", 0)], [])
    write_manifest("p", entry("material", damp_map="n.png", **keys))
    assert codes(report("check", "p", status=1)) == ["empty-material", "one-form"]


def test_a_pack_whose_covers_all_drop_is_refused_but_not_one_whose_skins_do():
    write_manifest("p", entry("cover", ground=1, density=1), entry("cover.lod", file="none.gltf", distance=1))
    assert codes(report("check", "p", status=1)) == ["missing-file", "pack-no-models"]
    write_manifest("p", entry("skin", setup="0x02000001", file="none.gltf"))
    assert codes(report("check", "p", status=1)) == ["missing-file"]


def test_a_skin_is_held_to_what_the_client_reads():
    changes = [(put("/nodes/0/skin", ...), "unsupported-model"), (put("/accessors/5/sparse", {}), "unsupported-model"),
               (put("/meshes/0/primitives/0/attributes/WEIGHTS_0", ...), "unsupported-model"),
               (put("/accessors/5/byteOffset", 132), "out-of-bounds"), (put("/nodes/1/mesh", 0), "ignored-mesh"),
               (put("/animations/0/name", "idle"), "unknown-clip")]
    for number, (change, _) in enumerate(changes):
        write_body(f"{write_everything(f'packs/{number}')}/body.gltf", change)
    assert {name: [each["code"] for each in found] for name, found in problems_by_pack("packs").items()} == {
        str(number): [code] for number, (_, code) in enumerate(changes)}


def test_each_refusal_of_the_second_forms_keys_has_its_code_and_its_line():
    check_refusals(write_everything, HEAD + EVERYTHING, reach=12, refusals=[
        ("wind = 0.5", "wind = 3", "value"), ('"any"', '"Any"', "value"),
        *[(OLD, text, "value") for text in ("model aa", "picture 00000000000000aa", "picture 8 00000000000000aa", "")],
        ('"picture 8x8 0123456789abcdef", ', "", "value"), ("[1, 9]", '[1, "road"]', "target"),
        ("density = 0.5", "density = 17", "value"), ("density = 200", "", "value"),
        ("steepest = 30", "steepest = 0", "value"), ("[0.8, 1.3]", "[1.3, 0.8]", "value"), ("[0.8, 1.3]", "1", "value"),
        ("max_slope = 0", "max_slope = -1", "value"), ("max_slope = 0", 'id = "0x02000009"', "value"),
        ("distance = 30", "", "levels"), ("distance = 30", "distance = 30\nviews = 2", "levels"),
        ('"0x02000002"', '"0x01000002"', "target"), ('"body.gltf"', '"../body.gltf"', "path"),
        ('["0x04000001"]', '"0x04000001"', "value"), ("0x04000001", "0x05000001", "value"),
        ("idle =", "idel =", "value"), ('idle = "Idle"', "idle = 1", "value"), ("0x03000044", "0x04000044", "value"),
        ("detail_size = 2", "detail_size = 0", "value"), ("size = 3", "size = 3\npebbles = true", "value"),
        ("damp = 0.85", "damp = 1.5", "value"), ('"wet.png"', '"/wet.png"', "path"), ("[4, 3]", "[4, 0]", "value"),
        ("[4, 3]", "[4, 3, 0]", "value"), ("brighten = 4.5", "brighten = 21", "value"),
        ("slime = true", "slime = 1", "value"), ("1.31", "0.9", "value"), ("gloss = 0.8", "gloss = 2", "value"),
        ('"0xFF320000"', '"0x"', "value"), ('["0x08000001"]', '["0x08000001", "0x08000001"]', "duplicate"),
        ("size = 0.5", "size = 0.01", "value"), ("size = 0.5", "size = 0.5\nkeep_retail_picture = false", "value"),
        ('"0x01000001"', '"0x02000001"', "target"), ('surface = "moon.png"', "", "path"),
        ("kelvin = 1900", "", "value"), ("reach = 12", "reach = 61", "value"), ("[0, -1, 2]", "[0, -1]", "value"),
        ('"flame"', '"torch"', "value"), ('"indoors"', '"both"', "duplicate"), ("wind = 2", "wind = 0", "value"),
        ("[7]", "[0]", "value"), ("[keep]", "[[keep]]", "value")])


def era_model(fingerprint=None, **keys):
    keys |= {"fingerprint": fingerprint} if fingerprint else {}
    return entry("model", id="0x02000001", **keys) + entry("model.lod", file="a.gltf")


def palette_material(*palettes, **keys):
    return entry("material", texture="0x05000001", base_color="c.png", palettes=palettes, **keys)


@pytest.mark.parametrize("entries", [
    [era_model(OLD), era_model(NEW)], [era_model(OLD), era_model()],
    [entry("terrain", ground=[1, 2], base_color="c.png", size=1, fingerprint="picture 8x8 00000000000000aa"),
     entry("terrain", ground=2, base_color="c.png", size=1, fingerprint="picture 8x4 00000000000000aa")],
    [palette_material("0x04000001"), palette_material("0x04000002")],
    [palette_material("0x04000001"), palette_material(laid_palettes="0x04000001")]])
def test_a_repeat_that_only_the_first_client_refuses_is_packed_with_a_warning(entries):
    write_png("p/c.png", COLORS["c"])
    write_card("p/a.gltf")
    write_manifest("p", *entries)
    problem, = (each for each in report("pack", "p")["problems"] if each["code"] != "unused-file")
    assert problem["code"] == "one-form" and "the first form's client refuses" in problem["message"]
    assert len(SecondClient(Packed("p.dat")).drawn) == 2
    with pytest.raises(Refused):
        FirstClient(Packed("p.dat"))


def test_a_repeat_that_neither_client_takes_is_refused():
    skin = entry("skin", setup="0x02000002", file="body.gltf")
    repeats = [era_model(OLD) + era_model(" model  00000000000000AA"), era_model() + era_model(OLD), skin + skin,
               palette_material("0x04000001", "0x04000002") + palette_material("0x04000002"),
               palette_material("0x04000001") + palette_material()]
    for number, text in enumerate(repeats):
        write_everything(f"packs/{number}", HEAD + text)
    found = problems_by_pack("packs")
    assert [[each["code"] for each in found[str(number)]] for number in range(5)] == [["pack-duplicate"]] * 5


def test_a_stack_keeps_eras_apart_and_lists_the_second_forms_tables():
    write_everything("low", HEAD + EVERYTHING + era_model(NEW))
    write_card("top/a.gltf")
    write_manifest("top", era_model(draws_on="none"), model(9, "a.gltf"), entry("cover", ground=9, density=1),
                   entry("cover.lod", file="a.gltf", distance=1))
    lines = {" ".join(line.split()) for line in kiln("check", "--stack", "low", "top").stdout.splitlines()}
    assert {f"model 0x02000001 ({OLD}) top = none, over low", f"model 0x02000001 ({NEW}) low", "model 0x02000009 top",
            "cover 1 low", "cover 9 top, over low", "skin 0x02000002 low", "solid 0x08000001 in 0xFF320000 low",
            "moon 0x01000001 low", "light 0x02000003 low", "sway 0x02000004 low"} <= lines


@needs_corpus
def test_the_real_manifest_has_no_key_that_is_unknown():
    Path("real").mkdir()
    shutil.copyfile(SHARED / "corpus/art-pack/manifest.excerpt.toml", "real/manifest.toml")
    assert set(codes(report("check", "real", status=1))) == {"missing-file", "not-listable", "one-form",
                                                             "pack-no-models"}
