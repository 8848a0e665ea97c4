"""The parts of buildings. Those of a wall face +z from the plane z = 0."""

import numpy as np

from . import plants
from .fields import Vector
from .model import BALL, GABLE, Model, drum

Colors = tuple[str, ...]

TIMBER = "#6b4632"
STONES = "#b9ab98", "#a79c92", "#c7b9a0", "#9c968f", "#b3a08a"
MORTAR = "#756a66"
LAMPLIGHT = "#ffd98a"
TERRACOTTA = "#cf6a44", "#c25c3e", "#dc7c4c", "#b8553c", "#d4744a"
SLATE = "#5d7fa0", "#547394", "#6a8cab", "#5a86a0", "#4f6b8c"
STRAW = "#d2a95c", "#c59a50", "#dcb66a", "#b98e4a"
VERDIGRIS = "#4f9a8c", "#468c84", "#5ca896", "#43827e"


def spans(model: Model, width: float, usual: float) -> list[tuple[float, float]]:
    """The middles and lengths of uneven pieces that fill a width."""
    lengths = model.random.uniform(0.7, 1.3, max(round(width / usual), 1))
    lengths *= width / lengths.sum()
    return list(zip(np.cumsum(lengths) - lengths / 2 - width / 2, lengths))


def masonry(model: Model, width: float, height: float, course: float = 0.4) -> None:
    model.box((0, 0, -0.1), (width - 0.05, height, 0.22), MORTAR)
    for y, tall in spans(model, height, course):
        for x, length in spans(model, width, 1.8 * course):
            model.stone((x, y + (height - tall) / 2, model.spread(0.02)), (length - 0.03, tall - 0.03, 0.16),
                        model.pick(*STONES))


def round_masonry(model: Model, radius: float, top_radius: float, height: float, colors: Colors = STONES) -> None:
    model.add(drum(top_radius / radius), (0, 0, 0), (2 * radius - 0.1, height, 2 * radius - 0.1), MORTAR)
    for y, tall in spans(model, height, 0.42):
        own = radius + (top_radius - radius) * (y / height + 0.5)
        for along, length in spans(model, 2 * np.pi * own, 0.75):
            with model.within(turn=(0, np.degrees(along / own), 0)):
                model.stone((0, y + (height - tall) / 2, own - 0.08), (length - 0.02, tall - 0.03, 0.2),
                            model.pick(*colors))


def window(model: Model, x: float, y: float, shutters: str, has_flowers: bool = False) -> None:
    with model.within((x, y, 0.08)):
        model.box((0, -0.08, 0), (1.0, 1.36, 0.1), TIMBER)
        glass = model.box((0, 0.02, 0.02), (0.8, 1.16, 0.1), model.pick("#e8a444", "#4c6f8c", "#5d87a2"))
        glass.glows = True
        model.box((0, 0, 0.05), (0.07, 1.2, 0.08), "#efe2c6")
        model.box((0, 0.62, 0.05), (0.8, 0.07, 0.08), "#efe2c6")
        model.box((0, -0.16, 0.06), (1.2, 0.1, 0.26), "#8a6244")
        for side in (-0.78, -0.6, 0.6, 0.78) if shutters else ():
            model.box((side, -0.04, 0.03), (0.17, 1.28, 0.08), model.pick(shutters))
        if has_flowers:
            model.box((0, -0.42, 0.14), (1.15, 0.28, 0.26), "#8a5a3a")
            for side in -0.36, 0, 0.36:
                plants.bough(model, (side, -0.1, 0.2), (0.26, 0.17, 0.15), leaf=0.12)
                plants.blooms(model, (side, -0.1, 0.2), (0.26, 0.17, 0.15), 4, *plants.PETALS[2:])


def door(model: Model, x: float, color: str) -> None:
    with model.within((x, 0, 0.1)):
        for across in np.linspace(-0.52, 0.52, 5):
            model.box((across, 0, 0), (0.24, 1.7 + np.sqrt(0.5 - across ** 2), 0.1), model.pick(color))
        for angle in np.linspace(-80, 80, 7):
            with model.within((0, 1.65, 0.03), (0, 0, angle)):
                model.stone((0, 0.66, 0), (0.36, 0.3, 0.2), model.pick("#dccfb4"))
        for y in 0.02, 0.57, 1.12:
            for side in -0.8, 0.8:
                model.stone((side, y, 0.03), (0.32, 0.53, 0.2), model.pick("#dccfb4"))
        for y in 0.5, 1.5:
            model.box((0, y, 0.04), (1.25, 0.08, 0.06), "#3e3640")
        model.ball((0.38, 1.05, 0.1), (0.13, 0.13, 0.1), "#e8bf5a")


def lantern(model: Model, at: Vector) -> None:
    with model.within(at, (0, 45, 0)):
        model.add(drum(1.3, 4), (0, 0, 0), (0.32, 0.4, 0.32), LAMPLIGHT).glows = True
        model.add(drum(0.1, 4), (0, 0.4, 0), (0.56, 0.26, 0.56), "#3e3a48")
        model.add(drum(1, 4), (0, -0.06, 0), (0.36, 0.07, 0.36), "#3e3a48")


def framing(model: Model, width: float, height: float, bays: int) -> None:
    for y in 0, height - 0.22:
        model.box((0, y, 0.03), (width + 0.1, 0.24, 0.16), model.pick(TIMBER))
    posts = np.linspace(-width / 2 + 0.08, width / 2 - 0.08, bays + 1)
    for x in posts:
        model.box((x, 0, 0.02), (0.2, height, 0.14), model.pick(TIMBER), (0, 0, model.spread(1.2)))
    for bay in range(0, bays, 2):
        first, second = posts[bay:bay + 2][::1 if 2 * bay < bays else -1]
        model.beam((first, 0.15, 0), (second, height - 0.15, 0), 0.15, model.pick(TIMBER))


def shingle(model: Model, at: Vector, width: float, colors: Colors) -> None:
    """On a roof whose slope runs up y, and which faces +z."""
    x, y, z = at
    if colors != STRAW:
        model.stone((x, y + model.spread(0.03), z + 0.1), (width - 0.02, 0.62, 0.09), model.pick(*colors),
                    (-10, 0, model.spread(2.5)), 0.2)
        return
    for across in np.linspace(-width / 2, width / 2, 4):
        model.add(BALL, (x + across, y + model.spread(0.09), z + 0.14), (0.15, 1.15, 0.13), model.pick(*colors),
                  (-8, 0, model.spread(5)))


def roof(model: Model, size: Vector, colors: Colors, plaster: str) -> None:
    """Its ridge runs along x, and it overhangs its gables by half a metre."""
    width, height, depth = size
    slope, lean = float(np.hypot(height, depth / 2)), np.degrees(np.arctan2(depth / 2, height))
    model.add(GABLE, (0, 0, 0), (width - 1, height - 0.15, depth - 0.3), plaster)
    for side in 0, 180:
        with model.within(turn=(0, side, 0)):
            with model.within((0, 0, depth / 2), (-lean, 0, 0)):
                model.box((0, 0.05, -0.06), (width - 0.1, slope, 0.14), "#4c3630")
                for y in np.arange(0, slope - (0.8 if colors == STRAW else 0.35), 0.42):
                    for x, length in spans(model, width, 0.46):
                        shingle(model, (x, y, 0), length, colors)
                for end in -1, 1:
                    model.box((end * (width / 2 - 0.05), 0, -0.1), (0.14, slope, 0.26), TIMBER)
            with model.within((width / 2 - 0.5, 0, 0), (0, 90, 0)):
                model.box((0, 0, 0.02), (0.2, height - 0.3, 0.14), TIMBER)
                model.box((0, 0.52 * height, 0.02), (0.42 * depth, 0.18, 0.14), TIMBER)
                for end in -1, 1:
                    model.beam((end * 0.36 * depth, 0, 0), (end * 0.12 * depth, 0.53 * height, 0), 0.16, TIMBER)
    for x, length in spans(model, width, 0.55):
        model.beam((x - length / 2, height + 0.02, 0), (x + length / 2, height + 0.05, 0), 0.36,
                   model.pick(*colors) * 0.9, drum(0.85, 8))


def spire(model: Model, radius: float, height: float, colors: Colors) -> None:
    model.add(drum(0), (0, 0, 0), (2 * radius, height, 2 * radius), model.pick(*colors) * 0.6)
    lean, slope = np.degrees(np.arctan2(radius, height)), np.hypot(radius, height)
    for share in np.arange(0, 1 - 0.5 / slope, 0.4 / slope):
        own = radius * (1 - share)
        for along, length in spans(model, 2 * np.pi * own, 0.42):
            with model.within(turn=(0, np.degrees(along / own), 0)):
                with model.within((0, share * height, own), (-lean, 0, 0)):
                    shingle(model, (0, 0, -0.03), length, colors)
    model.add(drum(0.1, 8), (0, height - 0.45, 0), (0.55, 0.9, 0.55), "#d9ad52")


def chimney(model: Model, at: Vector, height: float) -> None:
    with model.within(at):
        for side in -90, 0, 90, 180:
            with model.within(turn=(0, side, 0)), model.within((0, 0, 0.36)):
                masonry(model, 0.85, height, 0.3)
        model.stone((0, height, 0), (1.1, 0.18, 1.1), STONES[2], wear=0.15)
        model.add(drum(0.8, 10), (0, height + 0.18, 0), (0.45, 0.4, 0.45), TERRACOTTA[1])
        model.add(drum(1, 10), (0, height + 0.58, 0), (0.26, 0.01, 0.26), "#2c2630")


def awning(model: Model, at: Vector, width: float, reach: float, color: str) -> None:
    count = round(width / 0.42) | 1
    with model.within(at):
        for i, x in enumerate((np.arange(count) - count // 2) * width / count):
            cloth = "#f6ecd6" if i % 2 else color
            model.box((x, 0, 0), (width / count, reach / np.cos(np.radians(24)), 0.04), cloth, (114, 0, 0))
            model.ball((x, -0.445 * reach - 0.04, reach), (width / count, 0.42, 0.06), cloth)


def ivy(model: Model, x: float, height: float, flowers: Colors = ()) -> None:
    for y in np.arange(0.35, height, 0.36):
        middle, radii = (x + model.spread(0.4), y, 0.1), (0.62 - 0.3 * y / height, 0.32, 0.14)
        plants.bough(model, middle, radii, leaf=0.15)
        if flowers:
            plants.blooms(model, middle, radii, 4, *flowers)
