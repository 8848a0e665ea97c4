"""`kiln diff` on baked sprites."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from flipbooks import write
from harness import contents, kiln, report
from sprites import Gltf, post, write_model, write_mover


def bake_side(side, **lifts):
    write_mover("art/hero_one.gltf", **lifts)
    write_model("art/crate.gltf", post(1, 1))
    write("art/bake.json", {"defaults": {"frames": 2}, "sprites": [
        {"model": "hero_one.gltf", "clips": ["*"], "fps": 3, "atlas": True}, {"model": "crate.gltf"}]})
    return report("bake", "art/bake.json", "-o", side)


def findings(*arguments):
    return [(each["code"], each["file"], each["where"]) for each in
            report("diff", "a", "b", *arguments, status=1)["problems"]]


def test_one_changed_clip_is_one_finding_though_it_enlarges_every_frame():
    bake_side("a", hop=0.5, leap=1)
    assert bake_side("b", hop=0.5, leap=3)["rebuilt"][0] == "hero_one"
    a, b = contents("a"), contents("b")
    assert a["hero_one/clips/hop/0000/height.png"] != b["hero_one/clips/hop/0000/height.png"]
    assert findings("-o", "out", "--sources", "art/bake.json") == [("differs", "b/hero_one", "clip leap")]
    assert "| hero\\_one, clip leap | different | art/hero\\_one.gltf |" in Path("out/summary.md").read_text()
    assert report("diff", "a", "b", "--update")["report"].startswith("updated hero_one, clip leap\n")
    assert contents("a") == b


def test_only_what_ran_is_named_as_rebuilt():
    assert {"hero_one", "crate"} <= set(bake_side("a", hop=0.5)["rebuilt"])
    assert bake_side("b", hop=0.5)["rebuilt"] == []
    assert "crate" not in bake_side("b", hop=0.7)["rebuilt"]


def test_a_missing_or_extra_clip_or_sprite_is_one_finding_with_its_picture():
    bake_side("a", hop=0.5, leap=3)
    bake_side("b", hop=0.5, skip=1)
    shutil.move("b/crate", "b/box")
    assert findings("-o", "out") == [
        ("extra-capture", "b/box", ""), ("missing-capture", "a/crate", ""),
        ("missing-capture", "a/hero_one", "clip leap"), ("extra-capture", "b/hero_one", "clip skip")]
    assert len(list(Path("out/pictures").iterdir())) == 4
    kiln("diff", "a", "b", "--update")
    assert contents("a") == contents("b")


def test_each_map_timing_and_any_other_file_counts():
    bake_side("a", hop=0.5)
    step = "hero_one/clips/hop/0001"

    def nudge(path):
        texels = np.array(Image.open(path))
        texels[tuple(np.argwhere(texels[..., 3])[40]) + (1,)] ^= 2
        Image.fromarray(texels).save(path)

    def retime(path):
        index = json.loads(path.read_text())
        index["clips"][0]["step_seconds"] = 2
        write(path, index)

    for file, change, place, words in [
            (f"{step}/material.png", nudge, "b/hero_one", "step 1: its material differs, with 1 texel off, by 2 "),
            (f"{step}/albedo.png", lambda path: path.write_bytes(b"junk"), "b/hero_one", "albedo.png"),
            (f"{step}/normal.png", Path.unlink, "b/hero_one", "normal.png"),
            ("hero_one/clips.json", retime, "b/hero_one", "step_seconds"),
            ("hero_one/notes.txt", lambda path: path.write_text("new"), "b/hero_one/notes.txt", "extra"),
            ("hero_one/atlas/hero_one_lit.png", nudge, "b/hero_one/atlas/hero_one_lit.png", "1 pixel off")]:
        shutil.rmtree("b", ignore_errors=True)
        shutil.copytree("a", "b")
        change(Path("b", file))
        (found,) = report("diff", "a", "b", status=1)["problems"]
        assert found["file"] == place and words in found["message"], found
        if change is nudge:
            kiln("diff", "a", "b", "--max-error", 2)


def test_a_changed_clip_hides_no_lost_file_and_a_damaged_sprite_is_not_accepted():
    bake_side("a", hop=0.5, leap=1)
    bake_side("b", hop=0.5, leap=3)
    write("a/hero_one/sketch.aseprite", "an artist's")
    Path("b/hero_one/atlas/hero_one.json").unlink()
    assert {file for _, file, _ in findings()} == {
        "b/hero_one", "a/hero_one/sketch.aseprite", "a/hero_one/atlas/hero_one.json"}
    before = contents("a")
    for damage in Path("b/hero_one/clips/leap/0002/normal.png").unlink, lambda: write("b/hero_one/clips.json", "{"):
        damage()
        assert [code for code, _, _ in findings("--update")] == ["bad-capture"] and contents("a") == before
    assert findings() == [("differs", "b/hero_one", "")]


def test_a_moved_sprite_differs_though_its_pictures_are_the_same():
    for side, at in ("a", (0, 0, 0)), ("b", (0.25, 0.25, 0)):
        kiln("bake", write_model("post.gltf", post(1, 1, at)), "-o", side)
    assert contents("a")["post/albedo.png"] == contents("b")["post/albedo.png"]
    assert findings() == [("differs", "b/post", "")]


def test_a_layer_is_named_when_it_alone_differs():
    for side, color in ("a", (0, 0, 1)), ("b", (0, 1, 0)):
        model = Gltf()
        model.node((post(1, 1), model.material("skin")), name="body")
        model.node((post(0.6, 0.5, (0, 0, 1)), model.material("felt", color)), name="cap")
        kiln("bake", model.save("hero.gltf"), "--layer", "hat=cap", "-o", side)
    assert findings("-o", "out") == [("differs", "b/hero/layers/hat", "")]


@pytest.mark.parametrize("sides", [("a", "b/crate"), ("a/crate", "b")])
def test_one_sprite_is_not_accepted_in_place_of_a_folder_of_them(sides):
    bake_side("a", hop=0.5)
    shutil.copytree("a", "b")
    before = contents("a")
    assert "this is one sprite" in kiln("diff", *sides, "--update", status=1).stderr
    assert contents("a") == before
