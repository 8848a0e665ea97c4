"""Times `kiln scene` beside ffmpeg encoding its result again, whole process against whole process, with no cache.

The scene is 200 of the village's sprites at night, under a moving camera and 8 lights that all cast shadows.
Exits 1 if a target is missed or the recording is not what was asked for.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ROOT, peak_mib, seconds, spread

TIMES_SLOWER = 3
MEMORY_MIB = 700
RUNS = 5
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
    environment = os.environ | {"KILN_SERVER": ""}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("scene.json").write_text(json.dumps(scene()))
        program, flags = ROOT / "build/bin/kiln", ["--no-cache", "--device", "software"]
        seconds([program, "bake", ROOT / "assets/village/bake.json", "-o", ".", *flags], environment)
        kiln = [program, "scene", "scene.json", "--record", "scene.mp4", "--zoom", "3", *flags]
        peer = ["ffmpeg", "-y", "-i", "scene.mp4", "-c:v", "libx264", "-preset", "veryfast", "again.mp4"]
        stats = json.loads(subprocess.check_output([*kiln, "--json"], env=environment, stderr=subprocess.DEVNULL))
        made = [stats["stats"][key] for key in ("sprites_placed", "lights", "frames_recorded")]
        print("{} sprites, {} lights, {} frames of 1920x1080,".format(*made),
              f"on {len(os.sched_getaffinity(0))} cores", flush=True)
        ours, theirs = zip(*[(seconds(kiln, environment), seconds(peer, environment)) for _ in range(RUNS)])
        shared_once, summed = peak_mib(kiln, environment)
    ratio = statistics.median(ours) / statistics.median(theirs)
    print(f"kiln     {spread(ours)}\nffmpeg   {spread(theirs)}")
    print(f"ratio    {ratio:.2f} times as long (target: at most {TIMES_SLOWER})")
    print(f"memory   {shared_once:.0f} MiB over all processes, or {summed:.0f} counting shared libraries in each "
          f"(target: under {MEMORY_MIB})")
    return int(ratio > TIMES_SLOWER or summed >= MEMORY_MIB or made != [200, 8, 270])


if __name__ == "__main__":
    sys.exit(main())
