import { linearOf } from "./color.js";
import { clamp, distance, withHeight } from "./vectors.js";

// This is kMaxPointLights, of shaders/light.glsl.
const MAX_LAMPS = 48;

/**
 * A light that reaches the view, as it is in one frame.
 * @typedef {object} Lamp
 * @property {import("./light.js").Light} light
 * @property {number[]} position In the game.
 * @property {number[]} place In view space.
 * @property {number[]} area The left, top, right and bottom of the pixels that it can light.
 * @property {number[]} color
 * @property {number} intensity
 */

/** @type {(light: import("./light.js").Light, view: import("./view.js").View, seconds: number) => Lamp} */
function lampOf(light, view, seconds) {
  const position = withHeight(light.at, 1);
  const place = view.fromGame(position);
  const reach = view.reachOf(light.range);
  const low = reach.map((half, axis) => clamp(Math.floor(place[axis] - half), 0, view.size[axis]));
  const high = reach.map((half, axis) => clamp(Math.ceil(place[axis] + half), 0, view.size[axis]));
  const intensity = light.intensityAt(seconds);
  return { light, position, place, area: [...low, ...high], color: linearOf(light.color), intensity };
}

/**
 * Returns the lights that reach the view, from the nearest to its middle. If there are too many, the farthest go out.
 * @type {(lights: Iterable<import("./light.js").Light>, view: import("./view.js").View, seconds: number) => Lamp[]}
 */
export function lampsInView(lights, view, seconds) {
  const middle = view.size.map((side) => side / 2);
  return [...lights].filter((light) => light.visible).map((light) => lampOf(light, view, seconds))
    .filter(({ intensity, area }) => intensity > 0 && area[0] < area[2] && area[1] < area[3])
    .sort((a, b) => distance(middle, a.place) - distance(middle, b.place))
    .slice(0, MAX_LAMPS);
}

/**
 * Returns the lamps' values for shaders/light.glsl.
 * @param {Lamp[]} lamps
 * @param {number} gain
 */
export function lampUniforms(lamps, gain = 1) {
  return {
    light_count: lamps.length,
    light_positions: lamps.flatMap((lamp) => [...lamp.position, lamp.light.range]),
    light_colors: lamps.flatMap((lamp) => [...lamp.color, gain * lamp.intensity]),
  };
}
