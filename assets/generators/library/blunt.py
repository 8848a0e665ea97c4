"""Maces in gold with stars, hammers in earth and rubble, fighting staves in jade, and fists in amber."""

from .blocks import (FADE, FLIGHT, GROW, POP, SPRING, TOLL, band, blade, blast, debris, dizzy, drop, dust, each, hit,
                     hoop, implode, mark, motes, shards, slam, smash, sparks, splash, thrust, wake, whirl)
from .family import Family
from .shapes import (ALL, FOE, HOP, ME, REST, arc, cracks, disc, helix, mesh, orb, particles, pillar, rays, ribbon,
                     ring, rock, slabs, spikes, spiral, spirit, star, streak, strip, swirl, tint)


def weapon(name: str, model: str, palette: str, clip: str, reach: float) -> Family:
    glint = disc(ME, 0, 0.12, radius=0.25, bone="weapon_tip")
    return Family("weapon", name, "", palette, glint, {"clip": clip, "weapon": model, "reach": reach, "layout": "arc"})


mace, hammer = weapon("mace", "mace", "gold", "slam", 1.7), weapon("hammer", "hammer", "ember", "slam", 1.9)
staff, fist = weapon("staff", "quarterstaff", "jade", "swing", 1.9), weapon("fist", "none", "amber", "thrust", 1.4)

mace.add("Skull Crack", smash(width=0.6) + hit(FOE, 0, 1.1, bone="eyes") + dizzy(FOE, 0.15), heavy=True)
mace.add("Crushing Blow", smash(width=1.2, beyond=0.6) + disc(FOE, 0.05, radius=1, bone="body")
         + ring(FOE, 0.05, radius=1.4, lip=0.5), heavy=True)
mace.add("Bell Ringer", smash(width=0.5)
         + mesh("bell")(FOE, 0, 1.1, size=1.2, bone="crown", z=1.2, billboard=True, scale=POP, emission=0.25,
                        rotate=[TOLL, 0, 0]) + each(3, lambda i: hoop(FOE, 0.2 * i, 1.3, bone="crown", z=0.3)),
         clip="swing", pan=0.3)
mace.add("Armour Breaker", smash(width=0.6)
         + mesh("breastplate")(FOE, 0, 0.28, size=1.6, bone="body", rotate=130, emission=0.3,
                               dissolve=[[0.6, 0], [1, 0.6]]) + hit(FOE, 0.24, 1.2)
         + shards(FOE, 0.26, 12, palette="iron"), clip="swing", strike=0.24, heavy=True)
mace.add("Shield Bash", spirit("shield")(HOP, 0, 0.3, size=1.5, travel=[[0, 0], [1, 0.7, "in"]], rotate=30)
         + wake(HOP, 0, 0.3, width=1.2, travel=[[0, 0], [1, 0.7, "in"]]) + hit(FOE, 0.28, points=5)
         + dust(FOE, 0.28, 0.6), clip="thrust", reach=2.8)
mace.add("Morning Star", mesh("spiked_ball")(HOP, 0, FLIGHT, travel=GROW, arc=1, size=1.1, spin=800, emission=0.2)
         + wake(arc=1, seconds=0.3, width=0.4) + rays(FOE, FLIGHT, radius=1.4) + hit(FOE, FLIGHT), reach=4)
mace.add("Concussion", smash(width=0.5) + ring(ME, radius=1.5, width=0.6, lip=0) + star(ME, bone="weapon_tip")
         + dizzy(ALL, 0.2, 1), layout="around", reach=1.7, targets=2)
mace.add("Uppercut Smash", blade(width=0.7)
         + each(3, lambda i: star(FOE, 0.07 * i, 0.35, points=5, inner=0.45, radius=0.9 - 0.2 * i, z=1 + 0.8 * i)),
         clip="swing")
mace.add("Zealot's Wrath", helix(ME, 0, 0.6, strands=3) + pillar(FOE, 0.3, 0.5, radius=0.3)
         + star(FOE, 0.35, 0.45, points=16, inner=0.5, radius=1.3), strike=0.35, heavy=True)

hammer.add("Ground Slam", smash(width=0.8) + slam(radius=1.7) + debris(count=12) + dust(),
           heavy=True, pan=-0.1)
hammer.add("Fissure", smash(width=0.6) + strip(ME, 0, 1.2, jag=0.7, length=4.6, ahead=0.7)
           + debris(ALL, 0.05, 5, stagger=0.08), layout="line", heavy=True, pan=0.2)
hammer.add("Earthquake", each(3, lambda i: ring(ME, 0.25 * i, radius=1.9, lip=0.4)) + cracks(ME, count=9, radius=1.8)
           + debris(ALL, 0.1, 5), layout="around", reach=1.7, shake={"secs": 0.9, "amp": 2}, pan=-0.2)
hammer.add("Upheaval", smash(width=0.6) + spikes(FOE, rock=True, count=7, radius=0.6, height=1.4, palette="stone")
           + cracks(FOE, 0, 1, radius=1.6, count=7) + dust(radius=1.4), heavy=True)
hammer.add("Boulder Toss", debris(ME, 0, 4, ahead=0.8) + rock(HOP, 0, 0.55, travel=GROW, arc=1.2, palette="stone")
           + hit(FOE, 0.55, 1.1) + rock(FOE, 0.55, count=5, radius=0.35, reach=1.5, palette="stone")
           + dust(FOE, 0.55, 0.9), clip="swing", reach=4.4, heavy=True, pan=-0.2)
hammer.add("Avalanche", rock(ME, 0, 1, count=9, span=30, reach=4.4, radius=0.5, ahead=0.6, emission=0.25,
                             palette="stone") + hit(ALL, 0.35, 0.7, stagger=0.08) + dust(ALL, 0.4, 0.5, count=5),
           layout="cluster", reach=2.6, strike=0.35)
hammer.add("Anvil Drop", band(FOE, 0, 0.4, width=0.9, alpha=0.4)
           + mesh("anvil")(FOE, 0, 1.3, size=2.1, z=3.6, billboard=True, rotate=20, emission=0.25,
                           dissolve=[[0.8, 0], [1, 1]],
                           lift=[[0, 1], [0.31, 0.3, "in"], [0.38, 0.4, "out"], [0.45, 0.3, "in"]])
           + sparks(FOE, 0.4, 16, z=1.2) + ring(FOE, 0.4, radius=1.3) + dust(FOE, 0.4, 1.2), strike=0.4, heavy=True,
           reach=2.8)
hammer.add("Shockwave", each(3, lambda i: ring(ME, 0.1 * i, 0.6, radius=4.4, span=40, lip=0.7, width=0.5))
           + dust(ALL, 0.2, 0.4, count=4), layout="line", targets=2, reach=3, pan=0.15)
hammer.add("Stone Ring", slabs(ME, 0, 1.4, ring=True, count=8, radius=1.3, height=0.8, palette="stone")
           + band(ME, 0, 1.2, 1.75) + dust(ME, 0, 1.7))

staff.add("Reed Strike", blade(width=0.5) + hoop(FOE, 0.05, 0.8, bone="eyes") + star(FOE, 0.05, points=4, bone="eyes"),
          pan=0.25)
staff.add("Spinning Guard", each(2, lambda i: arc(ME, 0, 1.1, radius=1.1, width=0.35, span=160, progress=1, spin=-900
                                                  + 1800 * i, tilt=30 - 60 * i)) + band(ME, 0, 1.1), clip="cast")
staff.add("Crane Sweep", whirl(z=0.15, width=0.35, radius=1.9) + swirl(ALL, 0.15, 0.8, count=7, leaf=True, height=1.4),
          layout="around", reach=1.7)
staff.add("Pole Vault", streak(HOP, 0, 0.55, arc=1.4, length=3, stay=True) + ring(ME, radius=0.8, stay=True)
          + hoop(FOE, 0.5, z=0.3) + hit(REST, 0.5, points=4), clip="run", movement="leap", reach=3.2, targets=1)
staff.add("Pressure Points", each(4, lambda i: hoop(FOE, 0.13 * i, 0.5, z=0.5 + 0.4 * i, ahead=0.25 * (-1) ** i,
                                                    hole=0.5) + thrust(0.13 * i, 2, width=0.14)), clip="thrust")
staff.add("Jade Cyclone", helix(HOP, 0, 0.9, travel=[[0, 0.2], [0.5, 1]], strands=4, radius=0.3, taper=3.5, turns=2)
          + swirl(FOE, 0.4, 0.8, leaf=True), reach=3.4)
staff.add("Flowing Water", spiral(ME, 0, 1.3, arms=2, radius=1.4, width=0.4) + motes(count=8), clip="cast")
staff.add("Bamboo Rain", particles(FOE, 0, 0.7, count=11, model="bamboo", aim=True, size=[1.3, 1.7], z=3, radius=0.9,
                                   pitch=-90, spread=6, speed=6, gravity=30, bounce=0, stream=1, lifetime=0.31,
                                   emission=0.3, children=splash(ring, radius=0.5, width=0.15))
          + sparks(FOE, 0.2, 20, stream=0.6), clip="slam", reach=2.4, strike=0.2)
staff.add("Inner Calm", mesh("flower")(ME, 0, 1.4, size=2.6, spin=30, scale=SPRING, emission=0.35) + motes(count=8)
          + mark(disc, ME, 0.2, radius=0.25), clip="cast", pan=-0.2)

fist.add("Straight Punch", spirit("fist")(ME, 0, 0.35, size=1.3, bone="hand",
                                          offset=[[[0, 0], [0.3, 0.6, "out"]], 0, 0], dissolve=FADE)
         + thrust(0, 1.8, width=0.6) + hoop(FOE, 0.05, 1.1, flat_scale=0.5, bone="body"), heavy=True, reach=1.9)
fist.add("Hundred Fists", each(8,
                               lambda i: star(FOE, 0.07 * i + 0.06, 0.2, radius=0.5, inner=0.5, z=0.5
                                              + 0.4 * (3 * i % 4))
                               + spirit("fist")(ME, 0.07 * i, 0.16, size=0.8, z=0.5 + 0.4 * (3 * i % 4),
                                                offset=[[[0, 0.6], [1, 1.7, "out"]], 0.3 * (i % 3 - 1), 0])), reach=2)
fist.add("Rising Dragon", helix(FOE, 0, 0.8, strands=1, width=0.6, height=2.4, turns=2,
                                progress=[[0, 0.15], [0.6, 1, "out"]])
         + spirit("dragon")(FOE, 0, 0.8, size=1.5, z=2.6, lift=[[0, 0.15], [0.6, 1, "out"]],
                            rotate=[0, 45, [[0, -300], [0.6, 0, "out"]]], dissolve=FADE) + ring(FOE, radius=0.9),
         clip="cast", heavy=True, pan=0.3)
fist.add("Roundhouse", whirl(radius=1.3, width=0.6, tilt=22) + hit(ALL, 0.15, 0.6, inner=0.5, stagger=0.1),
         clip="swing", layout="around", targets=2)
fist.add("Palm Wave", each(3, lambda i: disc(HOP, 0.08 * i, 0.35, travel=GROW, hole=0.6, flat_scale=0.4,
                                             radius=0.9 - 0.2 * i, alpha=1)) + dust(FOE, 0.35, 0.7) + star(FOE, 0.35),
         reach=4)
fist.add("Meteor Knuckle", drop(spirit("fist"), life=0.25, size=1.9, rotate=[0, -90, 0])
         + drop(ribbon, life=0.25, width=1.2) + slam(FOE, 0.25, 1.3) + blast(FOE, 0.25, 0.9, z=0), clip="slam",
         strike=0.25, heavy=True)
fist.add("Gather Chi", particles(ME, 0, 1, count=22, ribbon=0.25, size=0.28, radius=1.9, speed=2.5, spread=180,
                                 gravity=0, attraction=3, stream=0.5, bone="body") + implode(ME, 0, 0.7, radius=1.6)
         + orb(ME, 0.3, 0.9, radius=0.5, scale=GROW, alpha=1, bone="hand") + hoop(ME, 1.15), clip="cast")
fist.add("Flying Kick", orb(ME, 0, 0.3, radius=0.55, tail=1.8, z=0.8, fiery=True) + hit(REST, 0.25, 1.2, inner=0.5)
         + dust(FOE, 0.25, 0.7), movement="dash", reach=3, targets=1, strike=0.25, heavy=True)
fist.add("Iron Body", tint(ME, 0, 1.3, amount=0.9)
         + each(3, lambda i: implode(ME, 0.12 * i, radius=1.2, z=0.3 + 0.6 * i)) + sparks(ME, 0.6, 16), clip="cast")

FAMILIES = [mace, hammer, staff, fist]
