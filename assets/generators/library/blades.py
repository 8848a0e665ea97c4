"""Swords in steel, axes in crimson and blood, daggers in violet shadow, spears in azure, and wide polearms."""

from .blocks import (FADE, FLIGHT, GROW, POP, SPRING, band, blade, blood, debris, dust, each, emblem, hit, hoop,
                     implode, shards, slam, smash, sparks, streamers, swing, thrust, wake, wave, whirl)
from .family import Family
from .shapes import (ALL, FAN, FOE, HOP, ME, REST, arc, cracks, disc, dome, flames, mesh, particles, pillar, puffs,
                     rain, rays, ribbon, ring, slash, spiral, spirit, star, strip, swirl, tether, tint, wedge)


def weapon(name: str, palette: str, clip: str, reach: float) -> Family:
    glint = star(ME, 0, 0.15, radius=0.35, points=4, bone="weapon_tip")
    return Family("weapon", name, "", palette, glint, {"clip": clip, "weapon": name, "reach": reach, "layout": "arc"},
                  muzzle="weapon_tip")


sword, axe = weapon("sword", "blade", "swing", 1.8), weapon("axe", "crimson", "swing", 1.8)
dagger, spear = weapon("dagger", "shadow", "thrust", 1.5), weapon("spear", "azure", "thrust", 2.8)
polearm = weapon("polearm", "blade", "swing", 2.2)

sword.add("Keen Edge", blade(width=0.8, beyond=0.5)
          + slash(FOE, 0.05, angle=10, width=0.22, length=3, curve=0.1, bone="body", palette="gold")
          + sparks(pitch=10, spread=25, palette="gold"))
sword.add("Cross Cut", blade(width=0.5)
          + slash(FOE, 0.16, 0.6, cross=True, length=3, width=0.5, curve=0.1, palette="crimson")
          + hit(FOE, 0.2, palette="crimson"), heavy=True)
sword.add("Riposte", spirit("shield")(ME, 0, 0.35, size=1.3, z=1, ahead=0.9, rotate=25, scale=POP)
          + hit(ME, 0.05, 0.7, z=1, ahead=1.1, palette="amber") + thrust(0.3, 3) + hit(FOE, 0.36, palette="amber"),
          clip="thrust")
sword.add("Rising Blade", blade(width=0.5) + swing(tilt=80, width=0.7)
          + streamers(FOE, 0.08, 9, spread=22, speed=11, radius=0.5, z=0.2)
          + spirit("sword")(FOE, 0.08, 0.5, size=2, z=1.4, lift=[[0, -0.5], [1, 1, "out"]], dissolve=FADE),
          palette="azure")
sword.add("Wind Cutter", blade(width=0.5) + wave(radius=1.2, tilt=35)
          + swirl(HOP, 0, FLIGHT, travel=GROW, leaf=True, count=5, height=1.4, z=0.4, speed=3, palette="leaf")
          + slash(FOE, FLIGHT, angle=-50) + streamers(FOE, FLIGHT), reach=4.5, palette="jade")
sword.add("Blade Dance", spirit("sword")(FOE, 0, 0.75, count=6, size=1.4, flat_scale=1.7, z=1, radius=0.5, speed=1.4,
                                         rotate=[0, -70, 0], scale=POP)
          + each(3, lambda i: slash(FOE, 0.18 * i, 0.3, angle=20 + 67 * i, length=1.8, width=0.25))
          + hit(FOE, 0.65, 1.2), palette="arcane", reach=2.4)
sword.add("Lunge", ribbon(ME, 0, 0.3, bone="weapon_tip", width=0.5, seconds=0.3, palette="gold")
          + ribbon(ME, 0, 0.25, bone="body", width=1.1, seconds=0.25) + dust(ME, 0, 0.6)
          + hit(REST, 0.25, points=4, palette="gold"), clip="thrust", movement="dash", reach=3, targets=1)
sword.add("Guard Stance", mesh("sword")(ME, 0, 1.3, count=4, size=1.5, radius=0.95, speed=0.5, z=1.7,
                                        rotate=[0, 180, 90], scale=POP, emission=0.3)
          + band(ME, 0, 1.3, palette="azure"), clip="cast")
sword.add("Thousand Cuts", blade(width=0.5)
          + each(3, lambda i: slash(ALL, 0.16 * i, 0.3, count=4, length=1.5, width=0.16, angle=60 * i))
          + swirl(ALL, 0.1, 0.9, leaf=True, count=9), palette="drain")
sword.add("Judgement Cut", smash() + implode(FOE, 0, 0.4)
          + spirit("sword")(FOE, 0.1, 1.1, size=3.2, flat_scale=1.4, z=2.3, billboard=True, rotate=[0, 180, 90],
                            lift=[[0, 2.2], [0.27, 1, "in"]], dissolve=FADE) + rays(FOE, 0.4, radius=1.7, count=8)
          + sparks(FOE, 0.4, 14, z=0.2), strike=0.4, heavy=True, clip="slam", palette="gold", reach=2.3)

axe.enter("Cleave", targets=1, pan=-0.05)
axe.add("Rend", slash(FOE, 0, 0.55, count=3, angle=55, width=0.28, bone="body") + blood(count=18) + blade(width=0.6))
axe.add("Headsman", blade(width=1.4, beyond=0.7) + strip(ME, 0.1, 1, jag=0.6, length=3.2, width=0.6)
        + hit(FOE, 0.1, 1.1) + blood(FOE, 0.1, pitch=90), clip="slam", heavy=True)
axe.add("Whirlwind", each(3, lambda i: whirl(0.22 * i, z=0.6 + 0.3 * i, width=0.5)) + blood(ALL, 0.15, 7, stagger=0.2),
        layout="around", reach=1.6)
axe.add("Axe Throw", mesh("axe")(HOP, 0, FLIGHT, size=1.2, travel=GROW, arc=0.6, rotate=[0, [[0, 0], [1, -720]], 0],
                                 emission=0.25) + wake(arc=0.6, width=0.6) + hit(FOE, FLIGHT) + blood(FOE, FLIGHT),
        reach=4.5)
axe.add("Bloodlust", flames(ME, 0, 1.1, radius=0.55, count=7, height=1.7) + implode() + tint(ME, 0, 1.2, tone=2),
        clip="cast")
axe.add("Hamstring", blade(width=0.4) + slash(FOE, 0.05, bone="left_foot", z=0.25, angle=0, length=1.9)
        + blood(bone="left_foot", z=0.2) + band(FOE, 0.1, 1, 0.6, width=0.5))
axe.add("Sunder", blade() + shards(FOE, 0.05, 5, "shield", size=[0.5, 0.8], palette="iron")
        + hit(FOE, 0.05, 1, points=5) + debris(palette="steel", z=1), heavy=True)
axe.add("Savage Leap", ribbon(ME, 0, 0.5, bone="body", width=0.8, seconds=0.25) + slam(FOE, 0.5, 1.7) + hit(REST, 0.5)
        + blood(REST, 0.5), clip="run", movement="leap", reach=3, targets=1, strike=0.5, heavy=True, pan=-0.15)
axe.add("Red Harvest", blade(0.18, beyond=0.7, width=0.8)
        + particles(ALL, 0.1, 0.5, count=6, ribbon=0.2, size=0.22, lifetime=0.5, speed=5, gravity=0, attraction=2,
                    bone="body") + tether(FAN, 0.25, 0.9, sag=-0.5, bone="body")
        + disc(ME, 0.9, 0.4, radius=0.8, bone="body"), reach=2)

dagger.add("Quick Stab", each(2, lambda i: thrust(0.14 * i, 3, width=0.35, z=0.3 - 0.6 * i)
                              + star(FOE, 0.14 * i, radius=1, emission=2, points=4, z=1.3 - 0.6 * i)))
dagger.add("Backstab", puffs(FOE, 0, 0.6, ahead=1.1, radius=0.7, size=0.24, rise=1, emission=0.5, solid=True)
           + slash(FOE, 0.2, 0.5, angle=-35, length=2.8) + hit(FOE, 0.2, 1.1, points=4) + blood(FOE, 0.2, speed=-4),
           strike=0.2, heavy=True)
dagger.add("Fan of Knives", mesh("dagger")(FAN, 0, 0.3, travel=GROW, aim=True, size=0.8, rotate=[0, -90, 0],
                                           emission=0.4) + wake(FAN, 0, 0.3)
           + wedge(ME, 0, 0.45, radius=2.4, span=80, fill=0.25) + hit(ALL, 0.3, 0.55), clip="swing", reach=3)
dagger.add("Envenom", thrust(0, 2) + star(FOE, 0.05, radius=0.9, points=7, palette="venom")
           + puffs(FOE, 0.1, 1.1, z=0.9, radius=0.8, size=0.17, rise=1.5, emission=1, round=True, palette="venom")
           + rain(FOE, 0.1, 1.1, radius=0.6, height=1.3, count=8, size=0.12, palette="venom"))
dagger.add("Smoke Bomb", star(ME, 0, z=0.3) + puffs(ME, 0, 1.4, count=16, radius=1.35, size=0.5, solid=True)
           + swirl(ME, 0.1, 1.2, radius=1.5, count=10) + tint(ME, 0.1, 1.4, alpha=0.3), clip="slam")
dagger.add("Shadow Step", spiral(ME, 0, 0.6, radius=1, stay=True) + spiral(FOE, 0.1, 0.7, radius=1, speed=-1)
           + slash(REST, 0.25, cross=True, length=1.5), movement="blink", reach=3, targets=1)
dagger.add("Eviscerate", each(3, lambda i: slash(FOE, 0.1 * i, 0.6 - 0.1 * i, angle=60 * i, curve=0, length=2.4))
           + hoop(FOE, 0.3) + blood(FOE, 0.3, 22, spread=120), heavy=True)
dagger.add("Death Mark", emblem(spirit("skull"), FOE, 0, 1.2) + implode(FOE)
           + band(FOE, 0.4, 0.8, 0.7, span=270, spin=300), clip="cast", reach=3)
dagger.add("Garrote", tether(HOP, 0, 1, bone="hand", to_bone="head", pulses=0, sag=0, width=0.09)
           + implode(FOE, 0, 0.6, bone="head", radius=1.1, width=0.3) + star(FOE, 0.6, bone="head", points=12),
           reach=2.2)
dagger.add("Night Flurry", each(6,
                                lambda i: thrust(0.07 * i, 3.2, width=0.3, z=0.45 * (i % 3) - 0.5,
                                                 ahead=0.2 * (i % 2))) + sparks(count=24, stream=0.5)
           + swirl(ME, 0, 0.8))

spear.add("Piercing Thrust", thrust(0, 4.4, width=0.5) + hoop(FOE, 0.05, 0.9, flat_scale=0.45)
          + sparks(pitch=0, spread=20))
spear.add("Skewer", thrust(0, 5.6, width=0.35) + strip(ME, 0, 0.7, length=5.4, width=0.5)
          + hit(ALL, 0.05, 0.6, points=4, stagger=0.06), layout="line", reach=1.9)
spear.add("Triple Jab", each(3, lambda i: thrust(0.16 * i, 3.2, z=0.5 * i - 0.4)
                             + star(FOE, 0.16 * i, 0.5, points=4, radius=0.7, z=0.4 + 0.6 * i)))
spear.add("Javelin", mesh("spear")(HOP, 0, FLIGHT, size=2, aim=True, rotate=[0, -90, 0], travel=GROW, arc=1.3,
                                   bone="hand", emission=0.3) + wake(arc=1.3, bone="hand", width=0.4, seconds=0.22)
          + hit(FOE, FLIGHT) + ring(FOE, FLIGHT, radius=1), reach=5)
spear.add("Dragoon Dive", ribbon(ME, 0, 0.5, bone="body", width=0.6, seconds=0.25)
          + pillar(FOE, 0.45, 0.4, radius=0.35) + rays(FOE, 0.5, radius=1.7) + hit(REST, 0.5), clip="run",
          movement="leap", reach=3, targets=1, strike=0.5, heavy=True)
spear.add("Brace", each(3,
                        lambda i: mesh("spear")(ME, 0.06 * i, 1.2, size=2.2, offset=[0.9, 0.7 * (i - 1), 0.3],
                                                rotate=[0, -48, 12 * (i - 1)], scale=SPRING, emission=0.2))
          + ring(ME, 0, 1.2, span=150, radius=1.3, scale=1), pan=-0.1)
spear.add("Leg Sweep", blade(width=0.4) + swing(z=0.15, tilt=0, radius=2.1, width=0.9, span=170)
          + slash(ALL, 0.08, bone="left_foot", z=0.15, angle=0, length=1.4), clip="swing", reach=2)
spear.add("Spiral Drive", each(5, lambda i: hoop(ME, 0.05 * i, 1 - 0.13 * i, ahead=0.8 + 0.55 * i, flat_scale=0.4))
          + thrust(0.1, 3.8) + hit(FOE, 0.25, 1), heavy=True)
spear.add("Sky Lances", spirit("spear")(ALL, 0, 1, size=2.4, flat_scale=2.4, z=1.3, billboard=True, rotate=[0, 180, 90],
                                        lift=[[0, 3.2], [0.4, 1, "in"]], dissolve=FADE, stagger=0.15)
          + ring(ALL, 0.4, radius=0.9, stagger=0.15) + sparks(ALL, 0.4, z=0.2, stagger=0.15), clip="cast",
          layout="cluster", strike=0.4)

polearm.add("Great Sweep", blade(width=1.5, beyond=0.3) + hit(ALL, 0.08, 0.6, stagger=0.04, palette="amber"), pan=0.15)
polearm.add("Reaping Circle", whirl(radius=2, width=0.9, z=0.5) + ring(ME, 0.3, radius=1.8, lip=0)
            + sparks(ALL, 0.1, stagger=0.12), layout="around", reach=1.7)
polearm.add("Hook and Pull", thrust(0, 3.6, width=0.2)
            + mesh("grapnel")(FOE, 0.1, 0.6, size=1.1, bone="body", ahead=0.6, scale=POP, emission=0.3)
            + tether(HOP, 0.12, 0.6, sag=0, wave=0, pulses=5, speed=3, bone="hand") + dust(FOE, 0.2, 0.5),
            clip="thrust", reach=3.2)
polearm.add("Guillotine", blade(width=1.2, beyond=0.2)
            + cracks(ME, 0.12, line=True, length=3.6, count=4, palette="crimson") + debris(FOE, 0.12), clip="slam",
            heavy=True, pan=0.3)
polearm.add("Crescent Moon", blade(width=0.4, beyond=0) + wave(0, ME, 0.6, radius=1.7, width=0.7, span=170)
            + hit(ALL, 0.45, 0.6), reach=3.6, palette="dusk")
polearm.add("Windmill", each(4, lambda i: arc(ME, 0.16 * i, 0.35, z=1.6, radius=1.2, width=0.45, span=300, tilt=0,
                                              spin=-700)) + dust(ME, 0.1, 1.4), clip="cast")
polearm.add("Hold the Line", strip(ME, 0, 1.2, length=0.6, width=3.4, chevrons=0, ahead=1.1)
            + dome(ME, 0, 1.2, span=120, radius=1.8, height=1.2, ribs=7, rings=0), clip="thrust", pan=-0.4)
polearm.add("Figure Eight", blade(width=0.6, beyond=0)
            + swing(0.22, radius=2.2, tilt=-35, span=-180, width=0.5, palette="azure")
            + swing(0.44, radius=2.2, tilt=35, width=0.5) + sparks(count=20, stream=0.5))
polearm.add("Scythe Wake", each(3, lambda i: swing(0.12 * i, radius=1.5 + 0.7 * i, width=0.3, span=110, tilt=0, z=0.5))
            + swirl(ALL, 0.2, 0.8, leaf=True, count=6, palette="leaf"), reach=2.6)

FAMILIES = [sword, axe, dagger, spear, polearm]
