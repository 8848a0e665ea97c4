// Places the frames of effects, as Kiln's render/sheets/ does, in the table that shaders/flipbook.vert reads.
import { bearingOf, nearestFacing, SOUTH } from "./compass.js";
import { frameAt } from "./effect.js";
import { add, clamp, distance, dot, radians, scaled, withHeight, wrapped } from "./vectors.js";

// The distance along the view from a body's axis to its front.
const BODY_DEPTH = 0.6;
// What hangs below the ground lies this far above it, which is just above any sheet there.
const FLOOR_CLEARANCE = 0.08;
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];
const NO_LOWEST_LEVEL = -1e9;

/**
 * @typedef {import("./effect.js").Effect} Effect
 * @typedef {import("./format.js").SheetData} SheetData
 * @typedef {import("./view.js").View} View
 * @typedef {NonNullable<ReturnType<typeof quadOf>>} Quad
 */

/**
 * Returns the point that an effect stands on, and its offset from there. Each snaps to whole texels by itself, so that
 * an effect does not shake against the sprite that it follows.
 * @param {Effect} effect
 */
function placeOf({ at, on, mountHeight }) {
  const point = withHeight(at, mountHeight);
  if (on) return { base: withHeight(on.at), offset: point };
  return { base: [point[0], point[1], Math.min(point[2], 0)], offset: [0, 0, Math.max(point[2], 0)] };
}

/**
 * Returns the row that shows, and its quarter turns anticlockwise.
 * @type {(sheet: SheetData, effect: Effect, view: View) => {row: number, turns: number}}
 */
function headingOf({ frames, facings }, { facing, on }, view) {
  const bearing = facing === null ? on && on.facing : bearingOf(facing);
  if (facings) return { row: nearestFacing(bearing === null ? SOUTH : bearing, facings.length), turns: 0 };
  if (bearing === null || frames.length !== 2) return { row: 0, turns: 0 };
  const [x, y] = view.projection.toScreen([Math.sin(radians(bearing)), -Math.cos(radians(bearing))]);
  const eighths = wrapped(Math.round(Math.atan2(-y, x) * 4 / Math.PI), 8);
  return { row: eighths % 2, turns: eighths >> 1 };
}

/**
 * Returns a trimmed frame's rectangle, from its anchor. A frame of an odd size turns about its anchor's middle.
 * @type {(sheet: SheetData, frame: import("./atlas.js").Frame, turns: number) => number[]}
 */
function turnedWindow({ size, anchor }, frame, turns) {
  let [x, y, width, height] = [frame.left - anchor[0], frame.top - anchor[1], frame.w, frame.h];
  for (let i = 0; i < turns; ++i) [x, y, width, height] = [y, size[0] % 2 - x - width, height, width];
  return [x, y, width, height];
}

/**
 * @param {SheetData} sheet
 * @param {Effect} effect
 * @param {View} view
 */
function quadOf(sheet, effect, view) {
  const number = frameAt(sheet, effect.time);
  if (number < 0 || !effect.visible) return null;
  const { row, turns } = headingOf(sheet, effect, view);
  const frame = effect.stage.atlas.frame(sheet.frames[row][number]);
  const { base, offset } = placeOf(effect);
  const anchor = add(view.anchorOf(base), view.projection.anchorOf(offset)).slice(0, 2);
  const scale = Math.max(Math.round(effect.scale), 1);
  const [x, y, width, height] = add(scaled(turnedWindow(sheet, frame, turns), scale), [...anchor, 0, 0]);
  if (!view.overlaps(x, y, width, height)) return null;
  const stands = sheet.plane === "billboard";
  // Heights say just where each pixel is.
  const nudge = sheet.heights ? 0 : sheet.nudge + (stands && effect.on ? BODY_DEPTH : 0);
  const position = add(add(base, offset), scaled(view.projection.toViewer, nudge));
  return { sheet, frame, turns, scale, anchor, window: [x, y, width, height], stands, position, floor: base[2] };
}

/**
 * Returns the numbers of the four lamps that are strongest about a quad, as toon shading takes only four.
 * @type {(quad: Quad, lamps: import("./lamps.js").Lamp[], view: View) => number[]}
 */
function strongestLamps({ sheet, scale, position }, lamps, view) {
  const reach = Math.max(...sheet.size) * scale / view.projection.texelsPerLevel / 2;
  const strengths = lamps.map((lamp) => {
    const nearest = position.map((middle, axis) => clamp(lamp.position[axis], middle - reach, middle + reach));
    return lamp.intensity * Math.max(1 - distance(nearest, lamp.position) / lamp.light.range, 0);
  });
  return [...[...lamps.keys()].sort((a, b) => strengths[b] - strengths[a]), -1, -1, -1, -1].slice(0, 4);
}

/** @type {(quad: Quad, lamps: import("./lamps.js").Lamp[], view: View) => number[]} */
function recordOf(quad, lamps, view) {
  const { isLevel, isSteep, texelsPerLevel } = view.projection;
  const { frame, turns, stands } = quad;
  const first = CORNERS[turns];
  const stepTo = (/** @type {number} */ corner) => add(CORNERS[(turns + corner) % 4], scaled(first, -1));
  const rise = stands && !isLevel && !isSteep ? 1 / texelsPerLevel : 0;
  const { heights } = quad.sheet;
  const lowest = (stands || heights) && !isLevel ? quad.floor + FLOOR_CLEARANCE / (stands ? 1 : 2) : NO_LOWEST_LEVEL;
  return [
    ...quad.window,
    ...quad.anchor, ...scaled(heights || [0, 0], quad.scale),
    frame.x + first[0] * (frame.w - 1), frame.y + first[1] * (frame.h - 1), frame.page, quad.scale,
    ...stepTo(1), ...stepTo(3),
    ...quad.position, quad.sheet.self_lit && quad.sheet.emissive > 0 ? -1 : quad.sheet.emissive,
    rise, lowest, Number(stands), Number(Boolean(heights)),
    ...strongestLamps(quad, lamps, view),
  ];
}

/**
 * Returns a record for each frame in view: first those on the ground, and then the upright ones from back to front.
 * @type {(effects: Iterable<Effect>, lamps: import("./lamps.js").Lamp[], view: View) => number[][]}
 */
export function effectRecords(effects, lamps, view) {
  const [east, south] = view.projection.toViewer;
  const nearness = (/** @type {Quad} */ quad) => dot(quad.position, quad.stands ? [east, south, 0] : [0, 0, 1]);
  return [...effects].flatMap((effect) => effect.sheets.flatMap((sheet) => quadOf(sheet, effect, view) || []))
    .sort((a, b) => Number(a.stands) - Number(b.stands) || nearness(a) - nearness(b))
    .map((quad) => recordOf(quad, lamps, view));
}
