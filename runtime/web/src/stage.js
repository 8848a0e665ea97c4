import { Effect } from "./effect.js";
import { Light } from "./light.js";
import { Projection } from "./projection.js";
import { Renderer } from "./renderer.js";
import { Sprite } from "./sprite.js";
import { View } from "./view.js";
import { Wardrobe } from "./wardrobe.js";

/** @param {HTMLCanvasElement | WebGL2RenderingContext} target */
function contextOf(target) {
  const gl = "getContext" in target ? target.getContext("webgl2", { antialias: false, depth: false }) : target;
  if (gl && "texStorage3D" in gl) return gl;
  throw new Error("a stage needs WebGL 2, which this browser lacks, or else the canvas has another kind of context");
}

/** Sprites, ground, lights and effects, which it draws as `kiln scene` does. Change its properties at any time. */
export class Stage {
  /**
   * @param {HTMLCanvasElement | WebGL2RenderingContext} target It is filled at one pixel a texel.
   * @param {import("./atlas.js").Atlas} atlas
   * @param {{projection?: import("./format.js").ProjectionData}} options The default is the first in the atlas.
   */
  constructor(target, atlas, { projection } = {}) {
    const first = [...Object.values(atlas.sprites), ...Object.values(atlas.sheets)].find((each) => each.projection);
    /** @readonly */
    this.gl = contextOf(target);
    /** @readonly */
    this.atlas = atlas;
    /** @readonly */
    this.projection = new Projection(projection || (first && first.projection));
    /** @readonly */
    this.wardrobe = new Wardrobe(atlas, this.projection);
    /** @readonly @type {Set<Sprite>} */
    this.sprites = new Set();
    /** @readonly @type {Set<Light>} */
    this.lights = new Set();
    /** @readonly @type {Set<Effect>} */
    this.effects = new Set();

    /** The point in the middle of the picture. */
    this.camera = [0, 0, 0];
    this.hour = 12;
    /** @type {import("./sky.js").Sun} */
    this.sun = {};
    /** Scales the ambient light. */
    this.skylight = 1;
    /** The share of each light that ignores shadows and facing, as bounced light does. */
    this.spill = 0;
    /** How much a sprite's edge darkens against what lies behind it, from 0 to 1. */
    this.outline = 0.35;
    /** Whether anything casts a shadow. */
    this.shadows = true;
    /** @type {import("./color.js").Color | null} With null, the canvas is clear where nothing is drawn. */
    this.background = [0.012, 0.014, 0.02];
    /** @type {(import("./ground.js").GroundLayer | string)[]} The layers, from the bottom up. */
    this.ground = [];
    /** The tones of light and shade for the pixel style, or 0 for smooth light. */
    this.bands = 0;
    /** @type {import("./color.js").Color[] | null} The colours for `bands`. The default is the pixel art's own. */
    this.palette = null;
    /** The seconds that have passed, which lights flicker and ground plays by. */
    this.time = 0;
    /** How many draw calls the last picture took. */
    this.drawCalls = 0;

    /** @private */
    this.lightsMade = 0;
    /** @private @type {Renderer | null} */
    this.renderer = this.gl.isContextLost() ? null : new Renderer(this);
    /** @private A browser restores a context only if its loss was cancelled. */
    this.onContextLost = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.renderer = null;
    };
    this.gl.canvas.addEventListener("webglcontextlost", this.onContextLost);
  }

  /**
   * @param {string} name
   * @param {import("./sprite.js").SpriteOptions} options
   */
  add(name, options = {}) {
    const sprite = new Sprite(this, name, options);
    this.sprites.add(sprite);
    return sprite;
  }

  /** @param {import("./light.js").LightOptions} options */
  addLight(options = {}) {
    const light = new Light(this, this.lightsMade++, options);
    this.lights.add(light);
    return light;
  }

  /**
   * Plays a flipbook sheet. Unless it loops, it removes itself when it ends.
   * @param {string} name
   * @param {import("./effect.js").EffectOptions} options
   */
  spawn(name, options = {}) {
    const effect = new Effect(this, name, options);
    this.effects.add(effect);
    return effect;
  }

  /**
   * Returns the place of a point on the canvas, in pixels from its top left.
   * @param {number[]} point
   */
  toScreen(point) {
    return this.view().fromGame(point).slice(0, 2);
  }

  /**
   * Returns the point at height z that a pixel shows. In a level view, z is how far it is before the origin instead.
   * @param {number[]} pixel
   */
  toGame([x, y], z = 0) {
    return this.view().toGame([x, y, z]);
  }

  /**
   * Moves the clips and effects on, and calls their handlers.
   * @param {number} seconds The time since the last update.
   */
  update(seconds) {
    this.time += seconds;
    // The lists are copied, so that what a handler adds starts from its first frame.
    const [sprites, effects] = [[...this.sprites], [...this.effects]];
    for (const sprite of sprites) sprite.advance(seconds);
    for (const effect of effects) {
      if (this.effects.has(effect)) effect.advance(seconds);
    }
  }

  /** Draws the picture. While the context is lost it draws nothing, and afterwards it carries on. */
  draw() {
    const view = this.view();
    if (this.gl.isContextLost() || view.size.includes(0)) return;
    this.renderer = this.renderer || new Renderer(this);
    this.drawCalls = this.renderer.draw(view);
  }

  /** Frees what the stage holds on the GPU. */
  destroy() {
    this.gl.canvas.removeEventListener("webglcontextlost", this.onContextLost);
    if (this.renderer) this.renderer.device.destroy();
    this.renderer = null;
  }

  /** @private */
  view() {
    return new View(this.projection, this.camera, [this.gl.drawingBufferWidth, this.gl.drawingBufferHeight]);
  }
}
