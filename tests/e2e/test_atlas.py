"""`kiln atlas`: what goes in comes back, and the pages are full."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import MODELS, ROOT, contents, kiln, report
from sprites import Gltf, Sprite, bake, bake_entry, codes, post, steps_of, write_model, write_tree

WARDROBE = ROOT / "assets/wardrobe/models"


class Atlas:
    def __init__(self, *arguments, out="atlas"):
        self.folder = Path(out)
        self.stats = report("atlas", *arguments, "-o", out)["stats"]
        self.pages = json.loads((self.folder / "atlas.json").read_text())["textures"]
        self.frames = {frame["filename"]: (page, frame) for page in self.pages for frame in page["frames"]}
        self.animations = json.loads((self.folder / "animations.json").read_text())
        self.pictures = {path.name: np.array(Image.open(path)) for path in self.folder.glob("*.png")}
        assert len(self.frames) == sum(len(page["frames"]) for page in self.pages)

    def frame(self, name, kind="lit"):
        """One map of a frame, untrimmed. One that was left out is black."""
        page, frame = self.frames[name]
        place, trim, size = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
        whole = np.zeros((size["h"], size["w"], 4), np.uint8)
        if kind in page["maps"]:
            whole[trim["y"]:trim["y"] + trim["h"], trim["x"]:trim["x"] + trim["w"]] = self.pictures[page["maps"][kind]][
                place["y"]:place["y"] + place["h"], place["x"]:place["x"] + place["w"]]
        return whole * (whole[..., 3:] > 0)

    def holds(self, name, sprite, view):
        frame = self.frames[name][1]
        assert [frame["pivot"][axis] * frame["sourceSize"][side]
                for axis, side in ("xw", "yh")] == pytest.approx(sprite.meta["anchor"])
        assert np.array_equal(self.frame(name)[..., 3] > 0, sprite.covered(view))
        for path in sprite.folder.glob("*.png"):
            if path.stem in ("preview", "shadow", "cut", "outfits"):
                continue
            wanted, found = sprite.map(path.stem, view), self.frame(name, path.stem).astype(int)
            if path.stem.startswith(("height", "depth")):
                assert np.array_equal(256 * found[..., 0] + found[..., 1], wanted), path
            else:
                assert np.array_equal(found[..., 0] if wanted.ndim == 2 else found[..., :3],
                                      wanted if wanted.ndim == 2 else wanted[..., :3]), path

    def fill(self):
        places = {(id(page), *frame["frame"].values()) for page, frame in self.frames.values()}
        return sum((w + 1) * (h + 1) for *_, w, h in places) / sum(page["size"]["w"] * page["size"]["h"]
                                                                   for page in self.pages)


def hopper():
    model = Gltf()
    body = model.node((post(0.6, 1.5), model.material("white")), name="body", children=[1])
    model.node((post(0.8, 0.3, (0, 0, 0.6)), model.material("felt", (1, 0, 0))), name="belt")
    model.clip("hop", (body, "translation", [0, 0.5, 1], [[0, 0, 0], [0, 0.8, 0], [0, 0, 0]]))
    return model.save("hopper.gltf")


def write_sheet(path, rows=1):
    picture = np.zeros((8 * rows, 24, 4), np.uint8)
    picture[2:5, 3:6], picture[1:4, 9:11] = (255, 200, 0, 255), (10, 20, 30, 128)
    Path(path).parent.mkdir(exist_ok=True)
    Image.fromarray(picture).save(f"{path}.png")
    Path(f"{path}.json").write_text(json.dumps({"frames": 3, "w": 8, "h": 8, "fps": 10, "rows": rows, "anchor": [4, 6],
                                                "emissive": 2, "glow": ["#ffc800"], "loop": True}))
    return picture


@pytest.mark.parametrize("flags", [[], ["--style", "pixel", "--tint", "a=*"], ["--projection", "side"]])
def test_every_map_of_every_frame_comes_back_at_its_anchor(flags):
    bake(MODELS / "brazier.glb", write_tree(), "--frames", 4, "--bare", *flags)
    atlas = Atlas("out", "--max-size", 128)
    assert len(atlas.pages) > 1 and all(max(page["size"].values()) <= 128 for page in atlas.pages)
    for name in "brazier", "tree", "tree/bare":
        for view, facing in enumerate(["north", "east", "south", "west"]):
            atlas.holds(f"{name}/{facing}", Sprite(f"out/{name}"), view)
    assert all(picture.dtype == np.uint8 for picture in atlas.pictures.values())
    kiln("check", "atlas", "--strict")


def test_clips_keep_their_timing_and_markers_and_repeats_are_stored_once():
    bake_entry({
        "model": hopper(), "clips": "hop", "fps": 4, "socket": "belt", "hit_box": "belt",
        "per_clip": {"hop": {"events": {"top": 0.5}}}})
    atlas, steps = Atlas("out/hopper"), steps_of("out/hopper")["hop"]
    clip, = atlas.animations["sprites"]["hopper"]["clips"]
    assert (clip["loop"], clip["durations"], clip["events"]) == (True, [0.25] * 4,
                                                                 [{"name": "top", "step": 2, "seconds": 0.5}])
    for name, markers, step in zip(clip["frames"][0], clip["markers"], steps, strict=True):
        atlas.holds(name, step, 0)
        assert markers == {key: step.meta[key] for key in ("sockets", "socket_directions", "hit_boxes")}
    # It passes the same height on the way up and down.
    assert (atlas.stats["frames"], atlas.stats["stored_frames"]) == (4, 3)
    assert set(atlas.pages[0]["maps"]) == {"lit", "albedo", "normal", "material", "height", "height_back"}


def test_layers_skins_and_shadows_have_frames_of_their_own():
    bake_entry({"model": hopper(), "layer": "belt=belt", "shadow": True, "style": "pixel", "tint": "team=felt",
                "skins": {"blue": {"tints": {"team": "#0000ff"}}}, "outfits": {"all": ["belt", "blue"]}})
    atlas = Atlas("out")
    assert list(atlas.animations["sprites"]) == [
        "hopper", "hopper/layers/belt", "hopper/skins/blue", "hopper/skins/blue/layers/belt"]
    assert atlas.animations["sprites"]["hopper"]["outfits"] == [{"name": "all", "wears": ["belt", "blue"]}]
    for name in atlas.animations["sprites"]:
        atlas.holds(f"{name}/south", Sprite(f"out/{name}"), 0)
        assert np.array_equal(atlas.frame(f"{name}/south/shadow"), Sprite(f"out/{name}").map("shadow"))
    belt = Sprite("out/hopper/layers/belt")
    assert np.array_equal(atlas.frame("hopper/layers/belt/south", "cut"), belt.map("cut"))
    assert not np.array_equal(belt.map("cut"), belt.map("lit"))


def test_a_sheet_keeps_its_soft_alpha_its_glow_and_its_empty_frames():
    picture = write_sheet("vfx/spark")
    write_sheet("vfx/bolt", rows=2)
    atlas = Atlas("vfx/spark.png", "vfx/bolt.json")
    sheets = atlas.animations["sheets"]
    assert np.array_equal(np.hstack([atlas.frame(name) for name in sheets["spark"]["frames"][0]]), picture)
    assert atlas.frame("spark/0000", "emissive")[3, 4].tolist() == [255, 200, 0, 255]
    assert not atlas.frame("spark/0001", "emissive")[..., :3].any()
    assert sheets["bolt"]["frames"][1][2] == "bolt/1/0002"
    assert (sheets["spark"]["fps"], sheets["spark"]["anchor"]) == (10, [4, 6])


def test_a_sheets_companions_get_their_names_in_the_atlas_and_must_be_packed():
    for path in "vfx/zone", "vfx/air", "more/air":
        write_sheet(path)
    edit("vfx/zone.json", lambda sheet: sheet.update({"with": ["air"]}))
    assert Atlas("vfx", "more").animations["sheets"]["zone"]["with"] == ["vfx/air"]
    assert codes(report("atlas", "vfx/zone.json", "-o", "alone", status=1)) == ["missing-file"]


def test_namesakes_in_one_folder_keep_their_names():
    bake(write_model("rock.gltf", post(1, 1)))
    write_sheet("out/rock")
    assert set(Atlas("out").frames) == {"rock/south", "rock/0000", "rock/0001", "rock/0002"}


def test_namesakes_take_their_folders_and_the_order_of_paths_does_not_matter():
    bake(write_model("rock.gltf", post(1, 1)), out="art/cave")
    bake(write_model("rock.gltf", post(1, 2)), write_tree(), out="art/forest")
    assert set(Atlas("art/forest", "art/cave", "art").frames) == {"cave/rock/south", "forest/rock/south", "tree/south"}
    Atlas("art/cave/rock/sprite.json", "art/forest", out="again")
    assert contents("again") == contents("atlas")


def test_pages_are_nine_tenths_full_and_a_rerun_removes_those_it_does_not_need():
    bake(*sorted(MODELS.glob("*.glb")), "--frames", 8)
    bake(WARDROBE / "hero.glb", "--clips-from", ROOT / "assets/characters/fighter.glb", "--clip", "run", "--frames", 8)
    assert len(Atlas("out", "--max-size", 200).pages) > 2
    for path in "out", "out/hero":
        atlas = Atlas(path)
        assert atlas.fill() >= 0.9 and atlas.stats["fill"] == pytest.approx(atlas.fill(), abs=0.02)
    assert not list(Path("atlas").glob("page1*"))


def test_a_frame_that_no_page_holds_is_named_and_nothing_is_written():
    bake(write_tree())
    problem, = report("atlas", "out", "-o", "atlas", "--max-size", 64, status=1)["problems"]
    assert problem["code"] == "too-large" and '"tree/south"' in problem["message"] and not Path("atlas").exists()


def test_a_path_with_nothing_to_pack_or_a_damaged_sprite_is_an_error():
    bake(write_tree())
    Path("empty").mkdir()
    for path in "empty", "gone":
        assert codes(report("atlas", "out", path, "-o", "atlas", status=1)) == ["missing-file"]
    Path("out/tree/height.png").write_bytes(b"no picture")
    assert codes(report("atlas", "out", "-o", "atlas", status=1)) == ["bad-picture"]


def edit(path, change):
    content = json.loads(Path(path).read_text())
    change(content)
    Path(path).write_text(json.dumps(content))


@pytest.mark.parametrize("damage, code", [
    (lambda: Path("atlas/page0_normal.png").unlink(), "missing-file"),
    (lambda: Image.new("RGBA", (4, 4)).save("atlas/page0_height.png"), "wrong-size"),
    (lambda: edit("atlas/atlas.json", lambda atlas: atlas["textures"][0]["frames"][0]["frame"].update(x=5000)),
     "bad-value"),
    (lambda: edit("atlas/atlas.json", lambda atlas: [
        frame["frame"].update(x=1, y=1) for frame in atlas["textures"][0]["frames"]]), "bad-value"),
    (lambda: edit("atlas/atlas.json", lambda atlas: atlas["textures"][0]["frames"][0].update(filename="tree/south")),
     "bad-name"),
    (lambda: edit("atlas/animations.json",
                  lambda listed: listed["sprites"]["tree"]["clips"][0].update(frames=[["oak"]])), "bad-value")])
def test_check_finds_a_damaged_atlas(damage, code):
    bake(write_tree(), write_model("rock.gltf", post(1, 1)))
    Atlas("out")
    damage()
    for path in "atlas", "atlas/atlas.json":
        assert codes(report("check", path, status=1))[0] == code
