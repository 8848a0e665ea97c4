"""Loops over a mobile, which is both their caster and their target."""

from .blocks import OVERHEAD, PULSE, band, chevrons, cross, hoop, motes, pool, sway
from .family import Family
from .shapes import (ME, Layers, bolt, cracks, disc, flames, mesh, particles, puffs, rain, ring, sigil, sphere, spiral,
                     spirit, star, swirl, tint, trail, wings)

state = Family("state", prefix="state_", staging={"clip": "idle", "weapon": "sword", "layout": "self", "targets": 1})


def loop(name: str, palette: str, layers: Layers) -> None:
    state.add(name, layers, palette=palette, repeat=1.5)


loop("Burning", "fire", flames(count=5, height=1.3) + trail(rate=14, rise=1.4, fade=0.7) + tint(tone=2, amount=0.3))
loop("Chilled", "cold", rain(flakes=True, count=14, radius=0.8, height=2, speed=5) + tint(amount=0.4))
loop("Frozen", "cold", spirit("ice_cluster")(size=1.35, flat_scale=1.5, rotate=20, emission=0.4)
     + tint(tone=2, amount=0.8, hold=True) + motes(life=0, count=6, gravity=1, z=2, size=0.08))
loop("Shocked", "lightning", bolt(z=0.2, length=2, width=0.2, jag=0.55, forks=3)
     + tint(tone=3, progress=[[0, 1], [0.2, 0], [0.5, 1], [0.7, 0], [1, 1]]))
loop("Poisoned", "venom", puffs(z=1.2, count=6, size=0.17, radius=0.5, rise=1.4, emission=0.8, round=True)
     + tint(tone=2, amount=0.5))
loop("Bleeding", "blood", particles(count=9, size=0.16, speed=2.2, spread=60, bounce=0, z=1.2, emission=1)
     + pool() + tint(tone=2, amount=0.3))
loop("Wet", "water", rain(count=10, radius=0.45, height=1.7, slant=0, speed=3) + ring(ME, 0, 1.4, radius=0.9, lip=0)
     + tint(tone=3, amount=0.35, emission=0))
loop("Stunned", "gold", swirl(count=5, height=0.1, radius=0.55, turns=2, bone="crown", z=0.3, size=0.22)
     + star(**OVERHEAD, radius=0.35, points=5, inner=0.45, ragged=0, spin=240))
loop("Rooted", "leaf", mesh("bramble")(count=5, radius=0.65, size=1.05, uneven=0.25, rotate=160, emission=0.25)
     + cracks(radius=1.1, emission=0.2, palette="earth"))
loop("Slowed", "dusk", spiral(arms=2, radius=0.9, speed=-0.5)
     + mesh("hourglass")(**OVERHEAD, size=0.85, billboard=True, emission=0.35, rotate=[sway(-10, 10), 0, 0]))
loop("Hasted", "amber", swirl(height=1.2, turns=2.5, speed=2, count=9) + wings(z=0.3, span=1.5, feathers=3, flap=4))
loop("Silenced", "arcane", disc(**OVERHEAD, radius=0.42, hole=0.72, scale=PULSE)
     + star(**OVERHEAD, points=4, angle=45, inner=0.25, ragged=0, radius=0.55, scale=PULSE))
loop("Blinded", "steam", spirit("eye")(**OVERHEAD, size=1.1, billboard=True)
     + star(**OVERHEAD, points=4, inner=0.16, ragged=0, radius=0.7, angle=45, palette="crimson")
     + tint(tone=3, amount=0.3, emission=0, palette="smoke"))
loop("Feared", "curse", flames(bone="crown", z=0.1, count=3, radius=0.25, height=0.7, width=0.3)
     + hoop(bone="eyes", radius=0.9) + tint(tone=0, amount=0.4))
loop("Cursed", "curse", sigil(radius=0.9) + spirit("skull")(**OVERHEAD, size=0.65, billboard=True, scale=PULSE)
     + motes(life=0, count=7, radius=0.6))
loop("Weakened", "drain", chevrons(down=True) + chevrons(ME, 0.75, down=True) + tint(tone=2, emission=0, palette="ash"))
loop("Marked", "crimson", star(bone="crown", z=0.65, points=3, angle=180, inner=0.5, ragged=0, radius=0.45,
                               lift=sway(1, 1.3)) + band(radius=0.75, span=280, spin=240))
loop("Shielded", "mana", sphere(bands=1))
loop("Regenerating", "jade", cross(life=1.2, ahead=0.5, scale=0.6) + cross(ME, 0.75, 1.2, ahead=-0.5, scale=0.6)
     + band(radius=0.7))
loop("Hidden", "smoke", tint(alpha=0.45, amount=0.4, emission=0)
     + puffs(count=8, size=0.34, radius=0.75, rise=0.5, emission=0.9))

FAMILIES = [state]
