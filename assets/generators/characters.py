#!/usr/bin/env python3
"""Writes the skinned characters, their tables and their weapons: characters.py [FOLDER], or into assets/characters."""

import json
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from actions import ACTIONS, IMPACTS
from glb import Joint, Part, glb
from rig import SIDES, Build, clip, mirrored
from shapes import UP, Paint, Vec, Vertex, around, ball, box, color, loft, smoothed, tube
from weapons import WEAPONS

# By bone. A limb's bones are given for the left side, with no suffix.
Flesh = dict[str, list[Vertex]]


def trunk(rings: Sequence[tuple[float, float, float]], paint: Paint, ahead: float = 0) -> list[Vertex]:
    """An upright body through (height, half its width, half its depth)."""
    circle = [around(math.tau * i / 16, 1, 0) for i in range(16)]
    return smoothed(loft([[Vec(p.x * wide, y, p.z * deep + ahead) for p in circle] for y, wide, deep in rings], paint))


def limb(start: Vec, end: Vec, radii: Sequence[float], paint: Paint) -> list[Vertex]:
    return smoothed(tube([(start + (end - start) * (i / (len(radii) - 1)), r) for i, r in enumerate(radii)], paint, 10))


def lump(centre: Vec, radius: float, paint: Paint, squash: float = 1) -> list[Vertex]:
    return smoothed(ball(centre, radius, paint, squash))


def reflected(vertices: Sequence[Vertex], side: int) -> list[Vertex]:
    return [replace(v, position=mirrored(v.position, side), normal=mirrored(v.normal, side)) for v in vertices[::side]]


def both(vertices: Sequence[Vertex]) -> list[Vertex]:
    return [*vertices, *reflected(vertices, -1)]


def fighter() -> tuple[Build, Flesh]:
    skin, tunic, leather, dark = color("#f2bc90"), color("#3868b8"), color("#96603a"), color("#4a3228")
    steel, hair, scarf = color("#ccd4e0"), color("#b8642c"), color("#d84438")
    shoulder, elbow, wrist = arm = Vec(0.27, 1.34, 0), Vec(0.31, 1.06, 0), Vec(0.33, 0.78, 0)
    hip, knee, ankle = leg = Vec(0.11, 0.86, 0), Vec(0.12, 0.48, 0), Vec(0.12, 0.1, 0)
    head = trunk([(1.43, 0.07, 0.08), (1.48, 0.135, 0.14), (1.6, 0.16, 0.16), (1.7, 0.14, 0.14)], skin, 0.02)
    head += trunk([(1.52, 0.12, 0.1), (1.67, 0.18, 0.17), (1.76, 0.15, 0.15), (1.8, 0.06, 0.07)], hair, -0.025)
    head += both(box(Vec(0.07, 1.56, 0.16), Vec(0.05, 0.075, 0.04), color("#282030")))
    chest = trunk([(0.98, 0.18, 0.13), (1.12, 0.2, 0.15), (1.28, 0.255, 0.17), (1.4, 0.2, 0.13)], leather)
    chest += trunk([(1.36, 0.17, 0.16), (1.42, 0.17, 0.16), (1.47, 0.1, 0.1)], scarf)
    chest += smoothed(tube([(Vec(0, 1.4, -0.13), 0.07), (Vec(0.05, 1.2, -0.23), 0.08), (Vec(0.1, 1, -0.27), 0)], scarf,
                           5))
    hips = trunk([(0.68, 0.25, 0.19), (0.86, 0.215, 0.155), (1, 0.18, 0.13)], tunic)
    hips += trunk([(0.92, 0.21, 0.155), (1, 0.2, 0.148)], dark)
    hips += box(Vec(0, 0.91, 0.15), Vec(0.1, 0.1, 0.04), color("#f0c850"))
    return Build(UP * 0.9, UP * 1.02, UP * 1.44, arm, leg), {
        "head": head, "chest": chest, "hips": hips,
        "arm": limb(shoulder, elbow, [0.085, 0.085, 0.07], tunic) + lump(shoulder + UP * 0.02, 0.13, steel, 0.8),
        "forearm": limb(elbow, wrist, [0.07, 0.075, 0.055], skin),
        "hand": lump(wrist, 0.078, dark),
        "thigh": limb(hip, knee, [0.105, 0.1, 0.08], color("#d8c8a4")),
        "shin": limb(knee, ankle, [0.08, 0.098, 0.075, 0.07], dark),
        "foot": smoothed(box(Vec(ankle.x, 0, 0.05), Vec(0.15, 0.13, 0.29), dark, 0.035))}


def creature() -> tuple[Build, Flesh]:
    hide, belly, mane, bone = color("#7c5058"), color("#d0a488"), color("#40284c"), color("#f4ecd4")
    shoulder, elbow, wrist = arm = Vec(0.33, 1.16, 0), Vec(0.39, 0.85, 0), Vec(0.42, 0.52, 0)
    hip, knee, ankle = leg = Vec(0.15, 0.72, 0), Vec(0.17, 0.41, 0), Vec(0.17, 0.08, 0)
    head = trunk([(1.2, 0.13, 0.14), (1.3, 0.2, 0.19), (1.43, 0.18, 0.17), (1.52, 0.09, 0.09)], hide, 0.12)
    head += smoothed(box(Vec(0, 1.2, 0.29), Vec(0.25, 0.13, 0.16), belly, 0.04))
    head += both(box(Vec(0.085, 1.36, 0.275), Vec(0.075, 0.06, 0.05), color("#fff060")))
    horn = [(Vec(0.12, 1.45, 0.1), 0.065), (Vec(0.28, 1.5, 0.08), 0.055), (Vec(0.33, 1.62, 0.14), 0.04),
            (Vec(0.29, 1.74, 0.2), 0)]
    head += both(smoothed(tube(horn, bone, 5)) + tube([(Vec(0.1, 1.27, 0.36), 0.03), (Vec(0.12, 1.39, 0.39), 0)], bone,
                                                      4))

    head += both(smoothed(tube([(Vec(0.17, 1.34, 0.08), 0.05), (Vec(0.27, 1.35, 0.04), 0.06), (Vec(0.4, 1.33, 0), 0)],
                               hide)))
    claws = [v for z in (-0.06, 0, 0.06)
             for v in tube([(wrist + Vec(0.03, -0.06, z), 0.035), (wrist + Vec(0.02, -0.16, z), 0.03),
                            (wrist + Vec(-0.05, -0.24, z), 0)], bone, 5)]

    def coat(point: Vec) -> Vec:
        return belly if point.z > 0.14 and point.y < 1.15 else hide

    chest = trunk([(0.8, 0.22, 0.18), (0.95, 0.26, 0.22), (1.12, 0.32, 0.23), (1.26, 0.24, 0.17), (1.31, 0.1, 0.1)],
                  coat)
    for y, z in (1.27, -0.08), (1.15, -0.19), (0.99, -0.19):
        chest += tube([(Vec(0, y, z), 0.09), (Vec(0, y + 0.17, z - 0.17), 0)], mane, 5)
    tail = [(Vec(0, 0.72, -0.12), 0.08), (Vec(0, 0.5, -0.36), 0.06), (Vec(0.06, 0.47, -0.56), 0.045),
            (Vec(0.12, 0.66, -0.7), 0)]
    hips = trunk([(0.54, 0.25, 0.19), (0.72, 0.26, 0.2), (0.84, 0.22, 0.18)], mane) + smoothed(tube(tail, hide, 5))
    return Build(UP * 0.74, UP * 0.85, Vec(0, 1.25, 0.06), arm, leg, stoop=14), {
        "head": head, "chest": chest, "hips": hips,
        "arm": limb(shoulder, elbow, [0.1, 0.11, 0.08], hide) + lump(shoulder, 0.145, hide),
        "forearm": limb(elbow, wrist, [0.08, 0.115, 0.08], hide),
        "hand": lump(wrist, 0.11, hide) + claws,
        "thigh": limb(hip, knee, [0.12, 0.125, 0.09], hide),
        "shin": limb(knee, ankle, [0.09, 0.095, 0.065], hide),
        "foot": smoothed(box(Vec(ankle.x, 0, 0.05), Vec(0.18, 0.12, 0.28), mane, 0.035))}


def skeleton(build: Build, flesh: Flesh) -> Joint:
    def chain(bones: Sequence[str], pivots: Sequence[Vec], side: str) -> list[Joint]:
        if not bones:
            return []
        name, sign = f"{bones[0]}.{side}", SIDES[side]
        return [Joint(name, mirrored(pivots[0], sign),
                      [Part(name, reflected(flesh[bones[0]], sign)), *chain(bones[1:], pivots[1:], side)])]

    arms = [joint for side in SIDES for joint in chain(("arm", "forearm", "hand"), build.arm, side)]
    legs = [joint for side in SIDES for joint in chain(("thigh", "shin", "foot"), build.leg, side)]
    head = Joint("head", build.head, [Part("head", flesh["head"])])
    chest = Joint("chest", build.chest, [Part("chest", flesh["chest"]), head, *arms])
    return Joint("hips", build.hips, [Part("hips", flesh["hips"]), chest, *legs])


def write(folder: Path, model: Callable[[], tuple[Build, Flesh]]) -> None:
    name, (build, flesh) = model.__name__, model()
    clips = [clip(build, action.__name__, action()) for action in ACTIONS]
    (folder / f"{name}.glb").write_bytes(glb([skeleton(build, flesh)], clips=clips, skinned=True))
    table = {"model": f"{name}.glb", "height": round(max(v.position.y for v in flesh["head"]), 2), "hand": "hand.r",
             "actions": {each.name: {"clip": each.name, "impact": IMPACTS.get(each.name, 0)} for each in clips}}
    (folder / f"{name}.json").write_text(json.dumps(table, indent=2) + "\n")


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "characters"
    folder.mkdir(parents=True, exist_ok=True)
    write(folder, fighter)
    write(folder, creature)
    for weapon in WEAPONS:
        (folder / f"{weapon.__name__}.glb").write_bytes(glb([Part(weapon.__name__, weapon())]))


if __name__ == "__main__":
    main()
