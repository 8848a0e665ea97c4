"""Writes what is generated from the code: docs/shapes.md and its pictures, docs/problems.md, and schemas/.

With --check it writes nothing, and exits 1 if one is stale or missing. With --no-pictures it leaves the pictures.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from schemas import DESCRIBE, FORMATS, ROOT, Json, schema

PICTURES = ROOT / "docs/images/shapes"
FLIES = {"travel": [[0, 0], [1, 1]]}
PALETTES = {
    "cold": "crystal shard spikes tint", "earth": "rock slabs", "smoke": "puffs", "poison": "cloud",
    "water": "dome rain", "lightning": "bolt", "nature": "helix swirl", "holy": "pillar plates rays wings",
    "arcane": "sigil sphere spiral", "blood": "slash tether"}
# What a picture's layer has beside its shape, and how far through its life it is taken.
POSES: dict[str, tuple[Json, float]] = {
    "orb": (FLIES, 0.6), "shard": (FLIES, 0.6), "trail": (FLIES, 0.75), "rock": (FLIES | {"arc": 1}, 0.5),
    "streak": ({}, 0.75), "slabs": ({"forward": 1.5}, 0.4), "disc": ({"at": "target"}, 0.3),
    "star": ({"at": "target"}, 0.2), "slash": ({"at": "target"}, 0.3), "bolt": ({"at": "hop"}, 0.4),
    "pillar": ({"at": "target"}, 0.4), "flames": ({"at": "target"}, 0.4), "ribbon": (FLIES | {"arc": 0.6}, 0.8),
    "sprite": ({"at": "target"}, 0.3), "mesh": ({"forward": 1.5, "rotate": 80}, 0.4)}
# The parameters that a shape cannot do without. Its pictures are those of the example.
NEEDS: dict[str, Json] = {"sprite": {"picture": "burst.png", "columns": 4, "rows": 2, "tones": True},
                          "mesh": {"model": "anvil", "size": 1.5}}
# A second picture, of an option that changes the shape.
VARIANTS: dict[str, Json] = {
    "blaze": {"cone": True}, "cracks": {"line": True}, "crystal": {"block": True}, "dome": {"span": 160},
    "particles": {"stretch": 0.08, "speed": 7}, "rain": {"flakes": True}, "rock": {"count": 6},
    "sigil": {"upright": True}, "slabs": {"ring": True}, "slash": {"count": 3}, "sphere": {"dome": True, "bands": 2},
    "spikes": {"line": True, "rock": True}, "streak": {"arrow": True, "width": 0.1, "arc": 1}, "strip": {"jag": 0.7},
    "swirl": {"leaf": True}, "sprite": {"picture": "seal.png", "ground": True, "size": 2.5},
    "mesh": {"model": "icicle", "tones": True, "count": 6, "radius": 0.9}}
INTRODUCTION = """# Shapes

An [effect](effects.md) is made of [layers](effects.md#layers), and each layer draws one of the shapes on this page.
`{"shape": "bolt"}` is a whole layer, which draws a bolt with its default parameters. To set a parameter, name the shape
with `kind` and put the parameter beside it, as in `{"kind": "bolt", "forks": 0}`.

- Lengths are in **tiles**. A tile is one metre, so a human is 1.8 tiles tall.
- Angles are in **degrees**. A rate of turning gives its own unit.
- A **hop** is the line from one character to another. A layer follows one when its
  [`at`](effects.md#where-and-when) is `hop`, `fan` or `chain`.
- **`progress`** is a key of the layer that says how far the shape has swept, grown or fallen, from 0 to 1. It is a
  [curve](effects.md#the-file), so it can change over the layer's life. A shape that uses it says what it does.

A shape also sets the defaults of its layer's keys. Most shapes' sections end with "Its layer has", which lists the
defaults that differ from these:

| Key of the layer | Default, unless the shape lists another |
|---|---|
| `at` | `origin`, which is on the character that casts the effect |
| `height`, `reshape` | 0 |
| `life`, `emission`, `scale`, `flat_scale`, `alpha`, and `progress` if the shape uses it | 1 |
| `solid` | `false` |

`./dev reference` writes this page from the registry in `render/effects/shapes/`.
"""
# Each {N} stands for the rows of that section of formats/problem_codes.h.
PROBLEMS = """# Problems

A problem names a file, a place in it (a JSON pointer, a line or a byte), what is wrong and what to do. Its code rarely
changes between releases, and [the changelog](../CHANGELOG.md) lists the few codes that have changed or gone.

```
props/oak.gltf: /images/0/uri: error: "bark.png" was not found; put it where this file expects it [missing-file]
```

`./dev reference` writes this page from the table in `formats/problem_codes.h`.

## Errors in the input (exit status 1)

| Code | Meaning |
{0}

## Warnings

| Code | Meaning |
{1}

## Art packs

These codes come from checking, packing or surveying an [art pack](art-packs.md). An error in the first table means that
the whole pack is refused.

| Refuses the pack | Meaning |
{2}

Any error above for a file, model or picture drops its entry, and so do these. `kiln pack --skip-broken` gives them as
warnings.

| Drops an entry | Meaning |
{3}

| Advice | Meaning |
{4}

| From one command | Meaning |
{5}

## Failures of the machine (exit status 3)

| Code | Meaning |
{6}
"""


def examples(name: str) -> dict[str, Json]:
    """Returns the layers that show a shape, by the names of their pictures."""
    shape = {"kind": name} | NEEDS[name] if name in NEEDS else name
    plain = {} if name == "loop" else {name: {"shape": shape} | POSES.get(name, ({}, 0))[0]}
    return plain | ({f"{name}_2": {"shape": {"kind": name} | VARIANTS[name]}} if name in VARIANTS else {})


def parameter_row(name: str, parameter: Json) -> str:
    values = f"{parameter['minimum']} to {parameter['maximum']}" if "minimum" in parameter else ""
    if "items" in parameter:
        values += ", or `[least, greatest]`"
    default = json.dumps(parameter["default"]) if "default" in parameter else ""
    return f"| `{name}` | {default} | {values} | {parameter['description']} |"


def section(name: str, shape: Json) -> str:
    plain = {"at": "origin", "height": 0, "reshape": 0, "solid": False}
    if "`progress`" not in shape["summary"]:
        plain["progress"] = shape["layer"]["progress"]
    defaults = [f"`{key}` {json.dumps(value)}" for key, value in shape["layer"].items() if value != plain.get(key, 1)]
    layers = examples(name)
    parts = [f"## {name}", shape["summary"]]
    if layers:
        parts.append("\n".join([
            "| " + " | ".join(f"![{name}](images/shapes/{picture}.png)" for picture in layers) + " |",
            "|" + "---|" * len(layers), "| " + " | ".join(f"`{json.dumps(each)}`" for each in layers.values()) + " |"]))
    if shape["parameters"]:
        parts.append("\n".join(["| Parameter | Default | Range | Meaning |", "|---|---|---|---|",
                                *(parameter_row(*item) for item in shape["parameters"].items())]))
    return "\n\n".join([*parts, f"Its layer has {', '.join(defaults)}."] if layers and defaults else parts) + "\n"


def take_pictures(name: str, life: float) -> None:
    palette = next((each for each, names in PALETTES.items() if name in names.split()), "fire")
    for picture, layer in examples(name).items():
        with tempfile.TemporaryDirectory() as folder:
            file = Path(shutil.copytree(ROOT / "assets/examples/vfx", f"{folder}/vfx"), "effects.json")
            file.write_text(json.dumps({"effects": {"example": {"palette": palette, "layers": [layer]}}}))
            subprocess.run([ROOT / "build/bin/kiln", "vfx", "example", "--effects", file, "--server", "",
                            "--device", "software", "--size", "176x124", "--no-hud", "--fps", "120", "--impact", "0.4",
                            "--at", str(0.4 + life * POSES.get(name, ({}, 0.4))[1]),
                            "--record", PICTURES / f"{picture}.png"], check=True, capture_output=True)


def problems_page() -> str:
    tables: dict[int, str] = {}
    for table, codes, meaning in json.loads(subprocess.check_output([DESCRIBE, "problems"])):
        tables[table] = tables.get(table, "|---|---|") + f"\n| `{'`, `'.join(codes.split())}` | {meaning} |"
    return PROBLEMS.format(*(tables[table] for table in sorted(tables)))


def main() -> int:
    shapes: Json = json.loads(subprocess.check_output([DESCRIBE, "shapes"]))
    contents = " · ".join(f"[{name}](#{name})" for name in shapes) + "\n"
    texts = {ROOT / "docs/shapes.md": "\n".join([INTRODUCTION, contents, *(section(*item) for item in shapes.items())]),
             ROOT / "docs/problems.md": problems_page()}
    for name in FORMATS:
        texts[ROOT / f"schemas/{name}.schema.json"] = json.dumps(schema(name, shapes), indent=1) + "\n"
    if "--check" in sys.argv:
        stale = [path for path, text in texts.items() if not path.exists() or path.read_text() != text]
        stale += [path for name in shapes for picture in examples(name)
                  if not (path := PICTURES / f"{picture}.png").exists()]
        for path in stale:
            print(f"{path.relative_to(ROOT)} is stale; run ./dev reference")
        return 1 if stale else 0
    for path, text in texts.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    for name, shape in () if "--no-pictures" in sys.argv else shapes.items():
        take_pictures(name, shape["layer"]["life"])
    return 0


if __name__ == "__main__":
    sys.exit(main())
