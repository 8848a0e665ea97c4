"""Builds small glTF models of boxes, and reads their sprites back. Places are in the game's axes: east, south, up."""

import itertools
import json
from pathlib import Path

import numpy as np
from PIL import Image

from harness import data_uri, report

PX = 32 / 2**0.5


def to_gltf(points):
    return np.array(points, float)[..., [0, 2, 1]]


def sheet(corner, along, up):
    corners = to_gltf([np.add(corner, np.dot(steps, [along, up])) for steps in [(0, 0), (0, 1), (1, 1), (1, 0)]])
    return corners[[0, 1, 2, 0, 2, 3]]


def box(low, high):
    edges = np.diag(np.subtract(high, low))
    return np.concatenate([face for i in range(3) for face in (sheet(low + edges[i], edges[i - 2], edges[i - 1]),
                                                               sheet(low, edges[i - 1], edges[i - 2]))])


def post(side, height, at=(0, 0, 0)):
    return box(np.add(at, (-side / 2, -side / 2, 0)), np.add(at, (side / 2, side / 2, height)))


def floor(side):
    return sheet((-side / 2, -side / 2, 0), (side, 0, 0), (0, side, 0))


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}} | {key: [] for key in (
            "nodes", "meshes", "materials", "accessors", "bufferViews", "buffers", "animations", "scenes")}

    def append(self, key, value):
        self.json[key].append(value)
        return len(self.json[key]) - 1

    def accessor(self, values):
        values = np.array(values, "<f4")
        buffer = self.append("buffers", {"uri": data_uri(values.tobytes()), "byteLength": values.nbytes})
        view = self.append("bufferViews", {"buffer": buffer, "byteLength": values.nbytes})
        return self.append("accessors", {"bufferView": view, "componentType": 5126, "count": len(values),
                                         "type": f"VEC{values.shape[1]}" if values.ndim > 1 else "SCALAR"})

    def material(self, name, color=(1, 1, 1), **more):
        return self.append("materials", {"name": name, "pbrMetallicRoughness": {
            "baseColorFactor": [*color, 1], "metallicFactor": 0}, **more})

    def node(self, *parts, morph=None, **node):
        """Each part is (triangles, material)."""
        primitives = [{"attributes": {"POSITION": self.accessor(triangles)}, "material": material}
                      for triangles, material in parts]
        if morph is not None:
            primitives[0]["targets"] = [{"POSITION": self.accessor(morph)}]
        if parts:
            node["mesh"] = self.append("meshes", {"primitives": primitives})
        return self.append("nodes", node)

    def clip(self, name, *curves):
        """Each curve is (node, property, times, values)."""
        self.append("animations", {
            "name": name,
            "channels": [{"sampler": i, "target": {"node": c[0], "path": c[1]}} for i, c in enumerate(curves)],
            "samplers": [{"input": self.accessor(c[2]), "output": self.accessor(c[3])} for c in curves]})

    def save(self, path):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(json.dumps({key: value for key, value in self.json.items() if value}))
        return path


def write_model(path, *shapes, material="paint", color=(1, 1, 1), **more):
    model = Gltf()
    paint = model.material(material, color, **more)
    model.node(*[(shape, paint) for shape in shapes], name="body")
    return model.save(path)


def write_mover(path, **lifts):
    """A post with a clip for each name, in which it rises that far within a second."""
    model = Gltf()
    node = model.node((post(0.5, 1), model.material("paint", (0.8, 0.3, 0.1))), name="body")
    for name, lift in lifts.items():
        model.clip(name, (node, "translation", [0, 1], [(0, 0, 0), (0, lift, 0)]))
    return model.save(path)


def write_tree(path="tree.gltf"):
    """A red trunk that rises inside a green crown."""
    model = Gltf()
    model.node((post(0.3, 2), model.material("bark", (1, 0, 0))),
               (post(1.6, 1.5, (0, 0, 1)), model.material("leaves", (0, 1, 0), extras={"uo_debris": "vanish"})))
    return model.save(path)


def write_wang_set(path, per_combo=1, swap=None):
    """A scene for each tile, whose quarters are blue on an edge of type 1 and green on the others."""
    model = Gltf()
    colors = model.material("grass", (0, 1, 0)), model.material("water", (0, 0, 1))
    corners = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    for combo, _ in itertools.product(range(16), range(per_combo)):
        bits = (swap or {}).get(combo, combo)
        quarters = [(to_gltf([(0, 0, 0), corners[side - 3], corners[side]]), colors[bits >> side & 1])
                    for side in range(4)]
        model.append("scenes", {"nodes": [model.node(*quarters)]})
    return model.save(path)


class Sprite:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.meta = json.loads((self.folder / "sprite.json").read_text())

    def map(self, name, frame=0):
        width = self.meta["frame_w"]
        return np.array(Image.open(self.folder / f"{name}.png"))[:, frame * width:(frame + 1) * width]

    def covered(self, frame=0):
        return self.map("albedo", frame)[..., 3] == 255

    def at(self, name, point, frame=0):
        """The texel that an oblique sprite shows a point on. Heights are in units."""
        x, y, z = point
        column, row = np.floor(np.add(self.meta["anchor"], [16 * (x - y), 16 * (x + y) - PX * z])).astype(int)
        value = self.map(name, frame)[row, column]
        return value / 65535 * self.meta["height_range"] if name.startswith("height") else value.tolist()

    def middle(self, mask):
        """Of some texels, from the anchor."""
        return np.argwhere(mask).mean(0)[::-1] + 0.5 - self.meta["anchor"]


def bake(*arguments, out="out", **options):
    return report("bake", *arguments, "-o", out, **options)


def bake_entry(entry, **options):
    """Bakes a manifest of one sprite."""
    Path("bake.json").write_text(json.dumps({"sprites": [entry]}))
    return bake("bake.json", **options)


def codes(result):
    return sorted(problem["code"] for problem in result["problems"])


def steps_of(folder):
    """Each clip's sprites, by its name."""
    index = json.loads(Path(folder, "clips.json").read_text())
    return {clip["name"]: [Sprite(Path(folder, step)) for step in clip["steps"]] for clip in index["clips"]}
