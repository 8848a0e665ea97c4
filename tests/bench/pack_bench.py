"""Reports how fast `kiln pack` compresses, on one core and on all, and its memory for a small and a large pack.

It reads the corpus in $KILN_SHARED. Exits 1 if memory grows with the pack.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from measure import ROOT, peak_mib, seconds

GROUND = Path(os.environ.get("KILN_SHARED", ROOT.parent / "shared")) / "corpus/paintings/ground-pbr"
RUNS = 3
MAPS = {"base_color": "Color", "normal": "Normal", "height": "Displacement", "roughness": "Roughness"}


def write_pack(folder, grounds):
    """Of ground 2,048 texels a side."""
    manifest = "[pack]\nformat = 1\n"
    for number in range(grounds):
        name = ("Ground037", "Rock023")[number % 2]
        manifest += f'[[terrain]]\nground = {number}\nsize = 4\nauthor = "a"\ntool = "t"\nlicense = "CC0-1.0"\n'
        for key, suffix in MAPS.items():
            tile = np.array(Image.open(GROUND / name / f"{name}_{suffix}.png").convert("RGB"))
            Image.fromarray(np.roll(np.tile(tile, (4, 4, 1)), number, 0)).save(folder / f"{number}{key}.png")
            manifest += f'{key} = "{number}{key}.png"\n'
    (folder / "manifest.toml").write_text(manifest)
    return [ROOT / "build/bin/kiln", "pack", folder, "--out", folder / "out.dat", "--no-cache", "--server", ""]


def main():
    if not GROUND.is_dir():
        sys.exit(f"{GROUND} does not exist; set KILN_SHARED")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        command = write_pack(Path(small), 4)
        texels = json.loads(subprocess.run([*command, "--json"], check=True,
                                           capture_output=True).stdout)["stats"]["texels"]
        for threads in 1, len(os.sched_getaffinity(0)):
            taken = statistics.median(seconds([*command, "--threads", str(threads)], None) for _ in range(RUNS))
            print(f"pack     {texels / 1e6:.0f} million texels take {taken:.2f} s on {threads} of the cores: "
                  f"{texels / 1e6 / taken:.1f} million a second, for the whole job")
        few, many = (peak_mib([*each], None)[0] for each in (command, write_pack(Path(large), 16)))
    print(f"         4 grounds need {few:.0f} MiB, and 16 need {many:.0f} MiB")
    return int(many > 1.25 * few)


if __name__ == "__main__":
    sys.exit(main())
