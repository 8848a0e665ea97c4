import { wrapped } from "./vectors.js";

const COMPASS = /** @type {const} */ (
  ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]);

/** @typedef {number | typeof COMPASS[number]} Facing */

export const SOUTH = 180;

/**
 * Returns a facing in degrees clockwise from north.
 * @type {(facing: Facing) => number}
 */
export function bearingOf(facing) {
  const bearing = typeof facing === "string" && COMPASS.includes(facing) ? 45 * COMPASS.indexOf(facing) : facing;
  if (typeof bearing === "number" && Number.isFinite(bearing)) return bearing;
  throw new Error(`a facing is a number of degrees, or one of ${COMPASS.join(", ")}, and not "${facing}"`);
}

/** @type {(bearing: number, facings: number) => number} */
export const nearestFacing = (bearing, facings) => wrapped(Math.round(bearing / 360 * facings), facings);
