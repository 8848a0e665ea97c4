"""A function for each shape. Each gives a list of one layer, so that layers and blocks add up with +."""

from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Layers = list[Json]

ME, FOE, ALL, REST, HOP, FAN, CHAIN = "origin", "target", "targets", "rest", "hop", "fan", "chain"
LAYER_KEYS = ("stagger", "stay", "scale", "flat_scale", "alpha", "progress", "spin", "reshape", "solid", "emission",
              "travel", "arc", "lift", "palette")


@dataclass(frozen=True)
class Shape:
    kind: str

    def __call__(self, at: str = ME, start: float = 0, life: float = 0, **more: Any) -> Layers:
        """`z` and `ahead` are the layer's height and forward. The rest go to the layer or the shape, as they belong."""
        renamed = {"z": "height", "ahead": "forward"} | {key: key for key in LAYER_KEYS}
        own = {key: value for key, value in more.items() if key not in renamed}
        timing = {key: round(value, 3) for key, value in (("start", start), ("life", life)) if value}
        return [{"shape": {"kind": self.kind} | own if own else self.kind, "at": at} | timing
                | {renamed[key]: value for key, value in more.items() if key in renamed}]


arc, blaze, bolt, cloud, cracks, crystal = map(Shape, "arc blaze bolt cloud cracks crystal".split())
disc, dome, flames, helix, orb, particles = map(Shape, "disc dome flames helix orb particles".split())
pillar, plates, puffs, rain, rays, ring = map(Shape, "pillar plates puffs rain rays ring".split())
rock, shard, sigil, slabs, slash, sphere = map(Shape, "rock shard sigil slabs slash sphere".split())
spikes, spiral, star, streak, strip, swirl = map(Shape, "spikes spiral star streak strip swirl".split())
tether, tint, trail, wedge, wings = map(Shape, "tether tint trail wedge wings".split())
