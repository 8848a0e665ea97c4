#!/usr/bin/env python3
"""Writes Kiln's library and catalogue into assets/effects. With --check it writes nothing, and exits 1 if stale."""

import json
import sys
from pathlib import Path

from library import armour, auras, blades, blunt, moves, ranged, reactions, spells, states, triggers
from library.family import Family

FOLDER = Path(__file__).resolve().parents[1] / "effects"
FAMILIES: list[Family] = [family for module in (blades, blunt, ranged, moves, armour, reactions, triggers, auras,
                                                spells, states) for family in module.FAMILIES]


def files() -> dict[Path, str]:
    """One effect or entry to a line, so that a change shows as one line."""
    start = '{\n"$schema": "../../schemas/effects.schema.json",\n'
    effects = [f"{json.dumps(key)}: {json.dumps(effect)}" for each in FAMILIES for key, effect in each.effects.items()]
    entries = [json.dumps(entry) for family in FAMILIES for entry in family.entries]
    return {FOLDER / "library.json": start + '"effects": {\n' + ",\n".join(effects) + "\n}}\n",
            FOLDER / "catalogue.json": start + '"catalogue": [\n' + ",\n".join(entries) + "\n]}\n"}


def main() -> int:
    stale = {path: text for path, text in files().items() if not path.exists() or path.read_text() != text}
    for path, text in stale.items():
        if "--check" in sys.argv:
            print(f"{path.name} is stale; run assets/generators/effects.py")
        else:
            path.write_text(text)
    return 1 if stale and "--check" in sys.argv else 0


if __name__ == "__main__":
    sys.exit(main())
