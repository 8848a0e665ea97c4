"""Clips that are borrowed from other rigs. Sockets tell where the joints end up."""

import json
from pathlib import Path

import numpy as np
import pytest

from harness import SHARED, contents, needs_corpus
from rigs import ROLES, Rig, turn
from sprites import Gltf, bake, bake_entry, codes, post, steps_of, to_gltf

# The left arm swings from the side to the front, and its elbow bends up.
SALUTE = {("arm", "l"): turn((0, 1, 0), -90), ("forearm", "l"): turn((0, 0, 1), 90)}


def play(rig, donor, clip, **more):
    """Returns a function that gives a joint's place at a step, in glTF's axes."""
    bake_entry({"model": rig.save("hero.gltf"), "clips_from": donor.save("donor.gltf"), "clips": clip, "socket": "*",
                "fps": 4, "per_clip": {clip: {"loop": False}}} | more)
    steps = steps_of("out/hero")[clip]
    return lambda *bone, step=-1: to_gltf(steps[step].meta["sockets"][rig.name(*bone)][0])


@pytest.mark.parametrize("convention, build", [
    ("mixamo", {"unit": 0.01, "seed": 1}), ("unreal", {"droop": 45, "seed": 2}), ("rigify", {"flat": True, "seed": 3}),
    ("vrm", {"droop": 80}), ("vroid", {"seed": 4}), ("kaykit", {"seed": 5})])
def test_a_limb_points_as_the_donors_does(convention, build):
    donor = Rig("kaykit", leg=0.4, arm=0.3, seed=9).clip("salute", SALUTE)
    place = play(Rig(convention, leg=1, arm=0.8, **build), donor, "salute")
    # The shoulder is at (0.2, 1.6, 0), and each half of the arm is 0.4 long.
    assert np.allclose(place("hand", "l", step=0), (1, 1.6, 0), atol=1e-3)
    assert np.allclose(place("forearm", "l"), (0.2, 1.6, 0.4), atol=1e-3)
    assert np.allclose(place("hand", "l"), (0.2, 2, 0.4), atol=1e-3)
    assert np.allclose([place("hand", "r"), place("foot", "r"), place("head")], [(-1, 1.6, 0), (-0.1, 0.1, 0),
                                                                                 (0, 1.7, 0)], atol=1e-3)


def test_a_rig_that_differs_only_in_its_rolls_is_not_taken_for_the_same():
    place = play(Rig("unreal", seed=1), Rig("unreal", seed=2).clip("salute", SALUTE), "salute")
    assert np.allclose(place("hand", "l"), (0.2, 1.7, 0.3), atol=1e-3)


def test_travel_scales_with_the_legs_and_a_crouch_keeps_the_feet_down():
    # With the thighs 60 degrees forward and the shins 60 back, a leg is half as tall.
    bends = {(bone, side): turn((1, 0, 0), degrees) for side in "lr"
             for bone, degrees in (("thigh", -60), ("shin", 120), ("foot", -60))}
    donor = Rig("kaykit", leg=0.4).clip("crouch", bends, (0, -0.2, 0)).clip("glide", move=(0, 0, 1))
    hero = Rig("mixamo", leg=1.2, seed=1, unit=0.01)
    assert np.allclose(play(hero, donor, "glide")("foot", "l"), (0.1, 0.1, 3), atol=1e-3)
    place = play(hero, donor, "crouch")
    assert np.allclose(place("foot", "l"), (0.1, 0.1, 0), atol=1e-3)
    assert 0.55 < place("thigh", "l")[1] < 0.85 and place("shin", "l")[2] > 0.4


def test_a_model_that_faces_backwards_goes_its_own_way():
    hero = Rig("vrm")
    hero.model.json["nodes"][0]["rotation"] = [0, 1, 0, 0]
    place = play(hero, Rig("unreal").clip("glide", SALUTE, (0, 0, 1)), "glide")
    assert np.allclose(place("hand", "l"), (-0.2, 1.7, -1.3), atol=1e-3)


def test_a_main_bone_that_is_not_found_is_an_error_until_it_is_paired():
    donor, hero = Rig("kaykit").clip("salute", SALUTE), Rig("odd", seed=1)
    problem, = bake(hero.save("hero.gltf"), "--clips-from", donor.save("donor.gltf"), "--clip", "*",
                    status=1)["problems"]
    assert problem["code"] == "other-rig" and "left upper arm" in problem["message"] and "b4Lx" in problem["message"]
    # The keys may be the donor's names, or those of another convention.
    for namer in donor, Rig("mixamo"):
        bones = {namer.name(role, side): hero.name(role, side) for role in ROLES for side in "lr"}
        assert np.allclose(play(hero, donor, "salute", bones=bones)("hand", "l"), (0.2, 1.7, 0.3), atol=1e-3)
    for bones in {"hips": "b0"}, {"tial": "b1"}:
        result = bake_entry({"model": "hero.gltf", "clips_from": "donor.gltf", "clips": "*", "bones": bones}, status=1)
        assert "unknown-node" in codes(result)


def test_a_vrm_file_names_its_own_bones():
    hero = Rig("odd")
    listed = {Rig("vrm").name(*bone): {"node": node} for bone, node in hero.nodes.items() if bone}
    hero.model.json["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": listed}}}
    place = play(hero, Rig("kaykit").clip("salute", SALUTE), "salute")
    assert np.allclose(place("hand", "l"), (0.2, 1.7, 0.3), atol=1e-3)


def test_one_missing_limb_is_named():
    hero = Rig("unreal")
    hero.model.json["nodes"][hero.nodes["shin", "r"]]["name"] = "peg"
    donor = Rig("unreal").clip("salute", SALUTE).save("donor.gltf")
    problem, = bake(hero.save("hero.gltf"), "--clips-from", donor, "--clip", "*", status=1)["problems"]
    assert "its right lower leg;" in problem["message"]


def test_a_clip_on_its_own_rig_is_copied_even_if_its_file_rests_in_another_pose():
    bake(
        Rig("mixamo", seed=1).clip("salute", SALUTE, (0, 0, 1)).save("own/hero.gltf"), "--clip", "*", "--socket",
        "*Hand", out="own_out")
    donor = Rig("mixamo", seed=1).clip("salute", SALUTE, (0, 0, 1))
    donor.model.json["nodes"][donor.nodes["arm", "l"]]["rotation"] = [0, 0, 0, 1]
    bake(
        Rig("mixamo", seed=1).save("hero.gltf"), "--clips-from", donor.save("donor.gltf"), "--clip", "*", "--socket",
        "*Hand")
    assert contents("out") == contents("own_out")


def test_another_creature_is_matched_by_name_at_its_own_size():
    def worm(size, namespace):
        model = Gltf()
        model.node((post(0.5, 0.5), model.material("white")), name=namespace + "body", children=[1])
        model.node(name=namespace + "tail", translation=[0, 0, -size])
        return model

    donor = worm(100, "Rig|")
    donor.clip("turn", (0, "translation", [0, 1], [[0, 0, 0], [0, 50, 0]]),
               (0, "rotation", [0, 1], [[0, 0, 0, 1], turn((0, 1, 0), 90)]))
    bake(worm(2, "").save("worm.gltf"), "--clips-from", donor.save("donor.gltf"), "--clip", "turn", "--socket", "tail")
    assert np.allclose(steps_of("out/worm")["turn"][-1].meta["sockets"]["tail"], [[-2, 0, 1]], atol=1e-3)


@needs_corpus
def test_the_knights_clips_keep_a_taller_body_on_the_ground():
    bake(SHARED / "corpus/rigs/human-male.glb", "--clips-from",
         SHARED / "corpus/models/characters/kaykit-adventurers/Knight.glb", "--clip", "Walking_A", "--clip", "Death_A",
         "--hit-box", "Mannequin", "--socket", "head", "--fps", 6)
    clips = steps_of("out/human-male")
    for step in clips["Walking_A"]:
        assert abs(step.meta["hit_boxes"]["Mannequin"][0]["min"][2]) < 0.04 and step.meta["sockets"]["head"][0][2] > 1.3
    fallen = clips["Death_A"][-1].meta
    assert abs(fallen["hit_boxes"]["Mannequin"][0]["min"][2]) < 0.06 and fallen["sockets"]["head"][0][2] < 0.3
    assert [clip["loop"]
            for clip in json.loads(Path("out/human-male/clips.json").read_text())["clips"]] == [True, False]
