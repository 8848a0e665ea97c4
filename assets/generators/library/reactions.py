"""What elements do to each other, and plain physical impacts."""

from .blocks import POP, band, blade, blast, blood, debris, dust, hit, hoop, pool, shards, sparks, thrust
from .family import Family
from .shapes import (ALL, CHAIN, FOE, ME, blaze, bolt, cloud, cracks, flames, helix, puffs, rain, rays, ring, slash,
                     sphere, spirit, star, swirl)

reaction = Family("reaction", prefix="react_")
impact = Family("impact", prefix="impact_", staging={"clip": "swing", "weapon": "sword", "reach": 1.9})

reaction.enter("Electrocute", targets=3, reach=2.6)
reaction.enter("Freeze", pan=-0.6)
reaction.enter("Holy Fire", pan=-0.8)
reaction.add("Steam Burst", ring(FOE, radius=1.3, palette="water", lip=0.6)
             + puffs(FOE, 0.05, 1.3, count=16, rise=2.4, radius=0.8, solid=True, emission=0.3), palette="steam")
reaction.add("Shatter", spirit("ice_cluster")(FOE, 0, 0.3, size=2.4, rotate=70,
                                              scale=[[0, 0.7], [0.4, 1, "out"], [1, 1.1]],
                                              dissolve=[[0.6, 0], [1, 0.5]]) + shards(FOE, 0.25, 16, speed=5)
             + hit(ALL, 0.25, 0.9, stagger=0.06), palette="cold", strike=0.25, heavy=True, reach=2.6)
reaction.add("Toxic Blast", cloud(FOE, 0, 0.4, radius=0.7) + blast(FOE, 0.35, 1.25)
             + blaze(FOE, 0.55, 0.8, radius=1.4, count=9, height=0.8) + sparks(FOE, 0.35, 18), palette="venom",
             strike=0.35, heavy=True)
reaction.add("Overload", bolt(FOE, 0, 0.3, width=0.5) + sphere(FOE, 0.1, 0.5, radius=1.5)
             + cracks(FOE, 0.1, reshape=0.07, count=8, radius=1.6) + sparks(count=20), palette="ember", heavy=True)
reaction.add("Melt", flames(FOE, 0, 0.5, palette="fire")
             + rain(FOE, 0.2, 1.1, radius=0.5, height=1.7, slant=0, size=0.13, speed=3, count=14)
             + band(FOE, 0.3, 1.2, 1.2, width=1.2, scale=[[0, 0.3], [1, 1]]), palette="water")
reaction.add("Wildfire", blaze(CHAIN, 0, 1.2, line=True, count=6, height=0.9, stagger=0.25)
             + flames(ALL, 0.2, 1, stagger=0.25) + swirl(ALL, 0.2, 1, leaf=True, count=5, palette="leaf"),
             palette="fire", reach=2.6)
reaction.add("Purge", rays(FOE, radius=1.6, spin=90)
             + puffs(FOE, 0.1, 1, rise=2.5, radius=0.5, palette="dark", solid=True)
             + helix(FOE, 0, 1.1, height=3, taper=0.2), palette="holy")

impact.add("Slash", blade(width=0.4, beyond=0) + slash(FOE, bone="body") + sparks(pitch=-20, spread=25),
           palette="blade")
impact.add("Pierce", thrust(0, 3.2, width=0.25) + star(FOE, points=4, inner=0.12, flat_scale=1.5), palette="azure",
           clip="thrust", weapon="spear")
impact.add("Crush", star(FOE, inner=0.55, points=9) + dust(radius=0.8) + debris(count=5), palette="amber", clip="slam",
           weapon="hammer")
impact.add("Critical", star(FOE, 0, 0.4, radius=1.6, inner=0.18, points=12) + hoop(FOE, 0.05, 1.5) + sparks(count=16),
           palette="gold", heavy=True)
impact.add("Block", spirit("shield")(FOE, 0, 0.6, size=1.5, bone="body", ahead=-0.6, billboard=True, rotate=30,
                                     scale=POP) + sparks(ahead=-0.6, speed=-7, pitch=-30, spread=40, palette="amber"),
           palette="iron")
impact.add("Parry", slash(ME, bone="weapon_tip", stay=True, cross=True, curve=0, length=1.8, width=0.24)
           + sparks(ME, count=18, bone="weapon_tip", stay=True), palette="amber", targets=1)
impact.add("Wound", slash(FOE, count=2, length=1.3, width=0.2, angle=70) + blood(count=22)
           + pool(FOE, 0.3, 0.9, 0.5, ahead=0.6), palette="blood")

FAMILIES = [reaction, impact]
