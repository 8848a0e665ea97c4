import { BandTables, MAX_COLORS } from "./bands.js";
import { Cels } from "./cels.js";
import { linearOf, packedOf } from "./color.js";
import { Device, Texture } from "./device.js";
import { effectRecords } from "./effect_quads.js";
import { layGround } from "./ground.js";
import { lampsInView, lampUniforms } from "./lamps.js";
import { Pages } from "./pages.js";
import { colorsOfPixelArt } from "./palette.js";
import { Shadows } from "./shadows.js";
import { skyAt } from "./sky.js";
import { Table } from "./table.js";
import { Tints } from "./tints.js";

// With this gain, a toon light's bands straddle a lamp's smooth falloff.
const TOON_GAIN = 0.65;
const MOST_BANDS = 8;

/**
 * @typedef {import("./device.js").Uniforms} Uniforms
 * @typedef {import("./lamps.js").Lamp} Lamp
 * @typedef {import("./sky.js").Sky} Sky
 * @typedef {import("./view.js").View} View
 */

/** Draws a stage: its G-buffer, its shadows, their lighting, its effects, and then the tone map. */
export class Renderer {
  /** @param {import("./stage.js").Stage} stage */
  constructor(stage) {
    const device = new Device(stage.gl);
    this.stage = stage;
    this.device = device;
    this.pages = new Pages(device, stage.atlas, stage.projection);
    this.cels = new Table(device);
    this.quads = new Table(device);
    this.tints = new Tints(device);
    this.shadows = new Shadows(device);
    this.bands = new BandTables(device);
    this.surfaces = new Texture(device, "RGBA32UI");
    this.geometries = new Texture(device, "RGBA32UI");
    this.depths = new Texture(device, "DEPTH_COMPONENT32F");
    this.picture = new Texture(device, "RGBA16F");
    /** @type {Set<number> | null} The colours of the pixel art, with those of each ramp that a tint has given it. */
    this.artColors = null;
  }

  /**
   * Returns the number of draw calls.
   * @param {View} view
   */
  draw(view) {
    const { stage, device } = this;
    device.reset();
    for (const target of [this.surfaces, this.geometries, this.depths, this.picture]) target.resize(view.size);
    const sky = skyAt(stage.hour, stage.sun, stage.skylight);
    const lamps = lampsInView(stage.lights, view, stage.time);
    const cels = this.gatherCels(view, sky, lamps);
    const uniforms = { ...this.drawCels(cels), ...sky, ...this.bandUniforms(sky) };
    const shadows = this.shadows.draw(cels, uniforms, sky.to_sun, lamps, stage.shadows);
    const features = stage.bands ? ["BANDED"] : [];
    this.drawLighting({ ...uniforms, ...shadows, ...lampUniforms(lamps) }, features);
    this.drawEffects(view, uniforms, lamps);
    device.draw({ shader: ["screen", "finish", ...features], uniforms: { ...uniforms, picture: this.picture } });
    return device.drawCalls;
  }

  /**
   * Lists what is in view, and what could cast a shadow into it.
   * @type {(view: View, sky: Sky, lamps: Lamp[]) => Cels}
   */
  gatherCels(view, sky, lamps) {
    const cels = new Cels(view, this.pages, this.cels);
    const lampReach = Math.max(0, ...lamps.flatMap((lamp) => view.reachOf(lamp.light.range)));
    const sunReach = Math.max(...view.reachOf(1 / sky.to_sun[2]));
    const shadowLength = (/** @type {number} */ top) => Math.max(lampReach, top * sunReach);
    this.tints.clear();
    layGround(this.stage, cels);
    for (const sprite of this.stage.sprites) {
      if (sprite.visible) cels.addSprite(sprite, this.tints, shadowLength);
    }
    return cels;
  }

  /**
   * Fills the G-buffer, and returns the values that the later passes share.
   * @type {(cels: Cels) => Uniforms}
   */
  drawCels({ view, levels, count, table }) {
    const { surfaces, geometries, pages } = this;
    const uniforms = { ...view.uniforms(levels), cels: table.upload(), pages: pages.surfaces, solids: pages.solids };
    this.device.draw({ shader: ["cel", "cel"], uniforms: { ...uniforms, tint_table: this.tints.table.upload() },
      quads: count, colors: [surfaces, geometries], depth: this.depths, clear: true });
    return { ...uniforms, surfaces, geometries };
  }

  /** @type {(uniforms: Uniforms, features: string[]) => void} */
  drawLighting(uniforms, features) {
    const { outline, spill, background } = this.stage;
    const own = { outline, spill, background: background ? [...linearOf(background), 1] : [0, 0, 0, 0] };
    this.device.draw(
      { shader: ["screen", "lighting", ...features], uniforms: { ...uniforms, ...own }, colors: [this.picture] });
  }

  /** @type {(view: View, uniforms: Uniforms, lamps: Lamp[]) => void} */
  drawEffects(view, uniforms, lamps) {
    const records = effectRecords(this.stage.effects, lamps, view);
    if (records.length === 0) return;
    this.quads.clear();
    for (const record of records) this.quads.append(record);
    const own = { ...lampUniforms(lamps, TOON_GAIN), quads: this.quads.upload() };
    this.device.draw({ shader: ["flipbook", "flipbook"], uniforms: { ...uniforms, ...own }, quads: records.length,
      colors: [this.picture], depth: this.depths, keepsDepth: true, blend: "over" });
  }

  /** @type {(sky: Sky) => Uniforms} */
  bandUniforms(sky) {
    const { bands, palette, lights } = this.stage;
    if (!bands) return { palette_indices: this.bands.indices, palette_ramps: this.bands.ramps };
    if (!Number.isInteger(bands) || bands < 0 || bands > MOST_BANDS)
      throw new Error(`bands must be a whole number from 0 to ${MOST_BANDS}, and is ${bands}`);
    const colors = palette ? palette.map(packedOf) : this.paletteOfArt();
    if (colors.length === 0)
      throw new Error("bands need a palette; bake the sprites with --style pixel, or give the stage a palette");
    if (colors.length > MAX_COLORS) throw new Error(`a palette has at most ${MAX_COLORS} colours`);
    return this.bands.update(colors, bands, [sky.daylight, ...[...lights].map((light) => linearOf(light.color))]);
  }

  paletteOfArt() {
    const colors = this.artColors || new Set(colorsOfPixelArt(this.pages));
    this.artColors = colors;
    for (const color of this.tints.rampColors()) {
      if (colors.size < MAX_COLORS) colors.add(color);
    }
    return [...colors].slice(0, MAX_COLORS);
  }
}
