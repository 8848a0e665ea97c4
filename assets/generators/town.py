"""Paints the example town. Run it with the names of some paintings, or with none for all of them."""

import json
import re
import sys
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from paintings import houses, landmarks, plants, props, scenery, tiles
from paintings.fields import Array
from paintings.model import BOX, GABLE, Model, drum
from paintings.studio import axes_of, bounds_of, paint

TOWN = Path(__file__).resolve().parents[1] / "town"
PITCH = 34
PIXELS_PER_METRE = 56

MODELS: dict[str, Callable[[Model], None]] = {
    "mill": houses.mill, "cottage": houses.cottage, "inn": houses.inn, "bakery": houses.bakery,
    "corner_house": houses.corner_house, "arch": landmarks.arch, "bridge": landmarks.bridge, "shrine": landmarks.shrine,
    "oak": plants.tree, "cherry": partial(plants.tree, tones=plants.BLOSSOM),
    "maple": partial(plants.tree, tones=plants.MAPLE), "cypress": plants.cypress, "bush": plants.bush,
    "roses": lambda model: plants.bush(model, "#e8607a", "#f8b0b8"), "flowers": plants.flowers, "wheat": plants.wheat,
    "boulders": props.boulders, "lamp": props.lamp, "barrels": props.barrels, "stall": props.stall, "well": props.well,
    "fence": props.fence, "haystack": props.haystack, "stone_lantern": props.stone_lantern,
    "traveller": props.traveller}
PICTURES: dict[str, Callable[[], Array]] = {
    "grass": tiles.grass, "meadow": tiles.meadow, "cobbles": tiles.cobbles, "dirt": tiles.dirt, "rock": tiles.rock,
    "water": tiles.water, "hills": scenery.hills, "mountains": scenery.mountains, "clouds": scenery.clouds}


def frame_of(solids: list[dict[str, Any]], pitch: float) -> Array:
    proxy = Model(0)
    for solid in solids:
        shape = {"gable": GABLE, "cyl": drum(solid.get("taper", 1)), "cone": drum(0)}.get(solid["shape"], BOX)
        width, height, depth = (solid["size"] + solid["size"])[:3]
        x, y, z = solid.get("at", (0, 0, 0))
        if solid.get("lift"):
            y += (z - solids[0]["at"][2]) * np.tan(np.radians(pitch))
        proxy.add(shape, (x, y, z), (width, height, 0 if solid["shape"] == "flat" else depth), "#000000",
                  (0, solid.get("turn", 0), 0))
    return bounds_of(proxy.parts, axes_of(pitch))


def paint_model(name: str) -> Array:
    """A structure is painted in its proxy's frame, turned as its first solid is."""
    town = json.loads(re.sub("//.*", "", (TOWN / "town.json").read_text()))
    structure = next((each for each in town["structures"] if each["painting"] == f"{name}.webp"), None)
    model = Model(zlib.crc32(name.encode()))
    with model.within(turn=(0, structure["solids"][0].get("turn", 0) if structure else 0, 0)):
        MODELS[name](model)
    if structure:
        pitch = PITCH - structure.get("tip", 0)
        return paint(model, pitch, PIXELS_PER_METRE, frame_of(structure["solids"], pitch))
    if name == "traveller":
        return paint(model, PITCH, 2 * PIXELS_PER_METRE, np.array([[-2.8, -0.1], [2.8, 1.72]]))
    return paint(model, PITCH, PIXELS_PER_METRE)


def write(name: str) -> None:
    picture = paint_model(name) if name in MODELS else PICTURES[name]()
    levels = np.round(np.clip(picture, 0, 1) * 255).astype(np.uint8)
    Image.fromarray(levels).save(TOWN / "paintings" / f"{name}.webp", quality=88, method=5)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        list(pool.map(write, sys.argv[1:] or [*MODELS, *PICTURES]))
