"""Builds humanoid skeletons as various programs do. Places are in glTF's axes: left, up, front."""

import numpy as np

from sprites import Gltf, post

ROLES = ["hips", "spine", "head", "arm", "forearm", "hand", "thigh", "shin", "foot"]
PARENTS = {"spine": "hips", "head": "spine", "arm": "spine", "forearm": "arm", "hand": "forearm", "thigh": "hips",
           "shin": "thigh", "foot": "shin"}
CONVENTIONS = {
    "mixamo": ["mixamorig1:" + name for name in
               "Hips Spine Head {Side}Arm {Side}ForeArm {Side}Hand {Side}UpLeg {Side}Leg {Side}Foot".split()],
    "unreal": "pelvis spine_01 head upperarm_{s} lowerarm_{s} hand_{s} thigh_{s} calf_{s} foot_{s}".split(),
    "rigify": ["DEF-" + name for name in
               "spine spine.001 head upper_arm.{S} forearm.{S} hand.{S} thigh.{S} shin.{S} foot.{S}".split()],
    "vrm": "hips spine head {side}UpperArm {side}LowerArm {side}Hand {side}UpperLeg {side}LowerLeg {side}Foot".split(),
    "vroid": ["J_Bip_" + name for name in
              "C_Hips C_Spine C_Head {S}_UpperArm {S}_LowerArm {S}_Hand {S}_UpperLeg {S}_LowerLeg {S}_Foot".split()],
    "kaykit": "hips spine head upperarm.{s} lowerarm.{s} hand.{s} upperleg.{s} lowerleg.{s} foot.{s}".split(),
    "odd": "b1 b2 b3 b4{S}x b5{S}x b6{S}x b7{S}x b8{S}x b9{S}x".split()}


def turn(axis, degrees):
    half = np.radians(degrees) / 2
    return np.append(np.divide(axis, np.linalg.norm(axis)) * np.sin(half), np.cos(half))


def product(a, b):
    return np.append(a[3] * b[:3] + b[3] * a[:3] + np.cross(a[:3], b[:3]), a[3] * b[3] - a[:3] @ b[:3])


def inverse(q):
    return q * [-1, -1, -1, 1]


def turned(q, vector):
    return product(product(q, np.append(vector, 0)), inverse(q))[:3]


class Rig:
    """The ankles are 0.1 up, the shoulders 0.5 above the legs, and the arms `droop` degrees below a T pose."""

    def __init__(self, convention, leg=0.8, arm=0.6, droop=0, seed=None, unit=1, flat=False):
        self.convention, self.model, self.nodes = convention, Gltf(), {}
        self.unit, top = unit, 0.1 + leg
        way = np.array([np.cos(np.radians(droop)), -np.sin(np.radians(droop)), 0])
        shoulder = np.array([0.2, top + 0.5, 0])
        places = {"hips": (0, top + 0.05, 0), "spine": (0, top + 0.2, 0), "head": (0, top + 0.6, 0), "arm": shoulder,
                  "forearm": shoulder + way * arm / 2, "hand": shoulder + way * arm, "thigh": (0.1, top, 0),
                  "shin": (0.1, 0.1 + leg / 2, 0), "foot": (0.1, 0.1, 0)}
        random = np.random.default_rng(seed)
        # With a seed, every bone has axes of its own, and so has the armature.
        self.axes = {None: turn((1, 0, 0), 0 if seed is None else -90)}
        self.places, self.parents = {None: np.zeros(3)}, {}
        self.nodes[None] = self.model.node(name="Armature", rotation=self.axes[None].tolist(), scale=[unit] * 3)
        for role in ROLES:
            for side in "lr" if ROLES.index(role) > 2 else [""]:
                above = PARENTS.get(role)
                parent = None if flat or above is None else (above, side if ROLES.index(above) > 2 else "")
                axes = turn((1, 0, 0), 0) if seed is None else turn(random.normal(size=3), random.uniform(0, 180))
                self.add((role, side), parent, np.multiply(places[role], (-1 if side == "r" else 1, 1, 1)), axes)
        self.model.json["nodes"][self.nodes["hips", ""]].setdefault("children", []).append(
            self.model.node((post(0.2, 0.2) / unit, self.model.material("white")), name="belly"))

    def name(self, role, side=""):
        word = "left" if side == "l" else "right"
        return CONVENTIONS[self.convention][ROLES.index(role)].format(s=side, S=side.upper(), side=word,
                                                                      Side=word.title())

    def offset(self, bone, place):
        return turned(inverse(self.axes[self.parents[bone]]), place - self.places[self.parents[bone]]) / self.unit

    def add(self, bone, parent, place, axes):
        self.parents[bone], self.places[bone], self.axes[bone] = parent, place, axes
        self.nodes[bone] = self.model.node(name=self.name(*bone), translation=self.offset(bone, place).tolist(),
                                           rotation=product(inverse(self.axes[parent]), axes).tolist())
        self.model.json["nodes"][self.nodes[parent]].setdefault("children", []).append(self.nodes[bone])

    def clip(self, name, turns=None, move=(0, 0, 0)):
        """In one second, each bone turns about its joint as `turns` says in the model's axes, and the hips move."""
        def local(bone, extra):
            return product(inverse(self.axes[self.parents[bone]]), product(extra, self.axes[bone]))

        hips = "hips", ""
        curves = [(self.nodes[bone], "rotation", [0, 1], [local(bone, turn((1, 0, 0), 0)), local(bone, extra)])
                  for bone, extra in (turns or {}).items()]
        ends = [self.offset(hips, self.places[hips] + step) for step in (np.zeros(3), np.array(move))]
        self.model.clip(name, (self.nodes[hips], "translation", [0, 1], ends), *curves)
        return self

    def save(self, path):
        return self.model.save(path)
