import { Texture } from "./device.js";

/**
 * What is known of a frame before it is placed. Its samples of 0 and 65535 stand for the levels `low` and `low` +
 * `range`. Its `levels` and `rows` bound its solids, as in shaders/cel.glsl.
 * @typedef {{frame: import("./atlas.js").Frame, low: number, range: number, levels: number[], rows: number[]}} Cel
 */

const RGB = 0xFFFFFF;
const LAST_SAMPLE = 65535;

/** @param {number} texel Its red is the high byte, and its green the low one. */
const sampleOf = (texel) => (texel & 255) << 8 | texel >> 8 & 255;

/**
 * Packs a page's maps so that one fetch gets them all. A texel is the albedo with its alpha, and then the normal, the
 * material and the emission. The fourth bytes of those three are the red, green and blue of the tint's mask.
 * @param {(map: string) => Uint32Array} read
 */
function surfacesOf(read) {
  const [albedo, normal, material, emissive, tint] = ["albedo", "normal", "material", "emissive", "tint"].map(read);
  const surfaces = new Uint32Array(4 * albedo.length);
  for (let i = 0; i < albedo.length; ++i) {
    surfaces[4 * i] = albedo[i];
    surfaces[4 * i + 1] = normal[i] & RGB | tint[i] << 24;
    surfaces[4 * i + 2] = material[i] & RGB | tint[i] >> 8 << 24;
    surfaces[4 * i + 3] = emissive[i] & RGB | tint[i] >> 16 << 24;
  }
  return surfaces;
}

/**
 * Returns each texel's front and back samples. Where nothing casts a shadow, the back is the greater.
 * @param {(map: string) => Uint32Array} read
 * @param {string} levels The name of the map that has the fronts.
 */
function solidsOf(read, levels) {
  const [albedo, emissive, debris, front, back] = ["albedo", "emissive", "debris", levels, `${levels}_back`].map(read);
  const solids = new Uint16Array(2 * albedo.length);
  for (let i = 0; i < albedo.length; ++i) {
    const isFlame = (debris[i] & RGB) !== 0 && (emissive[i] & RGB) !== 0;
    const casts = albedo[i] >>> 24 !== 0 && !isFlame;
    solids[2 * i] = Math.min(sampleOf(front[i]), casts ? LAST_SAMPLE : LAST_SAMPLE - 1);
    solids[2 * i + 1] = casts ? sampleOf(back[i]) : LAST_SAMPLE;
  }
  return solids;
}

/** An atlas's pages, as the layers of two textures. */
export class Pages {
  /**
   * @param {import("./device.js").Device} device
   * @param {import("./atlas.js").Atlas} atlas
   * @param {import("./projection.js").Projection} projection
   */
  constructor(device, atlas, projection) {
    const size = [Math.max(1, ...atlas.pages.map((page) => page.size.w)),
      Math.max(1, ...atlas.pages.map((page) => page.size.h)), Math.max(1, atlas.pages.length)];
    if (Math.max(size[0], size[1]) > device.maxSide)
      throw new Error(`this device's textures are too small for the atlas; pack it with --max-size ${device.maxSide}`);
    if (size[2] > device.maxLayers)
      throw new Error(`this device can hold ${device.maxLayers} pages; pack the atlas with a larger --max-size`);
    this.device = device;
    this.atlas = atlas;
    this.projection = projection;
    this.surfaces = new Texture(device, "RGBA32UI").resize(size);
    this.solids = new Texture(device, "RG16UI").resize(size);
    /** Each page's solids are kept, to find a frame's bounds when it is first drawn. */
    this.samples = atlas.pages.map((_, page) => this.upload(page));
    /** @type {Map<string, Cel>} */
    this.cels = new Map();
  }

  /**
   * Returns a function that gives the texels of a page's maps. A map that was left out is black.
   * @param {number} page
   */
  readerOf(page) {
    const { size, maps } = this.atlas.pages[page];
    /** @type {Record<string, Uint32Array>} */
    const known = {};
    return (/** @type {string} */ map) => {
      const picture = this.atlas.pictures[maps[map] || (map === "albedo" ? maps.lit : "")];
      known[map] = known[map] || (picture ? this.device.texelsOf(picture, size) : new Uint32Array(size.w * size.h));
      return known[map];
    };
  }

  /** @param {number} page */
  upload(page) {
    const { w, h } = this.atlas.pages[page].size;
    const read = this.readerOf(page);
    const solids = solidsOf(read, this.projection.isLevel ? "depth" : "height");
    this.surfaces.write([w, h], surfacesOf(read), page);
    this.solids.write([w, h], solids, page);
    return solids;
  }

  /** @type {(sprite: import("./format.js").SpriteData, name: string) => Cel} */
  celOf(sprite, name) {
    const known = this.cels.get(name);
    if (known) return known;
    const frame = this.atlas.frame(name);
    const { depth_range: depths = 0 } = sprite;
    const range = this.projection.isLevel ? 2 * depths : sprite.height_range;
    const cel = { frame, low: -depths, range, ...this.boundsOf(frame, range / LAST_SAMPLE) };
    this.cels.set(name, cel);
    return cel;
  }

  /** @type {(frame: import("./atlas.js").Frame, levelsPerSample: number) => {levels: number[], rows: number[]}} */
  boundsOf({ page, x: left, y: top, w, h }, levelsPerSample) {
    const [samples, width] = [this.samples[page], this.atlas.pages[page].size.w];
    const { rowsPerLevel } = this.projection;
    let [lowest, highest, firstRow, lastRow] = [Infinity, 0, Infinity, 0];
    for (let y = 0; y < h; ++y) {
      for (let x = 0; x < w; ++x) {
        const at = 2 * ((top + y) * width + left + x);
        const front = samples[at] * levelsPerSample;
        const back = samples[at + 1] * levelsPerSample;
        if (back > front) continue;
        lowest = Math.min(lowest, back);
        highest = Math.max(highest, front);
        firstRow = Math.min(firstRow, y + back * rowsPerLevel);
        lastRow = Math.max(lastRow, y + 1 + front * rowsPerLevel);
      }
    }
    return { levels: [Math.min(lowest, highest), highest], rows: [Math.min(firstRow, lastRow), lastRow] };
  }
}
