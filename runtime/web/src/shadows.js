// Runs the passes of Kiln's shaders/shadow_*, each of which is one draw call for all the sprites.
import { Texture } from "./device.js";
import { add, boundsOf, clamp, matrixOf, scaled } from "./vectors.js";

// This is kMaxShadowedLamps, of shaders/shadow_lamp.vert.
const MAX_SHADOWED_LAMPS = 32;
// A map of the ground reaches at most this many texels past the view, however high the things in view are.
const FARTHEST = 1024;
// This is kContactCeiling, of shaders/scene.glsl. Nothing higher gets a contact shadow.
const CONTACT_CEILING = 0.9;
const CONTACT_BLUR_TILES = 0.14;
// A shadow ray starts a little way off its surface, so a map needs a margin of this many tiles.
const PROBE_MARGIN = 0.1;
const UP = [0, 0, 1];

/**
 * @typedef {import("./cels.js").Cels} Cels
 * @typedef {import("./device.js").Uniforms} Uniforms
 * @typedef {import("./lamps.js").Lamp} Lamp
 */

/**
 * Fits a map to the parallel rays that reach the view, and returns the matrices between it and view space.
 * @param {Texture} map
 * @param {import("./view.js").View} view
 * @param {number[]} levels The least and greatest level of what the rays may fall on.
 * @param {number[]} toSky The rays' direction.
 * @param {number} margin In texels.
 */
function frameMap(map, view, levels, toSky, margin) {
  const slant = scaled(toSky, 1 / toSky[2]);
  const rayThrough = (/** @type {number[]} */ point) => view.projection.toGround(add(point, scaled(slant, -point[2])));
  const corners = [0, view.size[0]]
    .flatMap((x) => [0, view.size[1]].flatMap((y) => levels.map((level) => [x, y, level])));
  const middle = view.projection.toGround(view.camera);
  const reach = view.size.map((side) => Math.min(side / 2 + FARTHEST, map.device.maxSide / 2 - margin - 1));
  const [low, high] = boundsOf(corners.map((corner) => rayThrough(view.toGame(corner))))
    .map((bound) => bound.map((value, i) => clamp(value, middle[i] - reach[i], middle[i] + reach[i])));
  const first = low.map((value) => Math.floor(value - margin));
  map.fit(high.map((value, i) => Math.ceil(value + margin) - first[i]));
  return {
    map_size: map.size,
    view_to_map: matrixOf((point) =>
      [...add(rayThrough(view.toGame(point)), scaled(first, -1)), view.toGame(point)[2]]),
    map_to_view: matrixOf(([x, y, z]) =>
      view.fromGame(add(view.projection.fromGround(add([x, y], first)), scaled(slant, z)))),
  };
}

/**
 * Lays the lamps' areas out on shelves, and returns each one's corner. A lamp that does not fit gets none.
 * @param {Lamp[]} lamps
 * @param {number} maxSide
 */
function shelve(lamps, maxSide) {
  /** @type {Map<Lamp, number[]>} */
  const corners = new Map();
  const size = [1, 1];
  let [x, y] = [0, 0];
  for (const lamp of lamps) {
    const [width, height] = [lamp.area[2] - lamp.area[0], lamp.area[3] - lamp.area[1]];
    if (x + width > maxSide) [x, y] = [0, size[1]];
    if (y + height > maxSide) break;
    corners.set(lamp, [x, y]);
    x += width;
    [size[0], size[1]] = [Math.max(size[0], x), Math.max(size[1], y + height)];
  }
  return { corners, size };
}

export class Shadows {
  /** @param {import("./device.js").Device} device */
  constructor(device) {
    this.device = device;
    this.sun = new Texture(device, "DEPTH_COMPONENT32F");
    this.contact = new Texture(device, "R8", "LINEAR");
    this.halfBlurred = new Texture(device, "R8", "LINEAR");
    this.lamps = new Texture(device, "DEPTH_COMPONENT16");
  }

  /**
   * Draws the shadows, and returns the values with which shaders/lighting.frag reads them.
   * @param {Cels} cels
   * @param {Uniforms} uniforms Those of the view, the cels and the G-buffer.
   * @param {number[]} toSun
   * @param {Lamp[]} lamps
   * @param {boolean} enabled
   * @returns {Uniforms}
   */
  draw(cels, uniforms, toSun, lamps, enabled) {
    const casters = { uniforms: { ...uniforms, first_caster: cels.groundCount }, quads: cels.count - cels.groundCount };
    const casts = enabled && casters.quads > 0;
    const offsets = casts ? this.drawLamps(casters, lamps.filter((lamp) => lamp.light.shadows)) : new Map();
    return {
      ...casts && { view_to_sun_map: this.drawSun(casters, cels, toSun) },
      ...casts && { view_to_contact_map: this.drawContact(casters, cels) },
      has_shadows: Number(casts),
      sun_shadows: this.sun,
      contact_shadows: this.contact,
      lamp_shadows: this.lamps,
      lamp_details: lamps.flatMap((lamp) =>
        [...offsets.get(lamp) || [0, 0], Number(offsets.has(lamp)), lamp.light.glow]),
    };
  }

  /** @type {(casters: {uniforms: Uniforms, quads: number}, cels: Cels, toSun: number[]) => number[]} */
  drawSun({ uniforms, quads }, { view, levels }, toSun) {
    const map = frameMap(this.sun, view, levels, toSun, PROBE_MARGIN * view.projection.scale / toSun[2]);
    this.device.draw(
      { shader: ["shadow_sky", "shadow_sky"], uniforms: { ...uniforms, ...map }, quads, depth: this.sun, clear: true });
    return map.view_to_map;
  }

  /** @type {(casters: {uniforms: Uniforms, quads: number}, cels: Cels) => number[]} */
  drawContact({ uniforms, quads }, { view, levels }) {
    const radius = Math.max(Math.floor(CONTACT_BLUR_TILES * view.projection.texelsPerLevel), 1);
    const low = view.projection.isLevel ? levels : levels.map((level) => Math.min(level, CONTACT_CEILING));
    const map = frameMap(this.contact, view, low, UP, 2 * radius);
    this.device.draw({ shader: ["shadow_sky", "shadow_sky", "CONTACT"], uniforms: { ...uniforms, ...map }, quads,
      colors: [this.contact], clear: true, blend: "max" });
    this.halfBlurred.resize(this.contact.size);
    const shader = ["screen", "shadow_blur"];
    this.device.draw({ shader, uniforms: { sharp: this.contact, axis: [1, 0], radius }, colors: [this.halfBlurred] });
    this.device.draw({ shader, uniforms: { sharp: this.halfBlurred, axis: [0, 1], radius }, colors: [this.contact] });
    return map.view_to_map;
  }

  /**
   * Returns, for each lamp that got a tile of the mask, the offset from a pixel to its texel there.
   * @type {(casters: {uniforms: Uniforms, quads: number}, wanted: Lamp[]) => Map<Lamp, number[]>}
   */
  drawLamps({ uniforms, quads }, wanted) {
    const { corners, size } = shelve(wanted.slice(0, MAX_SHADOWED_LAMPS), this.device.maxSide);
    const offsets = new Map([...corners].map(([lamp, [x, y]]) => [lamp, [x - lamp.area[0], y - lamp.area[1]]]));
    const lamps = [...offsets.keys()];
    const own = {
      lamp_count: lamps.length,
      lamp_places: lamps.flatMap((lamp) => [...lamp.place, lamp.light.size]),
      lamp_areas: lamps.flatMap((lamp) => lamp.area),
      lamp_tiles: [...offsets].flatMap(([lamp, offset]) => [...offset, lamp.light.range]),
      mask_size: this.lamps.fit(size).size,
    };
    this.device.draw({ shader: ["shadow_lamp", "shadow_lamp"], uniforms: { ...uniforms, ...own },
      quads: quads * lamps.length, depth: this.lamps, depthTest: "GREATER", clear: true });
    return offsets;
  }
}
