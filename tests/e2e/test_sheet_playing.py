"""Checking sheets, playing them in galleries and scenes, and baking them from 3D effects."""

import os
from pathlib import Path

import numpy as np
import pytest

from films import picture, record, sequence, write_scene
from flipbooks import findings, frames_of, noise, options_of, pack, write, write_sheet
from harness import ROOT, kiln, listing, report
from sprites import PX, codes, post, write_model


def packed(**options):
    write_sheet("a", noise(3, 6, 4) | [0, 0, 0, 255], **options)
    write("out/vfx.json", {"a": options_of("a")})


@pytest.mark.parametrize("options, code, file, where", [
    ({"frames": 4}, "wrong-size", "a.png", ""), ({"h": 5}, "wrong-size", "a.png", ""),
    ({"rows": 2, "h": 2}, "not-square", "a.json", "/rows"), ({"with": ["b"]}, "missing-sheet", "a.json", "/with"),
    ({"glow": ["#010203"]}, "absent-glow", "a.json", "/glow/0"),
    ({"emissive": 4.5}, "out-of-range", "a.json", "/emissive"),
    ({"fps": 0}, "out-of-range", "a.json", "/fps"), ({"anchor": [7, 0]}, "out-of-range", "a.json", "/anchor"),
    ({"plane": "wall"}, "bad-value", "a.json", "/plane")])
def test_check_finds_a_faulty_sheet(options, code, file, where):
    packed()
    kiln("check", "out", "--strict")
    packed(**options)
    assert findings(report("check", "out", status=1)) == [(code, file, where)]


def test_check_finds_a_stale_index():
    packed()
    for index, where in ({}, "/a"), ({"a": options_of("a") | {"fps": 9}}, "/a"), (options_of("vfx") | {"b": {}}, "/b"):
        write("out/vfx.json", index)
        assert findings(report("check", "out", status=1)) == [("stale-index", "vfx.json", where)]
    pack("--index")
    kiln("check", "out", "--strict")
    os.remove("out/a.png")
    assert codes(report("check", "out", status=1)) == ["missing-file"]


def marks(count, side=6):
    """Frames that are known by their alphas."""
    frames = np.full((count, side, side, 4), 60)
    frames[..., 3] = 255 - np.arange(count * side * side).reshape(count, side, side)
    return frames


def alphas(*flags, **keys):
    """The alphas of a scene whose one sprite is out of sight, unless it is given."""
    kiln("bake", write_model("post.gltf", post(0.1, 0.1)), "-o", "sprites")
    scene = {"folder": "sprites", "sheet_folder": "out", "camera": {"at": [0, 0]}, "outline": 0,
             "sprites": [{"sprite": "post", "at": [50, 50]}]} | keys
    record(write_scene(**scene), "frames/%02d.png", "--transparent", "--no-hud", "--seconds", 1, "--fps", 10, *flags)
    return sequence("frames")[..., 3]


def pasted(frame, left, top):
    image = np.zeros((96, 128))
    image[48 + top:48 + top + len(frame), 64 + left:64 + left + len(frame)] = frame[..., 3]
    return image


def test_a_scene_spawns_a_sheet_when_and_where_it_says():
    frames = marks(3)
    write_sheet("a", frames, anchor=[1, 4])
    film = alphas(sheets=[{"sheet": "a", "at": [1, 0], "delay": 0.2, "every": 0.5, "scale": 2}])
    for shown, frame in zip(film, [None, None, 0, 1, 2, None, None, 0, 1, 2], strict=True):
        assert np.array_equal(shown, 0 * shown if frame is None else
                              pasted(frames[frame].repeat(2, 0).repeat(2, 1), 16 - 2, 16 - 8))
    assert (alphas("--hold-frame", 1, sheets="a") == pasted(frames[1], -1, -4)).all()


def test_a_sheet_follows_its_sprite_at_the_height_of_its_mount():
    frames = marks(2)
    write_sheet("a", frames, anchor=[0, 0], loop=True, mount="head", **{"with": "b"})
    write_sheet("b", frames[:1], anchor=[6, 6], loop=True)
    walker = {"sprite": "post", "path": [[0, 0], [1.25, 0]], "seconds": 1, "repeat": "once", "shadow": False}
    film = alphas(sprites=[walker | {"sheets": "a"}]) - alphas(sprites=[walker])
    for i in range(5, 10):
        left, top = 2 * i, 2 * i - round(2 * PX)
        assert np.array_equal(film[i], pasted(frames[i % 2], left, top) + pasted(frames[0], left - 6, top - 6))


def test_a_scene_names_a_missing_sheet():
    kiln("bake", write_model("post.gltf", post(0.1, 0.1)), "-o", "sprites")
    scene = write_scene(folder="sprites", sprites=[{"sprite": "post", "sheets": ["nothing"]}])
    assert findings(record(scene, "a.png", status=1)) == [("missing-sheet", "scene.json", "/sprites/0/sheets/0")]


def gallery(*flags, **options):
    return report("gallery", "--sheets", "out", "--zoom", 1, *flags, **options)


def test_a_gallery_shows_each_sheet_whole_and_can_hold_a_frame():
    hues = {"proj_a": [255, 0, 0], "hit_a": [0, 0, 255], "state_a": [255, 0, 255], "zone_a": [0, 255, 255]}
    for name, hue in hues.items():
        frames = np.zeros((3, 8, 8, 4))
        for i in range(3):
            frames[i, :i + 2] = [*hue, 255]
        write_sheet(name, frames, emissive=4, loop=True, plane="ground" if name == "zone_a" else "billboard",
                    mount={"p": "hand", "h": "body", "s": "feet", "z": "ground"}[name[0]])
    assert kiln("gallery", "--sheets", "out", "--list").stdout.split() == list(hues)
    for flags, rows in (["--hold-frame", 2], 4), (["--hold-frame", 0, "--at", 0.15], 2), (["--at", 0.15], 3):
        gallery("--record", "a.png", "--time", 0, "--no-hud", *flags)
        image = picture("a.png")[..., :3]
        for name, hue in hues.items():
            assert ((image > 200) == (np.array(hue) > 0)).all(axis=2).sum() == 8 * rows, name
    gallery("--record", "named.png", "--time", 0, "--at", 0.15)
    assert (picture("named.png") != picture("a.png")).any()
    assert codes(gallery("hit_b", "--record", "a.png", status=1)) == ["unknown-selector"]


def test_a_gallery_records_every_page_of_our_sheets():
    pack(ROOT / "assets/sheets")
    files = gallery("--all-pages", "-o", "pages", "--seconds", 0.1)
    page = Path("pages/index.html").read_text()
    assert not files["problems"] and all(name in page for name in options_of("vfx") if not name.endswith("_air"))


def test_a_gallery_of_sheets_records_its_later_pages_too():
    pack(ROOT / "assets/sheets")
    pages = int(gallery("--record", "all/a.png")["stats"]["pages"])
    assert pages > 1 and set(listing("all")) == {
        "a.png", *(f"a_{page}.png" for page in range(2, pages + 1))}
    gallery("page:2", "--record", "second.png")
    assert Path("second.png").read_bytes() == Path("all/a_2.png").read_bytes()


def disc(color, alpha, **more):
    return {"shape": {"kind": "disc", "radius": 0.6}, "at": "origin", "height": 1, "life": 0.6, "scale": 1,
            "palette": [color] * 4, "alpha": alpha} | more


def bake_effect(effect, *flags, **options):
    return report("vfx", "a", "--effects", write("a.json", {"effects": {"a": effect}}), "--sheet", "out", *flags,
                  **options)


def test_a_baked_sheet_is_trimmed_with_straight_alpha_and_glow():
    bake_effect({"layers": [disc("#ffffff", 0.5, emission=1)]}, "--fps", 10)
    options, frames = options_of("a"), frames_of("a")
    assert (options["frames"], options["fps"], options["loop"]) == (6, 10, False)
    # The disc is a tile above the caster's feet, which the anchor keeps in the frame.
    rows, columns = np.nonzero(frames[0, ..., 3])
    assert np.allclose(options["anchor"] - np.array([columns.mean(), rows.mean()]) - 0.5, [0, PX], atol=1)
    assert rows.min() == columns.min() == 0 and columns.max() == options["w"] - 1
    assert frames[0, round(rows.mean()), round(columns.mean())].tolist() == [255, 255, 255, 128]
    assert "#ffffff" in options["glow"] and options["emissive"] > 0
    kiln("check", "out", "--strict")


def test_a_baked_frame_of_glow_over_smoke_is_what_a_clear_still_shows():
    bake_effect({"layers": [{"shape": "puffs", "palette": "smoke", "life": 2},
                            disc("#ffa030", 0.4, life=2, height=0.5, emission=4)]}, "--fps", 2)
    kiln("vfx", "a", "--effects", "a.json", "--no-characters", "--no-hud", "--transparent", "--clip", "idle", "--zoom",
         1,
         "--fps", 4, "--at", 0.75, "--record", "still.png")
    baked, still = (frame[frame[..., 3] > 0] for frame in (frames_of("a")[1], picture("still.png")))
    assert ((baked[:, 3] < 255).sum() > 100) and abs(len(baked) / len(still) - 1) < 0.03
    assert np.abs(baked.mean(axis=0) - still.mean(axis=0)).max() < 3


def test_a_baked_loop_does_not_repeat_its_first_frame():
    bake_effect({"repeat": 0.6, "layers": [disc("#ff8000", 1, scale=[[0, 0.3], [1, 1]])]}, "--fps", 10)
    areas = (frames_of("a")[..., 3] > 0).sum(axis=(1, 2))
    assert options_of("a")["loop"] and len(areas) == 6 and (np.diff(areas) > 0).all()


def test_solid_layers_do_not_glow_and_effects_share_a_folder():
    bake_effect({"layers": [disc("#8090a0", 1, solid=True)]})
    assert options_of("a")["emissive"] == 0
    kiln("vfx", "state_burning", "--sheet", "out")
    assert list(options_of("vfx")) == ["a", "state_burning"] and options_of("state_burning")["loop"]
    kiln("check", "out", "--strict")
