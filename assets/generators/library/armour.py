"""What helmets and body armour do."""

from .blocks import (GROW, POP, SPRING, band, chevrons, cross, debris, dizzy, dust, each, emblem, hit, hoop, implode,
                     mark, sparks, thrust, wave)
from .family import Family
from .shapes import (ALL, FAN, FOE, ME, Json, cloud, cracks, flames, helix, mesh, pillar, plates, puffs, ring, sigil,
                     slash, sphere, spirit, star, streak, swirl, tether, tint, wedge, wings)


def piece(name: str) -> Family:
    return Family("armour", name, staging={"clip": "cast", "weapon": "sword"})


helmet, body = piece("helmet"), piece("body")
FRIENDS: Json = {"allies": True, "layout": "around", "reach": 2.3}

helmet.add("Challenge", each(3, lambda i: wave(0.12 * i, z=1.5, width=0.2, span=100))
           + mark(slash, FOE, 0.4, angle=90, curve=0, length=1, z=0.7, width=0.45, scale=1)
           + band(FOE, 0.4, 1.1, 0.8, lip=0.3), palette="crimson", reach=3.6)
helmet.add("Blind", star(ME, 0, bone="eyes", points=4) + wedge(ME, 0, 0.4, z=1.2, radius=3.2, span=26)
           + star(FOE, 0.15, 0.5, bone="eyes", points=16, inner=0.2, radius=1.4)
           + cloud(FOE, 0.4, 0.9, bone="eyes", radius=0.3, size=0.3, count=4, opacity=0.9, palette="dark"),
           palette="holy")
helmet.add("Insight", emblem(spirit("eye"), size=1.3, z=0.5) + wedge(ME, 0.1, 0.8, radius=4.8, span=18, fill=0.2)
           + tint(ALL, 0.4, 1, emission=0.8), palette="mana", reach=2.3, pan=0.2)
helmet.add("War Cry", each(3, lambda i: hoop(ME, 0.13 * i, 1.9, bone="head")) + flames(ALL, 0.3, 0.8, height=0.9),
           palette="ember", **FRIENDS)
helmet.add("Focus", each(2, lambda i: implode(ME, 0.25 * i, bone="eyes", radius=1.3))
           + star(ME, 0.7, 0.5, bone="eyes", points=4, inner=0.1, flat_scale=1.8), palette="azure")
helmet.add("Dread Gaze", star(ME, 0, 0.6, bone="eyes", radius=0.6, points=4, flat_scale=1.8)
           + wedge(ME, 0, 0.9, radius=2.1, span=45) + chevrons(ME, 0.3, down=True, ahead=1.9), palette="curse")
helmet.add("Meditate", sigil(ME, 0, 1.5, points=8, runes=0, speed=0.1)
           + each(3, lambda i: band(ME, 0.25 * i, 0.9, 0.55, z=2.2, lift=GROW)), palette="mana")
helmet.add("Headbutt", thrust(0, 2, bone="eyes", width=0.7) + hit(ME, 0.05, 1, bone="eyes", inner=0.5, ahead=0.9)
           + dizzy(ME, 0.3, 0.7), palette="amber", clip="thrust", heavy=True)
helmet.add("Clear Mind", swirl(ME, 0, 0.8, z=1.4, height=1.4, radius=0.5, count=8)
           + puffs(ME, 0, 0.8, z=1, radius=1.6, depth=0, size=0.3, rise=0, solid=True, palette="smoke")
           + mark(star, ME, 0.3, 0.8, points=10, inner=0.5, radius=0.6), palette="cold")
helmet.add("Crown of Storms", mark(mesh("crown"), ME, 0, z=0.05, size=1, billboard=True, spin=90, emission=0.4)
           + cracks(ME, 0.15, 0.9, bone="crown", radius=1.4, count=4, reshape=0.07)
           + sparks(ME, 0.15, 20, bone="crown", stream=0.6), palette="lightning")

body.add("Rally", mesh("banner")(ME, 0, 1.4, size=3, ahead=-0.7, billboard=True, scale=SPRING, emission=0.3)
         + ring(ME, 0.1, 0.7, radius=1.7) + chevrons(ALL, 0.3), palette="gold", targets=2, **FRIENDS)
body.add("Guardian's Oath", tether(FAN, 0, 1.3, speed=-1, sag=0) + sphere(ALL, 0.2, 1.1, radius=0.9)
         + wings(ME, 0, 1.3, span=2), palette="holy", allies=True, layout="around", targets=2, reach=2.6)
body.add("Bulwark", each(3,
                         lambda i: spirit("shield")(ME, 0.08 * i, 1.3, size=1.6, z=0.85,
                                                    offset=[1.2 - 0.3 * abs(i - 1), 0.9 * (i - 1), 0],
                                                    rotate=35 * (i - 1) + 20, scale=POP)) + dust(ME, 0, 1, count=6),
         palette="azure")
body.add("Thorn Mail", mesh("bramble")(ME, 0, 1.1, count=7, radius=0.25, size=1.1, bone="hips", z=-0.2, uneven=0.3,
                                       scale=SPRING, emission=0.35) + hoop(ME, bone="body"), palette="leaf")
body.add("Second Wind", helix(ME, 0, 1.1, strands=3, turns=0.8) + cross(ME, 0.3), palette="jade")
body.add("Last Stand", cracks(ME, radius=1.5) + pillar(ME, 0, 1.1, height=2.8, radius=0.7, progress=1)
         + debris(ME, 0, 8, gravity=-3, speed=1, radius=1.2), palette="crimson", shake={"secs": 0.5, "amp": 1.5})
body.add("Stone Skin", plates(ME, 0, 1.3, count=8, radius=0.5, solid=True, speed=0.2, emission=0.3)
         + plates(ME, 0.1, 1.2, count=8, radius=0.5, z=0.45, solid=True, speed=-0.2, emission=0.3)
         + implode(ME, 0, 0.3) + tint(ME, 0.2, 1.1, amount=1, emission=0), palette="stone")
body.add("Mirror Plate", mesh("mirror")(ME, 0, 1.1, size=1.9, z=1, ahead=1.1, rotate=35, scale=POP, emission=0.4)
         + streak(ME, 0.5, 0.35, ahead=1.2, z=1, reach=0.9, width=0.5) + hit(ME, 0.5, points=4, z=1.2, ahead=1.2),
         palette="blade")
body.add("Repel", sphere(ME, 0, 0.5, radius=1.8, scale=[[0, 0.3], [0.5, 0.9], [1, 1]]) + dust(ME, 0.1, 1.7, count=13),
         palette="arcane")
body.add("Vanish", swirl(ME, 0, 0.9, leaf=True, count=26, speed=1.5) + tint(ME, 0.15, 1.3, alpha=0.2) + implode(),
         palette="dusk")

FAMILIES = [helmet, body]
