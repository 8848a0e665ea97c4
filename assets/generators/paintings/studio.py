"""Paints a model along the rig's axes, in afternoon light from the upper left."""

from dataclasses import dataclass

import numpy as np

from .fields import Array, Vector, blur, halved, mix, noise, step, unit
from .model import Model, Part

SUN = unit([-1, 1.35, 0.95])
LIGHT = np.array([1.13, 1.06, 0.92])
SHADE = np.array([0.60, 0.62, 0.78])
INK = np.array([0.50, 0.42, 0.50])


def axes_towards(back: Vector) -> Array:
    """Right, up and back, as rows."""
    right = unit(np.cross([0, 1, 0], back))
    return np.array([right, np.cross(back, right), back])


def axes_of(pitch: float) -> Array:
    return axes_towards([0, np.sin(np.radians(pitch)), np.cos(np.radians(pitch))])


def bounds_of(parts: list[Part], axes: Array) -> Array:
    """The least and the greatest of right and up."""
    points = np.vstack([part.shape.corners @ part.matrix.T + part.origin for part in parts]) @ axes[:2].T
    return np.array([points.min(axis=0), points.max(axis=0)])


def meet(part: Part, points: Array, back: Array) -> tuple[Array, Array]:
    """How far along `back` each point's ray leaves the part, or minus infinity; and the normal there."""
    inverse = np.linalg.inv(part.matrix)
    start, way = (points - part.origin) @ inverse.T, inverse @ back
    if part.shape.planes is None:
        start = start - [0, 0.5, 0]
        half = start @ way / (way @ way)
        square = half ** 2 - ((start ** 2).sum(axis=-1) - 0.25) / (way @ way)
        front = np.sqrt(abs(square)) - half
        return np.where(square > 0, front, -np.inf), (start + front[..., None] * way) @ inverse
    normals = part.shape.planes[:, :3]
    rates = normals @ way + 1e-9
    crossings = (part.shape.planes[:, 3] - start @ normals.T) / rates
    fronts = crossings[..., rates > 0]
    front = fronts.min(axis=-1)
    is_hit = front >= crossings[..., rates < 0].max(axis=-1)
    return np.where(is_hit, front, -np.inf), (normals[rates > 0] @ inverse)[fronts.argmin(axis=-1)]


@dataclass
class View:
    axes: Array
    bounds: Array
    per_metre: float

    def __post_init__(self) -> None:
        width, height = 2 * np.round((self.bounds[1] - self.bounds[0]) * self.per_metre / 2).astype(int)
        right = self.bounds[0, 0] + (np.arange(width) + 0.5) / self.per_metre
        up = self.bounds[1, 1] - (np.arange(height) + 0.5) / self.per_metre
        self.points = right[:, None] * self.axes[0] + up[:, None, None] * self.axes[1]
        self.depth = np.full((height, width), -np.inf)
        self.normal = np.zeros((height, width, 3))
        self.part = np.full((height, width), -1)

    def pixel_of(self, measured: Array) -> Array:
        pixel = ((measured - [self.bounds[0, 0], self.bounds[1, 1]]) * [self.per_metre, -self.per_metre]).astype(int)
        return np.asarray(np.clip(pixel, 0, np.array(self.depth.shape[::-1]) - 1))

    def draw(self, parts: list[Part]) -> "View":
        for index, part in enumerate(parts):
            (left, bottom), (right, top) = self.pixel_of(bounds_of([part], self.axes))
            area = np.s_[top:bottom + 1, left:right + 1]
            depth, normal = meet(part, self.points[area], self.axes[2])
            wins = depth > self.depth[area]
            self.depth[area][wins], self.part[area][wins] = depth[wins], index
            normal = unit(normal[wins])
            if part.heart is not None:
                place = self.points[area][wins] + depth[wins, None] * self.axes[2]
                normal = unit(0.3 * normal + unit(place - part.heart))
            self.normal[area][wins] = normal
        return self


def sunlight(parts: list[Part], places: Array, per_metre: float) -> Array:
    axes = axes_towards(SUN)
    view = View(axes, bounds_of(parts, axes), per_metre).draw(parts)
    pixels = view.pixel_of(places @ axes[:2].T)
    return np.asarray(view.depth[pixels[..., 1], pixels[..., 0]] < places @ SUN + 2 / per_metre, float)


def crevices(depth: Array, alpha: Array, per_metre: float) -> Array:
    """How far each pixel lies behind its surroundings, from 0 to 1."""
    def behind(metres: float) -> Array:
        around = blur(depth * alpha, metres * per_metre) / np.maximum(blur(alpha, metres * per_metre), 1e-6)
        return step(0, 1.6 * metres, around - depth)
    return np.asarray(0.45 * behind(0.07) + 0.55 * behind(0.45))


def brushed(color: Array, per_metre: float) -> Array:
    """With the drifts of hue and the grain that a brush leaves."""
    def strokes(across: float, down: float, seed: int) -> Array:
        return noise(color.shape, across * per_metre, down * per_metre, seed)[..., None]
    return np.asarray(color * (1 + strokes(1.2, 1.2, 1) * [0.03, 0.018, -0.02] + 0.022 * strokes(0.3, 0.5, 2)
                               + 0.016 * strokes(0.05, 0.22, 3)))


def paint(model: Model, pitch: float, per_metre: float, frame: Array | None = None) -> Array:
    """RGBA that fills the frame, or with none, is trimmed."""
    axes, per_metre = axes_of(pitch), 2 * per_metre
    view = View(axes, bounds_of(model.parts, axes) if frame is None else frame, per_metre).draw(model.parts)
    alpha, depth = (view.part >= 0).astype(float), np.where(view.part >= 0, view.depth, 0)
    places = view.points + depth[..., None] * axes[2]
    sun = blur(sunlight(model.parts, places + view.normal * 2 / per_metre, per_metre / 2), 0.02 * per_metre)
    lit = sun * step(-0.15, 0.85, view.normal @ SUN)
    base = np.array([part.color for part in model.parts])[view.part]
    color = base * mix(SHADE * (1 + 0.16 * view.normal[..., 1:2]), LIGHT, lit)
    color = mix(color, color * INK, crevices(depth, alpha, per_metre))
    far = np.where(alpha > 0, depth, -1e3)
    color = mix(color, color * INK, 0.55 * step(0.12, 0.5, far - np.roll(far, (-2, -2), (0, 1))))
    color = mix(color, color * 1.16 + 0.03, lit * step(0.05, 0.2, far - np.roll(far, (2, 1), (0, 1))))
    color = mix(color, base, np.array([float(part.glows) for part in model.parts])[view.part])
    picture = halved(brushed(color, per_metre), alpha)
    if frame is not None:
        return picture
    rows, columns = np.nonzero(picture[..., 3])
    return picture[rows.min():rows.max() + 1, columns.min():columns.max() + 1]
