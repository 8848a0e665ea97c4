#!/usr/bin/env python3
"""Paints the pictures of the example that `kiln init vfx` writes. They are grey, to be cut into a palette's tones."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from paintings.fields import Array, noise, step

FOLDER = Path(__file__).resolve().parents[1] / "examples/vfx"
SIDE = 64


def save(name: str, brightness: Array) -> None:
    """What is dark is also clear."""
    layers = np.dstack([brightness, step(0.1, 0.25, brightness)])
    Image.fromarray(np.round(255 * np.clip(layers, 0, 1)).astype(np.uint8)).save(FOLDER / name, optimize=True)


def seal() -> Array:
    picture = Image.new("L", (512, 512))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((8, 8, 504, 504), fill=70, outline=255, width=20)
    pen.ellipse((64, 64, 448, 448), fill=0, outline=170, width=14)
    for turn in 0, 45:
        corners = [(256 + 186 * np.sin(angle), 256 - 186 * np.cos(angle))
                   for angle in np.radians(turn + 90 * np.arange(5))]
        pen.line(corners, fill=230, width=14)
    pen.ellipse((216, 216, 296, 296), fill=255)
    return np.asarray(picture.reduce(4)) / 255


def burst() -> Array:
    """A grid of four by two frames, in which a ball swells, hollows and breaks up."""
    x, y = np.meshgrid(np.linspace(-1, 1, SIDE), np.linspace(-1, 1, SIDE))
    lumps = noise((SIDE, SIDE), 4, 4, seed=3)
    frames = []
    for age in np.linspace(0.1, 1, 8):
        distance = np.hypot(x, y) / (0.8 * age ** 0.4) + 0.11 * lumps
        frames.append(step(0, 0.45, 1.05 - distance) * step(-0.3, 0.1, distance - 1.1 * age + 0.25) * (1.2 - 0.5 * age))
    return np.vstack([np.hstack(frames[:4]), np.hstack(frames[4:])])


def flow() -> Array:
    """Streaks that repeat from left to right."""
    across = np.abs(np.linspace(-1, 1, SIDE // 2))[:, None]
    return np.asarray(1.05 - 1.1 * across + 0.22 * noise((SIDE // 2, SIDE), 16, 3, seed=5) * (1 - across ** 4))


if __name__ == "__main__":
    for paint in seal, burst, flow:
        save(f"{paint.__name__}.png", paint())
