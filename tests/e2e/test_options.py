"""Options, whose annotation must mean the same as a flag, as a key, in the API, in the manual and in the schemas."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from api import Client, code_of
from harness import MODELS, ROOT, kiln

WALL = MODELS / "wall.glb"


def schema(name):
    return json.loads((ROOT / f"schemas/{name}.schema.json").read_text())


def test_the_manual_and_the_schemas_are_current():
    subprocess.run([sys.executable, "-B", ROOT / "tools/options_reference.py", "--check"], check=True)


@pytest.mark.parametrize("arguments, complaint", [
    ("bake m.glb --supersample 17", "--supersample must be from 1 to 16, not 17"),
    ("bake m.glb --supersample 2.5", "--supersample must be a whole number, not 2.5"),
    ("lods m.glb --view-size 3", "--view-size must be 32, 64, 128, 256 or 512, not 3"),
    ("bake m.glb --fit nan", "--fit must be a number above 0, not nan"),
    ("bake m.glb --fit 1 --scale 2", "--fit and --scale both set the size; give only one"),
    ("bake m.glb --back-mode deep", "--back-mode must be opposite or peel, not deep"),
    ("bake m.glb --footprint 2", "--footprint must be like WxH, not 2"),
    ("bake m.glb --footprint 2x0", "--footprint must be from 1 to 1024, not 0"),
    ("bake m.glb --attach axe.glb", "--attach must be like MODEL@NODE, not axe.glb"),
    ("views m.glb --views 0", "--views must be from 2 to 256, not 0"),
    ("terrain w.json --seed 4294967296", "--seed must be from 0 to 4294967295, not 4294967296"),
    ("terrain w.json --format for-engine", "--format must be png, r16, raw or exr, not for-engine"),
    ("town t.json --reveal 0..2", "--reveal must be from 0 to 1, not 2"),
    ("vfx cleave --caster orc", "--caster must be fighter or creature, not orc; a file's name needs its extension")])
def test_a_bad_value_names_its_flag(arguments, complaint):
    assert kiln(*arguments.split(), "-o", "out", status=2).stderr == f"kiln: {complaint}\n"


def test_a_flag_a_manifest_and_a_batch_say_the_same():
    Path("wall.glb").write_bytes(WALL.read_bytes())
    keys = {"frames": 4, "tile": 16, "back_mode": "PEEL", "footprint": [2, 1], "supersample": 1}
    Path("bake.json").write_text(json.dumps({"sprites": [{"model": "wall.glb"} | keys]}))
    Path("batch.json").write_text(json.dumps(
        {"jobs": [{"name": "a", "kind": "bake", "inputs": "wall.glb", "out": "batch", "options": keys}]}))
    kiln(*"bake wall.glb -o flags --frames 04 --tile 16 --back-mode Peel --footprint 2X1 --supersample +1".split())
    kiln("bake", "bake.json", "-o", "manifest", "--strict")
    kiln("run", "batch.json", "--strict")
    flags, manifest, batch = ({path.name: path.read_bytes() for path in Path(folder, "wall").iterdir()}
                              for folder in ("flags", "manifest", "batch"))
    assert flags == manifest == batch
    sprite = json.loads(flags["sprite.json"])
    assert (sprite["frames"], sprite["footprint"]) == (4, [2, 1])


def test_the_api_describes_options_and_holds_specs_to_them(serve, protos):
    client = Client(serve(workers=0), protos)
    listed = client.jobs.ListKinds(protos.ListKindsRequest())
    assert [kind.name for kind in listed.kinds] == list(client.jobs.GetServer(protos.GetServerRequest()).kinds)
    options = {(kind.name, option.flag): option for kind in listed.kinds for option in kind.options}
    tile, mode = options["bake", "--tile"], options["bake", "--back-mode"]
    assert (tile.field, tile.key, tile.default_value, tile.min, tile.max) == ("settings.tilePx", "tile", "32", 4, 1024)
    assert dict(zip(mode.choices, mode.enum_values)) == {"opposite": "BACK_MODE_OPPOSITE", "peel": "BACK_MODE_PEEL"}
    assert [options[kind, "--size"].default_value for kind in ("scene", "town")] == ["640x360", "1280x720"]
    assert options["gallery", "--list"].field == ""
    for spec in (protos.BakeJob(models=["a.glb"], settings={"tile_px": 2048}),
                 protos.BakeJob(models=["a.glb"], settings={"footprint_y": 0}),
                 protos.BakeJob(models=["a.glb"], settings={"back_mode": 7}),
                 protos.BakeJob(models=["a.glb"], settings={"attach": [{"model": "../b.glb", "node": "n"}]}),
                 protos.BakeJob(models=["a.glb"], settings={"materials": [{"name": "m", "metallic": 2}]}),
                 protos.BakeJob(models=["a.glb"], settings={"hide": ["x"] * 1001}),
                 protos.TownJob(town="t.json", export_name="folder/t.glb"), protos.ViewsJob()):
        assert code_of(client.jobs.SubmitJob, client.request({}, spec)) == "INVALID_ARGUMENT", spec


def test_the_schemas_take_the_examples_and_refuse_mistakes():
    for name in ("bake", "batch"):
        examples = list((ROOT / "assets").rglob(f"{name}.json"))
        assert examples
        for path in examples:
            jsonschema.validate(json.loads(re.sub(r"(?m)^ *//.*", "", path.read_text())), schema(name))
    for wrong in ({"frames": 65}, {"frame": 4}, {"in_place": "yes"}, {"fit": 0}, {"materials": {"a": {"metallic": 2}}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"sprites": [{"model": "a.glb"} | wrong]}, schema("bake"))
    job = {"name": "a", "kind": "scene"}
    jsonschema.validate({"jobs": [job | {"options": {"no-hud": True, "no_cache": True, "size": "9x9"}}]},
                        schema("batch"))
    for wrong in ({"frames": 4}, {"zoom": 0}, {"show": "all"}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"jobs": [job | {"options": wrong}]}, schema("batch"))
