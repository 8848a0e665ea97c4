palette({
  ember: ["#fff4d0", "#ec8a3a"], // glow
});

// @vfx hit_spark {"emissive": 1.5}
anim("hit_spark", { w: 8, h: 8, frames: 3, fps: 12 }, (c) => c.ring(4, 4, 2 + 2 * c.phase, c.ramp("ember", c.phase)));
