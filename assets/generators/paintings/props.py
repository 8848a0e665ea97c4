"""What stands about on single cards, and the traveller."""

import numpy as np

from . import joinery, plants
from .fields import Vector
from .joinery import STONES, TIMBER
from .model import Model, drum

WOOD = "#b0824f", "#a37545", "#bb8f5a"
IRON = "#3e3a48"


def boulders(model: Model) -> None:
    for x, z, size in (0, 0, 2), (-1.3, 0.5, 1.1), (1.2, 0.7, 0.8), (0.3, 1.1, 0.45):
        model.stone((x, -0.15 * size, z), (1.2 * size, 0.9 * size, size), model.pick("#aaa39c", "#b5ab9c"),
                    (0, model.spread(40), model.spread(8)), 0.6)
    for x in -1.9, -0.6, 0.8, 1.7:
        plants.tuft(model, (x, 0, 1.1), 0.4)


def lamp(model: Model) -> None:
    model.add(drum(0.5, 8), (0, 0, 0), (0.4, 0.5, 0.4), IRON)
    model.add(drum(0.8, 8), (0, 0, 0), (0.15, 2.8, 0.15), IRON)
    model.box((0, 2.45, 0), (0.6, 0.06, 0.06), IRON)
    joinery.lantern(model, (0, 2.8, 0))


def barrel(model: Model, at: Vector) -> None:
    with model.within(at):
        for turn in range(0, 360, 30):
            with model.within(turn=(0, turn, 0)):
                color = model.pick(*WOOD)
                for y, out, lean in (0, 0.36, 8), (0.54, 0.435, -8):
                    model.box((0, y, out), (0.21, 0.56, 0.05), color, (lean, 0, 0))
        for y in 0.2, 0.8:
            model.add(drum(), (0, y, 0), (0.88, 0.07, 0.88), IRON)
        model.add(drum(), (0, 0, 0), (0.72, 1.02, 0.72), WOOD[1])


def crate(model: Model, at: Vector, fruit: str) -> None:
    with model.within(at, (0, model.spread(10), 0)):
        for y in 0, 0.2:
            model.box((0, y, 0), (0.9, 0.17, 0.7), model.pick(*WOOD))
        for _ in range(22):
            model.ball((model.spread(0.33), 0.42 + model.spread(0.05), model.spread(0.25)), (0.2,) * 3,
                       model.pick(fruit))


def barrels(model: Model) -> None:
    barrel(model, (0, 0, 0))
    barrel(model, (0.92, 0, -0.25))
    crate(model, (-0.9, 0, 0.25), "#d8483a")


def stall(model: Model) -> None:
    for x, length in joinery.spans(model, 3.1, 0.3):
        model.box((x, 0, 0.3), (length - 0.03, 0.8, 0.9), model.pick(*WOOD))
    for x, fruit in (-1, "#d8483a"), (0, "#f0a83a"), (1, "#8fb84a"):
        crate(model, (x, 0.8, 0.4), fruit)
    for x in -1.55, 1.55:
        model.box((x, 0, 0.7), (0.12, 2.7, 0.12), TIMBER)
        model.box((x, 0, -0.7), (0.12, 3.3, 0.12), TIMBER)
    joinery.awning(model, (0, 3.4, -0.8), 3.6, 1.6, "#3f7fae")


def well(model: Model) -> None:
    joinery.round_masonry(model, 1, 1, 0.85)
    model.add(drum(), (0, 0.85, 0), (1.5, 0.02, 1.5), "#27445e")
    for x in -0.95, 0.95:
        model.box((x, 0.8, 0), (0.16, 1.9, 0.16), TIMBER)
    model.beam((-1.1, 1.75, 0), (1.3, 1.75, 0), 0.18, WOOD[0], drum(1, 8))
    model.add(drum(1.25, 10), (0, 1.05, 0), (0.3, 0.34, 0.3), WOOD[2])
    with model.within((0, 2.6, 0)):
        joinery.roof(model, (2.5, 0.75, 1.6), joinery.SLATE, TIMBER)


def fence(model: Model) -> None:
    for x in -1.5, 0, 1.5:
        model.stone((x, 0, 0), (0.2, 1.15 + model.spread(0.08), 0.18), model.pick(*WOOD), (0, 0, model.spread(4)))
        plants.tuft(model, (x, 0, 0.1), 0.35)
    for y in 0.4, 0.82:
        for x in -1.65, -0.1:
            model.beam((x, y + model.spread(0.06), 0.12), (x + 1.75, y + model.spread(0.06), 0.12), 0.12,
                       model.pick(*WOOD))


def haystack(model: Model) -> None:
    model.ball((0, 0.7, 0), (2.1, 2, 2.1), joinery.STRAW[3])
    for rise in np.linspace(-0.2, 1.4, 8):
        for turn in np.arange(-120, 120, 6 / np.cos(rise)):
            with model.within((0, 0.6, 0), (-np.degrees(rise), turn, 0)):
                model.ball((0, model.spread(0.1), 1.08), (0.13, 0.85, 0.12), model.pick(*joinery.STRAW),
                           (-10, 0, model.spread(12)))
    model.box((0, 1.5, 0), (0.1, 0.9, 0.1), TIMBER)


def stone_lantern(model: Model) -> None:
    drums = (0, 0.9, 0.25, 0.7), (0.25, 0.36, 0.8, 1), (1.05, 0.5, 0.2, 1.7), (1.75, 1.2, 0.4, 0.15)
    for y, width, height, taper in drums:
        model.add(drum(taper, 6), (0, y, 0), (width, height, width), model.pick(*STONES))
    model.add(drum(1, 6), (0, 1.25, 0), (0.55, 0.5, 0.55), joinery.LAMPLIGHT).glows = True
    model.ball((0, 2.25, 0), (0.24, 0.28, 0.24), STONES[0])


def limb(model: Model, joint: Vector, angles: tuple[float, float], length: float, colors: tuple[str, str]) -> None:
    """Two bones, which swing forwards by these degrees, and a boot or a hand."""
    start = np.asarray(joint)
    for angle in np.radians(angles):
        end = start + length * np.array([np.sin(angle), -np.cos(angle), 0])
        model.beam(start, end, 0.17, colors[0], drum(0.9, 8))
        model.ball(end, (0.16, 0.16, 0.16), colors[0])
        start = end
    model.ball(start + [0.1 * length, 0, 0], (0.75 * length, 0.18, 0.18), colors[1])


def traveller(model: Model) -> None:
    """Four poses, each in a cell 1.4 m wide. The first is also how it stands."""
    straight, lifted, ahead, behind = (0, 0), (18, -22), (32, 12), (-20, -44)
    for pose, legs in enumerate([(straight, lifted), (behind, ahead), (lifted, straight), (ahead, behind)]):
        with model.within((1.4 * (pose - 1.5), -0.07 * (pose % 2), 0), (0, -18, 0)):
            for z, leg in zip((0.1, -0.1), legs):
                limb(model, (0, 0.78, z), leg, 0.35, ("#3f4668", "#5a3826"))
                limb(model, (0, 1.3, 2.5 * z), (-leg[0], 35 - leg[0]), 0.22, ("#d8452f", "#f2c29a"))
            model.add(drum(0.55, 12), (-0.02, 0.66, 0), (0.62, 0.76, 0.52), "#d8452f")
            model.stone((-0.34, 0.88, 0), (0.32, 0.48, 0.42), "#8a6238")
            model.beam((-0.34, 1.43, -0.28), (-0.34, 1.43, 0.28), 0.2, "#4f8fa8", drum(1, 8))
            model.ball((0.02, 1.4, 0), (0.4, 0.16, 0.4), "#f6e6b8")
            model.ball((0.07, 1.6, 0), (0.38, 0.38, 0.36), "#f6c8a0")
            model.ball((-0.02, 1.65, 0), (0.38, 0.36, 0.4), "#6a3c28")
            model.ball((0.18, 1.6, 0.14), (0.05, 0.07, 0.05), "#2c2630")
            model.add(drum(0.45, 14), (0, 1.76, -0.03), (0.62, 0.07, 0.58), "#efd080", (-16, 0, 8))
            model.ball((-0.01, 1.84, -0.05), (0.33, 0.24, 0.33), "#efd080")
