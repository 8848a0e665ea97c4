"""The street's buildings, each within the solids that town.json gives it."""

from collections.abc import Iterator

import numpy as np

from . import joinery, plants
from .joinery import TIMBER, awning, chimney, door, framing, ivy, lantern, masonry, roof, window
from .model import Model, drum


def walls(model: Model, width: float, depth: float, y: float) -> Iterator[float]:
    """Stands the model on the front and then on each side, and gives that wall's width."""
    for turn, across, out in (0, width, depth), (90, depth, width), (-90, depth, width):
        with model.within(turn=(0, turn, 0)), model.within((0, y, out / 2)):
            yield across


def stone_storey(model: Model, width: float, depth: float, height: float) -> None:
    model.box((0, 0, 0), (width - 0.1, height, depth - 0.1), joinery.MORTAR)
    for across in walls(model, width, depth, 0):
        masonry(model, across, height)


def timber_storey(model: Model, width: float, depth: float, y: float, plaster: str, shutters: str) -> None:
    model.box((0, y, 0), (width, 2.9, depth), plaster)
    for across in walls(model, width, depth, y):
        bays = round(across / 1.45) | 1
        framing(model, across, 2.9, bays)
        for bay in range(1, bays, 2):
            window(model, ((bay + 0.5) / bays - 0.5) * across, 0.8, shutters, has_flowers=True)


def inn(model: Model) -> None:
    stone_storey(model, 8.6, 5, 3.1)
    timber_storey(model, 8.9, 5.3, 3.1, "#f3e3c0", "#4f8a6a")
    with model.within((0, 0, 2.5)):
        door(model, 0, "#8a4e34")
        for side in -1, 1:
            window(model, 2.7 * side, 1, "#4f8a6a")
            lantern(model, (1.35 * side, 1.7, 0.3))
        ivy(model, -3.9, 4.4)
    with model.within((0, 5.8, 0)):
        roof(model, (9.9, 2.9, 6.3), joinery.TERRACOTTA, "#f3e3c0")
        chimney(model, (2.9, 2, 0), 1.7)
        for x in -2.3, 0.7:
            model.box((x, 0.4, 1.6), (1.4, 1.5, 1.9), "#f3e3c0")
            with model.within((x, 0, 2.5)):
                window(model, 0, 0.6, "")
            with model.within((x, 1.8, 1.7), (0, 90, 0)):
                roof(model, (2.4, 0.85, 1.9), joinery.TERRACOTTA, "#f3e3c0")


def bakery(model: Model) -> None:
    stone_storey(model, 5.6, 5.6, 2.9)
    timber_storey(model, 5.9, 5.9, 2.9, "#f0c9a0", "#b8503e")
    with model.within((0, 0, 2.8)):
        door(model, -1.6, "#47708e")
        model.box((1, 0.8, 0.05), (2.7, 1.5, 0.14), "#f2b866").glows = True
        model.box((1, 0.7, 0.2), (2.9, 0.14, 0.5), TIMBER)
        for x in np.linspace(-0.05, 2.05, 6):
            model.ball((x, 0.98, 0.26), (0.38, 0.28, 0.3), model.pick("#c98240", "#dba058"))
        awning(model, (1, 2.85, 0.15), 3.2, 0.6, "#cc4e44")
    with model.within((0, 5.7, 0), (0, 90, 0)):
        roof(model, (6.9, 3.3, 6.9), joinery.SLATE, "#f0c9a0")
    with model.within((0, 5.7, 2.98)):
        window(model, 0, 0.35, "")


def corner_house(model: Model) -> None:
    stone_storey(model, 6.4, 4.8, 2.6)
    timber_storey(model, 6.6, 5, 2.6, "#e6e6d2", "#4a6f9c")
    with model.within((0, 0, 2.4)):
        door(model, -1.7, "#5c8a5a")
        window(model, 0.6, 0.85, "#4a6f9c")
    with model.within((0, 5.3, 0)):
        roof(model, (7.6, 2.6, 6), joinery.TERRACOTTA, "#e6e6d2")
    with model.within((3.4, 0, 1.5)):
        joinery.round_masonry(model, 1.6, 1.6, 7)
        with model.within((0, 0, 1.55)):
            window(model, 0, 4.8, "")
            window(model, 0, 1.9, "")
        with model.within(turn=(0, 40, 0)), model.within((0, 0, 1.5)):
            ivy(model, 0, 4.2, ("#c9a0e8", "#e4c8f6"))
        with model.within((0, 7, 0)):
            joinery.spire(model, 2, 3.4, joinery.VERDIGRIS)


def cottage(model: Model) -> None:
    model.box((0, 0, 0), (6.4, 3.2, 4.4), "#f6eed8")
    for across in walls(model, 6.4, 4.4, 0):
        masonry(model, across, 0.7, 0.34)
        for end in -1, 1:
            model.box((end * (across / 2 - 0.06), 0.7, 0), (0.22, 2.5, 0.16), TIMBER)
    with model.within((0, 0, 2.2)):
        door(model, 0, "#b8503e")
        for side in -1, 1:
            window(model, 2.05 * side, 1.1, "#5a8fb0", has_flowers=True)
    with model.within((0, 3.1, 0)):
        roof(model, (7.4, 2.6, 5.3), joinery.STRAW, "#f6eed8")
        chimney(model, (-2, 1.8, 0), 1.5)


def mill(model: Model) -> None:
    joinery.round_masonry(model, 2.9, 2.6, 3)
    with model.within((0, 3, 0)):
        joinery.round_masonry(model, 2.6, 2.05, 4.6, ("#f1e6cf", "#ebdfc6", "#f5ecd9"))
    for turn in range(0, 360, 10):
        with model.within((0, 3, 0), (0, turn, 0)):
            model.box((0, 0, 2.95), (0.56, 0.12, 0.9), model.pick("#a87a4e", "#98693f"))
            model.box((0, 0.85, 3.3), (0.6, 0.1, 0.1), TIMBER)
            if turn % 20 == 0:
                model.box((0, 0, 3.3), (0.1, 0.9, 0.1), TIMBER)
    with model.within((0, 0, 2.8)):
        door(model, 0, "#8a4e34")
    with model.within(turn=(0, -42, 0)), model.within((0, 0, 2.75)):
        ivy(model, 0, 2.6, plants.PETALS[2:3])
    with model.within((0, 0, 2.36)):
        window(model, 0, 4.7, "")
    with model.within((0, 7.5, 0)):
        joinery.spire(model, 2.5, 2.6, joinery.TERRACOTTA)
    model.beam((0, 7.9, 1), (0, 7.9, 3), 0.4, TIMBER, drum(1, 8))
