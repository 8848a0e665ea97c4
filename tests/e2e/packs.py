"""Writes small art packs, and reads packed files with none of Kiln's code. Pillow decodes the blocks."""

import hashlib
import io
import json
import struct
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from harness import ROOT, kiln, report

MEADOW = ROOT / "assets/meadow"
HEAD = '[pack]\nformat = 1\nid = "a.b"\nversion = "1.0.0"\n'
CREDIT = 'author = "A"\ntool = "T"\nlicense = "L"\n'


def entry(table, **keys):
    lines = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items())
    return f"[[{table}]]\n{lines}" + ("" if table.endswith(".lod") else CREDIT)


def model(number, *files, **last):
    levels = [entry("model.lod", file=file, distance=10 * (i + 1)) for i, file in enumerate(files[:-1])]
    return entry("model", id=f"0x02{number:06X}") + "".join(levels) + entry("model.lod", file=files[-1], **last)


def write_manifest(folder, *parts):
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, "manifest.toml").write_text(HEAD + "".join(parts))
    return folder


def write_png(path, texels):
    """A colour alone is a flat picture."""
    texels = np.array(texels, np.uint8)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.tile(texels, (8, 8, 1)) if texels.ndim == 1 else texels).save(path, "PNG")


def write_card(path, picture=None, copies=1, at=(0, 0, 0), material=(), change=lambda gltf: None):
    """An upright square, in a .gltf that the client reads until `change` has had its way with it."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)] * copies
    data = b"".join(struct.pack("<5f", x - 0.5, y, 0, x, 1 - y) for x, y in corners)
    gltf = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "translation": list(at)}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "materials": [dict(material)],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(corners), "type": "VEC3",
                           "min": [-0.5, 0, 0], "max": [0.5, 1, 0]},
                          {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": len(corners),
                           "type": "VEC2"}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 20}],
            "buffers": [{"uri": f"{path.stem}.bin", "byteLength": len(data)}]}
    if picture:
        gltf["materials"][0]["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
        gltf |= {"textures": [{"source": 0}], "images": [{"uri": picture}]}
    change(gltf)
    path.with_suffix(".bin").write_bytes(data)
    path.write_text(json.dumps(gltf))
    return path


def put(pointer, value):
    """A change to a JSON document. A value of `...` removes the key."""
    def change(document):
        *way, last = (int(part) if part.isdigit() else part for part in pointer.split("/")[1:])
        for part in way:
            document = document[part]
        document.pop(last) if value is ... else document.__setitem__(last, value)
    return change


class Stream(io.BytesIO):
    def word(self):
        return struct.unpack("<I", self.read(4))[0]

    def counted(self):
        return self.read(self.word())


class Packed:
    def __init__(self, path):
        self.data = Path(path).read_bytes()
        magic, self.block, size, data_set, subset = struct.unpack_from("<4I4s", self.data, 0x140)
        assert (magic, size, data_set, subset) == (0x5442, len(self.data), 1, b"Pack")
        contents = self.record(1)
        assert hashlib.sha256(contents[:-32]).digest() == contents[-32:]
        stream = Stream(contents[:-32])
        assert stream.read(12) == b"DAPK\1\0\0\0\1\0\0\0"
        self.name, self.hash = stream.counted().decode(), stream.counted().decode()
        self.records, self.listed = {}, []
        for _ in range(stream.word()):
            kind, key, number, size = stream.read(1)[0], stream.counted().decode(), stream.word(), stream.word()
            self.records[key] = self.record(number) if number else b""
            self.listed.append((kind, key, number))
            assert (len(self.records[key]), hashlib.sha256(self.records[key]).digest()) == (size, stream.read(32))
        assert stream.read() == b""

    def chain(self, offset, size):
        data = b""
        while len(data) < size:
            assert 0x400 <= offset < 2**31 and (offset - 0x400) % self.block == 0
            data += self.data[offset + 4:offset + self.block]
            offset, = struct.unpack_from("<I", self.data, offset)
        assert offset == 0
        return data[:size]

    def record(self, number):
        """Searches the B-tree from its root."""
        offset, = struct.unpack_from("<I", self.data, 0x160)
        while True:
            node = self.chain(offset, 1716)
            *children, count = struct.unpack_from("<63I", node)
            entries = list(struct.iter_unpack("<6I", node[0xFC:0xFC + 24 * count]))
            for flags, own, first, size, date, patch in entries:
                if own == number:
                    assert (flags, date, patch) == (0x10000, 0, 0)
                    return self.chain(first, size)
            offset = children[sum(each[1] < number for each in entries)]

    def pictures(self, key):
        """For each: its colour flag, its codec, and its levels as arrays."""
        stream, pictures = Stream(self.records[key]), []
        for _ in range(stream.word()):
            width, height, flag, codec, count = (stream.word() for _ in range(5))
            sizes = [(max(width >> level, 1), max(height >> level, 1)) for level in range(count)]
            assert sizes.index((1, 1)) == count - 1
            pictures.append((flag, codec, [decode(stream.counted(), size, codec) for size in sizes]))
        assert stream.read() == b""
        return pictures


def decode(data, size, codec):
    decoder = {0: ("RGBA", "raw"), 4: ("L", "bcn", 4), 5: ("RGB", "bcn", 5), 7: ("RGBA", "bcn", 7)}[codec]
    return np.array(Image.frombytes(decoder[0], size, data, *decoder[1:])).astype(int)


def packed(folder, *flags):
    kiln("pack", folder, "--out", "packed.dat", *flags)
    return Packed("packed.dat")


def folder_hash(folder, reads):
    """`reads` are the files as a client reads them, in order."""
    framed = b"".join(struct.pack("<Q", len(part)) + part for path in reads
                      for part in (path.encode(), Path(folder, path).read_bytes()))
    return subprocess.run(["b3sum"], input=framed, capture_output=True, check=True).stdout[:16].decode()


def problems_by_pack(*arguments, status=1):
    found = {}
    for problem in report("check", *arguments, status=status)["problems"]:
        found.setdefault(problem["file"].split("/")[1], []).append(problem)
    return found


def check_refusals(write, good, refusals, reach):
    """Each is what to replace in `good`, with what, and the one error that this must cause.

    The error lies on the line of the change, or on that of its table, at most `reach` lines above.
    """
    write("packs/good", good)
    for number, (old, new, _) in enumerate(refusals):
        write(f"packs/{number}", good.replace(old, new, 1))
    found = problems_by_pack("packs")
    assert set(found) == set(map(str, range(len(refusals))))
    for number, (old, new, code) in enumerate(refusals):
        errors = [each for each in found[str(number)] if each["severity"] == "error"]
        assert {each["code"] for each in errors} == {f"pack-{code}"}, (old, new, errors)
        line = good[:good.index(old)].count("\n") + 1
        assert errors[0]["message"].startswith("the pack is refused: ") and "; " in errors[0]["message"]
        assert -reach <= int(errors[0]["where"].removeprefix("line ")) - line <= 1, (old, new, errors)
