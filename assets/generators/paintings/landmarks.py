"""The arch, the bridge and the shrine, each within the solids that town.json gives it."""

import numpy as np

from . import joinery, plants
from .joinery import STONES, lantern
from .model import Model, drum

SANDSTONE = "#c9a07a", "#bb9070", "#d4b088", "#b08a72"
MARBLE = "#e6dcc8", "#ddd2c0", "#efe6d4"
LACQUER = "#c8442f"
GOLD = "#e6b84e"


def arch(model: Model) -> None:
    for y in np.arange(0, 8, 0.5):
        outer = 5.2 - 0.13 * y - 2.4 * max(y / 8 - 0.62, 0) ** 2 / 0.144 + model.spread(0.25)
        inner = 2.7 * np.sqrt(max(1 - (y / 5.6) ** 3, 0))
        tone = model.pick(*SANDSTONE)
        for side in -1, 1:
            for x, length in joinery.spans(model, outer - inner, 1.6):
                model.stone((side * (x + (outer + inner) / 2), y, -1.3 + model.spread(0.2)),
                            (length + 0.45, 0.85 + model.spread(0.15), 2.3 - 0.08 * y), tone * (1 + model.spread(0.05)),
                            (0, model.spread(14), model.spread(4)), 0.42)
    for x, y, size in (-1.6, 8.2, 0.85), (-0.3, 8.45, 0.8), (1.3, 8.2, 0.7), (-3.4, 6.7, 0.7), (3.6, 6.2, 0.6):
        plants.bough(model, (x, y, -1), (1.3 * size, 0.55 * size, size), leaf=0.2)
    for x, top, length in (-1.9, 7.9, 3.2), (-0.9, 8, 2.2), (1.5, 7.8, 2.9), (3.7, 5.9, 2), (-3.6, 6.4, 1.6):
        for y in np.arange(top - length, top, 0.25):
            plants.bough(model, (x + model.spread(0.1), y, -0.1), (0.32 - 0.07 * (top - y), 0.2, 0.1), leaf=0.14)
    for x in -4.6, -3.2, 3.3, 4.5:
        plants.bough(model, (x, 0.55, -0.45), (0.65, 0.5, 0.4), leaf=0.18)
        plants.blooms(model, (x, 0.55, -0.45), (0.65, 0.5, 0.4), 9, *plants.PETALS[:2])


def bridge(model: Model) -> None:
    span, spring = 3.6, -4.9
    for y in np.arange(-8, 0, 0.5):
        inner = np.sqrt(max((span + 0.2) ** 2 - max(y - spring, 0) ** 2, 0))
        for side in -1, 1:
            with model.within((side * (inner + 8.4) / 2, y, 1.8)):
                joinery.masonry(model, 8.4 - inner, 0.5, 0.5)
    for angle in np.linspace(-88, 88, 21):
        with model.within((0, spring, 1.85), (0, 0, angle)):
            model.box((0, span + 0.1, -1.8), (0.64, 0.4, 3.5), model.pick(*STONES))
            model.stone((0, span, 0), (0.62, 0.8, 0.3), model.pick(*MARBLE), wear=0.2)
    model.box((0, -0.2, 0), (16.8, 0.3, 3.4), joinery.MORTAR)
    for x, length in joinery.spans(model, 16.8, 0.45):
        model.stone((x, 0, 0), (length - 0.04, 0.2, 3.3), model.pick("#c08c56", "#b07c4a", "#ca9860"), wear=0.1)
    for z in -1.75, 1.75:
        with model.within((0, 0, z + 0.1)):
            joinery.masonry(model, 16.8, 0.6, 0.3)
        for x, length in joinery.spans(model, 16.8, 1):
            model.stone((x, 0.6, z), (length - 0.03, 0.2, 0.48), model.pick(*MARBLE), wear=0.2)
    for x in -7.9, -2.7, 2.7, 7.9:
        model.stone((x, 0, -1.75), (0.62, 1.3, 0.5), model.pick(*MARBLE), wear=0.15)
        model.box((x, 1.3, -1.75), (0.1, 0.9, 0.1), "#3e3a48")
        lantern(model, (x, 2.2, -1.75))
    for x, length in (-4.6, 3.2), (-3.7, 1.5), (4.2, 2.4), (1.2, 1):
        for y in np.arange(0.4 - length, 0.4, 0.28):
            plants.bough(model, (x + model.spread(0.2), y, 1.95), (0.55 + 0.12 * y, 0.22, 0.1), leaf=0.15)


def swept_roof(model: Model, width: float, depth: float, height: float, top: float) -> None:
    """Hipped and hollow, with lifted corners. `top` is the share of its width that is left at the top."""
    model.box((0, -0.1, 0), (width - 0.7, 0.25, depth - 0.7), "#7a2c28")
    for turn, across, out in (0, width, depth), (90, depth, width), (-90, depth, width):
        with model.within(turn=(0, turn, 0)):
            for x in np.linspace(-1, 1, round(across / 0.3)):
                shares = np.linspace(0, 1, 8)
                inset = shares * (1 - top) * depth / 2
                points = np.column_stack([x * (across / 2 - inset),
                                          height * shares ** 1.6 + 0.6 * x ** 4 * (1 - shares) ** 2, out / 2 - inset])
                is_hip = abs(x) == 1
                for start, end in zip(points, points[1:]):
                    color = model.pick(GOLD) if is_hip else model.pick(*joinery.VERDIGRIS)
                    model.beam(start, end + (end - start) * 0.1, 0.36, color, drum(0.85, 6))
                model.ball(points[0], (0.3, 0.3, 0.12), "#e9dfc0")


def hall(model: Model, width: float, depth: float, height: float, bays: int) -> None:
    model.box((0, 0, 0), (width - 0.3, height, depth - 0.8), "#f4e8d0")
    for x in np.linspace(-width / 2, width / 2, bays + 1):
        model.add(drum(1, 12), (x, 0, depth / 2), (0.42, height, 0.42), LACQUER)
        model.add(drum(1, 12), (x, 0, depth / 2), (0.52, 0.22, 0.52), GOLD)
    model.box((0, height - 0.75, depth / 2), (width + 0.9, 0.28, 0.3), LACQUER)
    for x in (np.arange(bays) - bays // 2) * width / bays:
        low = 0.05 if x == 0 else 0.3 * height
        model.box((x, low, depth / 2 - 0.4), (0.62 * width / bays, 0.72 * height - low, 0.1), "#ffcf7a").glows = True
        for bar in np.linspace(-0.31, 0.31, 5 if x else 0) * width / bays:
            model.box((x + bar, low, depth / 2 - 0.35), (0.06, 0.72 * height - low, 0.06), "#7a2c28")


def shrine(model: Model) -> None:
    model.box((0, 0, 0), (9.9, 1.2, 5.9), MARBLE[1])
    with model.within((0, 0, 3)):
        joinery.masonry(model, 10, 1.2)
    for rise in range(5):
        for x, length in joinery.spans(model, 3.6, 1.2):
            model.stone((x, 0, 4.4 - 0.3 * rise), (length, 0.24 * (rise + 1), 0.4), model.pick(*MARBLE), wear=0.1)
    for side in -1, 1:
        model.box((3.4 * side, 1.85, 2.85), (3, 0.12, 0.12), LACQUER)
        for x in np.linspace(1.95, 4.85, 6):
            model.box((x * side, 1.2, 2.85), (0.14, 0.85, 0.14), LACQUER)
        model.ball((2.25 * side, 3.5, 2.5), (0.6, 0.75, 0.6), "#ff9a58").glows = True
    with model.within((0, 1.2, 0)):
        hall(model, 7.5, 4.2, 3.8, 5)
    with model.within((0, 4.8, 0)):
        swept_roof(model, 10.6, 6.6, 1.5, 0.3)
    with model.within((0, 6.1, 0)):
        hall(model, 4.5, 2.4, 2.3, 3)
    with model.within((0, 8.2, 0)):
        swept_roof(model, 7, 4.6, 1.9, 0.02)
    model.beam((-1.5, 10.2, 0), (1.5, 10.2, 0), 0.4, GOLD)
    for y, size in (10.6, 0.7), (11.1, 0.5), (11.5, 0.32):
        model.ball((0, y, 0), (size, 0.6, size), GOLD)
