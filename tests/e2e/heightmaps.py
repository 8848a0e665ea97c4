"""Writes and reads elevation files without Kiln's libraries, and runs `kiln terrain` on them."""

import json
import re
import struct
import zlib

import numpy as np
from PIL import Image

from harness import ROOT, report

UNTOUCHED = {"erosion": {"enabled": False}, "spawn_pad_m": 0}
TIFF_TYPES = {"ascii": 2, "u2": 3, "u4": 4, "f8": 12}


class Landscape:
    def __init__(self, folder, result):
        self.folder, self.result = folder, result
        self.codes = sorted(problem["code"] for problem in result["problems"])

    def description(self):
        return json.loads((self.folder / "landscape.json").read_text())

    def picture(self, suffix):
        return np.array(Image.open(self.folder / f"{self.description()['name']}_{suffix}.png")).astype(int)

    def stitched(self, suffix):
        """A map, put together from its tiles, whose shared edges must be equal."""
        about = self.description()
        count, side = about["tiles"]["per_side"], about["tiles"]["vertices_per_side"]
        whole = np.full((count * (side - 1) + 1,) * 2, -1)
        for y, x in np.ndindex(count, count):
            tile = np.array(Image.open(self.folder / f"tiles/{about['name']}_{suffix}_x{x}_y{y}.png"))
            place = whole[y * (side - 1):, x * (side - 1):][:side, :side]
            assert np.array_equal(place[place >= 0], tile[place >= 0])
            place[:] = tile
        return whole

    def metres(self, suffix="Height", tiled=False):
        span = self.description()["elevation_m"]
        levels = self.stitched(suffix) if tiled else self.picture(suffix)
        return span["min"] + levels / 65535 * (span["max"] - span["min"])

    def lines(self, kind):
        """The `lakes`, `rivers` or `roads`, with their points as arrays."""
        entries = json.loads((self.folder / ("roads.json" if kind == "roads" else "water.json")).read_text())[kind]
        return [entry | {key: np.array(entry[key]) for key in ("points", "outline") if key in entry}
                for entry in entries]

    def under(self, grid, places):
        """The values of a map at the vertices nearest to places in metres."""
        x, y = np.rint(places[:, :2].T / self.description()["width_m"] * (len(grid) - 1)).astype(int)
        return grid[y, x]


def build(folder, manifest, *arguments, out="out", **options):
    (folder / "World.json").write_text(json.dumps(manifest))
    return Landscape(folder / out, report("terrain", folder / "World.json", "-o", folder / out, *arguments, **options))


def shaped(folder, metres, *arguments, **manifest):
    """Builds a world from these heights, on cells of 1 m, and by default leaves them as they are."""
    write_tiff(folder / "land.tif", metres.astype("f4"))
    return build(folder, UNTOUCHED | {"vertices_per_side": len(metres), "quad_cm": 100,
                                      "source": {"path": "land.tif"}} | manifest, *arguments)


def example(name):
    return json.loads(re.sub(r"(?m)^//.*", "", (ROOT / f"assets/worlds/{name}.json").read_text()))


def write_png(path, levels):
    Image.fromarray(levels.astype("i4") if levels.dtype == np.uint16 else levels).save(path)


def write_ascii(path, values, corner=(0, 0), cell=30):
    header = (f"ncols {values.shape[1]}\nnrows {values.shape[0]}\n"
              f"xllcorner {corner[0]}\nyllcorner {corner[1]}\ncellsize {cell}")
    np.savetxt(path, values, "%g", header=header, comments="")


def geo_keys(keys):
    """The tags for GeoTIFF's keys, whose values are codes, floats or text."""
    directory, numbers, text = [1, 1, 1, len(keys)], [], ""
    for key, value in sorted(keys.items()):
        if isinstance(value, str):
            directory += [key, 34737, len(value) + 1, len(text)]
            text += value + "|"
        elif isinstance(value, float):
            directory += [key, 34736, 1, len(numbers)]
            numbers.append(value)
        else:
            directory += [key, 0, 1, value]
    tags = {34735: np.array(directory if keys else [], "u2"), 34736: np.array(numbers, "f8"), 34737: text}
    return {tag: value for tag, value in tags.items() if len(value)}


def write_tiff(path, values, tags=(), order="<"):
    """One uncompressed strip, of one channel or several. `tags` maps numbers to text or arrays."""
    pixels = values.astype(values.dtype.newbyteorder(order)).tobytes()
    fields = {256: values.shape[1], 257: values.shape[0], 258: 8 * values.itemsize, 259: 1, 262: 1, 273: 8,
              279: len(pixels), 277: values[0, 0].size, 339: "uif".index(values.dtype.kind) + 1}
    fields = {tag: np.array([value], "u4") for tag, value in fields.items()} | dict(tags)
    heap, entries = pixels + bytes(len(pixels) % 2), b""
    for tag, value in sorted(fields.items()):
        kind = "ascii" if isinstance(value, str) else value.dtype.str[1:]
        data = value.encode() + b"\0" if kind == "ascii" else value.astype(order + kind).tobytes()
        entries += struct.pack(order + "HHI", tag, TIFF_TYPES[kind], len(data) if kind == "ascii" else value.size)
        entries += data.ljust(4, b"\0") if len(data) <= 4 else struct.pack(order + "I", 8 + len(heap))
        heap += data + bytes(len(data) % 2) if len(data) > 4 else b""
    start = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(heap))
    path.write_bytes(start + heap + struct.pack(order + "H", len(fields)) + entries + bytes(4))


def write_exr(path, values):
    """One uncompressed channel of floats."""
    rows, columns = values.shape
    window = struct.pack("<4i", 0, 0, columns - 1, rows - 1)
    attributes = [("channels", "chlist", b"R\0" + struct.pack("<4i", 2, 0, 1, 1) + b"\0"),
                  ("compression", "compression", b"\0"), ("dataWindow", "box2i", window),
                  ("displayWindow", "box2i", window), ("lineOrder", "lineOrder", b"\0"),
                  ("pixelAspectRatio", "float", struct.pack("<f", 1)), ("screenWindowCenter", "v2f", bytes(8)),
                  ("screenWindowWidth", "float", struct.pack("<f", 1))]
    header = b"v/1\1\2\0\0\0" + b"".join(f"{name}\0{kind}\0".encode() + struct.pack("<i", len(data)) + data
                                         for name, kind, data in attributes) + b"\0"
    lines = [struct.pack("<2i", y, 4 * columns) + values[y].astype("<f4").tobytes() for y in range(rows)]
    offsets = len(header) + 8 * rows + len(lines[0]) * np.arange(rows, dtype="<u8")
    path.write_bytes(header + offsets.tobytes() + b"".join(lines))


def read_exr(path, side):
    """A square of floats in zipped blocks of 16 rows."""
    data, at, values = path.read_bytes(), 8, b""
    while data[at]:
        at = data.index(0, data.index(0, at) + 1) + 1
        at += 4 + struct.unpack_from("<i", data, at)[0]
    for offset in struct.unpack_from(f"<{(side + 15) // 16}Q", data, at + 1):
        top, size = struct.unpack_from("<2i", data, offset)
        block = data[offset + 8:offset + 8 + size]
        if size < 4 * side * min(16, side - top):
            summed = np.cumsum(np.frombuffer(zlib.decompress(block), "u1").astype(int) - 128) + 128
            block = summed.astype("u1").reshape(2, -1).T.tobytes()
        values += block
    return np.frombuffer(values, "<f4").reshape(side, side)
