import { unknownName } from "./names.js";

/**
 * A body with what it wears.
 * @typedef {object} Figure
 * @property {import("./format.js").SpriteData[]} pieces The body, and then its layers.
 * @property {number[]} firstIds For each clip, the id of its first step. An outline parts sprites whose ids differ.
 */

/**
 * Returns the names of the sprites that make up a body in these outfits, layers and skin.
 * @type {(body: import("./format.js").SpriteData, name: string, wear: string[]) => string[]}
 */
function piecesOf({ layers = [], skins = [], outfits = [] }, name, wear) {
  const known = [...outfits.map((outfit) => outfit.name), ...layers.map((layer) => layer.name), ...skins];
  const stranger = wear.find((each) => !known.includes(each));
  if (stranger !== undefined) throw unknownName(name, "outfit, layer or skin", stranger, known);
  const worn = wear.flatMap((each) => (outfits.find((outfit) => outfit.name === each) || { wears: [each] }).wears);
  const skin = worn.filter((each) => skins.includes(each)).pop();
  const root = skin ? `${name}/skins/${skin}` : name;
  const wornLayers = layers.filter((layer) => worn.includes(layer.name));
  const shown = wornLayers.filter((layer) => !wornLayers.some((other) => other.hides.includes(layer.name)));
  return [root, ...shown.map((layer) => `${root}/layers/${layer.name}`)];
}

/** Puts figures together from an atlas's sprites, each only once. */
export class Wardrobe {
  /**
   * @param {import("./atlas.js").Atlas} atlas
   * @param {import("./projection.js").Projection} projection
   */
  constructor(atlas, projection) {
    this.atlas = atlas;
    this.projection = projection;
    /** @type {Map<string, Figure>} */
    this.figures = new Map();
    this.nextId = 1;
  }

  /** @type {(name: string, wear?: string[], bare?: boolean) => Figure} */
  figureOf(name, wear = [], bare = false) {
    const key = `${name}\n${bare}\n${wear}`;
    const figure = this.figures.get(key) || this.dress(name, wear, bare);
    this.figures.set(key, figure);
    return figure;
  }

  /** @type {(name: string, wear: string[], bare: boolean) => Figure} */
  dress(name, wear, bare) {
    const body = this.atlas.sprite(name);
    this.projection.requireMatch(name, body.projection);
    const pieces = piecesOf(body, name, wear).map(
      (piece) => (bare && this.atlas.sprites[`${piece}/bare`]) || this.atlas.sprite(piece));
    return { pieces, firstIds: body.clips.map((clip) => this.takeIds(clip.durations.length)) };
  }

  /** @param {number} count */
  takeIds(count) {
    this.nextId += count;
    return this.nextId - count;
  }
}
