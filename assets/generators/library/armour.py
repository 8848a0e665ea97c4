"""What helmets and body armour do."""

from .blocks import (GROW, POP, band, chevrons, cross, debris, dizzy, dust, each, hit, hoop, implode, mark, sparks,
                     thrust, wave)
from .family import Family
from .shapes import (ALL, FAN, FOE, ME, Json, cloud, cracks, disc, dome, flames, helix, pillar, plates, puffs, ring,
                     sigil, slash, sphere, spikes, star, swirl, tether, tint, wedge, wings)


def piece(name: str) -> Family:
    return Family("armour", name, staging={"clip": "cast", "weapon": "sword"})


helmet, body = piece("helmet"), piece("body")
FRIENDS: Json = {"allies": True, "layout": "around", "reach": 2.3}

helmet.add("Challenge", each(3, lambda i: wave(0.12 * i, z=1.5, width=0.2, span=100))
           + mark(slash, FOE, 0.4, angle=90, curve=0, length=1, z=2.5, width=0.45, scale=1)
           + band(FOE, 0.4, 1.1, 0.8, lip=0.3), palette="crimson", reach=3.6)
helmet.add("Blind", star(ME, 0, z=1.6, points=4) + wedge(ME, 0, 0.4, z=1.2, radius=3.2, span=26)
           + star(FOE, 0.15, 0.5, z=1.5, points=16, inner=0.2, radius=1.4)
           + cloud(FOE, 0.4, 0.9, z=1.6, radius=0.3, size=0.3, count=4, palette="dark"), palette="holy")
helmet.add("Insight", mark(disc, ME, z=1.6, radius=0.5, hole=0.7, flat_scale=1.7) + mark(disc, ME, z=1.6, radius=0.2)
           + wedge(ME, 0.1, 0.8, radius=5.4, span=20, fill=0.2) + tint(ALL, 0.4, 1, emission=0.8), palette="mana",
           reach=2.6)
helmet.add("War Cry", each(3, lambda i: hoop(ME, 0.13 * i, 1.9, z=1.4)) + flames(ALL, 0.3, 0.8, height=0.9),
           palette="ember", **FRIENDS)
helmet.add("Focus", each(2, lambda i: implode(ME, 0.25 * i, z=1.6, radius=1.3))
           + star(ME, 0.7, 0.5, z=1.7, points=4, inner=0.1, flat_scale=1.8), palette="azure")
helmet.add("Dread Gaze", star(ME, 0, 0.6, z=1.6, radius=0.6, points=4, flat_scale=1.8)
           + wedge(ME, 0, 0.9, radius=2.1, span=45) + chevrons(ME, 0.3, down=True, ahead=1.9), palette="curse")
helmet.add("Meditate", sigil(ME, 0, 1.5, points=8, runes=0, speed=0.1)
           + each(3, lambda i: band(ME, 0.25 * i, 0.9, 0.55, z=2.2, lift=GROW)), palette="mana")
helmet.add("Headbutt", thrust(0, 1.7, z=1.5, width=0.7) + hit(ME, 0.05, 1, z=1.3, inner=0.5, ahead=1.4)
           + dizzy(ME, 0.3, 0.7), palette="amber", clip="thrust", heavy=True)
helmet.add("Clear Mind", swirl(ME, 0, 0.8, z=1.4, height=1.4, radius=0.5, count=8)
           + puffs(ME, 0, 0.8, z=1, radius=1.6, depth=0, size=0.3, rise=0, solid=True, palette="smoke")
           + mark(star, ME, 0.3, 0.8, points=10, inner=0.5, radius=0.6), palette="cold")
helmet.add("Crown of Storms", band(ME, 0, 1.2, 0.45, z=1.9, lip=0.45)
           + cracks(ME, 0.15, 0.9, z=1.7, radius=1.4, count=4, reshape=0.07) + sparks(ME, 0.15, 20, z=1.9, stream=0.6),
           palette="lightning")

body.add("Rally", pillar(ME, 0, 0.8, radius=0.2, height=3.4) + ring(ME, 0.1, 0.7, radius=1.7) + chevrons(ALL, 0.3),
         palette="gold", targets=2, **FRIENDS)
body.add("Guardian's Oath", tether(FAN, 0, 1.3, speed=-1, sag=0) + sphere(ALL, 0.2, 1.1, radius=0.9)
         + wings(ME, 0, 1.3, span=2), palette="holy", allies=True, layout="around", targets=2, reach=2.6)
body.add("Bulwark", dome(ME, 0, 1.4, span=170, radius=1.3, shell=0.4, rings=4, ribs=5) + dust(ME, 0, 1, count=6),
         palette="azure")
body.add("Thorn Mail", each(2, lambda i: spikes(ME, 0.08 * i, 1.1, z=0.4 + 0.6 * i, radius=0.25, lean=2, height=0.55,
                                                count=10, emission=0.5)) + hoop(ME), palette="wood")
body.add("Second Wind", helix(ME, 0, 1.1, strands=3, turns=0.8) + cross(ME, 0.3), palette="jade")
body.add("Last Stand", cracks(ME, radius=1.5) + pillar(ME, 0, 1.1, height=2.8, radius=0.7, progress=1)
         + debris(ME, 0, 8, gravity=-3, speed=1, radius=1.2), palette="crimson", shake={"secs": 0.5, "amp": 1.5})
body.add("Stone Skin", plates(ME, 0, 1.3, count=8, radius=0.5, solid=True, speed=0.2, emission=0.3)
         + plates(ME, 0.1, 1.2, count=8, radius=0.5, z=0.45, solid=True, speed=-0.2, emission=0.3)
         + implode(ME, 0, 0.3) + tint(ME, 0.2, 1.1, amount=1, emission=0), palette="stone")
body.add("Mirror Plate", each(3, lambda i: disc(ME, 0.1 * i, 1, ahead=0.9, z=0.5 + 0.6 * i, radius=0.5, flat_scale=0.5,
                                                scale=POP, alpha=1)) + thrust(0.5, 1.8, ahead=1)
         + hit(ME, 0.5, points=4, ahead=0.9), palette="blade")
body.add("Repel", sphere(ME, 0, 0.5, radius=1.8, scale=[[0, 0.3], [0.5, 0.9], [1, 1]]) + dust(ME, 0.1, 1.7, count=13),
         palette="arcane")
body.add("Vanish", swirl(ME, 0, 0.9, leaf=True, count=26, speed=1.5) + tint(ME, 0.15, 1.3, alpha=0.2) + implode(),
         palette="dusk")

FAMILIES = [helmet, body]
