#!/usr/bin/env python3
"""Writes Kiln's example models: models.py [FOLDER], by default into assets/models.

One unit is one tile, and a texel is 0.044 units, so no detail here is much thinner than that.
"""

import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from glb import Part, Texel, glb, png
from shapes import UP, WHITE, Vec, Vertex, around, ball, block, card, color, lathe, loft, mix, tube

GREENS = ("#173a2e", "#1f4d3a", "#2f6b3a", "#4a8c38", "#74ad3c", "#a9cc52")


def leaf_spray(x: int, y: int) -> Texel:
    """Five pointed leaves around the middle of a 32-texel card, in greys that vertex colours tint."""
    u, v = (x - 15.5) / 16, (y - 15.5) / 16
    for leaf in range(5):
        angle = math.tau * leaf / 5
        along, across = u * math.cos(angle) + v * math.sin(angle), v * math.cos(angle) - u * math.sin(angle)
        if 0 <= along <= 1 and abs(across) <= 0.1 + 0.24 * math.sin(math.pi * along) - 0.1 * along:
            level = round(215 + 40 * along)
            return (level, level, level, 255)
    return (0, 0, 0, 0)


def foliage(centre: Vec, radius: float, random: Random, tones: Sequence[str], middle: float) -> list[Vertex]:
    """Cards spread over a clump. They are shaded as the clump is, so that it reads as one round mass.

    `tones` run from shade to light, and `middle` is the height of the whole plant's middle tone.
    """
    vertices = []
    count = round(190 * radius**2)
    for i in range(count):
        rise = 1 - 1.7 * (i + 0.5) / count
        outward = around(2.39996 * i, math.sqrt(1 - rise**2), rise)
        position = centre + Vec(outward.x, outward.y * 0.78, outward.z) * (radius * random.uniform(0.88, 1.06))
        facing = (outward + Vec(*(random.uniform(-0.5, 0.5) for _ in range(3)))).unit()
        right = facing.cross(around(random.uniform(0, math.tau), 1, 0.3)).unit() * random.uniform(0.17, 0.23)
        light = 0.42 * rise + 0.2 * (position.y - middle) + random.uniform(0.28, 0.5)
        tint = color(tones[min(max(int(light * len(tones)), 0), len(tones) - 1)])
        vertices += card(position, right, facing.cross(right), (outward + facing * 0.4).unit(), tint)
    return vertices


def crown(clumps: Sequence[tuple[Vec, float]], random: Random, tones: Sequence[str], middle: float) -> list[Part]:
    """`clumps` are (centre, radius). The first tone fills them."""
    shade, leaves = [], []
    for centre, radius in clumps:
        shade += ball(centre, radius * 0.8, color(tones[0]), squash=0.75)
        leaves += foliage(centre, radius, random, tones[1:], middle)
    return [Part("leaf_shade", shade, vanishes=True),
            Part("leaves", leaves, roughness=0.75, base_map=png(32, leaf_spray), cut_out=True, vanishes=True)]


def tree(tones: Sequence[str] = GREENS) -> list[Part]:
    random = Random(7)

    def bark(point: Vec) -> Vec:
        return mix(color("#8a6240"), color("#43301f"), (point.y - 0.3) / 1.0)

    fork = Vec(0.03, 1.35, 0)
    wood = tube([(Vec(0, 0, 0), 0.23), (Vec(0, 0.25, 0), 0.17), (Vec(-0.04, 0.8, 0.02), 0.14), (fork, 0.13)], bark, 8)
    for i in range(5):
        angle = math.tau * i / 5 + 0.5
        wood += tube([(around(angle, 0.06, 0.36), 0.09), (around(angle, 0.21, 0.13), 0.08),
                      (around(angle, 0.43, 0.03), 0.025)], bark, 5)
    clumps = [(around(math.tau * i / 5 + 0.3, 0.68, 2.0 + 0.14 * (i % 2)), 0.52) for i in range(5)]
    clumps += [(around(math.tau * i / 3 + 1.1, 0.4, 2.62), 0.5) for i in range(3)] + [(Vec(0, 3.05, 0), 0.44)]
    for centre, _ in clumps:
        wood += tube([(fork - UP * 0.15, 0.1), (mix(fork, centre, 0.55) - UP * 0.08, 0.07), (centre, 0.04)], bark, 5)
    return [Part("trunk", wood), *crown(clumps, random, tones, 2.1)]


def flame(foot: Vec, radius: float, height: float, lean: float) -> list[Vertex]:
    swell = [(0, 0.6), (0.18, 1), (0.4, 0.8), (0.65, 0.42), (0.85, 0.2), (1, 0)]
    path = [(foot + around(lean + 5 * t, 0.09 * t, height * t), radius * width) for t, width in swell]
    return tube(path, color("#40200c"))


def brazier() -> list[Part]:
    random = Random(3)
    iron_color = color("#4f525e")
    iron = lathe([(0.06, 0.5), (0.28, 0.55), (0.39, 0.68), (0.41, 0.9), (0.36, 0.9), (0.3, 0.84)], iron_color)
    iron += lathe([(0.02, 0.24), (0.08, 0.31), (0.045, 0.4), (0.06, 0.58)], iron_color, 8)
    brass = lathe([(0.39, 0.88), (0.43, 0.89), (0.43, 0.94), (0.37, 0.95), (0.36, 0.88)], color("#d9a441"))
    for i in range(3):
        angle = math.tau * i / 3 + math.pi / 4
        bends = [(0.42, 0.06), (0.31, 0.12), (0.22, 0.28), (0.22, 0.42), (0.3, 0.62)]
        iron += tube([(around(angle, radius, height), 0.052) for radius, height in bends], iron_color, 6)
        brass += ball(around(angle, 0.43, 0.065), 0.065, color("#d9a441"))
    coals, embers = [], []
    for i in range(22):
        centre = around(2.39996 * i, 0.068 * math.sqrt(i), 0.93 - 0.002 * i)
        lump = ball(centre, random.uniform(0.06, 0.08), color("#2a1f1f"))
        if i % 3 == 0:
            coals += lump
        else:
            embers += lump
    tips, tongues, cores = [], [], []
    for i, height in enumerate((0.8, 0.56, 0.66)):
        tips += flame(around(math.tau * i / 3 + 3.6, 0.12, 0.97), 0.13, height, 2.0 * i)
    for i in range(6):
        angle = math.tau * i / 6
        tongues += flame(around(angle, 0.11, 0.93), 0.12, 0.46 + 0.12 * (i % 2), angle)
        cores += flame(around(angle + 0.5, 0.18, 0.92), 0.085, 0.26 + 0.07 * (i % 2), angle)
    return [Part("iron", iron, metallic=0.85, roughness=0.5), Part("brass", brass, metallic=1, roughness=0.35),
            Part("coals", coals), Part("embers", embers, emissive=color("#e8340c"), vanishes=True),
            Part("flame_tips", tips, emissive=color("#ff5a14"), emissive_strength=1.5, vanishes=True),
            Part("flame_tongues", tongues, emissive=color("#ffa024"), emissive_strength=2, vanishes=True),
            Part("flame_cores", cores, emissive=color("#ffe680"), emissive_strength=3, vanishes=True)]


def barrel() -> list[Part]:
    height, staves = 0.92, 14
    tones = [color(tone) for tone in ("#b57c42", "#96612f", "#c48d4f", "#a26b37", "#bd8348", "#8c5a2e", "#ab733c")]

    def radius_at(y: float) -> float:
        return 0.38 + 0.08 * math.sin(math.pi * y / height)

    wood = lathe([(0.35, 0.01), (0.42, height / 2), (0.35, height - 0.13)], color("#3d2614"))
    for i in range(staves):
        left, right = math.tau * (i + 0.04) / staves, math.tau * (i + 0.96) / staves
        section = [(left, 0), (right, 0), (right, 0.06), (left, 0.06)]
        levels = [height * k / 6 for k in range(7)]
        rings = [[around(angle, radius_at(y) - depth, y) for angle, depth in section] for y in levels]
        wood += loft(rings, tones[i % 7])
    for i in range(4):
        near, far = 0.17 * i - 0.33, 0.17 * i - 0.18
        edge = [Vec(x * math.sqrt(0.36**2 - z**2), 0, z) for x, z in ((-1, far), (1, far), (1, near), (-1, near))]
        wood += loft([[p + UP * y for p in edge] for y in (height - 0.15, height - 0.09)], tones[i] * 0.62)
    hoops = []
    for y in (0.17, 0.64):
        band = [(radius_at(y) + 0.015, y - 0.02), (radius_at(y + 0.09) + 0.015, y + 0.09)]
        hoops += lathe(band, color("#7d8796"), 28)
    return [Part("wood", wood, roughness=0.8), Part("hoops", hoops, metallic=0.9, roughness=0.45)]


def wall() -> list[Part]:
    """One tile's length of wall. Its courses carry on into the next piece."""
    random = Random(11)
    tones = [color(tone) for tone in ("#a39886", "#c2b59b", "#8a8b90", "#cdb892", "#96908a", "#b3a08a")]
    stones = block(Vec(-0.47, 0, -0.185), Vec(0.47, 1.6, 0.185), color("#3f3b3c"))
    courses = [(-0.5, -0.02, 0.5), (-0.5, -0.24, 0.22, 0.5), (-0.5, 0.06, 0.5), (-0.5, -0.2, 0.26, 0.5)]
    for row in range(5):
        joints = courses[row % 4]
        for left, right in zip(joints, joints[1:]):
            depth = 0.2 + (0.045 if row == 0 else 0)
            joint = 0.045 if right < 0.5 else 0
            tone = mix(random.choice(tones), color("#5f7a42"), random.uniform(0.1, 0.7) - 0.3 * row)
            bed = 0.31 * row
            stones += block(Vec(left, bed, -depth), Vec(right - joint, bed + 0.26, depth), tone, bevel=0.012)
    for left in (-0.5, 0):
        tone = color("#b8ad98") * (1 + left / 3)
        stones += block(Vec(left, 1.55, -0.25), Vec(left + 0.5, 1.72, 0.25), tone, bevel=0.045)
    return [Part("stone", stones)]


class Cobbles:
    """A 64-texel pattern that repeats in both directions: a Voronoi diagram on a torus, with grass in the joints."""

    def __init__(self) -> None:
        random = Random(5)
        self.centres = [((i + 0.5 * j + random.uniform(-0.2, 0.2)) / 3, (j + random.uniform(-0.2, 0.2)) / 3)
                        for i in range(3) for j in range(3)]
        self.tones = [(166, 158, 144), (148, 144, 138), (180, 168, 146), (138, 134, 132), (160, 150, 132)]

    def locate(self, x: int, y: int) -> tuple[int, float]:
        """The stone at a texel, and how far inside its edge the texel lies."""
        distances = sorted((math.hypot((x / 64 - u + 0.5) % 1 - 0.5, (y / 64 - v + 0.5) % 1 - 0.5), stone)
                           for stone, (u, v) in enumerate(self.centres))
        return distances[0][1], distances[1][0] - distances[0][0]

    def height(self, x: int, y: int) -> float:
        return math.sin(min(max(self.locate(x, y)[1] - 0.03, 0) / 0.13, 1) * math.pi / 2)

    def color(self, x: int, y: int) -> Texel:
        stone, inside = self.locate(x, y)
        moss = math.sin(math.tau * (x + y) / 64) + math.cos(math.tau * (x - 2 * y) / 64)
        if inside < 0.05 + 0.018 * max(moss, 0):
            return (82, 122, 54, 255) if moss > 0 else (78, 70, 58, 255)
        return (*self.tones[stone % 5], 255)

    def normal(self, x: int, y: int) -> Texel:
        slope = Vec(self.height(x - 1, y) - self.height(x + 1, y), self.height(x, y + 1) - self.height(x, y - 1), 0.9)
        red, green, blue = (round(127.5 + 127.49 * value) for value in slope.unit().values())
        return (red, green, blue, 255)


def ground() -> list[Part]:
    cobbles = Cobbles()
    tile = card(Vec(0, 0, 0), Vec(0.5, 0, 0), Vec(0, 0, -0.5), UP, WHITE)
    return [Part("cobbles", tile, roughness=0.8, base_map=png(64, cobbles.color), normal_map=png(64, cobbles.normal))]


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "models"
    folder.mkdir(parents=True, exist_ok=True)
    builders: list[Callable[[], list[Part]]] = [tree, brazier, barrel, wall, ground]
    for build in builders:
        (folder / f"{build.__name__}.glb").write_bytes(glb(build()))


if __name__ == "__main__":
    main()
