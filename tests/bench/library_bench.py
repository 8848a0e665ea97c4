"""Times an animation against a still of the same model, and a rerun of a large library against its first run.

It reads the corpus in $KILN_SHARED. Exits 1 if a target is missed.
"""

import itertools
import json
import os
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODELS = Path(os.environ.get("KILN_SHARED", ROOT.parent / "shared")) / "corpus/models"
RUNS = 3
PROPS = 300
RERUN_SHARE = 0.1


def bake(*arguments):
    start = time.perf_counter()
    result = subprocess.run([ROOT / "build/bin/kiln", "bake", *map(str, arguments), "--server", "", "--json",
                             "--device", "software"], check=True, capture_output=True)
    return time.perf_counter() - start, json.loads(result.stdout)["stats"]


def animation(scratch):
    """Both are the cost of one more, so that starting a process counts in neither."""
    copies = [shutil.copyfile(MODELS / "characters/kaykit-adventurers/Knight.glb", scratch / f"{i}.glb")
              for i in range(9)]
    common = ["--frames", 8, "--no-cache", "--threads", 1, "-o", scratch / "out"]
    stills, steps = [], []
    for _ in range(RUNS):
        one, _ = bake(copies[0], *common)
        stills.append((bake(*copies, *common)[0] - one) / (len(copies) - 1))
        seconds, stats = bake(copies[0], "--clip", "Walking_?", "--clip", "Running_?", *common)
        steps.append((seconds - one) / (stats["sprites"] - 1))
    still, step = statistics.median(stills), statistics.median(steps)
    print(f"clips    a step takes {1000 * step:.0f} ms and a still {1000 * still:.0f} ms: "
          f"{step / still:.2f} of it (target: 1)", flush=True)
    return step <= still


def mark(path, number):
    """Changes a .glb's bytes but not its look, with a chunk that readers skip."""
    data = path.read_bytes() + struct.pack("<I4sI", 4, b"MARK", number)
    path.write_bytes(data[:8] + struct.pack("<I", len(data)) + data[12:])


def library(scratch):
    props = Path(shutil.copytree(MODELS / "props", scratch / "props", copy_function=shutil.copyfile))
    for folder in props, *props.rglob("*"):
        folder.chmod(0o755)
    originals = sorted([*props.rglob("*.glb"), *props.rglob("*.gltf")])
    copies = [shutil.copyfile(model, model.with_name(f"prop{number}{model.suffix}"))
              for number, model in zip(range(PROPS), itertools.cycle(originals))]
    manifest = scratch / "bake.json"
    manifest.write_text(json.dumps({"defaults": {"frames": 8, "fit": 2}, "sprites": [{"model": "props/**/prop*"}]}))
    arguments = [manifest, "--cache-dir", scratch / "cache", "-o", scratch / "sprites"]
    first, stats = bake(*arguments)
    assert stats["sprites"] == PROPS and stats["tasks_cached"] == 0
    reruns = []
    for number, model in enumerate([copy for copy in copies if copy.suffix == ".glb"][:2 * RUNS - 1]):
        # Another model's bytes, so that the contact sheet changes too.
        shutil.copyfile(MODELS / "khronos/BoxVertexColors/glTF-Binary/BoxVertexColors.glb", model)
        mark(model, number)
        seconds, stats = bake(*arguments)
        assert stats["tasks"] - stats["tasks_cached"] == 2
        reruns.append(seconds)
    share = statistics.median(reruns) / first
    print(f"library  {PROPS} props take {first:.1f} s, and {statistics.median(reruns):.2f} s ({min(reruns):.2f} to "
          f"{max(reruns):.2f}) after one has changed: {share:.3f} of it (target: {RERUN_SHARE})")
    return share <= RERUN_SHARE


def main():
    if not MODELS.is_dir():
        sys.exit(f"{MODELS} does not exist; set KILN_SHARED")
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        return int(not all([animation(Path(first)), library(Path(second))]))


if __name__ == "__main__":
    sys.exit(main())
