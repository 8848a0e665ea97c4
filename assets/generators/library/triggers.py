"""Small, quick signs that something worn has acted."""

from .blocks import (FADE, GROW, POP, SHRINK, SPRING, band, blast, blood, chevrons, cross, debris, drop, dust, each,
                     emblem, halo, hit, hoop, implode, mark, motes, shards, smoke, sparks, wave)
from .family import Family
from .shapes import (ALL, CHAIN, FAN, FOE, HOP, ME, arc, bolt, cracks, crystal, disc, flames, helix, mesh, orb,
                     particles, pillar, puffs, rain, rays, ring, shard, sigil, slabs, slash, sphere, spiral, spirit,
                     star, streak, strip, swirl, tether, tint, trail, wings)


def worn(name: str) -> Family:
    return Family("trigger", name, "trig_", staging={"clip": "idle", "weapon": "sword", "reach": 2.6}, muzzle="body")


cloth, jewel = worn("clothing"), worn("jewel")

cloth.add("Thorns", mesh("bramble")(ME, 0, 0.9, count=6, radius=0.35, size=1.3, uneven=0.3, scale=SPRING,
                                    emission=0.35) + shard(HOP, 0.1, 0.25, travel=GROW, length=1, radius=0.18)
          + hit(FOE, 0.35) + blood(FOE, 0.35, 8), palette="leaf")
cloth.add("Dodge", each(3,
                        lambda i: slash(ME, 0.06 * i, 0.6, angle=90, curve=-0.6, length=2.3, width=0.34,
                                        ahead=-0.5 - 0.35 * i)) + dust(ME, 0, 0.7, count=6)
          + tint(ME, 0, 0.6, alpha=0.5), palette="azure")
cloth.add("Counter", hit(ME, 0, 1, bone="weapon_tip") + wave(0.15, life=0.25, radius=1.1, width=0.7)
          + slash(FOE, 0.4, 0.6, angle=-40, width=0.5, cross=True) + sparks(FOE, 0.4, 16), palette="amber")
cloth.add("Mend", cross(ME, 0, 0.9, scale=1.3) + cross(ME, 0.2, 0.8, ahead=0.8, scale=0.8, z=2)
          + cross(ME, 0.35, 0.8, ahead=-0.8, scale=0.8, z=1.8) + ring(ME, radius=1.1), palette="jade")
cloth.add("Ward", sphere(ME, 0, 0.9) + hoop(ME, 0.1), palette="mana")
cloth.add("Haste", swirl(ME, 0, 0.9, height=0.9, turns=2, speed=2, count=12, size=0.24)
          + wings(ME, 0, 0.9, bone="left_foot", z=0.25, span=2.4, feathers=3, flap=5), palette="gold")
cloth.add("Cinder Coat", flames(ME, 0, 0.8, count=9, radius=0.75, height=0.8) + flames(FOE, 0.2, 0.7, count=1),
          palette="fire", reach=1.8)
cloth.add("Frost Coat", crystal(ME, 0, 0.9, count=9, radius=0.5)
          + rain(FOE, 0.1, 0.9, flakes=True, count=10, radius=0.6, height=2) + tint(FOE, 0.2, 0.8), palette="cold")
cloth.add("Static", each(3, lambda i: bolt(HOP, 0.17 * i, 0.22, width=0.24, z=0.7 + 0.4 * i, forks=2))
          + sparks(ME, 0, 16, stream=0.5) + star(FOE, 0.05, 0.5, radius=0.6, reshape=0.06, bone="body"),
          palette="lightning", reach=2.4)
cloth.add("Spore Puff", mesh("mushroom")(ME, 0, 1.1, count=4, radius=0.85, size=0.85, uneven=0.35, scale=SPRING,
                                         emission=0.3)
          + puffs(ME, 0.15, 1, z=0.7, radius=1.3, size=0.32, count=9, emission=0.8) + motes(FOE, 0.3, 0.8, radius=0.4),
          palette="poison", reach=2.2)
cloth.add("Steadfast", slabs(ME, 0, 0.9, ring=True, radius=0.6, height=0.45, thickness=0.25, emission=0.3)
          + cracks(ME, 0, 0.9, radius=1.6), palette="quake")
cloth.add("Cheat Death", wings(ME, 0.1, 1.1, flap=0, bone="body", z=0.2) + halo(ME, 0.1, 1.1) + implode(ME, 0, 0.25),
          palette="holy")
cloth.add("Fury", flames(ME, 0, 0.9, bone="eyes", count=4, radius=0.3, height=1.4)
          + each(2, lambda i: hoop(ME, 0.2 * i, 1.3)) + tint(ME, 0, 0.7, tone=2), palette="crimson")
cloth.add("Fade", tint(ME, 0, 1, alpha=0.35)
          + smoke(ME, 0, 1.1, count=12, z=0.2, radius=0.7, palette="dusk", emission=0.8), palette="dusk")
cloth.add("Cleanse", rain(ME, 0, 0.9, radius=0.6, slant=0, count=18) + ring(ME, 0.3, radius=1.1, lip=0.5),
          palette="water")
cloth.add("Deflect", spirit("shield")(ME, 0, 0.8, size=1.4, bone="body", ahead=0.75, rotate=30, scale=POP)
          + streak(ME, 0.08, 0.35, ahead=0.9, reach=1.3, arc=1.6, progress=[[0, 0], [1, 0.5]], palette="amber")
          + hit(ME, 0.05, 0.7, ahead=0.9, palette="amber"), palette="iron")
cloth.add("Snare", spiral(FOE, 0, 1, radius=1.2, speed=0)
          + spirit("fangs")(FOE, 0, 1, count=2, radius=0.45, size=1.4, z=0.45, scale=POP, palette="iron",
                            rotate=[180, [[0.2, -70], [0.3, 10, "in"]], 0]) + sparks(FOE, 0.3, z=0.5), palette="leaf",
          strike=0.3)
cloth.add("Knockback", each(3, lambda i: wave(0.1 * i, life=0.3, radius=1.3 - 0.2 * i, width=0.3, z=0.6))
          + strip(FOE, 0.2, 0.7, length=2, chevrons=3), palette="amber", reach=2.2)
cloth.add("Shared Burden", tether(HOP, 0, 1, speed=1) + band(ME, 0, 1, 0.6) + band(FOE, 0, 1, 0.6), palette="gold",
          allies=True)
cloth.add("Adrenaline", emblem(spirit("heart"),
                               scale=[[0, 0.3], [0.1, 1.3], [0.25, 0.9], [0.4, 1.3], [0.85, 1], [1, 0]])
          + each(2, lambda i: hoop(ME, 0.33 * i, 1.3, bone="body", hole=0.78)), palette="blood")
cloth.add("Light Step", each(3, lambda i: ring(ME, 0.2 * i, radius=0.8, lip=0.2, ahead=0.6 * i))
          + shards(ME, 0, 7, "feather", z=0.3, speed=3.5, spread=45, gravity=1, drag=2, size=[0.5, 0.8]),
          palette="steam")
cloth.add("Harden", each(2,
                         lambda i: spirit("gem")(ME, 0.08 * i, 0.9, count=5, radius=0.6, size=0.6, z=0.5 + 0.7 * i,
                                                 speed=0.4 - 0.8 * i, scale=POP)) + tint(ME, 0, 0.9, amount=0.8)
          + star(ME, 0.2, bone="crown", points=4, radius=0.7), palette="amber")
cloth.add("Taunt", mark(star, ME, 0, 0.9, points=7, inner=0.55, radius=0.75) + strip(HOP, 0.1, 0.8, width=0.7),
          palette="ember")
cloth.add("Scavenge", particles(FOE, 0, 0.5, count=9, model="coin", size=[0.4, 0.5], spread=35, speed=6,
                                lifetime=[0.7, 0.9], bone="body", emission=0.4)
          + emblem(mesh("coin"), ME, 0.4, 0.8, size=0.75, rotate=[[0, 0], [1, 360, "out"]], emission=0.4),
          palette="gold")
cloth.add("Warmth", rays(ME, 0, 1, count=16, radius=1.5, width=0.24) + motes(life=1, size=0.17)
          + flames(ME, 0, 1, count=1, bone="crown", z=0.25, height=1, width=0.6), palette="ember")
cloth.add("Grit", dust(ME, 0, 1) + chevrons() + debris(ME, 0, 6), palette="gold", size=1.15)
cloth.add("Rebound", sphere(ME, 0, 0.6, bands=2, flat_scale=[[0, 1], [0.3, 0.6], [0.6, 1.3], [1, 1]])
          + orb(HOP, 0.3, 0.3, travel=GROW, radius=0.22) + disc(FOE, 0.6), palette="arcane")

jewel.add("Ignite", star(FOE, radius=0.6) + flames(FOE, 0.05, 0.9, count=4, radius=0.25, height=1.7), palette="fire")
jewel.add("Chill", ring(FOE, radius=1.3) + spirit("ice_cluster")(FOE, 0, 0.9, size=1.4, flat_scale=1.5, scale=SPRING)
          + tint(FOE, 0, 0.9), palette="cold")
jewel.add("Thunderclap", bolt(FOE, 0, 0.35) + hoop(FOE, 0.05, 1.2, z=0.1), palette="lightning")
jewel.add("Chain Spark", bolt(CHAIN, 0, 0.4, width=0.22, forks=1, stagger=0.15)
          + disc(ALL, 0.05, 0.35, radius=0.55, stagger=0.15, bone="body"), palette="lightning")
jewel.add("Leech", blood(count=8) + tether(HOP, 0.05, 0.8, pulses=3, sag=0.5, width=0.24)
          + disc(ME, 0.6, 0.35, radius=0.7, bone="body"), palette="drain")
jewel.add("Mana Surge", swirl(ME, 0, 0.7, inward=True, radius=1.3)
          + pillar(ME, 0.5, 0.45, radius=0.3, height=3, progress=1), palette="mana")
jewel.add("Echo", each(3, lambda i: slash(FOE, 0.15 * i, 0.4, ahead=0.4 * i, alpha=1 - 0.3 * i, angle=60)),
          palette="arcane")
jewel.add("Lucky Strike", each(4,
                               lambda i: star(FOE, 0.08 * i, 0.6, points=4, radius=0.75, z=0.6 + 0.55 * i,
                                              ahead=0.6 * (-1) ** i)), palette="gold")
jewel.add("Execute", spirit("axe")(FOE, 0, 0.6, size=2, z=1.2, ahead=-1.4, rotate=[0, [[0, 25], [0.38, -90, "in"]], 0],
                                   dissolve=FADE) + slash(FOE, 0.22, 0.5, angle=0, curve=0, bone="head")
          + blood(FOE, 0.22, 18), palette="crimson", strike=0.22, pan=0.3)
jewel.add("Hex", sigil(FOE, 0, 1, radius=0.8, points=3, speed=-0.5) + chevrons(FOE, down=True), palette="curse")
jewel.add("Venom Bite", each(2,
                             lambda i: spirit("fangs")(FOE, 0, 0.8, size=1.6, billboard=True, bone="body",
                                                       rotate=[180 * i, 0, 0],
                                                       offset=[0, 0.7, [[0.2, 1.4 - 1.8 * i],
                                                                        [0.3, 0.7 - 0.4 * i, "in"]]], dissolve=FADE))
          + blood(FOE, 0.25, 16, palette="venom"), palette="venom", strike=0.24)
jewel.add("Smite", pillar(FOE, 0, 0.6, radius=0.38) + star(FOE, 0.05, 0.4, z=0.1, flat_scale=1.4)
          + sparks(FOE, 0.05, z=0.2), palette="holy")
jewel.add("Soul Harvest", flames(FOE, 0, 0.5, count=2, radius=0.1, bone="eyes", height=1.1)
          + orb(HOP, 0.3, 0.4, travel=SHRINK, radius=0.36, fiery=True, arc=0.7) + helix(ME, 0.6, 0.7, strands=2)
          + hoop(FOE, 0.32, 1, bone="body"), palette="dusk")
jewel.add("Overheal", cross(FOE) + sphere(FOE, 0.3, 0.8, dome=True, radius=1), palette="jade", allies=True)
jewel.add("Time Slip", sigil(ME, 0, 1, radius=1.2, points=2, runes=12, speed=-1)
          + emblem(mesh("hourglass"), size=1.1, emission=0.35, rotate=[[[0.3, 0], [0.6, 180, "in_out"]], 0, 0])
          + tint(ME, 0, 1, hold=True), palette="gold")
jewel.add("Starfall", drop(star, points=5, inner=0.45, radius=0.5, spin=400, scale=1) + drop(trail)
          + sparks(FOE, 0.4, 14, z=0.3) + ring(FOE, 0.4, radius=1), palette="mana", strike=0.4)
jewel.add("Gravity Well", spiral(FOE, 0, 1, radius=1.4, arms=5, speed=-1.5, width=0.2)
          + disc(FOE, 0, 1, z=0.1, radius=0.35, palette="dark"), palette="dusk")
jewel.add("Shrapnel", mesh("bomb")(FOE, 0, 0.35, size=1.1, z=0.9, ahead=-0.8, scale=[[0, 0.4], [0.3, 1], [1, 1.2]],
                                   emission=0.4) + blast(FOE, 0.35, 0.7, palette="fire")
          + hit(FOE, 0.35, 1.2, points=5, palette="fire") + shards(FOE, 0.35, 12, size=[0.25, 0.45], speed=5),
          palette="iron", strike=0.35)
jewel.add("Prism", spirit("gem")(ME, 0, 0.9, bone="crown", z=0.5, size=0.9, spin=300, scale=POP)
          + streak(FAN, 0.2, 0.4, bone="crown", offset=[0, 0, 0.4], length=4, width=0.26)
          + star(ALL, 0.55, points=4, radius=0.8, bone="body"), palette="arcane", layout="arc", pan=0.3)
jewel.add("Refresh", arc(ME, 0, 0.8, z=1.1, radius=1.2, width=0.6, span=330, tilt=0, progress=[[0, 0], [0.6, 1]])
          + emblem(spirit("hourglass"), ME, 0.1, 1, rotate=[[[0.3, 0], [0.7, 180, "in_out"]], 0, 0]) + motes(life=1),
          palette="azure", pan=0.2)
jewel.add("Blood Price", blood(ME, 0, 14, pitch=90) + sigil(ME, 0.2, 0.9, radius=0.9, points=4, runes=4),
          palette="blood")
jewel.add("Sunburst", star(ME, 0, 0.7, z=2.4, points=14, inner=0.6, radius=0.7, spin=90)
          + rays(ME, 0.1, radius=1.7, count=6, width=0.5), palette="amber")
jewel.add("Moonveil", emblem(spirit("moon"), size=1.1)
          + rain(ME, 0, 1.1, flakes=True, radius=0.9, height=2.2, count=16) + band(ME, 0, 1.1, 1), palette="dusk")
jewel.add("Tidal", ring(HOP, 0, 0.5, span=150, radius=1.1, width=0.6, lip=1.5, travel=GROW, scale=1, alpha=1)
          + blood(FOE, 0.45, 26, palette="water", pitch=70, size=0.2) + ring(FOE, 0.45, radius=1.3), palette="water")
jewel.add("Bloom", mesh("flower")(FOE, 0, 1.1, size=2.2, spin=40, scale=SPRING, emission=0.35)
          + swirl(FOE, 0.1, 1, leaf=True, count=8), palette="nature", allies=True)
jewel.add("Null", sphere(FOE, 0, 0.6, scale=[[0, 1.1], [1, 0.1]], alpha=1)
          + slash(FOE, 0.55, 0.5, cross=True, curve=0, length=1.9, bone="body") + hoop(FOE, 0.55), palette="dusk")

FAMILIES = [cloth, jewel]
