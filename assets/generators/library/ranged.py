"""Bows with red-fletched arrows and teal wakes, and crossbows with iron bolts."""

from .blocks import (FLIGHT, GROW, SPRING, arrow, band, blast, debris, dust, each, hit, hoop, mark, missile, slam,
                     smoke, sparks, splash, thrust, volley)
from .family import Family
from .shapes import (ALL, CHAIN, FAN, FOE, HOP, ME, cracks, disc, dome, flames, mesh, orb, particles, puffs, rain, ring,
                     sphere, star, streak, strip, swirl, tether)


def weapon(name: str, palette: str) -> Family:
    twang = hoop(ME, 0, 0.4, bone="hand", ahead=0.25, flat_scale=0.5)
    return Family("weapon", name, "", palette, twang, {"clip": "shoot", "weapon": name, "reach": 4.6})


bow, crossbow = weapon("bow", "teal"), weapon("crossbow", "iron")

bow.add("Aimed Shot", each(2,
                           lambda i: disc(FOE, 0, 0.35, radius=0.9 - 0.45 * i, hole=0.82 - 0.15 * i, bone="body",
                                          scale=[[0, 1.5], [1, 0.7, "out"]], alpha=1, palette="crimson"))
        + arrow(HOP, 0.2, 0.15, width=0.4) + hit(FOE, 0.35, 1.1, points=4), strike=0.35)
bow.add("Volley", volley(3, lambda i: arrow(FAN, 0.1 * i, 0.5, arc=1, width=0.16)) + hit(ALL, 0.5, 0.6)
        + sparks(ALL, 0.6, stream=0.4), reach=2.8)
bow.add("Split Shot", arrow(FAN, 0, 0.3) + hit(ALL, 0.3, 0.55), layout="arc", reach=3.8)
bow.add("Arrow Rain", streak(ME, 0, 0.25, bone="hand", reach=0.6, arc=2.4, width=0.25, progress=[[0, 0], [1, 0.5]])
        + band(FOE, 0.2, 1.3, 1.4)
        + particles(FOE, 0.3, 0.8, count=18, model="arrow", aim=True, size=[1.25, 1.25], z=3.2, ahead=-0.4, radius=1.2,
                    pitch=-72, spread=3, speed=4, gravity=32, bounce=0, drag=0, stream=1, lifetime=0.36, emission=0.6,
                    children=splash(star, radius=0.55, points=4) + splash(ring, radius=0.5, lip=0))
        + rain(FOE, 0.3, 1, radius=1.2, count=14), strike=0.6, pan=-0.3)
bow.add("Fire Arrow", arrow(HOP, 0, FLIGHT, arc=0.5) + missile(orb, radius=0.2, arc=0.5, fiery=True, tail=0.9)
        + flames(FOE, FLIGHT, 0.9), palette="fire")
bow.add("Pinning Shot", arrow(to_bone="left_foot", width=0.4) + hit(FOE, 0.25, bone="left_foot")
        + mesh("arrow")(FOE, 0.25, 1.1, count=5, radius=0.5, size=1.6, z=0.35, rotate=[0, -50, 180], scale=SPRING,
                        emission=0.6) + band(FOE, 0.25, 1.1, 0.95, width=0.26) + cracks(FOE, 0.25, 1.1, radius=1.3))
bow.add("Ricochet", arrow(CHAIN, 0, 0.22, stagger=0.22)
        + star(ALL, 0.22, stagger=0.22, radius=0.8, points=4, angle=45, bone="body"), reach=2.8, palette="gold")
bow.add("Gale Arrow", arrow(width=0.8)
        + each(4, lambda i: hoop(ME, 0.05 * i, 0.6, bone="hand", stay=True, ahead=0.7 + 0.8 * i, flat_scale=0.4))
        + swirl(FOE, 0.25, 0.7, leaf=True, palette="leaf"), palette="jade")
bow.add("Hunter's Mark", arrow(HOP, 0, 0.4, arc=0.9) + mark(disc, FOE, 0.4, hole=0.75, radius=0.5)
        + mark(star, FOE, 0.4, points=4, inner=0.12, ragged=0, radius=0.8) + band(FOE, 0.4, 1.2, 0.7),
        palette="crimson")

crossbow.add("Heavy Bolt", arrow(HOP, 0, 0.2, "quarrel", 0.6, size=1.5) + hit(FOE, 0.2, 1.2) + dust(ME, 0, 0.5),
             heavy=True)
crossbow.add("Repeater", volley(5, lambda i: arrow(HOP, 0.12 * i, 0.22, "quarrel", size=0.8, z=0.8 + 0.25 * (i % 3))
                                + star(FOE, 0.22 + 0.12 * i, 0.2, radius=0.7, z=0.8 + 0.25 * (i % 3))))
crossbow.add("Penetrator", thrust(0, 6.2, width=0.22) + arrow(CHAIN, 0, 0.07, "quarrel", stagger=0.07)
             + hoop(ALL, 0.07, 0.8, flat_scale=0.4, stagger=0.07) + sparks(ALL, 0.07, pitch=0, spread=15, stagger=0.07),
             layout="line", reach=2.4)
crossbow.add("Blast Bolt", arrow(model="quarrel", size=0.9) + star(FOE, 0.25, 0.15, radius=0.4, bone="body")
             + blast(FOE, 0.4, 1.2, palette="fire") + smoke(FOE, 0.6) + sparks(FOE, 0.4, 16, palette="fire"),
             strike=0.4, heavy=True)
crossbow.add("Net Shot", sphere(HOP, 0, 0.35, travel=GROW, radius=0.45, bands=3, arc=0.6, alpha=1)
             + dome(FOE, 0.35, 1.1, ribs=12, rings=5, shell=0, radius=1))
crossbow.add("Grapnel", arrow(model="grapnel", size=0.9)
             + tether(HOP, 0, 0.9, pulses=9, speed=0.6, width=0.08, wave=0, progress=[[0, 0], [0.28, 1]])
             + mesh("grapnel")(FOE, 0.25, 0.65, size=0.9, bone="body", ahead=0.35, emission=0.3) + hit(FOE, 0.25, 0.6))
crossbow.add("Scattershot", sparks(ME, 0, 30, pitch=0, spread=22, speed=14, bone="weapon_tip", gravity=0)
             + puffs(ME, 0, 0.6, bone="weapon_tip", stay=True, radius=0.4, size=0.3, palette="smoke")
             + orb(FAN, 0, 0.15, travel=GROW, radius=0.14, tail=0.8) + star(ALL, 0.15, radius=0.5, bone="body"),
             layout="arc", reach=3.2)
crossbow.add("Caltrops", mesh("caltrop")(HOP, 0, 0.35, travel=GROW, count=3, radius=0.3, speed=2, size=0.55, arc=1,
                                         to_bone="ground", emission=0.3)
             + each(2, lambda i: mesh("caltrop")(FOE, 0.35, 1.2, count=4 + 4 * i, radius=0.65 + 0.6 * i, size=0.7,
                                                 uneven=0.2, scale=SPRING, emission=0.3))
             + dust(FOE, 0.35, 0.8, size=0.2), reach=4, pan=-0.25)
crossbow.add("Siege Shot", strip(HOP, 0, 0.6, width=0.9) + arrow(HOP, 0.45, 0.15, "quarrel", 0.9, size=2.4)
             + slam(FOE, 0.6) + debris(FOE, 0.6), strike=0.6, heavy=True, pan=-0.35)

FAMILIES = [bow, crossbow]
