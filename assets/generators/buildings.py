"""The village's houses, mill, well and stall."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from glb import Clip, Joint, Part, Pose, glb
from shapes import UP, Vec, Vertex, around, ball, beam, block, box, color, face, lathe, loft, mix, moved, turned

TIMBER, PLASTER, IRON = color("#54361f"), color("#ead9b4"), color("#474a55")
STONES = [color(tone) for tone in ("#9a948c", "#b0a794", "#868690", "#a59d8c")]
PLANKS = [color(tone) for tone in ("#96643a", "#a87544", "#86572f")]
THATCH = [color(tone) for tone in ("#c99f4e", "#d6b05c", "#bb9046", "#cfa654")]
RED_TILES = [color(tone) for tone in ("#b8503a", "#c45f40", "#a94636", "#bd583c")]
SLATES = [color(tone) for tone in ("#4d648c", "#587199", "#44587e", "#526a90")]


@dataclass
class Shell:
    """A building's triangles, by material."""
    solid: list[Vertex] = field(default_factory=list)
    glass: list[Vertex] = field(default_factory=list)

    def add(self, other: "Shell", offset: Vec, angle: float = 0) -> None:
        self.solid += turned(moved(other.solid, offset), angle)
        self.glass += turned(moved(other.glass, offset), angle)

    def parts(self) -> list[Part]:
        return [Part("walls", self.solid),
                Part("windows", self.glass, roughness=0.2, emissive=color("#ffb84a"), emissive_strength=1.5)]


def window(x: float, sill: float, shutter: Vec, random: Random) -> Shell:
    """On a wall that faces +z from z = 0, as are the next three."""
    frame = box(Vec(x, sill - 0.07, 0), Vec(0.66, 0.8, 0.06), TIMBER)
    frame += box(Vec(x, sill, 0), Vec(0.05, 0.66, 0.11), TIMBER)
    frame += box(Vec(x, sill + 0.33, 0), Vec(0.52, 0.05, 0.11), TIMBER)
    for side in (-1, 1):
        frame += box(Vec(x + 0.41 * side, sill - 0.02, 0), Vec(0.17, 0.7, 0.12), shutter)
    frame += box(Vec(x, sill - 0.2, 0.08), Vec(0.7, 0.14, 0.16), PLANKS[1])
    for i in range(5):
        tone = random.choice(["#e0506a", "#f2d45c", "#f4e8e0"]) if i % 2 == 0 else "#4a8c38"
        frame += box(Vec(x - 0.26 + 0.13 * i, sill - 0.07, 0.11), Vec(0.11, 0.1, 0.11), color(tone))
    return Shell(frame, box(Vec(x, sill, 0), Vec(0.52, 0.66, 0.08), color("#35506e")))


def door(x: float, paint: Vec) -> Shell:
    wood = box(Vec(x, 0, 0.03), Vec(1.0, 1.85, 0.16), TIMBER)
    wood += box(Vec(x, 0, 0.22), Vec(1.1, 0.1, 0.4), STONES[1], 0.03)
    for i in range(4):
        wood += box(Vec(x - 0.285 + 0.19 * i, 0.1, 0.03), Vec(0.19, 1.62, 0.19), paint * (1 - 0.22 * (i % 2)))
    for height in (0.45, 1.3):
        wood += box(Vec(x - 0.12, height, 0.03), Vec(0.5, 0.06, 0.22), IRON)
    return Shell(wood + box(Vec(x + 0.25, 0.85, 0.03), Vec(0.08, 0.08, 0.28), color("#e0b44c")))


def masonry(length: float, height: float, random: Random) -> list[Vertex]:
    rows = round(height / 0.25)
    stones = block(Vec(-length / 2, 0, -0.1), Vec(length / 2, height, 0.03), color("#57525a"))
    for row in range(rows):
        count = round(length / 0.48)
        joints = sorted({0, count,
                         *(i + 0.5 * (row % 2) + random.uniform(-0.12, 0.12) for i in range(1 - row % 2, count))})
        for left, right in zip(joints, joints[1:]):
            x0, x1 = length * (left / count - 0.5) + 0.02, length * (right / count - 0.5) - 0.02
            y0, y1 = height * row / rows + 0.04, height * (row + 1) / rows
            tone = mix(random.choice(STONES), color("#6c8448"), random.uniform(-0.3, 0.5) - 0.3 * row)
            stones += face([Vec(x0, y0, 0.04), Vec(x1, y0, 0.04), Vec(x1, y1, 0.04), Vec(x0, y1, 0.04)], tone)
    return stones


def facade(bays: str, length: float, low: float, high: float, trim: Vec, random: Random) -> Shell:
    """A letter for each bay: w is a window, d a door, and / or \\ a brace. With a capital, the wall is stone."""
    wall = Shell(masonry(length + 0.08, high if bays.isupper() else 0.5, random) if low == 0 else [])
    foot, width = max(low, 0.5), length / len(bays)
    if not bays.isupper():
        for height in (foot + 0.04, high - 0.07):
            wall.solid += beam(Vec(-length / 2, height, 0), Vec(length / 2, height, 0), 0.13, TIMBER)
        for i in range(len(bays) + 1):
            wall.solid += box(Vec(width * i - length / 2, foot, 0), Vec(0.13, high - foot, 0.12), TIMBER)
    for i, bay in enumerate(bays.lower()):
        x = width * (i + 0.5) - length / 2
        if bay in "wd":
            opening = window(x, low + (0.55 if low else 0.9), trim, random) if bay == "w" else door(x, trim)
            wall.add(opening, Vec(0, 0, 0.04 if bays.isupper() else 0))
        else:
            lean = width / 2 * (1 if bay == "/" else -1)
            wall.solid += beam(Vec(x - lean, foot + 0.05, 0), Vec(x + lean, high - 0.1, 0), 0.1, TIMBER)
    return wall


def storey(size: Vec, low: float, sides: Sequence[str], trim: Vec, random: Random) -> Shell:
    """`sides` are the bays of the south, east, north and west walls."""
    shell = Shell(box(UP * low, size, PLASTER))
    for quarter, bays in enumerate(sides):
        length, out = (size.z, size.x) if quarter % 2 else (size.x, size.z)
        shell.add(facade(bays, length, low, low + size.y, trim, random), Vec(0, 0, out / 2), quarter * math.pi / 2)
    return shell


def slope(length: float, run: float, rise: float, tones: Sequence[Vec], random: Random) -> list[Vertex]:
    """Courses of tiles from a ridge along x, at height `rise`, down to eaves at z = `run`."""
    width, lip = (0.16, 0.1) if tones is THATCH else (0.3, 0.055)
    rows, count = round(math.hypot(run, rise) / (0.5 if tones is THATCH else 0.3)), round(length / width)
    down, out = Vec(0, -rise, run) * (1 / rows), Vec(0, run, rise).unit()
    tiles = []
    for row in range(rows):
        joints = sorted({0, count, *(i + 0.5 * (row % 2) for i in range(count))})
        for left, right in zip(joints, joints[1:]):
            a, b = (Vec(length * (joint / count - 0.5), rise, 0) + down * row + out * 0.05 for joint in (left, right))
            reach = down * random.uniform(1, 1.14) + out * lip
            tone = random.choice(tones) * (1.08 - 0.22 * row / rows)
            # The top of each tile lies in the shade of the course above.
            shaded = reach * 0.3
            tiles += face([a, a + shaded, b + shaded, b], tone * 0.62)
            tiles += face([a + shaded, a + reach, b + reach, b + shaded], tone)
    return tiles


def roof(size: Vec, tones: Sequence[Vec], random: Random, overhang: float = 0.3) -> Shell:
    """A gabled roof over walls of `size`, whose y is its rise. It stands on y = 0."""
    run = size.z / 2 + overhang
    drop = size.y * overhang / (size.z / 2)
    length = size.x + 2 * overhang
    half = moved(slope(length, run, size.y + drop, tones, random), UP * -drop)
    section = [Vec(0, size.y + 0.03, 0), Vec(0, 0.03 - drop, run), Vec(0, -0.08 - drop, run), Vec(0, size.y - 0.08, 0)]
    half += loft([[p + Vec(x, 0, 0) for p in section] for x in (-length / 2, length / 2)], tones[0] * 0.3)
    for x in (-length / 2, length / 2):
        half += beam(Vec(x, size.y, 0), Vec(x, -drop, run), 0.13, tones[2] * 0.6 if tones is THATCH else TIMBER)
    gable = [Vec(0, size.y, 0), Vec(0, 0, size.z / 2), Vec(0, 0, -size.z / 2)]
    half += beam(Vec(size.x / 2, 0, 0), Vec(size.x / 2, size.y, 0), 0.12, TIMBER)
    half += beam(Vec(size.x / 2, size.y * 0.4, -size.z * 0.3), Vec(size.x / 2, size.y * 0.4, size.z * 0.3), 0.11,
                 TIMBER)
    solid = half + turned(half, math.pi)
    solid += loft([[p + Vec(x, 0, 0) for p in gable] for x in (-size.x / 2, size.x / 2)], PLASTER)
    solid += beam(Vec(-length / 2 - 0.05, size.y + 0.08, 0), Vec(length / 2 + 0.05, size.y + 0.08, 0), 0.18,
                  tones[2] * 0.7)
    return Shell(solid)


def chimney(foot: Vec, height: float, random: Random) -> list[Vertex]:
    stack = []
    for course in range(round(height / 0.2)):
        stack += box(foot + UP * (0.2 * course), Vec(0.5, 0.2, 0.5), random.choice(STONES) * (1 - 0.2 * (course % 2)))
    top = foot + UP * height
    return stack + box(top, Vec(0.64, 0.12, 0.64), STONES[1]) + box(top, Vec(0.36, 0.13, 0.36), color("#221d20"))


def house(seed: int, size: Vec, sides: Sequence[str], tones: Sequence[Vec], trim: str) -> bytes:
    random = Random(seed)
    shell = storey(size, 0, sides, color(trim), random)
    shell.add(roof(Vec(size.x, 1.6, size.z), tones, random, 0.25), UP * size.y)
    shell.solid += chimney(Vec(-1.1, size.y + 1, -0.2), 1.2, random)
    return glb(shell.parts())


def cottage() -> bytes:
    return house(31, Vec(3.8, 2.3, 2.8), ["wdw", "w\\", "/w\\", "/w"], THATCH, "#3f7d6b")


def townhouse() -> bytes:
    return house(32, Vec(4.6, 2.4, 3), ["wd/w", "ww", "w/\\w", "/w"], RED_TILES, "#46689c")


def tavern() -> bytes:
    random = Random(33)
    trim = color("#a8402f")
    shell = storey(Vec(5.6, 2.2, 3.6), 0, ["WDWW", "WW", "WW", "WW"], trim, random)
    shell.add(storey(Vec(5.9, 1.6, 3.9), 2.2, ["w/w\\w", "/w\\", "/w\\", "/w\\"], trim, random), Vec(0, 0, 0))
    shell.add(roof(Vec(5.9, 1.8, 3.9), SLATES, random, 0.25), UP * 3.8)
    for x in (-1.3, 1.3):
        dormer = Shell(box(Vec(0, 0, 0), Vec(1.4, 0.75, 0.9), PLASTER),
                       box(Vec(0, 0.2, 0), Vec(1.44, 0.45, 0.45), color("#35506e")))
        dormer.add(roof(Vec(1.4, 0.45, 0.9), SLATES, random, 0.12), UP * 0.75)
        shell.add(dormer, Vec(1.25, 4.1, x), -math.pi / 2)
    shell.solid += chimney(Vec(2.1, 5, -0.3), 1.2, random)
    # The sign: a tankard, on a bracket at the corner.
    shell.solid += beam(Vec(2.7, 2.55, 1.9), Vec(2.7, 2.55, 3), 0.08, IRON)
    shell.solid += box(Vec(2.7, 1.8, 2.6), Vec(0.08, 0.66, 0.7), trim)
    shell.solid += box(Vec(2.7, 1.93, 2.6), Vec(0.11, 0.3, 0.3), color("#f0c04c"))
    shell.solid += box(Vec(2.7, 2.23, 2.6), Vec(0.11, 0.1, 0.36), color("#fff6e0"))
    return glb(shell.parts())


def round_wall(profile: Sequence[tuple[float, float]], count: int, tones: Sequence[Vec],
               random: Random) -> list[Vertex]:
    """A course of `count` stones or tiles between each two (radius, height) points."""
    stones = lathe([(radius - 0.04, height) for radius, height in profile], tones[0] * 0.35, count)
    for row, ((wide, low), (narrow, high)) in enumerate(zip(profile, profile[1:])):
        for i in range(count):
            left, right = (math.tau * (i + 0.5 * (row % 2) + share) / count for share in (0.03, 0.97))
            stones += face([around(left, wide + 0.02, low + 0.03), around(right, wide + 0.02, low + 0.03),
                            around(right, narrow, high), around(left, narrow, high)], random.choice(tones))
    return stones


def windmill() -> bytes:
    random = Random(34)
    shell = Shell(round_wall([(1.4 - 0.03 * i, 0.25 * i) for i in range(6)], 18, STONES, random))
    shell.solid += lathe([(1.24, 1.25), (0.9, 4)], PLASTER, 12)
    for radius, height in ((1.32, 1.25), (1.13, 2.7), (0.98, 3.9)):
        shell.solid += lathe([(radius, height), (radius, height + 0.12)], TIMBER, 12)
    shell.solid += round_wall([(1.2 - 0.2 * i, 4 + 0.34 * i - 0.014 * i * i) for i in range(7)], 16, RED_TILES, random)
    shell.add(door(0, PLANKS[0]), Vec(0, 0, 1.3), 0.5)
    shell.add(window(0, 2.95, color("#3f7d6b"), random), Vec(0, 0, 1.02), 1.5)
    hub = Vec(0, 4.3, 1.5)
    sails = beam(hub - Vec(0, 0, 1), hub + Vec(0, 0, 0.15), 0.26, TIMBER)
    for quarter in range(4):
        angle = math.tau * quarter / 4 + 0.6
        out, aside = Vec(math.cos(angle), math.sin(angle), 0), Vec(-math.sin(angle), math.cos(angle), 0)
        sails += beam(hub, hub + out * 2.75, 0.12, TIMBER)
        cloth = [hub + out * along + aside * across for along, across in ((0.7, 0), (2.7, 0), (2.7, 0.68), (0.7, 0.58))]
        sails += loft([[p + Vec(0, 0, z) for p in cloth] for z in (-0.05, 0)], color("#f4ead2"))
        for rung in range(5):
            sails += beam(hub + out * (0.7 + 0.5 * rung), hub + out * (0.7 + 0.5 * rung) + aside * 0.7, 0.055,
                          PLANKS[0])
    # They are turned towards the viewer.
    axle = around(0.55, 1, 0)
    turn = Clip("turn", 9, {"sails": lambda phase: Pose(turn=axle * (-math.tau * phase))})
    wheel = Joint("sails", around(0.55, hub.z, hub.y), [Part("canvas", turned(sails, 0.55))])
    return glb([*shell.parts(), wheel], clips=[turn])


def well() -> bytes:
    random = Random(35)
    solid = round_wall([(0.68, 0.22 * i) for i in range(4)], 10, STONES, random)
    solid += lathe([(0.5, 0.6), (0.74, 0.62), (0.74, 0.76), (0.5, 0.76), (0.5, 0.67)], STONES[1], 12)
    for x in (-0.62, 0.62):
        solid += box(Vec(x, 0.7, 0), Vec(0.13, 1.35, 0.13), TIMBER)
    solid += beam(Vec(-0.8, 1.45, 0), Vec(0.8, 1.45, 0), 0.12, PLANKS[1])
    solid += box(UP * 1.1, Vec(0.05, 0.35, 0.05), THATCH[1])
    solid += lathe([(0.12, 0.88), (0.16, 1.12)], PLANKS[0], 8)
    solid += moved(roof(Vec(1.25, 0.4, 0.8), RED_TILES, random, 0.18).solid, UP * 2)
    return glb([Part("well", solid), Part("water", lathe([(0.5, 0.67), (0.5, 0.69)], color("#1c3f5c")), roughness=0.2)])


def stall() -> bytes:
    """Two variants, with other awnings and wares."""
    variants = []
    for stripe, wares in (("#c8463c", ("#d8402e", "#8cbc3c", "#f0a030")),
                          ("#3f74b0", ("#e8c878", "#8a4c9c", "#d89040"))):
        solid = []
        for i in range(7):
            x = 0.3 * i - 0.9
            solid += box(Vec(x, 0, 0.45), Vec(0.3, 0.72, 0.55), PLANKS[i % 3])
            cloth = color(stripe if i % 2 == 0 else "#f4ead2")
            section = [Vec(0, 2.25, -0.7), Vec(0, 1.95, 0.45), Vec(0, 1.78, 0.47), Vec(0, 2.19, -0.7)]
            solid += loft([[p + Vec(x + side, 0, 0) for p in section] for side in (-0.15, 0.15)], cloth)
        for x, z, height in ((-1, 0.38, 1.9), (1, 0.38, 1.9), (-1, -0.6, 2.2), (1, -0.6, 2.2)):
            solid += box(Vec(x, 0, z), Vec(0.1, height, 0.1), TIMBER)
        for i, ware in enumerate(wares):
            solid += box(Vec(0.65 * i - 0.65, 0.72, 0.47), Vec(0.58, 0.08, 0.5), TIMBER)
            for k in range(4):
                solid += ball(Vec(0.65 * i - 0.77 + 0.24 * (k % 2), 0.86, 0.36 + 0.22 * (k // 2)), 0.11, color(ware))
        variants.append([Part("stall", solid)])
    return glb(*variants)
