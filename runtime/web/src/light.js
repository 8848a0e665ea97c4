import { packedOf } from "./color.js";
import { assignOptions } from "./names.js";
import { shareOfPlace } from "./variants.js";
import { smoothstep } from "./vectors.js";

/**
 * @typedef {Partial<Pick<Light, "at" | "color" | "intensity" | "range" | "flicker" | "glow" | "shadows" | "size" |
 *   "visible">>} LightOptions
 */

const OPTIONS = ["at", "color", "intensity", "range", "flicker", "glow", "shadows", "size", "visible"];

/**
 * Returns smooth noise from -1 to 1, which passes a new value `rate` times a second.
 * @type {(seconds: number, rate: number, seed: number) => number}
 */
function flickerNoise(seconds, rate, seed) {
  const beat = Math.floor(seconds * rate);
  const [from, to] = [shareOfPlace(beat, seed, rate), shareOfPlace(beat + 1, seed, rate)];
  return 2 * (from + (to - from) * smoothstep(0, 1, seconds * rate - beat)) - 1;
}

/** A point light on a stage. Stage.addLight makes one, and its properties may be changed at any time. */
export class Light {
  /**
   * @param {import("./stage.js").Stage} stage
   * @param {number} seed Lights with different seeds flicker differently.
   * @param {LightOptions} options
   */
  constructor(stage, seed, options) {
    /** @readonly */
    this.stage = stage;
    this.seed = seed;
    /** Its z is 1 unless given. */
    this.at = [0, 0, 1];
    /** @type {import("./color.js").Color} */
    this.color = [1, 0.5, 0.18];
    this.intensity = 3;
    /** The distance, in tiles, at which it has faded to nothing. */
    this.range = 6;
    /** The fraction by which the intensity varies. */
    this.flicker = 0;
    /** The strength of its halo. */
    this.glow = 0;
    this.shadows = true;
    /** What is within this many tiles casts no shadow from it, so that a lantern does not hide its own light. */
    this.size = 0.3;
    this.visible = true;
    assignOptions(this, options, "a light", OPTIONS);
    // A wrong colour is refused here, and not when it is drawn.
    packedOf(this.color);
  }

  /** @param {number} seconds */
  intensityAt(seconds) {
    const wander = 0.65 * flickerNoise(seconds, 6, this.seed) + 0.35 * flickerNoise(seconds, 13, this.seed);
    return this.intensity * (1 + this.flicker * wander);
  }

  remove() {
    this.stage.lights.delete(this);
  }
}
