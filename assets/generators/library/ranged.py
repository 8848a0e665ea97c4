"""Bows with wooden arrows, and crossbows with iron bolts."""

from .blocks import (FLIGHT, GROW, arrow, band, debris, dust, each, hit, hoop, implode, mark, missile, slam, sparks,
                     thrust)
from .family import Family
from .shapes import (ALL, CHAIN, FAN, FOE, HOP, ME, crystal, disc, dome, flames, orb, puffs, rain, rock, shard, sphere,
                     spikes, star, streak, strip, swirl, tether)


def weapon(name: str, palette: str) -> Family:
    twang = hoop(ME, 0, 0.4, ahead=0.8, z=1.15, flat_scale=0.5)
    return Family("weapon", name, "", palette, twang, {"clip": "shoot", "weapon": name, "reach": 4.6})


bow, crossbow = weapon("bow", "wood"), weapon("crossbow", "iron")

bow.add("Aimed Shot", implode(FOE, 0, 0.35, radius=1.1, z=1) + arrow(HOP, 0.2, 0.15, length=4)
        + hit(FOE, 0.35, points=4), strike=0.35)
bow.add("Volley", each(3, lambda i: arrow(FAN, 0.1 * i, 0.5, arc=1)) + sparks(ALL, 0.5, stream=0.4), reach=2.8)
bow.add("Split Shot", arrow(FAN, 0, 0.3) + hit(ALL, 0.3, 0.55), layout="arc", reach=3.8)
bow.add("Arrow Rain", streak(ME, 0, 0.25, arrow=True, reach=0.6, arc=3, progress=[[0, 0], [1, 0.5]])
        + band(FOE, 0.2, 1.3, 1.4) + rain(FOE, 0.35, 1.1, size=0.11, count=30, speed=10, slant=0.35), strike=0.5,
        pan=-0.3)
bow.add("Fire Arrow", arrow(HOP, 0, FLIGHT, arc=0.5) + missile(orb, radius=0.18, arc=0.5, palette="fire")
        + flames(FOE, FLIGHT, 0.9, palette="fire"))
bow.add("Pinning Shot", arrow(z=0.5) + spikes(FOE, 0.25, 1.1, count=5, radius=0.7, lean=-0.5, height=1, emission=0.4)
        + band(FOE, 0.25, 1.1, 0.8))
bow.add("Ricochet", arrow(CHAIN, 0, 0.22, stagger=0.22, ahead=0)
        + star(ALL, 0.22, stagger=0.22, radius=0.7, points=4, angle=45), reach=2.8)
bow.add("Gale Arrow", arrow(width=0.5, length=3)
        + each(4, lambda i: hoop(ME, 0.05 * i, 0.6, ahead=1.5 + 0.8 * i, flat_scale=0.4, palette="jade"))
        + swirl(FOE, 0.25, 0.7, leaf=True, palette="leaf"))
bow.add("Hunter's Mark", arrow(HOP, 0, 0.4, arc=0.9) + mark(disc, FOE, 0.4, hole=0.75, radius=0.5)
        + mark(star, FOE, 0.4, points=4, inner=0.12, ragged=0, radius=0.8) + band(FOE, 0.4, 1.2, 0.7))

crossbow.add("Heavy Bolt", shard(HOP, 0, 0.16, travel=GROW, solid=True, length=1.4) + streak(HOP, 0, 0.2, length=4)
             + hit(FOE, 0.16, 1.2) + dust(ME, 0, 0.5), heavy=True)
crossbow.add("Repeater", each(5, lambda i: arrow(HOP, 0.12 * i, 0.22, z=0.8 + 0.25 * (i % 3))
                              + star(FOE, 0.22 + 0.12 * i, 0.2, radius=0.7, z=0.8 + 0.25 * (i % 3))))
crossbow.add("Penetrator", thrust(0, 6.2, width=0.22, z=1.1) + hoop(ALL, 0.04, 0.8, flat_scale=0.4, stagger=0.04)
             + sparks(ALL, 0.05, pitch=0, spread=15), layout="line", reach=2.4)
crossbow.add("Blast Bolt", arrow() + disc(FOE, 0.4, radius=1.2, palette="fire") + star(FOE, 0.25, 0.15, radius=0.4)
             + puffs(FOE, 0.42, radius=1.2, solid=True, palette="smoke") + sparks(FOE, 0.4, 16, palette="fire"),
             strike=0.4, heavy=True)
crossbow.add("Net Shot", sphere(HOP, 0, 0.35, travel=GROW, radius=0.45, bands=3, arc=0.6, alpha=1)
             + dome(FOE, 0.35, 1.1, ribs=12, rings=5, shell=0, radius=1))
crossbow.add("Grapnel", arrow() + tether(HOP, 0, 0.9, pulses=9, speed=0.6, width=0.08, wave=0)
             + crystal(FOE, 0.25, 0.6, count=3, radius=0.3, z=0.7, solid=True))
crossbow.add("Scattershot", sparks(ME, 0, 30, pitch=0, spread=22, speed=14, ahead=0.7, gravity=0)
             + puffs(ME, 0, 0.6, ahead=1, z=1, radius=0.4, size=0.25, palette="smoke") + star(ALL, 0.15, radius=0.5),
             layout="arc", reach=3.2)
crossbow.add("Caltrops", rock(HOP, 0, 0.35, travel=GROW, radius=0.2, arc=1)
             + each(2, lambda i: spikes(FOE, 0.35, 1.2, count=6 + 5 * i, radius=0.6 + 0.7 * i, rock=True, height=0.5,
                                        lean=0, emission=0.4)), reach=4, pan=-0.25)
crossbow.add("Siege Shot", strip(HOP, 0, 0.6, width=0.9) + shard(HOP, 0.45, 0.15, travel=GROW, length=2.6, radius=0.35)
             + slam(FOE, 0.6) + debris(FOE, 0.6), strike=0.6, heavy=True, pan=-0.35)

FAMILIES = [bow, crossbow]
