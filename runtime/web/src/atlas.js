import { unknownName } from "./names.js";

/** @typedef {ImageBitmap | ImageData | HTMLImageElement | HTMLCanvasElement} Picture */

/**
 * Where a frame lies on its page, and where that part lay in the untrimmed frame.
 * @typedef {{page: number, x: number, y: number, w: number, h: number, left: number, top: number}} Frame
 */

// A stage has no use for a page's other maps, which are for engines that do their own drawing.
const DRAWN_MAPS = ["albedo", "normal", "material", "emissive", "tint", "debris", "height", "height_back", "depth",
  "depth_back"];

/** @param {URL} url */
async function download(url) {
  const response = await fetch(url.href);
  if (!response.ok) throw new Error(`${url} did not load: HTTP status ${response.status}`);
  return response;
}

/**
 * The maps hold data, so the browser must neither premultiply them nor correct their colours.
 * @param {URL} url
 */
async function downloadPicture(url) {
  const blob = await (await download(url)).blob();
  return createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
}

/** What `kiln atlas` wrote. Any number of stages can share one. */
export class Atlas {
  /**
   * Downloads atlas.json and the files beside it.
   * @param {string | URL} url
   */
  static async load(url) {
    const base = new URL(String(url), typeof document === "undefined" ? location.href : document.baseURI);
    const json = async (/** @type {URL} */ address) => (await download(address)).json();
    const [atlas, animations] = await Promise.all([json(base), json(new URL("animations.json", base))]);
    const pictures = await Promise.all(Atlas.picturesOf(atlas, animations).map(
      async (file) => [file, await downloadPicture(new URL(file, base))]));
    return new Atlas(atlas, animations, Object.fromEntries(pictures));
  }

  /**
   * Takes files that are already loaded. An ImageBitmap must have been made with `premultiplyAlpha: "none"`.
   * @param {{atlas: import("./format.js").AtlasData, animations: import("./format.js").AnimationData,
   *   pictures: Record<string, Picture>}} data
   */
  static fromData({ atlas, animations, pictures }) {
    return new Atlas(atlas, animations, pictures);
  }

  /**
   * Returns the names of the pictures that a stage needs.
   * @param {import("./format.js").AtlasData} atlas
   * @param {import("./format.js").AnimationData} animations
   */
  static picturesOf(atlas, animations) {
    if (!atlas.textures || !atlas.textures.every((page) => page.maps))
      throw new Error("this is not an atlas.json that `kiln atlas` wrote");
    if (animations.version !== 1)
      throw new Error(`animations.json is version ${animations.version}, and this runtime reads version 1`);
    // The finished pictures of pixel art give its palette.
    const hasPixelArt = Object.values(animations.sprites).some((sprite) => sprite.style === "pixel");
    const maps = hasPixelArt ? [...DRAWN_MAPS, "lit"] : DRAWN_MAPS;
    // A page of nothing but black has no albedo, and then only its finished picture has the alpha.
    const mapsOf = (/** @type {import("./format.js").PageData} */ page) => (page.maps.albedo ? maps : [...maps, "lit"]);
    return [...new Set(atlas.textures.flatMap((page) => mapsOf(page).map((map) => page.maps[map]).filter(Boolean)))];
  }

  /**
   * @param {import("./format.js").AtlasData} atlas
   * @param {import("./format.js").AnimationData} animations
   * @param {Record<string, Picture>} pictures
   */
  constructor(atlas, animations, pictures) {
    const missing = Atlas.picturesOf(atlas, animations).filter((file) => !pictures[file]);
    if (missing.length > 0) throw new Error(`the atlas's pictures lack ${missing.join(", ")}`);
    this.pages = atlas.textures;
    this.pictures = pictures;
    this.sprites = animations.sprites;
    this.sheets = animations.sheets;
    /** @type {Map<string, Frame>} */
    this.frames = new Map();
    this.pages.forEach(({ frames }, page) => {
      for (const { filename, frame, spriteSourceSize } of frames)
        this.frames.set(filename, { page, ...frame, left: spriteSourceSize.x, top: spriteSourceSize.y });
    });
  }

  /** @param {string} name */
  sprite(name) {
    if (this.sprites[name]) return this.sprites[name];
    const bodies = Object.keys(this.sprites).filter((each) => !/\/(layers|skins)\//.test(each));
    throw unknownName("the atlas", "sprite", name, bodies);
  }

  /** @param {string} name */
  sheet(name) {
    if (this.sheets[name]) return this.sheets[name];
    throw unknownName("the atlas", "sheet", name, Object.keys(this.sheets));
  }

  /** @param {string} name */
  frame(name) {
    const frame = this.frames.get(name);
    if (frame) return frame;
    throw new Error(`animations.json names a frame "${name}" that atlas.json lacks; pack the atlas again`);
  }
}
