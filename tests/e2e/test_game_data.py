"""What a game needs beside pictures: sockets, hit boxes, root motion, timing and events."""

import json
from pathlib import Path

import numpy as np
import pytest

from films import probe
from harness import SHARED, kiln, needs_corpus
from rigs import turn
from sprites import Gltf, Sprite, bake, bake_entry, codes, post, steps_of, write_model


def walker():
    """A post that walks 3 east in a second. It has a hand to its east, a fist that only a clip shows, and a hit box."""
    model = Gltf()
    white, red = model.material("white"), model.material("red", (1, 0, 0))
    body = model.node((post(0.5, 1), white), name="body", children=[1, 3])
    hand = model.node(name="hand", translation=[1, 0.5, 0], rotation=turn((1, 0, 0), 90).tolist(), children=[2])
    model.node((post(0.4, 0.4), red), name="fist", extensions={"KHR_node_visibility": {"visible": False}})
    model.node((post(1, 2), white), name="hurt_box")
    model.clip("walk", (body, "translation", [0, 1], [[0, 0, 0], [3, 0, 0]]),
               (hand, "translation", [0, 0.5, 1], [[1, 0.5, 0], [1, 1.5, 0], [1, 0.5, 0]]))
    model.clip("punch", (body, "translation", [0, 0.5, 1], [[0, 0, 0], [0, 2, 0], [0, 0, 0]]),
               (2, "pointer", [0, 0.5, 0.9], [0, 1, 0]))
    model.json["animations"][1]["channels"][1]["target"] = {
        "path": "pointer",
        "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/2/extensions/KHR_node_visibility/visible"}}}
    model.json["animations"][1]["samplers"][1]["interpolation"] = "STEP"
    return {"model": model.save("walker.gltf"), "hide": "hurt_box"}


def index_of(clip, folder="out/walker"):
    return next(each for each in json.loads(Path(folder, "clips.json").read_text())["clips"] if each["name"] == clip)


def test_a_socket_has_its_place_and_direction_in_each_step_and_facing():
    bake_entry(walker() | {"clips": "walk", "fps": 2, "frames": 4, "scale": 2, "socket": "hand"})
    midway = steps_of("out/walker")["walk"][1].meta
    # As built, the hand is then 2.5 east and 1.5 up, and points south. The facings are north, east, south and west.
    assert np.allclose(midway["sockets"]["hand"], [[-5, 0, 3], [0, -5, 3], [5, 0, 3], [0, 5, 3]], atol=1e-4)
    assert np.allclose(midway["socket_directions"]["hand"], [[0, -1, 0], [1, 0, 0], [0, 1, 0], [-1, 0, 0]], atol=1e-4)
    kiln("check", "out", "--strict")


def test_a_hit_box_is_measured_even_if_hidden_but_not_while_a_clip_hides_it():
    bake_entry(walker() | {"clips": "punch", "fps": 2, "hit_box": ["*_box", "fist"]})
    rest, peak = (step.meta["hit_boxes"] for step in steps_of("out/walker")["punch"])
    # Its top's far corner is 16 + 2 × 22.63 texels above the anchor, and its foot's near corner 16 below.
    assert rest == {
        "hurt_box": [{"rect": [-16, -62, 32, 78], "min": [-0.5, -0.5, 0], "max": [0.5, 0.5, 2]}], "fist": []}
    assert np.allclose([peak["fist"][0]["min"], peak["fist"][0]["max"]], [[0.8, 0, 2.3], [1.2, 0.4, 2.7]], atol=1e-4)


def test_a_hidden_box_counts_in_no_other():
    bake_entry(walker() | {"hit_box": ["body", "hurt_box"]})
    assert Sprite("out/walker").meta["hit_boxes"]["body"][0]["max"] == [0.25, 0.25, 1]


@needs_corpus
def test_a_body_that_has_fallen_in_place_lies_still():
    bake(SHARED / "corpus/models/characters/kaykit-adventurers/Knight.glb", "--clip", "Death_A", "--in-place",
         "--socket", "hips")
    places = np.array([step.meta["sockets"]["hips"][0] for step in steps_of("out/Knight")["Death_A"][-3:]])
    assert np.ptp(places[:, :2], axis=0).max() < 0.01


def test_a_node_of_a_layers_model_is_measured_in_that_layer():
    sword = Gltf()
    sword.node((post(0.2, 1), sword.material("steel")), name="blade", children=[1])
    sword.node(name="tip", translation=[0, 1, 0])
    bake_entry(walker() | {"layer": f"sword={sword.save('sword.gltf')}@hand", "socket": ["hand", "tip"]})
    assert Sprite("out/walker").meta["sockets"] == {"hand": [[1, 0, 0.5]]}
    assert Sprite("out/walker/layers/sword").meta["sockets"] == {"tip": [[1, 1, 0.5]]}


def test_root_motion_is_the_travel_that_was_removed():
    bake_entry(walker() | {"clips": "*", "fps": 4, "scale": 2, "in_place": True, "socket": "body"})
    assert index_of("walk")["root_motion"] == [[1.5, 0]] * 4 and "root_motion" not in index_of("punch")
    assert all(step.meta["sockets"]["body"] == [[0, 0, 0]] for step in steps_of("out/walker")["walk"])


@pytest.mark.parametrize("timing, places, loops, seconds",
                         [({"fps": 2}, [0, 1.5], True, 0.5), ({"fps": 2, "loop": False}, [0, 1.5, 3], False, 0.5),
                          ({"range": [0.25, 0.75]}, [0.75, 1.5, 2.25], False, 0.25),
                          ({"range": [0.25, 0.75], "loop": True}, [0.75, 1.5], True, 0.25),
                          ({"range": [0.5, 0.5]}, [1.5], False, 0.25)])
def test_a_clip_has_its_own_rate_range_and_looping(timing, places, loops, seconds):
    bake_entry(walker() | {"clips": "*", "fps": 4, "socket": "body", "per_clip": {"walk": timing}})
    assert [step.meta["sockets"]["body"][0][0] for step in steps_of("out/walker")["walk"]] == places
    assert (index_of("walk")["loop"], index_of("walk")["step_seconds"]) == (loops, seconds)
    assert len(index_of("punch")["steps"]) == 4


def test_key_poses_are_held_in_the_index_the_atlas_and_the_preview():
    poses = [{"at": 0}, {"at": 0.2, "hold": 0.6}, {"at": 0.6}]
    bake_entry(
        walker() | {
            "clips": "walk", "socket": "body", "atlas": True, "per_clip": {
                "walk": {"poses": poses, "events": {"step": [0.1, 0.7], "hit": 0.25}}, "*": {"loop": False}}})
    assert [step.meta["sockets"]["body"][0][0] for step in steps_of("out/walker")["walk"]] == [0, 0.6, 1.8]
    clip = index_of("walk")
    assert clip["durations"] == [0.2, 0.6, 0.4] and not clip["loop"]
    assert [tuple(event.values()) for event in clip["events"]] == [("step", 0, 0), ("hit", 1, 0.2), ("step", 2, 0.8)]
    assert [frame["duration"]
            for frame in json.loads(Path("out/walker/atlas/walker.json").read_text())["frames"]] == [200, 600, 400]
    assert probe("out/walker/previews/walk.gif")["duration"] == pytest.approx(1.2, abs=0.02)
    kiln("check", "out", "--strict")


@pytest.mark.parametrize("timing, code", [({"wlak": {"fps": 2}}, "unknown-clip"),
                                          ({"walk": {"range": [0, 24]}}, "out-of-range"),
                                          ({"walk": {"range": [1, 0]}}, "bad-value"),
                                          ({"walk": {"poses": [{"at": 12}]}}, "out-of-range"),
                                          ({"walk": {"poses": [{"hold": 1}]}}, "missing-value"),
                                          ({"walk": {"range": [0, 0.5], "events": {"hit": 0.9}}}, "out-of-range"),
                                          ({"walk": {"fps": 0}}, "bad-value")])
def test_timing_that_a_clip_cannot_have_is_refused(timing, code):
    assert codes(bake_entry(walker() | {"clips": "walk", "per_clip": timing}, status=1)) == [code]


@pytest.mark.parametrize("style", ["smooth", "pixel"])
def test_adding_a_clip_leaves_the_others_colours_and_heights(style):
    entry = walker() | {"fps": 4, "frames": 2, "fit": 2, "style": style}
    bake_entry(entry | {"clips": "walk"}, out="one")
    bake_entry(entry | {"clips": ["punch", "walk"]})
    for before, after in zip(steps_of("one/walker")["walk"], steps_of("out/walker")["walk"], strict=True):
        assert after.meta["height_range"] > 1.5 * before.meta["height_range"]
        for frame in range(2):
            places = [np.argwhere(sprite.covered(frame)) - sprite.meta["anchor"][::-1] for sprite in (before, after)]
            assert np.array_equal(*places)
            for name in "albedo", "lit" if style == "pixel" else "normal":
                assert np.array_equal(*(sprite.map(name, frame)[sprite.covered(frame)] for sprite in (before, after)))
            assert np.allclose(
                *(sprite.map("height", frame)[sprite.covered(frame)] / 65535 * sprite.meta["height_range"]
                  for sprite in (before, after)), atol=2e-4)


def test_markers_do_not_go_with_variants():
    assert "variants" in kiln("bake", write_model("a.gltf", post(1, 1)), "--variants", "--socket", "body", "-o", "out",
                              status=2).stderr
    assert codes(bake("a.gltf", "--socket", "hand", status=1)) == ["unknown-node"]
