"""Weapons, with the grip on the origin and the point along +y. They are stout, as a texel is 4 cm."""

import math

from shapes import UP, Vec, Vertex, ball, beam, box, color, lathe, loft, moved, tube

STEEL, IRON, GOLD = color("#dde4ee"), color("#6c7484"), color("#e8b848")
WOOD, WRAP = color("#a06c3c"), color("#50301e")


def shaft(low: float, high: float, paint: Vec = WOOD) -> list[Vertex]:
    return lathe([(0.032, low), (0.032, high)], paint, 5)


def blade(start: float, widths: list[tuple[float, float, float]]) -> list[Vertex]:
    """Each is a height above `start`, and how far the blade reaches behind and before the shaft there."""
    return loft([[Vec(0, start + y, ahead), Vec(0.035, start + y, (ahead - behind) / 2), Vec(0, start + y, -behind),
                  Vec(-0.035, start + y, (ahead - behind) / 2)] for y, behind, ahead in widths], STEEL)


def sword() -> list[Vertex]:
    hilt = shaft(-0.12, 0.1, WRAP) + box(UP * 0.1, Vec(0.08, 0.06, 0.32), GOLD)
    return hilt + blade(0.16, [(0, 0.055, 0.055), (0.66, 0.06, 0.06), (0.84, 0, 0)])


def axe() -> list[Vertex]:
    return shaft(-0.2, 0.85) + blade(0.42,
                                     [(0, -0.22, 0.26), (0.14, 0.08, 0.34), (0.3, 0.08, 0.34), (0.44, -0.22, 0.26)])


def dagger() -> list[Vertex]:
    hilt = shaft(-0.1, 0.08, WRAP) + box(UP * 0.08, Vec(0.07, 0.05, 0.18), IRON)
    return hilt + blade(0.13, [(0, 0.045, 0.045), (0.2, 0.05, 0.05), (0.4, 0, 0)])


def spear() -> list[Vertex]:
    tassel = lathe([(0.07, 1.05), (0.04, 1.17)], color("#3c88d0"), 5)
    return shaft(-0.7, 1.2) + tassel + blade(1.17, [(0, 0.02, 0.02), (0.12, 0.08, 0.08), (0.4, 0, 0)])


def mace() -> list[Vertex]:
    studs = beam(Vec(-0.19, 0.66, 0), Vec(0.19, 0.66, 0), 0.06, STEEL)
    studs += beam(Vec(0, 0.66, -0.19), Vec(0, 0.66, 0.19), 0.06, STEEL)
    return shaft(-0.15, 0.86, IRON) + ball(UP * 0.66, 0.135, GOLD) + studs


def hammer() -> list[Vertex]:
    return shaft(-0.25, 0.8) + box(UP * 0.72, Vec(0.24, 0.26, 0.46), color("#a4acbc"), 0.03)


def quarterstaff() -> list[Vertex]:
    caps = [v for y in (-0.8, 0.9) for v in lathe([(0.05, y), (0.05, y + 0.16)], color("#58c890"), 5)]
    return shaft(-0.75, 1, color("#c89858")) + caps


def polearm() -> list[Vertex]:
    return shaft(-0.65, 1.1) + blade(0.92, [(0, 0.03, 0.1), (0.14, 0.15, 0.2), (0.24, 0.03, 0.2), (0.68, 0.05, -0.05)])


def bow() -> list[Vertex]:
    limb = [(Vec(0, 0.16 * i, 0.24 * (math.cos(0.36 * i) - 1)), 0.045 - 0.004 * abs(i)) for i in range(-4, 5)]
    return tube(limb, WOOD, 4) + beam(limb[0][0], limb[-1][0], 0.02, color("#f0e8d0"))


def crossbow() -> list[Vertex]:
    prod = [(Vec(0.13 * i, 0.08, 0.5 - 0.018 * i * i), 0.035) for i in range(-3, 4)]
    return beam(Vec(0, 0.08, -0.2), Vec(0, 0.08, 0.58), 0.09, WOOD) + tube(prod, STEEL, 4)


def staff() -> list[Vertex]:
    gem = lathe([(0, 0), (0.1, 0.13), (0, 0.32)], color("#8ce0f0"), 5)
    return shaft(-0.65, 0.8) + lathe([(0.03, 0.68), (0.095, 0.82)], GOLD, 5) + moved(gem, UP * 0.8)


WEAPONS = (sword, axe, dagger, spear, mace, hammer, quarterstaff, polearm, bow, crossbow, staff)
