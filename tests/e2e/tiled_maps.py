"""Writes Tiled's maps in each of their forms, and runs Tiled's own tools."""

import base64
import ctypes
import gzip
import json
import os
import subprocess
import xml.etree.ElementTree as ET
import zlib
from pathlib import Path

import numpy as np

from films import picture

HORIZONTAL, VERTICAL, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def run_tiled(*command):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(Path("xdg-config").resolve())}
    result = subprocess.run([str(word) for word in command], env=environment, capture_output=True, text=True,
                            timeout=120)
    assert result.returncode == 0, result.stderr


def rasterize(path, *flags):
    run_tiled("tmxrasterizer", "--no-smoothing", *flags, path, "tiled.png")
    return picture("tiled.png")


def resave(path, new_path, *flags):
    """Has Tiled open a map and save it, as XML or JSON."""
    run_tiled("tiled", *flags, "--export-map", "tmx" if new_path.endswith(".tmx") else "json", path, new_path)
    return new_path


def open_tileset(path):
    """What Tiled makes of a tileset."""
    run_tiled("tiled", "--export-tileset", "json", path, "opened.tsj")
    return json.loads(Path("opened.tsj").read_text())


def zstd(data):
    library = ctypes.CDLL("libzstd.so.1")
    room = ctypes.create_string_buffer(len(data) + 1024)
    size = library.ZSTD_compress(room, ctypes.c_size_t(len(room)), data, ctypes.c_size_t(len(data)), 3)
    return room.raw[:size]


PACKERS = {"base64": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd}


def properties(**values):
    types = {str: "string", int: "int", float: "float", bool: "bool"}
    return [{"name": name, "type": types[type(value)], "value": value} for name, value in values.items()]


def tile_layer(rows, encoding="csv", corner=None, **keys):
    """With a corner, the cells are a chunk of an infinite map."""
    gids = np.array(rows, "<u4")
    cells = {"height": gids.shape[0], "width": gids.shape[1], "data": gids.ravel().tolist()}
    if encoding != "csv":
        cells["data"] = base64.b64encode(PACKERS[encoding](gids.tobytes())).decode()
        keys |= {"encoding": "base64", "compression": "" if encoding == "base64" else encoding}
    if corner:
        cells = {"chunks": [cells | {"x": corner[0], "y": corner[1]}], "width": 16, "height": 16}
    return {"type": "tilelayer", "name": "tiles", "visible": True, "opacity": 1} | cells | keys


def object_layer(*objects, **keys):
    return {"type": "objectgroup", "name": "objects", "visible": True, "opacity": 1, "objects": list(objects)} | keys


def group(*layers, **keys):
    return {"type": "group", "name": "group", "visible": True, "opacity": 1, "layers": list(layers)} | keys


def at(x, y, tile_height=32, **keys):
    """An object at a point of the scene."""
    return {"x": (x + 0.5) * tile_height, "y": (y + 0.5) * tile_height, "visible": True} | keys


def write_map(path, layers, tilesets, side=8, tile=(32, 32), **keys):
    """Each tileset is a file's path or an embedded one. Their first ids are 1, 101, 201 and so on."""
    listed = [{"firstgid": 1 + 100 * i} | (tileset if isinstance(tileset, dict) else {"source": str(tileset)})
              for i, tileset in enumerate(tilesets)]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps({
        "type": "map", "version": "1.8", "orientation": "isometric", "width": side, "height": side,
        "tilewidth": tile[0], "tileheight": tile[1], "tilesets": listed, "layers": layers} | keys))
    return path


def spell_out_cells(path, new_path):
    """Rewrites a map's CSV in the oldest encoding, which has an element for each cell."""
    tree = ET.parse(path)
    for data in tree.iter("data"):
        data.attrib.clear()
        for owner in data.findall("chunk") or [data]:
            gids, owner.text = [int(gid) for gid in owner.text.split(",")], None
            owner.extend([ET.Element("tile", {"gid": str(gid)} if gid else {}) for gid in gids])
    tree.write(new_path)
    return new_path
