"""Runs every job kind and feature at a usual size and at ten times that, to show what grows faster than the work.

    scale_bench.py [NAME...]

Exits 1 if ten times the work takes over twelve times the time or the memory.
"""

import os
import shutil
import sys
import tempfile
import time

from encoder_race import KILN, LOCAL
from measure import ROOT, peak_mib

sys.path.append(str(ROOT / "tests/e2e"))
import scale_assets  # noqa: E402
import scale_scenes  # noqa: E402

MOST_GROWTH = 12
SAMPLES = ROOT / "tests/releases/0.1/inputs"

# Each row has the usual amount, what it counts, and a function of an amount. That function writes the inputs into the
# working folder, which is a copy of SAMPLES, and returns Kiln's arguments.
WORK = scale_assets.WORK | scale_scenes.WORK


def cost(make, amount):
    """Returns the seconds and the MiB that one run takes."""
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(shutil.copytree(SAMPLES, f"{scratch}/inputs"))
        command = [KILN, *map(str, make(amount)), "--no-cache", "--device", "software"]
        start = time.perf_counter()
        _, memory = peak_mib(command, LOCAL, interval=0.05)
        return time.perf_counter() - start, memory


def main():
    worst = 0
    for name in sys.argv[1:] or sorted(WORK):
        amount, unit, make = WORK[name]
        (seconds, mib), (more_seconds, more_mib) = cost(make, amount), cost(make, 10 * amount)
        print(f"{name:15} {f'{amount:,} {unit}':21} {seconds:5.1f} s {mib:5.0f} MiB; ten times as many: "
              f"{more_seconds:5.1f} s {more_mib:5.0f} MiB, "
              f"or {more_seconds / seconds:4.1f} and {more_mib / mib:.1f} times", flush=True)
        worst = max(worst, more_seconds / seconds, more_mib / mib)
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
