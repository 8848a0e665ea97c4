"""A two-legged skeleton that is posed by saying where its hands and feet go. Its right is -x, and its front +z."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from glb import Clip, Pose
from shapes import UP, Vec

FRONT = Vec(0, 0, 1)
SIDES = {"l": 1, "r": -1}


@dataclass(frozen=True)
class Turn:
    """A unit quaternion."""
    axis: Vec = Vec(0, 0, 0)
    w: float = 1

    @staticmethod
    def about(axis: Vec, radians: float) -> "Turn":
        return Turn(axis * math.sin(radians / 2), math.cos(radians / 2))

    @staticmethod
    def between(start: Vec, end: Vec) -> "Turn":
        halfway = (start.unit() + end.unit() + FRONT * 1e-4).unit()
        return Turn(start.unit().cross(halfway), start.unit().dot(halfway))

    def __mul__(self, other: "Turn") -> "Turn":
        return Turn(other.axis * self.w + self.axis * other.w + self.axis.cross(other.axis),
                    self.w * other.w - self.axis.dot(other.axis))

    def inverse(self) -> "Turn":
        return Turn(self.axis * -1, self.w)

    def of(self, vector: Vec) -> Vec:
        return (self * Turn(vector, 0) * self.inverse()).axis

    def vector(self) -> Vec:
        """Its axis times its angle."""
        return self.axis * (2 * math.atan2(self.axis.length(), self.w) / max(self.axis.length(), 1e-12))


@dataclass(frozen=True)
class Stance:
    """Hands are placed from their shoulders, in arm's lengths. Feet are placed from under their hips."""
    hips: Vec
    # In degrees: to its left, and forward.
    twist: float
    lean: float
    right_hand: Vec
    left_hand: Vec
    # The way that what the right hand holds points.
    weapon: Vec
    right_foot: Vec
    left_foot: Vec

    def towards(self, other: "Stance", share: float) -> "Stance":
        def mixed(name: str) -> Any:
            return getattr(self, name) + (getattr(other, name) - getattr(self, name)) * share

        return Stance(*(mixed(field.name) for field in fields(self)))


@dataclass(frozen=True)
class Build:
    """Where the joints rest. Those of limbs are the left ones'."""
    hips: Vec
    chest: Vec
    head: Vec
    arm: tuple[Vec, Vec, Vec]
    leg: tuple[Vec, Vec, Vec]
    # Degrees by which it always stoops.
    stoop: float = 0


def mirrored(point: Vec, side: int) -> Vec:
    return Vec(point.x * side, point.y, point.z)


def reach(limb: Sequence[Vec], offset: Vec, bend: Vec) -> tuple[Turn, Turn]:
    """Turns a limb's two bones so that its end lies `offset` from its root, with the joint towards `bend`."""
    upper, lower = (limb[1] - limb[0]).length(), (limb[2] - limb[1]).length()
    distance = min(max(offset.length(), 0.1), 0.999 * (upper + lower))
    along = (upper**2 - lower**2 + distance**2) / (2 * distance)
    out = offset.unit()
    joint = out * along + (bend - out * bend.dot(out)).unit() * math.sqrt(max(upper**2 - along**2, 0))
    first = Turn.between(limb[1] - limb[0], joint)
    return first, Turn.between(first.of(limb[2] - limb[1]), out * distance - joint) * first


def solve(build: Build, stance: Stance) -> dict[str, Pose]:
    def body(share: float, lean: float) -> Turn:
        return Turn.about(Vec(1, 0, 0), math.radians(lean)) * Turn.about(UP, math.radians(stance.twist * share))

    lean = stance.lean + build.stoop
    hips, chest = body(0.45, 0.4 * lean), body(1, lean)
    # The head keeps its eyes ahead, and a little up, since it is seen from above.
    turns = {"hips": hips, "chest": hips.inverse() * chest, "head": chest.inverse() * body(0.3, 0.5 * stance.lean - 14)}
    for name, side in SIDES.items():
        arm, leg = ([mirrored(point, side) for point in limb] for limb in (build.arm, build.leg))
        hand, foot = (stance.left_hand, stance.left_foot) if side > 0 else (stance.right_hand, stance.right_foot)
        upper, lower = reach(arm, hand * (arm[2] - arm[0]).length(), Vec(0.7 * side, -0.6, -0.6))
        grip = lower if side > 0 else Turn.between(FRONT, stance.weapon) * Turn.between(UP, FRONT)
        hip = build.hips + stance.hips + hips.of(leg[0] - build.hips)
        thigh, shin = reach(leg, leg[2] + foot - hip, Vec(0.25 * side, 0.2, 1))
        turns |= {f"arm.{name}": chest.inverse() * upper, f"forearm.{name}": upper.inverse() * lower,
                  f"hand.{name}": lower.inverse() * grip, f"thigh.{name}": hips.inverse() * thigh,
                  f"shin.{name}": thigh.inverse() * shin, f"foot.{name}": shin.inverse()}
    return {name: Pose(turn.vector(), stance.hips if name == "hips" else Vec(0, 0, 0)) for name, turn in turns.items()}


def clip(build: Build, name: str, keys: Sequence[tuple[float, Stance]]) -> Clip:
    """Passes through stances at their seconds. It eases between those that are far apart in time."""
    seconds = keys[-1][0]

    def pose_at(joint: str, phase: float) -> Pose:
        (start, first), (end, second) = next(pair for pair in zip(keys, keys[1:]) if pair[1][0] >= phase * seconds)
        share = (phase * seconds - start) / (end - start)
        return solve(build,
                     first.towards(second, share * share * (3 - 2 * share) if end - start > 0.12 else share))[joint]

    return Clip(name, seconds, {joint: partial(pose_at, joint) for joint in solve(build, keys[0][1])},
                round(30 * seconds))
