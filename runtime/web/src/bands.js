// The tables that shaders/bands.glsl reads, as Kiln's render/scene/banding.cc makes them.
import { decodeSrgb, encodeSrgb, LUMINANCE, toOklab } from "./color.js";
import { Texture } from "./device.js";
import { fitRamp, idealRamp, STEP_LIGHTNESS, swatchOf, tonesOf } from "./ramps.js";
import { distance, dot, mix, scaled } from "./vectors.js";

export const MAX_COLORS = 256;
// These three are as in shaders/bands.glsl.
const MAX_TINTS = 8;
const INDEX_LEVELS = 64;
const SLICES = 8;
const INDEX_SIDE = INDEX_LEVELS * SLICES;
// A ramp takes on this much of its light's colour.
const TINT_SHARE = 0.55;
// Lights whose colours are this near share their ramps.
const SAME_TINT = 0.3;
// Ramps are slow to fit, so they are kept until their light's colour has drifted this far.
const TINT_DRIFT = 0.05;
const KEPT_TINTS = 256;

/** @typedef {import("./ramps.js").Swatch} Swatch */

/**
 * Returns the distinct colours of some lights, each with a luminance of 1.
 * @param {number[][]} lights
 */
function tintsOf(lights) {
  /** @type {number[][]} */
  const tints = [];
  for (const light of lights) {
    const luminance = dot(light, LUMINANCE);
    const tint = luminance > 0 ? scaled(light, 1 / luminance) : [1, 1, 1];
    if (tints.length < MAX_TINTS && tints.every((other) => distance(other, tint) >= SAME_TINT)) tints.push(tint);
  }
  return tints;
}

/** @type {(palette: Swatch[], lab: number[]) => number} */
function nearestIndex(palette, [lightness, a, b]) {
  let [nearest, least] = [0, Infinity];
  for (let i = 0; i < palette.length; ++i) {
    const squared = (palette[i].lightness - lightness) ** 2 + (palette[i].a - a) ** 2 + (palette[i].b - b) ** 2;
    if (squared < least) [nearest, least] = [i, squared];
  }
  return nearest;
}

/** @param {Swatch[]} palette */
function indexTable(palette) {
  const table = new Uint8Array(INDEX_SIDE * INDEX_SIDE);
  const placeOf = (/** @type {number} */ color) => {
    const [red, green, blue] = [color >> 2 & 63, color >> 10 & 63, color >> 18 & 63];
    return red + blue % SLICES * INDEX_LEVELS + (green + Math.floor(blue / SLICES) * INDEX_LEVELS) * INDEX_SIDE;
  };
  for (let cell = 0; cell < table.length; ++cell) {
    const middle = ((cell & 63) << 2 | (cell >> 6 & 63) << 10 | cell >> 12 << 18) + 0x020202;
    table[placeOf(middle)] = nearestIndex(palette, toOklab(middle));
  }
  palette.forEach(({ color }, index) => table.set([index], placeOf(color)));
  return table;
}

/** @type {(own: Swatch, tint: number[], tones: import("./ramps.js").Tones, palette: Swatch[]) => number[]} */
function rampOf(own, tint, tones, palette) {
  const light = mix([1, 1, 1], tint, TINT_SHARE);
  const base = toOklab(encodeSrgb(decodeSrgb(own.color).map((channel, i) => channel * light[i])));
  // A colour that is already as dark as a line must not be lightened by shade.
  return fitRamp(idealRamp(base, tones), tones, palette).slice(0, tones.lightest + 1).map((found, tone) =>
    tone <= tones.base && found.lightness > own.lightness + STEP_LIGHTNESS / 2 ? own.color : found.color);
}

/** Keeps the tables up to date, and redoes only what a change needs. */
export class BandTables {
  /** @param {import("./device.js").Device} device */
  constructor(device) {
    this.indices = new Texture(device, "R8");
    this.ramps = new Texture(device, "RGBA8");
    /** @type {Swatch[]} */
    this.palette = [];
    this.tones = tonesOf(0);
    /** @type {{tint: number[], ramps: number[][]}[]} For each light that was seen, a ramp for each colour. */
    this.fitted = [];
    /** @type {typeof this.fitted} Those that the texture holds. */
    this.shown = [];
  }

  /**
   * Returns the values for shaders/bands.glsl.
   * @param {number[]} colors The palette's packed colours.
   * @param {number} bands
   * @param {number[][]} lights The colours of the sky and then of the lamps.
   */
  update(colors, bands, lights) {
    const isNewPalette = String(colors) !== String(this.palette.map((swatch) => swatch.color));
    if (isNewPalette) this.setPalette(colors);
    if (isNewPalette || bands !== this.tones.lightest) [this.tones, this.fitted] = [tonesOf(bands), []];
    const wanted = tintsOf(lights).map((tint) => this.fittedTo(tint));
    if (wanted.length !== this.shown.length || wanted.some((each, i) => each !== this.shown[i])) this.show(wanted);
    return {
      palette_indices: this.indices,
      palette_ramps: this.ramps,
      tints: wanted.flatMap(({ tint }) => [...tint, 0]),
      tint_count: wanted.length,
      base_tone: this.tones.base,
      lightest_tone: this.tones.lightest,
      tones_per_step: this.tones.perStep,
    };
  }

  /** @param {number[]} colors */
  setPalette(colors) {
    this.palette = colors.map(swatchOf);
    this.indices.resize([INDEX_SIDE, INDEX_SIDE]);
    this.indices.write(this.indices.size, indexTable(this.palette));
  }

  /** @param {number[]} tint */
  fittedTo(tint) {
    const known = this.fitted.find((each) => distance(each.tint, tint) < TINT_DRIFT);
    if (known) return known;
    const fitted = { tint, ramps: this.palette.map((own) => rampOf(own, tint, this.tones, this.palette)) };
    this.fitted = [...this.fitted.slice(1 - KEPT_TINTS), fitted];
    return fitted;
  }

  /** @param {{tint: number[], ramps: number[][]}[]} wanted */
  show(wanted) {
    const rows = this.palette.map(({ color }, row) => [color, ...wanted.flatMap(({ ramps }) => ramps[row])]);
    this.ramps.resize([rows[0].length, rows.length]);
    this.ramps.write(this.ramps.size, new Uint8Array(new Uint32Array(rows.flat()).buffer));
    this.shown = wanted;
  }
}
