"""Arithmetic on whole pictures. Colours are sRGB, from 0 to 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Vector = Sequence[float] | Array


def rgb(text: str) -> Array:
    return np.array([int(text[i:i + 2], 16) / 255 for i in (1, 3, 5)])


def unit(vectors: Vector) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def step(low: float, high: float, values: Array) -> Array:
    share = np.clip((values - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def mix(first: Array, second: Array, share: Array | float) -> Array:
    """Of colours, by a share for each."""
    return np.asarray(first + (second - first) * np.asarray(share)[..., None])


def blur(values: Array, radius: float) -> Array:
    """Nearly a Gaussian. It wraps round, as a tile does."""
    reach = max(round(radius), 1)
    for axis in (0, 1, 0, 1):
        rows = np.moveaxis(values, axis, 0)
        sums = np.cumsum(np.take(rows, np.arange(-reach - 1, len(rows) + reach), axis=0, mode="wrap"), axis=0)
        values = np.moveaxis((sums[2 * reach + 1:] - sums[:-2 * reach - 1]) / (2 * reach + 1), 0, axis)
    return values


def noise(shape: Sequence[int], across: float, down: float, seed: int) -> Array:
    """Seamless blotches of about that many pixels, with a deviation of 1."""
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=(shape[0], shape[1])))
    frequency = np.hypot(np.fft.fftfreq(shape[0], 1)[:, None] * down, np.fft.rfftfreq(shape[1], 1) * across)
    values = np.fft.irfft2(spectrum * np.exp(-4 * frequency ** 2), (shape[0], shape[1]))
    return np.asarray((values - values.mean()) / values.std())


def halved(color: Array, alpha: Array) -> Array:
    """RGBA at half the size, with straight alpha."""
    height, width = alpha.shape[0] // 2, alpha.shape[1] // 2
    layers = np.dstack([color * alpha[..., None], alpha])[:2 * height, :2 * width]
    layers = layers.reshape(height, 2, width, 2, 4).mean(axis=(1, 3))
    return np.dstack([layers[..., :3] / np.maximum(layers[..., 3:], 1e-6), layers[..., 3]])
