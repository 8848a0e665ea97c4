"""`kiln vfx`. tests/render has the shapes and the timing, and tests/jobs the file's rules."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from films import picture, probe, sequence
from harness import ROOT, SHARED, contents, kiln, needs_corpus, report
from sprites import Gltf, codes, post, to_gltf, write_model

GOLDEN = Path(__file__).parent / "golden"
MOMENTS = {"cleave": 0.6, "react_electrocute": 0.7, "react_freeze": 1.1, "react_holy_fire": 1.0}


def play(key, file, *flags, size="200x140", **options):
    return report("vfx", key, "--record", file, "--size", size, "--zoom", 1, "--no-hud", *flags, **options)


def write_effect(*layers, **keys):
    Path("fx.json").write_text(json.dumps({"effects": {"mine": {"layers": layers, **keys}}}))
    return ["--effects", "fx.json"]


def still(*flags, key="mine"):
    assert codes(play(key, "a.png", *flags)) == []
    return picture("a.png")


def columns(mask):
    return np.flatnonzero(mask.any(0))


@pytest.mark.parametrize("hour", [12, 22])
@pytest.mark.parametrize("key", MOMENTS)
def test_a_prototype_matches_its_golden_image(key, hour):
    """To accept a change, look at the pictures and run this with KILN_UPDATE_GOLDEN=1."""
    ours, golden = still("--at", MOMENTS[key], "--time", hour, key=key), GOLDEN / f"{key}_{hour}.png"
    if os.environ.get("KILN_UPDATE_GOLDEN"):
        shutil.copyfile("a.png", golden)
    errors = np.abs(ours - picture(golden)).max(2)
    # Renderers may differ over which side of an edge a texel lies on.
    assert errors.mean() < 0.5 and (errors > 8).mean() < 0.005, f"see {Path('a.png').resolve()}"


def test_a_still_is_that_frame_of_the_sequence_here_or_on_a_daemon(serve):
    flags = write_effect({"shape": "trail", "travel": [[0, 0], [1, 1]], "life": 1.5}, like="react_freeze")
    stats = play("mine", "frames/%03d.png", *flags, "--seconds", 4.5, "--fps", 10)["stats"]
    frames = sequence("frames")
    assert np.array_equal(still(*flags, "--at", 1.5, "--no-cache", "--server", serve().address), frames[15])
    assert np.array_equal(frames[round(10 * stats["period_seconds"]) + 5], frames[5])
    assert not np.array_equal(still(*flags, "--at", 1.5, "--seed", 1), frames[15])


def test_the_default_is_a_video_named_for_the_key():
    assert report("vfx", "cleave", "--seconds", 0.5)["files"] == ["cleave.mp4"]
    assert [probe("cleave.mp4")[key] for key in ("width", "height", "frames")] == [1280, 720, 15]


def test_the_spawns_delay_scale_and_palette():
    disc = {"shape": {"kind": "disc", "radius": 0.5}, "life": 1, "scale": 1, "alpha": 1, "emission": 1}
    flags = [*write_effect(disc, palette="fire"), "--no-characters", "--transparent"]
    assert still(*flags, "--at", 0.37)[..., 3].max() == 0 == still(*flags, "--at", 0.6, "--delay", 0.25)[..., 3].max()
    plain, large = still(*flags, "--at", 0.4), still(*flags, "--at", 0.4, "--scale", 2, "--palette", "frost")
    assert [len(columns(image[..., 3] > 0)) for image in (plain, large)] == pytest.approx([22.6, 45.3], abs=1.5)
    for image, tones in (plain, "fff4d0 ffd27a ec8a3a b04a2c"), (large, "f2fbff b6e2f0 78afd6 4a6ea6"):
        assert {bytes(texel[:3].tolist()).hex() for texel in image[image[..., 3] > 0]} == set(tones.split())


@pytest.mark.parametrize("count", [0, 2, 5])
def test_targets_each_get_a_copy(count):
    disc = {"shape": {"kind": "disc", "radius": 0.3}, "at": "targets", "life": 1, "scale": 1, "alpha": 1}
    play("mine", "a.png", *write_effect(disc), "--targets", count, "--at", 0.5, "--no-characters", "--transparent",
         size="400x200")
    assert (picture("a.png")[..., 3] > 0).sum() == pytest.approx(count * np.pi * (0.3 * 22.63) ** 2, rel=0.06)


def test_glow_over_smoke_on_a_clear_background_is_close_to_a_direct_render_over_grey():
    flags = write_effect({"shape": "puffs", "palette": "smoke", "life": 2},
                         {"shape": "disc", "palette": "fire", "life": 2, "height": 0.5, "emission": 4, "alpha": 0.4})
    flags += ["--no-characters", "--at", 1]
    layer, direct = still(*flags, "--transparent") / 255, still(*flags, "--background", "#808080") / 255
    alpha = layer[..., 3:]
    laid = (layer[..., :3] ** 2.2 * alpha + (128 / 255) ** 2.2 * (1 - alpha)) ** (1 / 2.2)
    assert ((alpha > 0) & (alpha < 1)).sum() > 500 and np.abs(laid - direct[..., :3]).max() < 4 / 255
    # Most programs lay pictures over each other without going through linear light.
    naive = layer[..., :3] * alpha + 128 / 255 * (1 - alpha)
    assert np.abs(naive - direct[..., :3])[alpha[..., 0] > 0].mean() < 10 / 255


def test_a_loop_on_idle_characters_has_no_seam():
    flags = write_effect({"shape": "flames", "at": "target"}, {"shape": "trail"}, lights=[{}], repeat=1)
    play("mine", "frames/%03d.png", *flags, "--seconds", 1.1)
    frames = sequence("frames")
    steps = [(frames[i] != frames[i + 1]).any(2).sum() for i in range(30)]
    assert np.array_equal(frames[:3], frames[30:]) and 0 < steps[29] < 1.3 * np.median(steps)


def write_puppet(path="puppet.gltf"):
    """A red post, 100 high, whose hand darts forward 0.6 s into its clip."""
    model = Gltf()
    body = model.node((post(20, 100), model.material("red", (1, 0, 0))), name="body", children=[1])
    hand = model.node(name="RightHand", translation=[-40, 50, 0])
    model.clip("Sword_Slash", (hand, "translation", [0, 0.55, 0.6, 1], [[-40, 50, 0], [-40, 50, -5], [-40, 50, 30],
                                                                        [-40, 50, 0]]))
    model.clip("Ouch", (body, "translation", [0, 0.1, 1], to_gltf([(0, 0, 0), (0, 0, 50), (0, 0, 50)])))
    return model.save(path)


def test_a_users_model_is_fitted_armed_and_timed_by_guess_or_by_table():
    flags = [*write_effect({"shape": "tint", "progress": 0}), "--transparent", "--caster", write_puppet()]
    assert play("mine", "a.png", *flags, "--clip", "swing")["stats"]["impact_seconds"] == pytest.approx(0.6, abs=0.03)
    club = write_model("club.gltf", post(10, 40), color=(0, 0, 1))
    image = still(*flags, "--clip", "swing", "--targets", 0, "--weapon", club)
    red, blue = (image[..., i] > image[..., 1] + 80 for i in (0, 2))
    # 1.8 tiles, and its top.
    assert 41 < red.any(1).sum() < 54 and blue.sum() > 40

    Path("puppet.json").write_text(json.dumps({"model": "puppet.gltf", "height": 0.9, "actions": {
        "cast": {"clip": "Sword_*", "impact": 0.25}, "flinch": "Ouch"}}))
    flags = [*flags[:-2], "--caster", "puppet.json", "--target", "puppet.json", "--weapon", "none"]
    assert play("mine", "a.png", *flags)["stats"]["impact_seconds"] == 0.25
    before, after = (np.flatnonzero(still(*flags, "--at", at)[:, 100:, 3].any(1)) for at in (0.2, 0.5))
    assert 20 < len(before) < 30 and before[0] - after[0] == pytest.approx(0.45 * 22.6, abs=1.5)


def test_an_arc_sweeps_the_way_that_the_casters_hand_does():
    def tail_is_below(start, end):
        model = Gltf()
        model.node((post(0.3, 1.8), model.material("red")), children=[1])
        model.clip("slash", (model.node(name="hand.R"), "translation", [0, 1], [[start, 1, 0], [end, 1, 0]]))
        flags = [*write_effect({"shape": "arc", "progress": 0.4}), "--no-characters", "--transparent", "--at", 0.4]
        image = still(*flags, "--caster", model.save("a.gltf"), "--clip", "swing", "--impact", 0.3)
        return np.argwhere(image[..., 3])[:, 0].mean() > 60

    assert tail_is_below(-1, 1) and not tail_is_below(1, -1)


@pytest.mark.parametrize("flags, status, named", [
    (["cleeve"], 1, '"cleave"'), (["cleave", "--palette", "frots"], 1, '"frost"'),
    (["cleave", "--effects", "absent"], 1, "absent"), (["cleave", "--clip", "dance"], 1, "thrust"),
    (["cleave", "--caster", "absent.glb"], 1, "absent.glb"), (["cleave", "--weapon", "spoon"], 2, "sword"),
    (["cleave", "--targets", 1000], 2, "--targets"), (["cleave", "--scale", 0], 2, "--scale"),
    (["cleave", "--delay", "nan"], 2, "--delay"), (["cleave", "--background", "grey"], 2, "--background")])
def test_a_wrong_request_is_explained_and_writes_nothing(flags, status, named):
    assert named in kiln("vfx", *flags, "--record", "films/a.png", status=status).stderr and not contents("films")


def test_check_takes_a_folders_files_together():
    Path("fx").mkdir()
    Path("fx/a.json").write_text('{"effects": {"a": {"like": "b", "palette": "p"}}}')
    Path("fx/b.json").write_text('{"palettes": {"p": "fire"}, "effects": {"b": {"layers": [{"shape": "bolt"}]}}}')
    assert codes(report("check", "fx")) == []
    assert codes(report("check", "fx/a.json", status=1)) == ["unknown-effect", "unknown-palette"]
    Path("fx/c.json").write_text('{"effects": {"c": {"layers": [{"shape": "bolt", "life": -1}]}}}')
    Path("fx/d.json").write_text('{"effects": ')
    assert {(each["file"], each["where"]) for each in report("check", "fx", status=1)["problems"]} == {
        ("fx/c.json", "/effects/c/layers/0/life"), ("fx/d.json", "line 1")}


@pytest.mark.parametrize("tone, advice", [([20, 40, 90], "#14285a"), ([255.0, 128, 0], "#ff8000"),
                                          ([0, 0, 17], "#000011"), ([16, 8, 2], None), ([20.5, 40, 90], None)])
def test_a_tone_that_looks_like_levels_is_refused_with_its_hex(tone, advice):
    Path("fx.json").write_text(json.dumps({"palettes": {"p": ["#fff", "#fff", "#fff", tone]}}))
    problems = report("check", "fx.json", status=1 if advice else 0)["problems"]
    assert [(each["where"], advice in each["message"]) for each in problems] == [("/palettes/p/3", True)] * bool(advice)


@pytest.mark.parametrize("name", ["fighter", "creature"])
def test_our_characters_are_skinned_and_have_every_action(name):
    data = (ROOT / f"assets/characters/{name}.glb").read_bytes()
    model = json.loads(data[20:20 + int.from_bytes(data[12:16], "little")])
    [primitive], = (mesh["primitives"] for mesh in model["meshes"])
    assert "WEIGHTS_0" in primitive["attributes"]
    assert model["accessors"][primitive["indices"]]["count"] / 3 == pytest.approx(1500, abs=150)
    assert [clip["name"] for clip in model["animations"]] == "idle swing thrust slam shoot cast flinch run".split()


@needs_corpus
def test_the_knight_cleaves_the_mage():
    folder = SHARED / "corpus/models/characters/kaykit-adventurers"
    result = play("cleave", "a.gif", "--caster", folder / "Knight.glb", "--target", folder / "Mage.glb", "--seconds", 1)
    assert codes(result) == [] and 0.15 < result["stats"]["impact_seconds"] < 0.7
    assert Image.open("a.gif").n_frames == 30


def test_a_node_to_hide_that_neither_character_has_is_a_warning():
    [problem] = play("cleave", "a.png", "--hide", "foot.*", "--hide", "Sheild")["problems"]
    assert (problem["severity"], problem["code"]) == ("warning", "unknown-node") and "Sheild" in problem["message"]
