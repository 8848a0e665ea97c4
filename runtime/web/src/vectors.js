/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** @type {(a: number[], b: number[]) => number[]} */
export const add = (a, b) => a.map((value, i) => value + b[i]);

/** @type {(a: number[], factor: number) => number[]} */
export const scaled = (a, factor) => a.map((value) => value * factor);

/** @type {(a: number[], b: number[]) => number} */
export const distance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));

/** @type {(a: number[], b: number[], share: number) => number[]} */
export const mix = (a, b, share) => a.map((value, i) => value + (b[i] - value) * share);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(value: number, count: number) => number} */
export const wrapped = (value, count) => (value % count + count) % count;

/** @type {(degrees: number) => number} */
export const radians = (degrees) => degrees * Math.PI / 180;

/** @type {(low: number, high: number, value: number) => number} */
export function smoothstep(low, high, value) {
  const share = clamp((value - low) / (high - low), 0, 1);
  return share * share * (3 - 2 * share);
}

/**
 * Gives a point a height, if it has none.
 * @type {(point: number[], z?: number) => number[]}
 */
export const withHeight = (point, z = 0) => point.length > 2 ? point : [point[0], point[1], z];

/**
 * Returns the 4 × 4 matrix of an affine function, column by column.
 * @param {(point: number[]) => number[]} transform
 */
export function matrixOf(transform) {
  const origin = transform([0, 0, 0]);
  const column = (/** @type {number[]} */ axis) => [...add(transform(axis), scaled(origin, -1)), 0];
  return [...column([1, 0, 0]), ...column([0, 1, 0]), ...column([0, 0, 1]), ...origin, 1];
}

/**
 * Returns the least and the greatest of each coordinate.
 * @param {number[][]} points
 */
export function boundsOf(points) {
  return [Math.min, Math.max].map((pick) => points[0].map((_, axis) => pick(...points.map((point) => point[axis]))));
}
