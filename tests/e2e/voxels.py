"""Writes MagicaVoxel files, with none of Kiln's code."""

import struct
from pathlib import Path


def chunk(name, content, children=b""):
    return name.encode() + struct.pack("<2i", len(content), len(children)) + content + children


def numbers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def attributes(**pairs):
    texts = [str(text).encode() for key, value in pairs.items() for text in (f"_{key}", value)]
    return numbers(len(pairs)) + b"".join(numbers(len(text)) + text for text in texts)


def volume(size, voxels):
    """Each voxel is (x, y, z, palette index)."""
    return chunk("SIZE", numbers(*size)) + chunk("XYZI", numbers(len(voxels)) + b"".join(map(bytes, voxels)))


def block(size, index):
    return volume(size, [(x, y, z, index) for x in range(size[0]) for y in range(size[1]) for z in range(size[2])])


def palette(*colors):
    """The first colour has index 1."""
    return chunk("RGBA", b"".join(bytes([*color, 255]) for color in colors).ljust(1024, b"\0"))


def transform(node, child, layer=-1, t="0 0 0", r=4, **more):
    return chunk("nTRN", numbers(node) + attributes(**more) + numbers(child, -1, layer, 1) + attributes(t=t, r=r))


def group(node, *children):
    return chunk("nGRP", numbers(node) + attributes() + numbers(len(children), *children))


def shape(node, model):
    return chunk("nSHP", numbers(node) + attributes() + numbers(1, model) + attributes())


def write_vox(path, *chunks):
    Path(path).write_bytes(b"VOX " + numbers(150) + chunk("MAIN", b"", b"".join(chunks)))
    return path
