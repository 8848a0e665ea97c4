"""Times `kiln bake` beside Blender on the same props, whole process against whole process, with no cache.

    bake_bench.py [FOLDER]

FOLDER holds the glTF props, by default those of the corpus. Exits 1 if a target is missed or the sprites disagree.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from measure import ROOT, peak_mib, seconds, spread

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "e2e"))
import sprite_check  # noqa: E402

TIMES_FASTER = 80
MEMORY_MIB = 500
RUNS = 5
# Cycles bends the smooth normals of this coarse mesh towards the viewer near its outline. Kiln keeps the file's.
KNOWN_DIFFERENCES = {("grass", "normal_degrees")}


def disagreements(ours, theirs):
    return {(sprite.name, name): value for sprite in ours.iterdir() if sprite.is_dir()
            for name, value in sprite_check.differences(sprite, theirs / sprite.name).items()
            if value > sprite_check.TOLERANCE[name]}


def main():
    corpus = Path(os.environ.get("KILN_SHARED", ROOT.parent / "shared")) / "corpus/models/props"
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else corpus
    models = sorted(path for path in folder.rglob("*") if path.suffix in (".gltf", ".glb"))
    if not models:
        sys.exit(f"{folder} has no glTF models; name a folder that has, or set KILN_SHARED")
    with tempfile.TemporaryDirectory() as scratch:
        def arguments(out):
            return [*models, "--frames", "8", "--fit", "2", "-o", f"{scratch}/{out}"]

        def kiln(out):
            return [ROOT / "build/bin/kiln", "bake", *arguments(out), "--no-cache", "--device", "software"]

        cold = os.environ | {"KILN_SERVER": "", "MESA_SHADER_CACHE_DISABLE": "true"}
        print(f"{len(models)} props, --frames 8 --fit 2, on {len(os.sched_getaffinity(0))} cores", flush=True)
        times = [seconds(kiln(run), cold) for run in range(RUNS)]
        print(f"kiln     {spread(times)}", flush=True)
        shared_once, summed = peak_mib(kiln("memory"), cold)
        print(f"memory   {shared_once:.0f} MiB over all processes, or {summed:.0f} counting shared libraries in each "
              f"(target: under {MEMORY_MIB})", flush=True)
        # Blender takes its Python from the first python3 on PATH.
        peer = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", HERE / "blender_bake.py", "--"]
        blender = seconds([*peer, *arguments("blender")], os.environ | {"PATH": "/usr/bin:" + os.environ["PATH"]})
        ratio = blender / statistics.median(times)
        print(f"blender  {blender:.1f} s\nratio    {ratio:.1f} times faster (target: {TIMES_FASTER})")
        differing = disagreements(Path(scratch, "0"), Path(scratch, "blender"))
    print(f"sprites  {len(models) - len({sprite for sprite, _ in differing})} of {len(models)} agree with Blender's")
    for key, value in differing.items():
        print(f"         {key[0]}: {key[1]} is {value:.3f}", "(known)" if key in KNOWN_DIFFERENCES else "")
    return int(ratio < TIMES_FASTER or summed >= MEMORY_MIB or not differing.keys() <= KNOWN_DIFFERENCES)


if __name__ == "__main__":
    sys.exit(main())
