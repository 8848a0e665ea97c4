import { Texture } from "./device.js";

// This is kTableWidth, of shaders/stage.glsl.
const WIDTH = 1024;

/** A list of vec4s that a shader can read. It is written afresh for each frame. */
export class Table {
  /** @param {import("./device.js").Device} device */
  constructor(device) {
    this.texture = new Texture(device, "RGBA32F");
    this.values = new Float32Array(4 * WIDTH);
    this.length = 0;
  }

  clear() {
    this.length = 0;
  }

  /** @type {(x: number, y: number, z: number, w: number) => void} */
  push(x, y, z, w) {
    if (this.length === this.values.length) {
      const old = this.values;
      this.values = new Float32Array(2 * old.length);
      this.values.set(old);
    }
    this.values[this.length++] = x;
    this.values[this.length++] = y;
    this.values[this.length++] = z;
    this.values[this.length++] = w;
  }

  /** @param {number[]} values Their number must be a multiple of four. */
  append(values) {
    for (let i = 0; i < values.length; i += 4) this.push(values[i], values[i + 1], values[i + 2], values[i + 3]);
  }

  upload() {
    this.texture.resize([WIDTH, this.values.length / (4 * WIDTH)]);
    this.texture.write([WIDTH, Math.ceil(this.length / (4 * WIDTH))], this.values);
    return this.texture;
  }
}
