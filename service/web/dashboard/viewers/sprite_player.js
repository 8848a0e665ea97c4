// The picture in a sprite viewer: it plays, turns, zooms about its middle, and has a lamp at the pointer.
import { stepAt } from "/static/runtime/clips.js";
import { nearestFacing } from "/static/runtime/compass.js";
import { el, fill } from "../dom.js";
import { newCanvas } from "./sprite_stage.js";

export const ZOOMS = [1, 2, 3, 4, 6, 8, 12, 16];
const SECONDS_PER_TURN = 7;
const MARGINS = 28;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * How a sprite is looked at. It is kept from one clip and sprite to the next.
 * @typedef {object} Look
 * @property {string} channel
 * @property {number} bearing Degrees clockwise from north.
 * @property {number} variant
 * @property {number} zoom With 0, the sprite is as large as fits.
 * @property {boolean} turns
 * @property {boolean} plays
 */

/** @type {(size: number[], room: number[]) => number} */
export const fittingZoom = (size, room) =>
  ZOOMS.findLast((zoom) => size.every((side, axis) => zoom * side <= room[axis])) || 1;

/**
 * Rounds the zoom to the screen's own pixels, so that every texel is as wide as the next.
 * @type {(canvas: HTMLCanvasElement, zoom: number) => void}
 */
export function enlarge(canvas, zoom) {
  canvas.style.width = `${(canvas.width * Math.max(Math.round(zoom * devicePixelRatio), 1)) / devicePixelRatio}px`;
}

export class SpritePlayer {
  element = el("div.stage", { tabIndex: 0, role: "img" });
  /** @type {import("./sprite_stage.js").SpriteStage | null} */
  sprite = null;
  context = newCanvas([1, 1]);
  /** @type {number[] | null} */
  lamp = null;
  step = 0;
  seconds = 0;
  fitting = 1;
  drawn = "";
  frameRequest = 0;

  /**
   * @param {Look} look
   * @param {() => void} onMove This is called when another step or facing shows.
   * @param {(error: unknown) => void} onError
   */
  constructor(look, onMove, onError) {
    this.look = look;
    this.onMove = onMove;
    this.onError = onError;
    const { element } = this;
    element.onpointerdown = element.onpointermove = (event) => {
      const box = this.context.canvas.getBoundingClientRect();
      const scale = this.context.canvas.width / box.width;
      this.moveLamp([(event.clientX - box.left) * scale, (event.clientY - box.top) * scale]);
    };
    // A finger leaves as soon as it lifts, and its lamp should stay.
    element.onpointerleave = (event) => this.moveLamp(event.pointerType === "touch" ? this.lamp : null);
    element.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const stride = this.context.canvas.width / 5;
      this.moveLamp((this.lamp || [0, 0]).map((value, axis) => value + ARROWS[event.key][axis] * stride));
    };
  }

  /** @param {string} text */
  clear(text) {
    this.sprite = null;
    fill(this.element, el("p", {}, text));
  }

  /** @param {import("./sprite_stage.js").SpriteStage} sprite */
  show(sprite) {
    const last = this.sprite;
    // Another clip of the same bake keeps the zoom that the first one had.
    if (last?.name !== sprite.name || String(last.body.size) !== String(sprite.body.size))
      this.fitting = fittingZoom(sprite.size,
        [this.element.offsetWidth - MARGINS, this.element.offsetHeight - MARGINS]);
    this.sprite = sprite;
    this.context = newCanvas(sprite.size);
    this.step = this.seconds = 0;
    this.element.ariaLabel = `${sprite.name}. The pointer and the arrow keys move the light.`;
    fill(this.element, this.context.canvas);
    this.applyZoom();
    this.drawn = "";
    this.draw();
    cancelAnimationFrame(this.frameRequest);
    this.animate(performance.now());
  }

  applyZoom() {
    const { element } = this;
    enlarge(this.context.canvas, this.look.zoom || this.fitting);
    element.scrollTo((element.scrollWidth - element.clientWidth) / 2,
      (element.scrollHeight - element.clientHeight) / 2);
  }

  /** Returns the number of the facing or the variant that shows. */
  view() {
    const count = this.sprite?.clip.frames.length || 1;
    return this.sprite?.body.variants ? Math.min(this.look.variant, count - 1)
      : nearestFacing(this.look.bearing, count);
  }

  /** @param {number[] | null} place */
  moveLamp(place) {
    this.lamp = place;
    this.draw();
  }

  /** @param {number} before */
  animate(before) {
    this.frameRequest = requestAnimationFrame((now) => {
      if (!this.sprite || !this.element.isConnected) return;
      const seconds = Math.max(now - before, 0) / 1000;
      if (this.look.plays) this.step = stepAt(this.sprite.clip, (this.seconds += seconds), true);
      if (this.look.turns) this.look.bearing = (this.look.bearing + (360 * seconds) / SECONDS_PER_TURN) % 360;
      this.draw();
      this.animate(now);
    });
  }

  draw() {
    const { channel } = this.look;
    const moment = [channel, this.view(), this.step, channel === "lit" && this.lamp].join();
    if (!this.sprite || moment === this.drawn) return;
    this.drawn = moment;
    try {
      this.sprite.draw(this.context, channel, this.view(), this.step, this.lamp);
      this.onMove();
    } catch (error) {
      this.onError(error);
    }
  }
}
