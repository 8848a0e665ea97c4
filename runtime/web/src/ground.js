// Lays the tiles of ground that are in view, as Kiln's SceneAnimator does.
import { findClip, stepAt } from "./clips.js";
import { pickVariant } from "./variants.js";
import { add, boundsOf } from "./vectors.js";

/**
 * @typedef {object} GroundLayer
 * @property {string} sprite
 * @property {(x: number, y: number) => boolean} [covers] Whether a cell has this layer. By default, all do.
 * @property {string} [clip]
 * @property {number} [ragged] How much to round and roughen its edge, from 0 to 1.
 * @property {number} [z]
 */

/** @typedef {ReturnType<typeof tilingOf>} Tiling */

const ALL_NINE = (1 << 9) - 1;

/**
 * Returns a layer with its defaults, and the step of its clip.
 * @param {GroundLayer} layer
 * @param {import("./stage.js").Stage} stage
 */
function tilingOf({ sprite, covers, clip: clipName, ragged = 0, z = 0 }, stage) {
  const [data] = stage.wardrobe.figureOf(sprite).pieces;
  const clip = data.clips[findClip(data, sprite, clipName)];
  return { data, clip, step: stepAt(clip, stage.time, clip.loop), covers, ragged, z };
}

/**
 * Returns a bit for each of the nine cells about this one that has the layer. Only a ragged layer asks about all.
 * @type {(tiling: Tiling, x: number, y: number) => number}
 */
function neighboursIn({ covers, ragged }, x, y) {
  if (!covers) return ALL_NINE;
  if (ragged === 0) return covers(x, y) ? ALL_NINE : 0;
  let neighbours = 0;
  for (let bit = 0; bit < 9; ++bit) neighbours |= covers(x + bit % 3 - 1, y + Math.floor(bit / 3) - 1) ? 1 << bit : 0;
  return neighbours;
}

/**
 * Returns the least and greatest cell that could show. A level view sees ground without end, so it gets as much before
 * and behind the camera as to either side.
 * @type {(tilings: Tiling[], view: import("./view.js").View) => number[][]}
 */
function cellsInView(tilings, view) {
  const points = tilings.flatMap(({ data, z }) => {
    const margin = Math.max(...data.size);
    const [xs, ys] = view.size.map((side) => [-margin, side + margin]);
    if (!view.projection.isLevel) return xs.flatMap((x) => ys.map((y) => view.toGame([x, y, z])));
    const reach = xs[1] / view.projection.scale * Math.SQRT1_2;
    return [add(view.camera, [-reach, -reach, 0]), add(view.camera, [reach, reach, 0])];
  });
  const [low, high] = boundsOf(points);
  return [low.map(Math.floor), high.map(Math.ceil)];
}

/** @type {(tilings: Tiling[], x: number, y: number, cels: import("./cels.js").Cels) => void} */
function layCell(tilings, x, y, cels) {
  /** @type {{tiling: Tiling, neighbours: number}[]} */
  const stack = [];
  for (const tiling of tilings) {
    const neighbours = neighboursIn(tiling, x, y);
    // A tile that fills its cell replaces those that it lies on.
    const fills = neighbours === ALL_NINE && tiling.data.ground;
    while (fills && stack.length > 0 && stack[stack.length - 1].tiling.z === tiling.z) stack.pop();
    if (neighbours !== 0) stack.push({ tiling, neighbours });
  }
  for (const { tiling: { data, clip, step, ragged, z }, neighbours } of stack) {
    const view = data.variants ? pickVariant(data, x, y) : clip.frames.length >> 1;
    cels.addTile(data, clip.frames[view][step], [x, y, z], neighbours === ALL_NINE ? 0 : ragged, neighbours);
  }
}

/** @type {(stage: import("./stage.js").Stage, cels: import("./cels.js").Cels) => void} */
export function layGround(stage, cels) {
  if (stage.ground.length === 0) return;
  const { view } = cels;
  const tilings = stage.ground.map((layer) => tilingOf(typeof layer === "string" ? { sprite: layer } : layer, stage));
  const { scale } = view.projection;
  const margin = Math.max(...tilings.map(({ data, z }) => Math.max(...data.size) + Math.abs(z) * scale));
  const [low, high] = cellsInView(tilings, view);
  for (let y = low[1]; y <= high[1]; ++y) {
    for (let x = low[0]; x <= high[0]; ++x) {
      const [across, down] = view.fromGame([x, y]);
      if (view.overlaps(across, down, 0, 0, margin)) layCell(tilings, x, y, cels);
    }
  }
}
