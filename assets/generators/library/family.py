"""Effects that share a look, with their entries in the catalogue."""

import re
from dataclasses import dataclass, field
from typing import Any

from .shapes import CHAIN, FAN, FOE, HOP, ME, Json, Layers, kind_of, star

ENTRY_KEYS = ("key", "clip", "weapon", "targets", "reach", "layout", "movement", "allies", "pan")
# These shapes fly or stretch through the air, where the others lie on the ground or stand on it.
AIRBORNE = ("bolt", "disc", "flames", "mesh", "orb", "particles", "ribbon", "rock", "shard", "sphere", "star", "streak",
            "tether", "trail")
USUAL_FLYING_HEIGHT = 1.1


def from_bone(layer: Json, bone: str) -> Json:
    """Makes what crosses a hop through the air leave from the caster's bone."""
    if layer["at"] not in (HOP, FAN, CHAIN) or kind_of(layer) not in AIRBORNE or layer.get("stay") or "bone" in layer:
        return layer
    above = round(layer.get("height", USUAL_FLYING_HEIGHT) - USUAL_FLYING_HEIGHT, 3)
    rest = {key: value for key, value in layer.items() if key not in ("height", "forward")}
    return rest | {"bone": bone} | ({"offset": [*layer.get("offset", [0, 0])[:2], above]} if above else {})


def in_parts(layers: Layers) -> Layers:
    """Splits a projectile. Besides the three usual parts, it may have a warning on its target, or a line to it."""
    launch = min(layer.get("start", 0) for layer in layers if "travel" in layer)

    def part_of(layer: Json) -> str:
        if "travel" in layer:
            return "flight"
        if layer["at"] in (ME, HOP, FAN, CHAIN):
            return "cast" if layer["at"] == ME else "line"
        return "hit" if layer.get("start", 0) > launch else "aim"

    return [layer | {"part": layer.get("part", part_of(layer))} for layer in layers]


def light_for(layers: Layers, effect: Json) -> Json:
    """One light, where and when most happens."""
    struck = [layer for layer in layers if layer["at"] in (FOE, "targets")]
    if "repeat" in effect:
        return {"range": 2.6, "intensity": 3500}
    start = effect.get("strike", min((layer.get("start", 0) for layer in struck), default=0))
    several = any(layer["at"] == "targets" for layer in struck)
    return {"at": "targets" if several else FOE if struck or "strike" in effect else ME, "start": start, "life": 0.8,
            "range": 2.6 if several else 3.4, "intensity": [[0, 9000 if several else 16000], [0.4, 4000], [1, 0]]}


@dataclass
class Family:
    group: str
    name: str = ""
    # Of its keys.
    prefix: str = ""
    # If given, each of its effects is like a base that has this palette and these layers.
    palette: str = ""
    signature: Layers = field(default_factory=list)
    staging: Json = field(default_factory=dict)
    # The bone that its projectiles and beams leave from.
    muzzle: str = "hand"
    effects: Json = field(default_factory=dict)
    entries: list[Json] = field(default_factory=list)

    def enter(self, name: str, key: str = "", **staging: Any) -> str:
        """Adds only an entry, and returns its key."""
        key = self.prefix + (key or re.sub(r"\W+", "_", name.lower().replace("'", "")))
        family = {"family": self.name} if self.name else {}
        self.entries.append({"key": key, "name": name, "group": self.group} | family | self.staging | staging)
        return key

    def add(self, name: str, layers: Layers, heavy: bool = False, **more: Any) -> None:
        """`more` holds keys of the effect and of its entry. A heavy one has a hit-stop and a shake as it strikes."""
        anchors = {layer["at"] for layer in layers}
        targets = 0 if anchors == {ME} else 1 if anchors <= {ME, FOE, HOP} else 3
        staging = {key: more.pop(key) for key in ENTRY_KEYS if key in more}
        key = self.enter(name, **{"targets": self.staging.get("targets", targets)} | staging)
        layers = [from_bone(layer, self.muzzle) for layer in layers]
        flies = any("travel" in layer for layer in layers)
        if flies:
            has_cast = self.signature or any(layer["at"] == ME for layer in layers)
            layers = in_parts(layers if has_cast else star(ME, 0, 0.22, radius=0.55, bone=self.muzzle) + layers)
        if self.palette:
            base = f"_{self.group}_{self.name}" + ("_projectile" if flies else "")
            signature = [layer | {"part": "cast"} for layer in self.signature] if flies else self.signature
            self.effects.setdefault(base, {"palette": self.palette, "layers": signature})
            more = {"like": base} | more
        light = light_for(layers, more)
        if heavy:
            at = round(light["start"] + 0.04, 3)
            more |= {"hitstop": {"at": at, "secs": 0.07}, "shake": {"at": at, "secs": 0.25, "amp": 2.5}}
        self.effects[key] = more | {"layers": layers, "lights": [light]}
