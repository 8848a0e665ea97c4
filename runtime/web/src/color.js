// A packed colour is sRGB in one number, with red in its lowest byte, as the shaders take it.
import { clamp, dot } from "./vectors.js";

/** @typedef {string | number | number[]} Color Either sRGB as "#rrggbb" or 0xrrggbb, or three linear numbers. */

export const LUMINANCE = [0.2126, 0.7152, 0.0722];

// Oklab is from Björn Ottosson's "A perceptual color space for image processing" (2020).
const LINEAR_TO_CONES = [[0.41222147, 0.53633254, 0.05144599], [0.21190350, 0.68069955, 0.10739696],
  [0.08830246, 0.28171884, 0.62997870]];
const ROOTS_TO_OKLAB = [[0.21045426, 0.79361779, -0.00407205], [1.97799850, -2.42859221, 0.45059371],
  [0.02590404, 0.78277177, -0.80867577]];
const OKLAB_TO_ROOTS = [[1, 0.39633778, 0.21580376], [1, -0.10556135, -0.06385417], [1, -0.08948418, -1.29148555]];
const CONES_TO_LINEAR = [[4.07674166, -3.30771159, 0.23096993], [-1.26843800, 2.60975740, -0.34131940],
  [-0.00419609, -0.70341861, 1.70761470]];

/** @type {(rows: number[][], vector: number[]) => number[]} */
const times = (rows, vector) => rows.map((row) => dot(row, vector));

/** @param {number} packed */
export function decodeSrgb(packed) {
  return [0, 8, 16].map((shift) => (packed >> shift & 255) / 255)
    .map((share) => share < 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
}

/** @param {number[]} linear */
export function encodeSrgb(linear) {
  const [red, green, blue] = linear.map((light) => clamp(light, 0, 1))
    .map((light) => Math.round(255 * (light < 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055)));
  return red | green << 8 | blue << 16;
}

/** @param {Color} color */
export function packedOf(color) {
  if (Array.isArray(color)) return encodeSrgb(color);
  const value = typeof color === "string" && /^#?[0-9a-f]{6}$/i.test(color) ? parseInt(color.slice(-6), 16) : color;
  if (typeof value !== "number" || value !== (value & 0xFFFFFF))
    throw new Error(`"${color}" is not a colour; write "#rrggbb", 0xrrggbb, or three linear numbers`);
  return value >> 16 | value & 0xFF00 | (value & 255) << 16;
}

/** @param {Color} color */
export function linearOf(color) {
  return Array.isArray(color) ? color : decodeSrgb(packedOf(color));
}

/** @param {number} packed */
export function toOklab(packed) {
  return times(ROOTS_TO_OKLAB, times(LINEAR_TO_CONES, decodeSrgb(packed)).map(Math.cbrt));
}

/**
 * Returns a packed colour. One that sRGB cannot show loses chroma until it can.
 * @param {number[]} lab
 */
export function fromOklab([lightness, a, b]) {
  const SLACK = 0.002;
  const CHROMA_KEPT = 0.96;
  for (let kept = 1; ; kept *= CHROMA_KEPT) {
    const roots = times(OKLAB_TO_ROOTS, [clamp(lightness, 0, 1), a * kept, b * kept]);
    const linear = times(CONES_TO_LINEAR, roots.map((root) => root ** 3));
    if (!linear.some((light) => light < -SLACK || light > 1 + SLACK)) return encodeSrgb(linear);
  }
}
