"""What the fighter and the creature can do, as stances in time."""

import math
from dataclasses import replace

from rig import Stance
from shapes import Vec

READY = Stance(hips=Vec(0, -0.05, 0), twist=-24, lean=3, right_hand=Vec(-0.22, -0.62, 0.45),
               left_hand=Vec(0.25, -0.72, 0.25), weapon=Vec(-0.1, 0.8, 0.6), right_foot=Vec(-0.13, 0, -0.1),
               left_foot=Vec(0.13, 0, 0.1))
LUNGE = replace(READY, hips=Vec(0, -0.17, 0.2), lean=18, left_foot=Vec(0.1, 0, 0.52), right_foot=Vec(-0.07, 0, -0.26))
COIL = replace(READY, hips=Vec(0, -0.1, -0.1), lean=-6)

Keys = list[tuple[float, Stance]]


def idle() -> Keys:
    breath = replace(READY, hips=Vec(0, -0.085, 0), lean=6, right_hand=Vec(-0.22, -0.6, 0.5))
    return [(0, READY), (0.5, breath), (1, READY)]


def swing() -> Keys:
    back = replace(COIL, twist=-65, right_hand=Vec(-0.7, 0.15, -0.5), weapon=Vec(-0.3, 0.55, -0.8),
                   left_hand=Vec(-0.1, -0.3, 0.7))
    side = replace(LUNGE, twist=-30, right_hand=Vec(-0.9, -0.1, 0.35), weapon=Vec(-1, 0.15, -0.1))
    ahead = replace(LUNGE, twist=20, right_hand=Vec(0, -0.2, 0.97), weapon=Vec(-0.1, 0, 1))
    through = replace(LUNGE, twist=65, right_hand=Vec(0.8, -0.25, 0.5), weapon=Vec(1, -0.05, -0.1),
                      left_hand=Vec(0.4, -0.6, -0.6))
    return [(0, READY), (0.27, back), (0.34, side), (0.4, ahead), (0.5, through), (0.66, through), (1, READY)]


def thrust() -> Keys:
    back = replace(COIL, twist=-50, right_hand=Vec(-0.3, -0.35, -0.35), weapon=Vec(0.08, 0.05, 1),
                   left_hand=Vec(0, -0.2, 0.8))
    out = replace(LUNGE, twist=35, right_hand=Vec(0.1, -0.15, 0.98), weapon=Vec(0, 0, 1),
                  left_hand=Vec(0.4, -0.5, -0.6))
    return [(0, READY), (0.3, back), (0.4, out), (0.6, out), (0.9, READY)]


def slam() -> Keys:
    up = replace(READY, hips=Vec(0, 0, -0.06), twist=-15, lean=-16, right_hand=Vec(0.1, 0.93, 0.05),
                 left_hand=Vec(-0.3, 0.9, 0.15), weapon=Vec(0, 0.45, -0.9))
    over = replace(LUNGE, lean=10, right_hand=Vec(0.2, 0.5, 0.8), left_hand=Vec(-0.3, 0.4, 0.8),
                   weapon=Vec(0, 0.9, 0.4))
    down = replace(LUNGE, hips=Vec(0, -0.28, 0.18), twist=8, lean=38, right_hand=Vec(0.25, -0.6, 0.75),
                   left_hand=Vec(-0.3, -0.65, 0.65), weapon=Vec(0, -0.42, 0.9))
    return [(0, READY), (0.36, up), (0.44, over), (0.5, down), (0.75, down), (1.1, READY)]


def shoot() -> Keys:
    aim = replace(READY, twist=50, lean=0, right_hand=Vec(0.1, -0.05, 0.99), left_hand=Vec(-0.3, 0, 0.7),
                  weapon=Vec(-0.2, 1, 0.05), right_foot=Vec(-0.03, 0, 0.22), left_foot=Vec(0.07, 0, -0.2))
    drawn = replace(aim, lean=-5, left_hand=Vec(-0.3, 0.1, 0.15))
    loosed = replace(aim, hips=Vec(0, -0.05, -0.07), lean=-9, left_hand=Vec(0.2, 0.15, -0.6))
    return [(0, READY), (0.2, aim), (0.5, drawn), (0.56, loosed), (0.7, loosed), (1, READY)]


def cast() -> Keys:
    gather = replace(COIL, twist=-28, lean=-10, right_hand=Vec(-0.45, 0.55, 0.1), left_hand=Vec(0.6, 0.2, 0.2),
                     weapon=Vec(-0.15, 1, -0.2))
    release = replace(LUNGE, hips=Vec(0, -0.12, 0.12), twist=18, lean=10, right_hand=Vec(0, 0.2, 0.95),
                      left_hand=Vec(0.5, -0.55, -0.5), weapon=Vec(0, 0.75, 0.65), left_foot=Vec(0.1, 0, 0.38))
    return [(0, READY), (0.3, gather), (0.4, release), (0.66, release), (1, READY)]


def flinch() -> Keys:
    hit = replace(READY, hips=Vec(0, -0.09, -0.22), twist=15, lean=-38, right_hand=Vec(-0.6, 0.1, 0.6),
                  left_hand=Vec(0.65, 0.25, 0.5), left_foot=Vec(0.2, 0.1, -0.1), right_foot=Vec(-0.16, 0, -0.1))
    sag = replace(READY, hips=Vec(0, -0.17, -0.14), lean=12, left_foot=Vec(0.18, 0, -0.1))
    return [(0, READY.towards(hit, 0.6)), (0.07, hit), (0.15, hit), (0.38, sag), (0.6, READY)]


def run() -> Keys:
    def stride(phase: float) -> Stance:
        ahead, rise = math.sin(math.tau * phase), math.cos(math.tau * phase)
        return Stance(Vec(0, -0.08 + 0.07 * ahead**2, 0.05), 14 * ahead, 18, Vec(-0.2, -0.55, 0.2 + 0.5 * ahead),
                      Vec(0.2, -0.55, 0.1 - 0.55 * ahead), Vec(-0.1, 0.6, 0.8),
                      Vec(0, max(0.08 - 0.24 * rise, 0), -0.42 * ahead), Vec(0, max(0.08 + 0.24 * rise, 0),
                                                                             0.42 * ahead))

    return [(i / 24, stride(i / 12)) for i in range(13)]


ACTIONS = (idle, swing, thrust, slam, shoot, cast, flinch, run)
IMPACTS = {"swing": 0.4, "thrust": 0.4, "slam": 0.5, "shoot": 0.5, "cast": 0.4}
