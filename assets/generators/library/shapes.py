"""A function for each shape. Each gives a list of one layer, so that layers and blocks add up with +."""

from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
Layers = list[Json]

ME, FOE, ALL, REST, HOP, FAN, CHAIN = "origin", "target", "targets", "rest", "hop", "fan", "chain"
LAYER_KEYS = ("stagger", "stay", "scale", "flat_scale", "alpha", "progress", "spin", "reshape", "solid", "emission",
              "travel", "arc", "lift", "palette", "bone", "to_bone", "offset", "rotate", "dissolve", "children")


@dataclass(frozen=True)
class Shape:
    kind: str
    defaults: Json = field(default_factory=dict)

    def __call__(self, at: str = ME, start: float = 0, life: float = 0, **more: Any) -> Layers:
        """`z`, `ahead` and `cool` are the layer's height, forward and tone. The rest go where they belong."""
        more = self.defaults | more
        renamed = {"z": "height", "ahead": "forward", "cool": "tone"} | {key: key for key in LAYER_KEYS}
        own = {key: value for key, value in more.items() if key not in renamed}
        timing = {key: round(value, 3) for key, value in (("start", start), ("life", life)) if value}
        return [{"shape": {"kind": self.kind} | own if own else self.kind, "at": at} | timing
                | {renamed[key]: value for key, value in more.items() if key in renamed}]


arc, blaze, bolt, cloud, cracks, crystal = map(Shape, "arc blaze bolt cloud cracks crystal".split())
disc, dome, flames, helix, orb, particles = map(Shape, "disc dome flames helix orb particles".split())
pillar, plates, puffs, rain, rays, ring = map(Shape, "pillar plates puffs rain rays ring".split())
rock, shard, sigil, slabs, slash, sphere = map(Shape, "rock shard sigil slabs slash sphere".split())
spikes, spiral, star, streak, strip, swirl = map(Shape, "spikes spiral star streak strip swirl".split())
ribbon, tether, tint, trail, wedge, wings = map(Shape, "ribbon tether tint trail wedge wings".split())


def mesh(model: str) -> Shape:
    """One of effect_models.py, or a weapon, in its own colours."""
    return Shape("mesh", {"model": model})


def spirit(model: str) -> Shape:
    """The same in the palette's tones, lit from within."""
    return Shape("mesh", {"model": model, "tones": True, "emission": 0.55})


def kind_of(layer: Json) -> str:
    return str(layer["shape"]["kind"] if isinstance(layer["shape"], dict) else layer["shape"])
