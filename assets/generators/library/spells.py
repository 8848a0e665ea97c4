"""The seven magic staves: nine spells each, and the bolt that each attacks with."""

from .blocks import (FLIGHT, GROW, POP, SPRING, band, blast, cross, debris, drop, dust, each, halo, hit, hoop, implode,
                     mark, missile, motes, shards, slam, smoke, sparks, streamers, volley, wake)
from .family import Family
from .shapes import (ALL, CHAIN, FAN, FOE, HOP, ME, blaze, bolt, cloud, cracks, crystal, disc, dome, flames, helix,
                     mesh, orb, particles, pillar, puffs, rain, rays, ring, rock, shard, sigil, slabs, slash, sphere,
                     spikes, spiral, spirit, star, strip, swirl, tether, tint, wings)


def school(name: str, palette: str) -> Family:
    flash = star(ME, 0, 0.22, radius=0.5, points=6, bone="weapon_tip")
    return Family("spell", name, "", palette, flash, {"reach": 3.8}, muzzle="weapon_tip")


fire, frost, arcane = school("fire", "fire"), school("frost", "cold"), school("arcane", "arcane")
holy, nature = school("holy", "holy"), school("nature", "nature")
curse, earth = school("curse", "curse"), school("earth", "quake")
attack = Family("bolt", prefix="bolt_", staging={"reach": 4.4}, muzzle="weapon_tip")

fire.add("Fireball", missile(orb, radius=0.45, arc=0.4, fiery=True, tail=1.3)
         + disc(FOE, FLIGHT, 0.12, radius=0.9, bone="body") + blast(FOE, FLIGHT, 1.15) + smoke(FOE, FLIGHT + 0.25)
         + sparks(FOE, FLIGHT), heavy=True, reach=4.4)
fire.add("Meteor", sigil(FOE, 0, 0.8, points=3) + drop(rock, FOE, 0.3, 0.45, radius=0.6, palette="ash", emission=0.2)
         + drop(orb, FOE, 0.3, 0.45, radius=0.75, tail=2, fiery=True, scale=1) + slam(FOE, 0.75, 1.7)
         + blast(FOE, 0.75, 1.3, z=0) + blaze(FOE, 0.9, 0.8, count=7, height=0.8) + debris(FOE, 0.75), strike=0.75,
         heavy=True, pan=-0.45)
fire.add("Flame Breath", particles(ME, 0, 0.7, count=34, billows=True, size=0.35, growth=3.6, bone="weapon_tip",
                                   stay=True, pitch=-12, spread=13, speed=9, drag=1.6, gravity=-3, stream=1,
                                   lifetime=[0.45, 0.6], emission=1.1)
         + sparks(ME, 0, 16, bone="weapon_tip", stay=True, pitch=-5, spread=20, speed=10, gravity=0, stream=0.6)
         + flames(FOE, 0.35, 0.9, count=4), targets=1, reach=3.8)
fire.add("Wall of Fire", strip(HOP, 0, 1.5, jag=0.3, ahead=1)
         + blaze(HOP, 0, 1.5, line=True, count=11, height=1.7, ahead=1), reach=4.6)
fire.add("Ring of Fire", flames(ME, 0, 1.3, count=18, radius=1.5, height=1, width=0.5) + ring(radius=1.5))
fire.add("Combust", implode(FOE, 0, 0.35) + tint(FOE, 0, 0.5, emission=1)
         + star(FOE, 0.35, 0.2, radius=1.6, inner=0.5, points=11) + streamers(FOE, 0.35, 10) + blast(FOE, 0.38, 0.8)
         + smoke(FOE, 0.5, solid=True), strike=0.35, heavy=True)
fire.add("Fire Whirl", helix(FOE, 0, 1.3, strands=4, radius=0.35, taper=3, height=2.8, width=0.4)
         + spiral(FOE, 0, 1.3, radius=1.2, speed=2))
fire.add("Ember Shower", orb(FAN, 0, 0.55, travel=GROW, arc=1.1, radius=0.24, tail=0.7, fiery=True, stagger=0.1)
         + flames(ALL, 0.55, 0.6, count=3, height=0.9, stagger=0.1), reach=2.6, pan=0.3)
fire.add("Phoenix", spirit("phoenix")(HOP, 0, 0.7, size=2.3, travel=GROW, aim=True, arc=0.3, solid=False, emission=1.1)
         + wake(HOP, 0, 0.7, width=0.7, seconds=0.45, arc=0.3) + pillar(FOE, 0.7, 0.5)
         + shards(FOE, 0.7, 9, "feather", gravity=2, drag=3, solid=False, emission=1), heavy=True, reach=4.6)

frost.add("Ice Lance", missile(spirit("icicle"), aim=True, size=2.1) + wake()
          + spirit("ice_cluster")(FOE, FLIGHT, 0.7, size=1.5, rotate=140, scale=SPRING) + shards(FOE, FLIGHT, 6),
          reach=4.4)
frost.add("Blizzard", cloud(FOE, 0, 1.6, z=2.5, size=0.45, radius=1.3)
          + rain(FOE, 0, 1.6, flakes=True, count=44, speed=14, slant=0.5, height=2.6) + tint(FOE, 0.4, 1.2))
frost.add("Frost Nova", ring(ME, radius=1.9, lip=0.6) + spikes(ME, 0.1, 1, count=16, radius=1.4, lean=0.9, height=0.8))
frost.add("Glacier Path", spikes(HOP, 0, 1.3, line=True, count=12, height=1.3, ahead=0.6, progress=[[0, 0], [0.3, 1]])
          + star(FOE, 0.3), reach=4.4)
frost.add("Ice Wall", slabs(ME, 0, 1.6, ahead=1.7, height=1.7, emission=0.3)
          + dust(ME, 0, 1, ahead=1.7, palette="steam"), pan=-0.5)
frost.add("Ice Tomb", implode(FOE, 0, 0.25)
          + spirit("coffin")(FOE, 0.2, 1.3, size=2.6, billboard=True, rotate=18, solid=False, emission=1, alpha=0.55,
                             flat_scale=1.15, scale=[[0, 0.3], [0.1, 1, "out"]], dissolve=[[0.85, 0], [1, 1]])
          + tint(FOE, 0.2, 1.3, hold=True) + dust(FOE, 0.2, palette="steam"))
frost.add("Hailstones", each(5, lambda i: drop(rock, FOE, 0.13 * i, 0.3, radius=0.32, ahead=0.5 * (2 * i % 5 - 2),
                                               emission=0.3)
                             + sparks(FOE, 0.3 + 0.13 * i, 6, z=0.1, ahead=0.5 * (2 * i % 5 - 2))), strike=0.3)
frost.add("Frost Armour", spirit("ice_chunk")(ME, 0, 1.4, count=7, radius=0.65, size=1.1, speed=0.3, bone="body",
                                              scale=POP) + crystal(ME, 0, 1.4, height=1.2, radius=0.8)
          + tint(ME, 0, 1.4, amount=0.4))
frost.add("Frozen Orb", star(HOP, 0, 1, travel=GROW, points=14, inner=0.5, radius=0.85, spin=400, scale=1, alpha=1)
          + particles(HOP, 0, 1, travel=GROW, spread=180, gravity=0, speed=3, stretch=0.12, stream=0.7, count=30)
          + hoop(FOE, 1) + shards(FOE, 1, 7), strike=1)

arcane.add("Magic Missiles", volley(3, lambda i: orb(HOP, 0.14 * i, radius=0.2, tail=0, travel=GROW, arc=1.3 - 0.9 * i)
                                    + wake(HOP, 0.14 * i, arc=1.3 - 0.9 * i, seconds=0.25)
                                    + star(FOE, FLIGHT + 0.14 * i, radius=0.7, points=4, bone="body")), reach=4.4)
arcane.add("Arcane Beam", sigil(ME, 0, 1.1, upright=True, radius=0.7, bone="weapon_tip", z=-0.7, stay=True)
           + tether(HOP, 0.15, 0.9, width=0.45, sag=0, wave=0, pulses=0, bone="weapon_tip", stay=True)
           + star(FOE, 0.2, 0.85, reshape=0.06, bone="body"), reach=4.4)
arcane.add("Singularity", spiral(FOE, 0, 1.1, speed=-2) + swirl(FOE, 0, 1.1, inward=True, radius=1.4, speed=2)
           + disc(FOE, 0, 1.1, radius=0.45, palette="dark", alpha=1) + hoop(FOE, 1.1, 1.7), strike=1.1, heavy=True,
           pan=-0.45)
arcane.add("Mana Shield", sphere(ME, 0, 1.4, bands=3) + sigil(ME, 0, 1.4, radius=1.1, points=6), palette="mana")
arcane.add("Chain Lightning", bolt(CHAIN, 0, 0.45, stagger=0.12) + hoop(ALL, 0.05, 0.8, stagger=0.12),
           palette="lightning", reach=2.6)
arcane.add("Rune Trap", sigil(FOE, 0, 0.9, points=4, speed=0.4, progress=[[0, 0], [0.6, 1]])
           + pillar(FOE, 0.8, 0.45, radius=1, height=2.6, progress=1) + sparks(FOE, 0.8, 16, spread=25), strike=0.8,
           pan=-0.15)
arcane.add("Teleport", each(4, lambda i: band(ME, 0.03 * i, 0.5, 0.6, z=0.55 * i, stay=True)
                            + band(FOE, 0.1 + 0.06 * i, 0.6, 0.6, z=1.65 - 0.55 * i)), movement="blink", targets=0)
arcane.add("Force Cage", dome(FOE, 0, 1.4, ribs=10, rings=1, shell=0, width=0.1, height=2.3)
           + mark(spirit("gem"), z=0.8, size=0.6, spin=180) + tint(FOE, 0.1, 1.2, hold=True, amount=0.3))
arcane.add("Arcane Pulse", each(2, lambda i: sphere(ME, 0.3 * i, 0.55, dome=True, radius=1.7, scale=[[0, 0.2], [1, 1]]))
           + rays(ME, 0, 0.9, count=8, radius=1.7))

holy.add("Heal", rays(FOE, 0, 1.2, radius=1.2) + motes(FOE) + cross(FOE, 0.1), allies=True)
holy.add("Holy Lance", missile(shard, length=2.4, radius=0.15, sides=4)
         + star(FOE, FLIGHT, 0.45, points=4, radius=1.6, inner=0.12, ragged=0) + hoop(FOE, FLIGHT, 0.9))
holy.add("Sanctuary", dome(ME, 0, 1.6, radius=1.7, height=2, ribs=6, rings=2) + sigil(ME, 0, 1.6, radius=1.7, points=6))
holy.add("Judgement", pillar(ALL, 0, 0.6, radius=0.4, stagger=0.2) + ring(ALL, 0.06, radius=0.9, stagger=0.2),
         reach=2.6)
holy.add("Guardian Angel", wings(FOE, 0, 1.6) + halo(FOE, 0.1, 1.5) + rain(FOE, 0, 1.6, flakes=True, count=8),
         allies=True)
holy.add("Consecrate", rays(ME, 0, 1.5, count=4, radius=1.9, width=0.8) + band(ME, 0, 1.5, 1.3, lip=0.4)
         + blaze(ME, 0.2, 1.3, count=10, height=0.5))
holy.add("Chain of Light", orb(CHAIN, 0, 0.3, travel=GROW, radius=0.2, tail=0, arc=0.9, stagger=0.3)
         + wake(CHAIN, 0, 0.3, arc=0.9, stagger=0.3, seconds=0.22) + cross(ALL, 0.3, 0.7, stagger=0.3)
         + ring(ALL, 0.3, radius=0.7, stagger=0.3), allies=True, reach=2.6, pan=0.4)
holy.add("Resurrection", pillar(FOE, 0, 1.5, radius=0.8, height=3.4, progress=1) + helix(FOE, 0.2, 1.3, height=3)
         + star(FOE, 1, 0.5, z=2.6, points=12) + tint(FOE, 0, 1.5, alpha=[[0, 0.1], [0.7, 1]]), allies=True)
holy.add("Sunfire", star(FOE, 0, 1.3, z=2.8, points=16, inner=0.6, radius=0.8, spin=60, scale=POP)
         + rain(FOE, 0.2, 1, radius=0.9, height=2.5, slant=0, size=0.15, count=12, speed=10), strike=0.35)

nature.add("Entangle", mesh("bramble")(FOE, 0, 1.5, count=6, radius=0.85, size=1.7, uneven=0.3, rotate=150,
                                       scale=SPRING, emission=0.25)
           + cracks(FOE, 0, 1.5, radius=1.3, emission=0.3, palette="wood"))
nature.add("Thorn Volley", volley(3,
                                  lambda i: shard(FAN, 0.1 * i, 0.3, travel=GROW, length=0.7, radius=0.12, solid=True,
                                                  z=0.7 + 0.3 * i, emission=0.6)) + sparks(ALL, 0.3, stream=0.4),
           layout="arc")
nature.add("Regrowth", swirl(FOE, 0, 1.4, leaf=True, count=18)
           + mesh("flower")(FOE, 0, 1.4, count=6, radius=0.9, size=0.8, uneven=0.3, scale=SPRING, emission=0.35),
           allies=True, palette="leaf")
nature.add("Poison Cloud", missile(orb, radius=0.24, arc=1)
           + cloud(FOE, FLIGHT, 1.3, radius=1.3, count=11, z=0.3, opacity=0.45)
           + puffs(FOE, FLIGHT, 1.3, size=0.14, radius=1.2, rise=2, emission=1, round=True), palette="venom")
nature.add("Razor Leaves", swirl(HOP, 0, 0.6, leaf=True, travel=GROW, radius=0.5, height=1, z=0.5, speed=3, count=16)
           + each(3, lambda i: slash(FOE, 0.55 + 0.1 * i, angle=30 + 55 * i, length=1.6, width=0.22)), palette="leaf")
nature.add("Bramble Wall", each(7,
                                lambda i: mesh("bramble")(FOE, 0.04 * i, 1.3, size=1.3 + 0.4 * (i % 2),
                                                          offset=[0.25 * (i % 3) - 1.6, 0.35 * i - 0.8, 0], rotate=90
                                                          + 170 * i, scale=SPRING, emission=0.25))
           + dust(FOE, 0, 0.9, ahead=-1.4), pan=0.1)
nature.add("Swarm", swirl(HOP, 0, 0.5, travel=GROW, leaf=True, count=30, size=0.11, turns=3, height=1, z=0.6, speed=1.5,
                          alpha=1)
           + particles(FOE, 0.45, 1.1, count=60, size=0.13, bone="body", radius=0.8, speed=2, spread=180, gravity=0,
                       turbulence=0.8, attraction=0.8, stream=0.2), palette="amber", strike=0.45)
nature.add("Soothing Rain", cloud(ME, 0, 1.6, z=2.45, size=0.45, palette="steam")
           + rain(ME, 0.1, 1.5, height=2.3, palette="water") + rays(ME, 0.5, 1.1, count=7, radius=1.3, width=0.6),
           pan=0.35)
nature.add("Barkskin", slabs(ME, 0, 1.4, ring=True, count=7, radius=0.5, thickness=0.16, height=1.2, palette="wood")
           + swirl(ME, 0.1, 1.2, leaf=True, count=7, z=1, height=1.4))

curse.add("Drain Life", tether(HOP, 0, 1.4, width=0.2, pulses=4, wave=0.25) + swirl(FOE, 0, 1.4, inward=True)
          + tint(FOE, 0.1, 1.2, tone=3), palette="drain")
curse.add("Doom", sigil(FOE, 0, 1.5, speed=-0.2)
          + spirit("skull")(FOE, 0.1, 1.05, size=1.3, billboard=True, z=2.7,
                            lift=[[0, 1], [0.85, 0.95], [1, 0.4, "in"]], scale=[[0, 0.2], [0.2, 1, "out"]])
          + hit(FOE, 1.1, 1.4), strike=1.1, heavy=True, pan=-0.15)
curse.add("Wither", rain(FOE, 0, 1.3, radius=0.7, speed=3, count=14, size=0.13) + cracks(FOE, 0, 1.3, radius=1.3)
          + tint(FOE, 0, 1.3, tone=3, emission=0), palette="rot")
curse.add("Pestilence", orb(CHAIN, 0, 0.3, travel=GROW, radius=0.22, stagger=0.3, arc=0.6)
          + puffs(ALL, 0.3, radius=0.6, z=0.5, count=7, stagger=0.3, emission=0.6), palette="plague", reach=2.6)
curse.add("Terror", spirit("fangs")(FOE, 0, 1, size=1.9, billboard=True, bone="crown", z=0.1, scale=POP)
          + each(2, lambda i: spirit("eye")(FOE, 0, 1, size=0.75, billboard=True, bone="crown", z=0.95, ahead=i - 0.5,
                                            rotate=[40 * i - 20, 0, 0], scale=POP)
                 + hoop(FOE, 0.2 * i, 1.5, bone="eyes")) + tint(FOE, 0, 1, tone=0), pan=0.2)
curse.add("Grasping Hands", band(FOE, 0, 1.3, 1.3, width=1.3, palette="dark")
          + spirit("hand")(FOE, 0.05, 1.25, count=4, radius=1.05, size=1.75, uneven=0.15, z=1,
                           rotate=[0, [[0, 25], [0.3, 15], [0.45, -22, "in"]], 180],
                           lift=[[0, -1.8], [0.2, 0, "out"], [0.82, 0], [1, -1.8, "in"]])
          + motes(FOE, 0, 1, radius=1.2), pan=-0.2)
curse.add("Shadow Bolt", missile(orb, radius=0.4, wobble=0.45, tail=1.6, fiery=True)
          + implode(FOE, FLIGHT, 0.3, z=1, radius=1.3) + star(FOE, FLIGHT, radius=1.1, points=7, bone="body")
          + puffs(FOE, FLIGHT, 0.7, z=0.7, radius=1.2, size=0.28, solid=True, emission=0.5), palette="shadow",
          reach=4.4)
curse.add("Soul Link", tether(CHAIN, 0, 1.3, stagger=0.12, sag=0.45, pulses=1)
          + flames(ALL, 0.1, 1.2, count=1, bone="crown", z=0.1, height=0.7, width=0.45, stagger=0.12), palette="dusk",
          reach=2.6, pan=0.3)
curse.add("Black Sun", disc(FOE, 0, 1.4, z=2.4, radius=0.9, hole=0.7, scale=POP, alpha=1)
          + disc(FOE, 0, 1.4, z=2.4, radius=0.65, scale=POP, alpha=1, palette=["#100818"] * 4, emission=1)
          + motes(FOE, 0.1, 1.3, count=24, radius=1.2) + implode(FOE, 0.3, 0.9, radius=1.3), pan=-0.15)

earth.add("Stone Shot", missile(rock, radius=0.4) + debris(FOE, FLIGHT, 10, z=1, spread=90)
          + star(FOE, FLIGHT, inner=0.5))
earth.add("Earth Spikes", spikes(HOP, 0, 1.3, line=True, rock=True, count=8, height=1.3, ahead=0.7,
                                 progress=[[0, 0], [0.3, 1]], palette="stone") + dust(FOE, 0.3, 0.8))
earth.add("Stone Wall", each(2, lambda i: slabs(ME, 0.2 * i, 1.5, ahead=1.3 + 0.9 * i, count=3, width=2.2,
                                                thickness=0.8, height=0.8 + 0.7 * i, palette="stone"))
          + debris(ME, 0, 10, ahead=1.6, radius=1.2), pan=-0.45)
earth.add("Quicksand", band(FOE, 0, 1.5, 1.5, width=1.5, emission=0.3)
          + spiral(FOE, 0, 1.5, arms=2, turns=1.8, speed=-0.5, width=0.18) + dust(FOE, 0.2, 1.5, size=0.18),
          palette="earth", pan=-0.45)
earth.add("Rockfall", drop(rock, ALL, 0, 0.4, stagger=0.2, radius=0.55, palette="stone")
          + dust(ALL, 0.4, 0.8, stagger=0.2, count=6) + debris(ALL, 0.4, 4, stagger=0.2), reach=2.6, strike=0.4,
          heavy=True)
earth.add("Tremor", cracks(FOE, count=10, radius=1.7, width=0.26)
          + each(3, lambda i: debris(FOE, 0.25 * i, 6, radius=1.4, speed=3.5)), shake={"secs": 0.9, "amp": 2}, pan=-0.4)
earth.add("Sandstorm", swirl(FOE, 0, 1.5, count=36, radius=1.3, turns=1, speed=1.6)
          + cloud(FOE, 0, 1.5, opacity=0.3, radius=1.2), palette="earth", pan=-0.15)
earth.add("Petrify", tint(FOE, 0, 1.5, amount=1, hold=True, emission=0, palette="stone")
          + band(FOE, 0, 0.5, 0.6, z=2, lift=GROW, width=0.3)
          + rock(FOE, 0, 1.5, count=7, radius=0.3, reach=0.8, z=0, palette="stone"))
earth.add("Eruption", spikes(FOE, 0, 1.5, rock=True, radius=0.9, height=0.8, lean=-0.4, palette="ash")
          + pillar(FOE, 0.2, 0.8, height=3, radius=0.45, progress=1, palette="ember")
          + particles(FOE, 0.2, 1.2, size=0.22, speed=7, spread=25, palette="ember"), strike=0.2, heavy=True)

attack.add("Fire Bolt", missile(orb, radius=0.3, fiery=True, tail=0.9) + blast(FOE, FLIGHT, 0.7)
           + sparks(FOE, FLIGHT, 6), palette="fire", key="fire")
attack.add("Frost Bolt", missile(spirit("icicle"), aim=True, size=1.2, flat_scale=1.2) + wake()
           + star(FOE, FLIGHT, points=6, radius=1.1, ragged=0, bone="body") + shards(FOE, FLIGHT, 4, size=[0.25, 0.4]),
           palette="cold", key="frost")
attack.add("Arcane Bolt", missile(star, radius=0.6, points=4, spin=700, scale=1, alpha=1) + wake(width=0.4)
           + hoop(FOE, FLIGHT, 1.1, bone="body") + streamers(FOE, FLIGHT, 6), palette="arcane", key="arcane")
attack.add("Holy Bolt", wake(width=0.4, seconds=0.25)
           + disc(HOP, 0, FLIGHT, travel=GROW, hole=0.7, radius=0.4, scale=1, alpha=1)
           + rays(FOE, FLIGHT, 0.4, radius=1) + hit(FOE, FLIGHT, points=4), palette="holy", key="holy")
attack.add("Nature Bolt", orb(HOP, 0, FLIGHT, travel=GROW, radius=0.28)
           + particles(HOP, 0, FLIGHT, travel=GROW, count=12, model="feather", tones=True, size=0.4, speed=1.5,
                       spread=180, gravity=2, stream=1, shed=True, lifetime=0.35, emission=0.6) + wake(width=0.45)
           + hit(FOE, FLIGHT, 0.9) + swirl(FOE, FLIGHT, 0.6, leaf=True, count=12, speed=2), palette="leaf",
           key="nature")
attack.add("Curse Bolt", spirit("skull")(HOP, 0, FLIGHT, travel=GROW, size=0.75, billboard=True)
           + wake(width=0.7, seconds=0.22, cool=1) + puffs(FOE, FLIGHT, 0.6, z=0.8, radius=0.9, size=0.28, emission=1),
           palette="curse", key="curse")
attack.add("Earth Bolt", rock(HOP, 0, FLIGHT, travel=GROW, radius=0.36, arc=0.9, emission=0.4)
           + star(FOE, FLIGHT, radius=0.7, points=5) + dust(FOE, FLIGHT, 0.9, z=0.7), palette="quake", key="earth")

FAMILIES = [fire, frost, arcane, holy, nature, curse, earth, attack]
