// Ramps of tones for pixel art. This follows Kiln's render/pixel/ramps.cc, which explains the numbers.
import { fromOklab, toOklab } from "./color.js";
import { add, clamp, radians, smoothstep, wrapped } from "./vectors.js";

/** The difference of lightness that a step of shade makes, in Oklab. */
export const STEP_LIGHTNESS = 0.12;
const COOL_HUE = 290;
const WARM_HUE = 100;
const OLIVE_HUE = 100;
const STEEL_LIFT = [0.035, -0.002, -0.014];

/** @typedef {ReturnType<typeof tonesOf>} Tones */

/**
 * Numbers a ramp's tones from dark to light. Its line is 0, and its bands start at 1.
 * @param {number} bands
 */
export function tonesOf(bands) {
  return { base: (bands >> 1) + 1, lightest: bands, glint: bands + 1, perStep: Math.max(bands / 4, 1) };
}

/** @type {(lab: number[]) => number} */
const hueOf = (lab) => wrapped(Math.atan2(lab[2], lab[1]) * 180 / Math.PI, 360);
/** @type {(lab: number[]) => number} */
const chromaOf = (lab) => Math.hypot(lab[1], lab[2]);
/** @type {(hue: number, chroma: number) => number[]} */
const towards = (hue, chroma) => [chroma * Math.cos(radians(hue)), chroma * Math.sin(radians(hue))];

/**
 * Returns a colour `steps` lighter or darker than the base, with the given lightness. Shade cools, and light warms.
 * @type {(base: number[], steps: number, lightness: number) => number}
 */
function shifted(base, steps, lightness) {
  const target = steps < 0 ? COOL_HUE : WARM_HUE;
  const way = wrapped(target - hueOf(base) + 180, 360) - 180;
  const turn = Math.sign(way) * Math.min(Math.abs(way), 9 * Math.abs(steps));
  const kept = steps < 0 ? (lightness / base[0]) ** 0.45 : 1 - 0.12 * steps;
  const greyness = Math.max(1 - chromaOf(base) / 0.07, 0.25);
  const cast = towards(target, greyness * steps * (steps < 0 ? -0.021 : 0.012));
  return fromOklab([lightness, ...add(towards(hueOf(base) + turn, kept * chromaOf(base)), cast)]);
}

/**
 * Returns the packed colours of the ramp that an Oklab colour would have, if any colour were allowed.
 * @type {(color: number[], tones: Tones) => number[]}
 */
export function idealRamp(color, tones) {
  const isLikeSteel = chromaOf(color) < 0.03 && color[0] > 0.45 && color[0] < 0.8;
  const base = add([clamp(color[0], 0.3, 0.92), color[1], color[2]], isLikeSteel ? STEEL_LIFT : [0, 0, 0]);
  const line = 0.13 + 0.17 * base[0];
  const down = Math.min(1.1 * STEP_LIGHTNESS, (base[0] - line) * tones.perStep / tones.base);
  const up = Math.min(STEP_LIGHTNESS, 0.6 * (1 - base[0]));
  const ramp = [shifted(base, -3, line)];
  for (let tone = 1; tone <= tones.lightest; ++tone) {
    const steps = (tone - tones.base) / tones.perStep;
    ramp.push(shifted(base, steps, base[0] + steps * (steps < 0 ? down : up)));
  }
  return [...ramp, isLikeSteel ? shifted(base, 2.4, base[0] + 0.85 * (1 - base[0])) : ramp[tones.lightest]];
}

/** @typedef {ReturnType<typeof swatchOf>} Swatch */

/**
 * Measures what fitRamp needs to know of a packed colour.
 * @param {number} color
 */
export function swatchOf(color) {
  const lab = toOklab(color);
  const chroma = chromaOf(lab);
  const isOlive = 1 - smoothstep(18, 32, Math.abs(hueOf(lab) - OLIVE_HUE));
  const muddiness = isOlive * smoothstep(0.02, 0.04, chroma) * (1 - smoothstep(0.68, 0.78, lab[0]));
  const vividness = smoothstep(0.02, 0.055, chroma);
  return { color, lightness: lab[0], a: lab[1], b: lab[2], chroma, muddiness, vividness };
}

/**
 * Returns how wrong `found` looks in place of `wanted`. A wrong lightness is forgiven soonest.
 * @type {(wanted: Swatch, found: Swatch) => number}
 */
function mismatch(wanted, found) {
  const chroma = found.chroma - wanted.chroma;
  const hueSquared = (found.a - wanted.a) ** 2 + (found.b - wanted.b) ** 2 - chroma ** 2;
  const turn = hueSquared / Math.max(wanted.chroma * found.chroma, 1e-4) * wanted.vividness * found.vividness;
  return (found.lightness - wanted.lightness) ** 2 + 5 * chroma ** 2 + 4 * hueSquared + 0.02 * turn +
    0.02 * Math.max(found.muddiness - wanted.muddiness, 0) + 0.012 * (wanted.vividness - found.vividness) ** 2;
}

/** @type {(wanted: Swatch, found: Swatch, tone: number, tones: Tones) => number} */
function toneCost(wanted, found, tone, tones) {
  const fromBase = Math.abs(tone - tones.base);
  const importance = fromBase === 0 ? 3 : fromBase === 1 ? 1.5 : tone === tones.glint ? 0.3 : 0.7;
  const paleLine = tone === 0 ? Math.max(found.lightness - wanted.lightness, 0) : 0;
  return importance * mismatch(wanted, found) + 4 * paleLine ** 2;
}

/**
 * Returns how wrong it looks to reach `tone` by a step between these two colours.
 * @type {(wanted: Swatch[], tone: number, from: Swatch, to: Swatch) => number}
 */
function stepCost(wanted, tone, from, to) {
  const darker = wanted[tone - 1];
  const lighter = wanted[tone];
  const rise = to.lightness - from.lightness;
  const wantedRise = lighter.lightness - darker.lightness;
  const drift = (to.a - from.a - lighter.a + darker.a) ** 2 + (to.b - from.b - lighter.b + darker.b) ** 2;
  const flatOrBackwards = wantedRise <= 0 || rise > 0 ? 0 : rise === 0 ? 0.035 : 1;
  const unseenLine = tone === 1 && rise < 0.03 ? 0.03 : 0;
  return (rise - wantedRise) ** 2 + 2.25 * drift + flatOrBackwards + unseenLine;
}

/** @typedef {{cost: number, swatch: Swatch, before: Path | null}} Path */

/**
 * Returns the cheapest way on to a swatch. The paths are sorted by cost, so the search can stop early.
 * @type {(paths: Path[], wanted: Swatch[], tone: number, swatch: Swatch) => Path}
 */
function cheapestPath(paths, wanted, tone, swatch) {
  /** @type {Path} */
  const best = { cost: tone > 0 ? Infinity : 0, swatch, before: null };
  for (let i = 0; i < paths.length && paths[i].cost < best.cost; ++i) {
    const cost = paths[i].cost + stepCost(wanted, tone, paths[i].swatch, swatch);
    if (cost < best.cost) [best.cost, best.before] = [cost, paths[i]];
  }
  return best;
}

/**
 * Returns the colours of the palette that come nearest to a ramp as a whole, by Viterbi's algorithm.
 * @type {(ideal: number[], tones: Tones, palette: Swatch[]) => Swatch[]}
 */
export function fitRamp(ideal, tones, palette) {
  const wanted = ideal.map(swatchOf);
  /** @type {Path[]} */
  let paths = [];
  for (let tone = 0; tone < wanted.length; ++tone) {
    paths = palette.map((swatch) => cheapestPath(paths, wanted, tone, swatch));
    for (const path of paths) path.cost += toneCost(wanted[tone], path.swatch, tone, tones);
    paths.sort((a, b) => a.cost - b.cost);
  }
  const ramp = [];
  for (let path = /** @type {Path | null} */ (paths[0]); path; path = path.before) ramp.unshift(path.swatch);
  return ramp;
}
