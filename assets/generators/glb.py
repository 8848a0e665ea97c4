"""Writes triangles with vertex colours as binary glTF. The same input gives the same bytes on any machine."""

import json
import struct
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from shapes import Vec, Vertex

Json = dict[str, Any]
Texel = tuple[int, int, int, int]

FLOAT, UNSIGNED_SHORT = 5126, 5123


def png(size: int, texel_at: Callable[[int, int], Texel]) -> bytes:
    """A square RGBA picture. It is stored, not deflated, since zlib's output differs between versions."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + b"".join(bytes(texel_at(x, y)) for x in range(size)) for y in range(size))
    stream = b"\x78\x01\x01" + struct.pack("<HH", len(rows), len(rows) ^ 0xFFFF) + rows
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
    # Leaves and flames leave no debris when the object breaks.
    vanishes: bool = False


def rounded(values: Sequence[float]) -> tuple[float, ...]:
    """Hides the last digits, in which maths libraries differ."""
    return tuple(round(value * 4096) / 4096 for value in values)


class Writer:
    def __init__(self) -> None:
        self.binary = b""
        self.json: Json = {"asset": {"version": "2.0", "generator": "Kiln's example models"}, "scene": 0}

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
            "bufferView": self.view(data), "componentType": FLOAT, "count": len(rows), "type": f"VEC{len(rows[0])}",
            "min": [min(column) for column in zip(*rows)], "max": [max(column) for column in zip(*rows)]})

    def texture(self, picture: bytes) -> Json:
        image = self.add("images", {"bufferView": self.view(picture), "mimeType": "image/png"})
        return {"index": self.add("textures", {"source": image})}

    def material(self, part: Part) -> int:
        pbr: Json = {"metallicFactor": part.metallic, "roughnessFactor": part.roughness}
        material: Json = {"name": part.name, "pbrMetallicRoughness": pbr}
        if part.base_map:
            pbr["baseColorTexture"] = self.texture(part.base_map)
        if part.normal_map:
            material["normalTexture"] = self.texture(part.normal_map)
        if part.cut_out:
            material |= {"alphaMode": "MASK", "doubleSided": True}
        if part.emissive is not None:
            material["emissiveFactor"] = rounded(part.emissive.values())
            material["extensions"] = {"KHR_materials_emissive_strength": {"emissiveStrength": part.emissive_strength}}
            self.json["extensionsUsed"] = ["KHR_materials_emissive_strength"]
        if part.vanishes:
            material["extras"] = {"uo_debris": "vanish"}
        return self.add("materials", material)

    def node(self, part: Part) -> int:
        numbers: dict[tuple[float, ...], int] = {}
        rows = [rounded((*v.position.values(), *v.normal.values(), *v.color.values(), *v.uv)) for v in part.vertices]
        indices = [numbers.setdefault(row, len(numbers)) for row in rows]
        spans = {"POSITION": (0, 3), "NORMAL": (3, 6), "COLOR_0": (6, 9)}
        if part.base_map:
            spans["TEXCOORD_0"] = (9, 11)
        packed = struct.pack(f"<{len(indices)}H", *indices)
        primitive = {
            "attributes": {name: self.floats([row[a:b] for row in numbers]) for name, (a, b) in spans.items()},
            "indices": self.add("accessors", {"bufferView": self.view(packed), "componentType": UNSIGNED_SHORT,
                                              "count": len(indices), "type": "SCALAR"}),
            "material": self.material(part)}
        return self.add("nodes", {"name": part.name, "mesh": self.add("meshes", {"primitives": [primitive]})})


def glb(parts: Sequence[Part]) -> bytes:
    writer = Writer()
    writer.add("scenes", {"nodes": [writer.node(part) for part in parts]})
    writer.add("buffers", {"byteLength": len(writer.binary)})
    text = json.dumps(writer.json, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(writer.binary), b"BIN") + writer.binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
