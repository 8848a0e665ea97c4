import { withHeight } from "./vectors.js";

/** @typedef {import("./format.js").SpriteData} SpriteData */

/** Collects one frame's cels in the table that shaders/cel.glsl reads. All the ground must come before any sprite. */
export class Cels {
  /**
   * @param {import("./view.js").View} view
   * @param {import("./pages.js").Pages} pages
   * @param {import("./table.js").Table} table
   */
  constructor(view, pages, table) {
    this.view = view;
    this.pages = pages;
    this.table = table;
    this.count = 0;
    this.groundCount = 0;
    /** The least and greatest level in view. They start at the camera's, in case nothing is. */
    this.levels = [view.fromGame(view.camera)[2], view.fromGame(view.camera)[2]];
    table.clear();
  }

  /** @type {(data: SpriteData, frame: string, at: number[], ragged: number, neighbours: number) => void} */
  addTile(data, frame, at, ragged, neighbours) {
    if (!this.place(data, frame, this.view.anchorOf(at), 0, { id: 0, tints: -1, emits: true })) return;
    this.table.push(at[2], 0, ragged, neighbours);
    ++this.groundCount;
  }

  /**
   * @param {import("./sprite.js").Sprite} sprite
   * @param {import("./tints.js").Tints} tints
   * @param {(top: number) => number} shadowLength The pixels that the shadow of something so high can cover.
   */
  addSprite(sprite, tints, shadowLength) {
    const { pieces, firstIds } = sprite.stage.wardrobe.figureOf(sprite.name, sprite.wear, sprite.bare);
    const { view, step, emits, playing: { index } } = sprite;
    const at = withHeight(sprite.at);
    const anchor = this.view.anchorOf(at);
    for (const piece of pieces) {
      const margin = sprite.shadow ? shadowLength(Math.abs(at[2]) + piece.height_range) : 0;
      const look = { id: firstIds[index] + step, tints: tints.add(piece, sprite), emits };
      if (this.place(piece, piece.clips[index].frames[view][step], anchor, margin, look))
        this.table.push(at[2], Number(sprite.shadow), 0, 0);
    }
  }

  /**
   * Writes all but the last entry of a cel's record, unless it is over `margin` pixels out of view.
   * @private
   * @param {SpriteData} data
   * @param {string} name
   * @param {number[]} anchor
   * @param {number} margin
   * @param {{id: number, tints: number, emits: boolean}} look
   */
  place(data, name, anchor, margin, { id, tints, emits }) {
    const { frame, low, range, levels, rows } = this.pages.celOf(data, name);
    const x = anchor[0] - data.anchor[0] + frame.left;
    const y = anchor[1] - data.anchor[1] + frame.top;
    if (!this.view.overlaps(x, y, frame.w, frame.h, margin)) return false;
    const base = anchor[2] + low;
    if (this.view.overlaps(x, y, frame.w, frame.h)) {
      this.levels[0] = Math.min(this.levels[0], base);
      this.levels[1] = Math.max(this.levels[1], base + range);
    }
    this.table.push(x, y, frame.w, frame.h);
    this.table.push(frame.x, frame.y, frame.page, tints);
    this.table.push(base, range, emits ? data.emissive_scale : 0, id);
    this.table.push(levels[0], levels[1], rows[0], rows[1]);
    ++this.count;
    return true;
  }
}
