"""Seamless ground, seen from above."""

import numpy as np

from .fields import Array, blur, mix, noise, rgb, step

SIDE = 384


def blotches(across: float, seed: int, down: float | None = None) -> Array:
    return noise((SIDE, SIDE), across, down or across, seed)


def cells(columns: int, rows: int, seed: int) -> tuple[Array, Array]:
    """Each pixel's cell's own number from 0 to 1, and its distance from that cell's edge, in cells."""
    random = np.random.default_rng(seed)
    jitter, own = random.uniform(0.18, 0.82, (rows, columns, 2)), random.random((rows, columns))
    y, x = (np.mgrid[:SIDE, :SIDE] + [blotches(22, seed), blotches(22, seed + 1)]) / SIDE
    y, x = y * rows, x * columns
    distances, numbers = [], []
    for down, across in np.ndindex(3, 5):
        row, column = np.floor(y).astype(int) + down - 1, np.floor(x).astype(int) + across - 2
        at = row % rows, column % columns
        distances.append(np.hypot(row + jitter[at][..., 0] - y, column + row % 2 / 2 + jitter[at][..., 1] - x))
        numbers.append(own[at])
    nearest = np.sort(distances, axis=0)
    return np.take_along_axis(np.array(numbers), np.argmin(distances, axis=0)[None], 0)[0], nearest[1] - nearest[0]


def embossed(color: Array, height: Array, strength: float) -> Array:
    return np.asarray(color * (1 + strength * (height - np.roll(height, (2, 2), (0, 1))))[..., None])


def grass() -> Array:
    color = mix(rgb("#76a34c"), rgb("#8fb455"), step(-1.6, 1.6, blotches(50, 1) + 0.7 * blotches(4, 2, 16)))
    color = mix(color, rgb("#5a8c46"), 0.7 * step(1.1, 1.9, blotches(4, 3, 15) + 0.4 * blotches(36, 4)))
    return mix(color, rgb("#b4cc6c"), 0.7 * step(1.3, 2.1, blotches(4, 5, 14) + 0.4 * blotches(40, 6)))


def meadow() -> Array:
    color = grass() * [1.1, 1.05, 0.98]
    for seed, petal in enumerate(["#fbf3dc", "#f6d455", "#f0a0b0"]):
        color = mix(color, rgb(petal), step(2.7, 3.1, blotches(8, 10 + seed, 11) + 0.4 * blotches(60, 20 + seed)))
    return color


def cobbles() -> Array:
    own, edge = cells(13, 10, 1)
    color = mix(mix(rgb("#b7a998"), rgb("#dac7a4"), own), rgb("#a8a6a6"), step(0.75, 1, own * 7 % 1))
    color = mix(mix(rgb("#8d7f6c"), rgb("#7f9058"), step(0, 1.2, blotches(50, 2))), color, step(0.04, 0.16, edge))
    return embossed(color * (1 + 0.02 * blotches(7, 3))[..., None], blur(step(0, 0.4, edge), 1), 0.3)


def dirt() -> Array:
    color = mix(rgb("#c4a273"), rgb("#d8ba88"), step(-1.8, 1.8, blotches(60, 1, 26) + 0.6 * blotches(9, 2)))
    pebbles = step(2.1, 2.5, blotches(11, 3))
    return embossed(mix(color, rgb("#c9bfae"), pebbles), pebbles, 0.18)


def rock() -> Array:
    own, edge = cells(5, 7, 4)
    color = mix(rgb("#b8957a"), rgb("#e6c69c"), 0.6 * own + 0.4 * step(-1.5, 1.5, blotches(200, 5, 12)))
    color = mix(color * [0.62, 0.58, 0.66], color, step(0.01, 0.12, edge))
    color = mix(color, rgb("#6f9448"), 0.8 * step(1.2, 1.7, blotches(46, 6, 18) + 0.4 * blotches(6, 7)))
    return embossed(color, blur(step(0, 0.4, edge), 2), 0.7)


def water() -> Array:
    color = mix(rgb("#4f9cb4"), rgb("#66b4c2"), step(-1.5, 1.5, blotches(90, 1, 22)))
    return mix(color, rgb("#d4f0ec"), 0.75 * step(1.9, 2.5, blotches(26, 2, 5) + 0.4 * blotches(80, 3)))
