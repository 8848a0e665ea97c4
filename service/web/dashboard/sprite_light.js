// Lights a baked sprite's texels, as docs/sprites.md describes.

const AMBIENT = [0.1, 0.11, 0.16];
const LAMP = [1.9, 1.7, 1.4];
const LINEAR = Array.from({ length: 256 }, (_, level) =>
  (level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4));
const toLevel = (light) => 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);

// The point at height z that lands on that place in a frame.
function pointAt(info, column, row, z) {
  const across = (column - info.anchor[0]) / ((info.tile_w || 32) / 2);
  const down = (row - info.anchor[1] + info.px_per_unit * z) / ((info.tile_h || 32) / 2);
  return [(down + across) / 2, (down - across) / 2, z];
}

// `maps` has one frame's ImageData for each channel. The lamp hangs in front of `place`, which is in texels.
export function lit(info, { albedo, normal, height, emissive }, place) {
  const picture = new ImageData(albedo.width, albedo.height);
  const reach = Math.max(info.frame_w, info.frame_h) / (info.tile_w || 32);
  const lamp = pointAt(info, ...place, Math.max(info.anchor[1] - place[1], 0) / info.px_per_unit / 2 + 0.6 * reach);
  for (let at = 0; at < picture.data.length; at += 4) {
    if (albedo.data[at + 3] === 0) continue;
    const z = (height.data[at] / 255) * info.height_range;
    const point = pointAt(info, ((at / 4) % albedo.width) + 0.5, Math.floor(at / 4 / albedo.width) + 0.5, z);
    const way = lamp.map((value, axis) => value - point[axis]);
    const distance = Math.hypot(...way) || 1;
    const facing = way.reduce((sum, value, axis) => sum + value * (normal.data[at + axis] / 127.5 - 1), 0) / distance;
    const strength = Math.max(facing, 0) / (1 + (distance / reach / 1.6) ** 2);
    for (let i = 0; i < 3; ++i) {
      picture.data[at + i] = toLevel(LINEAR[albedo.data[at + i]] * (AMBIENT[i] + LAMP[i] * strength) +
        LINEAR[emissive.data[at + i]] * info.emissive_scale);
    }
    picture.data[at + 3] = 255;
  }
  return picture;
}
