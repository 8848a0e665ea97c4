"""Times `kiln scene` beside ffmpeg.

The scene is 200 of the village's sprites at night, under a moving camera and 8 lights that all cast shadows.
Exits 1 if a target is missed or the recording is not what was asked for.
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path

from encoder_race import KILN, LOCAL, race
from measure import ROOT, seconds

TIMES_SLOWER = 2
MEMORY_MIB = 700
STANDING = {"cottage": 2, "townhouse": 1, "tavern": 1, "tree": 12, "maple": 6, "pine": 12, "bush": 30, "barrel": 20,
            "crate": 20, "rocks": 20, "flowers": 32, "fence": 28, "campfire": 4}
WALKING = {"farmer": 4, "maid": 4, "guard": 4}


def scene():
    chance = random.Random(1)

    def in_view():
        across, down = chance.uniform(-10, 10), chance.uniform(-5, 6)
        return [down + across, down - across]

    def several(counts):
        return [{"sprite": name, "at": in_view()} for name, count in counts.items() for _ in range(count)]

    return {
        "time": 22, "ground": "grass", "camera": {"path": [[-1, 1], [1, -1]]},
        "sprites": several(STANDING) + [walker | {"clip": "walk", "circle": 2} for walker in several(WALKING)],
        "lights": [{"at": [*in_view(), 1.5], "flicker": 0.2, "glow": 0.3, "circle": 2 * (i % 2)} for i in range(8)]}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("scene.json").write_text(json.dumps(scene()))
        seconds([KILN, "bake", ROOT / "assets/village/bake.json", "-o", ".", "--no-cache"], LOCAL)
        ratio, memory, stats = race(["scene", "scene.json"])
    print(f"targets  {TIMES_SLOWER} times as long, and under {MEMORY_MIB} MiB")
    made = [stats[key] for key in ("sprites_placed", "lights", "frames_recorded")]
    return int(ratio > TIMES_SLOWER or memory >= MEMORY_MIB or made != [200, 8, 270])


if __name__ == "__main__":
    sys.exit(main())
