"""Animation, attachments and atlases."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from films import decode, probe
from harness import SHARED, contents, kiln, needs_corpus
from sprites import PX, Gltf, Sprite, bake, codes, post, steps_of, to_gltf, write_model


def rise(*heights):
    return to_gltf([(0, 0, height) for height in heights])


def robot(path="robot.gltf", clips=True):
    """A white body with a hand, which is only a node, a tile to its east."""
    model = Gltf()
    shape = post(0.5, 1)
    body = model.node((shape, model.material("white")), morph=shape * [0, 1, 0], name="body", children=[1])
    hand = model.node(name="hand", translation=[1, 0.5, 0])
    if clips:
        model.clip("hop", (body, "translation", [0, 0.25, 0.5], rise(0, 0.9, 0)))
        model.clip("six poses", (body, "translation", np.arange(1, 7) / 12, rise(*np.arange(6) / 6)))
        model.clip("pose", (body, "translation", [0], rise(0.5)))
        model.clip("held", (body, "translation", [0, 1], rise(0.5, 0.5)))
        model.clip("Rig|grow", (body, "weights", [0, 1], [0, 1]))
        model.clip("walk", (body, "translation", [0, 1], [[0, 0, 0], [3, 0, 0]]),
                   (hand, "translation", [0, 0.5, 1], [[1, 0.5, 0], [1, 1.5, 0], [1, 0.5, 0]]))
    return model.save(path)


def top_of(sprite):
    return sprite.map("height").max() / 65535 * sprite.meta["height_range"]


def test_each_clip_has_its_own_steps_and_all_share_a_frame():
    result = bake(robot(), "--clip", "hop", "--clip", "*pose*", "--clip", "held", "--clip", "grow", "--frames", 4)
    clips = steps_of("out/robot")
    tops = {name: [top_of(step) for step in steps] for name, steps in clips.items()}
    # A loop does not repeat its first step, and a clip that does not loop reaches its end.
    assert np.allclose(tops["hop"], [1, 1.3, 1.6, 1.9, 1.6, 1.3], atol=0.002)
    assert np.allclose(tops["six poses"], 1 + np.arange(6) / 6, atol=0.002)
    assert np.allclose(tops["Rig|grow"], 1 + np.arange(13) / 12, atol=0.002)
    assert np.allclose(tops["pose"] + tops["held"], [1.5, 1.5], atol=0.002)
    index = json.loads(Path("out/robot/clips.json").read_text())
    assert [(clip["name"], clip["loop"], round(1 / clip["step_seconds"])) for clip in index["clips"]] == [
        ("hop", True, 12), ("six poses", False, 12), ("pose", False, 12), ("held", False, 12), ("Rig|grow", False, 12)]
    shared = {json.dumps(step.meta | {"name": ""}) for steps in clips.values() for step in steps}
    assert len(shared) == 1 and result["stats"]["frames"] == 4 * 27
    kiln("check", "out")


def test_each_clip_has_a_moving_preview_of_its_own_frames():
    bake(robot(), "--clip", "hop", "--clip", "*pose*", "--clip", "grow", "--frames", 4)
    for name, count in ("hop", 6), ("six_poses", 6), ("pose", 1), ("Rig_grow", 13):
        path = f"out/robot/previews/{name}.gif"
        frames = decode(path)
        assert len(frames) == count and probe(path)["duration"] == pytest.approx(count / 12, abs=0.011)
        assert all(np.abs(frames[i] - frames[i - 1]).max() > 50 for i in range(count) if count > 1)


def test_a_near_miss_loops_and_namesakes_are_told_apart():
    model = Gltf()
    body = model.node((post(1, 1), model.material("white")))
    model.clip("sway", (body, "rotation", [0, 0.5, 1], [[0, 0, 0, 1], [0, 0.6, 0, 0.8], [0, 0.03, 0, 1]]))
    model.clip("sway", (body, "translation", [0, 0.5, 1], [[0, 0, 0], [0, 1, 1], [0, 0, 2]]))
    bake(model.save("a.gltf"), "--clip", "sway", "--fps", 2, "--in-place")
    assert {name: len(steps) for name, steps in steps_of("out/a").items()} == {"sway": 2, "sway_2": 2}


def test_fewer_steps_leave_no_stale_ones():
    bake(robot(), "--clip", "hop", "--clip", "walk", "--fps", 24)
    bake("robot.gltf", "--clip", "hop", "--fps", 4)
    bake("robot.gltf", "--clip", "hop", "--fps", 4, out="fresh")
    assert contents("out") == contents("fresh") and len(list(Path("out/robot/clips").glob("*/*"))) == 2


def test_an_attachment_follows_its_node_and_in_place_removes_the_travel():
    axe = write_model("weapons/axe.gltf", post(0.2, 0.2), color=(1, 0, 0))
    for out, flags, travel in ("travels", [], 1.5), ("stays", ["--in-place"], 0):
        bake(robot(), "--clip", "walk", "--fps", 2, "--attach", f"{axe}@hand", *flags, out=out)
        _, midway = steps_of(f"{out}/robot")["walk"]
        assert midway.at("albedo", (travel + 1, 0, 1.7)) == [255, 0, 0, 255]
        assert midway.at("height", (travel, 0, 1)) == pytest.approx(1, abs=0.002)
        body = midway.map("albedo")[..., 1] > 0
        assert np.allclose(midway.middle(body), [16 * travel, 16 * travel - PX / 2], atol=0.6)


def test_clips_are_borrowed_by_the_names_of_nodes():
    bake(robot("own/robot.gltf"), "--clip", "hop", out="own_out")
    bake(robot(clips=False), "--clips-from", "own/robot.gltf", "--clip", "hop")
    assert contents("out") == contents("own_out")
    stranger = Gltf()
    stranger.clip("hop", (stranger.node(name="pelvis"), "translation", [0, 1], rise(0, 1)))
    stranger.save("other.gltf")
    assert codes(bake("robot.gltf", "--clips-from", "other.gltf", "--clip", "*", status=1)) == ["other-rig"]


@pytest.mark.parametrize("flags, code, listed", [
    (["--attach", "robot.gltf@hand.R"], "unknown-node", "body, hand"),
    (["--hide", "sword"], "unknown-node", "body, hand"), (["--clip", "run"], "unknown-clip", "hop, six poses, pose")])
def test_a_name_that_is_not_there_gets_the_list_of_those_that_are(flags, code, listed):
    problem, = bake(robot(), *flags, status=1)["problems"]
    assert problem["code"] == code and listed in problem["message"]


@pytest.mark.parametrize("times, values, code", [
    ([1, 0], rise(0, 1), "bad-value"), ([0, 1], rise(0, np.nan), "bad-value"), ([0, 1], rise(0), "bad-accessor"),
    ([0, 1e9], rise(0, 1), "too-large"), ([0, 1], rise(0, 1e30), "too-large")])
def test_a_broken_clip_fails_only_a_bake_that_asks_for_it(times, values, code):
    model = Gltf()
    model.clip("bad", (model.node((post(1, 1), model.material("white"))), "translation", times, values))
    assert codes(bake(model.save("a.gltf"), "--clip", "bad", status=1)) == [code]
    assert codes(bake("a.gltf")) == []


def test_an_atlas_holds_every_frame_with_tags_pivots_and_durations():
    bake(robot(), "--clip", "hop", "--clip", "six poses", "--frames", 4, "--atlas")
    clips, sheet = steps_of("out/robot"), json.loads(Path("out/robot/atlas/robot.json").read_text())
    maps = {name: np.array(Image.open(f"out/robot/atlas/{file}")) for name, file in sheet["meta"]["maps"].items()}
    assert [tag["name"] for tag in sheet["meta"]["frameTags"]] == [
        f"{clip}_{facing}" for clip in clips for facing in ("north", "east", "south", "west")]
    used = np.zeros(maps["lit"].shape[:2], int)
    for number, tag in enumerate(sheet["meta"]["frameTags"]):
        frames = sheet["frames"][tag["from"]:tag["to"] + 1]
        assert sum(frame["duration"] for frame in frames) == 500
        for frame, step in zip(frames, clips[tag["name"].rpartition("_")[0]], strict=True):
            x, y, w, h = (frame["frame"][key] for key in "xywh")
            used[y - 1:y + h + 1, x - 1:x + w + 1] += 1
            covered = step.covered(number % 4)
            assert all(np.array_equal(picture[y:y + h, x:x + w, 3] == 255, covered) for picture in maps.values())
            assert np.allclose([frame["pivot"]["x"] * w, frame["pivot"]["y"] * h], step.meta["anchor"])
    assert used.max() == 1
    # The top, and the south and east sides, seen from 45 degrees above with x to the right and y up.
    normals = maps["normal"][maps["normal"][..., 3] == 255][:, :3] / 127.5 - 1
    for expected in (0, 0.707, 0.707), (-0.707, -0.5, 0.5), (0.707, -0.5, 0.5):
        assert (np.abs(normals - expected).max(1) < 0.02).mean() > 0.15


@needs_corpus
def test_the_knight_with_an_axe():
    characters = SHARED / "corpus/models/characters"
    knight = [characters / "kaykit-adventurers/Knight.glb", "--frames", 8, "--hide", "*Sword*", "--hide", "*Shield"]
    result = bake(*knight, "--clip", "Idle", "--clip", "Walking_A", "--clip", "2H_Melee_Attack_Chop", "--atlas",
                  "--attach", f"{characters}/weapons/axe_2handed.gltf@handslot.r")
    clips = steps_of("out/Knight")
    assert codes(result) == [] and [len(steps) for steps in clips.values()] == [13, 13, 20]
    assert all(len({step.map("albedo", 4).tobytes() for step in steps}) == len(steps) for steps in clips.values())
    kiln("check", "out")
    bake(*knight, out="rest")
    assert abs(top_of(clips["Idle"][0]) - top_of(Sprite("rest/Knight"))) < 0.2
