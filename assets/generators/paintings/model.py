"""Models made of many small convex parts. The axes are a town's: x right, y up and z to the front."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product

import numpy as np

from .fields import Array, Vector, rgb, unit

Color = str | Array


@dataclass
class Shape:
    """A unit wide, deep and high, on the middle of its base."""
    corners: Array
    # Each is a normal and a distance. A ball has none.
    planes: Array | None


def rotation(turn: Vector) -> Array:
    """Degrees about x, y and z. Those about z come first, and those about y last."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    return np.asarray(np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]) @ [[1, 0, 0], [0, cx, -sx], [0, sx, cx]]
                      @ [[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])


CORNERS = np.array(list(product((-0.5, 0.5), (0, 1), (-0.5, 0.5))))
SIDES = np.array([[1, 0, 0, 0.5], [-1, 0, 0, 0.5], [0, 0, 1, 0.5], [0, 0, -1, 0.5], [0, 1, 0, 1], [0, -1, 0, 0]])
BOX = Shape(CORNERS, SIDES)
BALL = Shape(CORNERS, None)
GABLE = Shape(np.array([[x, y, z] for x in (-0.5, 0.5) for y, z in ((0, -0.5), (0, 0.5), (1, 0))]),
              np.vstack([SIDES, [[0, 1, 2, 1], [0, 1, -2, 1]]]))


def drum(taper: float = 1, sides: int = 24) -> Shape:
    angles = np.arange(sides) * 2 * np.pi / sides
    ring = np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1) / 2
    half = np.pi / sides
    apothem = np.cos(half) / 2
    planes = [[np.cos(angle + half), apothem * (1 - taper), np.sin(angle + half), apothem] for angle in angles]
    return Shape(np.vstack([ring, ring * taper + [0, 1, 0]]), np.vstack([SIDES[4:], planes]))


@dataclass
class Part:
    shape: Shape
    matrix: Array
    origin: Array
    color: Array
    # If set, it is lit as if on a ball about this point, as the leaves of one bough are.
    heart: Array | None = None
    glows: bool = False


class Model:
    def __init__(self, seed: int) -> None:
        self.parts: list[Part] = []
        self.random = np.random.default_rng(seed)
        self._matrix: Array = np.eye(3)
        self._origin: Array = np.zeros(3)

    @contextmanager
    def within(self, at: Vector = (0, 0, 0), turn: Vector = (0, 0, 0)) -> Iterator[None]:
        outer = self._matrix, self._origin
        self._matrix, self._origin = self._matrix @ rotation(turn), self.place(at)
        yield
        self._matrix, self._origin = outer

    def place(self, at: Vector) -> Array:
        return np.asarray(self._origin + self._matrix @ np.asarray(at))

    def spread(self, reach: float) -> float:
        return float(self.random.uniform(-reach, reach))

    def pick(self, *colors: str) -> Array:
        return rgb(colors[self.random.integers(len(colors))]) * (1 + self.spread(0.05))

    def add(self, shape: Shape, at: Vector, size: Vector, color: Color, turn: Vector = (0, 0, 0)) -> Part:
        self.parts.append(Part(shape, self._matrix @ rotation(turn) * np.asarray(size), self.place(at),
                               rgb(color) if isinstance(color, str) else color))
        return self.parts[-1]

    def box(self, at: Vector, size: Vector, color: Color, turn: Vector = (0, 0, 0)) -> Part:
        return self.add(BOX, at, size, color, turn)

    def ball(self, middle: Vector, size: Vector, color: Color, turn: Vector = (0, 0, 0)) -> Part:
        return self.add(BALL, np.asarray(middle) - rotation(turn)[:, 1] * size[1] / 2, size, color, turn)

    def stone(self, at: Vector, size: Vector, color: Color, turn: Vector = (0, 0, 0), wear: float = 0.3) -> Part:
        """A box that has lost its corners, and with more wear, its edges too."""
        normals = unit(np.vstack([CORNERS - [0, 0.5, 0]] * 2) + self.random.normal(0, wear, (16, 3)))
        reach = abs(normals).sum(axis=1) / 2 * (1 - wear * self.random.uniform(0.4, 0.75, 16))
        planes = np.column_stack([normals, reach + normals[:, 1] / 2])
        return self.add(Shape(CORNERS, np.vstack([SIDES, planes])), at, size, color, turn)

    def beam(self, start: Vector, end: Vector, width: float, color: Color, shape: Shape = BOX) -> Part:
        x, y, z = way = np.asarray(end) - start
        turn = np.degrees([np.arctan2(np.hypot(x, z), y), np.arctan2(x, z), 0])
        return self.add(shape, start, (width, float(np.linalg.norm(way)), width), color, turn)
