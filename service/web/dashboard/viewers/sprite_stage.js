// Draws one clip of a dressed sprite: lit by the web runtime, in daylight or by a lamp, or one of its maps as it is.
import { Projection, Stage } from "/static/runtime/index.js";
import { Wardrobe } from "/static/runtime/wardrobe.js";
import { el } from "../dom.js";

/** @typedef {import("./sprite_library.js").SpriteData} SpriteData */

// The day is dimmed, so that the lamp shows against it.
const DAYLIGHT_BESIDE_LAMP = 0.25;
const LAMP_COLOR = [1, 0.9, 0.74];
// These are multiples of the sprite's size. The lamp stays outside the sprite, wherever the pointer is.
const LAMP_DISTANCE = 0.9;
const LAMP_RANGE = 4;
const SHADOW_OPACITY = 0.4;
const MAPS = ["albedo", "normal", "height", "height_back", "material", "emissive", "depth", "depth_back", "tint"];

/** @type {WebGL2RenderingContext | null | undefined} All viewers share one context, as a browser allows only a few. */
let gl;
/** @type {{owner: SpriteStage, stage: Stage, actor: import("/static/runtime/index.js").Sprite,
 *   lamp: import("/static/runtime/index.js").Light} | null} */
let lighting = null;

function sharedContext() {
  if (gl === undefined) gl = el("canvas").getContext("webgl2", { antialias: false, depth: false });
  return gl;
}

/** @type {(size: number[], willReadFrequently?: boolean) => CanvasRenderingContext2D} */
export const newCanvas = ([width, height], willReadFrequently = false) =>
  /** @type {CanvasRenderingContext2D} */ (el("canvas", { width, height }).getContext("2d", { willReadFrequently }));

export class SpriteStage {
  /**
   * @param {string} name
   * @param {import("./sprite_library.js").Loaded} loaded
   * @param {import("./sprite_library.js").Pose} pose
   */
  constructor(name, { atlas, order }, pose) {
    this.name = name;
    this.atlas = atlas;
    this.order = order;
    this.pose = pose;
    this.wear = [...pose.layers, ...(pose.skin ? [pose.skin] : [])];
    this.body = atlas.sprite(name);
    this.pieces = new Wardrobe(atlas, new Projection(this.body.projection)).figureOf(name, this.wear, pose.bare).pieces;
    this.clipNumber = Math.max(this.body.clips.findIndex((clip) => clip.name === pose.clip), 0);
    this.clip = this.body.clips[this.clipNumber];
    /** The place of the picture's top left corner from the anchor, and its size. */
    this.corner = [0, 1].map((axis) => Math.min(...this.pieces.map((piece) => -piece.anchor[axis])));
    this.size = [0, 1].map((axis) =>
      Math.max(...this.pieces.map((piece) => piece.size[axis] - piece.anchor[axis])) - this.corner[axis]);
    if (this.clip.durations.length > 1) this.cropToClip();
    this.scratch = newCanvas(this.size);
  }

  /** Returns what can be shown, with the best first. */
  channels() {
    const { maps } = this.atlas.pages[this.atlas.frame(this.clip.frames[0][0]).page];
    return [...(this.body.style === "pixel" ? ["finished"] : []), ...(sharedContext() ? ["lit"] : []),
      ...MAPS.filter((map) => map in maps)];
  }

  /** All of a sprite's clips share one frame, of which each fills only a part. */
  cropToClip() {
    const context = newCanvas(this.size, true);
    for (const piece of this.pieces) {
      for (const name of piece.clips[this.clipNumber].frames.flat()) {
        for (const map of ["albedo", "shadow"]) this.paste(context, piece, name, map);
      }
    }
    const [width, height] = this.size;
    const { data } = context.getImageData(0, 0, width, height);
    let [left, top, right, bottom] = [width, height, 0, 0];
    for (let i = 0; i < width * height; ++i) {
      if (data[4 * i + 3] === 0) continue;
      const [x, y] = [i % width, Math.floor(i / width)];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1),
        Math.max(bottom, y + 1)];
    }
    if (right <= left) return;
    this.corner = [this.corner[0] + left, this.corner[1] + top];
    this.size = [right - left, bottom - top];
  }

  /** @type {(context: CanvasRenderingContext2D, piece: SpriteData, name: string, map: string) => boolean} */
  paste(context, piece, name, map) {
    const { page, x, y, w, h, left, top } = this.atlas.frame(name);
    const picture = /** @type {ImageBitmap} */ (this.atlas.pictures[this.atlas.pages[page].maps[map]]);
    const place = [left - piece.anchor[0] - this.corner[0], top - piece.anchor[1] - this.corner[1]];
    if (picture) context.drawImage(picture, x, y, w, h, place[0], place[1], w, h);
    return Boolean(picture);
  }

  /** @type {(view: number, step: number) => SpriteData[]} */
  backToFront(view, step) {
    const root = this.pose.skin ? `${this.name}/skins/${this.pose.skin}` : this.name;
    const layers = (this.order?.[step]?.[view] || [])
      .map((number) => `${root}/layers/${this.body.layers?.[number].name}`);
    const rankOf = (/** @type {SpriteData} */ piece) =>
      layers.findIndex((name) => [name, `${name}/bare`].some((each) => this.atlas.sprites[each] === piece));
    return [...this.pieces].sort((a, b) => rankOf(a) - rankOf(b));
  }

  /** @type {(context: CanvasRenderingContext2D, map: string, view: number, step: number) => void} */
  drawMap(context, map, view, step) {
    const { scratch } = this;
    for (const piece of this.backToFront(view, step)) {
      const name = piece.clips[this.clipNumber].frames[view][step];
      scratch.reset();
      this.paste(scratch, piece, name, map);
      // A layer shows only where its body is not in front of it.
      scratch.globalCompositeOperation = "destination-in";
      if (piece === this.pieces[0] || !this.paste(scratch, piece, name, "cut"))
        this.paste(scratch, piece, name, "albedo");
      context.drawImage(scratch.canvas, 0, 0);
    }
  }

  /** @type {(context: CanvasRenderingContext2D, view: number, step: number) => void} */
  drawShadow(context, view, step) {
    this.scratch.reset();
    for (const piece of this.pieces) {
      const { frames, shadows } = piece.clips[this.clipNumber];
      // A packed shadow is a frame of its own.
      this.paste(this.scratch, piece, (shadows || frames)[view][step], shadows ? "lit" : "shadow");
    }
    context.globalAlpha = SHADOW_OPACITY;
    context.drawImage(this.scratch.canvas, 0, 0);
    context.globalAlpha = 1;
  }

  /** @param {WebGL2RenderingContext} context */
  takeLighting(context) {
    if (lighting?.owner === this) return lighting;
    const [width, height] = this.size;
    Object.assign(context.canvas, { width, height });
    const isSameView = String(Object.values(lighting?.stage.projection.data || {})) ===
      String(Object.values(this.body.projection));
    // A packed atlas may be large, and is on the GPU already.
    const stage = lighting?.stage.atlas === this.atlas && isSameView ? lighting.stage
      : new Stage(context, this.atlas, { projection: this.body.projection });
    if (lighting?.stage !== stage) lighting?.stage.destroy();
    stage.sprites.clear();
    stage.lights.clear();
    const camera = stage.projection.toGame([(width >> 1) + this.corner[0], (height >> 1) + this.corner[1], 0]);
    Object.assign(stage, { background: null, outline: 0, camera });
    const actor = stage.add(this.name, { clip: this.clip.name, wear: this.wear, bare: this.pose.bare });
    return (lighting = { owner: this, stage, actor, lamp: stage.addLight({ color: LAMP_COLOR, size: 0 }) });
  }

  /** @type {(pixel: number[], stage: Stage) => import("/static/runtime/index.js").LightOptions} */
  lampBefore(pixel, stage) {
    const { toViewer, scale } = stage.projection;
    const top = Math.max(...this.pieces.map((piece) => piece.height_range));
    const size = Math.max(this.size[0] / scale, this.size[1] / scale, top);
    const behind = stage.toGame(pixel);
    const middle = [0, 0, top / 2];
    const lead = toViewer.reduce((sum, share, axis) => sum + share * (behind[axis] - middle[axis]), 0);
    const at = behind.map((value, axis) => value + toViewer[axis] * (LAMP_DISTANCE * size - lead));
    // A larger sprite's lamp is further off, and so must be brighter.
    return { at, range: LAMP_RANGE * size, intensity: 1.9 + 0.5 * size * size };
  }

  /**
   * `pointer` is the texel that the lamp hangs in front of, or null for plain daylight.
   * @type {(context: CanvasRenderingContext2D, channel: string, view: number, step: number, pointer: number[] | null)
   *   => void}
   */
  draw(context, channel, view, step, pointer) {
    context.reset();
    if (channel === "lit" || channel === "finished") this.drawShadow(context, view, step);
    if (channel !== "lit" || !gl) return this.drawMap(context, channel === "finished" ? "lit" : channel, view, step);
    const { stage, actor, lamp } = this.takeLighting(gl);
    const { durations, frames } = this.clip;
    const time = durations.slice(0, step).reduce((sum, each) => sum + each, durations[step] / 2);
    Object.assign(actor, { variant: view, facing: (360 * view) / frames.length, time });
    lamp.visible = stage.shadows = pointer !== null;
    stage.skylight = stage.sun.intensity = pointer ? DAYLIGHT_BESIDE_LAMP : 1;
    if (pointer) Object.assign(lamp, this.lampBefore(pointer, stage));
    stage.draw();
    context.drawImage(gl.canvas, 0, 0);
  }
}
