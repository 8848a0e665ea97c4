#!/usr/bin/env python3
"""Writes a plain body and things for it to wear: wardrobe.py [FOLDER], or into assets/wardrobe/models.

The body and the garments have the fighter's skeleton and no clips. What is worn on one bone has its origin on that
joint.
"""

import sys
from collections import defaultdict
from pathlib import Path

from characters import Flesh, both, fighter, limb, lump, skeleton, trunk
from glb import Part, glb
from shapes import UP, Vec, Vertex, box, color, moved, smoothed, tube

BUILD, _ = fighter()
SHOULDER, ELBOW, WRIST = BUILD.arm
HIP, KNEE, ANKLE = BUILD.leg
SKIN, LINEN, HAIR = color("#f2bc90"), color("#b8c0b0"), color("#8a5a28")
STEEL, IRON, GOLD, DARK = color("#ccd4e0"), color("#788498"), color("#f0c850"), color("#4a3a30")
# All that has this colour is the team's tint.
TEAM = color("#c83040")


def hero() -> Flesh:
    head = trunk([(1.43, 0.07, 0.08), (1.48, 0.135, 0.14), (1.6, 0.16, 0.16), (1.7, 0.14, 0.14), (1.76, 0.07, 0.07)],
                 SKIN, 0.02)
    return {
        "head": head + both(box(Vec(0.07, 1.54, 0.16), Vec(0.05, 0.075, 0.04), color("#282030"))), "chest": trunk([
            (0.98, 0.16, 0.11), (1.12, 0.18, 0.13), (1.28, 0.22, 0.14), (1.4, 0.18, 0.11), (1.45, 0.07, 0.07)], LINEN),
        "hips": trunk([(0.8, 0.18, 0.12), (1, 0.16, 0.11)],
                      DARK), "arm": limb(SHOULDER, ELBOW, [0.07, 0.07, 0.06], LINEN) + lump(SHOULDER, 0.085, LINEN),
        "forearm": limb(ELBOW, WRIST, [0.06, 0.065, 0.05],
                        SKIN), "hand": lump(WRIST, 0.07, SKIN), "thigh": limb(HIP, KNEE, [0.09, 0.09, 0.07], DARK),
        "shin": limb(KNEE, ANKLE, [0.07, 0.08, 0.06, 0.06],
                     DARK), "foot": smoothed(box(Vec(ANKLE.x, 0, 0.05), Vec(0.13, 0.11, 0.26), DARK, 0.03))}


def plate() -> Flesh:
    return {
        "chest": trunk([(0.98, 0.21, 0.16), (1.12, 0.23, 0.19), (1.28, 0.27, 0.2)], TEAM) + trunk([
            (1.26, 0.28, 0.21), (1.41, 0.23, 0.16), (1.46, 0.12, 0.12)], STEEL), "hips": trunk([
                (0.62, 0.28, 0.22), (0.86, 0.24, 0.18), (1, 0.21, 0.16)], TEAM) + trunk([(0.92, 0.24, 0.19),
                                                                                         (1, 0.23, 0.18)], GOLD),
        "arm": limb(SHOULDER, ELBOW, [0.1, 0.1, 0.09], IRON) + lump(SHOULDER + UP * 0.02, 0.15, STEEL, 0.8),
        "forearm": limb(ELBOW, WRIST, [0.09, 0.095, 0.08],
                        STEEL), "shin": limb(KNEE, ANKLE, [0.1, 0.11, 0.09, 0.09], STEEL) + lump(KNEE, 0.115, STEEL),
        "foot": smoothed(box(Vec(ANKLE.x, 0, 0.055), Vec(0.18, 0.15, 0.32), IRON, 0.035))}


def jerkin() -> Flesh:
    leather = color("#6a8848")
    scarf = trunk([(1.33, 0.24, 0.2), (1.41, 0.21, 0.18), (1.47, 0.12, 0.12)], TEAM)
    return {
        "chest": trunk([(0.98, 0.2, 0.15), (1.12, 0.22, 0.17), (1.28, 0.26, 0.18),
                        (1.4, 0.21, 0.14)], leather) + scarf +
        smoothed(tube([(Vec(0, 1.4, -0.16), 0.08), (Vec(0.05, 1.2, -0.26), 0.1), (Vec(0.1, 0.95, -0.3), 0)], TEAM, 5)),
        "hips": trunk([(0.72, 0.25, 0.19), (1, 0.2, 0.15)], leather) + trunk([
            (0.91, 0.23, 0.18), (1, 0.22, 0.17)], TEAM), "shin": limb(KNEE - UP * 0.08, ANKLE, [0.115, 0.1, 0.09],
                                                                      color("#96603a"))}


def robe() -> Flesh:
    return {
        "chest": trunk([(0.98, 0.21, 0.16), (1.12, 0.22, 0.17), (1.28, 0.26, 0.18), (1.41, 0.22, 0.15),
                        (1.46, 0.11, 0.11)], TEAM),
        "hips": trunk([(0.7, 0.3, 0.22), (0.86, 0.25, 0.19), (1, 0.21, 0.16)], TEAM) + trunk([(0.92, 0.245, 0.19),
                                                                                              (1, 0.23, 0.18)], GOLD),
        # The skirt is split, so that it follows the knees.
        "thigh": limb(HIP, KNEE - UP * 0.06, [0.14, 0.17, 0.2], TEAM) +
        limb(KNEE - UP * 0.05, KNEE - UP * 0.12, [0.21, 0.21], GOLD),
        "arm": limb(SHOULDER, ELBOW, [0.1, 0.1, 0.095], TEAM) + lump(SHOULDER, 0.12, TEAM),
        "forearm": limb(ELBOW, WRIST + UP * 0.07, [0.095, 0.11, 0.13], TEAM)}


def hair() -> list[Vertex]:
    mop = trunk([(1.5, 0.15, 0.12), (1.67, 0.2, 0.19), (1.77, 0.17, 0.18), (1.84, 0.07, 0.08)], HAIR, -0.035)
    return mop + smoothed(
        tube([(Vec(0, 1.76, -0.16), 0.06), (Vec(0, 1.72, -0.3), 0.08), (Vec(0, 1.48, -0.33), 0)], HAIR, 5))


def helmet() -> list[Vertex]:
    dome = trunk([(1.66, 0.2, 0.2), (1.76, 0.17, 0.17), (1.84, 0.07, 0.07)], STEEL, 0.01)
    plume = tube([(Vec(0, 1.82, 0.05), 0.04), (Vec(0, 1.93, -0.06), 0.07), (Vec(0, 1.8, -0.3), 0)], TEAM, 5)
    return dome + trunk([(1.45, 0.19, 0.14), (1.68, 0.195, 0.16)], IRON, -0.05) + smoothed(plume)


def hat() -> list[Vertex]:
    felt = color("#48407c")
    brim = trunk([(1.7, 0.3, 0.28), (1.73, 0.3, 0.28), (1.76, 0.18, 0.18)], felt, -0.03)
    return brim + smoothed(
        tube([(Vec(0, 1.73, -0.02), 0.19), (Vec(0, 1.95, -0.06), 0.1), (Vec(0, 2.12, -0.2), 0)], felt, 10))


def shield() -> list[Vertex]:
    """It hangs on the outside of the left hand."""
    def disc(out: float, radius: float, paint: Vec) -> list[Vertex]:
        return tube([(Vec(0.08, 0.1, 0), radius), (Vec(out, 0.1, 0), radius)], paint, 12)

    return disc(0.12, 0.3, IRON) + disc(0.14, 0.24, TEAM) + lump(Vec(0.13, 0.1, 0), 0.08, GOLD)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "wardrobe/models"
    folder.mkdir(parents=True, exist_ok=True)
    for skinned in hero, plate, jerkin, robe:
        (folder / f"{skinned.__name__}.glb").write_bytes(
            glb([skeleton(BUILD, defaultdict(list, skinned()))], skinned=True))
    for headwear in hair, helmet, hat:
        (folder / f"{headwear.__name__}.glb").write_bytes(
            glb([Part(headwear.__name__, moved(headwear(), BUILD.head * -1))]))
    (folder / "shield.glb").write_bytes(glb([Part("shield", shield())]))


if __name__ == "__main__":
    main()
