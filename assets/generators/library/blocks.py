"""The curves and groups of layers that effects are built from."""

from collections.abc import Callable
from typing import Any

from .shapes import (FOE, HOP, ME, Json, Layers, Shape, arc, cracks, disc, mesh, particles, puffs, ribbon, ring, slash,
                     star, streak, swirl, trail)

GROW, SHRINK = [[0, 0], [1, 1]], [[0, 1], [1, 0]]
# A mark that pops up, holds and goes.
POP = [[0, 0.3], [0.12, 1.2], [0.22, 1], [0.85, 1], [1, 0]]
PULSE = [[0, 0.85], [0.5, 1.1], [1, 0.85]]
FALL = [[0, 1], [0.5, 0.58], [1, 0]]
FADE = [[0.7, 0], [1, 1]]
# Something that springs up, stands, and sinks again.
SPRING = [[0, 0], [0.15, 1.1, "out"], [0.25, 1], [0.85, 1], [1, 0, "in"]]
TOLL = [[0, 0], [0.12, 28, "out"], [0.35, -22, "in_out"], [0.6, 14, "in_out"], [0.85, -6, "in_out"], [1, 0]]
# Projectiles take this long, whatever the distance.
FLIGHT = 0.45
OVERHEAD: Json = {"bone": "crown", "z": 0.55}


def each(count: int, build: Callable[[int], Layers]) -> Layers:
    return [layer for i in range(count) for layer in build(i)]


def volley(count: int, build: Callable[[int], Layers]) -> Layers:
    """Several shots. Those after the first are a part of their own, since a game plays the first again instead."""
    return build(0) + [layer | {"part": "volley"} for i in range(1, count) for layer in build(i)]


def sway(start: float, middle: float) -> list[list[float | str]]:
    """A curve that goes out and comes back, as a loop needs."""
    return [[0, start], [0.5, middle, "in_out"], [1, start, "in_out"]]


def splash(shape: Shape, **more: Any) -> Layers:
    """A child for particles, which plays where each dies."""
    return [{"shape": layer["shape"], "life": 0.3} for layer in shape(**more)]


def on_body(more: Json) -> Json:
    """Puts a layer on its character's body, unless it has a place of its own."""
    return more if "z" in more else {"bone": "body"} | more


def sparks(at: str = FOE, start: float = 0, count: int = 10, **more: Any) -> Layers:
    return particles(at, start, 0.5, **{"count": count, "speed": 7, "spread": 100, "drag": 3, "stretch": 0.06}
                     | on_body(more))


def debris(at: str = FOE, start: float = 0, count: int = 8, **more: Any) -> Layers:
    return particles(at, start, 0.9, **{"count": count, "size": 0.2, "speed": 5, "spread": 40, "radius": 0.5, "z": 0.1,
                                        "gravity": 15, "solid": True, "palette": "earth"} | more)


def blood(at: str = FOE, start: float = 0, count: int = 12, **more: Any) -> Layers:
    return particles(at, start, 0.8, **{"count": count, "size": 0.14, "speed": 4, "pitch": 40, "spread": 45,
                                        "bounce": 0, "drag": 2, "palette": "blood", "emission": 0.8} | on_body(more))


def motes(at: str = ME, start: float = 0, life: float = 1.2, **more: Any) -> Layers:
    return particles(at, start, life, **{"count": 14, "speed": 1, "spread": 20, "radius": 0.8, "gravity": -5,
                                         "stream": 0.4, "z": 0.2} | more)


def dust(at: str = FOE, start: float = 0, radius: float = 1.2, **more: Any) -> Layers:
    return puffs(at, start, 0.75, **{"count": 9, "size": 0.27, "radius": radius, "depth": 0.1, "rise": 0.25,
                                     "palette": "earth", "solid": True, "stay": True} | more)


def hit(at: str = FOE, start: float = 0, radius: float = 0.8, **more: Any) -> Layers:
    shared = {key: more[key] for key in ("stagger", "palette", "bone", "z", "ahead") if key in more}
    return star(at, start, 0.25, radius=radius, **on_body(more)) + sparks(at, start, 7, **shared)


def blast(at: str = FOE, start: float = 0, radius: float = 1, **more: Any) -> Layers:
    """A ball of fire that boils up, cools and tears apart."""
    return puffs(at, start, 0.6, **{"count": 9, "radius": 0.75 * radius, "size": 0.55 * radius, "depth": 0.9, "z": 0.5,
                                    "rise": 0.9, "emission": 1.1, "alpha": 1, "cool": [[0, -0.8], [1, 1.6]]} | more)


def smoke(at: str = FOE, start: float = 0, life: float = 1, **more: Any) -> Layers:
    """A column that drifts up."""
    return particles(at, start, life, **{"count": 7, "billows": True, "size": 0.55, "growth": 2, "speed": 1.6,
                                         "spread": 25, "gravity": -1.5, "radius": 0.4, "stream": 0.35, "z": 0.9,
                                         "turbulence": 0.12, "palette": "ash", "emission": 0.3} | more)


def shards(at: str = FOE, start: float = 0, count: int = 10, model: str = "ice_chunk", **more: Any) -> Layers:
    return particles(at, start, 0.9, **{"count": count, "model": model, "tones": True, "size": [0.3, 0.7], "speed": 4.5,
                                        "spread": 100, "radius": 0.4, "gravity": 14, "emission": 0.5} | on_body(more))


def streamers(at: str = FOE, start: float = 0, count: int = 8, **more: Any) -> Layers:
    return particles(at, start, 0.6, **{"count": count, "ribbon": 0.18, "size": 0.2, "speed": 6, "spread": 100,
                                        "drag": 3, "gravity": 0, "turbulence": 0.2} | on_body(more))


def blade(life: float = 0.14, **more: Any) -> Layers:
    """The trail of the caster's weapon, along the path that its clip swings it."""
    return ribbon(ME, 0, life, **{"bone": "weapon_tip", "blade": True, "beyond": 0.35, "width": 1, "seconds": 0.2,
                                  "emission": 1.15} | more)


def smash(**more: Any) -> Layers:
    """The same for a blow from above, whose trail would otherwise reach back to where the weapon hung."""
    return blade(0.08, seconds=0.12, **more)


def swing(start: float = 0, **more: Any) -> Layers:
    """A stroke that no weapon makes."""
    return arc(ME, start, 0.4, **{"radius": 1.7} | more)


def whirl(start: float = 0, **more: Any) -> Layers:
    return arc(ME, start, 0.55, **{"radius": 1.7, "span": 360, "tilt": 0, "tail": 0.7,
                                   "progress": [[0, 0.2], [0.6, 1]]} | more)


def thrust(start: float = 0, reach: float = 3, **more: Any) -> Layers:
    """`reach` is from the caster's feet, and `z` from its hand."""
    return streak(ME, start, 0.32, **{"reach": reach - 0.7, "length": reach * 0.8, "width": 0.4, "stay": True,
                                      "bone": "hand",
                                      "progress": [[0, 0.5], [0.25, 1]], "alpha": [[0.55, 1], [1, 0]]} | more)


def slam(at: str = FOE, start: float = 0, radius: float = 1.5, **more: Any) -> Layers:
    return ring(at, start, radius=radius, **more) + cracks(at, start, 1, radius=0.85 * radius, count=5, **more)


def hoop(at: str = ME, start: float = 0, radius: float = 1.4, **more: Any) -> Layers:
    """A wave through the air."""
    return disc(at, start, 0.45, **{"radius": radius, "hole": 0.85, "scale": [[0, 0.25], [0.4, 0.8], [1, 1]]} | more)


def band(at: str = ME, start: float = 0, life: float = 0, radius: float = 1, **more: Any) -> Layers:
    """A thin ring that keeps its size."""
    return ring(at, start, life, **{"radius": radius, "width": 0.16, "lip": 0, "scale": 1} | more)


def pool(at: str = ME, start: float = 0, life: float = 0, radius: float = 0.6, **more: Any) -> Layers:
    """Of blood, in one flat tone."""
    return band(at, start, life, radius, width=radius, palette=["#94282c"] * 4, emission=0.6, **more)


def implode(at: str = ME, start: float = 0, life: float = 0.5, **more: Any) -> Layers:
    return ring(at, start, life, **{"radius": 1.25, "lip": 0, "scale": [[0, 1], [1, 0.15]],
                                    "alpha": [[0, 0.2], [0.3, 1]]} | more)


def wave(start: float = 0, at: str = HOP, life: float = FLIGHT, **more: Any) -> Layers:
    """A crescent that flies."""
    return arc(at, start, life, **{"radius": 0.9, "width": 0.5, "span": 150, "tail": 1, "progress": 1,
                                   "travel": GROW, "alpha": 1} | more)


def flying(more: Json) -> Json:
    return {"travel": GROW} | {key: more[key] for key in ("arc", "stagger", "z", "bone", "to_bone") if key in more}


def wake(at: str = HOP, start: float = 0, life: float = FLIGHT, **more: Any) -> Layers:
    return ribbon(at, start, life, **{"travel": GROW, "width": 0.3, "seconds": 0.16, "scroll": 3} | more)


def missile(shape: Shape, at: str = HOP, start: float = 0, life: float = FLIGHT, **more: Any) -> Layers:
    flight = flying(more)
    return shape(at, start, life, **flight | more) + trail(at, start, life, **flight, rise=0.2, fade=0.3, spread=0.2)


def arrow(at: str = HOP, start: float = 0, life: float = 0.25, model: str = "arrow", width: float = 0.26,
          **more: Any) -> Layers:
    shaft = mesh(model)(at, start, life, **{"aim": True, "size": 1.2, "emission": 0.3} | flying(more) | more)
    return shaft + wake(at, start, life, width=width, seconds=0.14, offset=[-0.55, 0, 0], **flying(more))


def drop(shape: Shape, at: str = FOE, start: float = 0, life: float = 0.4, **more: Any) -> Layers:
    return shape(at, start, life, **{"z": 4.5, "lift": FALL, "alpha": 1} | more)


def mark(shape: Shape, at: str = FOE, start: float = 0, life: float = 1.2, **more: Any) -> Layers:
    return shape(at, start, life, **OVERHEAD | {"scale": POP, "alpha": 1} | more)


def emblem(shape: Shape, at: str = ME, start: float = 0, life: float = 1.1, **more: Any) -> Layers:
    """A model that pops up over a head, facing the viewer."""
    return mark(shape, at, start, life, **{"billboard": True, "size": 0.95, "z": 0.7} | more)


def halo(at: str = ME, start: float = 0, life: float = 0, radius: float = 0.4, **more: Any) -> Layers:
    return band(at, start, life, radius, **{"bone": "crown", "z": 0.35} | more)


def dizzy(at: str = FOE, start: float = 0, life: float = 1.2, **more: Any) -> Layers:
    """Stars that circle a head."""
    return each(3, lambda i: star(at, start + 0.08 * i, life, radius=0.3, points=5, inner=0.45, ragged=0, scale=POP,
                                  bone="crown", z=0.55 - 0.1 * i, ahead=0.5 * (i - 1), spin=240, **more)) + swirl(
        at, start, life, count=4, height=0.1, radius=0.55, turns=2, bone="crown", z=0.2, **more)


def cross(at: str = ME, start: float = 0, life: float = 1, **more: Any) -> Layers:
    """A healer's sign that rises."""
    return each(2, lambda i: slash(at, start, life, **{"length": 0.9, "width": 0.3, "curve": 0, "angle": 90 * i,
                                                       "z": 2.6, "lift": [[0, 0.6], [0.5, 0.95], [1, 1]]} | more))


def chevrons(at: str = ME, start: float = 0, down: bool = False, **more: Any) -> Layers:
    """Three arrowheads that climb or sink."""
    return each(3, lambda i: star(at, start + 0.18 * i, 0.7, points=3, inner=0.3, ragged=0, radius=0.5, scale=1, z=2.6,
                                  angle=180 * down, lift=[[0, 1], [1, 0.2]] if down else [[0, 0.2], [1, 1]], **more))
