/* global TURN, wrap, mix, polar, tones, star, bolt, puff, shard, projectile */
include("_shapes.px.js");

// Calls `draw` for each bit that drops behind, with its place and its age from 0 to 1.
function shed(c, at, { count, from = 0, length = 14, spread = 4 }, draw) {
  for (let i = 0; i < count; ++i) {
    const age = wrap(c.phase + i / count);
    draw(at(from - age * length, (2 * c.random(i) - 1) * spread * mix(0.5, 1, age)), age);
  }
}

// @vfx proj_slash {"emissive": 1}
projectile("proj_slash", (c, at) => {
  const crescent = (ahead, reach, thickness, color) => {
    const edge = (depth) => Array.from({ length: 13 }, (_, i) => {
      const along = i / 6 - 1;
      return at(ahead + depth * (1 - along * along), along * reach);
    });
    c.polygon([...edge(9), ...edge(9 - thickness).reverse()], color);
  };
  const age = wrap(2 * c.phase);
  c.alpha = 0.7 - 0.5 * age;
  crescent(-5 - 6 * age, 9 - 3 * age, 2.5, "steel1");
  c.alpha = 1;
  crescent(0, 11, 6.5, "steel3");
  crescent(0, 11, 5.2, "steel2");
  crescent(0, 11, 3.8, "steel1");
  crescent(0, 11, 2, "steel0");
  const along = 1.6 * c.phase - 0.8;
  star(c, ...at(8.5 * (1 - along * along), along * 11), { outer: 3.5, inner: 1 }, "spark0");
});

// @vfx proj_pierce {"emissive": 1}
projectile("proj_pierce", (c, at) => {
  c.alpha = 0.55;
  shed(c, at, { count: 3, from: 4, length: 14, spread: 0 }, (_, age) => {
    const side = age < 0.5 ? 4 : -4;
    c.line(...at(3 - 24 * (age % 0.5), side), ...at(-1 - 24 * (age % 0.5), side), "steel0");
  });
  c.alpha = 1;
  const flutter = 3.2 + 0.7 * Math.sin(2 * TURN * c.phase);
  c.polygon([at(-5), at(-9, flutter), at(-13, flutter), at(-11)], "blood1");
  c.polygon([at(-5), at(-9, -flutter), at(-13, -flutter), at(-11)], "blood0");
  c.line(...at(-12), ...at(8), "earth0");
  c.polygon([at(14), at(5, 3.6), at(7), at(5, -3.6)], "steel2");
  c.polygon([at(14), at(7, 0.5), at(5, -3.6)], "steel0");
  if (c.frame % 4 === 0) star(c, ...at(12), { outer: 3, inner: 0.9 }, "spark0");
});

// @vfx proj_crush
projectile("proj_crush", (c, at) => {
  shed(c, at, { count: 5, from: -1, length: 13, spread: 3 }, ([x, y], age) => {
    c.alpha = 0.9 - 0.6 * age;
    puff(c, x, y, 3.6 - 2.2 * age, tones("earth", 1, 0));
  });
  c.alpha = 1;
  const [x, y] = at(5);
  const rock = (size, lift, color) => c.polygon(Array.from({ length: 7 }, (_, i) =>
    polar(x - lift, y - lift, c.phase + i / 7, size * mix(0.8, 1.1, c.random("corner", i)))), color);
  rock(7.6, 0, "earth3");
  rock(6, 0.5, "earth2");
  rock(4, 1.5, "earth1");
  rock(1.8, 2.6, "earth0");
  c.line(...polar(x, y, c.phase, 5), ...polar(x, y, c.phase + 0.2, 1.5), "earth3");
});

// @vfx proj_fire {"emissive": 0.8}
projectile("proj_fire", (c, at) => {
  shed(c, at, { count: 4, from: -2, length: 13, spread: 7 }, ([x, y], age) =>
    c.pixel(x, y, c.ramp(tones("fire", 1, 2, 3), age)));
  tones("fire", 3, 2, 1, 0).forEach((color, layer) => {
    const size = 1 - 0.22 * layer;
    for (let i = 0; i <= 16; ++i) {
      const back = i / 16;
      const ripple = 1 + 0.3 * back * Math.sin(TURN * (2.2 * back - 2 * c.phase));
      const sway = 2.6 * back * Math.sin(TURN * (1.1 * back - c.phase));
      c.disc(...at(6.5 + 0.4 * layer - 21 * back * size, sway * size), 5.8 * size * (1 - 0.9 * back) * ripple, color);
    }
  });
});

// @vfx proj_cold {"emissive": 0.5}
projectile("proj_cold", (c, at, heading) => {
  shed(c, at, { count: 6, from: 0, length: 14, spread: 6 }, ([x, y], age) => {
    if (age < 0.45) star(c, Math.floor(x) + 0.5, Math.floor(y) + 0.5, { outer: 2.2, inner: 0.7 }, "cold0");
    else c.pixel(x, y, age < 0.75 ? "cold1" : "cold2");
  });
  for (const side of [-1, 1]) {
    const swing = Math.sin(TURN * c.phase) * side;
    shard(c, ...at(-8 + 1.5 * swing, 5 * side), heading, 9, 3.4, tones("cold", 1, 3));
  }
  shard(c, ...at(-8), heading, 23, 9, tones("cold", 3, 4));
  shard(c, ...at(-6), heading, 20, 6.4, tones("cold", 1, 2));
  c.line(...at(-3), ...at(11), "cold0");
});

// @vfx proj_lightning {"emissive": 1}
projectile("proj_lightning", (c, at) => {
  const key = c.frame;
  for (const fork of [1, 2]) {
    const end = at(mix(-8, 10, c.random(key, fork)), fork === 1 ? 9 : -9);
    bolt(c, at(fork === 1 ? 6 : 1), end, { key: [key, fork], colors: ["lightning2"], joints: 3, sway: 2 });
  }
  bolt(c, at(-13), at(7), { key, colors: tones("lightning", 3, 1), joints: 5, sway: 3.5 });
  star(c, ...at(7), { points: 6, outer: 7, inner: 3, turn: c.random(key) }, "lightning3");
  star(c, ...at(7), { points: 6, outer: 5, inner: 2.4, turn: c.random(key) }, "lightning2");
  c.disc(...at(7), 2.3, "lightning0");
});

// @vfx proj_poison
projectile("proj_poison", (c, at) => {
  shed(c, at, { count: 5, from: -1, length: 14, spread: 4 }, ([x, y], age) =>
    puff(c, x, y, 3 - 2.2 * age, tones("poison", 2, 1)));
  const wobble = Math.sin(TURN * c.phase);
  const lobes = [[6, 0, 5.6 + 0.4 * wobble], [1, wobble, 4.2 - 0.4 * wobble], [-3, -wobble, 2.8]];
  tones("poison", 3, 2, 1).forEach((color, layer) => {
    for (const [ahead, aside, radius] of lobes) {
      const [x, y] = at(ahead, aside);
      c.disc(x - 0.4 * layer, y - 0.55 * layer, radius - 1.05 * layer, color);
    }
  });
  const [x, y] = at(6);
  c.disc(x - 1.5, y - 2, 1.5, "poison0");
});

// @vfx proj_holy {"emissive": 0.8}
projectile("proj_holy", (c, at, heading) => {
  shed(c, at, { count: 5, from: 1, length: 15, spread: 6 }, ([x, y], age) =>
    star(c, Math.floor(x) + 0.5, Math.floor(y) + 0.5, { outer: 2.6 - 2 * age, inner: 0.7 },
      c.ramp(tones("holy", 0, 1, 2), age)));
  const pulse = Math.sin(2 * TURN * c.phase);
  c.ring(...at(6), 6.5 + 0.6 * pulse, "holy2");
  tones("holy", 3, 2, 1, 0).forEach((color, layer) => {
    const size = 1 - 0.2 * layer;
    c.polygon([at(6, 3.4 * size), at(6 - 21 * size), at(6, -3.4 * size)], color);
    star(c, ...at(6), { outer: (9.5 - pulse) * size, inner: 3.6 * size, turn: heading }, color);
  });
});

// @vfx proj_arcane {"emissive": 0.8}
projectile("proj_arcane", (c, at) => {
  for (const strand of [0, 0.5]) {
    for (let i = 36; i >= 0; --i) {
      const back = i / 36;
      const place = at(5 - 19 * back, (5 - 2 * back) * Math.sin(TURN * (strand + 1.1 * back - c.phase)));
      c.disc(...place, 1.5 - 0.8 * back, c.ramp(tones("arcane", 1, 2, 2, 3), back));
    }
  }
  const [x, y] = at(7);
  tones("arcane", 3, 2, 1, 0).forEach((color, layer) => c.disc(x, y, 5.4 - 1.2 * layer, color));
  for (const mote of [0, 0.5]) c.disc(...polar(x, y, mote + c.phase / 2, 7), 1.1, "arcane0");
});
