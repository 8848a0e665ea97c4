"""What glTF files say beyond plain meshes: glass, outline hulls, hidden nodes, pointers, variants and gloss."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from harness import contents, data_uri, report, write_tile
from PIL import Image
from sprites import Gltf, Sprite, bake, box, codes, floor, post, steps_of, to_gltf, write_model

RED, GREEN, BLUE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]
GLOSS = "KHR_materials_pbrSpecularGlossiness"
HIDDEN = {"KHR_node_visibility": {"visible": False}}
VISIBLE = "extensions/KHR_node_visibility/visible"


def baked(model, *flags, name="model"):
    assert bake(model.save(f"{name}.gltf"), *flags)["problems"] == []
    return Sprite(f"out/{name}")


def maps(sprite):
    return {name: data for name, data in contents(sprite.folder).items() if name not in ("sprite.json", "preview.png")}


def plain(*shapes):
    """The sprite of some red shapes."""
    bake(write_model("plain.gltf", *shapes, color=(1, 0, 0)))
    return Sprite("out/plain")


def texture(model, *texels):
    """A picture of one row."""
    file = io.BytesIO()
    Image.fromarray(np.array([texels], "u1")).save(file, "PNG")
    model.json.setdefault("samplers", [{"magFilter": 9728, "minFilter": 9728, "wrapS": 33071}])
    model.json.setdefault("images", []).append({"uri": data_uri(file.getvalue())})
    model.json.setdefault("textures", []).append({"source": len(model.json["images"]) - 1, "sampler": 0})
    return {"index": len(model.json["textures"]) - 1}


def sheet_node(model, material, height=0):
    """A level square, 2 tiles wide, whose first UVs run from west to east and whose second from east to west."""
    corners = floor(2) + to_gltf((0, 0, height))
    node = model.node((corners, material))
    uvs = corners[:, [0, 2]] / 2 + 0.5
    model.json["meshes"][-1]["primitives"][0]["attributes"] |= {
        "TEXCOORD_0": model.accessor(uvs), "TEXCOORD_1": model.accessor(1 - uvs)}
    return node


def west_and_east(sprite, name="albedo", height=0):
    return [sprite.at(name, (x, 0, height)) for x in (-0.5, 0.5)]


def blended(model, color=(1, 1, 1), alpha=0.2, **pbr):
    return model.append("materials", {"alphaMode": "BLEND", "pbrMetallicRoughness": {
        "baseColorFactor": [*color, alpha], "metallicFactor": 0, **pbr}})


def transmissive(model, color=(1, 1, 1), **more):
    return model.material("glass", color, extensions={"KHR_materials_transmission": {"transmissionFactor": 1, **more}})


def point_clip(model, *curves):
    """Adds a clip whose curves are (pointer, times, values)."""
    model.clip("act", *[(0, "pointer", times, values) for _, times, values in curves])
    clip = model.json["animations"][-1]
    for channel, sampler, (pointer, *_) in zip(clip["channels"], clip["samplers"], curves):
        channel["target"] = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
        if pointer.endswith("visible"):
            sampler["interpolation"] = "STEP"
    model.json["extensionsRequired"] = ["KHR_animation_pointer"]


def steps(model, name="model"):
    assert bake(model.save(f"{name}.gltf"), "--clip", "act", "--fps", 2)["problems"] == []
    return steps_of(f"out/{name}")["act"]


@pytest.mark.parametrize("glass", [blended, transmissive])
@pytest.mark.parametrize("back_mode", ["opposite", "peel"])
def test_glass_shows_what_is_behind_it_and_elsewhere_itself(glass, back_mode):
    model = Gltf()
    model.node((post(0.6, 0.6, (0, 0, 0.2)), model.material("crate", (1, 0, 0))), (post(2, 2), glass(model)))
    sprite = baked(model, "--back-mode", back_mode)
    on_crate, on_glass = (0, 0, 0.8), (0, 0, 2)
    assert (sprite.at("albedo", on_crate), sprite.at("albedo", on_glass)) == (RED, [255] * 4)
    assert sprite.at("height", on_crate) == pytest.approx(0.8, abs=0.01)
    assert sprite.at("height_back", on_crate) == pytest.approx(0.8 - 0.3 * 2**0.5, abs=0.07)
    assert sprite.at("height", on_glass) == pytest.approx(2, abs=0.01)
    assert np.array_equal(sprite.covered(), plain(post(2, 2)).covered())


@pytest.mark.parametrize("glass, seen", [
    (lambda model: transmissive(model, (0, 1, 0)), GREEN),
    # Three quarters of the red and blue pass, which is 225 in sRGB.
    (lambda model: blended(model, (0, 1, 0), 0.25), [225, 255, 225, 255])])
def test_coloured_glass_tints_only_what_lies_behind_it(glass, seen):
    model = Gltf()
    white = model.material("wall")
    model.node((floor(4), white), (box((-1, -1, 0.1), (1, 1, 0.2)), glass(model)), (post(0.5, 0.5), white))
    sprite = baked(model)
    assert sprite.at("albedo", (0.7, -0.7, 0)) == seen
    assert sprite.at("albedo", (0, 0, 0.5)) == sprite.at("albedo", (1.7, 0, 0)) == [255] * 4


def test_a_liquid_colours_the_clear_bottle_around_it():
    model = Gltf()
    liquid = transmissive(model)
    model.json["materials"][liquid]["extensions"]["KHR_materials_volume"] = {
        "attenuationColor": [0, 0, 1], "attenuationDistance": 1, "thicknessFactor": 1}
    model.node((post(0.6, 0.6, (0, 0, 0.2)), liquid), (post(2, 2), transmissive(model)))
    assert baked(model).at("albedo", (0, 0, 0.8)) == BLUE


@pytest.mark.parametrize("glass", [blended, transmissive])
def test_a_model_that_is_all_glass_stays_visible(glass):
    model = Gltf()
    model.node((post(1, 1), glass(model, (1, 0, 0))))
    assert maps(baked(model)) == maps(plain(post(1, 1)))


@pytest.mark.parametrize("material", [
    lambda model: blended(model, alpha=1, baseColorTexture=texture(model, [255, 255, 255, 40], [255] * 4)),
    lambda model: transmissive(model, transmissionTexture=texture(model, [255, 0, 0], [0, 255, 255]))])
def test_a_picture_says_where_the_glass_is(material):
    model = Gltf()
    sheet_node(model, material(model), height=0.1)
    model.node((floor(1.6), model.material("floor", (1, 0, 0))))
    sprite = baked(model)
    assert west_and_east(sprite, height=0.1) == [RED, [255] * 4]
    assert sprite.at("albedo", (-0.95, 0, 0.1)) == [255] * 4


@pytest.mark.parametrize("alpha, covered", [(255, [0, 0, 255]), (100, [0, 255, 255])])
def test_what_fades_to_nothing_is_cut_out_unless_nothing_would_remain(alpha, covered):
    model = Gltf()
    fading = texture(model, [0, 255, 0, 0], [0, 255, 0, 60], [0, 255, 0, alpha])
    sheet_node(model, blended(model, alpha=1, baseColorTexture=fading))
    model.json["nodes"][0]["translation"] = [1, 0, 1]
    sprite = baked(model)
    assert sprite.covered().sum() == pytest.approx(4 * 512 * np.mean(covered) / 255, rel=0.05)


def test_metal_transmits_nothing():
    model = Gltf()
    metal = transmissive(model, (0, 1, 0))
    model.json["materials"][metal]["pbrMetallicRoughness"]["metallicFactor"] = 1
    model.node((post(0.6, 0.6), model.material("crate", (1, 0, 0))), (post(2, 2), metal))
    assert baked(model).at("albedo", (0, 0, 0.6)) == GREEN


def outlined(hull_parts, **material):
    model = Gltf()
    model.node((post(1, 1, (0, 0, 0.2)), model.material("body", (1, 0, 0))),
               *[(part, model.material("ink", (0, 0, 1), **material)) for part in hull_parts])
    return model


HULL = post(1.4, 1.4)[::-1]


@pytest.mark.parametrize("parts, scale", [([HULL], 1), ([HULL[:18], HULL[18:]], 1), ([HULL], -1)])
def test_an_inside_out_hull_is_a_rim_around_its_body(parts, scale):
    model = outlined(parts)
    model.json["nodes"][0]["scale"] = [scale, 1, 1]
    sprite = baked(model)
    assert (sprite.at("albedo", (0, 0, 1.2)), sprite.at("albedo", (-0.6, -0.6, 1.4))) == (RED, BLUE)
    assert sprite.at("height_back", (0, 0, 1.2)) == pytest.approx(1.2 - 0.5 * 2**0.5, abs=0.07)


def test_a_hull_is_told_by_its_winding_whatever_its_normals_say():
    model = outlined([HULL])
    inwards = np.cross(HULL[1::3] - HULL[::3], HULL[2::3] - HULL[::3]).repeat(3, 0)
    model.json["meshes"][0]["primitives"][1]["attributes"]["NORMAL"] = model.accessor(-inwards)
    assert maps(baked(model)) == maps(baked(outlined([HULL]), name="flat"))


def test_a_hull_leaves_the_other_shells_of_its_part_two_sided():
    sprite = baked(outlined([np.concatenate([HULL, (floor(1) + to_gltf((3, 0, 0)))[::-1], floor(1) + (0, 0, 3)])]))
    assert [sprite.at("albedo", point) for point in [(0, 0, 1.2), (3, 0, 0), (0, 3, 0)]] == [RED, BLUE, BLUE]


def test_an_inside_out_piece_of_an_ordinary_part_is_culled_only_if_it_surrounds_another():
    def top(*pieces):
        return plain(np.concatenate([HULL, post(2, 2, (-4, 4, 0)), *pieces])).at("height", (0, 0, 1.4))

    assert top() == pytest.approx(1.4, abs=0.01)
    assert top(post(1, 1, (0, 0, 0.2))) == pytest.approx(1.2, abs=0.01)


@pytest.mark.parametrize("hull, material", [
    (HULL, {"doubleSided": True}), (HULL[3:], {}), (np.concatenate([HULL[:-3], HULL[:-4:-1]]), {})])
def test_a_shell_that_is_two_sided_or_open_or_wound_both_ways_is_not_culled(hull, material):
    assert RED not in baked(outlined([hull], **material)).map("albedo").reshape(-1, 4).tolist()


def two_posts(**second):
    model = Gltf()
    paint = model.material("paint", (1, 0, 0))
    model.node((post(1, 1), paint), name="first")
    model.node(children=[model.node((post(1, 1, (3, 0, 0)), paint))], name="second", **second)
    return model


def test_a_hidden_node_hides_its_children_and_does_not_count_for_fit():
    model = two_posts(extensions=HIDDEN)
    model.json["extensionsRequired"] = ["KHR_node_visibility"]
    assert maps(baked(model, "--fit", 1)) == maps(plain(post(1, 1)))


def test_a_clip_shows_and_hides_nodes():
    model = two_posts(extensions=HIDDEN)
    point_clip(model, (f"/nodes/0/{VISIBLE}", [0, 0.5, 1.5], [0, 1, 0]), (f"/nodes/2/{VISIBLE}", [0, 1], [0, 1]))
    one = plain(post(1, 1)).covered().sum()
    assert [step.covered().sum() for step in steps(model)] == [0, one, 2 * one, one]


def test_a_model_may_appear_only_in_its_clip():
    model = Gltf()
    model.node((post(1, 1), model.material("paint")), extensions=HIDDEN)
    point_clip(model, (f"/nodes/0/{VISIBLE}", [0, 0.5], [0, 1]))
    assert [step.covered().any() for step in steps(model)] == [False, True]
    assert codes(bake("model.gltf", status=1)) == ["empty-model"]


def test_an_attachment_shows_on_a_node_that_the_file_hides():
    write_model("item.gltf", post(1, 1, (0, 3, 0)), color=(0, 1, 0))
    assert baked(two_posts(extensions=HIDDEN), "--attach", "item.gltf@second").at("albedo", (0, 3, 1)) == GREEN


def morphing_post():
    """Its first target moves it east, and its second, which is on, moves it up."""
    model = Gltf()
    model.node((post(1, 1), model.material("paint")))
    model.json["meshes"][0]["primitives"][0]["targets"] = [
        {"POSITION": model.accessor([to_gltf(move)] * 36)} for move in [(2, 0, 0), (0, 0, 1)]]
    model.json["meshes"][0]["weights"] = [0, 1]
    return model


@pytest.mark.parametrize("pointer, values, path, plain_values", [
    ("/nodes/0/translation", [(0, 0, 0), (2, 0, 0)], "translation", None),
    ("/nodes/0/rotation", [(0, 0, 0, 1), (0, 0.6, 0, 0.8)], "rotation", None),
    ("/nodes/0/scale", [(1, 1, 1), (1, 2, 1)], "scale", None),
    ("/nodes/0/weights", [0, 1, 1, 0], "weights", None),
    ("/meshes/0/weights", [0, 1, 1, 0], "weights", None),
    ("/nodes/0/weights/0", [0, 1], "weights", [0, 1, 1, 1])])
def test_a_pointer_moves_a_model_as_a_plain_channel_does(pointer, values, path, plain_values):
    pointed, channelled = morphing_post(), morphing_post()
    point_clip(pointed, (pointer, [0, 1], values))
    channelled.clip("act", (0, path, [0, 1], plain_values or values))
    found = [maps(step) for step in steps(pointed)]
    assert len(found) == 3 and found == [maps(step) for step in steps(channelled, "channelled")]


@pytest.mark.parametrize("pointer, values, problems", [
    ("/materials/0/pbrMetallicRoughness/baseColorFactor", [(1, 0, 0, 1), (0, 1, 0, 1)], ["error"]),
    ("/materials/0/pbrMetallicRoughness/baseColorFactor", [(0, 1, 0, 1)] * 2, ["error"]),
    ("/materials/0/pbrMetallicRoughness/baseColorFactor", [(1, 0, 0, 1)] * 2, []),
    ("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset",
     [(0, 0), (1, 0)], ["error"]),
    ("/nodes/0/extensions/VENDOR_bend/angle", [0, 1], ["error"]),
    ("/nodes/9/scale", [(1, 1, 1)] * 2, ["error"]),
    ("/nodes/0/weights/4000000000", [0, 1], ["error"]),
    ("/materials/0/extensions/KHR_materials_sheen/sheenRoughnessFactor", [0, 1], ["warning"]),
    ("/extensions/KHR_lights_punctual/lights/0/intensity", [0, 1], [])])
def test_a_pointer_that_cannot_be_played_fails_only_if_it_would_show(pointer, values, problems):
    model = two_posts()
    point_clip(model, (pointer, [0, 1], values))
    baked(model)
    found = bake("model.gltf", "--clip", "act", status=int("error" in problems))["problems"]
    assert [problem["severity"] for problem in found] == problems
    assert all(pointer in problem["message"] for problem in found)


def test_morphs_change_colours_and_texture_coordinates():
    model = Gltf()
    sheet_node(model, blended(model, alpha=1, baseColorTexture=texture(model, RED, [0, 255, 255, 255])))
    part = model.json["meshes"][0]["primitives"][0]
    part["attributes"]["COLOR_0"] = model.accessor([(1, 1, 1)] * 6)
    part["targets"] = [{"COLOR_0": model.accessor([(0, -1, 0)] * 6), "TEXCOORD_0": model.accessor([(0.5, 0)] * 6)}]
    model.json["nodes"][0]["weights"] = [1]
    assert west_and_east(baked(model)) == [BLUE, BLUE]


def write_shoe():
    """Red, or in the variant "Sea" blue from a picture beside it. No variant changes its green post."""
    model = Gltf()
    model.node((post(0.3, 0.3, (3, 0, 0)), model.material("lace", (0, 1, 0))))
    sheet_node(model, model.material("usual", (1, 0, 0)))
    sea = blended(model, alpha=1, baseColorTexture=texture(model, RED))
    Image.new("RGB", (1, 1), "blue").save("sea.png")
    model.json["images"] = [{"uri": "sea.png"}]
    model.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "Land"}, {"name": "Sea"}]}}
    model.json["meshes"][1]["primitives"][0]["extensions"] = {
        "KHR_materials_variants": {"mappings": [{"material": sea, "variants": [1]}]}}
    return model.save("shoe.gltf")


@pytest.mark.parametrize("flags, color", [([], RED), (["--variant", "Land"], RED), (["--variant", "Sea"], BLUE)])
def test_a_variant_replaces_the_materials_that_it_maps(flags, color):
    assert bake(write_shoe(), *flags)["problems"] == []
    sprite = Sprite("out/shoe")
    assert (sprite.at("albedo", (0, 0, 0)), sprite.at("albedo", (3, 0, 0.3))) == (color, GREEN)


def test_a_variant_must_be_in_some_model_of_the_job():
    [problem] = bake(write_shoe(), "--variant", "Sky", status=1)["problems"]
    assert problem["code"] == "unknown-variant" and "Land, Sea" in problem["message"]
    [problem] = bake("shoe.gltf", write_model("box.gltf", post(1, 1)), "--variant", "Sea")["problems"]
    assert (problem["severity"], problem["file"]) == ("warning", "box.gltf")
    Path("bake.json").write_text(json.dumps({"defaults": {"variant": "Sea"}, "sprites": [
        {"model": "*.gltf"}, {"model": "shoe.gltf", "name": "usual", "variant": ""}]}))
    assert bake("bake.json", out="library")["problems"] == []
    assert [Sprite(f"library/{name}").at("albedo", (0, 0, 0)) for name in ("shoe", "usual")] == [BLUE, RED]


def glossy(model, **extension):
    model.json["extensionsRequired"] = [GLOSS]
    fallback = {"baseColorFactor": [1, 0, 1, 1]}
    sheet_node(model, model.append("materials", {"pbrMetallicRoughness": fallback, "extensions": {GLOSS: extension}}))
    return model


@pytest.mark.parametrize("diffuse, specular, albedo, material", [
    ([0.216, 0, 0], [0.04] * 3, [128, 0, 0], [0, 64, 128]),
    ([0.216, 0, 0], [0] * 3, [128, 0, 0], [0, 64, 0]),
    ([0.216, 0, 0], None, [128, 0, 0], [0, 64, 128]),
    ([0, 0, 0], [1, 0.216, 0], [255, 128, 0], [255, 64, 128]),
    # Half metal of base colour 0.5 reflects 0.27, and scatters 0.24 of the 0.73 that is left.
    ([0.24 / 0.73] * 3, [0.27] * 3, [188] * 3, [128, 64, 128])])
def test_specular_glossiness_factors_are_converted(diffuse, specular, albedo, material):
    factors = {"diffuseFactor": [*diffuse, 1], "glossinessFactor": 0.75}
    sprite = baked(glossy(Gltf(), **factors, **({"specularFactor": specular} if specular else {})))
    assert sprite.at("albedo", (0, 0, 0))[:3] == pytest.approx(albedo, abs=1)
    assert sprite.at("material", (0, 0, 0))[:3] == pytest.approx(material, abs=1)


def test_specular_glossiness_pictures_of_two_sizes_are_converted():
    model = Gltf()
    paint, gold = [56, 56, 56, 51], [255, 200, 80, 204]
    sprite = baked(glossy(model, diffuseTexture=texture(model, [20, 120, 220], [0, 0, 0]),
                          specularGlossinessTexture=texture(model, paint, paint, gold, gold)))
    assert np.allclose(west_and_east(sprite), [[20, 120, 220, 255], [255, 200, 80, 255]], atol=1)
    assert np.allclose(west_and_east(sprite, "material"), [[0, 204, 126, 255], [255, 51, 128, 255]], atol=1)


def test_specular_glossiness_pictures_may_lie_differently_unless_there_is_metal():
    def crossed(specular):
        model = Gltf()
        finish = texture(model, [specular] * 3 + [0], [specular] * 3 + [255]) | {"texCoord": 1}
        return glossy(model, diffuseTexture=texture(model, RED, BLUE), specularGlossinessTexture=finish)

    sprite = baked(crossed(56))
    assert west_and_east(sprite) == [RED, BLUE]
    assert [texel[:2] for texel in west_and_east(sprite, "material")] == [[0, 0], [0, 255]]
    assert codes(bake(crossed(250).save("metal.gltf"), status=1)) == ["unsupported-extension"]


def test_required_finer_shading_does_not_refuse_a_file():
    model = Gltf()
    finer = {f"KHR_materials_{name}": {} for name in ("anisotropy", "clearcoat", "ior", "iridescence", "sheen")}
    model.json["extensionsUsed"] = model.json["extensionsRequired"] = list(finer)
    model.node((post(1, 1), model.material("paint", (1, 0, 0), extensions=finer)))
    assert maps(baked(model)) == maps(plain(post(1, 1)))


def test_a_colour_that_only_an_unread_extension_holds_is_an_error():
    write_tile("old.gltf", material={"extensions": {"KHR_techniques_webgl": {"technique": 0}}})
    problem = bake("old.gltf", status=1)["problems"][-1]
    assert problem["code"] == "unsupported-extension" and "KHR_techniques_webgl" in problem["message"]


@pytest.mark.parametrize("fault, code", [
    ({"images": [{"uri": "gone.png"}]}, "missing-file"),
    ({"images": [{"uri": data_uri(b"no picture")}]}, "bad-picture"),
    ({"textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]}, "no-picture")])
def test_a_picture_that_cannot_be_read_is_an_error_unless_it_is_skipped(fault, code):
    path = write_tile("tile.gltf", "paint.png")
    path.write_text(json.dumps(json.loads(path.read_text()) | fault))
    [problem] = bake(path, status=1)["problems"]
    assert problem["code"] == code and "--skip-missing" in problem["message"]
    Path("bake.json").write_text(json.dumps({"sprites": [{"model": "tile.gltf", "skip_missing": True}]}))
    for arguments in [path, "--skip-missing"], ["bake.json"]:
        assert [(each["severity"], each["code"]) for each in bake(*arguments)["problems"]] == [("warning", code)]
        assert Sprite("out/tile").at("albedo", (0, 0, 0)) == [255] * 4


def test_a_manifest_that_skips_missing_pictures_is_not_faulted_for_them():
    write_tile("tile.gltf", "gone.png")
    Path("bake.json").write_text(json.dumps({"sprites": [{"model": "tile.gltf", "skip_missing": True}]}))
    problems = report("check", "bake.json")["problems"]
    assert [problem["severity"] for problem in problems] == ["warning"]
