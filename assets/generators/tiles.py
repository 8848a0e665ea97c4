"""The village's ground. Each tile is painted texel by texel as it will lie on the screen, so it bakes crisp."""

import math
from collections.abc import Sequence
from random import Random

from glb import Part, Texel, glb, png
from shapes import UP, WHITE, Vec, Vertex

Canvas = dict[tuple[int, int], str]
SIDE = 32


def place_of(x: int, y: int) -> tuple[float, float]:
    """East and south of the tile's centre."""
    across, down = (x + 0.5) / SIDE - 0.5, (y + 0.5) / SIDE - 0.5
    return down + across, down - across


def spots(random: Random, count: int, margin: float) -> list[tuple[int, int]]:
    """Texels that lie at least `margin` inside the tile."""
    inside = [(x, y) for y in range(SIDE) for x in range(SIDE) if all(abs(a) < 0.5 - margin for a in place_of(x, y))]
    return random.sample(inside, count)


def tile(canvas: Canvas, base: str, roughness: float = 1, normal_map: bytes | None = None) -> list[Part]:
    def texel(x: int, y: int) -> Texel:
        red, green, blue = bytes.fromhex(canvas.get((x, y), base)[1:])
        return (red, green, blue, 255)

    corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, 0.5), (0.5, -0.5)]
    square = [Vertex(Vec(x, 0, z), UP, WHITE, (0.5 + (x - z) / 2, 0.5 + (x + z) / 2)) for x, z in corners]
    return [Part("ground", square, roughness=roughness, base_map=png(SIDE, texel), normal_map=normal_map, nearest=True)]


def add_tufts(canvas: Canvas, random: Random, count: int, dark: str, light: str) -> None:
    for x, y in spots(random, count, 0.09):
        for offset, height in random.choice([((0, 2),), ((-1, 1), (1, 2)), ((-1, 2), (1, 1)), ((0, 1),)]):
            canvas[x + offset, y + 1] = dark
            canvas.update({(x + offset, y - rise): light for rise in range(height)})


def lush_patches(edges: int, random: Random, tone: str) -> Canvas:
    """Clover about the middle of each edge whose bit is set: north, east, south, west."""
    centres = [centre for bit, centre in enumerate([(0, -0.5), (0.5, 0), (0, 0.5), (-0.5, 0)]) if edges >> bit & 1]
    canvas = {}
    for x, y in ((x, y) for y in range(SIDE) for x in range(SIDE)):
        east, south = place_of(x, y)
        nearness = sum(max(1 - math.hypot(east - u, south - v) / 0.72, 0) ** 2 for u, v in centres)
        if nearness > random.uniform(0.1, 0.36):
            canvas[x, y] = tone
    return canvas


def grass() -> bytes:
    """An edge-matched set, with two variants of each combination."""
    random = Random(21)
    variants = []
    for index in range(32):
        canvas = lush_patches(index // 2, random, "#568a3e")
        add_tufts(canvas, random, 9, "#4a7c3b", "#74a748")
        if index % 5 == 3:
            for x, y in spots(random, 2, 0.15):
                canvas[x, y], canvas[x, y + 1] = random.choice(["#f0ecd0", "#f2d45c"]), "#4a7c3b"
        variants.append(tile(canvas, "#629541"))
    return glb(*variants)


def speckled(seed: int, base: str, flecks: Sequence[str], pebbles: int) -> bytes:
    random = Random(seed)
    variants = []
    for _ in range(6):
        canvas: Canvas = {}
        for x, y in spots(random, 34, 0.02):
            canvas |= dict.fromkeys([(x + i, y) for i in range(random.randint(1, 3))], random.choice(flecks))
        for x, y in spots(random, random.randint(0, pebbles), 0.12):
            canvas |= {(x, y): "#c9bca0", (x + 1, y): "#ada088", (x, y + 1): "#7d6446", (x + 1, y + 1): "#7d6446"}
        variants.append(tile(canvas, base))
    return glb(*variants)


def dirt() -> bytes:
    return speckled(22, "#ad8c5e", ["#a28156", "#b8976a", "#9c7b52"], 3)


def soil() -> bytes:
    return speckled(23, "#6b4c33", ["#5c402c", "#77563a", "#634530"], 0)


def water() -> bytes:
    random = Random(24)

    def ripples(dashes: list[tuple[int, int]]) -> bytes:
        """Short swells, which catch a lamp's light as broken streaks."""
        tilts = {(x + i, y + j): 30 - 60 * j for x, y in dashes for i in range(-3, 4) for j in (0, 1)}
        return png(SIDE, lambda x, y: (128, 128 + tilts.get((x, y), 0), 252, 255))

    variants = []
    for _ in range(6):
        canvas: Canvas = {}
        for x, y in spots(random, 5, 0.14):
            canvas |= dict.fromkeys([(x + i, y) for i in range(-1, random.randint(1, 4))],
                                    random.choice(["#4c92a8", "#4c92a8", "#33708e", "#7db8c2"]))
        variants.append(tile(canvas, "#3b7d99", 0.3, ripples(spots(random, 9, 0.1))))
    return glb(*variants)
