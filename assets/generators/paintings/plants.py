"""Trees, bushes and flowers."""

import numpy as np

from .fields import Vector, mix, rgb, unit
from .model import Model, drum

Tones = tuple[str, str]

OAK = "#35683f", "#a6c454"
BLOSSOM = "#c9708a", "#ffdcd8"
MAPLE = "#b04a2c", "#f6b648"
DARK = "#25544a", "#6a9e58"
BARK = "#8f6a4a"
PETALS = "#f4e9d8", "#f2c84a", "#e0607a", "#ef8a58"


def bough(model: Model, middle: Vector, radii: Vector, tones: Tones = OAK, leaf: float = 0.3) -> None:
    heart, size = model.place(middle), np.asarray(radii)
    model.ball(middle, size * 1.7, rgb(tones[0]) * 0.9)
    for _ in range(int(15 * size.prod() ** (2 / 3) / leaf ** 2)):
        way = unit(model.random.normal(size=3) + [0, 0.5, 0.6])
        color = mix(rgb(tones[0]), rgb(tones[1]), np.clip(0.45 + 0.45 * way[1] + model.spread(0.2), 0, 1))
        model.ball(middle + way * size * (0.94 + model.spread(0.14)), (1.3 * leaf, 0.4 * leaf, 0.85 * leaf), color,
                   (25 + model.spread(35), model.spread(180), model.spread(25))).heart = heart


def blooms(model: Model, middle: Vector, radii: Vector, count: int, *colors: str) -> None:
    for _ in range(count):
        way = unit(model.random.normal(size=3) * [1, 0.6, 1] + [0, 0.8, 0.5])
        model.ball(middle + way * np.asarray(radii) * 1.1, (0.17, 0.11, 0.17), model.pick(*colors), (25, 0, 0))


def tree(model: Model, tones: Tones = OAK) -> None:
    fork = (0.25, 3.0, 0)
    model.beam((0, 0, 0), fork, 0.8, BARK, drum(0.62, 9))
    for turn in range(0, 360, 60):
        with model.within(turn=(0, turn + model.spread(20), 0)):
            model.beam((0.1, 0.7, 0), (0.75, -0.05, 0), 0.42, BARK, drum(0.3, 7))
    for count, reach, height, size in (7, 2.35, 4.9, 1.15), (5, 1.45, 6.1, 1.2), (1, 0.2, 7.1, 1.25):
        for i in range(count):
            angle = 2 * np.pi * (i + model.spread(0.25)) / count + height
            middle = (reach * np.cos(angle), height + model.spread(0.45), 0.8 * reach * np.sin(angle))
            model.beam((0.2, 2.5, 0), middle, 0.36, BARK, drum(0.4, 7))
            bough(model, middle, np.array([1.1, 0.78, 1]) * (size + model.spread(0.18)), tones)


def cypress(model: Model) -> None:
    model.beam((0, 0, 0), (0, 1.5, 0), 0.35, BARK, drum(0.8, 8))
    for share in np.linspace(0, 1, 15):
        radius = 0.16 + 0.72 * np.sin(np.pi * (0.22 + 0.78 * share)) ** 0.9
        bough(model, (model.spread(0.3 * radius), 1.5 + 6 * share, 0), (radius, 0.75, radius), DARK, 0.2)


def bush(model: Model, *flowers: str) -> None:
    for x, y, z, size in (-0.75, 0.4, 0.1, 0.6), (0, 0.65, -0.1, 0.8), (0.8, 0.35, 0.2, 0.55):
        bough(model, (x, y, z), (size, 0.8 * size, size), OAK, 0.19)
        if flowers:
            blooms(model, (x, y, z), (size, 0.8 * size, size), int(42 * size), *flowers)


def tuft(model: Model, at: Vector, height: float, colors: tuple[str, ...] = ("#6f9e48", "#8cb450", "#55873f")) -> None:
    for _ in range(7):
        top = np.asarray(at) + [model.spread(0.4 * height), height * (1 + model.spread(0.3)), model.spread(0.2)]
        model.beam(at, top, 0.12, model.pick(*colors), drum(0.15, 5))


def flowers(model: Model) -> None:
    for _ in range(16):
        x, z, height = model.spread(1), model.spread(0.4), 0.6 + model.spread(0.18)
        tuft(model, (x, 0, z), 0.55, ("#4f8a44", "#3f7a44"))
        model.ball((x, height, z), (0.22, 0.1, 0.22), model.pick(*PETALS, "#8f86dc"), (30, 0, 0))
        model.ball((x, height + 0.05, z + 0.03), (0.07, 0.06, 0.07), "#e8a22c")


def wheat(model: Model) -> None:
    for _ in range(130):
        x, z = model.spread(1.7), model.spread(0.5)
        tuft(model, (x, 0, z), 0.8, ("#d9b45a", "#e8c96e", "#c49a48"))
        model.ball((x + 0.1, 1.05 + model.spread(0.15), z), (0.1, 0.34, 0.1), model.pick("#f0d584"), (0, 0, -15))
