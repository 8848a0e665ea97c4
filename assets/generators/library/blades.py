"""Swords in steel, axes in crimson and blood, daggers in violet shadow, spears in azure, and wide polearms."""

from .blocks import (FLIGHT, GROW, SHRINK, band, blood, debris, drop, dust, each, hit, hoop, implode, mark, missile,
                     slam, sparks, swing, thrust, wave, whirl)
from .family import Family
from .shapes import (ALL, FAN, FOE, HOP, ME, REST, arc, cracks, disc, dome, flames, pillar, plates, puffs, rain,
                     rays, ring, shard, sigil, slash, spikes, spiral, star, streak, strip, swirl, tether, tint, trail,
                     wedge)


def weapon(name: str, palette: str, clip: str, reach: float) -> Family:
    glint = star(ME, 0, 0.15, radius=0.35, points=4, ahead=0.7)
    return Family("weapon", name, "", palette, glint, {"clip": clip, "weapon": name, "reach": reach, "layout": "arc"})


sword, axe = weapon("sword", "blade", "swing", 1.8), weapon("axe", "crimson", "swing", 1.8)
dagger, spear = weapon("dagger", "shadow", "thrust", 1.5), weapon("spear", "azure", "thrust", 2.8)
polearm = weapon("polearm", "blade", "swing", 2.2)

sword.add("Keen Edge", swing(width=0.45) + slash(FOE, 0.05, angle=10) + sparks(pitch=10, spread=25))
sword.add("Cross Cut", swing(tilt=40, width=0.4) + swing(0.14, tilt=-40, span=-180, width=0.4)
          + slash(FOE, 0.16, 0.5, cross=True) + hit(FOE, 0.2), heavy=True)
sword.add("Riposte", dome(ME, 0, 0.35, span=110, ribs=3, rings=3, radius=0.9) + hit(ME, 0.05, 0.5, ahead=0.9)
          + thrust(0.3, 2.6) + hit(FOE, 0.36), clip="thrust")
sword.add("Rising Blade", swing(tilt=80, width=0.7) + slash(FOE, 0.08, 0.5, angle=-75, length=3, z=1.4)
          + sparks(spread=18, count=16, speed=9))
sword.add("Wind Cutter", wave(radius=1.2, tilt=35) + wave(0.1, radius=0.7, tilt=35) + slash(FOE, FLIGHT, angle=-50)
          + sparks(FOE, FLIGHT), reach=4.5)
sword.add("Blade Dance", each(5, lambda i: slash(FOE, 0.11 * i, 0.3, angle=20 + 67 * i)) + hit(FOE, 0.55, 1.2))
sword.add("Lunge", streak(HOP, 0, 0.5, length=4, width=0.5, stay=True, progress=[[0, 0.1], [0.5, 1]]) + dust(ME, 0, 0.6)
          + hit(REST, 0.25, points=4), clip="thrust", movement="dash", reach=3, targets=1)
sword.add("Guard Stance", plates(ME, 0, 1.3, count=3, size=0.85) + band(ME, 0, 1.3), clip="cast")
sword.add("Thousand Cuts", each(3, lambda i: slash(ALL, 0.16 * i, 0.3, count=4, length=1.5, width=0.16, angle=60 * i))
          + swing(span=240, width=0.25))
sword.add("Judgement Cut", implode(FOE, 0, 0.4) + drop(shard, FOE, 0.1, 0.3, length=2.8, radius=0.3)
          + slash(FOE, 0.4, 0.5, angle=90, curve=0, length=4, z=1.5) + rays(FOE, 0.4, radius=1.7, count=8), strike=0.4,
          heavy=True, clip="slam")

axe.enter("Cleave", targets=1, pan=-0.05)
axe.add("Rend", slash(FOE, 0, 0.55, count=3, angle=55, width=0.28) + blood(count=18) + swing(width=0.3))
axe.add("Headsman", swing(tilt=-85, width=1, radius=2) + strip(ME, 0.1, 1, jag=0.6, length=3.2, width=0.6)
        + hit(FOE, 0.1, 1.1) + blood(FOE, 0.1, pitch=90), clip="slam", heavy=True)
axe.add("Whirlwind", each(3, lambda i: whirl(0.22 * i, z=0.6 + 0.3 * i, width=0.5)) + blood(ALL, 0.15, 7, stagger=0.2),
        layout="around", reach=1.6)
axe.add("Axe Throw", arc(HOP, 0, FLIGHT, radius=0.6, width=0.45, span=300, progress=1, spin=-1800, travel=GROW, arc=0.6,
                         alpha=1) + hit(FOE, FLIGHT) + blood(FOE, FLIGHT), reach=4.5)
axe.add("Bloodlust", flames(ME, 0, 1.1, radius=0.55, count=7, height=1.7) + implode() + tint(ME, 0, 1.2, tone=2),
        clip="cast")
axe.add("Hamstring", swing(z=0.3, tilt=0, width=0.5) + slash(FOE, 0.05, z=0.3, angle=0, length=1.7) + blood(z=0.3)
        + band(FOE, 0.1, 1, 0.6, width=0.5))
axe.add("Sunder", swing(tilt=-55, span=130) + plates(FOE, 0.05, 0.5, palette="steel", speed=0, progress=SHRINK, count=6)
        + hit(FOE, 0.05, 1, points=5) + debris(palette="steel", z=1), heavy=True)
axe.add("Savage Leap", trail(ME, 0, 0.5, rate=70, size=0.17) + slam(FOE, 0.5, 1.7) + hit(REST, 0.5) + blood(REST, 0.5),
        clip="run", movement="leap", reach=3, targets=1, strike=0.5, heavy=True, pan=-0.15)
axe.add("Red Harvest", swing(span=260, radius=2, width=0.6) + tether(FAN, 0.25, 0.9, sag=-0.5)
        + disc(ME, 0.9, 0.4, radius=0.8) + blood(ALL, 0.05, 6), reach=2)

dagger.add("Quick Stab", each(2, lambda i: thrust(0.14 * i, 3, width=0.35, z=1.3 - 0.6 * i)
                              + star(FOE, 0.14 * i, radius=1, emission=2, points=4, z=1.3 - 0.6 * i)))
dagger.add("Backstab", puffs(FOE, 0, 0.6, ahead=1.1, radius=0.7, size=0.24, rise=1, emission=0.5, solid=True)
           + slash(FOE, 0.2, 0.5, angle=-35, length=2.8) + hit(FOE, 0.2, 1.1, points=4) + blood(FOE, 0.2, speed=-4),
           strike=0.2, heavy=True)
dagger.add("Fan of Knives", shard(FAN, 0, 0.3, travel=GROW, length=0.8, radius=0.12)
           + wedge(ME, 0, 0.45, radius=2.4, span=80, fill=0.25) + hit(ALL, 0.3, 0.55), clip="swing", reach=3)
dagger.add("Envenom", thrust(0, 2) + star(FOE, 0.05, radius=0.9, points=7, palette="venom")
           + puffs(FOE, 0.1, 1.1, z=0.9, radius=0.8, size=0.17, rise=1.5, emission=1, palette="venom")
           + rain(FOE, 0.1, 1.1, radius=0.6, height=1.3, count=8, size=0.12, palette="venom"))
dagger.add("Smoke Bomb", star(ME, 0, z=0.3) + puffs(ME, 0, 1.4, count=20, radius=1.6, size=0.38, solid=True)
           + swirl(ME, 0.1, 1.2, radius=1.5, count=10) + tint(ME, 0.1, 1.4, alpha=0.3), clip="slam")
dagger.add("Shadow Step", spiral(ME, 0, 0.6, radius=1, stay=True) + spiral(FOE, 0.1, 0.7, radius=1, speed=-1)
           + slash(REST, 0.25, cross=True, length=1.5), movement="blink", reach=3, targets=1)
dagger.add("Eviscerate", each(3, lambda i: slash(FOE, 0.1 * i, 0.6 - 0.1 * i, angle=60 * i, curve=0, length=2.4))
           + hoop(FOE, 0.3) + blood(FOE, 0.3, 22, spread=120), heavy=True)
dagger.add("Death Mark", mark(sigil, z=2, radius=0.55, upright=True, points=3, runes=0) + implode(FOE)
           + band(FOE, 0.4, 0.8, 0.7, span=270, spin=300), clip="cast", reach=3)
dagger.add("Garrote", tether(HOP, 0, 1, z=1.4, pulses=0, sag=0, width=0.09)
           + implode(FOE, 0, 0.6, z=1.4, radius=1.1, width=0.3) + star(FOE, 0.6, z=1.4, points=12), reach=2.2)
dagger.add("Night Flurry", each(6, lambda i: thrust(0.07 * i, 3.2, width=0.3, z=0.5 + 0.45 * (i % 3),
                                                    ahead=0.2 * (i % 2))) + sparks(count=24, stream=0.5)
           + swirl(ME, 0, 0.8))

spear.add("Piercing Thrust", thrust(0, 4.4, width=0.5) + hoop(FOE, 0.05, 0.9, flat_scale=0.45)
          + sparks(pitch=0, spread=20))
spear.add("Skewer", thrust(0, 5.6, width=0.35) + strip(ME, 0, 0.7, length=5.4, width=0.5)
          + hit(ALL, 0.05, 0.6, points=4, stagger=0.06), layout="line", reach=1.9)
spear.add("Triple Jab", each(3, lambda i: thrust(0.16 * i, 3.2, z=0.6 + 0.5 * i)
                             + star(FOE, 0.16 * i, 0.5, points=4, radius=0.7, z=0.4 + 0.6 * i)))
spear.add("Javelin", missile(shard, length=2, radius=0.13, arc=1.3) + hit(FOE, FLIGHT) + ring(FOE, FLIGHT, radius=1),
          reach=5)
spear.add("Dragoon Dive", trail(ME, 0, 0.5, rate=60) + pillar(FOE, 0.45, 0.4, radius=0.35) + rays(FOE, 0.5, radius=1.7)
          + hit(REST, 0.5), clip="run", movement="leap", reach=3, targets=1, strike=0.5, heavy=True)
spear.add("Brace", spikes(ME, 0, 1.3, line=True, length=1.6, count=6, lean=1.1, height=1.3, ahead=0.4, palette="wood")
          + ring(ME, 0, 1.2, span=150, radius=1.3, scale=1))
spear.add("Leg Sweep", swing(z=0.15, tilt=0, radius=2.1, width=0.9, span=170)
          + slash(ALL, 0.08, z=0.2, angle=0, length=1.4), clip="swing", reach=2)
spear.add("Spiral Drive", each(5, lambda i: hoop(ME, 0.05 * i, 1 - 0.13 * i, ahead=0.8 + 0.55 * i, flat_scale=0.4))
          + thrust(0.1, 3.8) + hit(FOE, 0.25, 1), heavy=True)
spear.add("Sky Lances", drop(shard, ALL, 0, 0.45, z=2.8, length=2.2, radius=0.26, stagger=0.15)
          + ring(ALL, 0.4, radius=0.9, stagger=0.15) + sparks(ALL, 0.4, z=0.2, stagger=0.15), clip="cast",
          layout="cluster", strike=0.4)

polearm.add("Great Sweep", swing(radius=2.6, width=1.1, span=170, tilt=0, z=0.7) + hit(ALL, 0.08, 0.6, stagger=0.04),
            pan=0.15)
polearm.add("Reaping Circle", whirl(radius=2, width=0.9, z=0.5) + ring(ME, 0.3, radius=1.8, lip=0)
            + sparks(ALL, 0.1, stagger=0.12), layout="around", reach=1.7)
polearm.add("Hook and Pull", thrust(0, 3.6, width=0.2) + arc(FOE, 0.12, 0.5, radius=0.8, width=0.4, progress=1)
            + tether(HOP, 0.12, 0.6, sag=0, wave=0, pulses=5, speed=3) + dust(FOE, 0.2, 0.5), clip="thrust", reach=3.2)
polearm.add("Guillotine", swing(tilt=-88, radius=2.6, width=0.7, z=0.4)
            + cracks(ME, 0.12, line=True, length=3.6, count=4) + debris(FOE, 0.12), clip="slam", heavy=True, pan=0.3)
polearm.add("Crescent Moon", wave(0, ME, 0.6, radius=1.7, width=0.7, span=170) + hit(ALL, 0.45, 0.6), reach=3.6)
polearm.add("Windmill", each(4, lambda i: arc(ME, 0.16 * i, 0.35, z=1.6, radius=1.2, width=0.45, span=300, tilt=0,
                                              spin=-700)) + dust(ME, 0.1, 1.4), clip="cast")
polearm.add("Hold the Line", strip(ME, 0, 1.2, length=0.6, width=3.4, chevrons=0, ahead=1.1)
            + dome(ME, 0, 1.2, span=120, radius=1.8, height=1.2, ribs=7, rings=0), clip="thrust", pan=-0.4)
polearm.add("Figure Eight", swing(radius=2.2, tilt=35, width=0.5)
            + swing(0.22, radius=2.2, tilt=-35, span=-180, width=0.5) + swing(0.44, radius=2.2, tilt=35, width=0.5)
            + sparks(count=20, stream=0.5))
polearm.add("Scythe Wake", each(3, lambda i: swing(0.12 * i, radius=1.5 + 0.7 * i, width=0.3, span=110, tilt=0, z=0.5))
            + swirl(ALL, 0.2, 0.8, leaf=True, count=6, palette="leaf"), reach=2.6)

FAMILIES = [sword, axe, dagger, spear, polearm]
