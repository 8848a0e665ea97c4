"""The village's plants and small things."""

import math
from collections.abc import Callable
from random import Random

from buildings import IRON, PLANKS, STONES, THATCH, TIMBER
from glb import Clip, Joint, Part, Pose, glb
from models import GREENS, crown, flame, tree
from shapes import UP, Vec, Vertex, around, ball, beam, box, color, face, lathe, loft, mix, moved, tube


def maple() -> bytes:
    return glb(tree(("#4a2018", "#7a2e1e", "#b04424", "#d8702c", "#eca038", "#f6cc58")))


def pine() -> bytes:
    random = Random(41)
    variants = []
    for height in (4.6, 3.9, 3.3):
        needles = []
        for tier in range(6):
            low, radius = height * (0.17 + 0.125 * tier), height * (0.26 - 0.038 * tier)
            tip = UP * (low + height * 0.23)
            skirt = [around(math.tau * (i + 0.5 * tier) / 20, radius * (random.uniform(0.95, 1.1) if i % 2 else 0.72),
                            low + (random.uniform(-0.12, 0) if i % 2 else 0.1)) for i in range(20)]
            light = mix(color("#4c9058"), color("#88bc60"), tier / 6)

            def paint(point: Vec, light: Vec = light, tip: Vec = tip) -> Vec:
                return color("#1c4838") if point == tip else light

            needles += [v for i in range(20) for v in face([skirt[i - 1], skirt[i], tip], paint)]
            needles += face(skirt[::-2], color("#14382e"))
        trunk = tube([(Vec(0, 0, 0), 0.2), (UP * 0.3, 0.14), (UP * (height * 0.85), 0.04)], color("#6a4630"))
        variants.append([Part("trunk", trunk), Part("needles", needles, vanishes=True)])
    return glb(*variants)


def bush() -> bytes:
    random = Random(42)
    variants = []
    for blossom in (None, "#f29ab4", None, "#f6f0dc"):
        clumps = [(around(math.tau * i / 3 + random.random(), 0.2, 0.42), random.uniform(0.28, 0.36)) for i in range(3)]
        parts = crown(clumps, random, GREENS, 0.3)
        if blossom:
            spots = [centre + around(2.4 * i, radius, random.uniform(0.05, 0.3)) for centre, radius in clumps
                     for i in range(5)]
            parts.append(Part("blossom",
                              [v for spot in spots for v in box(spot, Vec(0.08, 0.07, 0.08), color(blossom))]))
        variants.append(parts)
    return glb(*variants)


def blade(foot: Vec, height: float, lean: Vec, dark: str, light: str) -> list[Vertex]:
    """It faces the viewer, and is shaded almost as the ground is."""
    side, normal = Vec(0.03, 0, -0.03), Vec(0.25, 1, 0.25).unit()
    corners = [(foot - side, dark), (foot + side, dark), (foot + lean + UP * height, light)]
    return [Vertex(corner, normal, color(tone)) for corner, tone in corners]


def clump(seed: int, count: int, spread: float, height: float, tones: tuple[str, str],
          head: Callable[[Vec, int], list[Vertex]]) -> bytes:
    """Four variants of a patch of stalks. `head` tops every third one, given the variant."""
    random = Random(seed)
    variants = []
    for variant in range(4):
        stalks = []
        for i in range(count):
            foot = Vec(random.uniform(-spread, spread), 0, random.uniform(-spread, spread))
            lean, tall = around(random.uniform(0, math.tau), 0.2 * height, 0), height * random.uniform(0.65, 1)
            stalks += blade(foot, tall, lean, *tones)
            stalks += head(foot + (lean + UP * tall) * 0.8, variant) if i % 3 == 0 else []
        variants.append([Part("stalks", stalks)])
    return glb(*variants)


def flowers() -> bytes:
    petals = ("#f4d84c", "#f6f2e4", "#e8607c", "#9c8ce8")
    return clump(43, 15, 0.28, 0.32, ("#3c7038", "#84b84c"),
                 lambda at, i: box(at, Vec(0.08, 0.05, 0.08), color(petals[i])))


def tuft() -> bytes:
    return clump(44, 12, 0.2, 0.36, ("#3f7438", "#9cc456"), lambda at, i: [])


def reeds() -> bytes:
    return clump(45, 16, 0.25, 1, ("#35643a", "#a4bc58"), lambda at, i: box(at, Vec(0.06, 0.2, 0.06), color("#6a4028")))


def wheat() -> bytes:
    return clump(46, 90, 0.46, 0.85, ("#8c7a30", "#f0d070"),
                 lambda at, i: box(at, Vec(0.05, 0.18, 0.05), color("#e8c05c")))


def pumpkins() -> bytes:
    random = Random(47)
    variants = []
    for size in (0.24, 0.18, 0.21):
        plant = ball(UP * (size * 0.76), size, color("#e8842a"), 0.75)
        plant += box(UP * (1.4 * size), Vec(0.06, 0.12, 0.06), color("#3c5c2c"))
        for i in range(4):
            plant += ball(around(1.6 * i + random.random(), 0.32, 0.07), 0.14, color(random.choice(GREENS[2:5])), 0.45)
        variants.append([Part("plant", plant, roughness=0.55)])
    return glb(*variants)


def lilies() -> bytes:
    random = Random(48)
    variants = []
    for variant in range(3):
        pads = box(UP * 0.02, Vec(0.1, 0.08, 0.1), color("#f6b4cc")) if variant else []
        for i in range(3):
            pad = lathe([(0.17 - 0.03 * i, 0), (0.17 - 0.03 * i, 0.02)], color(random.choice(GREENS[3:5])), 8)
            pads += moved(pad, around(2.2 * i + variant, 0.3 * min(i, 1), 0))
        variants.append([Part("pads", pads, roughness=0.6)])
    return glb(*variants)


def boulder(foot: Vec, size: float, random: Random) -> list[Vertex]:
    rings = [[foot + around(math.tau * (i + 0.4 * level) / 6, size * radius * random.uniform(0.8, 1.1), size * height)
              for i in range(6)] for level, (radius, height) in enumerate(((0.9, 0), (1, 0.45), (0.55, 0.95)))]
    tone = random.choice(STONES)
    return loft(rings, lambda point: mix(color("#58684c"), tone, 0.3 + 2 * point.y / size))


def rocks() -> bytes:
    random = Random(49)
    return glb(*([Part("rock",
                       boulder(Vec(0, 0, 0), size, random) + boulder(around(9 * size, size, 0), size / 2, random))]
                 for size in (0.5, 0.36, 0.22, 0.28)))


def fence() -> bytes:
    """One tile's length, from west to east."""
    wood = [v for x in (-0.5, 0.5) for v in box(Vec(x, 0, 0), Vec(0.13, 0.85, 0.13), PLANKS[2], 0.02)]
    for height, tone in ((0.3, PLANKS[0]), (0.62, PLANKS[1])):
        wood += box(Vec(0, height, 0), Vec(1, 0.11, 0.06), tone)
    return glb([Part("wood", wood)])


def crate() -> bytes:
    wood = [v for i in range(4) for v in box(UP * (0.16 * i), Vec(0.62, 0.16, 0.62), PLANKS[i % 2] * 1.25)]
    corners = [Vec(0.3 * x, 0, 0.3 * z) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    for i, corner in enumerate(corners):
        wood += box(corner, Vec(0.1, 0.68, 0.1), PLANKS[2])
        wood += beam(corner + UP * 0.63, corners[i - 1] + UP * 0.63, 0.09, PLANKS[2])
        wood += beam(corner + UP * 0.08, corners[i - 1] + UP * 0.58, 0.07, PLANKS[2])
    return glb([Part("wood", wood)])


def bench() -> bytes:
    wood = box(UP * 0.36, Vec(1.4, 0.09, 0.42), PLANKS[1], 0.015)
    return glb([Part("wood",
                     wood + [v for x in (-0.5, 0.5) for v in box(Vec(x, 0, 0), Vec(0.12, 0.36, 0.36), TIMBER)])])


def cart() -> bytes:
    random = Random(50)
    wood = box(UP * 0.45, Vec(1, 0.08, 1.6), PLANKS[2])
    iron = []
    for side in (-1, 1):
        for i in range(2):
            wood += box(Vec(0.5 * side, 0.53 + 0.19 * i, 0), Vec(0.07, 0.15, 1.6), PLANKS[i])
            wood += box(Vec(0, 0.53 + 0.19 * i, 0.8 * side), Vec(1, 0.15, 0.07), PLANKS[i])
        wood += beam(Vec(0.35 * side, 0.48, 0.7), Vec(0.3 * side, 0.06, 1.8), 0.08, PLANKS[1])
        hub = Vec(0.62 * side, 0.48, -0.1)
        rim = [hub + Vec(0, math.cos(math.tau * i / 12), math.sin(math.tau * i / 12)) * 0.43 for i in range(12)]
        for i, point in enumerate(rim):
            iron += beam(rim[i - 1], point, 0.08, IRON)
            wood += beam(hub, point, 0.06, PLANKS[1]) if i % 2 else []
    for i in range(8):
        wood += ball(Vec(0.22 * (-1) ** i, 0.85 + random.uniform(0, 0.1), 0.15 * i - 0.52), 0.32,
                     random.choice(THATCH), 0.8)
    return glb([Part("wood", wood), Part("tyres", iron, metallic=0.9, roughness=0.4)])


def lantern(foot: Vec, size: float) -> list[Part]:
    glass = box(foot + UP * (0.1 * size), Vec(0.8, 1.3, 0.8) * size, color("#b8c4c0"))
    cap = lathe([(0.5 * size, 1.4 * size), (0.1 * size, 1.9 * size)], IRON, 8)
    cap += box(Vec(0, 0, 0), Vec(0.9, 0.2, 0.9) * size, IRON)
    return [Part("lantern", moved(cap, foot), metallic=0.8, roughness=0.45),
            Part("glass", glass, roughness=0.3, emissive=color("#ffcc66"), emissive_strength=3, vanishes=True)]


def lamp() -> bytes:
    post = lathe([(0.17, 0), (0.15, 0.2), (0.07, 0.35), (0.05, 1.9), (0.11, 2.0)], IRON, 8)
    return glb([Part("post", post, metallic=0.8, roughness=0.45), *lantern(UP * 2, 0.3)])


def campfire() -> bytes:
    random = Random(51)
    hearth = lathe([(0.45, 0), (0.42, 0.02)], color("#2c2424"))
    for i in range(9):
        hearth += boulder(around(math.tau * i / 9, 0.52, 0), 0.17, random)
    for i in range(4):
        hearth += beam(around(1.6 * i, 0.38, 0.08), around(1.6 * i, 0.05, 0.3), 0.11, TIMBER)
    members: list[Part | Joint] = [Part("hearth", hearth)]
    poses: dict[str, Callable[[float], Pose]] = {}
    for i, (tone, strength, out, height) in enumerate([("#ff5a14", 1.5, 0.05, 0.95), ("#ff7a1c", 1.6, 0.13, 0.72)] * 2
                                                      + [("#ffd060", 3, 0.2, 0.42)] * 3):
        foot = around(2.2 * i - 0.3 if i < 4 else 1.1 * i - 4.7, out, 0.12)
        part = Part(f"flame{i}", flame(foot, 0.16 - 0.012 * i, height, i), emissive=color(tone),
                    emissive_strength=strength, vanishes=True)
        members.append(Joint(f"tongue{i}", foot, [part]))

        def leap(phase: float, i: int = i) -> Pose:
            return Pose(turn=UP * (math.tau * phase),
                        scale=Vec(1, 1 + 0.25 * math.sin(math.tau * (2 * phase + 0.37 * i)), 1))

        poses[f"tongue{i}"] = leap
    return glb(members, clips=[Clip("burn", 0.75, poses)])


def smoke() -> bytes:
    puffs = []
    poses: dict[str, Callable[[float], Pose]] = {}
    for i in range(6):
        puffs.append(Joint(f"puff{i}", UP * 0.2,
                           [Part(f"smoke{i}", ball(UP * 0.2, 0.2, color("#e4e2e6")), vanishes=True)]))

        def rise(phase: float, i: int = i) -> Pose:
            age = (round(phase * 24) + 4 * i) % 24 / 23
            drift = Vec(0.6 * age * age + 0.07 * math.sin(7 * age + 2 * i), 1.5 * age, -0.4 * age * age)
            return Pose(move=drift,
                        scale=Vec(1, 1, 1) * (0.01 + (0.85 + 0.15 * (i % 3)) * max(math.sin(math.pi * age), 0) ** 0.7))

        poses[f"puff{i}"] = rise
    return glb(puffs, clips=[Clip("rise", 3, poses)])
