"""The models that Kiln's effects show. They are stout, since a texel is 4 cm.

Those that are painted in greys are meant to be cut into a palette's tones, with white as the core.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from shapes import UP, Vec, Vertex, around, ball, beam, box, color, face, lathe, loft, moved, smoothed, tube, turned

Solid = list[Vertex]
Outline = Sequence[tuple[float, float]]

CORE, LIGHT, MID, RIM = color("#f8f8f8"), color("#a8a8a8"), color("#686868"), color("#282828")
STEEL, IRON, DARK = color("#dde4ee"), color("#6c7484"), color("#343848")
GOLD, BRASS, WOOD = color("#ffd858"), color("#c88828"), color("#6a3c20")
RED, BONE, GREEN = color("#e03830"), color("#f4ecd4"), color("#58a038")
AHEAD = Vec(0, 0, 1)


def badge(outline: Outline, depth: float, paint: Vec, rim: Vec | None = None, z: float = 0) -> Solid:
    """A plate that faces +z, and bulges on both sides. Its outline runs anticlockwise, in sight of its middle."""
    middle = Vec(sum(x for x, _ in outline) / len(outline), sum(y for _, y in outline) / len(outline), z)
    edge = [Vec(x, y, z) for x, y in outline]
    faces = [[middle + (p - middle) * 0.72 + AHEAD * (side * depth) for p in edge] for side in (-1, 1)]
    bevels = [v for low, high in ((faces[0], edge), (edge, faces[1])) for i in range(len(edge))
              for v in face([low[i - 1], low[i], high[i], high[i - 1]], rim or paint)]
    return bevels + [v for side, ring in zip((-1, 1), faces) for i in range(len(ring))
                     for v in face([middle + AHEAD * (side * depth), ring[i - 1], ring[i]][::side], paint)]


def symmetric(right: Outline) -> Outline:
    """Completes an outline from its right half, which runs from the bottom to the top."""
    return [*right, *((-x, y) for x, y in reversed(right) if x)]


def oval(width: float, height: float, corners: int = 12) -> Outline:
    return [(width * math.cos(math.tau * i / corners), height * math.sin(math.tau * i / corners))
            for i in range(corners)]


def laid_forward(solid: Solid) -> Solid:
    """Turns +y to +z."""
    def turn(p: Vec) -> Vec:
        return Vec(p.x, -p.z, p.y)

    return [replace(v, position=turn(v.position), normal=turn(v.normal)) for v in solid]


def ring_of(count: int, solid: Solid) -> Solid:
    return [v for i in range(count) for v in turned(solid, math.tau * i / count)]


def spike(foot: Vec, tip: Vec, radius: float, paint: Vec, sides: int = 4) -> Solid:
    return tube([(foot, radius), (tip, 0)], paint, sides)


def prism(foot: Vec, tip: Vec, radius: float, paint: Vec) -> Solid:
    return tube([(foot, 0.8 * radius), (foot + (tip - foot) * 0.72, radius), (tip, 0)], paint, 5)


def anvil() -> Solid:
    def ring(y: float, half_x: float, half_z: float) -> list[Vec]:
        return [Vec(x * half_x, y, z * half_z) for x, z in ((-1, 1), (1, 1), (1, -1), (-1, -1))]

    body = loft([ring(0, 0.34, 0.24), ring(0.1, 0.34, 0.24), ring(0.2, 0.15, 0.12), ring(0.34, 0.15, 0.12),
                 ring(0.46, 0.36, 0.19), ring(0.58, 0.4, 0.19)], IRON)
    horn = tube([(Vec(0.36, 0.49, 0), 0.13), (Vec(0.58, 0.53, 0), 0.08), (Vec(0.78, 0.59, 0), 0)], color("#98a4b8"), 6)
    return body + box(UP * 0.58, Vec(0.82, 0.04, 0.4), color("#b8c4d8")) + horn


def hand() -> Solid:
    """It reaches up from the origin, and claws towards +z."""
    arm = tube([(UP * -0.1, 0.11), (Vec(0, 0.3, -0.04), 0.075), (Vec(0, 0.5, -0.02), 0.065)], MID, 6)
    palm = box(Vec(0, 0.48, -0.02), Vec(0.27, 0.22, 0.09), LIGHT, 0.03)
    fingers = [v for x, reach in ((-1.5, 0.8), (-0.5, 1), (0.5, 1), (1.5, 0.85)) for v in tube(
        [(Vec(0.07 * x, 0.66, -0.02), 0.036), (Vec(0.125 * x, 0.68 + 0.17 * reach, 0), 0.034),
         (Vec(0.15 * x, 0.68 + 0.29 * reach, 0.08), 0.028), (Vec(0.15 * x, 0.68 + 0.3 * reach, 0.2), 0)], CORE, 4)]
    thumb = tube([(Vec(0.1, 0.52, 0), 0.045), (Vec(0.26, 0.58, 0.06), 0.036), (Vec(0.31, 0.68, 0.16), 0)], CORE, 4)
    return arm + palm + fingers + thumb


def fist() -> Solid:
    fingers = [v for i in range(4) for v in box(Vec(0.2 * i - 0.3, -0.2, 0.26), Vec(0.18, 0.5, 0.3), CORE, 0.05)]
    wrist = tube([(AHEAD * -0.9, 0.1), (AHEAD * -0.25, 0.26)], MID, 6)
    thumb = box(Vec(0.22, -0.38, 0.16), Vec(0.5, 0.18, 0.2), LIGHT, 0.05)
    return box(Vec(0, -0.26, -0.04), Vec(0.78, 0.54, 0.5), LIGHT, 0.08) + fingers + wrist + thumb


def shaft_with_flights(length: float, radius: float, wood: Vec, flights: Vec) -> Solid:
    """Its point is on the origin, and it flies towards +z."""
    vane = badge([(0, 0), (4.2 * radius, -0.06), (3.6 * radius, 0.14), (0, 0.3)], 0.012, flights)
    head = lathe([(radius, -0.24), (3 * radius, -0.2), (0, 0)], STEEL, 4)
    return laid_forward(lathe([(radius, -length), (radius, -0.2)], wood, 4) + head
                        + moved(ring_of(4, vane), UP * -length))


def arrow() -> Solid:
    return shaft_with_flights(1, 0.026, color("#f0d8a0"), RED)


def quarrel() -> Solid:
    return shaft_with_flights(0.7, 0.036, IRON, color("#48a0f0"))


def grapnel() -> Solid:
    fluke = tube([(UP * 0, 0.06), (Vec(0, -0.06, 0.26), 0.055), (Vec(0, -0.26, 0.38), 0.05), (Vec(0, -0.48, 0.34), 0)],
                 STEEL, 4)
    return laid_forward(lathe([(0.05, -0.75), (0.06, 0.04), (0, 0.16)], IRON, 5) + ring_of(3, fluke))


def caltrop() -> Solid:
    legs = ring_of(3, spike(UP * 0.2, Vec(0, 0, 0.45), 0.11, IRON))
    return legs + spike(UP * 0.16, UP * 0.75, 0.11, STEEL)


def spiked_ball() -> Solid:
    pair = spike(UP * 0, Vec(0, 0.22, 0.45), 0.16, GOLD) + spike(UP * 0, around(0.63, 0.45, -0.22), 0.16, GOLD)
    spikes = ring_of(5, pair)
    poles = spike(UP * 0, UP * 0.5, 0.16, GOLD) + spike(UP * 0, UP * -0.5, 0.16, GOLD)
    return smoothed(ball(UP * 0, 0.28, DARK)) + spikes + poles


def bomb() -> Solid:
    fuse = tube([(UP * 0.42, 0.04), (Vec(0.05, 0.58, 0), 0.04), (Vec(0.18, 0.62, 0), 0.04)], BONE, 4)
    return smoothed(ball(UP * 0, 0.38, IRON)) + lathe([(0.12, 0.3), (0.12, 0.46)], IRON, 6) + fuse


def cannon() -> Solid:
    barrel = lathe([(0, -0.5), (0.2, -0.42), (0.24, -0.25), (0.17, 0.36), (0.22, 0.38), (0.22, 0.5), (0.13, 0.5)],
                   LIGHT, 8) + lathe([(0.13, 0.5), (0, 0.51)], RIM, 8) + lathe([(0.25, -0.1), (0.25, -0.03)], CORE, 8)
    wheel = turned(badge(oval(0.26, 0.26, 8), 0.04, MID, CORE), math.pi / 2)
    return laid_forward(barrel) + [v for x in (-0.27, 0.27) for v in moved(wheel, Vec(x, -0.2, -0.1))]


def shield() -> Solid:
    plate = badge(symmetric([(0, -0.55), (0.3, -0.28), (0.4, 0.1), (0.4, 0.42), (0, 0.5)]), 0.05, MID, CORE)
    cross = box(Vec(0, -0.3, 0), Vec(0.1, 0.6, 0.14), LIGHT) + box(Vec(0, 0.04, 0), Vec(0.46, 0.1, 0.14), LIGHT)
    return plate + cross


def breastplate() -> Solid:
    rings = [[Vec(p.x * wide, y, p.z * deep) for p in (around(math.tau * i / 8, 1, 0) for i in range(8))]
             for y, wide, deep in ((-0.45, 0.36, 0.28), (-0.25, 0.27, 0.22), (0.15, 0.4, 0.32), (0.38, 0.3, 0.2))]
    pauldrons = [v for x in (-0.43, 0.43) for v in ball(Vec(x, 0.28, 0), 0.19, STEEL, 0.8)]
    return loft(rings, color("#a8b4c8")) + pauldrons + box(Vec(0, -0.31, 0), Vec(0.56, 0.1, 0.48), BRASS, 0.03)


def banner() -> Solid:
    cloth = badge([(-0.22, 0.38), (0, 0.52), (0.22, 0.38), (0.22, 0.9), (-0.22, 0.9)], 0.012, RED, GOLD, 0.04)
    emblem = badge([(0, 0.58), (0.08, 0.7), (0, 0.82), (-0.08, 0.7)], 0.02, GOLD, z=0.05)
    pole = lathe([(0.018, 0), (0.018, 0.94)], WOOD, 4) + lathe([(0, 0.92), (0.04, 0.97), (0, 1.06)], GOLD, 4)
    return pole + beam(Vec(-0.26, 0.9, 0.02), Vec(0.26, 0.9, 0.02), 0.03, GOLD) + cloth + emblem


def bell() -> Solid:
    """It hangs from the origin."""
    body = lathe([(0.46, -0.85), (0.44, -0.76), (0.31, -0.6), (0.26, -0.25), (0.16, -0.1), (0.05, -0.08), (0.07, 0)],
                 lambda p: BRASS if p.y < -0.8 else GOLD, 10)
    return smoothed(body) + ball(UP * -0.9, 0.1, DARK)


def crown() -> Solid:
    point = moved(badge([(-0.2, 0), (0.2, 0), (0.2, 0.18), (0, 0.52), (-0.2, 0.18)], 0.03, GOLD, BRASS), AHEAD * 0.35)
    return ring_of(6, point + ball(Vec(0, 0.52, 0.35), 0.06, CORE))


def coin() -> Solid:
    return badge(oval(0.5, 0.5, 10), 0.09, GOLD, BRASS)


def gem() -> Solid:
    return lathe([(0, -0.5), (0.42, 0.12), (0.26, 0.36)], LIGHT, 6)


def skull() -> Solid:
    sockets = [v for x in (-0.17, 0.17) for v in moved(badge(oval(0.12, 0.13, 6), 0.04, RIM), Vec(x, -0.02, 0.36))]
    nose = badge([(-0.05, -0.24), (0.05, -0.24), (0, -0.12)], 0.03, RIM, z=0.37)
    teeth = [v for x in (-0.15, 0, 0.15) for v in box(Vec(x, -0.5, 0.2), Vec(0.11, 0.22, 0.2), CORE)]
    cheeks = box(Vec(0, -0.32, 0.1), Vec(0.56, 0.3, 0.5), CORE, 0.08)
    return smoothed(ball(UP * 0.08, 0.42, CORE)) + cheeks + teeth + sockets + nose


def eye() -> Solid:
    lids = badge(symmetric([(0, -0.28), (0.26, -0.2), (0.52, 0), (0.26, 0.2), (0, 0.28)]), 0.04, CORE, MID)
    return lids + badge(oval(0.18, 0.2, 8), 0.07, MID) + badge(oval(0.07, 0.15, 6), 0.1, RIM)


def heart() -> Solid:
    return badge(symmetric([(0, -0.48), (0.34, -0.14), (0.5, 0.14), (0.44, 0.38), (0.24, 0.46), (0, 0.24)]), 0.12,
                 LIGHT, MID)


def fangs() -> Solid:
    """An upper jaw. Rolled over, it is the lower one."""
    gum = tube([(Vec(0.17 * i, 0.26 - 0.02 * i * i, 0), 0.08 - 0.012 * abs(i)) for i in range(-3, 4)], MID, 5)
    teeth = [spike(Vec(x, 0.24 - 0.6 * x * x, 0.02), Vec(0.85 * x, low, 0.02), radius, CORE)
             for x, low, radius in ((-0.33, -0.3, 0.1), (-0.1, 0, 0.08), (0.1, 0, 0.08), (0.33, -0.3, 0.1))]
    return gum + [v for tooth in teeth for v in tooth]


def moon() -> Solid:
    return smoothed(tube([(Vec(-0.4 * math.cos(0.37 * i), 0.42 * math.sin(0.37 * i), 0),
                           0.17 * math.cos(math.pi * i / 12) if abs(i) < 6 else 0) for i in range(-6, 7)], CORE, 5))


def hourglass() -> Solid:
    glass = lathe([(0.26, -0.4), (0.22, -0.18), (0.04, 0), (0.22, 0.18), (0.26, 0.4)],
                  lambda p: GOLD if p.y < -0.1 else color("#b8e8f8"), 8)
    ends = [v for y in (-0.5, 0.4) for v in lathe([(0.36, y), (0.36, y + 0.1)], WOOD, 8)]
    return glass + ends + [v for x in (-0.32, 0.32) for v in beam(Vec(x, -0.4, 0), Vec(x, 0.4, 0), 0.06, BRASS)]


def mirror() -> Solid:
    shine = badge([(-0.14, -0.02), (-0.08, -0.1), (0.14, 0.18), (0.08, 0.26)], 0.065, CORE)
    return badge(oval(0.36, 0.52), 0.05, color("#78c0e8"), GOLD) + shine


def feather() -> Solid:
    return badge(symmetric([(0, -0.5), (0.15, -0.2), (0.17, 0.16), (0, 0.5)]), 0.02, CORE, LIGHT)


def phoenix() -> Solid:
    """Its beak is on the origin, and it flies towards +z."""
    def wing(side: int) -> Solid:
        return [v for i in range(4) for v in tube(
            [(Vec(0, 0, -0.3), 0.06), (Vec(side * (0.24 - 0.02 * i), 0.14 - 0.04 * i, -0.26 - 0.07 * i), 0.07),
             (Vec(side * (0.62 - 0.09 * i), 0.3 - 0.08 * i, -0.42 - 0.09 * i), 0)], (CORE, LIGHT, MID, MID)[i], 4)]

    body = tube([(Vec(0, 0.02, 0), 0), (Vec(0, 0.06, -0.1), 0.06), (Vec(0, 0.02, -0.2), 0.04), (Vec(0, 0, -0.36), 0.09),
                 (Vec(0, 0, -0.6), 0.03)], CORE, 5)
    tail = [v for x in (-0.16, 0, 0.16) for v in spike(Vec(0, 0, -0.5), Vec(x, 0.03, -1.1 + abs(x)), 0.05, MID)]
    return body + wing(1) + wing(-1) + tail


def dragon() -> Solid:
    """A head with open jaws, which looks towards +z."""
    brow = tube([(Vec(0, 0.06, -0.35), 0.16), (Vec(0, 0.1, -0.1), 0.22), (Vec(0, 0.14, 0.2), 0.13),
                 (Vec(0, 0.22, 0.45), 0.1)], LIGHT, 5)
    jaw = tube([(Vec(0, -0.08, -0.2), 0.13), (Vec(0, -0.26, 0.34), 0.06)], MID, 4)
    sides = [v for x in (-1, 1) for v in spike(Vec(0.1 * x, 0.22, -0.15), Vec(0.26 * x, 0.46, -0.62), 0.07, CORE)
             + spike(Vec(0.06 * x, 0.16, 0.38), Vec(0.06 * x, -0.06, 0.42), 0.04, CORE)
             + ball(Vec(0.16 * x, 0.2, 0.02), 0.06, RIM)]
    return brow + jaw + sides


def bramble() -> Solid:
    """A thorny stem that arches from the origin towards +z."""
    path = [(Vec(0.09 * math.sin(1.1 * i), 0.85 * math.sin(0.31 * i), 0.5 * (1 - math.cos(0.31 * i))),
             0.12 * (1 - (i / 8) ** 2)) for i in range(9)]
    thorns = [v for i, (at, _) in enumerate(path[1:7]) for v in spike(at, at + around(2.4 * i, 0.28, 0.07), 0.06,
                                                                      color("#e8e0a0"), 3)]
    return smoothed(tube(path, color("#68b040"), 5)) + thorns


def bamboo() -> Solid:
    """Its cut end is on the origin, and it flies towards +z."""
    joints = [v for y in (-0.3, -0.6, -0.9) for v in lathe([(0.062, y), (0.062, y + 0.04)], color("#e0f0a0"), 5)]
    return laid_forward(lathe([(0.045, -1), (0.045, -0.14), (0, 0)], color("#70c040"), 5) + joints)


def mushroom() -> Solid:
    cap = smoothed(lathe([(0.2, 0.42), (0.48, 0.46), (0.4, 0.68), (0.2, 0.82), (0, 0.85)], color("#b048c0"), 8))
    spots = ring_of(5, ball(Vec(0, 0.69, 0.33), 0.09, BONE))
    return lathe([(0.17, 0), (0.12, 0.45)], BONE, 6) + cap + spots


def flower() -> Solid:
    petal = face([UP * 0.05, Vec(-0.17, 0.14, 0.28), Vec(0, 0.3, 0.5), Vec(0.17, 0.14, 0.28)], color("#ffa8c8"))
    inner = face([UP * 0.08, Vec(-0.12, 0.24, 0.17), Vec(0, 0.44, 0.26), Vec(0.12, 0.24, 0.17)], color("#fff0f0"))
    leaf = face([UP * 0.02, Vec(-0.18, 0.03, 0.36), Vec(0, 0.05, 0.62), Vec(0.18, 0.03, 0.36)], GREEN)
    return ring_of(6, petal) + turned(ring_of(6, inner) + ring_of(3, leaf), 0.5) + ball(UP * 0.17, 0.1, GOLD)


def coffin() -> Solid:
    lid = badge(symmetric([(0.16, 0), (0.28, 0.7), (0.15, 1)]), 0.17, MID, CORE)
    upright = box(Vec(0, 0.42, 0.18), Vec(0.045, 0.4, 0.02), CORE)
    return lid + upright + box(Vec(0, 0.68, 0.18), Vec(0.22, 0.045, 0.02), CORE)


def ice_cluster() -> Solid:
    tall = [v for i, height in enumerate((1, 0.6, 0.85, 0.5, 0.75)) for v in prism(
        around(1.257 * i, 0.12, 0), around(1.257 * i + 0.2, 0.3, height), 0.14, LIGHT if i % 2 else MID)]
    return tall + turned(ring_of(5, prism(AHEAD * 0.24, Vec(0, 0.28, 0.48), 0.07, CORE)), 0.6)


def icicle() -> Solid:
    barbs = [v for i in range(5) for v in spike(UP * -0.05, around(math.tau * i / 5, 0.2, -0.42), 0.06, MID)]
    return laid_forward(lathe([(0, -0.5), (0.11, -0.12)], MID, 6) + lathe([(0.11, -0.12), (0.07, 0.14)], LIGHT, 6)
                        + lathe([(0.07, 0.14), (0, 0.5)], CORE, 6) + barbs)


def ice_chunk() -> Solid:
    return tube([(Vec(0.1, -0.5, 0), 0), (Vec(0, -0.15, 0.03), 0.26), (Vec(0.05, 0.2, 0), 0.2),
                 (Vec(-0.12, 0.5, 0), 0)], LIGHT, 4)


MODELS: tuple[Callable[[], Solid], ...] = (
    anvil, arrow, bamboo, banner, bell, bomb, bramble, breastplate, caltrop, cannon, coffin, coin, crown, dragon, eye,
    fangs, feather, fist, flower, gem, grapnel, hand, heart, hourglass, ice_chunk, ice_cluster, icicle, mirror, moon,
    mushroom, phoenix, quarrel, shield, skull, spiked_ball)
