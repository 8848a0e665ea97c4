"""Keystones, which change a whole build, and the loops of cloaks and formations."""

from .blocks import GROW, POP, band, chevrons, cross, dust, each, halo, hit, motes, pool, shards, sway
from .family import Family
from .shapes import (ALL, FAN, FOE, ME, blaze, bolt, cloud, cracks, dome, mesh, orb, pillar, plates, rain, rays, ring,
                     sigil, slabs, slash, spiral, spirit, streak, strip, swirl, tether, tint, wedge, wings)

keystone = Family("keystone", prefix="key_", staging={"weapon": "sword"})
aura = Family("aura", prefix="aura_", staging={"clip": "idle", "weapon": "sword"})
formation = Family("formation", prefix="form_", staging={"clip": "idle", "weapon": "spear"})

keystone.add("Glass Cannon", spirit("cannon")(ME, 0, 0.65, size=1.8, z=0.85, ahead=1.2,
                                              scale=[[0, 0.2], [0.3, 1, "out"]])
             + shards(ME, 0.62, 12, z=0.9, ahead=1.2)
             + streak(ME, 0.6, 0.32, ahead=1.8, z=0.9, reach=2.6, length=3, width=0.9, progress=[[0, 0.5], [0.25, 1]])
             + hit(FOE, 0.65, 1.2), palette="cold", strike=0.65, heavy=True, reach=4.2)
keystone.add("Blood Magic", swirl(ME, 0, 1.1, inward=True, radius=1.4, z=1.3, height=1.6)
             + orb(ME, 0.2, 1.3, z=2.4, radius=0.5, tail=0, wobble=0.3)
             + rain(ME, 0.5, 1, speed=4, height=2.2, radius=0.5, slant=0, count=10, size=0.12)
             + pool(ME, 0.6, 0.9, 0.7), palette="blood", pan=0.6)
keystone.add("Unbreakable", slabs(ME, 0, 1.5, ring=True, count=4, radius=1.2, height=1.9, thickness=0.3,
                                  palette="stone") + dome(ME, 0.2, 1.2, radius=1, ribs=4) + dust(ME, 0, 1.6),
             palette="gold")
keystone.add("Avatar of Flame", wings(ME, 0.1, 1.4, span=3.8) + blaze(ME, 0, 1.5, count=14)
             + tint(ME, 0, 1.5, emission=0.8), palette="fire", pan=0.3)
keystone.add("Storm Heart", cloud(ME, 0, 1.5, z=2.4, size=0.45, opacity=0.9, palette="smoke")
             + each(3, lambda i: bolt(ME, 0.2 + 0.3 * i, 0.25, length=2.6, z=0.2, ahead=i - 1.0))
             + spirit("heart")(ME, 0.2, 1.2, size=0.8, billboard=True, bone="body", offset=[0.1, 0.5, 0.4], scale=POP),
             palette="lightning", pan=0.3)
keystone.add("Pacifist", rays(ME, 0, 1.5, count=10, radius=1.7, width=0.7) + halo(ME, 0, 1.5, 0.45) + cross(ALL, 0.3),
             palette="jade", allies=True, layout="around", reach=2.2, targets=2)
keystone.add("Berserker", each(2, lambda i: slash(ME, 0.2 * i, 0.8, count=3, angle=55 + 70 * i, length=2.6))
             + ring(ME, 0.2, radius=1.8, lip=0.9) + tint(ME, 0, 1.2, tone=2), palette="crimson", heavy=True)
keystone.add("Shadow Pact", spiral(ME, 0, 1.5, arms=6, speed=-0.6) + wings(ME, 0.3, 1.2, feathers=3, flap=0.5)
             + tint(ME, 0.2, 1.2, tone=3, alpha=0.7), palette="shadow")
keystone.add("Martyr", pillar(ME, 0, 1.2, radius=0.45) + tether(FAN, 0.2, 1.1, speed=-1.2, sag=-0.5, bone="body")
             + halo(ALL, 0.3, 1), palette="holy", allies=True, layout="around", reach=2.6, targets=2)
keystone.add("Archmage", each(3, lambda i: sigil(ME, 0.15 * i, 1.3, radius=1.5 - 0.4 * i, z=1.1 * i,
                                                 points=6 - 3 * (i % 2), speed=0.3 * (-1) ** i)), palette="arcane")

aura.add("Embers", band(radius=1.3) + blaze(radius=1.2, count=11, height=0.8) + motes(life=0), palette="ember",
         repeat=1.5)
aura.add("Winter", rain(flakes=True, radius=1.3, count=22, height=2, speed=5.33)
         + rays(count=6, radius=1.4, inner=0.5), palette="cold", repeat=1.5)
aura.add("Storms", cracks(radius=1.4, width=0.12, reshape=0.1, count=5) + band(radius=1.4, lip=0.3, reshape=0.1),
         palette="lightning", repeat=1.5)
aura.add("Plague", cloud(z=0.25, radius=1.3, size=0.42, count=12, opacity=0.4)
         + swirl(count=8, size=0.1, turns=3, speed=0.6), palette="plague", repeat=1.5)
aura.add("Dawn", rays(count=16, radius=1.6, inner=0.6, spin=30) + halo(), palette="holy", repeat=1.5)
aura.add("Dusk", spiral(arms=4, radius=1.5, speed=0.6) + motes(life=0, count=6), palette="dusk", repeat=1.5)
aura.add("Grove", swirl(leaf=True, radius=1.2, height=1.4, speed=0.6)
         + mesh("flower")(count=7, radius=1.25, size=0.7, uneven=0.3, emission=0.35), palette="leaf", repeat=1.5)
aura.add("Tides", each(2, lambda i: ring(ME, 0.75 * i, 1.4, radius=1.6, lip=0.35)), palette="water", repeat=1.5)
aura.add("Runes", sigil(radius=1.4, points=0, runes=16) + plates(count=3, size=0.4, radius=1.1, speed=0.2),
         palette="mana", repeat=1.5)
aura.add("Valour", band(radius=1.2, width=0.35) + chevrons(ME, 0, ahead=0.9) + chevrons(ME, 0.75, ahead=-0.9),
         palette="gold", repeat=1.5)

formation.add("Shield Wall", each(3,
                                  lambda i: spirit("shield")(size=1.15, z=0.8,
                                                             offset=[1.1 - 0.25 * i, 0.8 * (i - 1),
                                                                     sway(0, 0.08 * (-1) ** i)], billboard=True,
                                                             rotate=-35)), palette="azure", repeat=1.5)
formation.add("Wedge", wedge(ahead=-0.4, radius=2, span=50, progress=GROW, alpha=[[0, 0], [0.2, 1], [0.8, 1], [1, 0]])
              + band(radius=0.6), palette="crimson", repeat=1.5)
formation.add("Phalanx", each(3,
                              lambda i: spirit("spear")(size=2, offset=[sway(0.3, 0.55), 0.5 * (i - 1), 0.7 + 0.2 * i],
                                                        rotate=[0, -80, 0])) + band(radius=0.9, span=180),
              palette="blade", repeat=1.5)
formation.add("Circle", spirit("shield")(count=8, radius=1.3, z=0.45, size=0.8, speed=0.08) + band(radius=1.3),
              palette="gold", repeat=1.5)
formation.add("Column", strip(ahead=-1.6, length=3.6, width=0.9), palette="jade", repeat=1.5)
formation.add("Skirmish", each(3, lambda i: band(radius=0.7 + 0.35 * i, span=100, spin=240 * (-1) ** i * (1 + i // 2))),
              palette="amber", repeat=1.5)

FAMILIES = [keystone, aura, formation]
