"""Maces in gold with stars, hammers in earth and rubble, fighting staves in jade, and fists in amber."""

from .blocks import (FLIGHT, GROW, band, debris, dizzy, drop, dust, each, hit, hoop, implode, mark, motes, slam, sparks,
                     swing, thrust, whirl)
from .family import Family
from .shapes import (ALL, FOE, HOP, ME, REST, arc, cracks, crystal, disc, dome, flames, helix, orb, pillar, rain, rays,
                     ring, rock, slabs, spikes, spiral, star, streak, strip, swirl, tint)


def weapon(name: str, model: str, palette: str, clip: str, reach: float) -> Family:
    glint = disc(ME, 0, 0.12, radius=0.25, ahead=0.7)
    return Family("weapon", name, "", palette, glint, {"clip": clip, "weapon": model, "reach": reach, "layout": "arc"})


mace, hammer = weapon("mace", "mace", "gold", "slam", 1.7), weapon("hammer", "hammer", "quake", "slam", 1.9)
staff, fist = weapon("staff", "quarterstaff", "jade", "swing", 1.9), weapon("fist", "none", "amber", "thrust", 1.4)

mace.add("Skull Crack", hit(FOE, 0, 1.1, z=1.6) + dizzy(FOE, 0.15), heavy=True)
mace.add("Crushing Blow", swing(tilt=-80, width=0.9) + disc(FOE, 0.05, radius=1) + ring(FOE, 0.05, radius=1.4, lip=0.5),
         heavy=True)
mace.add("Bell Ringer", each(3, lambda i: hoop(FOE, 0.14 * i, 1.5, z=1.4)) + star(FOE, z=1.4, points=5)
         + dizzy(FOE, 0.5, 0.8), clip="swing")
mace.add("Armour Breaker", crystal(FOE, 0, 0.2, block=True, palette="steel", progress=1) + hit(FOE, 0.2, 1.2)
         + debris(FOE, 0.2, 14, palette="steel", z=1, spread=110), clip="swing", strike=0.2, heavy=True)
mace.add("Shield Bash", dome(HOP, 0, 0.3, span=130, radius=0.8, shell=0.6, travel=[[0, 0], [1, 0.6]], progress=1)
         + hit(FOE, 0.25, points=5) + dust(FOE, 0.25, 0.6), clip="thrust", reach=2.4)
mace.add("Morning Star", star(HOP, 0, FLIGHT, travel=GROW, arc=1, points=10, inner=0.6, radius=0.6, spin=700, scale=1,
                              alpha=1) + streak(HOP, arc=1, width=0.12, length=4) + rays(FOE, FLIGHT, radius=1.4)
         + hit(FOE, FLIGHT), reach=4)
mace.add("Concussion", ring(ME, radius=1.5, width=0.6, lip=0) + star(ME, z=0.2, ahead=0.8) + dizzy(ALL, 0.2, 1),
         layout="around", reach=1.7, targets=2)
mace.add("Uppercut Smash", swing(tilt=75, radius=1.4)
         + each(3, lambda i: star(FOE, 0.07 * i, 0.35, points=5, inner=0.45, radius=0.9 - 0.2 * i, z=1 + 0.8 * i)),
         clip="swing")
mace.add("Zealot's Wrath", helix(ME, 0, 0.6, strands=3) + pillar(FOE, 0.3, 0.5, radius=0.3)
         + star(FOE, 0.35, 0.45, points=16, inner=0.5, radius=1.3), strike=0.35, heavy=True)

hammer.add("Ground Slam", slam(radius=1.7) + debris(count=12) + dust(), heavy=True, pan=-0.3)
hammer.add("Fissure", strip(ME, 0, 1.2, jag=0.7, length=4.6, ahead=0.7) + debris(ALL, 0.05, 5, stagger=0.08),
           layout="line", heavy=True, pan=0.2)
hammer.add("Earthquake", each(3, lambda i: ring(ME, 0.25 * i, radius=1.9, lip=0.4)) + cracks(ME, count=9, radius=1.8)
           + debris(ALL, 0.1, 5), layout="around", reach=1.7, shake={"secs": 0.9, "amp": 2}, pan=-0.2)
hammer.add("Upheaval", spikes(FOE, rock=True, count=7, radius=0.6, height=1.4) + dust(radius=1.4), heavy=True)
hammer.add("Boulder Toss", debris(ME, 0, 4, ahead=0.8) + rock(HOP, 0, 0.55, travel=GROW, arc=1.2)
           + rock(FOE, 0.55, count=5, radius=0.35, reach=1.5) + dust(FOE, 0.55, 0.9), clip="swing", reach=4.4,
           heavy=True, pan=-0.2)
hammer.add("Avalanche", rock(ME, 0, 1, count=9, span=30, reach=4.4, radius=0.5, ahead=0.6, emission=0.25)
           + dust(ALL, 0.4, 0.5, count=5), layout="cluster", reach=2.6, strike=0.35)
hammer.add("Anvil Drop", band(FOE, 0, 0.4, width=0.9, alpha=0.4)
           + drop(slabs, count=1, width=1.3, thickness=1, height=1, progress=1, palette="steel")
           + hit(FOE, 0.4, 1.3, z=0.4) + dust(FOE, 0.4, 1.5), strike=0.4, heavy=True, reach=2.6)
hammer.add("Shockwave", each(3, lambda i: ring(ME, 0.1 * i, 0.6, radius=4.4, span=40, lip=0.7, width=0.5))
           + dust(ALL, 0.2, 0.4, count=4), layout="line", targets=2, reach=3, pan=0.15)
hammer.add("Stone Ring", slabs(ME, 0, 1.4, ring=True, count=8, radius=1.3, height=0.8) + dust(ME, 0, 1.7))

staff.add("Reed Strike", swing(width=0.25, tilt=-60, radius=2) + hoop(FOE, 0.05, 0.8, z=1.5)
          + star(FOE, 0.05, points=4, z=1.5), pan=0.25)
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
staff.add("Bamboo Rain", rain(FOE, 0, 0.9, size=0.16, count=16, radius=1, speed=12, slant=0)
          + sparks(count=20, stream=0.6), clip="slam", reach=2.4)
staff.add("Inner Calm", crystal(ME, 0, 1.4, count=10, radius=0.8, height=1.3, spin=30)
          + rays(ME, 0, 1.4, count=10, radius=1.7, inner=0.7, width=0.55, spin=30) + mark(disc, ME, 0.2, radius=0.25),
          clip="cast")

fist.add("Straight Punch", thrust(0, 1.8, width=0.6) + disc(FOE, 0.03, radius=0.6)
         + hoop(FOE, 0.05, 1.1, flat_scale=0.5), heavy=True)
fist.add("Hundred Fists", each(8, lambda i: star(FOE, 0.07 * i, 0.2, radius=0.55, inner=0.5, z=0.5 + 0.4 * (3 * i % 4),
                                                 ahead=0.35 * (i % 3 - 1))
                               + thrust(0.07 * i, 1.6, width=0.2, z=0.7 + 0.3 * (i % 3))))
fist.add("Rising Dragon", helix(FOE, 0, 0.7, strands=1, width=0.6, height=3, turns=2) + star(FOE, 0.3, z=2.9)
         + ring(FOE, radius=0.9), clip="cast", heavy=True)
fist.add("Roundhouse", whirl(radius=1.3, width=0.6, tilt=22) + hit(ALL, 0.15, 0.6, inner=0.5, stagger=0.1),
         clip="swing", layout="around", targets=2)
fist.add("Palm Wave", each(3, lambda i: disc(HOP, 0.08 * i, 0.35, travel=GROW, hole=0.6, flat_scale=0.4,
                                             radius=0.9 - 0.2 * i, alpha=1)) + dust(FOE, 0.35, 0.7) + star(FOE, 0.35),
         reach=4)
fist.add("Meteor Knuckle", drop(orb, radius=0.55, life=0.25, tail=2) + slam(FOE, 0.25, 1.3)
         + flames(FOE, 0.25, 0.6, height=0.8, radius=0.8), clip="slam", strike=0.25, heavy=True)
fist.add("Gather Chi", swirl(ME, 0, 1, inward=True, radius=1.6, count=22, speed=1.5)
         + disc(ME, 0.3, 0.9, radius=0.5, scale=GROW, alpha=1) + hoop(ME, 1.15), clip="cast")
fist.add("Flying Kick", orb(ME, 0, 0.3, radius=0.6, tail=2.2, z=0.8) + hit(REST, 0.25, 1.2, inner=0.5)
         + dust(FOE, 0.25, 0.7), movement="dash", reach=3, targets=1, strike=0.25, heavy=True)
fist.add("Iron Body", tint(ME, 0, 1.3, amount=0.9)
         + each(3, lambda i: implode(ME, 0.12 * i, radius=1.2, z=0.3 + 0.6 * i)) + sparks(ME, 0.6, 16), clip="cast")

FAMILIES = [mace, hammer, staff, fist]
