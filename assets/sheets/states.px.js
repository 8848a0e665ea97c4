// Loops over a human, who is 41 pixels tall. Most are anchored a little above their bottom, so as to go round the feet.
/* global TURN, wrap, mix, tones, star, flame, puff, shard */
include("_shapes.px.js");

// @vfx state_burning {"emissive": 0.8, "anchor": [20, 55]}
anim("state_burning", { w: 40, h: 60, frames: 8, fps: 12 }, (c) => {
  for (let i = 0; i < 3; ++i) {
    const age = wrap(c.phase + i / 3);
    c.alpha = 0.85 - 0.5 * age;
    puff(c, 15 + 5 * i + 2 * Math.sin(TURN * age), 16 - 13 * age, 3.8 - 2.2 * age, tones("smoke", 2, 1));
  }
  c.alpha = 1;
  [[13, 31, 15, 7], [27, 34, 14, 7], [10, 55, 17, 8], [30, 55, 19, 8], [16, 58, 14, 9], [24, 58, 20, 10]].forEach(
    ([x, y, height, width], i) => {
      const phase = c.phase + c.random(i);
      flame(c, x, y, { height: height * (1 + 0.2 * Math.sin(TURN * phase)), width, phase });
      c.pixel(x + 3 * Math.sin(TURN * phase), y - height - 12 * wrap(phase),
        c.ramp(tones("fire", 1, 2, 3), wrap(phase)));
    });
});

// @vfx state_frozen {"emissive": 0.4, "anchor": [20, 50]}
anim("state_frozen", { w: 40, h: 58, frames: 12, fps: 8 }, (c) => {
  const [top, peak, right, foot, left] = [[9, 8], [23, 2], [34, 13], [22, 55], [4, 24]];
  const [crease, leftFoot, rightFoot] = [[20, 16], [6, 50], [35, 48]];
  c.alpha = 0.42;
  c.polygon([top, crease, foot, leftFoot, left], "cold1");
  c.alpha = 0.5;
  c.polygon([crease, right, rightFoot, foot], "cold2");
  c.alpha = 0.7;
  c.polygon([top, peak, right, crease], "cold0");
  c.alpha = 1;
  for (const [from, to, color] of [
    [right, rightFoot, "cold3"], [rightFoot, foot, "cold3"], [foot, leftFoot, "cold2"], [leftFoot, left, "cold1"],
    [left, top, "cold0"], [top, peak, "cold0"], [peak, right, "cold1"],
  ]) c.line(...from, ...to, color);
  // A gleam runs down the lit face, and then there is a pause.
  if (c.frame < 6) {
    c.alpha = 0.8;
    c.line(8, 20 + 5.5 * c.frame, 18, 14 + 5.5 * c.frame, "cold0", 2);
    c.alpha = 1;
  }
  const spikes = [[8, 53, -0.07, 15], [32, 53, 0.07, 17], [14, 57, -0.03, 11], [27, 57, 0.03, 10]];
  for (const [x, y, lean, length] of spikes) {
    shard(c, x, y, 0.75 + lean, length + 2, 8, tones("cold", 3, 4));
    shard(c, x, y - 1, 0.75 + lean, length, 5.5, tones("cold", 0, 2));
  }
  star(c, 33.5, 13.5, { outer: [0, 0, 0, 0, 0, 0, 0, 3, 6, 4, 2, 0][c.frame], inner: 0.9 }, "cold0");
});

// @vfx state_poisoned {"anchor": [18, 55]}
anim("state_poisoned", { w: 36, h: 60, frames: 12, fps: 10 }, (c) => {
  for (let i = 0; i < 5; ++i) {
    c.alpha = 0.5;
    c.disc(6 + 6 * i, 54 - (i % 2), 3.6 + Math.sin(TURN * (c.phase + 0.4 * i)), "poison1");
  }
  c.alpha = 1;
  for (let i = 0; i < 7; ++i) {
    const age = wrap(c.phase + (i * 3) / 7);
    const x = 6 + 4 * i + 1.5 * Math.sin(TURN * (age + c.random(i)));
    const y = mix(26, 46, c.random(i, "height")) - 20 * age;
    if (age > 0.88) c.ring(x, y, 4, "poison0");
    else puff(c, x, y, 1.4 + 2.4 * age, tones("poison", 3, 1, 0));
  }
});

// @vfx state_stunned {"emissive": 0.8, "mount": "head", "anchor": [12, 8]}
anim("state_stunned", { w: 24, h: 16, frames: 12, fps: 14 }, (c) => {
  const place = (turns) => [12 + 8 * Math.cos(TURN * turns), 8 + 3 * Math.sin(TURN * turns)];
  const stars = [0, 1, 2].map((i) => (c.phase + i) / 3).sort((a, b) => place(a)[1] - place(b)[1]);
  for (const turns of stars) {
    for (let back = 0.05; back < 0.2; back += 0.02) c.pixel(...place(turns - back), "holy3");
  }
  for (const turns of stars) {
    const size = 3.6 + 0.8 * Math.sin(TURN * turns);
    star(c, ...place(turns), { points: 5, outer: size + 0.6, inner: size / 1.8, turn: -0.25 }, "holy2");
    star(c, ...place(turns), { points: 5, outer: size - 1, inner: size / 3, turn: -0.25 }, "holy0");
  }
});
