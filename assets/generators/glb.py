"""Writes triangles with vertex colours as binary glTF. The same input gives the same bytes on any machine."""

import json
import math
import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from shapes import Vec, Vertex

Json = dict[str, Any]
Texel = tuple[int, int, int, int]

FLOAT, UNSIGNED_SHORT, NEAREST = 5126, 5123, 9728
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
# A skin follows a joint's parent too, within this distance of the joint.
BLEND_REACH = 0.16


def png(size: int, texel_at: Callable[[int, int], Texel]) -> bytes:
    """A square RGBA picture. It is stored, not deflated, since zlib's output differs between versions."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + b"".join(bytes(texel_at(x, y)) for x in range(size)) for y in range(size))
    blocks = [rows[at:at + 0xFFFF] for at in range(0, len(rows), 0xFFFF)]
    stream = b"\x78\x01" + b"".join(struct.pack("<?HH", block is blocks[-1], len(block), len(block) ^ 0xFFFF) + block
                                    for block in blocks)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0))
            + chunk(b"IDAT", stream + struct.pack(">I", zlib.adler32(rows))) + chunk(b"IEND", b""))


@dataclass
class Part:
    """One node with one material. Every three vertices are a triangle."""
    name: str
    vertices: list[Vertex] = field(default_factory=list)
    metallic: float = 0
    roughness: float = 0.9
    emissive: Vec | None = None
    emissive_strength: float = 1
    base_map: bytes | None = None
    normal_map: bytes | None = None
    cut_out: bool = False
    # For pictures that are painted texel by texel.
    nearest: bool = False
    # Leaves and flames leave no debris when the object breaks.
    vanishes: bool = False


@dataclass
class Pose:
    """From rest, about a joint's pivot. The turn is an axis times radians."""
    turn: Vec = Vec(0, 0, 0)
    move: Vec = Vec(0, 0, 0)
    scale: Vec = Vec(1, 1, 1)

    def quaternion(self) -> tuple[float, ...]:
        angle = self.turn.length()
        return (*(self.turn * (math.sin(angle / 2) / angle if angle else 0)).values(), math.cos(angle / 2))


@dataclass
class Joint:
    """Rigid parts that move together. They and the pivot are given in the model's own space."""
    name: str
    pivot: Vec
    members: Sequence["Part | Joint"]


@dataclass
class Clip:
    """For each joint's name, its pose at a phase from 0 to 1."""
    name: str
    seconds: float
    poses: dict[str, Callable[[float], Pose]]
    keys: int = 24


def rounded(values: Sequence[float]) -> tuple[float, ...]:
    """Hides the last digits, in which maths libraries differ."""
    return tuple(round(value * 4096) / 4096 for value in values)


class Writer:
    def __init__(self, skinned: bool) -> None:
        self.skinned = skinned
        self.binary = b""
        self.json: Json = {"asset": {"version": "2.0", "generator": "Kiln's example models"}, "scene": 0}
        # By name: its node, and its place in its parent.
        self.joints: dict[str, tuple[int, Vec]] = {}

    def add(self, array: str, entry: Json) -> int:
        self.json.setdefault(array, []).append(entry)
        return len(self.json[array]) - 1

    def view(self, data: bytes) -> int:
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data + b"\0" * (-len(data) % 4)
        return index

    def floats(self, rows: Sequence[Sequence[float]]) -> int:
        data = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
        return self.add("accessors", {
            "bufferView": self.view(data), "componentType": FLOAT, "count": len(rows),
            "type": TYPES[len(rows[0])],
            "min": [min(column) for column in zip(*rows)], "max": [max(column) for column in zip(*rows)]})

    def shorts(self, values: Sequence[int], width: int) -> int:
        return self.add("accessors", {"bufferView": self.view(struct.pack(f"<{len(values)}H", *values)),
                                      "componentType": UNSIGNED_SHORT, "count": len(values) // width,
                                      "type": TYPES[width]})

    def image(self, picture: bytes) -> Json:
        return {"bufferView": self.view(picture), "mimeType": "image/png"}

    def texture(self, picture: bytes, nearest: bool) -> Json:
        image = self.add("images", self.image(picture))
        sampling = {"sampler": self.add("samplers", {"magFilter": NEAREST, "minFilter": NEAREST})} if nearest else {}
        return {"index": self.add("textures", {"source": image, **sampling})}

    def material(self, part: Part) -> int:
        pbr: Json = {"metallicFactor": part.metallic, "roughnessFactor": part.roughness}
        material: Json = {"name": part.name, "pbrMetallicRoughness": pbr}
        if part.base_map:
            pbr["baseColorTexture"] = self.texture(part.base_map, part.nearest)
        if part.normal_map:
            material["normalTexture"] = self.texture(part.normal_map, part.nearest)
        if part.cut_out:
            material |= {"alphaMode": "MASK", "doubleSided": True}
        if part.emissive is not None:
            material["emissiveFactor"] = rounded(part.emissive.values())
            material["extensions"] = {"KHR_materials_emissive_strength": {"emissiveStrength": part.emissive_strength}}
            self.json["extensionsUsed"] = ["KHR_materials_emissive_strength"]
        if part.vanishes:
            material["extras"] = {"uo_debris": "vanish"}
        return self.add("materials", material)

    def node(self, member: Part | Joint, origin: Vec = Vec(0, 0, 0)) -> int:
        if isinstance(member, Part):
            return self.mesh_node(member, origin)
        offset = member.pivot - origin
        children = [self.node(child, member.pivot) for child in member.members]
        index = self.add("nodes", {"name": member.name, "translation": rounded(offset.values())}
                         | ({"children": children} if children else {}))
        self.joints[member.name] = (index, offset)
        return index

    def animation(self, clip: Clip) -> None:
        phases = [key / clip.keys for key in range(clip.keys + 1)]
        times = self.floats([rounded([phase * clip.seconds]) for phase in phases])
        samplers: list[Json] = []
        channels = []
        for name, pose_at in clip.poses.items():
            node, offset = self.joints[name]
            poses = [pose_at(phase) for phase in phases]
            tracks: dict[str, list[Sequence[float]]] = {"rotation": [pose.quaternion() for pose in poses],
                                                        "translation": [(offset + p.move).values() for p in poses],
                                                        "scale": [pose.scale.values() for pose in poses]}
            for path, rows in tracks.items():
                if self.skinned and path != "rotation" and all(row == rows[0] for row in rows):
                    continue
                channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
                samplers.append({"input": times, "output": self.floats([rounded(row) for row in rows])})
        self.add("animations", {"name": clip.name, "samplers": samplers, "channels": channels})

    def mesh_node(self, part: Part, origin: Vec, holds: Sequence[tuple[int, int, float]] = ()) -> int:
        """In a skin, each vertex has a hold: two joints, and the second one's share."""
        numbers: dict[tuple[float, ...], int] = {}
        rows = [rounded((*(v.position - origin).values(), *v.normal.values(), *v.color.values(), *v.uv))
                for v in part.vertices]
        if holds:
            rows = [row + rounded((1 - share, share, 0, 0, a, b, 0, 0)) for row, (a, b, share) in zip(rows, holds)]
        indices = [numbers.setdefault(row, len(numbers)) for row in rows]
        spans = {"POSITION": (0, 3), "NORMAL": (3, 6), "COLOR_0": (6, 9)}
        if part.base_map:
            spans["TEXCOORD_0"] = (9, 11)
        attributes = {name: self.floats([row[a:b] for row in numbers]) for name, (a, b) in spans.items()}
        if holds:
            attributes["WEIGHTS_0"] = self.floats([row[11:15] for row in numbers])
            attributes["JOINTS_0"] = self.shorts([int(joint) for row in numbers for joint in row[15:]], 4)
        primitive = {"attributes": attributes, "indices": self.shorts(indices, 1), "material": self.material(part)}
        return self.add("nodes", {"name": part.name, "mesh": self.add("meshes", {"primitives": [primitive]})})

    def skin(self, root: Joint) -> list[int]:
        """Makes the joints' parts one mesh that bends at them. Returns the top nodes."""
        bones: list[Joint] = []
        body = Part("body")
        holds = []

        def stripped(joint: Joint, parent: int) -> Joint:
            own = len(bones)
            bones.append(joint)
            for vertex in (v for part in joint.members if isinstance(part, Part) for v in part.vertices):
                share = round(32 * max(1 - (vertex.position - joint.pivot).length() / BLEND_REACH, 0)) / 64
                body.vertices.append(vertex)
                holds.append((own, parent, share) if own and share else (own, 0, 0))
            return Joint(joint.name, joint.pivot, [stripped(m, own) for m in joint.members if isinstance(m, Joint)])

        top = self.node(stripped(root, 0))
        binds = self.floats([rounded((1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(bone.pivot * -1).values(), 1))
                             for bone in bones])
        mesh = self.mesh_node(body, Vec(0, 0, 0), holds)
        self.json["nodes"][mesh]["skin"] = self.add("skins", {
            "joints": [self.joints[bone.name][0] for bone in bones], "inverseBindMatrices": binds})
        return [top, mesh]

    def top_nodes(self, member: Part | Joint) -> list[int]:
        return self.skin(member) if self.skinned and isinstance(member, Joint) else [self.node(member)]


def glb(*scenes: Sequence[Part | Joint], clips: Sequence[Clip] = (), skinned: bool = False) -> bytes:
    """Several scenes are the variants of one thing."""
    writer = Writer(skinned)
    for members in scenes:
        writer.add("scenes", {"nodes": [node for member in members for node in writer.top_nodes(member)]})
    for clip in clips:
        writer.animation(clip)
    writer.add("buffers", {"byteLength": len(writer.binary)})
    text = json.dumps(writer.json, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(writer.binary), b"BIN") + writer.binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
