// Finds the sprites among a job's files, baked or packed, and loads one clip at a time as the web runtime's Atlas.
import { Atlas } from "/static/runtime/index.js";
import { fetchFile, fetchJson } from "../api.js";
import { folderOf, nameOf, naturally } from "../words.js";

/**
 * @typedef {import("/static/runtime/format.js").SpriteData} SpriteData
 * @typedef {import("/static/runtime/format.js").PageData} PageData
 * @typedef {{clip: string, skin: string, layers: string[], bare: boolean}} Pose
 */

/**
 * What a sprite offers to choose from.
 * @typedef {Pick<SpriteData, "layers" | "skins" | "outfits"> & {clips: string[], hasTwin: boolean}} Offer
 */

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} stamp It changes whenever the sprite's files do.
 * @property {() => Promise<Offer>} describe
 * @property {(pose: Pose) => Promise<Loaded>} load
 */

/**
 * `order` has, for each step and facing, the numbers of the layers from back to front.
 * @typedef {{atlas: Atlas, order?: number[][][]}} Loaded
 */

/** @type {ImageBitmapOptions} The maps hold data, which the browser must leave as it is. */
const EXACTLY = { colorSpaceConversion: "none", premultiplyAlpha: "none" };
// Any device's textures can be this wide.
const MOST_PAGE_WIDTH = 2048;

/** @type {(output: Output, path: string) => Promise<ImageBitmap>} */
const readPicture = async (output, path) => createImageBitmap(await fetchFile(output, path), EXACTLY);

/** @type {(files: JobFile[]) => string} */
const stampOf = (files) => files.map(({ blob }) => blob?.sha256.slice(0, 12)).join("");

/** A sprite as `kiln bake` writes it. */
class BakedSprite {
  /**
   * @param {string} folder
   * @param {Output} output Only this sprite's files.
   */
  constructor(folder, output) {
    this.folder = folder;
    this.output = output;
    this.name = folder.slice(0, -1);
    this.stamp = stampOf(output.files);
    this.paths = new Set(output.files.map(({ path }) => path));
  }

  /** @param {string} path */
  optionalJson(path) {
    return this.paths.has(path) ? fetchJson(this.output, path) : null;
  }

  async describe() {
    const [index, wardrobe] = await Promise.all(["clips.json", "layers.json"].map(
      (name) => this.optionalJson(this.folder + name)));
    const clips = index ? index.clips.map((/** @type {{name: string}} */ clip) => clip.name) : [""];
    return { ...wardrobe, clips, hasTwin: [...this.paths].some((path) => path.endsWith("/bare/sprite.json")) };
  }

  /** @param {Pose} pose */
  async load({ clip, skin, layers, bare }) {
    const wardrobe = await this.optionalJson(`${this.folder}layers.json`);
    const body = skin ? `${this.name}/skins/${skin}` : this.name;
    const names = [body, ...layers.map((layer) => `${body}/layers/${layer}`)];
    /** @type {{textures: PageData[], pictures: Record<string, ImageBitmap>}} */
    const pages = { textures: [], pictures: {} };
    const pieces = await Promise.all(names.map((name) => this.loadPiece(`${name}/`, clip, bare, pages)));
    const sprites = Object.fromEntries(names.map((name, i) => [name, pieces[i]]));
    sprites[this.name] = { ...pieces[0], layers: wardrobe?.layers, skins: wardrobe?.skins };
    const atlas = Atlas.fromData({ atlas: pages, animations: { version: 1, sprites, sheets: {} }, ...pages });
    return { atlas, order: wardrobe?.order?.find((/** @type {{clip: string}} */ each) => each.clip === clip)?.steps };
  }

  /**
   * Adds the steps of one clip of a body or a layer to the pages.
   * @param {string} folder
   * @param {string} clipName
   * @param {boolean} bare
   * @param {{textures: PageData[], pictures: Record<string, ImageBitmap>}} pages
   * @returns {Promise<SpriteData>}
   */
  async loadPiece(folder, clipName, bare, pages) {
    const index = await this.optionalJson(`${folder}clips.json`);
    const clip = index?.clips.find((/** @type {{name: string}} */ each) => each.name === clipName);
    /** @type {string[]} */
    const steps = (clip ? clip.steps.map((/** @type {string} */ step) => `${folder}${step}/`) : [folder])
      .map((/** @type {string} */ step) => (bare && this.paths.has(`${step}bare/sprite.json`) ? `${step}bare/` : step));
    const reading = fetchJson(this.output, `${steps[0]}sprite.json`);
    const [info] = await Promise.all([reading, ...steps.map((step) => this.addStep(step, reading, pages))]);
    const { tile_w = 32, tile_h = 32, px_per_unit, yaw = 45 } = info;
    const frames = Array.from({ length: info.frames }, (_, view) => steps.map((step) => `${step}${view}`));
    const durations = clip?.durations || steps.map(() => clip?.step_seconds ?? 0);
    return { ...info, size: [info.frame_w, info.frame_h], projection: { tile_w, tile_h, px_per_unit, yaw }, wang: null,
      variants: info.variants > 1 ? frames.map((_, view) => `${view}`) : undefined,
      clips: [{ name: clipName, loop: true, durations, frames }] };
  }

  /**
   * Each strip is a page, or several if it is too wide.
   * @param {string} step
   * @param {Promise<{frames: number, frame_w: number, frame_h: number}>} reading
   * @param {{textures: PageData[], pictures: Record<string, ImageBitmap>}} pages
   */
  async addStep(step, reading, pages) {
    const files = [...this.paths].filter((path) => folderOf(path) === step && /(?<!preview|outfits)\.png$/.test(path));
    const strips = await Promise.all(files.map((path) => readPicture(this.output, path)));
    const { frames: count, frame_w: w, frame_h: h } = await reading;
    const perPage = Math.max(Math.floor(MOST_PAGE_WIDTH / w), 1);
    for (let first = 0; first < count; first += perPage) {
      const frames = Array.from({ length: Math.min(perPage, count - first) }, (_, i) =>
        ({ filename: `${step}${first + i}`, frame: { x: i * w, y: 0, w, h }, spriteSourceSize: { x: 0, y: 0, w, h } }));
      const size = { w: frames.length * w, h };
      for (const [i, path] of files.entries()) {
        pages.pictures[path + first] = count <= perPage ? strips[i]
          : await createImageBitmap(strips[i], first * w, 0, size.w, h, EXACTLY);
      }
      const maps = Object.fromEntries(files.map((path) => [nameOf(path).replace(".png", ""), path + first]));
      pages.textures.push({ image: "", size, maps, frames });
    }
  }
}

/** @type {(output: Output, folder: string) => Promise<Entry[]>} */
async function packedSprites(output, folder) {
  /** @type {[import("/static/runtime/format.js").AtlasData, import("/static/runtime/format.js").AnimationData]} */
  const [data, animations] = await Promise.all([fetchJson(output, `${folder}atlas.json`),
    fetchJson(output, `${folder}animations.json`)]);
  const stamp = stampOf(output.files.filter(({ path }) => folderOf(path) === folder));
  /** @type {Promise<[string, ImageBitmap][]> | undefined} */
  let reading;
  const readPictures = () => Promise.all([...new Set(data.textures.flatMap((page) => Object.values(page.maps)))].map(
    async (file) => /** @type {[string, ImageBitmap]} */ ([file, await readPicture(output, folder + file)])));
  return Object.entries(animations.sprites).filter(([name]) => !/\/(layers|skins)\/|\/bare$/.test(name)).map(
    ([name, sprite]) => ({ name, stamp,
      describe: async () =>
        ({ ...sprite, clips: sprite.clips.map((clip) => clip.name), hasTwin: `${name}/bare` in animations.sprites }),
      async load({ clip }) {
        const pictures = Object.fromEntries(await (reading ||= readPictures()));
        const order = sprite.clips.find((each) => each.name === clip)?.order;
        return { atlas: Atlas.fromData({ atlas: data, animations, pictures }), order };
      } }));
}

/**
 * Returns the folder of each baked sprite. Its steps, twin and layers lie within it.
 * @param {JobFile[]} files
 */
export function spriteFolders(files) {
  const all = new Set(files.filter(({ path }) => /\/(sprite|clips)\.json$/.test(path))
    .map(({ path }) => folderOf(path)));
  return [...all].filter((folder) => !ownerOf(folder.slice(0, -1), all)).sort(naturally);
}

/**
 * Returns the highest of the folders that holds the path, or "".
 * @type {(path: string, folders: Set<string>) => string}
 */
export function ownerOf(path, folders) {
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
    if (folders.has(path.slice(0, end + 1))) return path.slice(0, end + 1);
  }
  return "";
}

/** @type {(output: Output) => Promise<Entry[]>} */
export async function spritesIn(output) {
  const folders = new Set(spriteFolders(output.files));
  /** @type {Map<string, JobFile[]>} */
  const byFolder = new Map([...folders].map((folder) => [folder, []]));
  for (const file of output.files) byFolder.get(ownerOf(file.path, folders))?.push(file);
  const baked = [...byFolder].map(([folder, files]) => new BakedSprite(folder, { ...output, files }));
  const packed = output.files.filter(({ path }) => nameOf(path) === "animations.json" && !ownerOf(path, folders))
    .filter(({ path }) => output.files.some((other) => other.path === `${folderOf(path)}atlas.json`));
  return [...baked, ...(await Promise.all(packed.map(({ path }) => packedSprites(output, folderOf(path))))).flat()];
}
