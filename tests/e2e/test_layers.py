"""Layers, tints, skins and outfits."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, SHARED, contents, data_uri, kiln, needs_corpus, report
from sprites import Gltf, Sprite, bake, bake_entry, box, codes, post, sheet, steps_of, to_gltf, write_model

WARDROBE = ROOT / "assets/wardrobe/models"


def doll(path="doll.gltf"):
    """A white post with a red hat and a green belt, and a hand to its east. It can hop."""
    model = Gltf()
    body = model.node((post(0.6, 1.5), model.material("white")), name="body", children=[1, 2, 3])
    model.node((post(0.8, 0.3, (0, 0, 1.4)), model.material("felt", (1, 0, 0))), name="hat")
    model.node((post(0.7, 0.3, (0, 0, 0.5)), model.material("leather", (0, 1, 0))), name="belt")
    model.node(name="hand", translation=[1, 1, 0])
    model.clip("hop", (body, "translation", [0, 0.25, 0.5], [[0, 0, 0], [0, 0.3, 0], [0, 0, 0]]))
    return model.save(path)


def item(name, *shapes, color=(0, 0, 1)):
    return write_model(f"{name}.gltf", *(shapes or [post(0.3, 0.3)]), color=color)


def drawn(sprites, frame=0, name="albedo", by_height=True):
    """The sprites at one anchor, on a canvas whose middle is that anchor."""
    canvas, tops = np.zeros((240, 240, 4), int), np.full((240, 240), -1.0)
    for sprite in sprites:
        picture = sprite.map(name if by_height or not sprite.meta.get("has_cut") else "cut", frame)
        heights = sprite.map("height", frame) / 65535 * sprite.meta["height_range"]
        x, y = 120 - np.array(sprite.meta["anchor"])
        area = np.s_[y:y + picture.shape[0], x:x + picture.shape[1]]
        wins = (picture[..., 3] > 0) & ((heights >= tops[area]) | (not by_height))
        canvas[area][wins], tops[area][wins] = picture[wins], heights[wins]
    return canvas


def colors_of(picture):
    return {tuple(texel[:3]) for texel in np.reshape(picture, (-1, 4)).tolist() if texel[3]}


def tasks_run(result):
    return result["stats"]["tasks"] - result["stats"]["tasks_cached"]


def test_a_body_and_its_layers_make_the_whole():
    flags = [doll(), "--frames", 4, "--clip", "hop", "--fps", 4, "--fit", 2, "--supersample", 1]
    bake(*flags, "--attach", item("orb") + "@hand", out="whole")
    bake(*flags, "--layer", "orb=orb.gltf@hand", "--layer", "gear=hat,b?lt")
    body, orb, gear = (steps_of(f"out/doll/{folder}")["hop"] for folder in ("", "layers/orb", "layers/gear"))
    assert [colors_of(steps[0].map("albedo")) for steps in (body, orb, gear)] == [
        {(255, 255, 255)}, {(0, 0, 255)}, {(255, 0, 0), (0, 255, 0)}]
    for step, whole in enumerate(steps_of("whole/doll")["hop"]):
        for frame in range(4):
            assert (drawn([body[step], orb[step], gear[step]], frame) != drawn([whole], frame)).any(2).sum() <= 2
    kiln("check", "out", "--strict")


def test_two_layers_that_cross_each_win_where_they_are_higher():
    # Two ramps cross at x = 0, at a height of 1. The red one rises to the east, and the blue one to the west.
    red = item("red", sheet((-1, 2, 0.5), (2, 0, 1), (0, 1, 0)), color=(1, 0, 0))
    blue = item("blue", sheet((-1, 2, 1.5), (2, 0, -1), (0, 1, 0)))
    bake(write_model("stub.gltf", post(0.3, 0.3)), "--layer", f"red={red}@body", "--layer", f"blue={blue}@body")
    red, blue = Sprite("out/stub/layers/red"), Sprite("out/stub/layers/blue")
    assert red.at("height", (0.3, 2.8, 1.15)) == pytest.approx(1.15, abs=0.03)
    # That ray drops by √2 for each tile that it goes west, so it meets the blue ramp 0.3 / (√2 + 0.5) further on.
    assert blue.at("height", (0.3, 2.8, 1.15)) == pytest.approx(1.15 - 0.3 * 2**0.5 / (2**0.5 + 0.5), abs=0.03)
    Path("scene.json").write_text(
        json.dumps({"camera": {"at": [0, 0]}, "sprites": {"sprite": "out/stub", "wear": ["blue", "red"]}}))
    kiln("scene", "scene.json", "--show", "albedo", "--size", "240x240", "--zoom", 1, "--record", "scene.png")
    for picture in drawn([red, blue]), np.array(Image.open("scene.png").convert("RGBA")):
        for (x, y, z), channel in ((0.3, 2.8, 1.15), 0), ((-0.3, 2.8, 1.15), 2):
            texel = picture[120 + int(16 * (x + y) - 22.627 * z), 120 + int(np.floor(16 * (x - y)))]
            assert texel[:3].argmax() == channel and sorted(texel[:3])[1] < 30


def test_cut_pictures_in_their_order_need_no_depth():
    near, far = item("near", box((0.5, 0.5, 0), (0.7, 0.7, 2)),
                     color=(1, 0, 0)), item("far", box((0.3, 0.3, 0), (0.45, 0.45, 2)))
    bake(write_model("pole.gltf", post(0.4, 1)), "--frames", 2, "--layer", f"near={near}@body", "--layer",
         f"far={far}@body", "--atlas")
    index = json.loads(Path("out/pole/layers.json").read_text())
    # Facing north, both posts are behind the body, and the far one is the nearer.
    assert index["order"] == [{"clip": "", "steps": [[[0, 1], [1, 0]]]}]
    body, layers = Sprite("out/pole"), [Sprite(f"out/pole/layers/{layer['name']}") for layer in index["layers"]]
    for frame, order in enumerate(index["order"][0]["steps"][0]):
        assert np.array_equal(drawn([body, *(layers[i] for i in order)], frame, by_height=False),
                              drawn([body, *layers], frame))
    shown = sum((layers[0].map("cut", frame)[..., 3] > 0).sum() for frame in range(2))
    assert shown < layers[0].covered(0).sum() + layers[0].covered(1).sum()
    assert (np.array(Image.open("out/pole/layers/near/atlas/near_lit.png"))[..., 3] > 0).sum() == shown


@pytest.mark.parametrize("style", [{}, {"style": "pixel", "palette": "p.hex"}])
def test_a_new_layer_bakes_only_itself(style):
    Path("p.hex").write_text("000000 ffffff 888888 ff0000 00ff00 0000ff")
    entry = {"model": doll(), "clips": "hop", "fps": 4, "hide": "hat", "materials": {"*": {"roughness": 0.5}}} | style
    bake_entry(entry)
    before, layers = contents("out/doll"), {}
    for name, layer in ("orb", item("orb") + "@hand"), ("hat", "hat"), ("wand", item("wand", post(0.1, 1)) + "@hand"):
        # The other task sums the sprite up.
        layers[name] = layer
        result = bake_entry(entry | {"layer": layers})
        assert tasks_run(result) == 2
        assert contents("out/doll").items() >= {name: data for name, data in before.items()
                                                if Path(name).name not in ("layers.json", "outfits.png")}.items()
        before = contents("out/doll")
    bake_entry(entry)
    assert not Path("out/doll/layers").exists() and not Path("out/doll/layers.json").exists()


def test_a_garment_bends_with_the_body():
    flags = [WARDROBE / "hero.glb", "--clips-from", ROOT / "assets/characters/fighter.glb", "--clip", "run", "--fps", 6]
    bake(*flags, "--layer", f"plate={WARDROBE / 'plate.glb'}", "--root", ROOT)
    bake(WARDROBE / "plate.glb", *flags[1:], out="alone")
    for worn, alone in zip(steps_of("out/hero/layers/plate")["run"], steps_of("alone/plate")["run"], strict=True):
        assert (np.abs(drawn([worn]) - drawn([alone])) > 8).any(2).sum() <= 2
    for other, reason in (item("orb"), "none of its bones"), (ROOT / "assets/characters/creature.glb",
                                                              "joints are not where"):
        problem, = bake(*flags, "--layer", f"suit={other}", status=1)["problems"]
        assert problem["code"] == "other-rig" and reason in problem["message"]


def test_an_item_is_scaled_then_turned_then_moved_and_outlasts_its_body():
    rod = {"model": item("rod", post(0.2, 0.5)), "node": "hand", "scale": 2, "turn": [0, 0, -90], "offset": [0, 0.5, 0]}
    for key, folder, value in ("attach", "", rod), ("layer", "layers/rod", {"rod": rod}):
        bake_entry({"model": doll(), "hide": "*", key: value})
        sprite = Sprite(f"out/doll/{folder}")
        # It now lies from the hand to a tile east of it, and its top is 0.2 above its axis.
        assert sprite.at("height", (1.9, 0, 1.7)) == pytest.approx(1.7, abs=0.002)
        assert colors_of(sprite.map("albedo")) == {(0, 0, 255)}
        kiln("check", "out")


def test_a_helmet_hides_hair_in_outfits_and_scenes():
    bake_entry({"model": doll(), "layer": {"hair": "hat", "*": {"model": "h*.gltf", "node": "body", "hides": "hair"}},
                "outfits": {"guard": ["hair", Path(item("helmet", post(0.4, 2))).stem]}})
    assert Path("out/doll/outfits.png").exists()
    for wear, shown in (["hair"], {0, 1}), (["guard"], {1, 2}), ([], {1}):
        kiln("scene", "out/doll", *(f"--wear={name}" for name in wear), "--show", "albedo", "--size", "120x120",
             "--zoom", 1, "--record", "a.png")
        pure = [
            color for color in colors_of(np.array(Image.open("a.png").convert("RGBA")))
            if sorted(color)[1] < 30 < 200 < max(color)]
        assert {int(np.argmax(color)) for color in pure} == shown
    problem, = report("scene", "out/doll", "--wear", "gaurd", "--record", "a.png", status=1)["problems"]
    assert problem["code"] == "unknown-layer" and "guard" in problem["message"]


def banner():
    """A wall whose picture has, from the west: red, dark red, skin and blue."""
    Image.fromarray(np.uint8([[[200, 40, 40], [140, 28, 28], [240, 190, 150], [40, 40, 200]]])).save("banner.png")
    model = Gltf()
    triangles = sheet((-2, 0, 0), (4, 0, 0), (0, 0, 1.5))
    model.node((triangles, model.material("cloth")), name="banner")
    model.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = model.accessor(triangles[:, :2] / 4 + 0.5)
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
    model.json |= {"textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728, "minFilter": 9728}],
                   "images": [{"uri": data_uri(Path("banner.png").read_bytes())}]}
    model.clip("wave", (0, "translation", [0], to_gltf([(0, 0, 0)])))
    model.clip("hurt", (0, "translation", [0], to_gltf([(0, 0, 0)])))
    return model.save("banner.gltf")


STRIPES = [(x, 0, 0.7) for x in (-1.5, -0.5, 0.5, 1.5)]


def test_a_tint_by_colour_keeps_its_shades_and_spares_the_face():
    bake_entry({"model": banner(), "tint": "team=c82828", "skins": {"green": {"tints": {"team": "#28c828"}}}})
    plain, green = Sprite("out/banner"), Sprite("out/banner/skins/green")
    assert plain.meta["tints"] == [{"name": "team", "color": "#c82828"}]
    assert [plain.at("tint", place)[0] for place in STRIPES] == [255, 255, 0, 0]
    assert np.allclose([green.at("albedo", place)[:3] for place in STRIPES],
                       [[40, 200, 40], [28, 140, 28], [240, 190, 150], [40, 40, 200]], atol=4)
    # Where the tint meets the skin, a texel is a blend of the two, with no red left in it.
    assert all(color[0] <= color[1] or color[2] > 0.55 * color[0] for color in colors_of(green.map("albedo")))
    kiln("check", "out", "--strict")


def test_tints_by_node_and_material_are_numbered_in_each_layer():
    bake(doll(), "--tint", "top=hat", "--tint", "strap=leather", "--layer", "belt=belt")
    body, belt = Sprite("out/doll"), Sprite("out/doll/layers/belt")
    assert body.meta["tints"] == [{"name": "top", "color": "#ff0000"}] and belt.meta["tints"] == [{
        "name": "strap", "color": "#00ff00"}]
    assert body.at("tint", (0, 0, 1.7)) == belt.at("tint", (0.35, 0, 0.65)) == [255, 0, 128, 255]
    assert body.at("tint", (0.3, 0, 0.3)) == [0, 0, 0, 255]


def test_in_pixel_art_a_tint_swaps_ramps():
    ramp = ["#001000", "#004000", "#007000", "#00a000", "#00d000"]
    entry = {"model": doll(), "style": "pixel", "outline": "101010"}
    bake_entry(entry, out="untinted")
    bake_entry(entry | {"tint": {"team": "hat"}, "skins": {"green": {"tints": {"team": ramp}}}})
    plain, green = Sprite("out/doll"), Sprite("out/doll/skins/green")
    assert np.array_equal(plain.map("lit"), Sprite("untinted/doll").map("lit"))
    mask = plain.map("tint")
    tinted, new = mask[...,
                       0] == 255, np.array([list(bytes.fromhex(color[1:])) for color in green.meta["tints"][0]["ramp"]])
    assert np.array_equal(green.map("lit")[tinted][:, :3], new[mask[tinted][:, 2] % 16])
    assert np.array_equal(green.map("albedo")[tinted][:, :3], new[mask[tinted][:, 2] // 16])
    assert np.array_equal(green.map("lit")[~tinted], plain.map("lit")[~tinted])
    assert len(colors_of(green.map("lit")[tinted])) > 1 and {"#%02x%02x%02x" % tuple(color)
                                                             for color in new} == set(ramp)


@pytest.mark.parametrize("style", ["smooth", "pixel"])
def test_a_clip_a_layer_and_a_skin_can_each_have_another_picture(style):
    Image.new("RGB", (1, 1), (30, 200, 30)).save("green.png")
    green = {"materials": {"cloth": {"picture": "green.png"}}}
    entry = {"model": banner(), "style": style}
    bake_entry(entry | {"clips": "wave"}, out="one")
    bake_entry(entry | {"clips": "*", "per_clip": {"hurt": green}, "skins": {"sick": green},
                        "layer": {"flag": {"model": "banner.gltf", "node": "banner"} | green}})
    for folder, clip, is_green in ("", "wave", False), ("", "hurt", True), ("skins/sick", "wave", True), ("layers/flag",
                                                                                                          "wave", True):
        assert (np.argmax(steps_of(f"out/banner/{folder}")[clip][0].at("albedo", STRIPES[0])[:3]) == 1) == is_green
    assert np.array_equal(drawn(steps_of("out/banner")["wave"]), drawn(steps_of("one/banner")["wave"]))


@pytest.mark.parametrize("more, code, words", [
    ({"layer": "cap=cap"}, "unknown-node", "hat"), ({"layer": "h=hand"}, "empty-model", "no mesh"),
    ({"layer": "a=orb.gltf@foot"}, "unknown-node", "hand"),
    ({"layer": "a=gone.glb@hand"}, "missing-file", "does not exist"), ({"layer": "hat"}, "bad-value", "NAME="),
    ({"layer": {"../up": "hat"}}, "bad-value", "folder"), ({"layer": ["a=hat", "A=belt"]}, "bad-value", "already"),
    ({"layer": {"a": {"nodes": "hat", "hides": "b"}}}, "bad-value", "no other layer"),
    ({"layer": {"a": {"nodes": "hat", "turn": [0, 0, 9]}}}, "bad-value", "hangs from"),
    ({"attach": {"model": "orb.gltf", "node": "hand", "offset": [1, 2]}}, "bad-value", "three numbers"),
    ({"tint": "team=cpae"}, "unknown-node", "leather"), ({"tint": "team=123456"}, "unused-tint", "albedo.png"),
    ({"tint": {"team": {"colors": "red"}}}, "bad-value", "#1a1c2c"),
    ({"skins": {"b": {"tints": {"team": "#fff"}}}}, "bad-value", '"team"'),
    ({"layer": {"a": {"model": "orb.gltf", "node": "hand", "materials": {"felt": {"metallic": 1}}}}
      }, "unknown-material", "paint"), ({"outfits": {"guard": ["mail"]}}, "bad-value", '"mail"'),
    ({"materials": {"felt": {"picture": "orb.gltf"}}}, "bad-value", "no colour picture")])
def test_a_mistake_is_named(more, code, words):
    item("orb")
    problem, = bake_entry({"model": doll()} | more, status=1)["problems"]
    assert problem["code"] == code and words in problem["message"]


def test_check_finds_a_layer_that_is_missing_or_from_another_bake():
    bake(doll(), "--layer", "hat=hat", "--frames", 4, out="other")
    bake(doll(), "--layer", "hat=hat")
    Path("out/doll/layers/hat").rename("old")
    assert codes(report("check", "out", status=1)) == ["missing-file"]
    Path("other/doll/layers/hat").rename("out/doll/layers/hat")
    assert codes(report("check", "out", status=1)) == ["bad-layer"]
    assert codes(report("scene", "out/doll", "--wear", "hat", "--record", "a.png", status=1)) == ["bad-layer"]


def test_check_finds_a_body_that_a_failed_bake_left_beside_older_layers():
    bake(doll(), "--layer", f"orb={item('orb')}@hand")
    bake(doll(), "--layer", "orb=orb.gltf@hnad", "--scale", 2, status=1)
    assert codes(report("check", "out", status=1)) == ["bad-layer"]


def test_the_character_example_does_what_it_says():
    command = shlex.split(kiln("init", "character", "-o", "mine").stdout.splitlines()[-1])
    kiln(*command[1:], "--frames", 1, "--strict", cwd="mine")
    kiln("check", "sprites", "hero/bake.json", "--strict", cwd="mine")
    kiln("scene", "hero/scene.json", "--sprites", "sprites", "--style", "pixel", "--record", "a.png", cwd="mine")
    palette = {
        tuple(map(int,
                  line.split()[:3])) for line in Path("mine/sprites/palette.gpl").read_text().splitlines()
        if line.split()[0].isdigit()}
    assert all(colors_of(np.array(Image.open(path))) <= palette for path in Path("mine/sprites").rglob("0000/lit.png"))


@needs_corpus
def test_the_knight_and_his_arms_match_one_bake_of_them():
    flags = [SHARED / "corpus/models/characters/kaykit-adventurers/Knight.glb", "--frames", 8,
             *(f"--hide={name}" for name in ("*Offhand", "2H*", "Badge*", "Rect*", "Spike*"))]
    bake(*flags, out="whole")
    bake(*flags, "--layer", "sword=1H_Sword", "--layer", "shield=Round_Shield")
    pieces = [Sprite(f"out/Knight/{folder}") for folder in ("", "layers/sword", "layers/shield")]
    whole, layered = (np.array([drawn(sprites, frame) for frame in range(8)])
                      for sprites in ([Sprite("whole/Knight")], pieces))
    assert (np.abs(whole - layered) <= 16).all(3)[whole[..., 3] + layered[..., 3] > 0].mean() >= 0.99


@needs_corpus
def test_a_tint_takes_the_whole_of_the_knights_cape_and_nothing_of_his_face():
    bake(SHARED / "corpus/models/characters/kaykit-adventurers/Knight.glb", "--projection", "side", "--frames", 2,
         "--layer", "cape=Knight_Cape", "--layer", "head=Knight_Head", "--layer", "shield=Round_Shield", "--tint",
         "team=da343a")
    cape = Sprite("out/Knight/layers/cape")
    assert (cape.map("tint")[cape.covered()][:, 0] == 255).mean() > 0.98
    assert not any("tints" in Sprite(f"out/Knight/layers/{name}").meta for name in ("head", "shield"))
