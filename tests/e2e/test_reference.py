"""What `./dev reference` writes: the schemas, and the page of problem codes."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import jsonschema
import pytest
from PIL import Image

from harness import ROOT, report

BOLT = {"shape": "bolt"}
HOUSE = {"painting": "a.png", "at": [0, 0], "solids": {"shape": "box", "size": [1, 1, 1]}}
PACK = {"pack": {"format": 1}}
SWAY = {"object": "0x01000001", "wind": 1}


def schema(name):
    return json.loads((ROOT / f"schemas/{name}.schema.json").read_text())


def parse(text):
    return json.loads(re.sub(r"(?m)^\s*//.*", "", text))


def effect(layer):
    return {"effects": {"a": {"layers": [layer]}}}


def test_the_reference_is_current():
    subprocess.run([sys.executable, "-B", ROOT / "tools/reference.py", "--check"], check=True)


@pytest.mark.parametrize("name, patterns", [
    ("effects", "effects/*.json examples/gallery/catalogue.json examples/vfx/effects.json"),
    ("scene", "**/scene.json"), ("town", "town/town.json"), ("world", "worlds/*.json"),
    ("character", "characters/*.json"), ("pack", "meadow/manifest.toml")])
def test_a_schema_accepts_the_assets(name, patterns):
    for pattern in patterns.split():
        paths = list((ROOT / "assets").glob(pattern))
        assert paths
        for path in paths:
            jsonschema.validate((tomllib.loads if name == "pack" else parse)(path.read_text()), schema(name))


@pytest.mark.parametrize("name, page", [("effects", "effects"), ("scene", "scenes"), ("town", "town-file"),
                                        ("character", "characters"), ("world", "worlds")])
def test_a_schema_accepts_the_manuals_example(name, page):
    example = re.search(r"```json\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)[1]
    jsonschema.validate(parse(example), schema(name))


@pytest.mark.parametrize("name, right, wrongs", [
    ("effects", effect({"shape": {"kind": "bolt", "forks": 1, "alpha": [[0, 1]]}, "life": 1}),
     [effect({"shape": "blot"}), effect({"shape": {"kind": "bolt", "points": 5}}), effect(BOLT | {"life": -1}),
      effect(BOLT | {"lief": 1}), effect(BOLT | {"alpha": "1"}), effect({}), {"palettes": {"a": ["#fff"]}}]),
    ("effects", effect({"kind": "particles", "size": [1, 2], "rotate": [0, [[0, 0], [1, 9, "in"]], 0],
                        "children": BOLT}),
     [effect({"kind": "star", "forks": 1}), effect({"kind": "bolt", "forks": -1}), effect(BOLT | {"forks": 1}),
      effect(BOLT | {"alpha": [[0, 1, "fast"]]}), effect(BOLT | {"offset": [1, 2]}), effect(BOLT | {"children": {}})]),
    ("scene", {"ground": "grass", "sprites": {"sprite": "a", "at": [[0, 0], [1, 1, 1]], "facing": "ne"}},
     [{"tiem": 3}, {"time": 25}, {"lights": [{"colour": "#fff"}]}, {"sprites": [{"at": [0, 0]}]},
      {"sprites": {"sprite": "a", "at": [1]}}, {"camera": {"marks": "a"}}, {"background": "red"}]),
    ("town", {"sun": False, "structures": [HOUSE], "terrain": {"height": {"disc": [0, 0, 1], "rise": 1}}},
     [{"camera": {"pich": 30}}, {"sun": 1}, {"structures": [HOUSE | {"solids": {"shape": "ball", "size": [1, 1]}}]},
      {"terrain": {"height": {"raise": 1}}}, {"terrain": {"segments": [1.5, 1]}}]),
    ("world", {"erosion": {"stream_power": False, "talus_deg": 40}, "source": {"kind": "plates", "seed": 1}},
     [{"seed": 1}, {"erosion": {"talus": 40}}, {"vertices_per_side": "65"}, {"source": {"kind": "plate"}}]),
    ("sheet", {"fps": 12, "anchor": [1, 2], "glow": "#ffd27a", "with": ["a"], "plane": "ground"},
     [{"fsp": 12}, {"loop": "yes"}, {"anchor": [1]}, {"rows": 3}, {"mount": "foot"}]),
    ("character", {"model": "a.glb", "actions": {"idle": "Idle", "swing": {"impact": 0.3}}},
     [{}, {"model": "a.glb", "actions": {"swnig": "a"}}, {"model": "a.glb", "height": "tall"}]),
    ("pack", PACK | {"sway": [SWAY], "lighting": {"rainy": {"sun": [[0, 1]]}}},
     [{"pack": {"format": 1, "nmae": "a"}}, PACK | {"sway": [SWAY | {"wind": "1"}]}, PACK | {"sway": [{"wind": 1}]},
      PACK | {"sway": SWAY}, PACK | {"lighting": {"snu": 1}}, PACK | {"lighting": {"tint": 2}}])])
def test_a_schema_refuses_typos_and_wrong_values(name, right, wrongs):
    jsonschema.validate(right | {"$schema": "a"}, schema(name))
    validator = jsonschema.Draft7Validator(schema(name))
    assert [wrong for wrong in wrongs if validator.is_valid(wrong)] == []


def test_the_reader_takes_every_parameter_that_the_effects_schema_offers():
    cases = schema("effects")["$defs"]["effects.layers"]["properties"]["shape"]["anyOf"][1]["allOf"]
    layers = [{"shape": {key: field["default"] for key, field in case["then"]["properties"].items()
                         if field is not True and "default" in field}
               | {"kind": case["if"]["properties"]["kind"]["const"]}} for case in cases]
    Image.new("RGBA", (1, 1)).save("a.png")
    for shape in (layer["shape"] for layer in layers):
        shape |= {"sprite": {"picture": "a.png"}, "mesh": {"model": "anvil"}}.get(shape["kind"], {})
    Path("all.json").write_text(json.dumps({"effects": {"all": {"layers": layers}}}))
    assert report("check", "all.json")["problems"] == []


def test_a_file_may_name_its_schema():
    """Their names say nothing of their formats, so the key must not hide those either."""
    files = {"a.json": effect(BOLT), "b.json": {"ground": {"color": "#fff"}}, "c.json": {"vertices_per_side": 128},
             "d.json": {"traveller": {"route": [[0, 0]]}}, "e.vfx.json": {"fps": 12},
             "f.json": {"model": "fighter.glb"}}
    for name, content in files.items():
        Path(name).write_text(json.dumps({"$schema": "a"} | content))
    Path("fighter.glb").write_bytes((ROOT / "assets/characters/fighter.glb").read_bytes())
    Path("pack").mkdir()
    Path("pack/manifest.toml").write_text('"$schema" = "a"\n[pack]\nformat = 1\nid = "a.b"\nversion = "1.0.0"\n')
    assert report("check", *files, "pack")["problems"] == []


def test_every_problem_code_is_used():
    sources = "".join(path.read_text() for folder in ("formats", "jobs", "service")
                      for path in (ROOT / folder).rglob("*")
                      if path.suffix in (".cc", ".h") and path.name != "problem_codes.h")
    rows = re.findall(r"(?m)^\| (`.*?`) \|", (ROOT / "docs/problems.md").read_text())
    codes = {code for row in rows for code in re.findall("`(.*?)`", row)}
    assert "missing-file" in codes
    assert {code for code in codes if f'"{code}"' not in sources} == set()


@pytest.mark.parametrize("code, compiles", [("bad-value", True), ("bad-valu", False)])
def test_only_a_listed_code_compiles(code, compiles):
    source = f'#include "formats/problem_codes.h"\nkiln::ProblemCode code = "{code}";'
    result = subprocess.run(["c++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}", "-xc++", "-"], input=source, text=True,
                            capture_output=True)
    assert (result.returncode == 0, "AddThisCodeToTheTable" in result.stderr) == (compiles, not compiles)
