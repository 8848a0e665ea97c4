"""Times `kiln vfx` beside ffmpeg, on the prototype with most characters and lights, and the one with most layers.

    vfx_bench.py [KEY...]

Exits 1 if the target is missed.
"""

import os
import sys
import tempfile

from encoder_race import race

TIMES_SLOWER = 2.5


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        results = [race(["vfx", key]) for key in sys.argv[1:] or ["react_electrocute", "react_freeze"]]
    print(f"target   {TIMES_SLOWER} times as long")
    return int(any(ratio > TIMES_SLOWER or stats["frames_recorded"] != 270 for ratio, _, stats in results))


if __name__ == "__main__":
    sys.exit(main())
