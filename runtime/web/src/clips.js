import { unknownName } from "./names.js";
import { wrapped } from "./vectors.js";

// The durations are rounded, and a time that falls on the start of a step must show that step.
const ROUNDING_SECONDS = 1e-4;

/**
 * Returns the number of a clip, or of the first if no name is given. `run` also finds `Armature|run`.
 * @type {(sprite: import("./format.js").SpriteData, owner: string, name?: string) => number}
 */
export function findClip({ clips }, owner, name) {
  if (!name) return 0;
  if (typeof name !== "string") throw new Error(`give ${owner} a clip's name as text, such as "${clips[0].name}"`);
  const exact = clips.findIndex((clip) => clip.name === name);
  const index = exact >= 0 ? exact : clips.findIndex((clip) => clip.name.endsWith(`|${name}`));
  if (index < 0) throw unknownName(owner, "clip", name, clips.map((clip) => clip.name).filter(Boolean));
  return index;
}

/**
 * Returns how many steps have ended by a time, if the clip were to loop for ever.
 * @type {(clip: import("./format.js").ClipData, seconds: number) => number}
 */
export function stepsPassed({ durations }, seconds) {
  // A still sprite's one step may have no length.
  const length = durations.reduce((sum, duration) => sum + duration, 0) || 1;
  const laps = Math.floor((seconds + ROUNDING_SECONDS) / length);
  let left = seconds + ROUNDING_SECONDS - laps * length;
  let step = 0;
  while (step < durations.length - 1 && left >= durations[step]) left -= durations[step++];
  return laps * durations.length + step;
}

/** @type {(clip: import("./format.js").ClipData, seconds: number, loops: boolean) => number} */
export function stepAt(clip, seconds, loops) {
  const passed = stepsPassed(clip, seconds);
  const count = clip.durations.length;
  return loops ? wrapped(passed, count) : Math.min(Math.max(passed, 0), count - 1);
}
