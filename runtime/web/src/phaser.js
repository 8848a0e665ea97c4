// A scene plug-in for Phaser 3. It imports nothing from Phaser, so it works however the game loads that.
import { Atlas, Stage } from "./index.js";
import { StageView } from "./phaser_view.js";
import { add, scaled } from "./vectors.js";

/** @typedef {ReturnType<Stage["add"]>} Actor */
/** @typedef {ReturnType<Stage["addLight"]>} Light */
/** @typedef {ReturnType<Stage["spawn"]>} Effect */
/** @typedef {{elevation?: number}} Height The height above the ground, in tiles. */
/**
 * A Phaser.GameObjects.Zone whose x and y, in the pixels of Phaser's world, are a place on the ground.
 * @typedef {{x: number, y: number, elevation: number, nearness: number, [phaserMember: string]: any}} KilnObject
 */
/**
 * @typedef {object} SpriteControls
 * @property {Actor} actor
 * @property {(clip: string, ignoreIfPlaying?: boolean) => KilnSprite} play
 * @property {(right: number, down: number) => KilnSprite} face Turns to look along a direction on the screen.
 */
/** @typedef {KilnObject & SpriteControls} KilnSprite */

const DEFAULT_KEY = "kiln";

/** @type {(object: any) => boolean} */
const isShown = (object) => object.visible && (!object.parentContainer || isShown(object.parentContainer));

/**
 * Makes one of Phaser's files fetch a whole atlas, so that the scene waits for it and reports its failure as usual.
 * @param {any} file A Phaser.Loader.File
 * @param {any} cache A Phaser.Cache.BaseCache
 */
function loadAsAtlas(file, cache) {
  const { loader } = file;
  const isAbsolute = /^([a-z]+:|\/\/)/.test(file.url);
  file.cache = cache;
  file.load = () => Atlas.load(isAbsolute ? file.url : loader.baseURL + file.url).then((atlas) => {
    file.data = atlas;
    loader.nextFile(file, true);
  }, (error) => {
    console.error(error);
    loader.nextFile(file, false);
  });
  file.onProcess = file.onProcessComplete;
}

/** List it in the game's `plugins.scene`, with a `mapping` such as "kiln". Each scene then has a stage of its own. */
export class KilnPlugin {
  /** @param {any} scene A Phaser.Scene */
  constructor(scene) {
    this.scene = scene;
    /** The key of the atlas that this scene draws. Set it before the first use of the stage. */
    this.key = DEFAULT_KEY;
    /** @private @type {StageView | null} */
    this.shown = null;
    /** @private What each game object moves on the stage. */
    this.followers = new Map();
    /** @type {(time: number, milliseconds: number) => void} */
    const update = (_, milliseconds) => this.update(milliseconds / 1000);
    scene.sys.events.on("postupdate", update);
    scene.sys.events.on("shutdown", () => this.clear());
    scene.sys.events.once("destroy", () => this.clear());
  }

  /** Phaser calls this when it adds a plug-in to a running scene. The constructor has left nothing to do. */
  boot() {}

  /**
   * Queues an atlas in the scene's loader. Once loaded, it serves every scene of the game.
   * @param {string} url The atlas.json that `kiln atlas` wrote
   * @param {string} [key] Needed only by a game that has several atlases
   */
  load(url, key = DEFAULT_KEY) {
    this.key = key;
    if (this.atlases.exists(key)) return;
    /** @type {(name: string, type: string, loader: unknown, file: unknown) => void} */
    const convert = (name, type, loader, file) => loadAsAtlas(file, this.atlases);
    this.scene.load.on("addfile", convert).binary(key, url).off("addfile", convert);
  }

  /** @returns {Stage} The scene's stage, for its hour, ground and the like. Phaser's camera steers its camera. */
  get stage() {
    return this.view.stage;
  }

  /** @returns {any} The Phaser.GameObjects.Image that shows the stage. Its depth is -1, below other game objects. */
  get image() {
    return this.view.image;
  }

  /**
   * Adds a lit sprite. It emits "animationcomplete" with a clip's name, and "clipevent" with an event's.
   * @param {number} x
   * @param {number} y
   * @param {string} name
   * @param {Parameters<Stage["add"]>[1] & Height} options
   * @returns {KilnSprite}
   */
  sprite(x, y, name, { elevation = 0, ...options } = {}) {
    const actor = this.stage.add(name, { ...options, at: this.toGame(x, y, elevation) });
    const object = /** @type {KilnSprite} */ (Object.assign(this.follow(x, y, elevation, actor), { actor }));
    let hasEnded = false;
    actor.onEvent = (event) => object.emit("clipevent", event);
    actor.onEnd = () => {
      hasEnded = true;
      object.emit("animationcomplete", actor.clip);
    };
    if (options.onEvent) object.on("clipevent", options.onEvent);
    if (options.onEnd) object.on("animationcomplete", options.onEnd);
    object.play = (clip, ignoreIfPlaying = false) => {
      // The setter knows a clip by its short name too, and leaves it playing.
      if (ignoreIfPlaying && !hasEnded) actor.clip = clip;
      else actor.play(clip);
      hasEnded = false;
      return object;
    };
    object.face = (right, down) => {
      if (right || down) actor.facing = this.facingOf(right, down);
      return object;
    };
    return object;
  }

  /**
   * Adds a point light, one tile above the ground unless `elevation` is given.
   * @param {number} x
   * @param {number} y
   * @param {Parameters<Stage["addLight"]>[0] & Height} options
   * @returns {KilnObject & {light: Light}}
   */
  light(x, y, { elevation = 1, ...options } = {}) {
    const light = this.stage.addLight({ ...options, at: this.toGame(x, y, elevation) });
    return Object.assign(this.follow(x, y, elevation, light), { light });
  }

  /**
   * Plays an effect sheet. One that does not loop destroys its game object when it ends.
   * @param {number} x
   * @param {number} y
   * @param {string} name
   * @param {Parameters<Stage["spawn"]>[1] & Height} options Without `elevation`, it is at its mount's height.
   * @returns {KilnObject & {effect: Effect}}
   */
  effect(x, y, name, { elevation, ...options } = {}) {
    const effect = this.stage.spawn(name, options);
    const height = elevation === undefined ? effect.mountHeight : elevation;
    effect.at = this.toGame(x, y, height);
    const object = Object.assign(this.follow(x, y, height, effect), { effect });
    effect.onEnd = () => {
      object.destroy();
      if (options.onEnd) options.onEnd();
    };
    return object;
  }

  /**
   * Returns the point of game space, in tiles, that is `elevation` above a place in Phaser's world.
   * @param {number} x
   * @param {number} y
   * @param {number} [elevation]
   * @returns {[number, number, number]}
   */
  toGame(x, y, elevation = 0) {
    const [east, south, up] = this.view.toGame(x, y);
    return [east, south, up + elevation];
  }

  /**
   * Returns where a point of game space, such as a socket, is drawn in Phaser's world.
   * @param {number[]} point
   * @returns {{x: number, y: number}}
   */
  toWorld(point) {
    return this.view.toWorld(point);
  }

  /**
   * Returns the facing, in degrees clockwise from north, that looks along a direction on the screen.
   * @param {number} right
   * @param {number} down
   */
  facingOf(right, down) {
    const [east, south] = this.toGame(right, down);
    return ((Math.atan2(east, -south) * 180) / Math.PI + 360) % 360;
  }

  /** @private */
  get atlases() {
    return this.scene.cache.addCustom("kiln");
  }

  /** @private */
  get view() {
    if (this.shown) return this.shown;
    const atlas = this.atlases.get(this.key);
    if (!atlas) throw new Error(`The atlas "${this.key}" is not loaded. Call this plug-in's load() in preload().`);
    this.shown = new StageView(this.scene, new Stage(document.createElement("canvas"), atlas), () => this.place());
    return this.shown;
  }

  /**
   * Returns a new game object that the follower keeps up with, until it is destroyed.
   * @private
   * @type {(x: number, y: number, elevation: number, follower: Actor | Light | Effect) => KilnObject}
   */
  follow(x, y, elevation, follower) {
    const object = Object.assign(this.scene.add.zone(x, y), { elevation, nearness: 0, visible: follower.visible });
    this.followers.set(object, follower);
    return object.once("destroy", () => this.followers.delete(object) && follower.remove());
  }

  /** @private */
  place() {
    const { toViewer } = this.stage.projection;
    for (const [object, follower] of this.followers) {
      const { tx, ty } = object.parentContainer ? object.getWorldTransformMatrix() : { tx: object.x, ty: object.y };
      follower.at = add(this.toGame(tx, ty, object.elevation), scaled(toViewer, object.nearness));
      follower.visible = isShown(object);
    }
  }

  /**
   * Sprites are placed first, so that the handlers of their events find their sockets where they now are.
   * @private
   * @param {number} seconds
   */
  update(seconds) {
    if (!this.shown) return;
    this.place();
    this.shown.stage.update(seconds);
  }

  /** @private */
  clear() {
    this.followers.clear();
    if (this.shown) this.shown.destroy();
    this.shown = null;
  }
}
