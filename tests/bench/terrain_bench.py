"""Times `kiln terrain` beside scalar droplets as they are usually written, in alternate runs with no cache.

Exits 1 if a target is missed, a world does not drain like real land, or the instruction sets disagree.
With the argument `tiles`, it also builds a world of 32,641 vertices, which takes minutes and some gigabytes of disk.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from measure import ROOT, peak_mib, spread

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "e2e"))
import terrain_check  # noqa: E402

KILN = ROOT / "build/bin/kiln"
RUNS = 5
# By KILN_SIMD: the processor's flag for it, and how many times faster than the baseline's a step must be.
INSTRUCTION_SETS = {"avx512": ("avx512vl", 8), "avx2": ("avx2", 6), "sse4": ("sse4_2", None), "scalar": ("sse2", None)}
BASELINE_STEPS = 286e6
LEAST_STEPS = 250e6
WORLDS = {4081: {}, 7141: {"vertices_per_side": 7141, "quad_cm": 200},
          511: {"vertices_per_side": 511, "quad_cm": 2800}, 32641: {"vertices_per_side": 32641, "quad_cm": 100}}
MEMORY_MIB = {4081: 1024, 7141: 2560}
# Of a vertex at 7141 against one at 4081.
MOST_TIME_RATIO = 1.15
# Of a draft of 511 vertices against the build of 4081, and of 16 cores against one.
MOST_DRAFT_ERROR = 0.01
MOST_DRAFT_TIME = 0.1
LEAST_SPEEDUP = 9
TILE_MIB = 2048


class Bench:
    def __init__(self, scratch):
        self.scratch = scratch
        self.missed = []
        subprocess.run(["g++", "-O3", "-march=native", HERE / "droplets_baseline.cpp", "-o", scratch / "baseline"],
                       check=True)

    def expect(self, holds, what):
        print(what, "" if holds else "MISSED", flush=True)
        self.missed += [] if holds else [what]

    def baseline_ns(self):
        return float(subprocess.run([self.scratch / "baseline"], check=True, capture_output=True).stdout)

    def command(self, side):
        (self.scratch / "World.json").write_text(json.dumps(WORLDS[side]))
        out = self.scratch / "out"
        shutil.rmtree(out, ignore_errors=True)
        return [KILN, "terrain", self.scratch / "World.json", "-o", out, "--no-cache", "--server", ""]

    def run(self, side, instructions=""):
        command = self.command(side)
        start = time.perf_counter()
        result = subprocess.run([*command, "--json"], env=os.environ | {"KILN_SIMD": instructions}, check=True,
                                capture_output=True)
        return time.perf_counter() - start, json.loads(result.stdout)["stats"]

    def metres(self):
        return np.array(Image.open(self.scratch / "out/L_World_Height.png"), float) / 65535 * 2560 - 512

    def steps(self):
        flags = Path("/proc/cpuinfo").read_text().split()
        heightmaps = set()
        for name, (flag, target) in INSTRUCTION_SETS.items():
            if flag not in flags:
                print(f"{name:8} not on this processor")
                continue
            pairs = [(self.baseline_ns(), self.run(4081, name)[1]) for _ in range(RUNS if target else 1)]
            heightmaps.add((self.scratch / "out/L_World_Height.png").read_bytes())
            theirs = [ns for ns, _ in pairs]
            ours = [1e9 * stats["droplet_cpu_seconds"] / stats["droplet_steps"] for _, stats in pairs]
            ratio = statistics.median(theirs) / statistics.median(ours)
            self.expect(ratio >= (target or 0), f"{name:8} a step takes {spread(ours, 'ns')} against "
                        f"{spread(theirs, 'ns')}: {ratio:.1f} times faster (target: {target})")
        self.expect(len(heightmaps) == 1, "every instruction set gives the same heightmap")

    def whole_job(self):
        baseline, runs = zip(*[(self.baseline_ns() * BASELINE_STEPS / 1e9, self.run(4081)) for _ in range(RUNS)])
        times, stats = zip(*runs)
        share = statistics.median(times) / statistics.median(baseline)
        self.expect(share <= 1 / 5 and stats[0]["droplet_steps"] >= LEAST_STEPS,
                    f"4081     {stats[0]['droplet_steps'] / 1e6:.0f} million steps and all files in "
                    f"{spread(times, 's')}, against {spread(baseline, 's')}: {share:.3f} of it (target: a fifth)")
        print("        ", ", ".join(f"{name} {statistics.median(run[name] for run in stats):.2f}"
                                    for name in stats[0] if name.endswith("_seconds")))
        found = terrain_check.measure(self.metres(), 3.5)
        self.expect(all(low <= found[name] <= high for name, (low, high) in terrain_check.NATURAL.items()),
                    "         " + ", ".join(f"{name} {value:.2f}" for name, value in found.items()))
        large = [self.run(7141)[0] for _ in range(3)]
        ratio = statistics.median(large) / statistics.median(times) / (7141 / 4081) ** 2
        self.expect(ratio <= MOST_TIME_RATIO, f"7141     {spread(large, 's')}: {ratio:.2f} of 4081's time for a vertex")

    def draft(self):
        (short, small), (long, large) = [
            ([self.run(side)[0] for _ in range(RUNS)], self.metres()[::side // 510, ::side // 510])
            for side in (511, 4081)]
        error = np.sqrt(np.mean((small - large)[large > 0] ** 2)) / large.max()
        share = statistics.median(short) / statistics.median(long)
        self.expect(error <= MOST_DRAFT_ERROR and share <= MOST_DRAFT_TIME,
                    f"511      {spread(short, 's')}: {share:.3f} of 4081's time (target: {MOST_DRAFT_TIME}), and "
                    f"{error:.2%} of its relief apart (target: {MOST_DRAFT_ERROR:.0%})")

    def cores(self):
        threads = min(len(os.sched_getaffinity(0)), 16)
        table = subprocess.check_output([ROOT / "build/tests/terrain-stages", "1", str(threads)], text=True)
        one, many = map(float, re.findall(r" all (\S+)", table))
        self.expect(threads < 16 or one / many >= LEAST_SPEEDUP,
                    f"{table}{threads} cores are {one / many:.1f} times one (target for 16: {LEAST_SPEEDUP})")

    def tiles(self):
        """One job process runs the tasks in turn, so its peak is the largest task's."""
        start = time.perf_counter()
        _, mib = peak_mib([*self.command(32641), "--tiles", "8"], os.environ)
        self.expect(mib < TILE_MIB, f"32641    64 tiles in {time.perf_counter() - start:.0f} s and {mib:.0f} MiB "
                    f"(target: under {TILE_MIB})")

    def memory(self):
        for side, target in MEMORY_MIB.items():
            _, mib = peak_mib(self.command(side), os.environ)
            self.expect(mib < target, f"{side}     {mib:.0f} MiB over all processes (target: under {target})")


def main():
    print(f"terrain, on {len(os.sched_getaffinity(0))} cores; medians, with the range", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        bench.steps()
        bench.whole_job()
        bench.draft()
        bench.cores()
        bench.memory()
        if "tiles" in sys.argv:
            bench.tiles()
    return int(bool(bench.missed))


if __name__ == "__main__":
    sys.exit(main())
