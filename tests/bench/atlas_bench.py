"""Times `kiln atlas` on 10,000 frames, against Pillow reading and writing their pictures on every core.

Exits 1 if it takes over twice as long, or if the frames fill under nine tenths of the pages.
"""

import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from multiprocessing import Pool
from pathlib import Path

from PIL import Image

from measure import ROOT, seconds, spread

KILN = ROOT / "build/bin/kiln"
ENVIRONMENT = os.environ | {"KILN_SERVER": ""}
FRAMES = 10_000
MOST_OF_COPYING = 2
LEAST_FILL = 0.9
RUNS = 3
MAPS = "albedo", "normal", "material", "emissive", "height", "height_back"


def bake_crowd(folder):
    """Each size of the character has frames of its own, so that few are stored once for several."""
    sprites = [{"name": f"fighter{i}", "model": "fighter.glb", "scale": 0.8 + i / 80} for i in range(32)]
    defaults = {"frames": 8, "clips": ["idle", "run", "swing"], "fps": 16}
    (folder / "fighter.glb").write_bytes((ROOT / "assets/characters/fighter.glb").read_bytes())
    (folder / "bake.json").write_text(json.dumps({"defaults": defaults, "sprites": sprites}))
    seconds([KILN, "bake", folder / "bake.json", "-o", folder / "sprites", "--no-cache"], ENVIRONMENT)


def copy(path):
    Image.open(path).save(io.BytesIO(), "PNG", compress_level=1)


def copying(folder):
    start = time.perf_counter()
    with Pool() as pool:
        pool.map(copy, [path for path in (folder / "sprites").glob("*/clips/*/*/*.png") if path.stem in MAPS])
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bake_crowd(folder)
        command = [KILN, "atlas", folder / "sprites", "--no-cache", "--json", "-o"]
        stats = json.loads(subprocess.check_output([*command, folder / "warm"], env=ENVIRONMENT))["stats"]
        if stats["frames"] < FRAMES:
            sys.exit(f"there are only {stats['frames']} frames")
        ours, theirs = zip(*((seconds([*command, folder / f"run{run}"], ENVIRONMENT), copying(folder))
                             for run in range(RUNS)))
    ratio = statistics.median(ours) / statistics.median(theirs)
    print(f"{stats['frames']} frames, {stats['stored_frames']} stored, fill {stats['fill']:.3f} (target: {LEAST_FILL})")
    print(f"kiln atlas: {spread(ours)}; Pillow: {spread(theirs)}; ratio {ratio:.2f} (target: {MOST_OF_COPYING})")
    return int(ratio > MOST_OF_COPYING or stats["fill"] < LEAST_FILL)


if __name__ == "__main__":
    sys.exit(main())
