"""Times the BC7 encoder beside that of release 0.1, which fitted every mode, and which it builds from git's history.

It reads the corpus in $KILN_SHARED. Exits 1 if the target is missed.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import ROOT
from pack_bench import GROUND
from PIL import Image

RELEASE = "ddcf89f"
TIMES_FASTER = 3
RUNS = 5
SIDE = 1024


def build_release(folder):
    """With the options of that release's own build."""
    sources = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "base", "render"])
    subprocess.run(["tar", "-x", "-C", folder], input=sources, check=True)
    (folder / "image").mkdir()
    (folder / "image/block_codec.h").write_text('#include "render/texture/block_codec.h"\n')
    encoder = [f"render/texture/{name}.cc" for name in ("bc7_block", "block_codec", "block_kernel")]
    flags = ["-std=c++20", "-O3", "-DNDEBUG", "-ffp-contract=off", "-I."]
    subprocess.run(["c++", *flags, ROOT / "tests/bench/bc7_rate.cc", "base/memory.cc", "base/parallel.cc", *encoder,
                    "-lhwy", "-ltbb", "-o", "bc7-rate"], cwd=folder, check=True)
    return folder / "bc7-rate"


def texels_of(ground):
    """Its colour, with its height in alpha, as a pack stores it."""
    color, height = (Image.open(ground / f"{ground.name}_{name}.png") for name in ("Color", "Displacement"))
    tile = np.dstack([color.convert("RGB"), height.convert("L")])
    return np.tile(tile, (SIDE // tile.shape[0], SIDE // tile.shape[1], 1)).tobytes()


def rate_of(program, pictures):
    """In millions of texels a second."""
    seconds = sum(float(subprocess.check_output([program, str(SIDE)], input=picture)) for picture in pictures)
    return len(pictures) * SIDE * SIDE / 1e6 / seconds


def main():
    if not GROUND.is_dir():
        sys.exit(f"{GROUND} does not exist; set KILN_SHARED")
    pictures = [texels_of(ground) for ground in sorted(GROUND.iterdir()) if ground.is_dir()]
    with tempfile.TemporaryDirectory() as scratch:
        programs = ROOT / "build/tests/bc7-rate", build_release(Path(scratch))
        rates = [[rate_of(program, pictures) for program in programs] for _ in range(RUNS)]
    ours, theirs = map(statistics.median, zip(*rates))
    print(f"bc7      {ours:.1f} million texels a second on one core, against {theirs:.1f}")
    print(f"ratio    {ours / theirs:.2f} times as fast (target: {TIMES_FASTER})")
    return int(ours / theirs < TIMES_FASTER)


if __name__ == "__main__":
    sys.exit(main())
