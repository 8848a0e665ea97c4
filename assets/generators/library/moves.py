"""The boots' escapes. The first target is where the wearer lands, and the rest are those whom it strikes."""

from .blocks import debris, dust, each, hit, hoop, implode, motes, shards, sparks
from .family import Family
from .shapes import (FOE, HOP, ME, REST, blaze, bolt, cloud, cracks, orb, pillar, puffs, rain, ribbon, ring, sigil,
                     spikes, star, strip, tether, tint, trail, wings)

escape = Family("escape", prefix="esc_", staging={"clip": "run", "weapon": "sword", "reach": 4, "targets": 0})

escape.add("Dash", ribbon(ME, 0, 0.25, bone="body", width=0.9, seconds=0.3)
           + ribbon(ME, 0, 0.25, bone="left_foot", width=0.25, seconds=0.4)
           + ribbon(ME, 0, 0.25, bone="crown", width=0.25, seconds=0.4) + dust(ME, 0, 0.6), palette="blade",
           movement="dash")
escape.add("Leap", dust(ME, 0, 0.8) + trail(ME, 0, 0.5, z=0.3) + ring(FOE, 0.5, radius=1.2) + dust(FOE, 0.5),
           palette="earth", movement="leap")
escape.add("Blink", star(ME, 0, 0.35, points=4, radius=1.3, stay=True) + implode(ME, stay=True) + hoop(FOE, 0.1)
           + motes(FOE, 0.1, 0.8), palette="arcane", movement="blink")
escape.add("Swap", tether(HOP, 0, 0.7, stay=True, sag=-0.8) + tether(HOP, 0, 0.7, stay=True, sag=0.8, speed=-1.3)
           + sigil(ME, 0, 0.8, radius=0.9) + sigil(FOE, 0, 0.8, radius=0.9), palette="mana", movement="swap", targets=1,
           clip="cast")
escape.add("Smoke Screen", each(4, lambda i: puffs(ME, 0.07 * i, 0.9, count=5, radius=0.4, solid=True, stay=True)),
           palette="smoke", movement="dash")
escape.add("Fire Trail", blaze(HOP, 0, 1.3, line=True, count=10, stay=True) + orb(ME, 0, 0.25, radius=0.5, fiery=True),
           palette="fire", movement="dash")
escape.add("Ice Slide", strip(HOP, 0, 1.2, chevrons=0, stay=True)
           + spikes(HOP, 0, 1.2, line=True, height=0.9, stay=True, emission=0.5) + sparks(FOE, 0.25, z=0.2),
           palette="cold", movement="dash")
escape.add("Storm Step", bolt(HOP, 0, 0.5, stay=True) + bolt(FOE, 0.1, 0.3) + ring(FOE, 0.1, radius=1)
           + hit(REST, 0.15), palette="lightning", movement="blink", reach=3, targets=1)
escape.add("Wing Beat", wings(ME, 0, 0.8, flap=3, span=2.4, bone="body")
           + shards(FOE, 0.45, 8, "feather", z=0.6, gravity=2, drag=3, speed=3.5), palette="holy", movement="leap")
escape.add("Burrow", dust(ME, 0, 0.5) + cracks(HOP, 0, 0.9, line=True, stay=True)
           + spikes(FOE, 0.1, 0.8, rock=True, height=0.6) + debris(FOE, 0.1), palette="quake", movement="blink",
           pan=-0.1)
escape.add("Shadow Slip", tint(ME, 0, 0.9, alpha=0.4, tone=3) + cloud(ME, 0, 0.9, stay=True, radius=0.5)
           + trail(ME, 0, 0.3, rate=120, size=0.2, fade=0.7), palette="shadow", movement="dash")
escape.add("Geyser Jump", pillar(ME, 0, 0.6, height=2.6, stay=True, progress=1)
           + rain(ME, 0.2, 0.8, stay=True, radius=1.1, count=18) + ring(FOE, 0.5, radius=1.1, lip=0.6), palette="water",
           movement="leap", pan=0.2)

FAMILIES = [escape]
