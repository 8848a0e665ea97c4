/* global mix, easeOut, polar, tones, star, bolt, puff, shard, burst */
include("_shapes.px.js");

const MIDDLE = [24, 24];
const hit = (name, draw) => anim(name, { w: 48, h: 48, frames: 9, fps: 18 }, draw);

// A flash that is over in the first frames. Its colours go from the rim to the core.
function flash(c, { points, outer, turn = 0 }, colors) {
  const size = [0.7, 1, 0.55][c.frame] || 0;
  colors.forEach((color, layer) => {
    const reach = outer * size * (1 - layer / (colors.length + 0.5));
    star(c, ...MIDDLE, { points, outer: reach, inner: 0.42 * reach, turn }, color);
  });
}

// A ring that thins as it spreads.
function wave(c, radius, color, until = 0.6) {
  const age = c.phase / until;
  if (age > 0 && age < 1) c.ring(...MIDDLE, radius * easeOut(age), color, mix(3.5, 0.8, age));
}

function sparks(c, count, colors) {
  burst(c, { count, reach: 22, fall: 4, key: "spark" }, ({ x, y, turns, age }) =>
    c.line(x, y, ...polar(x, y, turns, -4 * (1 - age)), c.ramp(colors, age)));
}

// @vfx hit_slash {"emissive": 1}
hit("hit_slash", (c) => {
  const cut = (turns, start) => {
    const [head, tail] = [(c.frame - start + 1) / 2, (c.frame - start - 1.5) / 4].map(easeOut);
    tones("steel", 2, 1, 0).forEach((color, layer) => {
      const edge = (side) => Array.from({ length: 11 }, (_, i) => {
        const along = mix(tail, head, i / 10);
        const half = (3.6 - 1.1 * layer) * (1 - tail) ** 0.5 * Math.sin((Math.PI * i) / 10);
        const bow = 5 * Math.sin(Math.PI * along) - 3;
        return polar(...polar(...MIDDLE, turns, 44 * along - 22), turns - 0.25, bow + side * half);
      });
      c.polygon([...edge(1), ...edge(-1).reverse()], color);
    });
  };
  burst(c, { count: 6, reach: 15, fall: 9, start: 0.2 }, ({ x, y, age }) =>
    puff(c, x, y, 2.2 - 1.3 * age, tones("blood", 1, 0)));
  cut(0.12, 0);
  cut(0.39, 2);
  sparks(c, 6, tones("spark", 0, 1));
});

// @vfx hit_pierce {"emissive": 1}
hit("hit_pierce", (c) => {
  wave(c, 12, "steel1");
  burst(c, { count: 7, reach: 8, fall: 7, start: 0.15, key: "spray" }, ({ x, y, age }) =>
    puff(c, x + 13 * easeOut(age), y, 2.2 - 1.4 * age, tones("blood", 1, 0)));
  const [tip, tail] = [mix(20, 47, easeOut(c.frame / 2)), mix(0, 47, easeOut((c.frame - 1) / 5))];
  tones("steel", 2, 0).forEach((color, layer) => {
    const half = (3.2 - 1.6 * layer) * (1 - c.phase);
    const waist = mix(tail, tip, 0.7);
    c.polygon([[tail, 24], [waist, 24 - half], [tip, 24], [waist, 24 + half]], color);
  });
  const glint = [6, 17, 11, 5][c.frame] || 0;
  star(c, ...MIDDLE, { outer: glint, inner: glint / 5 }, "spark1");
  star(c, ...MIDDLE, { outer: glint * 0.6, inner: glint / 7 }, "spark0");
});

// @vfx hit_crush {"emissive": 0.6}
hit("hit_crush", (c) => {
  burst(c, { count: 8, reach: 15, fall: -2, start: 0.1, key: "dust" }, ({ x, y, age, size }) => {
    c.alpha = Math.min(1, 1.7 - 1.4 * age);
    puff(c, x, y, mix(4.5, 7, size) * (1 - 0.75 * age), tones("earth", 2, 1, 0));
  });
  c.alpha = 1;
  wave(c, 22, "earth0");
  flash(c, { points: 7, outer: 21, turn: 0.03 }, ["earth2", "earth0", "spark0"]);
  burst(c, { count: 7, reach: 20, fall: 5 }, ({ x, y, age, size }) => {
    const side = Math.round(mix(2, 4, size) * (1 - 0.4 * age));
    c.rect(Math.round(x), Math.round(y), side, side, "earth3");
    c.rect(Math.round(x), Math.round(y), side - 1, side - 1, "earth1");
  });
});

// @vfx hit_fire {"emissive": 0.8}
hit("hit_fire", (c) => {
  const billows = (draw) => burst(c, { count: 7, reach: 13, fall: -6 }, draw);
  burst(c, { count: 6, reach: 11, fall: -10, start: 0.3, key: "smoke" }, ({ x, y, age }) =>
    puff(c, x, y, 6.5 - 5 * age, tones("smoke", 2, 1, 0)));
  tones("fire", 4, 3, 2, 1, 0).forEach((color, layer) => billows(({ x, y, age, size }) =>
    c.disc(x, y - 0.3 * layer,
      mix(7, 9.5, size) * Math.min(0.6 + 2 * age, 1.75 * (1 - age)) - layer * (1 + 1.2 * age), color)));
  if (c.frame < 2) flash(c, { points: 6, outer: 20 }, tones("fire", 2, 1, 0));
  sparks(c, 9, tones("fire", 1, 2, 3));
});

// @vfx hit_cold {"emissive": 0.5}
hit("hit_cold", (c) => {
  wave(c, 21, "cold2");
  const grown = [0.45, 0.9, 1, 1, 0.95][c.frame] || 0;
  const flown = easeOut((c.frame - 4) / 4);
  for (let i = 0; i < 9; ++i) {
    const [turns, length] = [(i + 0.5 * c.random(i)) / 9, i % 2 === 0 ? 21 : 14];
    if (grown > 0) {
      shard(c, ...MIDDLE, turns, length * grown + 1.5, 8 * grown, tones("cold", 3, 4));
      shard(c, ...MIDDLE, turns, length * grown, 5.6 * grown, tones("cold", 1, 2));
    } else {
      const [x, y] = polar(...MIDDLE, turns, length * mix(0.4, 0.8, flown));
      shard(c, x, y + 4 * flown, turns + flown * 0.2, 9 - 6 * flown, 4.5 - 2 * flown, tones("cold", 0, 2));
    }
  }
  star(c, ...MIDDLE, { points: 6, outer: 8 * grown, inner: 3 * grown, turn: 0.25 }, "cold0");
});

// @vfx hit_lightning {"emissive": 1}
hit("hit_lightning", (c) => {
  const count = [3, 5, 5, 4, 3, 3, 2, 2, 1][c.frame];
  const colors = c.frame < 5 ? tones("lightning", 3, 0) : ["lightning2"];
  for (let i = 0; i < count; ++i) {
    const turns = (i + 0.6 * c.random(c.frame, i)) / count + c.random(c.frame);
    const from = polar(...MIDDLE, turns, c.frame < 4 ? 0 : 14 * c.phase);
    bolt(c, from, polar(...MIDDLE, turns, c.frame === 0 ? 13 : 21),
      { key: [c.frame, i], colors, joints: c.frame < 5 ? 4 : 3 });
  }
  flash(c, { points: 5, outer: 13, turn: c.random(c.frame) }, tones("lightning", 2, 1, 0));
  burst(c, { count: 8, reach: 20 }, ({ x, y }) => c.pixel(x, y, "lightning1"));
});

// @vfx hit_poison
hit("hit_poison", (c) => {
  burst(c, { count: 6, reach: 10, fall: -7, start: 0.15, key: "fume" }, ({ x, y, age }) => {
    c.alpha = 0.75 - 0.5 * age;
    puff(c, x, y, 7 - 2 * age, tones("poison", 2, 1));
  });
  c.alpha = 1;
  const body = [6, 9, 7.5, 4.5][c.frame] || 0;
  tones("poison", 3, 1).forEach((color, layer) => {
    c.disc(24, 24 - 0.4 * layer, body - 1.2 * layer, color);
    burst(c, { count: 9, reach: 19, fall: 6 }, ({ x, y, age, size }) => {
      if (body > 0) c.line(...MIDDLE, x, y, color, 0.45 * body - 1.8 * layer);
      c.disc(x, y - 0.4 * layer, mix(2.6, 4, size) * (1 - 0.55 * age) - 1.1 * layer, color);
    });
  });
  c.disc(22, 21.5, 0.35 * body, "poison0");
  burst(c, { count: 9, reach: 19, fall: 6 }, ({ x, y, age }) => age < 0.8 && c.pixel(x - 1, y - 1, "poison0"));
});

// @vfx hit_holy {"emissive": 0.8}
hit("hit_holy", (c) => {
  wave(c, 19, "holy2", 0.8);
  const size = [0.5, 1, 0.95, 0.8, 0.6, 0.4, 0.2][c.frame] || 0;
  star(c, ...MIDDLE, { outer: 15 * size, inner: 3 * size, turn: 0.125 }, "holy2");
  tones("holy", 3, 2, 1, 0).forEach((color, layer) =>
    star(c, ...MIDDLE, { outer: (24 - 4 * layer) * size, inner: (6.4 - 1.1 * layer) * size }, color));
  burst(c, { count: 8, reach: 17, fall: -6, start: 0.25 }, ({ x, y, age }) =>
    star(c, Math.floor(x) + 0.5, Math.floor(y) + 0.5, { outer: 3.6 - 2.6 * age, inner: 0.9 },
      c.ramp(tones("holy", 0, 1, 2), age)));
});

// @vfx hit_arcane {"emissive": 0.8}
hit("hit_arcane", (c) => {
  const radius = [8, 15, 18, 19, 19, 17, 12, 5, 0][c.frame];
  const corner = (i) => polar(...MIDDLE, i / 8 + 0.3 * c.phase, radius - 2);
  if (radius > 0) {
    c.ring(...MIDDLE, radius + 1, "arcane3", 3);
    c.ring(...MIDDLE, radius, "arcane1");
    for (let i = 0; i < 8; ++i) c.line(...corner(i), ...corner(i + 2), "arcane2");
    for (let i = 0; i < 8; i += 2) star(c, ...corner(i), { outer: radius / 5, inner: radius / 9 }, "arcane0");
  }
  flash(c, { points: 4, outer: 14, turn: 0.125 }, tones("arcane", 2, 1, 0));
  if (c.frame >= 7) star(c, ...MIDDLE, { outer: c.frame === 7 ? 11 : 5, inner: 1.8 }, "arcane0");
  burst(c, { count: 7, reach: 22, start: 0.3 }, ({ x, y, age }) => c.disc(x, y, 1.7 - age, "arcane1"));
});
