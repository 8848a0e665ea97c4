import { findClip, stepAt, stepsPassed } from "./clips.js";
import { bearingOf, nearestFacing, SOUTH } from "./compass.js";
import { assignOptions, unknownName } from "./names.js";
import { checkTints } from "./tints.js";
import { pickVariant } from "./variants.js";
import { add, withHeight, wrapped } from "./vectors.js";

/**
 * @typedef {Partial<Pick<Sprite, "at" | "clip" | "speed" | "time" | "tint" | "variant" | "bare" | "shadow" | "emits" |
 *   "visible" | "onEvent" | "onEnd">> & {facing?: import("./compass.js").Facing, wear?: string | string[]}}
 *   SpriteOptions
 */

const OPTIONS = ["at", "facing", "clip", "speed", "time", "wear", "tint", "variant", "bare", "shadow", "emits",
  "visible", "onEvent", "onEnd"];

/** A baked sprite on a stage. Stage.add makes one, and its properties may be changed at any time. */
export class Sprite {
  /**
   * @param {import("./stage.js").Stage} stage
   * @param {string} name
   * @param {SpriteOptions} options
   */
  constructor(stage, name, options) {
    /** @readonly */
    this.stage = stage;
    /** @readonly */
    this.name = name;
    /** @readonly */
    this.data = stage.atlas.sprite(name);
    /** Where its origin is, in tiles: x east, y south and z up. */
    this.at = [0, 0, 0];
    /** @private */
    this.bearing = SOUTH;
    /** @private @type {string[]} */
    this.worn = [];
    /** @type {Record<string, import("./color.js").Color>} A colour for each tint that is to change. */
    this.tint = {};
    const [x, y] = options.at || this.at;
    /** The default depends on where it is first placed, to a sixteenth of a tile. */
    this.variant = this.data.variants ? pickVariant(this.data, sixteenths(x), sixteenths(y)) : 0;
    /** Whether its bare twin is drawn, if it has one. */
    this.bare = false;
    this.shadow = true;
    /** Whether its emission shows. */
    this.emits = true;
    this.visible = true;
    /** The rate at which its clip plays. At 0 it is paused. */
    this.speed = 1;
    /** @type {number} How many seconds into the clip it is. */
    this.time = 0;
    /** @type {((name: string) => void) | null} This is called as the step of each of the clip's events begins. */
    this.onEvent = null;
    /** @type {(() => void) | null} This is called when a clip that does not loop is over. */
    this.onEnd = null;
    /** The clip that is playing, and the last of its steps whose events were announced. */
    this.playing = { index: 0, loops: this.data.clips[0].loop, announced: -1 };
    assignOptions(this, options, "a sprite", OPTIONS);
    // A clip starts at 0, whichever option came first.
    this.time = options.time || 0;
    this.playing.announced = Math.max(stepsPassed(this.data.clips[this.playing.index], this.time) - 1, -1);
    stage.wardrobe.figureOf(name, this.wear, this.bare);
    if (options.tint) checkTints(this);
  }

  /** @returns {number} Degrees clockwise from north. The nearest baked facing is drawn. */
  get facing() {
    return this.bearing;
  }

  /** @param {import("./compass.js").Facing} value */
  set facing(value) {
    this.bearing = bearingOf(value);
  }

  /** @returns {string[]} The names of outfits, layers and a skin. */
  get wear() {
    return this.worn;
  }

  /** @param {string | string[]} names */
  set wear(names) {
    this.stage.wardrobe.figureOf(this.name, [names].flat());
    this.worn = [names].flat();
  }

  /** The name of its clip. Setting the name of the clip that is playing does not restart it. */
  get clip() {
    return this.data.clips[this.playing.index].name;
  }

  set clip(name) {
    if (findClip(this.data, this.name, name) !== this.playing.index) this.play(name);
  }

  /** The step of the clip that shows, counted from 0. */
  get step() {
    return stepAt(this.data.clips[this.playing.index], this.time, this.playing.loops);
  }

  /** The number of the facing or variant that shows. */
  get view() {
    const count = this.data.clips[0].frames.length;
    return this.data.variants ? wrapped(Math.round(this.variant), count) : nearestFacing(this.facing, count);
  }

  /**
   * Plays a clip from its start.
   * @param {string} name
   * @param {{loop?: boolean}} options The default is to loop if the clip was baked as a loop.
   */
  play(name, { loop } = {}) {
    const index = findClip(this.data, this.name, name);
    this.playing = { index, loops: loop === undefined ? this.data.clips[index].loop : loop, announced: -1 };
    this.time = 0;
  }

  /**
   * Returns where a node that was baked with `--socket` is now, in the game.
   * @param {string} name
   */
  socket(name) {
    /** @type {Record<string, number[][]>} */
    const sockets = {};
    for (const piece of this.stage.wardrobe.figureOf(this.name, this.wear).pieces) {
      const { markers } = piece.clips[this.playing.index];
      if (markers) Object.assign(sockets, markers[this.step].sockets);
    }
    if (!sockets[name]) throw unknownName(this.name, "socket", name, Object.keys(sockets));
    return add(withHeight(this.at), sockets[name][this.view]);
  }

  remove() {
    this.stage.sprites.delete(this);
  }

  /**
   * Moves the clip on, and announces each event that it passes. Stage.update calls this.
   * @param {number} seconds
   */
  advance(seconds) {
    const playing = this.playing;
    const clip = this.data.clips[playing.index];
    const count = clip.durations.length;
    this.time += seconds * this.speed;
    const reached = Math.min(stepsPassed(clip, this.time), playing.loops ? Infinity : count);
    // After a long pause, one lap's events are enough. After a rewind, the steps ahead are announced again.
    playing.announced = Math.min(Math.max(playing.announced, reached - count - Number(!playing.loops)), reached);
    // A handler may play another clip or remove the sprite, which ends this clip's announcements.
    while (playing.announced < reached && playing === this.playing && this.stage.sprites.has(this)) {
      const step = ++playing.announced;
      if (playing.loops || step < count) this.announce(clip, wrapped(step, count));
      else if (this.onEnd) this.onEnd();
    }
  }

  /**
   * @private
   * @param {import("./format.js").ClipData} clip
   * @param {number} step
   */
  announce({ events = [] }, step) {
    for (const event of events) {
      if (event.step === step && this.onEvent) this.onEvent(event.name);
    }
  }
}

/**
 * Rounds halves away from zero, as Kiln does.
 * @param {number} tiles
 */
function sixteenths(tiles) {
  return Math.sign(tiles) * Math.round(Math.abs(tiles) * 16);
}
