// The light of a time of day, as in Kiln's render/core/light.cc.
import { add, clamp, mix, radians, scaled, wrapped } from "./vectors.js";

const LOWEST_DEGREES = 10;
// At this many hours from noon there is no direct light, and it changes from the sun's to the moon's.
const DUSK_HOURS = 6.6;

const KEYS = [
  { hours: 0.0, sunlight: [0.86, 0.79, 0.64], skylight: [0.36, 0.43, 0.58], bounce: [0.25, 0.24, 0.21] },
  { hours: 3.0, sunlight: [1.04, 0.90, 0.66], skylight: [0.35, 0.42, 0.58], bounce: [0.25, 0.23, 0.20] },
  { hours: 4.8, sunlight: [1.70, 1.16, 0.56], skylight: [0.36, 0.36, 0.48], bounce: [0.27, 0.21, 0.17] },
  { hours: 6.0, sunlight: [1.90, 0.84, 0.30], skylight: [0.34, 0.27, 0.38], bounce: [0.24, 0.16, 0.14] },
  { hours: DUSK_HOURS, sunlight: [0, 0, 0], skylight: [0.20, 0.15, 0.30], bounce: [0.13, 0.09, 0.12] },
  { hours: 7.1, sunlight: [0.04, 0.06, 0.12], skylight: [0.08, 0.09, 0.22], bounce: [0.05, 0.05, 0.10] },
  { hours: 7.7, sunlight: [0.07, 0.115, 0.24], skylight: [0.036, 0.054, 0.14], bounce: [0.022, 0.03, 0.07] },
  { hours: 12.0, sunlight: [0.06, 0.10, 0.22], skylight: [0.03, 0.046, 0.125], bounce: [0.02, 0.026, 0.06] },
];

/**
 * @typedef {object} Sun
 * @property {number} [noonHeight] Its height at noon, in degrees. The default is 55.
 * @property {number} [turn] Turns its whole path clockwise, in degrees.
 * @property {number} [intensity] Scales its light.
 */

/** @typedef {ReturnType<typeof skyAt>} Sky */

/** @type {(hour: number, sun: Sun) => number[]} */
function directionAt(hour, { noonHeight = 55, turn = 0 }) {
  const risen = Math.abs(hour - 12) < DUSK_HOURS ? clamp(hour - 6, 0, 12) : (hour + 6) % 12;
  const along = risen / 12 * Math.PI;
  const tilt = radians(noonHeight);
  const bearing = Math.atan2(Math.sin(along) * Math.cos(tilt), Math.cos(along)) + radians(turn);
  const height = Math.max(Math.asin(Math.sin(along) * Math.sin(tilt)), radians(LOWEST_DEGREES));
  return [Math.cos(bearing) * Math.cos(height), Math.sin(bearing) * Math.cos(height), Math.sin(height)];
}

/**
 * Returns the sky's values for shaders/light.glsl.
 * @param {number} clock The hour, which may run past midnight.
 * @param {Sun} sun
 * @param {number} ambient Scales the light that is not the sun's.
 */
export function skyAt(clock, sun, ambient) {
  if (!Number.isFinite(clock)) throw new Error(`the hour must be a number, and is ${clock}`);
  const hour = wrapped(clock, 24);
  const fromNoon = Math.abs(hour - 12);
  const index = Math.max(KEYS.findIndex((key) => key.hours >= fromNoon), 1);
  const [last, next] = [KEYS[index - 1], KEYS[index]];
  const share = (fromNoon - last.hours) / (next.hours - last.hours);
  const { intensity = 1 } = sun;
  const toSun = directionAt(hour, sun);
  const sunlight = scaled(mix(last.sunlight, next.sunlight, share), intensity);
  const skylight = scaled(mix(last.skylight, next.skylight, share), ambient);
  const bounce = scaled(mix(last.bounce, next.bounce, share), ambient);
  return { to_sun: toSun, sunlight, skylight, bounce, daylight: add(skylight, scaled(sunlight, toSun[2])) };
}
