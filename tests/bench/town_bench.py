"""Times the example town's walk beside ffmpeg. Exits 1 if a target is missed."""

import os
import sys
import tempfile

from encoder_race import race
from measure import ROOT

TIMES_SLOWER = 3.5
MOST_MIB = 1024


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        ratio, mib, stats = race(["town", ROOT / "assets/town/town.json"], zoom=1, runs=3)
    print(f"target   {TIMES_SLOWER} times as long, under {MOST_MIB} MiB")
    return int(ratio > TIMES_SLOWER or mib >= MOST_MIB or stats["frames_recorded"] != 270)


if __name__ == "__main__":
    sys.exit(main())
