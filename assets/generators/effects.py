#!/usr/bin/env python3
"""Writes Kiln's library, catalogue and models into assets/effects. With --check it only exits 1 if one is stale."""

import json
import sys
from pathlib import Path

from effect_models import MODELS
from glb import Part, glb
from library import armour, auras, blades, blunt, moves, ranged, reactions, spells, states, triggers
from library.family import Family

FOLDER = Path(__file__).resolve().parents[1] / "effects"
FAMILIES: list[Family] = [family for module in (blades, blunt, ranged, moves, armour, reactions, triggers, auras,
                                                spells, states) for family in module.FAMILIES]


def files() -> dict[Path, bytes]:
    """One effect or entry to a line, so that a change shows as one line."""
    start = '{\n"$schema": "../../schemas/effects.schema.json",\n'
    effects = [f"{json.dumps(key)}: {json.dumps(effect)}" for each in FAMILIES for key, effect in each.effects.items()]
    entries = [json.dumps(entry) for family in FAMILIES for entry in family.entries]
    texts = {"library.json": start + '"effects": {\n' + ",\n".join(effects) + "\n}}\n",
             "catalogue.json": start + '"catalogue": [\n' + ",\n".join(entries) + "\n]}\n"}
    return {FOLDER / name: text.encode() for name, text in texts.items()} | {
        FOLDER / f"{model.__name__}.glb": glb([Part(model.__name__, model())]) for model in MODELS}


def main() -> int:
    stale = {path: data for path, data in files().items() if not path.exists() or path.read_bytes() != data}
    for path, data in stale.items():
        if "--check" in sys.argv:
            print(f"{path.name} is stale; run assets/generators/effects.py")
        else:
            path.write_bytes(data)
    return 1 if stale and "--check" in sys.argv else 0


if __name__ == "__main__":
    sys.exit(main())
