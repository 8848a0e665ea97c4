"""The village's people and sheep: rigid limbs on joints, with a few clips."""

import math
from collections.abc import Callable, Sequence

from buildings import IRON
from glb import Clip, Joint, Part, Pose, glb
from props import lantern
from shapes import UP, Vec, Vertex, ball, box, color, lathe, moved

SKIN, LEATHER = color("#f0b88c"), color("#4c3020")


def swing(radians: float, lag: float = 0, rest: float = 0) -> Callable[[float], Pose]:
    """Forwards and back, once."""
    return lambda phase: Pose(turn=Vec(rest + radians * math.sin(math.tau * (phase + lag)), 0, 0))


def bob(height: float, times: int) -> Callable[[float], Pose]:
    return lambda phase: Pose(move=UP * (height * (0.5 + 0.5 * math.cos(math.tau * times * phase))))


def head(hair: str) -> list[Vertex]:
    solid = box(UP * 1.27, Vec(0.4, 0.4, 0.38), SKIN, 0.06)
    solid += box(Vec(0, 1.34, -0.1), Vec(0.45, 0.36, 0.26), color(hair), 0.05)
    solid += box(UP * 1.59, Vec(0.45, 0.14, 0.43), color(hair), 0.05)
    return solid + [v for x in (-0.09, 0.09) for v in box(Vec(x, 1.42, 0.18), Vec(0.055, 0.09, 0.04), color("#2a2030"))]


def person(shirt: str, legs: str, hair: str, worn: Sequence[Part], held: Sequence[Part] = ()) -> bytes:
    """What is held is placed for a right arm that hangs down, and is carried a little ahead."""
    torso = box(UP * 0.6, Vec(0.48, 0.68, 0.32), color(shirt), 0.06) + box(UP * 0.76, Vec(0.5, 0.08, 0.34), LEATHER)
    limbs: list[Part | Joint] = []
    for side, x in (("left", 1), ("right", -1)):
        leg = box(Vec(0.125 * x, 0.25, 0), Vec(0.18, 0.45, 0.19), color(legs))
        leg += box(Vec(0.125 * x, 0.03, 0.03), Vec(0.2, 0.24, 0.27), LEATHER, 0.03)
        arm = box(Vec(0.31 * x, 0.82, 0), Vec(0.15, 0.42, 0.18), color(shirt) * 0.8, 0.03)
        arm += box(Vec(0.31 * x, 0.68, 0), Vec(0.13, 0.14, 0.14), SKIN)
        limbs += [Joint(f"{side}_hip", Vec(0.125 * x, 0.66, 0), [Part(f"{side}_leg", leg)]),
                  Joint(f"{side}_shoulder", Vec(0.31 * x, 1.18, 0),
                        [Part(f"{side}_arm", arm), *(held if x < 0 else ())])]
    body = Joint("body", Vec(0, 0, 0), [Part("torso", torso + head(hair)), *worn, *limbs])
    raised = -0.45 if held else 0
    walk = Clip("walk", 0.75, {"body": bob(0.045, 2), "left_hip": swing(0.6), "right_hip": swing(-0.6),
                               "left_shoulder": swing(-0.6), "right_shoulder": swing(0.1 if held else 0.6, 0, raised)})
    idle = Clip("idle", 1.5,
                {"body": bob(0.03, 1), "left_shoulder": swing(0.12), "right_shoulder": swing(0.2, 0.3, raised - 0.2)})
    return glb([body], clips=[walk, idle])


def farmer() -> bytes:
    hat = moved(lathe([(0.33, 1.68), (0.33, 1.71), (0.2, 1.74), (0.15, 1.88)], color("#e2c068"), 10), Vec(0, 0, -0.07))
    return person("#4878b0", "#6a5038", "#7a4a28", [Part("hat", hat)])


def maid() -> bytes:
    skirt = lathe([(0.36, 0.2), (0.24, 0.8)], color("#b03c44"), 10)
    skirt += box(Vec(0, 0.36, 0.24), Vec(0.3, 0.42, 0.14), color("#f4ead8"))
    return person("#f0e4cc", "#b03c44", "#d08c34",
                  [Part("skirt", skirt + ball(Vec(0, 1.62, -0.26), 0.13, color("#d08c34")))])


def guard() -> bytes:
    steel = lathe([(0.3, 1.55), (0.25, 1.62), (0.22, 1.76), (0.04, 1.9)], color("#c4ccd8"), 10)
    steel += box(UP * 0.88, Vec(0.5, 0.36, 0.36), color("#c4ccd8"), 0.07)
    steel += [v for x in (-0.32, 0.32) for v in ball(Vec(x, 1.22, 0), 0.14, color("#c4ccd8"))]
    handle = Part("handle", box(Vec(-0.31, 0.6, 0), Vec(0.05, 0.1, 0.05), IRON))
    return person("#a03038", "#3a3a48", "#3a2a20", [Part("armour", steel, metallic=1, roughness=0.35)],
                  [handle, *lantern(Vec(-0.31, 0.32, 0), 0.19)])


def sheep() -> bytes:
    dark = color("#3c3438")
    wool = [v for i in range(8)
            for v in ball(Vec(0.11 * (-1) ** i, 0.52 + 0.04 * (i % 3), 0.075 * i - 0.28), 0.25, color("#f2ecdc"))]
    wool += [v for x in (-0.15, 0.15) for z in (-0.24, 0.24) for v in box(Vec(x, 0, z), Vec(0.09, 0.4, 0.09), dark)]
    face = box(Vec(0, 0, 0), Vec(0.22, 0.24, 0.32), dark, 0.04) + box(Vec(0, 0.15, -0.08), Vec(0.42, 0.06, 0.08), dark)
    face = moved(face + ball(Vec(0, 0.24, -0.06), 0.11, color("#f2ecdc")), Vec(0, 0.52, 0.55))
    neck = Joint("neck", Vec(0, 0.56, 0.2), [Part("face", face)])
    return glb([Part("wool", wool), neck], clips=[Clip("graze", 3, {"neck": swing(0.4, 0, 0.4)})])
