"""Times `kiln diff` beside odiff from npm, whole process against whole process. Exits 1 if it is the slower."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from measure import ROOT, spread

PEER = ROOT / "build/peers"
RUNS = 5
# How many pairs, and their size.
CASES = [(1, (3840, 2160)), (1, (1920, 1080)), (20, (1920, 1080)), (200, (640, 360))]


def write_pairs(count, size):
    """Views of the painted town. Each capture has a patch that is darker."""
    picture = np.array(Image.open(ROOT / "docs/images/town.jpg").convert("RGBA").resize(size, Image.LANCZOS))
    for side in "accepted", "captured":
        Path(side).mkdir()
    for number in range(count):
        view = np.roll(picture, 7 * number, 1)
        Image.fromarray(view).save(f"accepted/{number}x.png", compress_level=2)
        view[100:200, 100:300, :3] //= 2
        Image.fromarray(view).save(f"captured/{number}x.png", compress_level=2)


def seconds_to_differ(commands, status):
    start = time.perf_counter()
    for command in commands:
        assert subprocess.run(command, capture_output=True).returncode == status
    return time.perf_counter() - start


def race(odiff, count, with_pictures):
    """odiff takes one pair at a time."""
    ours, theirs = [], []
    for run in range(RUNS):
        ours.append(seconds_to_differ([[ROOT / "build/bin/kiln", "diff", "accepted", "captured", "--no-cache",
                                        "--server", "", *(["-o", f"report{run}"] if with_pictures else [])]], 1))
        theirs.append(seconds_to_differ([[odiff, f"accepted/{number}x.png", f"captured/{number}x.png",
                                          *([f"{number}x.png"] if with_pictures else []), "--threshold", "0"]
                                         for number in range(count)], 22))
    ratio = statistics.median(theirs) / statistics.median(ours)
    print(f"  {'with pictures' if with_pictures else 'the verdict':14} kiln {spread(ours)}, odiff {spread(theirs)}: "
          f"{ratio:.2f} times as fast (target: 1)", flush=True)
    return ratio


def main():
    subprocess.run(["npm", "install", "--silent", "--prefix", PEER, "odiff-bin@4.5.0"], check=True)
    # The program itself, without the Node script that starts it.
    odiff = next(PEER.glob("node_modules/@odiff/*/odiff"))
    ratios = []
    for count, size in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            write_pairs(count, size)
            print(f"{count} of {size[0]}x{size[1]}")
            ratios += [race(odiff, count, with_pictures) for with_pictures in (False, True)]
    return int(min(ratios) < 1)


if __name__ == "__main__":
    sys.exit(main())
