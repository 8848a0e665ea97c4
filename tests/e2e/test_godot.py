"""`kiln atlas --engine godot3` in real Godot, and the files of `--engine godot4`, which no registry has."""

import itertools
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import films
from flipbooks import write_sheet
from godot_projects import FPS, SIZE, Project, node, quoted, shot
from harness import ROOT, kiln
from sprites import Gltf, post, sheet, to_gltf, write_model

ART = "some where/art"
MIDDLE = f"Vector2({SIZE[0] // 2}, {SIZE[1] // 2})"
HOLDS = [0.1, 0.3, 0.05, 0.25]
ODD, ODD_FILE, ODD_CLIP = 'a "b" \\n: é剣 50%', "a %22b%22 %5Cn%3A é剣 50%25", 'say "hi"\\é]'
# In the order of their stages.
VIEWS = ["oblique", "dimetric", "side", "top-down"]
SIDES = {"above": (0, -1), "below": (0, 1), "left": (-1, 0), "right": (1, 0)}
LOCAL = ["--no-cache", "--server", ""]


def res(path):
    return f"res://{ART}/godot3/{path}"


def write_ball(path):
    def point(i, j):
        around, up = i * np.pi / 12, j * np.pi / 12
        return np.sin(up) * np.cos(around), np.sin(up) * np.sin(around), 1 - np.cos(up)

    corners = [(0, 0), (1, 1), (1, 0), (0, 0), (0, 1), (1, 1)]
    points = [point(i + di, j + dj) for i in range(24) for j in range(12) for di, dj in corners]
    write_model(path, to_gltf(points), color=(0.3, 0.3, 0.3), doubleSided=True)


def write_walls(folder):
    """Two leaning walls that cross. The blue one meets the red when it stands at (2, 1)."""
    red, blue = (sheet((-1.5, -0.4 * way, 0), (3, 0.8 * way, 0), (0, -0.8, 1.5)) for way in (1, -1))
    write_model(folder / "red.gltf", red, color=(1, 0, 0), doubleSided=True)
    write_model(folder / "blue.gltf", blue - to_gltf((2, 1, 0)), color=(0, 0, 1), doubleSided=True)
    both = Gltf()
    both.node((red, both.material("red", (1, 0, 0), doubleSided=True)),
              (blue, both.material("blue", (0, 0, 1), doubleSided=True)))
    both.save(folder / "both.gltf")


def write_hopper(path):
    model = Gltf()
    body = model.node((post(0.5, 1), model.material("paint")))
    model.clip(ODD_CLIP, (body, "translation", [0, 1], [(0, 0, 0), (0, 1, 0)]))
    model.save(path)


def bake_sprites(work):
    for model in "fighter.glb", "sword.glb":
        shutil.copy(ROOT / "assets/characters" / model, work)
    write_ball(work / "ball.gltf")
    write_walls(work)
    write_hopper(work / "hopper.gltf")
    poses = [{"at": at, "hold": hold} for at, hold in zip([0, 0.27, 0.4, 0.6], HOLDS)]
    hero = {"name": "hero", "model": "fighter.glb", "frames": 4, "clips": ["run", "swing"], "shadow": True,
            "layer": {"sword": "sword.glb@hand.r"}, "per_clip": {"swing": {"loop": False, "poses": poses}}}
    walls = [{"name": f"{number}{color}", "model": f"{color}.gltf", "projection": view}
             for number, view in enumerate(VIEWS) for color in ("red", "blue", "both")]
    others = [{"model": "ball.gltf", "frames": 4, "atlas": True}, {"model": "hopper.gltf", "clips": "*", "fps": 3}]
    (work / "bake.json").write_text(json.dumps({"sprites": [hero, *walls, *others]}))
    kiln("bake", "bake.json", "-o", "sprites", *LOCAL, cwd=work)
    (work / "sprites/hopper").rename(work / "sprites" / ODD)
    # A sheet that has a sprite's name.
    write_sheet("ball", [np.full((40, 60, 4), (0, 255, 0, 128), np.uint8)], folder=work / "sprites", anchor=[30, 40],
                nudge=0)
    ring = {"kind": "ring", "radius": 1.2, "width": 0.5, "lip": 0, "height": 0.4, "scale": 1, "alpha": 1, "life": 0.1,
            "forward": 0.3, "emission": 1, "palette": ["#0000ff"] * 4}
    (work / "ring.json").write_text(json.dumps({"effects": {"ring": {"layers": [ring]}}}))
    kiln("vfx", "ring", "--effects", "ring.json", "--sheet", "sprites", "--projection", "dimetric", "--facings", 4,
         "--heights", *LOCAL, cwd=work)


def pack(project):
    kiln("atlas", "sprites", "-o", project.folder / ART, "--engine", "godot3", "--max-size", 160, *LOCAL,
         cwd=project.folder.parent)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    work = tmp_path_factory.mktemp("godot")
    bake_sprites(work)
    made = Project(work / "game")
    Image.new("RGBA", (512, 512), "white").save(made.folder / "light.png")
    shutil.copytree(work / "sprites/ball/atlas", made.folder / "grid")
    pack(made)
    made.open_editor()
    return made


@pytest.fixture(scope="module")
def godot4(project):
    work = project.folder.parent
    kiln("atlas", "sprites", "-o", "four", "--engine", "godot4", "--max-size", 160, *LOCAL, cwd=work)
    return work / "four/godot4"


def read(project, name):
    return json.loads((project.folder / ART / name).read_text())


def sprite_named(project, ending):
    return next(name for name in read(project, "animations.json")["sprites"] if name.endswith(ending))


def packed_frame(project, name):
    return next((page, frame) for page in read(project, "atlas.json")["textures"] for frame in page["frames"]
                if frame["filename"] == name)


def at_middle(picture, anchor, size=SIZE):
    canvas = Image.new("RGBA", size)
    canvas.paste(picture.convert("RGBA"), (size[0] // 2 - anchor[0], size[1] // 2 - anchor[1]))
    return np.array(canvas, int)


def expected_picture(project, name, which="lit", size=SIZE):
    page, frame = packed_frame(project, name)
    x, y, w, h = (frame["frame"][key] for key in "xywh")
    anchor = [round(frame["pivot"][axis] * frame["sourceSize"][side]) - frame["spriteSourceSize"][axis]
              for axis, side in ("xw", "yh")]
    return at_middle(Image.open(project.folder / ART / page["maps"][which]).crop((x, y, x + w, y + h)), anchor, size)


def assert_same(picture, expected, tolerance=0):
    covered = expected[..., 3] > 0
    assert covered.any() and ((picture[..., 3] > 0) == covered).all()
    assert abs(picture - expected)[covered].max() <= tolerance


def still(scene, animation, frame=0, **more):
    return node(res(scene), **more, position=MIDDLE, playing="false", animation=quoted(animation), frame=frame)


def stage(number=0, zoom=1):
    return node(res(f"stage{number + 1 if number else ''}.tscn"), Camera__zoom=zoom)


def test_a_character_loops_and_holds_its_poses(project):
    clips = read(project, "animations.json")["sprites"]["hero"]["clips"]
    assert [clip["loop"] for clip in clips] == [True, False] and clips[1]["durations"] == HOLDS
    project.film(*[shot(node(res("2d/hero.tscn"), animation=quoted(f"{clip['name']}/east")), size=(8, 8),
                        frames=round(2.2 * FPS * sum(clip["durations"]))) for clip in clips])
    for clip, shown in zip(clips, project.shown):
        places = [[page["maps"]["cut"], frame["frame"]["x"], frame["frame"]["y"]]
                  for page, frame in (packed_frame(project, name) for name in clip["frames"][1])]
        runs = [(place, len(list(frames)) / FPS) for place, frames in itertools.groupby(shown)]
        steps = list(zip(places, clip["durations"])) * (2 if clip["loop"] else 1)
        assert [place for place, _ in runs[:len(steps)]] == [place for place, _ in steps]
        assert [seconds for _, seconds in runs[:len(steps) - 1]] == pytest.approx(
            [seconds for _, seconds in steps[:-1]], abs=2.1 / FPS)
        assert (len(runs) > len(steps)) == clip["loop"]


def test_frames_are_exact_at_their_anchors_in_2d(project):
    cases = [("hero", f"run/{facing}", step) for facing in ("north", "east", "south") for step in (0, 3)]
    cases += [("hero/layers/sword", "run/north", 2), ("hero", "run/west/shadow", 1)]
    names = [f"{sprite}/{animation}/{step:04}" for sprite, animation, step in cases]
    assert len({packed_frame(project, name)[0]["image"] for name in names}) > 1
    pictures = project.film(*[shot(still(f"2d/{sprite}.tscn", *rest)) for sprite, *rest in cases])
    for name, picture in zip(names, pictures):
        assert_same(picture, expected_picture(project, name, "cut"))


def test_albedo_frames_have_the_body_cut_out_of_a_layer(project):
    name = "hero/layers/sword/run/west/0002"
    expected, cut = expected_picture(project, name, "albedo"), expected_picture(project, name, "cut")
    assert (expected[..., 3] > cut[..., 3]).any()
    expected[..., 3] = cut[..., 3]
    sword = still("2d/hero/layers/sword.tscn", "run/west", 2, frames=res("albedo_frames/hero/layers/sword.tres"))
    assert_same(project.film(shot(sword))[0], expected)


def assert_lit_from(side, picture):
    """The light's centre of mass lies well to that side of the ball's centre."""
    y, x = np.nonzero(picture[..., 3])
    light = picture[y, x, :3].sum(axis=1)
    shift = np.array([np.average(x, weights=light) - x.mean(), np.average(y, weights=light) - y.mean()])
    assert shift @ SIDES[side] > 5 and abs(np.cross(shift, SIDES[side])) < 2, (side, shift)


def assert_2d_lights_fall_right(project, ball):
    def lit_from(x, y):
        # The light is as bright everywhere, so only the normals can tell where it is.
        place = f"Vector2({SIZE[0] // 2 + 150 * x}, {SIZE[1] // 2 - 22 + 150 * y})"
        return shot(ball, node("CanvasModulate", color="Color(0, 0, 0, 1)"),
                    node("Light2D", texture="res://light.png", position=place))

    pictures = project.film(*[lit_from(*way) for way in SIDES.values()])
    for side, picture in zip(SIDES, pictures):
        assert_lit_from(side, picture)
    return pictures


def test_a_2d_light_lights_the_side_that_it_is_on(project):
    assert_2d_lights_fall_right(project, node(res(f"2d/{sprite_named(project, 'ball')}.tscn"), position=MIDDLE))


def test_the_manuals_steps_for_the_grid_of_a_bake(project):
    code = re.search(r"`(shader_type canvas_item;.*?)`", (ROOT / "docs/libraries.md").read_text())[1]
    (project.folder / "flip.tres").write_text(
        '[gd_resource type="ShaderMaterial" format=2]\n[sub_resource type="Shader" id=1]\n'
        f'code = "{code}"\n[resource]\nshader = SubResource(1)\n')
    meta = json.loads((project.folder / "grid/ball.json").read_text())["meta"]
    pivot = meta["slices"][0]["keys"][0]["pivot"]
    ball = node("Sprite", texture="res://grid/ball_albedo.png", normal_map="res://grid/ball_normal.png",
                material="res://flip.tres", position=MIDDLE, region_enabled="true",
                region_rect=f"Rect2(1, 1, {meta['size']['w'] - 2}, {meta['size']['h'] - 2})", hframes=meta["columns"],
                vframes=-(-4 // meta["columns"]), frame=3, centered="false",
                offset=f"Vector2({-pivot['x'] - 1}, {-pivot['y'] - 1})")
    covered = assert_2d_lights_fall_right(project, ball)[0][..., 3] > 0
    assert (covered == (expected_picture(project, f"{sprite_named(project, 'ball')}/west")[..., 3] > 0)).all()


def test_a_3d_light_lights_the_side_that_it_is_on(project):
    def lit_from(x, y):
        right, up = np.array([1, 0, -1]) / 2**0.5, np.array([-0.5, 0.5**0.5, -0.5])
        place = tuple(map(float, (0, 1, 0) + 8 * (x * right - y * up)))
        return shot(stage(), node(res(f"3d/{sprite_named(project, 'ball')}.tscn"), 0, shaded="true"),
                    node("OmniLight", 0, translation=f"Vector3{place}", omni_range=100, light_energy=3))

    pictures = project.film(*[lit_from(*way) for way in SIDES.values()])
    # What all four share is the ambient light.
    ambient = np.min(pictures, axis=0) * (1, 1, 1, 0)
    for side, picture in zip(SIDES, pictures):
        assert_lit_from(side, picture - ambient)


def test_quads_are_exact_at_any_zoom_and_size(project):
    def hero(**more):
        return node(res("3d/hero.tscn"), 0, Player__playing="false", Player__animation='"run/east"', Player__frame=3,
                    **more)

    plain, odd, zoomed = project.film(shot(stage(), hero(translation="Vector3(0.01, 0, 0)")),
                                      shot(stage(), hero(), size=(201, 161)),
                                      shot(stage(zoom=3), hero(), size=(600, 480)))
    expected = expected_picture(project, "hero/run/east/0003")
    assert_same(plain, expected, 1)
    assert_same(odd[:-1, :-1], expected, 1)
    assert_same(zoomed, expected.repeat(3, 0).repeat(3, 1), 1)


def redness(picture):
    """1 where it is red, -1 where it is blue, and 0 where it is clear."""
    return np.sign(picture[..., 0] - picture[..., 2]) * (picture[..., 3] > 0)


@pytest.mark.parametrize("number", range(len(VIEWS)), ids=VIEWS)
def test_quads_that_pass_through_each_other_sort_for_each_pixel(project, number):
    red = node(res(f"3d/{number}red.tscn"), 0)
    blue = node(res(f"3d/{number}blue.tscn"), 0, translation="Vector3(2, 0, 1)")
    one_way, other_way, only_red, only_blue = map(redness, project.film(*[
        shot(stage(number), *walls) for walls in ([red, blue], [blue, red], [red], [blue])]))
    expected = redness(expected_picture(project, f"{number}both/south", "albedo"))
    overlap = expected[(only_red != 0) & (only_blue != 0)]
    assert min((overlap == 1).mean(), (overlap == -1).mean()) > 0.25
    for drawn in one_way, other_way:
        assert (drawn != expected).sum() < 0.02 * (expected != 0).sum()


def test_a_sheet_is_blended_in_front_of_a_wall_and_hidden_behind_it(project):
    file = sprite_named(project, "ball") + " (2).tscn"
    wall = node(res("3d/0red.tscn"), 0)
    bare, crossed = project.film(shot(stage(), wall), shot(stage(), wall, node(res(f"3d/{file}"), 0)))
    x, y = SIZE[0] // 2, SIZE[1] // 2
    area = np.s_[y - 40:y, x - 30:x + 30]
    over_wall = crossed[area][bare[area][..., 3] > 0]
    tinted = over_wall[:, 1] > 100
    assert 0.1 < tinted.mean() < 0.95 and (over_wall[:, 0] > 50).all()


def test_a_sheet_with_heights_passes_through_a_wall_as_in_kiln_scene(project):
    ring = node(res("3d/ring.tscn"), 0, Player__playing="false", Player__animation='"east"', Player__frame=0)
    drawn, alone = map(redness, project.film(shot(stage(1), node(res("3d/1red.tscn"), 0), ring), shot(stage(1), ring)))
    scene = films.write_scene(camera={"at": [0, 0]}, outline=0, sprites=[{"sprite": "1red", "at": [0, 0]}],
                              sheets=[{"sheet": "ring", "at": [0, 0], "facing": 90}])
    sprites = project.folder.parent / "sprites"
    films.record(scene, "a.png", "--sprites", sprites, "--sheets", sprites, "--transparent", "--no-hud",
                 size="%dx%d" % SIZE)
    expected = redness(films.picture("a.png"))[alone == -1]
    assert 0.15 < (expected == 1).mean() < 0.85 and (drawn[alone == -1] != expected).mean() < 0.05


def test_names_stay_text(project):
    picture, quad = project.film(shot(still(f"2d/{ODD_FILE}.tscn", f"{ODD_CLIP}/south", 1)),
                                 shot(stage(), node(res(f"3d/{ODD_FILE}.tscn"), 0)))
    assert_same(picture, expected_picture(project, f"{ODD}/{ODD_CLIP}/south/0001"))
    assert_same(quad, expected_picture(project, f"{ODD}/{ODD_CLIP}/south/0000"), 1)


def test_it_still_loads_after_a_rerun_and_a_move(project, tmp_path):
    again = Project(tmp_path / "game")
    shutil.copytree(project.folder.parent / "sprites", tmp_path / "sprites")
    for _ in range(2):
        pack(again)
        again.open_editor()
    scene = still("2d/hero.tscn", "run/south")
    expected = expected_picture(project, "hero/run/south/0000")
    assert_same(again.film(shot(scene))[0], expected)
    (again.folder / ART).rename(again.folder / "moved")
    again.open_editor()
    assert_same(again.film(shot(scene | {"node": "res://moved/godot3/2d/hero.tscn"}))[0], expected)


def test_godot_4_files_name_only_what_exists(project, godot4):
    files = list(godot4.rglob("*.t[rs][ec][sn]"))
    assert len(files) == len(list((project.folder / ART).rglob("*.t[rs][ec][sn]"))) > 50
    for file in files:
        text = file.read_text()
        assert re.match(r"\[gd_.* format=3\]\n", text)
        for path in re.findall(r'\[ext_resource path="(.*?)" ', text):
            assert (file.parent / path).is_file()
        for kind, number in set(re.findall(r'(Ext|Sub)Resource\("(\d+)"\)', text)):
            assert re.search(rf'\[{kind.lower()}_resource .* id="{number}"\]', text)
    shaders = "".join(file.read_text() for file in (godot4 / "runtime").glob("*.gdshader*"))
    scene = (godot4 / "3d/hero.tscn").read_text() + (godot4 / "runtime/quad.gd").read_text()
    given = set(re.findall(r'"(\w+)": ', scene) + re.findall(r'set_shader_parameter\("(\w+)"', scene))
    assert given == set(re.findall(r"uniform \w+ (\w+)", shaders))


def test_godot_4_has_durations_and_normals_with_green_up(godot4):
    text = (godot4 / "frames/hero.tres").read_text()
    swing = re.search(r'"name": &"swing/east", "loop": false, "speed": ([\d.]+), (.*)', text)
    durations = [float(share) / float(swing[1]) for share in re.findall(r'"duration": ([\d.]+)', swing[2])]
    assert durations == pytest.approx(HOLDS)
    number = re.search(r'normal_texture = ExtResource\(("\d+")\)', text)[1]
    path = re.search(rf'path="(.*)" type="Texture2D" id={number}', text)[1]
    assert Path(path).parent == Path("../..") and path.endswith("_screen_normal.png")
