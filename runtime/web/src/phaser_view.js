// Shows a stage in a Phaser scene. Phaser 3 draws with WebGL 1, so the stage draws on a canvas of its own, which
// becomes a texture. Phaser's world is the stage's picture without end, with game space's origin at (0, 0).

// The canvas grows in steps of this many pixels, so that a smooth zoom seldom makes it anew.
const SIZE_STEP = 32;

let viewCount = 0;

/**
 * Returns the middle and the size of what a camera sees of the world, however it is turned, zoomed or shaken.
 * @param {any} camera A Phaser.Cameras.Scene2D.Camera
 */
function boundsSeenBy(camera) {
  const corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(([right, down]) =>
    camera.getWorldPoint(camera.x + right * camera.width, camera.y + down * camera.height));
  const ranges = ["x", "y"].map((axis) => [Math.min, Math.max].map((end) => end(...corners.map((at) => at[axis]))));
  return {
    middle: ranges.map(([low, high]) => Math.round((low + high) / 2)),
    size: ranges.map(([low, high]) => SIZE_STEP * Math.ceil((high - low + 2) / SIZE_STEP)),
  };
}

export class StageView {
  /**
   * @param {any} scene A Phaser.Scene
   * @param {import("./index.js").Stage} stage
   * @param {() => void} beforeDraw
   */
  constructor(scene, stage, beforeDraw) {
    this.stage = stage;
    stage.background = null;
    this.texture = scene.textures.addImage(`kiln-stage-${viewCount++}`, stage.gl.canvas);
    this.image = scene.add.image(0, 0, this.texture).setOrigin(0).setDepth(-1);
    // Phaser asks this once a camera has moved for the frame, so the picture never lags behind a camera that follows.
    const { willRender } = this.image;
    this.image.willRender = (/** @type {unknown} */ camera) => {
      if (!willRender.call(this.image, camera)) return false;
      beforeDraw();
      this.draw(camera);
      return true;
    };
  }

  /**
   * Returns the point of the ground that is drawn at a place. In a level view, that of the plane through the origin.
   * @type {(x: number, y: number) => number[]}
   */
  toGame(x, y) {
    const [left, top] = this.stage.toScreen([0, 0, 0]);
    return this.stage.toGame([x + left, y + top], 0);
  }

  /** @param {number[]} point */
  toWorld(point) {
    const [left, top] = this.stage.toScreen([0, 0, 0]);
    const [x, y] = this.stage.toScreen(point);
    return { x: x - left, y: y - top };
  }

  /**
   * @private
   * @param {unknown} camera
   */
  draw(camera) {
    const { middle, size } = boundsSeenBy(camera);
    this.resize(size);
    this.stage.camera = this.toGame(middle[0], middle[1]);
    this.stage.draw();
    this.texture.source[0].update();
    const [left, top] = this.stage.toScreen([0, 0, 0]);
    this.image.setPosition(-left, -top);
  }

  /**
   * @private
   * @param {number[]} size
   */
  resize([width, height]) {
    const [source] = this.texture.source;
    if (source.width === width && source.height === height) return;
    Object.assign(source.image, { width, height });
    Object.assign(source, { width, height });
    this.texture.get().setSize(width, height);
    this.image.setSizeToFrame();
  }

  destroy() {
    const { gl } = this.stage;
    this.image.destroy();
    if (this.texture.manager) this.texture.manager.remove(this.texture);
    this.stage.destroy();
    // A browser allows only a few contexts, and would not collect this one before a scene has restarted many times.
    const losing = gl.getExtension("WEBGL_lose_context");
    if (losing) losing.loseContext();
  }
}
