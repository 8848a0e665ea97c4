import { packedOf, toOklab } from "./color.js";
import { unknownName } from "./names.js";
import { idealRamp, tonesOf } from "./ramps.js";
import { Table } from "./table.js";

// A record is the colour that a tint has, the colour that it is given, and for pixel art its new ramp. A colour is
// packed, or else -1. shaders/cel.frag reads them.
const RAMP_ENTRIES = 10;
const UNCHANGED = new Array(2 + RAMP_ENTRIES).fill(-1);

/** @type {(tint: import("./format.js").TintData, color: number) => number[]} */
function recordOf({ color: own, ramp }, color) {
  const tones = ramp ? idealRamp(toOklab(color), tonesOf(Math.max(ramp.length - 2, 1))) : [-1];
  const padded = Array.from({ length: RAMP_ENTRIES }, (_, tone) => tones[Math.min(tone, tones.length - 1)]);
  return [packedOf(own), color, ...padded];
}

/**
 * Refuses a tint that neither the body nor any of its layers has, worn or not, and a wrong colour.
 * @param {import("./sprite.js").Sprite} sprite
 */
export function checkTints({ name, tint, stage }) {
  Object.values(tint).forEach(packedOf);
  const pieces = Object.entries(stage.atlas.sprites).filter(([each]) => each === name || each.startsWith(`${name}/`));
  const known = new Set(pieces.flatMap(([, piece]) => (piece.tints || []).map((each) => each.name)));
  const stranger = Object.keys(tint).find((each) => !known.has(each));
  if (stranger !== undefined) throw unknownName(name, "tint", stranger, [...known]);
}

/** Collects the tints of one frame's sprites. */
export class Tints {
  /** @param {import("./device.js").Device} device */
  constructor(device) {
    this.table = new Table(device);
    /** @type {Map<string, number[]>} The records of this frame and of the last, since most sprites keep theirs. */
    this.records = new Map();
    this.lastRecords = this.records;
    /** @type {Set<string>} The sprites and tints whose names are known to be good. */
    this.checked = new Set();
  }

  clear() {
    this.table.clear();
    [this.lastRecords, this.records] = [this.records, new Map()];
  }

  /**
   * Returns where the records for one piece of a sprite start, or -1 if it keeps its colours.
   * @type {(piece: import("./format.js").SpriteData, sprite: import("./sprite.js").Sprite) => number}
   */
  add({ tints = [] }, sprite) {
    const names = Object.keys(sprite.tint);
    if (names.length === 0) return -1;
    const key = `${sprite.name}\n${names}`;
    if (!this.checked.has(key)) checkTints(sprite);
    this.checked.add(key);
    const start = this.table.length;
    for (const tint of tints) this.table.append(this.recordFor(tint, sprite.tint[tint.name]));
    return tints.length > 0 ? start : -1;
  }

  /** Returns the colours of the ramps that pixel art was given. */
  rampColors() {
    return [...this.records.values()].flatMap((record) => record.slice(2)).filter((color) => color >= 0);
  }

  /**
   * @private
   * @type {(tint: import("./format.js").TintData, color?: import("./color.js").Color) => number[]}
   */
  recordFor(tint, color) {
    if (color === undefined) return UNCHANGED;
    const key = `${tint.color} ${tint.ramp ? tint.ramp.length : 0} ${color}`;
    const record = this.records.get(key) || this.lastRecords.get(key) || recordOf(tint, packedOf(color));
    this.records.set(key, record);
    return record;
  }
}
