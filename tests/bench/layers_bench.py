"""Times one body with 20 items as layers against 20 whole bakes, and then adding one more item.

It reads the corpus in $KILN_SHARED. Exits 1 if a target is missed.
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measure import ROOT, seconds, spread

CHARACTERS = Path(os.environ.get("KILN_SHARED", ROOT.parent / "shared")) / "corpus/models/characters"
ITEMS = 20
MOST_OF_WHOLE = 0.25
MOST_OF_FIRST_RUN = 0.1
RUNS = 3
DEFAULTS = {"frames": 8, "clips": ["Idle", "Walking_A", "1H_Melee_Attack_Chop"], "hide": ["*Sword*", "*Shield"]}


def items(folder, count):
    """The corpus has seven weapons, so each is held at several sizes."""
    weapons = sorted(path.name for path in (folder / "weapons").glob("*.gltf"))
    return [{"model": f"weapons/{weapons[i % len(weapons)]}", "node": "handslot.r", "scale": 1 + i // len(weapons) / 20}
            for i in range(count)]


def bake(folder, sprites, run):
    (folder / "bake.json").write_text(json.dumps({"defaults": DEFAULTS, "sprites": sprites}))
    command = [ROOT / "build/bin/kiln", "bake", folder / "bake.json", "-o", folder / run / "out", "--cache-dir",
               folder / run / "cache", "--device", "software"]
    return seconds(command, os.environ | {"KILN_SERVER": ""})


def layered(folder, count):
    return [{"model": "Knight.glb", "layer": {f"item{i}": item for i, item in enumerate(items(folder, count))}}]


def main():
    if not CHARACTERS.is_dir():
        sys.exit(f"{CHARACTERS} does not exist; set KILN_SHARED")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(CHARACTERS / "weapons", folder / "weapons", copy_function=shutil.copyfile)
        (folder / "weapons").chmod(0o755)
        shutil.copyfile(CHARACTERS / "kaykit-adventurers/Knight.glb", folder / "Knight.glb")
        wholes = [{"name": f"knight{i}", "model": "Knight.glb", "attach": item}
                  for i, item in enumerate(items(folder, ITEMS))]
        whole = bake(folder, wholes, "whole")
        first, added = zip(*((bake(folder, layered(folder, ITEMS), f"run{run}"),
                              bake(folder, layered(folder, ITEMS + 1), f"run{run}")) for run in range(RUNS)))
    ratios = statistics.median(first) / whole, statistics.median(added) / statistics.median(first)
    print(f"{ITEMS} whole bakes: {whole:.1f} s")
    print(f"a body and {ITEMS} layers: {spread(first)}, ratio {ratios[0]:.3f} (target: {MOST_OF_WHOLE})")
    print(f"one more layer: {spread(added)}, ratio {ratios[1]:.3f} (target: {MOST_OF_FIRST_RUN})")
    return int(ratios[0] > MOST_OF_WHOLE or ratios[1] > MOST_OF_FIRST_RUN)


if __name__ == "__main__":
    sys.exit(main())
