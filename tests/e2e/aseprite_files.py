"""Writes Aseprite's files, chunk by chunk, and the sheets that its export dialog makes."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np

from flipbooks import save, write

DIRECTIONS = ["forward", "reverse", "pingpong", "pingpong_reverse"]
FLIP_X, FLIP_Y, TRANSPOSE = 1 << 31, 1 << 30, 1 << 29


def chunk(kind, body):
    return struct.pack("<IH", 6 + len(body), kind) + body


def text(name):
    return struct.pack("<H", len(name.encode())) + name.encode()


def layer(name="layer", flags=1, group=False, depth=0, mode=0, opacity=255, tileset=None):
    kind, tail = (int(group), b"") if tileset is None else (2, struct.pack("<I", tileset))
    return chunk(0x2004, struct.pack("<3H4xHB3x", flags, kind, depth, mode, opacity) + text(name) + tail)


def any_cel(index, kind, body, at=(0, 0), opacity=255, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, *at, opacity, kind, z) + body)


def cel(index, pixels, raw=False, **placing):
    pixels = np.uint8(pixels)
    data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return any_cel(index, 0 if raw else 2, struct.pack("<HH", *pixels.shape[1::-1]) + data, **placing)


def linked_cel(index, frame, **placing):
    return any_cel(index, 1, struct.pack("<H", frame), **placing)


def tilemap_cel(index, tiles, **placing):
    tiles = np.array(tiles, "<u4")
    head = struct.pack("<3H4I10x", *tiles.shape[::-1], 32, TRANSPOSE - 1, FLIP_X, FLIP_Y, TRANSPOSE)
    return any_cel(index, 3, head + zlib.compress(tiles.tobytes()), **placing)


def tileset(tiles, flags=6):
    data = zlib.compress(np.uint8(tiles).tobytes())
    count, height, width = np.shape(tiles)[:3]
    head = struct.pack("<3I2Hh14x", 0, flags, count, width, height, 1) + text("tiles")
    return chunk(0x2023, head + (bytes(8) if flags & 1 else struct.pack("<I", len(data)) + data))


def palette(colors, first=0):
    entries = b"".join(struct.pack("<H4B", 0, *color) for color in colors)
    return chunk(0x2019, struct.pack("<3I8x", first + len(colors), first, first + len(colors) - 1) + entries)


def old_palette(colors, kind=4):
    return chunk(kind, struct.pack("<HBB", 1, 0, len(colors)) + np.uint8(colors).tobytes())


def tag(name, first, last, direction="forward", repeat=0):
    """As the JSON has it."""
    count = {"repeat": str(repeat)} if repeat else {}
    return {"name": name, "from": first, "to": last, "direction": direction} | count


def tags(*entries):
    return chunk(0x2018, struct.pack("<H8x", len(entries)) + b"".join(
        struct.pack("<HHBH10x", each["from"], each["to"], DIRECTIONS.index(each["direction"]),
                    int(each.get("repeat", 0))) + text(each["name"]) for each in entries))


def pivot_slice(name, *keys):
    """Each key is a frame, its bounds and its pivot."""
    return chunk(0x2022, struct.pack("<3I", len(keys), 2, 0) + text(name) +
                 b"".join(struct.pack("<I6i", frame, *bounds, *pivot) for frame, bounds, pivot in keys))


def write_aseprite(path, size, *frames, depth=32, flags=1, transparent=0, durations=None):
    """Each frame is a list of chunks."""
    body = b""
    for chunks, duration in zip(frames, durations or [100] * len(frames)):
        data = b"".join(chunks)
        body += struct.pack("<I3H2xI", 16 + len(data), 0xF1FA, len(chunks), duration, len(chunks)) + data
    head = struct.pack("<I5HIH8xB", 128 + len(body), 0xA5E0, len(frames), *size, depth, flags, 100, transparent)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(head.ljust(128, b"\0") + body)
    return path


def write_export(items, form="hash", **meta):
    """Writes imp.png and imp.json. Each item is a name, its pixels, and the rest of its entry."""
    height = max(len(pixels) for _, pixels, _ in items)
    save("imp.png", np.hstack([np.pad(pixels, ((0, height - len(pixels)), (0, 0), (0, 0))) for _, pixels, _ in items]))
    entries, left = [], 0
    for name, pixels, more in items:
        size = {"w": pixels.shape[1], "h": pixels.shape[0]}
        entry = {"frame": {"x": left, "y": 0} | size, "spriteSourceSize": {"x": 0, "y": 0} | size, "sourceSize": size,
                 "duration": 100} | more
        # A hash may repeat a key, which a dictionary cannot.
        entries.append(f'"{name}": {json.dumps(entry)}' if form == "hash" else json.dumps({"filename": name} | entry))
        left += size["w"]
    frames = ("{%s}" if form == "hash" else "[%s]") % ", ".join(entries)
    return write("imp.json", '{"frames": %s, "meta": %s}' % (frames, json.dumps({"image": "imp.png"} | meta)))


def export(layers, tag_list, only=None, split_tags=False, ignore_empty=False, name=None, form="hash", **meta):
    """Exports a sprite of frames by layer. It is flattened already if its one layer is called "".

    `name` is the Item Filename, in Python's notation.
    """
    count = len(next(iter(layers.values())))
    parts = [each for each in tag_list if each["name"] == only or split_tags] or [None]
    items = []
    for part in parts:
        numbers = range(part["from"], part["to"] + 1) if part else range(count)
        for layer_name, frames in layers.items():
            default = "".join(["imp", " ({layer})" * bool(layer_name), " #{tag}" * bool(part),
                               " {frame}" * (len(numbers) > 1), ".aseprite"])
            for index, number in enumerate(numbers):
                holders = [each for each in tag_list if each["from"] <= number <= each["to"]]
                inner = part or min(holders, key=lambda each: each["to"] - each["from"], default=None)
                label = (name or default).format(layer=layer_name, tag=inner["name"] if inner else "", frame=index,
                                                 frame1=index + 1, tagframe=number - inner["from"] if inner else index)
                if frames[number].any() or not ignore_empty:
                    items.append((label, frames[number], {}))
    listed = [{"name": each or "Layer 1", "opacity": 255, "blendMode": "normal"} for each in layers]
    return write_export(items, form, **{"frameTags": tag_list, "layers": listed} | meta)
