"""Times the gallery's busiest page beside ffmpeg. That is the one whose first seconds take longest to draw.

Exits 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile

from encoder_race import KILN, LOCAL, race
from measure import seconds

TIMES_SLOWER = 1.5
MEMORY_MIB = 800


def busiest_page():
    keys = subprocess.check_output([KILN, "gallery", "all", "--list"]).split()
    quick = ["--record", "quick.mp4", "--seconds", "2.5", "--zoom", "1", "--quality", "draft", "--no-cache", "--device",
             "software"]
    return max((f"page:{first // 9 + 1}" for first in range(0, len(keys), 9)),
               key=lambda page: seconds([KILN, "gallery", page, *quick], LOCAL))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        ratio, memory, stats = race(["gallery", *(sys.argv[1:] or [busiest_page()])])
    print(f"targets  {TIMES_SLOWER} times as long, and under {MEMORY_MIB} MiB")
    return int(ratio > TIMES_SLOWER or memory >= MEMORY_MIB or [stats["effects"], stats["frames_recorded"]] != [9, 270])


if __name__ == "__main__":
    sys.exit(main())
