// Shapes and motions that Kiln's sheets share. Angles are in turns, clockwise from the right.
/* exported TURN, wrap, mix, easeOut, polar, tones, star, bolt, flame, puff, shard, burst, projectile */
include("_palette.px.js");

const TURN = 2 * Math.PI;

const wrap = (value) => value - Math.floor(value);
const mix = (from, to, share) => from + (to - from) * share;
const easeOut = (share) => 1 - (1 - Math.min(Math.max(share, 0), 1)) ** 2;
const polar = (x, y, turns, radius) => [x + radius * Math.cos(turns * TURN), y + radius * Math.sin(turns * TURN)];
// tones("fire", 3, 1) is ["fire3", "fire1"].
const tones = (ramp, ...numbers) => numbers.map((number) => ramp + number);

function star(c, x, y, { points = 4, outer, inner, turn = 0 }, color) {
  const corner = (_, i) => polar(x, y, turn + i / points / 2, i % 2 === 0 ? outer : inner);
  c.polygon(Array.from({ length: 2 * points }, corner), color);
}

// A jagged line, which `key` chooses. Its colours go from the widest to the core.
function bolt(c, [x0, y0], [x1, y1], { key, colors, joints = 4, sway = 3 }) {
  const across = Math.atan2(y1 - y0, x1 - x0) / TURN + 0.25;
  const points = Array.from({ length: joints + 1 }, (_, i) => {
    const aside = i % joints === 0 ? 0 : (i % 2 === 0 ? 1 : -1) * sway * (0.3 + 0.7 * c.random("bolt", key, i));
    return polar(mix(x0, x1, i / joints), mix(y0, y1, i / joints), across, aside);
  });
  colors.forEach((color, layer) => {
    const width = 2 * (colors.length - layer) - 1.2;
    for (let i = 0; i < joints; ++i) c.line(...points[i], ...points[i + 1], color, width);
  });
}

// A tongue that stands on (x, y). Its colours go from the rim to the core.
function flame(c, x, y, { height, width, phase, colors = tones("fire", 3, 2, 1, 0) }) {
  colors.forEach((color, layer) => {
    const size = 1 - layer / (colors.length + 0.3);
    for (let up = 0; up < height * size; ++up) {
      const share = up / (height * size);
      const half = width * size * 0.5 * (share < 0.25 ? 0.55 + 1.8 * share : ((1 - share) / 0.75) ** 0.9);
      const lean = (up / height) * width * 0.3 * Math.sin(TURN * (up / height * 0.7 - phase));
      c.rect(x + lean - half, y - up - 1, 2 * half, 1, color);
    }
  });
}

// A ball that is lit from the top left. Its colours go from the shadow to the light.
function puff(c, x, y, radius, colors) {
  colors.forEach((color, layer) => {
    const size = radius * (1 - layer / (colors.length + 0.4));
    c.disc(x - (radius - size) * 0.5, y - (radius - size) * 0.6, size, color);
  });
}

// A crystal from (x, y) outwards, with a light face and a dark one.
function shard(c, x, y, turns, length, width, [light, dark]) {
  const [waist, tip] = [0.3, 1].map((share) => polar(x, y, turns, length * share));
  const upper = Math.cos((turns + 0.125) * TURN) > 0 ? -0.25 : 0.25;
  c.polygon([[x, y], polar(...waist, turns - upper, width / 2), tip, polar(...waist, turns + upper, width / 2)], dark);
  c.polygon([[x, y], polar(...waist, turns + upper, width / 2), tip], light);
}

// Calls `draw` for each bit that flies out of the canvas's centre, slows and falls.
function burst(c, { count, reach, fall = 0, start = 0, key = "burst" }, draw) {
  for (let i = 0; i < count; ++i) {
    const age = (c.phase + 1 / c.frames - start) / (mix(0.7, 1.05, c.random(key, i, "life")) - start);
    if (age <= 0 || age >= 1) continue;
    const turns = (i + 0.7 * c.random(key, i, "way")) / count;
    const [x, y] = polar(c.w / 2, c.h / 2, turns, reach * mix(0.6, 1, c.random(key, i, "far")) * easeOut(age));
    draw({ x, y: y + fall * age * age, turns, age, size: c.random(key, i, "size") });
  }
}

// Declares both rows of a projectile. `draw` gets the canvas, and a function that takes a place ahead of the
// centre and to its right to one on the canvas.
function projectile(name, draw) {
  for (const [row, heading] of [["", 0], ["__r1", -0.125]]) {
    anim(name + row, { w: 32, h: 32, frames: 8, fps: 16 }, (c) => {
      // The first row runs along the middle of a line of pixels, and the second through their centres.
      const at = (ahead, aside = 0) => polar(...polar(15.5, 16.5, heading, ahead), heading + 0.25, aside);
      draw(c, at, heading);
    });
  }
}
