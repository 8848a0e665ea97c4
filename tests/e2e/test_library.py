"""bake.json, and models that are not glTF."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import sprite_check
from harness import SHARED, contents, kiln, listing, needs_corpus
from sprites import Sprite, bake, codes, post, write_model

QUAD_OBJ = """mtllib {library}
o tile
v -0.5 0 0.5\nv 0.5 0 0.5\nv 0.5 0 -0.5\nv -0.5 0 -0.5
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
usemtl paint
f 1/1 2/2 3/3 4/4
"""


def library(*sprites, **defaults):
    for number in 1, 2, 10:
        write_model(f"art/props/crate{number}.gltf", post(1, number))
    write_model("art/props/Lights/Torch.GLTF", post(0.5, 2), material="flame", color=(1, 0.5, 0))
    Path("art/props/notes.txt").write_text("not a model")
    Path("art/bake.json").write_text(json.dumps({"defaults": defaults, "sprites": sprites}))
    return "art/bake.json"


def test_globs_defaults_refinements_and_overrides():
    manifest = library({"model": "props/crate2.gltf", "frames": 4, "footprint": [2, 1]},
                       {"model": "props/**", "frames": 1},
                       {"name": "crates", "model": "props/crate*", "variants": True, "scale": 0.2},
                       scale=0.5, materials={"fla*": {"emissive": True, "emissive_strength": 4, "vanish": True},
                                             "*": {"roughness": 0.2}, "paint": {"color": "#336699"}})
    result = bake(manifest, "--strict")
    sprites = {path.name: Sprite(path) for path in Path("out").iterdir() if path.is_dir()}
    assert {name: (each.meta["height_range"], each.meta["frames"]) for name, each in sprites.items()} == {
        "crate1": (0.5, 1), "crate2": (1, 4), "crate10": (5, 1), "Torch": (1, 1), "crates": (2, 3)}
    assert sprites["crate2"].meta["footprint"] == [2, 1]
    assert np.allclose([sprites["crates"].map("height", i).max() / 65535 for i in range(3)], [0.1, 0.2, 1], atol=1e-3)
    torch, top = sprites["Torch"], (0, 0, 1)
    assert torch.meta["emissive_scale"] == 4 and torch.at("emissive", top) == torch.at("albedo", top)
    assert torch.at("debris", top) == 255 and torch.at("material", top)[1] == 51
    assert sprites["crate2"].at("albedo", top) == [0x33, 0x66, 0x99, 255]
    assert "contact_sheet.png" in result["files"] and not any(file.startswith(".") for file in result["files"])
    kiln("check", "out", manifest)


def test_an_edit_redoes_one_sprite_and_only_selects(serve):
    manifest = library({"model": "props/**/*.gltf"})
    daemon = serve()
    bake(manifest, "--server", daemon.address, out="served")
    bake(manifest)
    before = contents("out")
    assert before == contents("served")
    write_model("art/props/crate1.gltf", post(1, 3))
    assert bake(manifest, "--only", "crate?")["stats"] | {"frames": 0, "triangles": 0} == {
        "tasks": 2, "tasks_cached": 1, "tasks_failed": 0, "sprites": 2, "frames": 0, "triangles": 0}
    assert contents("out")["contact_sheet.png"] == before["contact_sheet.png"]
    assert bake(manifest)["stats"]["tasks_cached"] == 4
    assert contents("out")["contact_sheet.png"] != before["contact_sheet.png"]
    assert codes(bake(manifest, "--only", "barrel", status=1)) == ["unknown-sprite"]
    bake(manifest, "--only", "Torch", "--fit", 1)
    assert Sprite("out/Torch").meta["height_range"] == 1


def test_a_manifests_faults_are_all_reported_at_their_places():
    manifest = library({"model": "props/*.fbx"}, {"model": "props/*", "name": "all"}, {"frames": 4},
                       {"model": "props/crate1.gltf", "frames": 65, "fames": 8, "attach": "axe.glb",
                        "materials": {"paint": {"color": "red", "metallic": 2}}}, tile=33)
    assert {problem["where"] for problem in bake(manifest, status=1)["problems"]} == {
        "/sprites/0/model", "/sprites/1/name", "/sprites/2/model", "/defaults/tile",
        "/sprites/3/frames", "/sprites/3/fames", "/sprites/3/attach", "/sprites/3/materials/paint/color",
        "/sprites/3/materials/paint/metallic"}
    assert not Path("out").exists()


def test_an_absolute_path_is_never_followed_in_silence():
    write_model("art/crate1.gltf", post(1, 1))
    assert codes(bake(library({"model": str(Path("art/props/crate1.gltf").resolve())}))) == ["absolute-path"]


def test_one_bad_sprite_fails_alone():
    result = bake(library({"model": "props/crate1.gltf"}, {"model": "props/gone.glb"}, {"model": "../../../gone2.glb"},
                          {"model": "props/crate2.gltf", "vanish": "flame"}, {"model": "props/lights/torch.gltf"}),
                  status=1)
    assert codes(result) == ["missing-file", "missing-file", "unknown-material"]
    assert listing("out") == ["crate1", "torch"]


@pytest.mark.parametrize("library_name, stored, actual", [
    ("tile.mtl", "C:\\Users\\artist\\My Maps\\two tone.png", "two tone.png"),
    ("materials/tile.mtl", "-s 1 1 1 maps/paint.png", "materials/maps/paint.png"),
    ("tile.mtl", "/Volumes/art/paint.psd", "Textures/PAINT.png"), ("tile.mtl", "paint.tga", "paint.tga"),
    ("tile.mtl", "paint.tif", "paint.tif"), ("tile.mtl", "paint.dds", "paint.dds")])
def test_an_objs_picture_is_found(library_name, stored, actual):
    for path in library_name, actual:
        Path("model", path).parent.mkdir(parents=True, exist_ok=True)
    Path("model/tile.obj").write_text(QUAD_OBJ.format(library=library_name))
    Path("model", library_name).write_text(f"newmtl paint\r\nKd 0.8 0.8 0.8\r\nNs 250\r\nmap_Kd {stored}\r\n")
    Image.fromarray(np.uint8([[[200, 0, 0]], [[0, 0, 200]]]).repeat(8, 0)).save(Path("model", actual))
    assert codes(bake("model/tile.obj")) == []
    tile = Sprite("out/tile")
    assert [tile.at("albedo", (0, south, 0))[:3] for south in (-0.25, 0.25)] == [[200, 0, 0], [0, 0, 200]]
    assert tile.at("material", (0, 0, 0))[:2] == [0, 128]


def test_what_cannot_be_imported_says_why():
    Path("lost.obj").write_text(QUAD_OBJ.format(library="gone.mtl"))
    Path("plain.obj").write_text(QUAD_OBJ.format(library="plain.mtl"))
    Path("plain.mtl").write_text("newmtl paint\nmap_Kd gone.png\n")
    Path("cut.fbx").write_bytes(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff\xff")
    Path("wrong.obj").write_text("v 0 0 0\nf 1 2 3\nf 1 2 9\n")
    Path("scene.blend").write_bytes(b"\x28\xb5\x2f\xfd compressed")
    problems = bake("lost.obj", "plain.obj", "cut.fbx", "wrong.obj", "scene.blend", status=1)["problems"]
    assert [(each["file"], each["severity"], each["code"]) for each in problems] == [
        ("lost.obj", "error", "missing-file"), ("plain.mtl", "error", "missing-file"),
        ("cut.fbx", "error", "bad-model"), ("wrong.obj", "error", "bad-model"), ("scene.blend", "error", "not-gltf")]
    assert "File > Export > glTF" in problems[-1]["message"]
    assert codes(bake("lost.obj", "plain.obj", "--skip-missing")) == ["missing-file", "missing-file"]
    assert listing("out") == ["lost", "plain"]


@needs_corpus
@pytest.mark.parametrize("name", ["barrel_large", "torch_lit"])
def test_a_prop_is_the_same_from_gltf_obj_and_fbx(name):
    shutil.copytree(SHARED / "corpus/models/props", "props", copy_function=shutil.copyfile)
    bake(f"props/kaykit-dungeon/{name}.gltf.glb", "--frames", 4, out="gltf")
    for extension in "obj", "fbx":
        result = bake(f"props/{extension}/kaykit-dungeon/{name}.{extension}", "--frames", 4, out=extension)
        assert set(codes(result)) <= {"below-ground"}
        for measure, value in sprite_check.differences(Path(extension, name), Path(f"gltf/{name}.gltf")).items():
            assert value <= sprite_check.TOLERANCE[measure], (extension, measure)
