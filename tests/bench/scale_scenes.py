"""The workloads of scale_bench.py that draw scenes, towns and effects, or build worlds."""

import json
import math
import shutil
from pathlib import Path

import numpy as np

from flipbooks import write
from heightmaps import write_tiff
from measure import ROOT
from tiled_maps import tile_layer, write_map

LAYERS = [{"kind": "sprite", "picture": "art/burst.png", "columns": 4, "rows": 2},
          {"kind": "mesh", "model": "models/gem.glb", "size": 0.5},
          {"kind": "ribbon", "picture": "art/flow.png", "travel": [[0, 0], [1, 1]]}]


def edit(file, **keys):
    Path(file).write_text(json.dumps(json.loads(Path(file).read_text()) | keys))
    return file


def grid(count, step):
    side = math.ceil(math.sqrt(count))
    return [[step * (i % side - side / 2), step * (i // side - side / 2)] for i in range(count)]


def film(seconds):
    return ["--record", "out.mp4", "--zoom", 1, "--seconds", seconds]


def scene(count):
    edit("scene.json", sprites=[{"sprite": "torch", "at": grid(count, 1)}],
         lights=[{"at": [*place, 2]} for place in grid(count // 100, 10)])
    return ["scene", "scene.json", *film(1)]


def scene_tiled(cells):
    """Every cell has ground, and one in fifty has a torch."""
    side = round(math.sqrt(cells))
    torches = np.random.default_rng(0).random((side, side)) < 0.02
    layers = [tile_layer(np.ones((side, side))), tile_layer(2 * torches, "zlib")]
    tileset = {"name": "props", "tiles": [{"id": 0, "image": "floor.png"}, {"id": 1, "image": "torch.png"}]}
    return ["scene", write_map("level.tmj", layers, [tileset], side), "--sprites", "sprites", "--record", "out.png"]


def town(count):
    hut = json.loads(Path("town/town.json").read_text())["structures"][0]
    places = grid(count, 6)
    edit("town/town.json", terrain={"size": [2 * abs(places[0][0]) + 20] * 2}, walkable=[], obstacles=[],
         structures=[hut | {"name": f"hut{i}", "at": [x + 3, z + 4]} for i, (x, z) in enumerate(places)],
         props=[{"painting": "bush.webp", "height": 1, "at": [[x, z + 4] for x, z in places]}])
    return ["town", "town/town.json", "--record", "out.mp4", "--size", "640x360", "--seconds", 1]


def vfx_layers(count):
    shutil.copytree(ROOT / "assets/examples/vfx", "art")
    layers = [LAYERS[i % len(LAYERS)] | {"offset": [*place, 0]} for i, place in enumerate(grid(count, 0.3))]
    effects = write("storm.json", {"effects": {"storm": {"repeat": 1, "layers": layers}}})
    return ["vfx", "storm", "--effects", effects, "--no-characters", "--size", "320x180", *film(5)]


def vfx_sheet(*flags):
    return ["vfx", "cleave", "--sheet", "out", "--heights", *flags]


def write_hillside(side):
    """The land rolls, and falls to the south so that a river can start anywhere."""
    y, x = np.indices((side, side))
    write_tiff(Path("land.tif"), (20 + 3 * (side - y) + 20 * np.sin(x / 9) * np.sin(y / 13)).astype("f4"))
    return "land.tif"


def side_of(millions):
    return round(1000 * math.sqrt(millions))


def terrain(vertices_per_side, *flags, **keys):
    return ["terrain", write("World.json", {"vertices_per_side": vertices_per_side} | keys), *flags, "-o", "out"]


def terrain_tiles(millions):
    """The tiles keep their size, and their number grows. Erosion is off, since its margins dwarf such small tiles."""
    tiles = round(side_of(millions) / 250)
    return terrain(side_of(millions) // tiles * tiles + 1, "--tiles", tiles, erosion={"enabled": False})


def terrain_detail(millions):
    """The file grows too, so that it is always enlarged eight times."""
    return terrain(side_of(millions), source={"path": write_hillside(side_of(millions) // 8), "detail": True})


def terrain_features(count, feature):
    """Spreads the features over the middle of a map whose size stays the same."""
    places = np.add(grid(count, 0.6 / math.ceil(math.sqrt(count))), 0.5).tolist()
    return terrain(511, quad_cm=1600, source={"path": write_hillside(256)}, features=[feature(*at) for at in places])


def lake(x, y):
    """The lake lies a little above the hillside, so that it drains downhill."""
    return {"kind": "lake", "at": [x, y], "radius_m": 60, "level_m": 830 - 770 * y}


def river(x, y):
    return {"kind": "river", "path": [[x, y], [x + 0.01, y + 0.03]]}


def road(x, y):
    return {"kind": "road", "path": [[x, y], [x + 0.2, y + 0.1]], "max_grade": 0.3}


def terrain_rules(count, key):
    """Erosion is off, or its cost would hide that of the rules."""
    rules = [{"name": f"Rule{i}", "above_m": i, "below_slope": 0.8, "patches": 0.5} for i in range(count)]
    return terrain(1021, erosion={"enabled": False}, **{key: rules})


WORK = {
    "gallery": (3, "seconds", lambda count: ["gallery", "page:5", *film(count)]),
    "scene": (2000, "sprites", scene),
    "scene-tiled": (250_000, "cells", scene_tiled),
    "terrain": (4, "million vertices", lambda count: terrain(side_of(count))),
    "terrain-detail": (0.5, "million vertices", terrain_detail),
    "terrain-lakes": (4, "lakes", lambda count: terrain_features(count, lake)),
    "terrain-mesh": (0.5, "million vertices", lambda count: terrain(side_of(count), "--mesh")),
    "terrain-paint": (6, "entries", lambda count: terrain_rules(count, "paint")),
    "terrain-rivers": (8, "rivers", lambda count: terrain_features(count, river)),
    "terrain-roads": (10, "roads", lambda count: terrain_features(count, road)),
    "terrain-scatter": (6, "entries", lambda count: terrain_rules(count, "scatter")),
    "terrain-tiles": (0.6, "million vertices", terrain_tiles),
    "town": (100, "houses", town),
    "vfx": (9, "seconds", lambda count: ["vfx", "react_freeze", *film(count)]),
    "vfx-facings": (5, "facings", lambda count: vfx_sheet("--facings", count)),
    "vfx-frames": (8, "frames a second",
                   lambda count: vfx_sheet("--fps", count, "--facings", 8, "--style", "pixel", "--tile", 24)),
    "vfx-layers": (18, "layers", vfx_layers),
}
