"""Effects with a user's own pictures and models, on the bones of their characters."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from films import picture, sequence
from flipbooks import findings, frames_of, options_of, save, write, write_sheet
from harness import contents, kiln, report
from sprites import PX, Gltf, box, codes, post, write_model

RED, GREEN, BLUE, CLEAR = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
TONES = ["#ffff00", "#00ffff", "#ff00ff", "#800000"]
DOT = {"kind": "disc", "radius": 0.12, "scale": 1, "alpha": 1, "life": 3}
# Seen from the side, a tile is 32 pixels both ways.
SIDE = "--projection", "side"


def effects(*layers, path="fx.json", **keys):
    return "--effects", write(path, {"effects": {"mine": {"palette": TONES, "layers": layers, **keys}}})


def baked(*layers, flags=(), **keys):
    assert codes(report("vfx", "mine", *effects(*layers, **keys), "--sheet", "out", "--fps", 4, *SIDE, *flags)) == []
    return frames_of("mine")


def colors(frame):
    return {"#%02x%02x%02x" % tuple(texel[:3]) for texel in frame[frame[..., 3] > 0]}


def middle(mask):
    return np.argwhere(mask).mean(0)[::-1]


def filmed(*flags, size="200x140"):
    kiln("vfx", "mine", "--record", "frames/%02d.png", "--size", size, "--zoom", 1, "--no-hud", "--transparent",
         "--fps", 20, "--seconds", 1, *flags)
    return sequence("frames")


def test_a_pixelated_sprite_comes_out_pixel_for_pixel():
    art = np.random.default_rng(0).choice(np.array([RED, GREEN, BLUE]), (32, 16))
    frame = baked({"kind": "sprite", "picture": save("art/a.png", art), "size": 1, "pixelated": True, "pivot": 0,
                   "height": 0, "life": 0.25})[0]
    assert np.array_equal(frame[:32], art) and options_of("mine")["anchor"] == [8, 32]


def test_a_grid_plays_once_over_the_life_and_a_gif_at_its_own_pace():
    grid = save("grid.png", np.kron(np.array([[RED, GREEN], [BLUE, CLEAR]]), np.ones((8, 8, 1))))
    sprite = {"kind": "sprite", "pixelated": True, "life": 1.5}
    shown = baked(sprite | {"picture": grid, "columns": 2, "rows": 2})
    assert [colors(frame) for frame in shown] == [{c} for c in ("#ff0000", "#00ff00", "#0000ff") for _ in range(2)]
    red, green = (Image.new("RGB", (8, 8), color[:3]) for color in (RED, GREEN))
    red.save("a.gif", save_all=True, append_images=[green], duration=[250, 500])
    shown = baked(sprite | {"picture": "a.gif"})
    assert [colors(frame) for frame in shown] == [{"#ff0000"}, {"#00ff00"}, {"#00ff00"}] * 2


def test_tones_go_by_brightness_and_a_picture_with_no_alpha_is_on_black():
    greys = save("greys.png", np.kron([[255, 160, 100, 50, 0]], np.ones((8, 8))))
    frame = baked({"kind": "sprite", "picture": greys, "tones": True, "pixelated": True, "size": 0.25, "life": 0.25})[0]
    assert [colors(frame[:, 8 * i:8 * i + 8]) for i in range(4)] == [{tone} for tone in TONES]
    assert (frame[..., 3] > 0).sum() == 4 * 64


def test_a_layer_dissolves_from_the_dark_of_its_mask():
    ramp = save("ramp.png", np.tile(np.linspace(0, 255, 64), (64, 1)))
    frames = baked({"kind": "sprite", "picture": save("a.png", np.full((4, 4, 4), RED)), "size": 2, "pivot": 0,
                    "mask": ramp, "dissolve": [[0, 0], [1, 1]]})
    # The frames show the middles of four quarters of the life.
    left = [np.flatnonzero(frame[..., 3].any(0))[[0, -1]] - options_of("mine")["anchor"][0] for frame in frames]
    assert np.abs(np.subtract(left, [[-24, 31], [-8, 31], [8, 31], [24, 31]])).max() <= 1


@pytest.mark.parametrize("name", ["arrow.gltf", "arrow.obj"])
def test_a_mesh_has_its_size_its_front_forward_and_its_own_colour(name):
    write_model("arrow.gltf", box((-1, 0, 0), (1, 10, 2)), color=(0, 1, 0))
    write("arrow.mtl", "newmtl a\nKd 0 1 0\n")
    write("arrow.obj", "mtllib arrow.mtl\nusemtl a\nv 0 0 0\nv 0 0 10\nv 0 2 10\nv 0 2 0\nf 1 2 3 4\n")
    kiln("vfx", "mine", *effects({"kind": "mesh", "model": name, "size": 2, "height": 1, "life": 0.25}), "--sheet",
         "out", "--facings", 4, *SIDE)
    anchor = options_of("mine")["anchor"]
    for row, way in (1, 1), (3, -1):
        frame = frames_of("mine", row)[0]
        green = frame[..., 1] > frame[..., 0] + 40
        assert green.any(0).sum() == pytest.approx(64, abs=2)
        assert middle(green) + 0.5 - anchor == pytest.approx([32 * way, -32 * 1.2], abs=1.5)


def test_a_ribbon_lies_along_the_path_and_its_picture_scrolls():
    stripes = save("stripes.png", np.kron(np.array([[RED, BLUE]]), np.ones((4, 16, 1))))
    frames = baked({"kind": "ribbon", "picture": stripes, "at": "hop", "width": 0.25, "taper": 0, "scroll": 2,
                    "pixelated": True, "life": 0.5}, flags=["--reach", 4, "--facings", 4])
    first, second = (frame[frame[..., 3].any(1)] for frame in frames_of("mine", 1)[:2])
    assert len(frames) >= 2 and first.shape[0] == 8 and (first[4, :, 3] > 0).sum() == 4 * 32
    # Half of the picture's width passes between two frames.
    assert (first[4, :, 0] == second[4, :, 2]).mean() > 0.97 and first[4, :, 0].any() and first[4, :, 2].any()


@pytest.mark.parametrize("look", [{"picture": "a.png"}, {"picture": "a.png", "ribbon": 0.2}, {"model": "a.gltf"}])
def test_particles_can_be_pictures_ribbons_or_models(look):
    save("a.png", np.full((4, 4, 4), GREEN))
    write_model("a.gltf", post(1, 1), color=(0, 1, 0))
    frame = baked({"kind": "particles", "size": 0.4} | look)[1]
    seen = frame[frame[..., 3] > 0]
    assert len(seen) > 500 and (seen[:, 1] > seen[:, 0] + 40).mean() > 0.6


def write_fencer():
    """A post whose hand swings a blade with a green tip, and whose head, which is blue, bobs."""
    model = Gltf()
    model.node((post(0.1, 1.8), model.material("red", (1, 0, 0))), name="root", children=[1, 2])
    hand = model.node((box((-0.02, 0, -0.02), (0.02, 1.2, 0.02)), model.material("grey")),
                      (post(0.12, 0.12, (0, 1.25, -0.06)), model.material("green", (0, 1, 0))), name="hand.R")
    horn = model.node((post(0.15, 0.15, (0, 0, -0.075)), model.material("blue", (0, 0, 1))), name="Rig:Horn")
    turns = [[0, np.sin(angle / 2), 0, np.cos(angle / 2)] for angle in (-0.6, 0.8, 0)]
    model.clip("slash", (hand, "rotation", [0, 0.5, 1], turns),
               (hand, "translation", [0, 1], [[-0.4, 1, 0.3], [-0.4, 0.5, 0.5]]),
               (horn, "translation", [0, 0.5, 1], [[0.4, 1.5, -0.6], [0.4, 1.1, -0.9], [0.4, 1.4, -0.5]]))
    model.clip("idle", (hand, "translation", [0], [[-0.4, 1, 0.3]]), (horn, "translation", [0], [[0.4, 1.5, -0.6]]))
    write("fencer.json", {"model": model.save("fencer.gltf"), "height": 1.8,
                          "actions": {"swing": {"clip": "slash", "impact": 0}}})
    return "--caster", "fencer.json", "--clip", "swing", "--targets", 0


@pytest.mark.parametrize("view", ["oblique", "dimetric"])
@pytest.mark.parametrize("bone, channel", [("weapon_tip", 1), ("horn", 2)])
def test_a_bones_layer_is_on_the_bone_in_every_frame(bone, channel, view):
    flags = *write_fencer(), "--projection", view, "--tile", 48
    bare = filmed(*flags, *effects(DOT | {"alpha": 0}))
    dots = filmed(*flags, *effects(DOT | {"bone": bone}), "--no-characters")
    is_mark = bare[..., channel] > np.delete(bare[..., :3], channel, 3).max(3) + 50
    marks = np.array([middle(each) for each in is_mark])
    assert np.ptp(marks, axis=0).max() > 8
    assert np.abs(marks - [middle(frame[..., 3] > 0) for frame in dots]).max() < 2


@pytest.mark.parametrize("table, hand", [({}, 3), ({"height": 2}, 1.5)])
def test_a_sheet_fits_its_caster_at_the_size_that_bake_draws_it(table, hand):
    model = Gltf()
    model.node((post(0.5, 4), model.material("grey")), children=[1])
    model.clip("cast", (model.node(name="hand.R", translation=[0, 3, 0]), "translation", [0, 1], [[0, 3, 0]] * 2))
    caster = write("giant.json", {"model": model.save("giant.gltf"), "actions": {"cast": {"impact": 0.3}}} | table)
    result = report("vfx", "mine", *effects(DOT | {"bone": "hand"}), "--caster", caster, "--sheet", "out", *SIDE)
    assert result["stats"]["impact_seconds"] == 0.3
    place = middle(frames_of("mine")[0][..., 3] > 0) + 0.5 - options_of("mine")["anchor"]
    assert place == pytest.approx([0, -32 * hand], abs=1)


def test_an_aimed_picture_keeps_its_top_up():
    art = save("a.png", np.kron(np.array([[RED, RED], [BLUE, GREEN]]), np.ones((8, 8, 1))))
    baked({"kind": "sprite", "picture": art, "aim": True, "size": 0.5, "pixelated": True}, flags=["--facings", 4])
    east, west = (frames_of("mine", row)[0][:16] for row in (1, 3))
    assert np.array_equal(east, picture(art)) and np.array_equal(west, east[:, ::-1])


def test_added_light_is_never_dark_as_pixel_art():
    glow = save("a.png", np.tile(np.linspace(0, 1, 32)[:, None] * (255, 128, 0), (8, 1, 1)))
    frame = baked({"kind": "sprite", "picture": glow, "add": True}, flags=["--style", "pixel"])[0]
    assert frame[frame[..., 3] > 0][:, 0].min() > 240


@pytest.mark.parametrize("layer, code, key", [
    ({"kind": "ribbon", "blade": True}, "no-effect", "blade"),
    ({"kind": "particles", "homing": True}, "no-effect", "homing"),
    ({"kind": "sprite", "picture": "a.png"}, "opaque-picture", "picture")])
def test_a_likely_slip_is_a_warning(layer, code, key):
    save("a.png", np.zeros((4, 4, 3)))
    assert findings(report("check", effects(layer)[1])) == [(code, "fx.json", f"/effects/mine/layers/0/{key}")]


def test_a_blades_trail_covers_where_the_tip_has_been():
    flags = *write_fencer(), "--projection", "top-down"
    tips = [middle(frame[..., 3] > 0) for frame in filmed(*flags, *effects(DOT | {"bone": "weapon_tip"}),
                                                          "--no-characters")]
    trail = {"kind": "ribbon", "picture": save("a.png", np.full((4, 4, 4), RED)), "bone": "weapon_tip", "blade": True,
             "beyond": 0.1, "taper": 0, "width": 0.3, "seconds": 0.3, "life": 1}
    shown = filmed(*flags, *effects(trail), "--no-characters")[9]
    # It reaches back six frames.
    is_covered = [shown[round(y), round(x), 3] > 0 for x, y in tips]
    assert all(is_covered[4:9]) and not is_covered[1]


@pytest.mark.parametrize("layer, where, nearest", [
    ({"kind": "sprite", "picture": "art/smok.png"}, "picture", "art/smoke.png"),
    ({"shape": {"kind": "mesh", "model": "art/skul.gltf"}}, "shape/model", "art/skull.gltf"),
    ({"kind": "mesh", "model": "anvl"}, "model", "anvil"), ({"kind": "ring", "mask": "smoke.png"}, "mask", "art/smoke"),
    ({"kind": "particles", "children": [{"kind": "sprite", "picture": "art/smok.png"}]}, "children/0/picture", "smoke"),
    ({"kind": "star", "bone": "wepon_tip"}, "bone", "weapon_tip"),
    ({"kind": "orb", "travel": 1, "to_bone": "haed"}, "to_bone", "head")])
def test_what_is_missing_is_named_with_its_place_and_the_nearest(layer, where, nearest):
    save("fx/art/smoke.png", np.full((4, 4, 4), RED))
    write_model("fx/art/skull.gltf", post(1, 1))
    flags = effects(layer, path="fx/a.json")
    commands = [["vfx", "mine", *flags, "--sheet", "out"], ["gallery", "mine", *flags, "--record", "out/a.png"]]
    for command in commands + [["check", "fx/a.json"]] * ("bone" not in where):
        problem, = report(*command, status=1)["problems"]
        assert (problem["file"], problem["where"]) == ("fx/a.json", f"/effects/mine/layers/0/{where}")
        assert nearest in problem["message"].partition("nearest")[2] and not contents("out")


@pytest.mark.parametrize("more, code", [({"columns": 3}, "wrong-size"), ({"frames": 2}, "out-of-range")])
def test_a_grid_that_does_not_fit_its_picture_is_refused(more, code):
    flags = effects({"kind": "sprite", "picture": save("a.png", np.full((4, 4, 4), RED))} | more)
    assert findings(report("vfx", "mine", *flags, "--sheet", "out", status=1)) == [
        (code, "fx.json", "/effects/mine/layers/0/picture")]


@pytest.mark.parametrize("layer", [
    {"kind": "particles", "count": 100, "lifetime": 3, "life": 0.01, "part": "flight"},
    {"kind": "particles", "count": 501, "children": {"kind": "sphere"}},
    {"kind": "mesh", "model": "crown", "count": 200, "at": "targets"}])
def test_an_effect_that_would_draw_too_much_is_refused(layer):
    result = report("vfx", "mine", *effects(layer), "--targets", 16, "--sheet", "out", status=1)
    assert set(codes(result)) == {"too-large"}


def test_a_bake_never_replaces_the_art_that_it_reads():
    write_sheet("mine", np.full((1, 4, 4, 4), RED))
    before = contents("out")
    flags = effects({"kind": "sprite", "picture": "out/mine.png"})
    for kind in "vfx", "gallery":
        result = report(kind, "mine", *flags, "--sheet", "out", status=1)
        assert findings(result) == [("duplicate-output", "mine.png", "")]
    assert contents("out") == before


def test_a_shapes_own_height_may_stand_beside_its_kind():
    assert np.array_equal(baked({"kind": "pillar", "height": 2}), baked({"shape": {"kind": "pillar", "height": 2}}))


def test_an_edit_to_a_picture_records_only_its_page_again(serve):
    daemon = serve()
    layers = [{"kind": "sprite", "picture": save(f"art/{i}.png", np.full((4, 4, 4), RED))} for i in range(10)]
    write("fx/a.json", {"effects": {f"x{i}": {"layers": [layer | {"picture": "../" + layer["picture"]}]}
                                    for i, layer in enumerate(layers)}})

    def record():
        return daemon.report("gallery", "x*", "--effects", "fx", "--contact-sheet", "out/a.png", "--stills", 2)

    assert record()["files"] == ["a.png", "a_2.png"]
    before = contents("out")
    save("art/9.png", np.full((4, 4, 4), GREEN))
    assert record()["stats"]["tasks_cached"] == 1
    assert [name for name, content in contents("out").items() if content != before[name]] == ["a_2.png"]
    stills = np.array_split(picture("out/a_2.png"), 2, axis=1)
    assert all((still == GREEN).all(2).sum() > 0.8 * (1.5 * PX) ** 2 for still in stills)


def test_the_gallery_plays_on_the_users_caster_and_target():
    for name, color in ("green", (0, 1, 0)), ("blue", (0, 0, 1)):
        write_model(f"{name}.gltf", post(0.5, 1.8), color=color)
    kiln("gallery", "bolt_fire", "--caster", "green.gltf", "--target", "blue.gltf", "--record", "a.png", "--zoom", 1)
    image = picture("a.png")
    green, blue = ((image[..., i] > 100) & (np.delete(image[..., :3], i, 2).max(2) < 40) for i in (1, 2))
    assert min(green.sum(), blue.sum()) > 200 and middle(green)[0] + 60 < middle(blue)[0]


def test_the_example_plays_and_bakes_as_its_comment_says():
    kiln("init", "vfx", "-o", ".")
    command = Path("effects.json").read_text().partition("// kiln ")[2].splitlines()[0]
    assert codes(report(*command.split())) == []
    assert list(json.loads(Path("sheets/vfx.json").read_text())) == ["my_bolt_cast", "my_bolt_flight", "my_bolt_hit"]
