#!/usr/bin/env python3
"""Writes the models and pictures of the example art pack: art_pack.py [FOLDER], by default into assets/meadow.

The manifest is written by hand, and the oak's far level by
`kiln views assets/meadow/oak/lod0.gltf -o assets/meadow/oak --size 128`.
"""

import json
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from glb import Json, Part, Texel, Writer, png
from models import GREENS, leaf_spray, tree
from props import blade, boulder
from shapes import UP, Vec, around, ball, box, color, lathe, mix, moved, tube

SIDE = 128
# From a place in the picture, which repeats every 1, to a height from 0 to 1 and an sRGB colour from 0 to 255.
Painter = Callable[[float, float], tuple[float, Vec]]


class LooseWriter(Writer):
    """The client takes no embedded data. The one picture that these models have lies beside them."""

    def image(self, picture: bytes) -> Json:
        return {"uri": "leaves.png"}


def write_level(path: Path, parts: Sequence[Part], scale: float) -> None:
    writer = LooseWriter(skinned=False)
    nodes = [writer.node(replace(part, vanishes=False,
                                 vertices=[replace(v, position=v.position * scale) for v in part.vertices]))
             for part in parts]
    writer.add("scenes", {"nodes": nodes})
    writer.add("buffers", {"uri": f"{path.stem}.bin", "byteLength": len(writer.binary)})
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(writer.json, separators=(",", ":")) + "\n")
    path.with_suffix(".bin").write_bytes(writer.binary)


def write_oak(folder: Path) -> None:
    trunk, shade, leaves = tree()
    write_level(folder / "lod0.gltf", [trunk, shade, leaves], 3)
    # One card in four, each twice as wide.
    cards = [leaves.vertices[at:at + 6] for at in range(0, len(leaves.vertices), 24)]
    middles = [sum((v.position for v in card), Vec(0, 0, 0)) * (1 / 6) for card in cards]
    sparse = [replace(v, position=middle + (v.position - middle) * 1.9)
              for card, middle in zip(cards, middles) for v in card]
    stem = Part("trunk", tube([(Vec(0, 0, 0), 0.24), (UP * 0.4, 0.15), (UP * 2, 0.11)], color("#6a4a30"), 5))
    heart = Part("leaf_shade", ball(UP * 2.35, 0.85, color(GREENS[0]), 0.8))
    write_level(folder / "lod1.gltf", [stem, heart, replace(leaves, vertices=sparse)], 3)
    mass = lathe([(0.6, 1.6), (1.15, 2.1), (0.8, 2.9), (0.15, 3.35)], color(GREENS[2]), 6)
    write_level(folder / "shadow.gltf", [stem, Part("crown", mass)], 3)
    (folder / "leaves.png").write_bytes(png(32, leaf_spray))


def write_boulders(folder: Path) -> None:
    random = Random(49)
    stones = [boulder(foot, size, random) for foot, size in
              ((Vec(0, 0, 0), 0.5), (Vec(0.55, 0, 0.2), 0.26), (Vec(-0.3, 0, 0.5), 0.18), (Vec(0.2, 0, 0.6), 0.1))]
    write_level(folder / "lod0.gltf", [Part("stone", [v for stone in stones for v in stone])], 2)
    write_level(folder / "lod1.gltf", [Part("stone", stones[0] + stones[1])], 2)


def write_reeds(folder: Path) -> None:
    random = Random(45)
    stalks, heads = [], []
    for i in range(26):
        foot, height = around(2.39996 * i, 0.06 * math.sqrt(i), 0), random.uniform(0.7, 1.15)
        stalks += blade(foot, height, foot * 0.7, "#35643a", "#a4bc58")
        if i % 3 == 0:
            heads += moved(box(foot * 1.6, Vec(0.05, 0.18, 0.05), color("#6a4028"), 0.012), UP * (0.85 * height))
    write_level(folder / "lod0.gltf", [Part("stalks", stalks), Part("heads", heads)], 1.6)


def noise(u: float, v: float, across: int, down: int = 0) -> float:
    """Smooth, from 0 to 1, with that many bumps to a repeat."""
    down = down or across

    def corner(i: int, j: int) -> float:
        mixed = (i % across * 73856093 ^ j % down * 19349663 ^ across * 83492791) * 2654435761 % 2**32
        return (mixed ^ mixed >> 15) * 2246822519 % 2**32 / 2**32

    (i, s), (j, t) = divmod(u * across, 1), divmod(v * down, 1)
    s, t = s * s * (3 - 2 * s), t * t * (3 - 2 * t)
    return sum(corner(int(i) + a, int(j) + b) * (s if a else 1 - s) * (t if b else 1 - t)
               for a in (0, 1) for b in (0, 1))


def grass(u: float, v: float) -> tuple[float, Vec]:
    tufts = 0.6 * noise(u, v, 64, 24) + 0.4 * noise(u, v, 16)
    tone = mix(Vec(58, 104, 52), Vec(122, 150, 62), 0.6 * noise(u, v, 4) + 0.4 * noise(u, v, 9))
    return tufts, tone * (0.72 + 0.56 * tufts)


def masonry(rows: int, columns: int, tones: tuple[Vec, Vec], mortar: Vec) -> Painter:
    def paint(u: float, v: float) -> tuple[float, Vec]:
        row, down = divmod((v + 0.025 * noise(u, v, 7)) * rows, 1)
        column, along = divmod((u + 0.025 * noise(v, u, 5)) * columns + 0.5 * row, 1)
        inside = min(min(down, 1 - down) / rows, min(along, 1 - along) / columns)
        rise = min(max(inside - 0.006, 0) / 0.022, 1)
        own = noise((column - row // rows * rows / 2) % columns / columns, row % rows / rows, 8 * columns, 8 * rows)
        grain = noise(u, v, 32)
        return rise * (0.75 + 0.25 * grain), mix(mortar, mix(*tones, own) * (0.88 + 0.24 * grain), min(2 * rise, 1))
    return paint


def cliff(u: float, v: float) -> tuple[float, Vec]:
    beds = noise(u, v + 0.08 * noise(u, v, 4), 3, 14)
    height = 0.65 * beds + 0.25 * noise(u, v, 12, 32) + 0.1 * noise(u, v, 64)
    return height, mix(Vec(104, 84, 68), Vec(206, 178, 138), height)


def write_surface(stem: Path, paint: Painter, relief: float, maps: Sequence[str]) -> None:
    samples = [[paint((x + 0.5) / SIDE, (y + 0.5) / SIDE) for x in range(SIDE)] for y in range(SIDE)]

    def height(x: int, y: int) -> float:
        return samples[y % SIDE][x % SIDE][0]

    def texel(levels: Vec) -> Texel:
        red, green, blue = (min(round(level), 255) for level in levels.values())
        return (red, green, blue, 255)

    def normal(x: int, y: int) -> Vec:
        slope = Vec(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 1 / relief)
        return (slope.unit() + Vec(1, 1, 1)) * 127.5

    levels_at: dict[str, Callable[[int, int], Vec]] = {
        "albedo": lambda x, y: samples[y][x][1], "normal": normal,
        "height": lambda x, y: Vec(255, 255, 255) * height(x, y),
        "roughness": lambda x, y: Vec(1, 1, 1) * (250 - 70 * height(x, y))}
    stem.parent.mkdir(parents=True, exist_ok=True)
    for name in maps:
        Path(f"{stem}_{name}.png").write_bytes(png(SIDE, lambda x, y: texel(levels_at[name](x, y))))


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "meadow"
    write_oak(folder / "oak")
    write_boulders(folder / "boulders")
    write_reeds(folder / "reeds")
    write_surface(folder / "ground/grass", grass, 0.8, ("albedo", "normal", "height"))
    write_surface(folder / "ground/road", masonry(6, 5, (Vec(128, 126, 124), Vec(184, 170, 146)), Vec(74, 76, 54)), 1.2,
                  ("albedo", "normal", "height", "roughness"))
    write_surface(folder / "ground/cliff", cliff, 3, ("albedo", "normal"))
    write_surface(folder / "walls/brick", masonry(8, 4, (Vec(142, 70, 52), Vec(190, 116, 78)), Vec(196, 186, 166)), 1,
                  ("albedo", "normal"))


if __name__ == "__main__":
    main()
