"""`kiln check` on models and pictures of their own."""

import base64
import json
import random
import struct
from pathlib import Path

from harness import MODELS, SHARED, data_uri, kiln, needs_corpus, report
from packs import put, write_card, write_png
from sprites import codes

PRIMITIVE = "/meshes/0/primitives/0"
FORMATS = {"f": 5126, "H": 5123, "B": 5121}


def accessor(gltf, kind, code, *values, **more):
    data = struct.pack(f"<{len(values)}{code}", *values)
    gltf["buffers"].append({"uri": data_uri(data), "byteLength": len(data)})
    gltf["bufferViews"].append({"buffer": len(gltf["buffers"]) - 1, "byteLength": len(data)})
    width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
    gltf["accessors"].append({"bufferView": len(gltf["bufferViews"]) - 1, "componentType": FORMATS[code], "type": kind,
                              "count": len(values) // width, **more})
    return len(gltf["accessors"]) - 1


def rich(normal=(0, 0, 1), tangent=(1, 0, 0, -1), color=(1, 0, 1), joints=(0, 1, 0, 0), weights=(0.5, 0.5, 0, 0),
         last_index=5, times=(0, 1), turn=(0, 1, 0, 0), corner=1):
    """Gives the card one of everything. The defaults are valid."""
    def change(gltf):
        primitive = gltf["meshes"][0]["primitives"][0]
        for name, code, value in (("NORMAL", "f", normal), ("TANGENT", "f", tangent), ("COLOR_0", "f", color),
                                  ("JOINTS_0", "B", joints), ("WEIGHTS_0", "f", weights)):
            primitive["attributes"][name] = accessor(gltf, f"VEC{len(value)}", code, *value * 6)
        primitive["indices"] = accessor(gltf, "SCALAR", "H", 0, 1, last_index)
        binds = accessor(gltf, "MAT4", "f", *(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, corner) * 2)
        curve = {"input": accessor(gltf, "SCALAR", "f", *times, min=[min(times)], max=[max(times)]),
                 "output": accessor(gltf, "VEC4", "f", *turn * 2)}
        gltf |= {"nodes": [{"mesh": 0, "skin": 0}, {"children": [2], "camera": 0},
                           {"extensions": {"KHR_lights_punctual": {"light": 0}}}, {}],
                 "scenes": [{"nodes": [0, 1, 3]}], "skins": [{"joints": [1, 2], "inverseBindMatrices": binds}],
                 "animations": [{"samplers": [curve],
                                 "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]}],
                 "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 9}}],
                 "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_sheen", "OUR_own"],
                 "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]},
                                "OUR_own": {"a": []}}}
    return change


def also(pointer, value, where=None):
    return lambda gltf: (rich()(gltf), put(pointer, value)(gltf)), where or pointer


# Rules that Khronos's cases in the corpus leave out, and the place that its validator gives.
FAULTS = [
    (rich(normal=(0, 0, 2)), f"{PRIMITIVE}/attributes/NORMAL"),
    (rich(tangent=(1, 0, 0, 0)), f"{PRIMITIVE}/attributes/TANGENT"),
    (rich(color=(2, 0, 0)), f"{PRIMITIVE}/attributes/COLOR_0"),
    (rich(joints=(0, 2, 0, 0)), f"{PRIMITIVE}/attributes/JOINTS_0"),
    (rich(joints=(1, 1, 0, 0)), f"{PRIMITIVE}/attributes/JOINTS_0"),
    (rich(weights=(0.5, 0.4, 0, 0)), f"{PRIMITIVE}/attributes/WEIGHTS_0"),
    (rich(weights=(1.5, -0.5, 0, 0)), f"{PRIMITIVE}/attributes/WEIGHTS_0"),
    (rich(last_index=6), f"{PRIMITIVE}/indices"),
    (rich(times=(1, 1)), "/animations/0/samplers/0/input"), (rich(times=(-1, 1)), "/animations/0/samplers/0/input"),
    (rich(turn=(0, 1, 0, 1)), "/animations/0/channels/0/sampler"), (rich(corner=2), "/skins/0/inverseBindMatrices"),
    also("/nodes/3/rotation", [0, 0, 0, 0.5]), also("/nodes/3/scale", [1, 1]), also("/nodes/3/weights", [1]),
    also("/nodes/3/matrix", [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), also("/nodes/0/weights", [1]),
    also("/nodes/3/children", [2], "/nodes/3/children/0"), also("/nodes/2/children", [1], "/nodes/2"),
    also("/nodes/3/name", None), also("/scenes/0/nodes", [0, 1, 1], "/scenes/0/nodes/2"),
    also("/cameras/0/perspective/zfar", 1, "/cameras/0/perspective"), also("/cameras/0/perspective/yfov", 0),
    also("/cameras/0/type", "orthographic", "/cameras/0"), also("/bufferViews/0/byteStride", 22),
    also("/bufferViews/0/byteLength", 124),
    also("/materials/0/emissiveFactor", [0, 0, 2], "/materials/0/emissiveFactor/2"),
    also("/materials/0/extensions", {"KHR_materials_unlit": {}}, "/materials/0/extensions/KHR_materials_unlit"),
    also("/materials/0/extensions", {"KHR_materials_sheen": {"sheenRoughnessFactor": 2}},
         "/materials/0/extensions/KHR_materials_sheen/sheenRoughnessFactor"),
    also("/nodes/3/extensions", {"KHR_materials_sheen": {}}, "/nodes/3/extensions/KHR_materials_sheen"),
    also("/nodes/2/extensions/KHR_lights_punctual/light", 1),
    also("/extensionsRequired", ["EXT_x"], "/extensionsRequired/0"),
    also("/extensions/KHR_lights_punctual/lights/0/spot", {"innerConeAngle": 1, "outerConeAngle": 0.5},
         "/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle")]


def errors_by_file(*paths):
    found = {}
    for problem in report("check", *paths, status=1)["problems"]:
        assert problem["code"] not in ("crash", "hang")
        if problem["severity"] == "error":
            found.setdefault(problem["file"], set()).add(problem["where"])
    return found


def test_each_rule_is_reported_at_its_place():
    write_card("m/good.gltf", change=rich())
    for number, (change, _) in enumerate(FAULTS):
        write_card(f"m/{number}.gltf", change=change)
    found = errors_by_file("m")
    assert [(number, where) for number, (_, where) in enumerate(FAULTS)
            if where not in found.get(f"m/{number}.gltf", ())] == []
    assert "m/good.gltf" not in found and report("check", "m", status=1)["stats"]["checked"] == 1


def test_a_remote_file_or_an_unknown_picture_is_only_a_warning_and_a_damaged_picture_is_not():
    Path("a.ktx2").write_bytes(b"\xabKTX 20\xbb")
    write_card("a.gltf", "a.ktx2", change=put("/buffers/0/uri", "https://localhost/a.bin"))
    assert codes(report("check", "a.gltf")) == ["not-checked", "remote-file"]
    write_png("a.png", (1, 2, 3))
    write_card("a.gltf", "data:image/png;base64," + base64.b64encode(Path("a.png").read_bytes()[:-13]).decode())
    assert codes(report("check", "a.gltf", status=1)) == ["bad-picture"]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_no_damage_crashes_it_and_one_noisy_file_hides_no_other():
    text, chance = write_card("m/a.gltf", change=rich()).read_text(), random.Random(1)
    for number in range(1500):
        gltf = json.loads(text)
        for holder, key in chance.sample(list(places(gltf)), 1 + number % 4):
            holder[key] = chance.choice([None, [], {}, [[]], "x", -1, 0, 1, 2, 3, 0.5, 2**31, 2**40, 1e300, True, 5125,
                                         "MAT3"])
        Path(f"m/{number}.gltf").write_text(json.dumps(gltf))
    whole = (MODELS / "ground.glb").read_bytes()
    for size in range(0, len(whole), 997):
        Path(f"m/cut{size}.glb").write_bytes(whole[:size])
    write_card("m/b.gltf", change=put("/nodes", [{"mesh": -1}] * 2000))
    found = errors_by_file("m")
    assert len(found) > 1200 and all(f"m/{path.name}" in found for path in Path("m").glob("cut*"))


@needs_corpus
def test_it_agrees_with_khronos_on_its_own_cases():
    reports = sorted((SHARED / "corpus/gltf-validator").glob("*/*.report.json"))
    models = [str(path).removesuffix(".report.json") for path in reports]
    found, elsewhere = errors_by_file(*models), []
    for path, model in zip(reports, models):
        errors = [each for each in json.loads(path.read_text())["issues"]["messages"] if each["severity"] == 0]
        assert bool(errors) == (model in found), model
        pointers = {each["pointer"] for each in errors if each.get("pointer")}
        if pointers and not pointers & found[model]:
            elsewhere.append(Path(model).name)
    assert len(reports) == 186 and elsewhere == ["empty_json_object.glb"]


@needs_corpus
def test_real_models_and_valid_pictures_pass_and_broken_pictures_do_not():
    kiln("check", SHARED / "corpus/models")
    assert report("check", SHARED / "corpus/png/valid", "--strict")["stats"]["checked"] == 161
    assert len(errors_by_file(SHARED / "corpus/png/broken")) == 14
