"""Each rule of `kiln check` has a sprite that breaks it."""

import json
import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from harness import ROOT, SHARED, kiln, needs_corpus, report
from sprites import Gltf, bake, codes, post, write_tree


def describe(file="sprite.json", **changes):
    def change(folder):
        (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | changes))
    return change


def paint(*files, value, inside=True):
    """Sets the first texel that the sprite covers, or the first that it does not."""
    def change(folder):
        row, column = np.argwhere((np.array(Image.open(folder / "albedo.png"))[..., 3] == 255) == inside)[0]
        for file in files:
            texels = np.array(Image.open(folder / file))
            texels[row, column] = value
            Image.fromarray(texels).save(folder / file)
    return change


def redo(file, how):
    return lambda folder: how(Image.open(folder / file)).save(folder / file)


def remove(file):
    return lambda folder: (folder / file).unlink()


def in_twin(name):
    return f"bare/{name}.png"


COLOUR_MAPS = "albedo", "normal", "material", "emissive"
# The change, and a problem that it must cause: its code, its file and the start of its place.
FAULTS = [
    (describe(version=2), "bad-value", "sprite.json", "/version"),
    (describe(name=None), "missing-value", "sprite.json", "/name"),
    (describe(frame_w=0), "out-of-range", "sprite.json", "/frame_w"),
    (describe(frame_h=5), "wrong-size", "albedo.png", ""),
    (describe(frames=65), "bad-value", "sprite.json", "/frames"),
    (describe(variants=2), "bad-value", "sprite.json", "/frames"),
    (describe(anchor=[-4, 2]), "bad-value", "sprite.json", "/anchor"),
    (describe(anchor=[4]), "wrong-type", "sprite.json", "/anchor"),
    (describe(height_range=0), "out-of-range", "sprite.json", "/height_range"),
    (describe(px_per_unit=45.25), "bad-value", "sprite.json", "/px_per_unit"),
    (describe(projection="dimetric", tile_h=32), "bad-value", "sprite.json", "/tile_h"),
    (describe(footprint=[1, 0]), "out-of-range", "sprite.json", "/footprint/1"),
    (describe(emissive_scale=-1), "out-of-range", "sprite.json", "/emissive_scale"),
    (describe(has_back=False), "bad-value", "sprite.json", "/has_back"),
    (describe(wang={"p": 2, "per_combo": 1}), "out-of-range", "sprite.json", "/wang/p"),
    (describe(wang={"p": 0.2, "per_combo": 1}), "bad-value", "sprite.json", "/variants"),
    (describe(ground=True), "bad-ground", "albedo.png", ""),
    (describe(has_debris=False), "bad-debris", "sprite.json", "/has_debris"),
    (describe(bare=False), "bad-twin", "sprite.json", "/bare"),
    (lambda folder: (folder / "sprite.json").write_text("{"), "bad-json", "sprite.json", "line 1"),
    (remove("sprite.json"), "missing-file", "sprite.json", ""),
    (remove("height_back.png"), "missing-file", "height_back.png", ""),
    (remove("debris.png"), "missing-file", "debris.png", ""),
    (remove("bare/sprite.json"), "missing-file", "bare/sprite.json", ""),
    (lambda folder: (folder / "normal.png").write_bytes((folder / "normal.png").read_bytes()[:90]),
     "bad-picture", "normal.png", ""),
    (redo("albedo.png", lambda picture: picture.convert("RGB")), "bad-picture", "albedo.png", ""),
    (redo("height.png", lambda picture: picture.convert("L")), "bad-picture", "height.png", ""),
    (redo("debris.png", lambda picture: picture.convert("RGBA")), "bad-picture", "debris.png", ""),
    (redo("material.png", lambda picture: picture.resize((8, 8))), "wrong-size", "material.png", ""),
    (redo("debris.png", lambda picture: picture.point(lambda level: 0)), "bad-debris", "debris.png", ""),
    (redo("albedo.png", lambda picture: picture.point(lambda level: 0)), "nothing-visible", "albedo.png", ""),
    (paint("albedo.png", value=(9, 9, 9, 128)), "bad-alpha", "albedo.png", "texel "),
    (paint("normal.png", value=0), "bad-alpha", "normal.png", "texel "),
    (paint("material.png", value=0), "bad-alpha", "material.png", "texel "),
    (paint("emissive.png", value=255, inside=False), "bad-alpha", "emissive.png", "texel 0, 0"),
    (paint("normal.png", value=(128, 128, 200, 255)), "bad-normal", "normal.png", "texel "),
    (paint("height.png", value=0), "back-above-front", "height_back.png", "texel "),
    (paint("emissive.png", value=255), "bad-emission", "emissive.png", "texel "),
    (paint("debris.png", value=100), "bad-debris", "debris.png", "texel "),
    (paint("debris.png", value=255, inside=False), "bad-debris", "debris.png", "texel 0, 0"),
    (paint(*map(in_twin, COLOUR_MAPS), value=255, inside=False), "bad-twin", "bare/albedo.png", "texel 0, 0"),
    (paint(in_twin("height_back"), in_twin("albedo"), value=255), "back-above-front", "bare/height_back.png", "texel "),
    (describe("bare/sprite.json", name="tree"), "bad-twin", "bare/sprite.json", "/name"),
    (describe("bare/sprite.json", bare=True), "bad-twin", "bare/sprite.json", "/bare"),
    (describe("bare/sprite.json", has_debris=True), "bad-twin", "bare/sprite.json", "/has_debris"),
    (describe("bare/sprite.json", anchor=[1, 1]), "bad-twin", "bare/sprite.json", "/anchor"),
    (describe("bare/sprite.json", height_range=2), "bad-twin", "bare/sprite.json", "/height_range"),
    (describe("bare/sprite.json", variants=4), "bad-twin", "bare/sprite.json", "/variants"),
]


def test_every_rule_in_one_run_over_a_tree():
    bake(write_tree(), "--bare", "--frames", 4)
    # The sprite with its twin, and the preview, which is a plain picture.
    assert report("check", "out", "--strict")["stats"]["checked"] == 2
    for number, (change, *_) in enumerate(FAULTS):
        change(Path(shutil.copytree("out/tree", f"out/broken/{number}")))
    problems = report("check", "out", status=1)["problems"]
    assert not any(each["file"].startswith("out/tree") for each in problems)
    for number, (_, code, file, where) in enumerate(FAULTS):
        assert any((each["severity"], each["code"], each["file"]) == ("error", code, f"out/broken/{number}/{file}")
                   and each["where"].startswith(where) for each in problems), (number, code, file)


def test_a_sprite_may_be_named_by_its_folder_its_description_or_a_dot():
    bake(write_tree())
    describe(version=2)(Path("out/tree"))
    for path, folder, file in [("out/tree/", ".", "out/tree/sprite.json"), (".", "out/tree", "sprite.json"),
                               ("out/tree/sprite.json", ".", "out/tree/sprite.json")]:
        assert [each["file"] for each in report("check", path, cwd=folder, status=1)["problems"]] == [file]


def test_clips_must_be_whole_and_share_a_frame():
    model = Gltf()
    model.clip("slide", (model.node((post(1, 1), model.material("white"))), "translation", [0, 1], [[0] * 3, [1] * 3]))
    bake(model.save("a.gltf"), "--clip", "slide", "--fps", 3)
    describe(anchor=[0, 0])(Path("out/a/clips/slide/0001"))
    describe("clips.json", frames=8)(Path("out/a"))
    shutil.rmtree("out/a/clips/slide/0003")
    assert codes(report("check", "out", status=1)) == ["bad-clips", "bad-clips", "missing-file"]


def test_other_formats_are_told_by_content_and_the_unknown_is_an_error():
    Path("empty").mkdir()
    Path("land.json").write_text('{"vertices_per_side": -1}')
    Path("props.json").write_text('{"sprites": [{"model": "*.glb", "frames": 0}]}')
    Path("other.json").write_text('{"hello": 1}')
    problems = report("check", "absent", "empty", "land.json", "other.json", "props.json", status=1)["problems"]
    assert [(each["file"], each["code"], each["where"]) for each in problems] == [
        ("absent", "missing-file", ""), ("empty", "missing-file", ""),
        ("land.json", "out-of-range", "/vertices_per_side"), ("other.json", "unknown-format", ""),
        ("props.json", "bad-value", "/sprites/0/frames"), ("props.json", "missing-file", "/sprites/0/model")]
    assert report("check", ROOT / "assets",
                  "--strict")["stats"]["checked"] > len(list((ROOT / "assets").rglob("*.glb")))


@needs_corpus
def test_sprites_that_blender_baked_pass():
    result = kiln("check", SHARED / "reference-sprites", "--strict")
    assert f"{len(list(SHARED.glob('reference-sprites/*/sprite.json')))} tasks" in result.stderr
