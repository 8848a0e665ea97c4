// A zone of radius 1 covers 3x3 tiles, which is a diamond 96 pixels wide. One of radius 2 is 160 wide.
/* global TURN, wrap, mix, polar, tones, star, flame, puff, shard */
include("_shapes.px.js");

// Declares a zone and its standing part at both radii. Each painter gets the canvas and an area: its centre, how
// far it reaches, and `spots(spacing)`, which are the same for both parts, from the back to the front.
function zone(kind, { frames, fps, ground, air }) {
  for (const [ending, half] of [["", 48], ["_r2", 80]]) {
    const declare = (name, h, paint) => anim(name, { w: 2 * half, h, frames, fps, seed: kind }, (c) => {
      const [x, y] = [half, h - half];
      paint(c, { x, y, half, spots: (spacing) => scatter(c, x, y, half - 12, spacing) });
    });
    declare(`zone_${kind}${ending}`, 2 * half, ground);
    declare(`zone_${kind}${ending}_air`, 2 * half + 12, air);
  }
}

// 1 on the edge of a diamond with rounded corners.
const spread = (dx, dy, half) => (Math.abs(dx) ** 1.3 + Math.abs(dy) ** 1.3) ** (1 / 1.3) / half;

function scatter(c, x, y, half, spacing) {
  const spots = [];
  const rows = Math.ceil(half / spacing);
  for (let row = -rows; row <= rows; ++row) {
    for (let column = -rows; column <= rows; ++column) {
      const random = (key) => c.random(spacing, row, column, key);
      const dx = (column + (row % 2) / 2 + 0.5 * random("x") - 0.25) * spacing;
      const dy = (row + 0.5 * random("y") - 0.25) * spacing;
      if (spread(dx, dy, half) < 1) spots.push({ x: Math.round(x + dx), y: Math.round(y + dy), random });
    }
  }
  return spots;
}

// The zone's outline, `inset` from its edge and as uneven as `rough`.
function patch(c, { x, y, half }, inset, rough, color) {
  c.polygon(Array.from({ length: 96 }, (_, i) => {
    const turns = i / 96;
    const bumps = [5, 9, 14].reduce((sum, n) => sum + Math.sin(TURN * (n * turns + c.random("edge", n))), 0) / 3;
    return polar(x, y, turns, 1 / spread(...polar(0, 0, turns, 1), half - 3 - inset) + rough * (bumps - 0.3));
  }), color);
}

// Joins each spot to those that are near it, with a kink.
function veins(spots, within, draw) {
  spots.forEach((from, i) => spots.slice(i + 1).forEach((to, j) => {
    if (Math.hypot(to.x - from.x, to.y - from.y) > within || from.random(j) > 0.8) return;
    const kink = ["x", "y"].map((axis) => (from[axis] + to[axis]) / 2 + 5 * from.random(axis + j) - 2.5);
    draw([from.x, from.y, ...kink], from);
    draw([...kink, to.x, to.y], to);
  }));
}

// @vfx zone_fire {"emissive": 0.8}
// @vfx zone_fire_air {"emissive": 0.8}
// @vfx zone_fire_r2 {"emissive": 0.8}
// @vfx zone_fire_r2_air {"emissive": 0.8}
zone("fire", {
  frames: 8,
  fps: 12,
  ground(c, area) {
    c.alpha = 0.45;
    patch(c, area, 0, 4, "smoke3");
    c.alpha = 1;
    patch(c, area, 4, 4, "smoke3");
    for (const { x, y, random } of area.spots(9)) c.rect(x, y, 2 + 3 * random("wide"), 1 + random("high"), "smoke2");
    const spots = area.spots(17);
    const heat = (spot) => Math.sin(TURN * (c.phase + spot.random("phase")));
    veins(spots, 21, (line) => c.line(...line, "fire4", 3));
    for (const spot of spots) c.disc(spot.x, spot.y, 5 + 0.7 * heat(spot), "fire4");
    veins(spots, 21, (line, spot) => c.line(...line, heat(spot) > 0 ? "fire2" : "fire3"));
    for (const spot of spots) {
      tones("fire", 3, 2).forEach((color, i) => c.disc(spot.x, spot.y, 3.4 - 1.5 * i + 0.6 * heat(spot), color));
    }
  },
  air(c, area) {
    for (const { x, y, random } of area.spots(17)) {
      const [phase, size] = [c.phase + random("phase"), mix(0.55, 1.1, random("size"))];
      const height = size * (19 + 4 * Math.sin(TURN * phase));
      if (random("lit") > 0.25) flame(c, x, y + 2, { height, width: 10 * size, phase });
      const age = wrap(phase);
      c.pixel(x + 3 * Math.sin(TURN * age), y - 8 - 16 * age, c.ramp(tones("fire", 1, 2, 3), age));
    }
  },
});

// @vfx zone_cold {"emissive": 0.3}
// @vfx zone_cold_air {"emissive": 0.5}
// @vfx zone_cold_r2 {"emissive": 0.3}
// @vfx zone_cold_r2_air {"emissive": 0.5}
zone("cold", {
  frames: 12,
  fps: 8,
  ground(c, area) {
    c.alpha = 0.4;
    patch(c, area, 0, 4, "cold1");
    c.alpha = 0.95;
    patch(c, area, 3, 3, "cold1");
    c.alpha = 0.85;
    patch(c, area, 6, 4, "cold2");
    c.alpha = 1;
    const spots = area.spots(19);
    veins(spots, 24, ([x0, y0, x1, y1]) => c.line(x0, y0 + 1, x1, y1 + 1, "cold3"));
    veins(spots, 24, (line) => c.line(...line, "cold1"));
    for (const { x, y, random } of area.spots(13)) {
      const glint = Math.sin(TURN * (c.phase + random("phase")));
      if (glint > 0.75) star(c, x + 0.5, y + 0.5, { outer: 12 * glint - 8, inner: 0.8 }, "cold0");
    }
  },
  air(c, area) {
    for (const { x, y, random } of area.spots(19)) {
      if (random("has") < 0.45) continue;
      const height = mix(11, 20, random("size"));
      for (const [lean, share] of [[-0.09, 0.6], [0.1, 0.7], [0.01, 1]]) {
        shard(c, x + 20 * lean, y + 3, 0.75 + lean, height * share + 2, 8 * share, tones("cold", 3, 4));
        shard(c, x + 20 * lean, y + 2, 0.75 + lean, height * share, 6 * share, tones("cold", 0, 2));
      }
    }
    for (const { x, y, random } of area.spots(15)) {
      const age = wrap(c.phase + random("phase"));
      c.pixel(x + 2 * Math.sin(TURN * age), y - 22 * (1 - age), "cold0");
    }
  },
});

// @vfx zone_poison
// @vfx zone_poison_air
// @vfx zone_poison_r2
// @vfx zone_poison_r2_air
zone("poison", {
  frames: 12,
  fps: 8,
  ground(c, area) {
    c.alpha = 0.5;
    patch(c, area, 0, 5, "dark0");
    c.alpha = 1;
    patch(c, area, 3, 5, "dark0");
    patch(c, area, 5, 5, "poison1");
    patch(c, area, 7, 5, "poison2");
    patch(c, area, 13, 7, "poison3");
    for (const { x, y, random } of area.spots(15)) {
      const age = wrap(c.phase + random("phase"));
      const size = mix(2.5, 4.5, random("size"));
      if (age < 0.6) puff(c, x, y, 1 + (size * age) / 0.6, tones("poison", 2, 1, 0));
      else c.ring(x, y, size + 9 * (age - 0.6), age < 0.8 ? "poison1" : "poison2");
    }
  },
  air(c, area) {
    for (const { x, y, random } of area.spots(23)) {
      const age = wrap(c.phase + random("phase"));
      const swell = Math.sin(Math.PI * age);
      c.alpha = 0.15 + 0.35 * swell;
      for (const [dx, dy, size] of [[-4, 1, 5], [4, 2, 4.5], [0, -2, 6.5]])
        c.disc(x + dx * swell + 3 * age, y + dy * swell - 17 * age, size * swell, "poison1");
      c.alpha = 1;
      if (age < 0.8) c.ring(x - 6 + 2 * Math.sin(TURN * age), y - 24 * age, 2.2, "poison0");
    }
  },
});
