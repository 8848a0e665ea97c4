import { add, dot, matrixOf, withHeight } from "./vectors.js";

/** The part of screen space that is drawn. View space is screen space, measured from its top left corner. */
export class View {
  /**
   * @param {import("./projection.js").Projection} projection
   * @param {number[]} camera The point in the middle of the picture.
   * @param {number[]} size
   */
  constructor(projection, camera, size) {
    const [x, y] = projection.anchorOf(camera);
    this.projection = projection;
    this.camera = withHeight(camera);
    this.size = size;
    this.corner = [x - (size[0] >> 1), y - (size[1] >> 1), 0];
  }

  /** @param {number[]} point */
  fromGame(point) {
    const [x, y, level] = this.projection.toScreen(point);
    return [x - this.corner[0], y - this.corner[1], level];
  }

  /** @param {number[]} point */
  anchorOf(point) {
    const [x, y, level] = this.projection.anchorOf(point);
    return [x - this.corner[0], y - this.corner[1], level];
  }

  /** @param {number[]} point */
  toGame(point) {
    return this.projection.toGame(add(point, this.corner));
  }

  /**
   * Returns whether a rectangle comes within `margin` pixels of the view.
   * @type {(x: number, y: number, width: number, height: number, margin?: number) => boolean}
   */
  overlaps(x, y, width, height, margin = 0) {
    return x < this.size[0] + margin && y < this.size[1] + margin && x + width > -margin && y + height > -margin;
  }

  /**
   * Returns half the width and height, in pixels, of a ball with this radius.
   * @param {number} radius
   */
  reachOf(radius) {
    return [this.projection.across, this.projection.down].map((axis) => radius * Math.sqrt(dot(axis, axis)));
  }

  /**
   * Returns the values for shaders/stage.glsl and shadow.glsl.
   * @param {number[]} levels The least and greatest level in view.
   */
  uniforms(levels) {
    return {
      game_to_view: matrixOf((point) => this.fromGame(point)),
      view_to_game: matrixOf((point) => this.toGame(point)),
      view_size: this.size,
      view_ray: this.projection.toViewer,
      texels_per_level: this.projection.texelsPerLevel,
      rows_per_level: this.projection.rowsPerLevel,
      level_range: [levels[0] - 1, levels[1] + 1],
    };
  }
}
