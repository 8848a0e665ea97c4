"""Small, quick signs that something worn has acted."""

from .blocks import (GROW, SHRINK, band, blood, chevrons, cross, drop, dust, each, hit, hoop, implode, mark, motes,
                     sparks, wave)
from .family import Family
from .shapes import (ALL, CHAIN, FAN, FOE, HOP, ME, arc, bolt, cloud, cracks, crystal, disc, flames, helix, orb,
                     particles, pillar, plates, puffs, rain, rays, ring, rock, shard, sigil, slabs, slash, sphere,
                     spikes, spiral, star, streak, strip, swirl, tether, tint, trail, wings)


def worn(name: str) -> Family:
    return Family("trigger", name, "trig_", staging={"clip": "idle", "weapon": "sword", "reach": 2.6})


cloth, jewel = worn("clothing"), worn("jewel")

cloth.add("Thorns", spikes(ME, 0, 0.7, radius=0.45, height=0.8, lean=1) + shard(HOP, 0.1, 0.2, travel=GROW, length=0.8)
          + blood(FOE, 0.3, 6), palette="leaf")
cloth.add("Dodge", each(3, lambda i: slash(ME, 0.05 * i, angle=90, curve=-0.6, length=1.9, width=0.2,
                                           ahead=-0.5 - 0.3 * i)) + tint(ME, 0, 0.5, alpha=0.5), palette="blade")
cloth.add("Counter", hit(ME, 0, 0.5, ahead=0.5) + wave(0.15, life=0.2, radius=0.6) + slash(FOE, 0.35, angle=-40),
          palette="amber")
cloth.add("Mend", cross(ME, 0, 0.9) + cross(ME, 0.2, 0.8, ahead=0.7, scale=0.6, z=2)
          + cross(ME, 0.35, 0.8, ahead=-0.7, scale=0.6, z=1.8), palette="jade")
cloth.add("Ward", sphere(ME, 0, 0.9) + hoop(ME, 0.1), palette="mana")
cloth.add("Haste", swirl(ME, 0, 0.9, height=0.5, turns=2, speed=2, count=10)
          + wings(ME, 0, 0.9, z=0.3, span=1.7, feathers=3, flap=5), palette="gold")
cloth.add("Cinder Coat", flames(ME, 0, 0.8, count=9, radius=0.75, height=0.8) + flames(FOE, 0.2, 0.7, count=1),
          palette="fire", reach=1.8)
cloth.add("Frost Coat", crystal(ME, 0, 0.9, count=9, radius=0.5)
          + rain(FOE, 0.1, 0.9, flakes=True, count=10, radius=0.6, height=2) + tint(FOE, 0.2, 0.8), palette="cold")
cloth.add("Static", each(3, lambda i: bolt(HOP, 0.15 * i, 0.12, width=0.16, z=0.6 + 0.4 * i, forks=1))
          + sparks(ME, 0, stream=0.5), palette="lightning", reach=2)
cloth.add("Spore Puff", puffs(ME, 0, 1, z=0.7, radius=1.4, size=0.3, count=14) + motes(FOE, 0.3, 0.8, radius=0.4),
          palette="poison", reach=1.8)
cloth.add("Steadfast", slabs(ME, 0, 0.9, ring=True, radius=0.6, height=0.45, thickness=0.25, emission=0.3)
          + cracks(ME, 0, 0.9, radius=1.6), palette="quake")
cloth.add("Cheat Death", wings(ME, 0.1, 1.1, flap=0) + band(ME, 0.1, 1.1, 0.4, z=2.2) + implode(ME, 0, 0.25),
          palette="holy")
cloth.add("Fury", flames(ME, 0, 0.8, z=1.6, count=3, radius=0.2, height=1) + hoop(ME, 0, 1) + tint(ME, 0, 0.7, tone=2),
          palette="crimson")
cloth.add("Fade", tint(ME, 0, 1, alpha=0.35) + cloud(ME, 0, 1, z=0.3, radius=0.9, size=0.4), palette="dusk")
cloth.add("Cleanse", rain(ME, 0, 0.9, radius=0.6, slant=0, count=18) + ring(ME, 0.3, radius=1.1, lip=0.5),
          palette="water")
cloth.add("Deflect", plates(ME, 0, 0.6, count=1, size=1.1, speed=0)
          + streak(ME, 0.05, 0.3, ahead=0.7, reach=1.5, arc=2, progress=[[0, 0], [1, 0.5]]) + sparks(ME, ahead=0.7),
          palette="iron")
cloth.add("Snare", spiral(FOE, 0, 1, radius=0.9, speed=0)
          + helix(FOE, 0, 1, height=0.9, turns=2, radius=0.45, solid=True), palette="leaf")
cloth.add("Knockback", each(3, lambda i: wave(0.1 * i, life=0.3, radius=1.3 - 0.2 * i, width=0.3, z=0.6))
          + strip(FOE, 0.2, 0.7, length=2, chevrons=3), palette="amber", reach=2.2)
cloth.add("Shared Burden", tether(HOP, 0, 1, speed=1) + band(ME, 0, 1, 0.6) + band(FOE, 0, 1, 0.6), palette="gold",
          allies=True)
cloth.add("Adrenaline", each(2, lambda i: disc(ME, 0.3 * i, 0.25, radius=0.5, z=1.2)
                             + hoop(ME, 0.3 * i, 1, z=1.2, hole=0.7)), palette="blood")
cloth.add("Light Step", each(3, lambda i: ring(ME, 0.2 * i, radius=0.6, lip=0, ahead=0.9 * i))
          + swirl(ME, 0, 0.9, leaf=True, count=5), palette="steam")
cloth.add("Harden", crystal(ME, 0, 0.8, block=True, radius=0.55, height=1.7)
          + star(ME, 0.2, z=1.8, points=4, radius=0.6), palette="amber")
cloth.add("Taunt", mark(star, ME, 0, 0.9, points=7, inner=0.55, radius=0.55) + strip(HOP, 0.1, 0.8, width=0.5),
          palette="ember")
cloth.add("Scavenge", particles(FOE, 0, 0.7, count=8, size=0.2, spread=30)
          + each(3, lambda i: disc(ME, 0.4 + 0.1 * i, 0.4, radius=0.2, z=2.6, lift=[[0, 1], [1, 0.4]], alpha=1)),
          palette="gold")
cloth.add("Warmth", rays(ME, 0, 1, count=16, radius=1.2, width=0.18) + motes(life=1), palette="ember")
cloth.add("Grit", dust(ME, 0, 0.8) + chevrons(), palette="quake")
cloth.add("Rebound", sphere(ME, 0, 0.6, bands=2, flat_scale=[[0, 1], [0.3, 0.6], [0.6, 1.3], [1, 1]])
          + orb(HOP, 0.3, 0.3, travel=GROW, radius=0.22) + disc(FOE, 0.6), palette="arcane")

jewel.add("Ignite", star(FOE, radius=0.6) + flames(FOE, 0.05, 0.9, count=4, radius=0.25, height=1.7), palette="fire")
jewel.add("Chill", ring(FOE, radius=1) + spikes(FOE, 0, 0.9, count=6, radius=0.45, height=0.6), palette="cold")
jewel.add("Thunderclap", bolt(FOE, 0, 0.35) + hoop(FOE, 0.05, 1.2, z=0.1), palette="lightning")
jewel.add("Chain Spark", bolt(CHAIN, 0, 0.25, width=0.15, forks=0, stagger=0.15)
          + disc(ALL, 0.05, radius=0.4, stagger=0.15), palette="lightning")
jewel.add("Leech", blood(count=5) + tether(HOP, 0.05, 0.8, pulses=2, sag=0.5, width=0.18)
          + disc(ME, 0.6, radius=0.6), palette="drain")
jewel.add("Mana Surge", swirl(ME, 0, 0.7, inward=True, radius=1.3)
          + pillar(ME, 0.5, 0.45, radius=0.3, height=3, progress=1), palette="mana")
jewel.add("Echo", each(3, lambda i: slash(FOE, 0.15 * i, 0.4, ahead=0.4 * i, alpha=1 - 0.3 * i, angle=60)),
          palette="arcane")
jewel.add("Lucky Strike", each(4, lambda i: star(FOE, 0.08 * i, 0.5, points=4, radius=0.5, z=0.6 + 0.55 * i,
                                                 ahead=0.6 * (-1) ** i)), palette="gold")
jewel.add("Execute", drop(shard, life=0.2, length=1.8, radius=0.4, sides=3) + slash(FOE, 0.2, angle=0, curve=0, z=1.4)
          + blood(FOE, 0.2), palette="crimson", strike=0.2)
jewel.add("Hex", sigil(FOE, 0, 1, radius=0.8, points=3, speed=-0.5) + chevrons(FOE, down=True), palette="curse")
jewel.add("Venom Bite", slash(FOE, 0, 0.5, angle=0, curve=1, length=1.3, z=1.2)
          + slash(FOE, 0, 0.5, angle=180, curve=1, length=1.3, z=0.8) + blood(FOE, 0.1, palette="venom"),
          palette="venom")
jewel.add("Smite", pillar(FOE, 0, 0.5, radius=0.28) + star(FOE, 0.05, z=0.1, flat_scale=1.4), palette="holy")
jewel.add("Soul Harvest", flames(FOE, 0, 0.5, count=1, z=1.5, height=0.9)
          + orb(HOP, 0.3, 0.4, travel=SHRINK, radius=0.32, z=1.8) + helix(ME, 0.5, 0.7, strands=1), palette="dusk")
jewel.add("Overheal", cross(FOE) + sphere(FOE, 0.3, 0.8, dome=True, radius=1), palette="jade", allies=True)
jewel.add("Time Slip", sigil(ME, 0, 1, upright=True, radius=1, points=2, runes=12, speed=-1)
          + tint(ME, 0, 1, hold=True), palette="gold")
jewel.add("Starfall", drop(star, points=5, inner=0.45, radius=0.5, spin=400, scale=1) + drop(trail)
          + sparks(FOE, 0.4, 14, z=0.3) + ring(FOE, 0.4, radius=1), palette="mana", strike=0.4)
jewel.add("Gravity Well", spiral(FOE, 0, 1, radius=1.4, arms=5, speed=-1.5, width=0.2)
          + disc(FOE, 0, 1, z=0.1, radius=0.35, palette="dark"), palette="dusk")
jewel.add("Shrapnel", rock(FOE, 0, 0.7, count=8, radius=0.22, reach=1.6) + star(FOE, points=5), palette="iron")
jewel.add("Prism", shard(ME, 0, 0.9, ahead=0.8, z=1.6, length=0.7, radius=0.3)
          + streak(FAN, 0.2, 0.3, z=1.6, length=4, width=0.16) + star(ALL, 0.5, points=4, radius=0.6, z=1.6),
          palette="arcane", layout="arc")
jewel.add("Refresh", arc(ME, 0, 0.7, z=1.6, radius=1, width=0.4, span=330, tilt=0, progress=[[0, 0], [0.7, 1]])
          + star(ME, 0.55, z=2.4, radius=0.7), palette="azure")
jewel.add("Blood Price", blood(ME, 0, 14, pitch=90) + sigil(ME, 0.2, 0.9, radius=0.9, points=4, runes=4),
          palette="blood")
jewel.add("Sunburst", star(ME, 0, 0.7, z=2.4, points=14, inner=0.6, radius=0.7, spin=90)
          + rays(ME, 0.1, radius=1.7, count=6, width=0.5), palette="amber")
jewel.add("Moonveil", arc(ME, 0, 1, z=2.4, radius=0.5, width=0.4, span=240, tail=1, tilt=0, progress=1)
          + rain(ME, 0, 1.1, flakes=True, radius=0.8, height=2.2, count=12), palette="dusk")
jewel.add("Tidal", ring(HOP, 0, 0.5, span=120, radius=0.9, lip=1.1, travel=GROW, scale=1)
          + blood(FOE, 0.45, palette="water", pitch=70), palette="water")
jewel.add("Bloom", rays(FOE, 0, 1.1, count=6, radius=1.1, width=0.7, spin=40) + swirl(FOE, 0.1, 1, leaf=True, count=8),
          palette="nature", allies=True)
jewel.add("Null", sphere(FOE, 0, 0.6, scale=[[0, 1.1], [1, 0.1]], alpha=1)
          + slash(FOE, 0.55, cross=True, curve=0, length=1.3), palette="ash")

FAMILIES = [cloth, jewel]
