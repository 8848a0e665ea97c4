"""Times `kiln sheets` on 200 strips of 8 frames against oiiotool rewriting the same PNGs in one process.

Exits 1 if the target is missed.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from measure import ROOT, seconds, spread

STRIPS, FRAMES, SIDE = 200, 8, 64
RUNS = 5
TARGET = 3


def burst(seed):
    """A ragged ring that spreads, in five tones."""
    random = np.random.default_rng(seed)
    tones = np.uint8([[0, 0, 0, 0], *([*random.integers(0, 256, 3), 255] for _ in range(5))])
    y, x = np.mgrid[:SIDE, :SIDE] - SIDE / 2
    reach = np.hypot(x, y) * (1 + 0.2 * np.sin(random.integers(3, 9) * np.arctan2(y, x))) + random.random(x.shape)
    bands = np.hstack([(6 + 3 * frame - reach) // 2 for frame in range(FRAMES)]).astype(int)
    return tones[np.where((bands > 0) & (bands < 6), bands, 0)]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for folder in "strips", "peer":
            Path(folder).mkdir()
        names = [f"burst{number}.png" for number in range(STRIPS)]
        for number, name in enumerate(names):
            Image.fromarray(burst(number)).save(f"strips/{name}")
        peer = ["oiiotool", "--no-autopremult", *(word for name in names for word in
                                                  (f"strips/{name}", "-o", f"peer/{name}", "--pop"))]
        ours = [ROOT / "build/bin/kiln", "sheets", "strips", "--frames", str(FRAMES), "--no-cache", "--server", "",
                "-o"]
        peer_times, our_times = zip(*((seconds(peer, None), seconds([*ours, f"out{i}"], None)) for i in range(RUNS)))
        for number, name in enumerate(names):
            assert all(np.array_equal(Image.open(f"{folder}/{name}"), burst(number)) for folder in ("peer", "out0"))
    ratio = statistics.median(our_times) / statistics.median(peer_times)
    print(f"sheets   {STRIPS} strips take {spread(our_times)}, and oiiotool {spread(peer_times)}: "
          f"{ratio:.1f} times as long (target: {TARGET})")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
