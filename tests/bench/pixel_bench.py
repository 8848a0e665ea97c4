"""Times the pixel style against a smooth bake of the same models, whole process against whole process, with no cache.

It reads the corpus in $KILN_SHARED. Exits 1 if the target is missed.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from measure import ROOT, seconds, spread

MODELS = Path(os.environ.get("KILN_SHARED", ROOT.parent / "shared")) / "corpus/models"
MOST = 1.5
RUNS = 5


def main():
    if not MODELS.is_dir():
        sys.exit(f"{MODELS} does not exist; set KILN_SHARED")
    props = sorted(path for path in (MODELS / "props").rglob("*") if path.suffix in (".gltf", ".glb"))
    clips = [MODELS / "characters/kaykit-adventurers/Knight.glb", "--clip", "Idle", "--clip", "Walking_A"]
    missed = False
    for name, arguments in (f"{len(props)} props", props), ("two clips", clips):
        times = {"smooth": [], "pixel": []}
        for _ in range(RUNS):
            for style, taken in times.items():
                with tempfile.TemporaryDirectory() as out:
                    command = [ROOT / "build/bin/kiln", "bake", *arguments, "--frames", "8", "--fit", "2", "-o", out,
                               "--style", style, "--no-cache", "--device", "software"]
                    taken.append(seconds(command, os.environ | {"KILN_SERVER": ""}))
        ratio = statistics.median(times["pixel"]) / statistics.median(times["smooth"])
        print(f"{name}: smooth {spread(times['smooth'])}, pixel {spread(times['pixel'])}, "
              f"ratio {ratio:.2f} (target: {MOST})", flush=True)
        missed = missed or ratio > MOST
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
