"""Runs every job kind at a usual size and at ten times that, to show what grows faster than the work.

    scale_bench.py [NAME...]

Exits 1 if ten times the work takes over twelve times the time or the memory.
"""

import json
import math
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from encoder_race import KILN, LOCAL
from measure import ROOT, peak_mib
from PIL import Image

MOST_GROWTH = 12
SAMPLES = ROOT / "tests/releases/0.1/inputs"


def write_pictures(folder, count, size, seed=0):
    """Each is smooth, and unlike the others."""
    Path(folder).mkdir()
    random = np.random.default_rng(seed)
    for i in range(count):
        Image.fromarray(random.integers(0, 256, (8, 8, 3), np.uint8)).resize(size).save(
            f"{folder}/p{i}x.png", compress_level=1)


def write_models(count):
    """Each has bytes of its own, or one task would stand for them all."""
    model = json.loads(Path("models/post.gltf").read_text())
    for i in range(count):
        Path(f"models/m{i}.gltf").write_text(json.dumps(model | {"extras": {"number": i}}))
    return sorted(Path("models").glob("m*.gltf"))


def edit(file, **keys):
    Path(file).write_text(json.dumps(json.loads(Path(file).read_text()) | keys))
    return file


def grid(count, step):
    side = math.ceil(math.sqrt(count))
    return [[step * (i % side - side / 2), step * (i // side - side / 2)] for i in range(count)]


def bake_triangles(count):
    side = round(math.sqrt(count / 2)) + 1
    lines = [f"v {x / side:.5f} {0.2 + 0.1 * math.sin(9 * x / side) * math.sin(9 * z / side):.5f} {z / side:.5f}"
             for z in range(side) for x in range(side)]
    lines += [f"f {i} {i + side} {i + side + 1} {i + 1}" for i in range(1, side * (side - 1)) if i % side]
    Path("hills.obj").write_text("\n".join(lines))
    return ["bake", "hills.obj", "--frames", 8, "--fit", 2, "-o", "out"]


def diff(count):
    write_pictures("a", count, (256, 256))
    write_pictures("b", count, (256, 256), seed=1)
    return ["diff", "a", "b", "--update", "-o", "out"]


def key(megapixels):
    side = round(1000 * math.sqrt(megapixels))
    y, x = np.mgrid[-1:1:side * 1j, -1:1:side * 1j]
    inside = (np.hypot(x, y) < 0.7 + 0.1 * np.sin(40 * np.arctan2(y, x)))[..., None]
    Image.fromarray(np.where(inside, (60, 130, 50), (255, 0, 255)).astype(np.uint8)).save("bush.png")
    return ["key", "bush.png", "-o", "out"]


def pack(count):
    write_pictures("pack/more", count, (256, 256))
    with open("pack/manifest.toml", "a") as manifest:
        for i in range(count):
            manifest.write(f'[[material]]\ntexture = "0x{0x05002000 + i:08X}"\nbase_color = "more/p{i}x.png"\n'
                           'author = "The Kiln project"\ntool = "Python"\nlicense = "Apache-2.0"\n')
    return ["pack", "pack", "-o", "out.dat"]


def scene(count):
    edit("scene.json", sprites=[{"sprite": "torch", "at": grid(count, 1)}],
         lights=[{"at": [*place, 2]} for place in grid(count // 100, 10)])
    return ["scene", "scene.json", "--record", "out.mp4", "--zoom", 1, "--seconds", 1]


def sheets(count):
    write_pictures("strips", count, (256, 32))
    return ["sheets", "strips", "-o", "out"]


def terrain(millions):
    Path("World.json").write_text(json.dumps({"vertices_per_side": round(1000 * math.sqrt(millions))}))
    return ["terrain", "World.json", "-o", "out"]


def town(count):
    hut = json.loads(Path("town/town.json").read_text())["structures"][0]
    places = grid(count, 6)
    edit("town/town.json", terrain={"size": [2 * abs(places[0][0]) + 20] * 2}, walkable=[], obstacles=[],
         structures=[hut | {"name": f"hut{i}", "at": [x + 3, z + 4]} for i, (x, z) in enumerate(places)],
         props=[{"painting": "bush.webp", "height": 1, "at": [[x, z + 4] for x, z in places]}])
    return ["town", "town/town.json", "--record", "out.mp4", "--size", "640x360", "--seconds", 1]


# The usual amount, what it counts, and what makes the inputs and gives the command.
WORK = {
    "bake": (30, "models", lambda count: ["bake", *write_models(count), "--frames", 8, "-o", "out"]),
    "bake-mesh": (100_000, "triangles", bake_triangles),
    "check": (1000, "models", lambda count: write_models(count) and ["check", "models"]),
    "diff": (100, "pictures", diff),
    "gallery": (3, "seconds",
                lambda count: ["gallery", "page:5", "--record", "out.mp4", "--zoom", 1, "--seconds", count]),
    "key": (2, "megapixels", key),
    "pack": (20, "materials", pack),
    "scene": (2000, "sprites", scene),
    "sheets": (200, "strips", sheets),
    "survey": (100, "models", lambda count: write_models(count) and ["survey", "models", "-o", "out"]),
    "terrain": (4, "million vertices", terrain),
    "town": (100, "houses", town),
    "vfx": (9, "seconds",
            lambda count: ["vfx", "react_freeze", "--record", "out.mp4", "--zoom", 1, "--seconds", count]),
    "views": (16, "views", lambda count: ["views", ROOT / "assets/models/tree.glb", "--views", count, "-o", "out"]),
}


def cost(make, amount):
    """Seconds and MiB."""
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(shutil.copytree(SAMPLES, f"{scratch}/inputs"))
        command = [KILN, *map(str, make(amount)), "--no-cache", "--device", "software"]
        start = time.perf_counter()
        _, memory = peak_mib(command, LOCAL, interval=0.05)
        return time.perf_counter() - start, memory


def main():
    worst = 0
    for name in sys.argv[1:] or WORK:
        amount, unit, make = WORK[name]
        (seconds, mib), (more_seconds, more_mib) = cost(make, amount), cost(make, 10 * amount)
        print(f"{name:10} {f'{amount:,} {unit}':20} {seconds:5.1f} s {mib:5.0f} MiB; ten times as many: "
              f"{more_seconds:5.1f} s {more_mib:5.0f} MiB, "
              f"or {more_seconds / seconds:4.1f} and {more_mib / mib:.1f} times", flush=True)
        worst = max(worst, more_seconds / seconds, more_mib / mib)
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
