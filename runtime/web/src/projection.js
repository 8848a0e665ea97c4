import { add, dot, radians, scaled } from "./vectors.js";

// Below this pitch, a sprite has depth maps, since a texel's height no longer tells where it lies.
const LEAST_PITCH_FOR_HEIGHTS = radians(10) - 1e-5;
// Above this one, a unit of height covers too few texels to measure anything by.
const STEEPEST_PITCH = radians(70) + 1e-5;

/**
 * Removes the noise from a share that should be 0, a half or 1, so that tiles' edges fall where they should.
 * @param {number} value
 */
function exact(value) {
  const halves = Math.round(2 * value);
  return Math.abs(2 * value - halves) < 1e-9 ? halves / 2 : value;
}

/**
 * A parallel view, as in Kiln's render/core/projection.h. Screen space has x right and y down, in texels from the
 * game's origin. Its third coordinate is the level of shaders/stage.glsl: a height, or in a level view a depth.
 */
export class Projection {
  /** @param {import("./format.js").ProjectionData} data */
  constructor(data = { tile_w: 32, tile_h: 32, px_per_unit: 32 / Math.SQRT2, yaw: 45 }) {
    const [cos, sin] = [Math.cos(radians(data.yaw)), Math.sin(radians(data.yaw))];
    const span = Math.abs(cos) + Math.abs(sin);
    const edges = [exact(cos / span), exact(sin / span)];
    const pitch = Math.atan2(data.tile_h / span, data.px_per_unit);
    this.data = data;
    /** The texels in a tile's length, across the screen. */
    this.scale = data.tile_w / span;
    this.isLevel = Math.abs(pitch) < LEAST_PITCH_FOR_HEIGHTS || pitch < 0;
    this.isSteep = pitch > STEEPEST_PITCH;
    this.texelsPerLevel = this.isLevel || this.isSteep ? this.scale : data.px_per_unit;
    /** How far below a point the ground beneath it lies on the screen, for each unit of its level. */
    this.rowsPerLevel = this.isLevel ? 0 : data.px_per_unit;
    /** The unit vector that points back along the view. */
    this.toViewer = [sin * Math.cos(pitch), cos * Math.cos(pitch), Math.sin(pitch)];
    /** Each of these three gives a coordinate of screen space, by its dot product with a point. */
    this.across = [edges[0] * data.tile_w, -edges[1] * data.tile_w, 0];
    this.down = [edges[1] * data.tile_h, edges[0] * data.tile_h, -data.px_per_unit];
    this.nearer = this.isLevel ? this.toViewer : [0, 0, 1];
    /** This takes the place of `down` in maps of the ground, which a level view sees edge on. */
    this.downGround = this.isLevel ? [sin * this.scale, cos * this.scale, 0] : [this.down[0], this.down[1], 0];
  }

  /**
   * Throws unless a sprite or a sheet was baked for this view.
   * @type {(name: string, baked: import("./format.js").ProjectionData) => void}
   */
  requireMatch(name, baked) {
    const numbers = (/** @type {typeof baked} */ data) => [data.tile_w, data.tile_h, data.px_per_unit, data.yaw];
    if (numbers(baked).every((value, i) => Math.abs(value - numbers(this.data)[i]) < 1e-3)) return;
    throw new Error(`${name} was baked for ${JSON.stringify(baked)}, and the stage shows ` +
      `${JSON.stringify(this.data)}; bake it again, or give the stage that projection`);
  }

  /** @param {number[]} point */
  toScreen([x, y, z = 0]) {
    const { across, down, nearer } = this;
    return [across[0] * x + across[1] * y, down[0] * x + down[1] * y + down[2] * z,
      nearer[0] * x + nearer[1] * y + nearer[2] * z];
  }

  /**
   * Returns the same as toScreen, but on the nearest whole texel.
   * @param {number[]} point
   */
  anchorOf(point) {
    const [x, y, level] = this.toScreen(point);
    return [Math.floor(x + 0.5), Math.floor(y + 0.5), level];
  }

  /** @param {number[]} point A point of screen space. */
  toGame([x, y, level]) {
    if (!this.isLevel) return add(this.fromGround([x, y + level * this.rowsPerLevel]), [0, 0, level]);
    return add(add(along(this.across, x), along(this.down, y)), scaled(this.toViewer, level));
  }

  /**
   * Returns the place in a map of the ground that is beneath a point.
   * @param {number[]} point
   */
  toGround(point) {
    return [dot(this.across, point), dot(this.downGround, point)];
  }

  /** @param {number[]} place */
  fromGround([x, y]) {
    return add(along(this.across, x), along(this.downGround, y));
  }
}

/**
 * Returns the point on an axis whose dot product with that axis is `value`.
 * @type {(axis: number[], value: number) => number[]}
 */
const along = (axis, value) => scaled(axis, value / dot(axis, axis));
