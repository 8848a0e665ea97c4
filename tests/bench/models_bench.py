"""Times Kiln's FBX and OBJ readers against Assimp, on the corpus in $KILN_SHARED. Exits 1 if they are slower.

Both read each file from memory on one thread, with all of its clips and none of its pictures.
"""

import ctypes
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from measure import ROOT, spread

CORPUS = Path(os.environ.get("KILN_SHARED", ROOT.parent / "shared")) / "corpus"
RUNS = 5
PASSES = 10
# Triangulate, ValidateDataStructure and LimitBoneWeights: the least that gives something safe to draw.
STEPS = 0x8 | 0x400 | 0x200


def assimp_seconds(files):
    assimp = ctypes.CDLL("libassimp.so.5")
    assimp.aiImportFileFromMemory.restype = ctypes.c_void_p
    contents = [(file.read_bytes(), file.suffix[1:].encode()) for file in files]
    start = time.perf_counter()
    for content, extension in contents * PASSES:
        scene = assimp.aiImportFileFromMemory(content, len(content), STEPS, extension)
        assert scene, "Assimp refused a file"
        assimp.aiReleaseImport(ctypes.c_void_p(scene))
    return time.perf_counter() - start


def kiln_seconds(files):
    command = [ROOT / "build/tests/read-models", str(PASSES), *files]
    return float(subprocess.run(command, check=True, capture_output=True).stdout)


def main():
    if not CORPUS.is_dir():
        sys.exit(f"{CORPUS} does not exist; set KILN_SHARED")
    missed = False
    for extension in "fbx", "obj":
        files = sorted(CORPUS.rglob(f"*.{extension}"))
        own, peer = zip(*((kiln_seconds(files), assimp_seconds(files)) for _ in range(RUNS)))
        ratio = statistics.median(peer) / statistics.median(own)
        print(f"models   {len(files)} .{extension} files, {PASSES} times over, take {spread(own)}, and Assimp "
              f"{spread(peer)}: {ratio:.1f} times faster (target: 1)")
        missed = missed or ratio < 1
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
