"""Simple solids as lists of vertices, three to a triangle, in glTF's axes: y is up and the front faces +z."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Vec:
    x: float
    y: float
    z: float

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return self + other * -1

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: "Vec") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vec") -> "Vec":
        return Vec(self.y * other.z - self.z * other.y, self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)

    def length(self) -> float:
        return math.hypot(self.x, self.y, self.z)

    def unit(self) -> "Vec":
        return self * (1 / self.length())

    def values(self) -> tuple[float, float, float]:
        return (self.x, self.y, self.z)


UP = Vec(0, 1, 0)
WHITE = Vec(1, 1, 1)


@dataclass(frozen=True)
class Vertex:
    position: Vec
    normal: Vec
    color: Vec
    uv: tuple[float, float] = (0, 0)


# A colour, or one for each point.
Paint = Vec | Callable[[Vec], Vec]


def color(srgb: str) -> Vec:
    """From "#rrggbb" to linear light."""
    levels = (level / 255 for level in bytes.fromhex(srgb[1:]))
    return Vec(*(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in levels))


def mix(a: Vec, b: Vec, share: float) -> Vec:
    return a + (b - a) * min(max(share, 0), 1)


def around(angle: float, radius: float, height: float) -> Vec:
    return Vec(radius * math.sin(angle), height, radius * math.cos(angle))


def face(corners: Sequence[Vec], paint: Paint) -> list[Vertex]:
    """A flat convex polygon, anticlockwise from outside. Corners may coincide."""
    vertices = []
    for b, c in zip(corners[1:], corners[2:]):
        normal = (b - corners[0]).cross(c - corners[0])
        if normal.length() > 1e-9:
            vertices += [Vertex(p, normal.unit(), paint(p) if callable(paint) else paint) for p in (corners[0], b, c)]
    return vertices


def loft(rings: Sequence[Sequence[Vec]], paint: Paint) -> list[Vertex]:
    """A closed solid through rings that run anticlockwise as seen from beyond the last one."""
    vertices = face(rings[0][::-1], paint) + face(rings[-1], paint)
    for low, high in zip(rings, rings[1:]):
        for i in range(len(low)):
            vertices += face([low[i - 1], low[i], high[i], high[i - 1]], paint)
    return vertices


def lathe(profile: Sequence[tuple[float, float]], paint: Paint, sides: int = 16) -> list[Vertex]:
    """Turns (radius, height) points about the y axis."""
    rings = [[around(math.tau * i / sides, radius, height) for i in range(sides)] for radius, height in profile]
    return loft(rings, paint)


def tube(path: Sequence[tuple[Vec, float]], paint: Paint, sides: int = 7) -> list[Vertex]:
    """Follows (centre, radius) points."""
    rings = []
    across = Vec(1, 0.01, 0.3)
    for i, (centre, radius) in enumerate(path):
        along = (path[min(i + 1, len(path) - 1)][0] - path[max(i - 1, 0)][0]).unit()
        side = along.cross(across).unit()
        across = side.cross(along)
        angles = (math.tau * k / sides for k in range(sides))
        rings.append([centre + (across * math.cos(angle) + side * math.sin(angle)) * radius for angle in angles])
    return loft(rings, paint)


def ball(centre: Vec, radius: float, paint: Paint, squash: float = 1) -> list[Vertex]:
    angles = [math.pi * i / 5 for i in range(6)]
    return tube([(centre - UP * (radius * squash * math.cos(a)), radius * math.sin(a)) for a in angles], paint)


def block(low: Vec, high: Vec, paint: Paint, bevel: float = 0) -> list[Vertex]:
    """A box with its edges cut back by `bevel`."""
    def ring(y: float, inset: float) -> list[Vec]:
        x0, x1, z0, z1 = low.x + inset, high.x - inset, low.z + inset, high.z - inset
        cut = bevel - inset
        outline = [(x0 + cut, z1), (x1 - cut, z1), (x1, z1 - cut), (x1, z0 + cut),
                   (x1 - cut, z0), (x0 + cut, z0), (x0, z0 + cut), (x0, z1 - cut)]
        return [Vec(x, y, z) for x, z in outline]

    return loft([ring(low.y, bevel), ring(low.y + bevel, 0), ring(high.y - bevel, 0), ring(high.y, bevel)], paint)


def box(centre: Vec, size: Vec, paint: Paint, bevel: float = 0) -> list[Vertex]:
    """A block that stands on `centre`."""
    half = Vec(size.x / 2, 0, size.z / 2)
    return block(centre - half, centre + half + UP * size.y, paint, bevel)


def beam(start: Vec, end: Vec, thickness: float, paint: Paint) -> list[Vertex]:
    """A square timber."""
    along = (end - start).unit()
    side = along.cross(UP if abs(along.y) < 0.99 else Vec(1, 0, 0)).unit() * (thickness / 2)
    other = along.cross(side)
    return loft([[p + side + other, p - side + other, p - side - other, p + side - other] for p in (start, end)], paint)


def smoothed(vertices: Sequence[Vertex]) -> list[Vertex]:
    """Gives the vertices at each place one normal."""
    def place(vertex: Vertex) -> tuple[int, ...]:
        return tuple(round(value * 5000) for value in vertex.position.values())

    sums: dict[tuple[int, ...], Vec] = {}
    for vertex in vertices:
        sums[place(vertex)] = sums.get(place(vertex), Vec(0, 0, 0)) + vertex.normal
    return [replace(vertex, normal=sums[place(vertex)].unit()) for vertex in vertices]


def moved(vertices: Sequence[Vertex], offset: Vec) -> list[Vertex]:
    return [replace(v, position=v.position + offset) for v in vertices]


def turned(vertices: Sequence[Vertex], angle: float) -> list[Vertex]:
    """About the y axis, taking +z towards +x."""
    def turn(p: Vec) -> Vec:
        return Vec(p.x * math.cos(angle) + p.z * math.sin(angle), p.y, p.z * math.cos(angle) - p.x * math.sin(angle))

    return [replace(v, position=turn(v.position), normal=turn(v.normal)) for v in vertices]


def card(centre: Vec, right: Vec, up: Vec, normal: Vec, tint: Vec) -> list[Vertex]:
    """A textured quad that reaches `right` and `up` from its centre, shaded as if it faced `normal`."""
    corners = [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]
    return [Vertex(centre + right * u + up * v, normal, tint, ((1 + u) / 2, (1 - v) / 2)) for u, v in corners]
