import { assignOptions } from "./names.js";

/**
 * @typedef {Partial<Pick<Effect, "at" | "facing" | "on" | "scale" | "speed" | "time" | "visible" | "onEnd">>}
 *   EffectOptions
 */

const MOUNT_HEIGHTS = { feet: 0, ground: 0, hand: 1.1, body: 1.2, head: 2 };
const OPTIONS = ["at", "facing", "on", "scale", "speed", "time", "visible", "onEnd"];

/**
 * Returns the number of the frame that a sheet shows at a time, or -1 if it shows none.
 * @type {(sheet: import("./format.js").SheetData, seconds: number) => number}
 */
export function frameAt({ fps, loop, frames }, seconds) {
  // A time that falls on the start of a frame must show that frame.
  const passed = Math.floor(seconds * fps + 1e-6);
  return passed < 0 || (!loop && passed >= frames[0].length) ? -1 : passed % frames[0].length;
}

/** A flipbook sheet that is playing. Stage.spawn makes one, and its properties may be changed at any time. */
export class Effect {
  /**
   * @param {import("./stage.js").Stage} stage
   * @param {string} name
   * @param {EffectOptions} options
   */
  constructor(stage, name, options) {
    const names = new Set([name]);
    for (const each of names) {
      const { with: companions = [], projection } = stage.atlas.sheet(each);
      if (projection) stage.projection.requireMatch(each, projection);
      companions.forEach((companion) => names.add(companion));
    }
    /** @readonly */
    this.stage = stage;
    /** @readonly */
    this.name = name;
    /** @readonly The sheet, and those that are spawned with it. */
    this.sheets = [...names].map((each) => stage.atlas.sheet(each));
    /** Where it plays. With no z, it is at the height of its mount. */
    this.at = [0, 0];
    /** @type {import("./sprite.js").Sprite | null} A sprite that it follows. `at` is then an offset from that. */
    this.on = null;
    /** @type {import("./compass.js").Facing | null} The default is its sprite's, or else it is not turned. */
    this.facing = null;
    /** A whole number. */
    this.scale = 1;
    this.visible = true;
    this.speed = 1;
    /** The seconds since it was spawned. Below 0, it has yet to show. */
    this.time = 0;
    /** @type {(() => void) | null} This is called when it is over, unless it was removed first. */
    this.onEnd = null;
    assignOptions(this, options, "an effect", OPTIONS);
  }

  /** The height, in tiles, at which its sheet is meant to play. */
  get mountHeight() {
    return MOUNT_HEIGHTS[this.sheets[0].mount || "ground"] * this.scale;
  }

  remove() {
    this.stage.effects.delete(this);
  }

  /**
   * Stage.update calls this.
   * @param {number} seconds
   */
  advance(seconds) {
    this.time += seconds * this.speed;
    if (this.time < 0 || this.sheets.some((sheet) => frameAt(sheet, this.time) >= 0)) return;
    this.remove();
    if (this.onEnd) this.onEnd();
  }
}
