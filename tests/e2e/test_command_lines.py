"""Jobs that are submitted as command lines, read back as them, and drafted; and the outlines that forms go by."""

import json
import shlex
import shutil
from pathlib import Path

from flipbooks import write
from harness import MODELS, ROOT, eventually, kiln, report
from http_calls import ask, get
from sprites import write_mover

# Between them these have every shape of option, and every argument that lies outside its kind's job.
LINES = """
atlas sprites --engine phaser --engine tiled --padding 0
bake a.glb --layer hat=b.glb@head --layer cape=x,y --tint team=#ff0000,00ff00 --canvas 40x48 --style pixel --priority 3
bake bake.json --only a --back-mode peel --require big
check sprites a.glb --strict
diff sprites other -o report --max-error 1.5
gallery cleave,smite --caster a.glb --target fighter --sheet sheets --facings 4
key sprites --key green
lods a.glb --id 0x02000258 --view-size 64
pack meadow --check
pack meadow -o art.dat
scene sprites --wear hat --record still.png
scene scene.json --sprites sprites --show height
sheets sprites --once --anchor 0,3 --frame-size 8x8
survey sprites
terrain World.json --format r16 --source-elevation -5 90 --eye 0,0.5,2 --look-at 1,1,0 --record a.png --seed 0
town town.json --guides guides --reveal 0..1
vfx cleave --size 64x48 --seed 5
views a.glb --views 4
"""


def command_of(kind, *pairs):
    return {"kind": kind, "arguments": [{"flag": flag, "value": value} for flag, value in pairs]}


def again(daemon, job, **more):
    command = get(daemon, f"/api/jobs/{job}/command")
    inputs = get(daemon, f"/api/jobs/{job}/results?with_inputs=true")["inputs"]
    return command, get(daemon, "/api/jobs", method="POST", body={"command": command, "inputs": inputs, **more})["id"]


def test_every_kinds_job_is_read_back_as_it_was_typed(serve):
    daemon = serve(workers=0)
    for name in "a.glb", "b.glb", "bake.json", "scene.json", "World.json", "town.json", "meadow/manifest.toml":
        write(name, "{}")
    for name in "sprites/a.png", "other/a.png":
        write(name, "")
    kinds = set()
    for words in map(shlex.split, LINES.strip().splitlines()):
        command, second = again(daemon, daemon.kiln(*words, "--detach").stdout.strip())
        given = [argument["flag"] for argument in command["arguments"]]
        assert {word for word in words if word.startswith("--")} <= set(given) and "rest" not in command, words
        assert get(daemon, f"/api/jobs/{second}/command") == command
        values = " ".join(argument["value"] for argument in command["arguments"])
        lost = [word for word in words[1:] if word not in given and word not in values]
        # A lone folder becomes the root of the inputs, and some values have one spelling.
        assert set(lost) <= {"sprites", "meadow", "-o", "green", "big", "cleave,smite", "0..1"}, words
        kinds.add(command["kind"])
        if words[1:3] == ["a.glb", "--layer"]:
            assert {each["value"] for each in command["arguments"]} == {
                "a.glb", "hat=b.glb@head", "cape=x,y", "team=#ff0000,00ff00", "40x48", "pixel", "3"}
    assert kinds == set(get(daemon, "/api/server")["kinds"])


def test_what_no_flag_can_give_is_carried_along(serve):
    daemon = serve()
    blob = get(daemon, "/api/blobs", method="POST", body=(MODELS / "barrel.glb").read_bytes())
    spec = {"@type": "type.googleapis.com/kiln.v1.BakeJob", "models": ["a.glb"],
            "settings": {"frames": 2, "materials": [{"name": "*", "color": [0, 1, 0]}]}}
    first = get(daemon, "/api/jobs", method="POST", body={"spec": spec, "inputs": [{"path": "a.glb", "blob": blob}]})
    daemon.kiln("wait", first["id"])
    command, second = again(daemon, first["id"])
    assert command["arguments"] == command_of("bake", ("--frames", "2"), ("MODEL", "a.glb"))["arguments"]
    assert daemon.report("wait", second)["cached"]


def test_a_wrong_command_is_refused_in_its_own_words(serve):
    daemon = serve(workers=0)
    for command, words in [(command_of("fry"), "not a kind"), (command_of("bake"), "MODEL is required"),
                           (command_of("vfx", ("KEY", "a"), ("--root", "/")), "no option --root"),
                           (command_of("vfx", ("KEY", "a"), ("--fps", "x")), "--fps must be a number"),
                           (command_of("terrain", ("MANIFEST", "/a.json")), "not a usable path"),
                           (command_of("sheets", ("SOURCE", "a"), ("--loop", "true"), ("--once", "true")), "not both"),
                           (command_of("scene", ("SCENE", "../a")), "not a usable path")]:
        response = ask(daemon, "/api/jobs", "POST", {"command": command})
        assert response.status == 400 and words in response.content.decode(), response.content


def test_a_draft_is_small_and_in_no_list(serve):
    daemon = serve()
    job = daemon.submit(write_mover("hero.gltf", a=1, b=1, c=1), *"--clip a --clip b --clip c --fps 1".split())
    _, draft = again(daemon, job, draft=True)
    eventually(lambda: get(daemon, f"/api/jobs/{draft}/end")["state"] == "JOB_STATE_SUCCEEDED")
    paths = [Path(file["path"]) for file in get(daemon, f"/api/jobs/{draft}/results")["files"]]
    assert {path.parts[2] for path in paths if path.parts[1] == "clips"} == {"b", "c"}
    assert [each["id"] for each in get(daemon, "/api/jobs")["jobs"]] == [job]


def test_an_outline_tells_formats_names_and_missing_files():
    write_mover("art/hero.gltf", hop=1)
    write("art/isle.json", {"features": [{"kind": "bay", "at": [0.5, 1], "radius_m": 500}]})
    shutil.copytree(ROOT / "assets/examples/vfx", "art/vfx")
    Path("art/vfx/seal.png").unlink()
    kiln("bake", "art/hero.gltf", "--clip", "hop", "--fps", 1, "-o", "art")
    assert report("check", "art", "--outline", "outline.json")["problems"] == []
    things = {thing["path"]: thing for thing in json.loads(Path("outline.json").read_text())["things"]}
    assert {path: thing["format"] for path, thing in things.items()} == {
        "isle.json": "world", "vfx/effects.json": "effects", "hero": "sprite", "hero.gltf": "model",
        "vfx/burst.png": "picture", "vfx/flow.png": "picture"}
    assert things["hero.gltf"]["names"] == {"clips": ["hop"], "nodes": ["body"], "materials": ["paint"], "variants": []}
    assert things["vfx/effects.json"]["missing"] == ["seal.png"]
