"""The far flats: land seen from low down, and clouds."""

import numpy as np

from .fields import Array, blur, halved, mix, noise, rgb, step, unit

# Of a map, from its far side to its near one.
SHAPE = 320, 2400


def relief(height: Array, color: Array, shade: str, haze: str) -> Array:
    """Lights a map of heights in pixels, and draws it from back to front."""
    down, across = np.gradient(height)
    lit = step(0.25, 0.7, unit(np.dstack([-across, np.ones(SHAPE), -0.5 * down])) @ unit([-1, 0.9, 0.3]))
    depth = np.linspace(1, 0, SHAPE[0])[:, None]
    color = mix(color * mix(rgb(shade), np.array([1.06, 1.02, 0.94]), lit), rgb(haze), 0.1 + 0.4 * depth)
    tops = height + 0.3 * SHAPE[0] * depth
    rows = np.arange(int(tops.max()) + 4)[::-1, None]
    picture, alpha = np.zeros((len(rows), SHAPE[1], 3)), np.zeros((len(rows), SHAPE[1]))
    for top, colors in zip(tops, color):
        below = rows <= top
        picture, alpha = np.where(below[..., None], colors, picture), np.maximum(alpha, below)
    return halved(picture, alpha)


def ridge() -> Array:
    return np.asarray(np.sin(np.linspace(0, np.pi, SHAPE[0]))[:, None])


def mountains() -> Array:
    crags = sum(size * (1 - np.minimum(abs(noise(SHAPE, size, 0.45 * size, size)), 2) / 2)
                for size in (520, 210, 84, 34))
    height = np.asarray(crags / 848) ** 1.5 * ridge() * (230 + 25 * noise(SHAPE, 600, 900, 1))
    color = mix(rgb("#7f9c98"), rgb("#a09cb4"), step(60, 130, height))
    color = mix(color, rgb("#fdf8f2"), step(150, 162, height + 12 * noise(SHAPE, 14, 30, 2)))
    return relief(height, color, "#9fb0de", "#c4d8ea")


def hills() -> Array:
    height = ridge() ** 0.8 * np.maximum(66 + 27 * noise(SHAPE, 380, 170, 3) + 5 * noise(SHAPE, 120, 70, 4), 8)
    color = mix(rgb("#86b25e"), rgb("#c9c672"), step(0.3, 0.5, noise(SHAPE, 150, 50, 5)))
    woods = step(0.35, 0.6, noise(SHAPE, 170, 60, 6) + 0.35 * noise(SHAPE, 18, 14, 7)) * step(6, 14, height)
    color = mix(mix(rgb("#e6d8ac"), color, step(3, 7, height)), rgb("#4c8a5c"), woods)
    return relief(height + woods * (7 + 2.6 * noise(SHAPE, 13, 13, 8)), color, "#a8bcd8", "#b4d4d8")


def clouds() -> Array:
    random = np.random.default_rng(5)
    y, x = np.mgrid[:240, :2400]
    puffs = np.zeros(x.shape)
    for middle, base in (330, 200), (980, 150), (1500, 225), (2060, 175):
        for across in random.uniform(-1, 1, 26):
            radius = random.uniform(22, 56) * (1.15 - abs(across))
            distance = np.hypot((x - middle - 220 * across) / 1.3, y - base + random.uniform(0.2, 1.5) * radius)
            puffs = np.maximum(puffs, np.sqrt(np.maximum(radius ** 2 - distance ** 2, 0)) * (y < base))
    lit = step(-5, 3, blur(puffs - np.roll(puffs, (7, 4), (0, 1)), 2))
    return halved(mix(rgb("#dde4f2"), rgb("#fffaf0"), lit), step(0, 4, puffs))
