// With shaders.js, this is the only code that calls WebGL.
import { linkProgram, setUniform } from "./shaders.js";

// The layout and type of the texels that can be written to each format.
const TRANSFERS = /** @type {const} */ ({
  R8: ["RED", "UNSIGNED_BYTE"],
  RGBA8: ["RGBA", "UNSIGNED_BYTE"],
  RG16UI: ["RG_INTEGER", "UNSIGNED_SHORT"],
  RGBA16F: ["RGBA", "HALF_FLOAT"],
  RGBA32F: ["RGBA", "FLOAT"],
  RGBA32UI: ["RGBA_INTEGER", "UNSIGNED_INT"],
  DEPTH_COMPONENT16: ["DEPTH_COMPONENT", "UNSIGNED_SHORT"],
  DEPTH_COMPONENT32F: ["DEPTH_COMPONENT", "FLOAT"],
});
// A texture that must fit a changing area grows by this many texels, so that it is seldom made anew.
const GROWTH = 64;

/** @typedef {Record<string, number | number[] | Texture>} Uniforms */

/**
 * One draw call.
 * @typedef {object} Pass
 * @property {string[]} shader The vertex shader's name, the fragment shader's, and any features to define.
 * @property {Uniforms} uniforms
 * @property {number} [quads] The default is 1.
 * @property {Texture[]} [colors] With neither these nor `depth`, it draws on the canvas.
 * @property {Texture} [depth] The greater depth wins.
 * @property {"GREATER" | "GEQUAL"} [depthTest]
 * @property {boolean} [keepsDepth]
 * @property {boolean} [clear] Whether the targets are first filled with zeros.
 * @property {"over" | "max"} [blend]
 */

export class Texture {
  /**
   * @param {Device} device
   * @param {keyof typeof TRANSFERS} format
   * @param {"NEAREST" | "LINEAR"} filter
   */
  constructor(device, format, filter = "NEAREST") {
    this.device = device;
    this.format = format;
    this.filter = filter;
    /** @type {WebGLTexture | null} */
    this.handle = null;
    /** It has a third number if the texture is an array. */
    this.size = [0, 0];
    this.resize([1, 1]);
    device.textures.add(this);
  }

  get target() {
    return this.size.length > 2 ? this.device.gl.TEXTURE_2D_ARRAY : this.device.gl.TEXTURE_2D;
  }

  /**
   * A new size loses the texels.
   * @param {number[]} size
   */
  resize(size) {
    if (String(size) === String(this.size)) return this;
    const { gl } = this.device;
    gl.deleteTexture(this.handle);
    [this.handle, this.size] = [gl.createTexture(), size];
    gl.bindTexture(this.target, this.handle);
    if (size.length > 2) gl.texStorage3D(this.target, 1, gl[this.format], size[0], size[1], size[2]);
    else gl.texStorage2D(this.target, 1, gl[this.format], size[0], size[1]);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(this.target, name, gl[this.filter]);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(this.target, name, gl.CLAMP_TO_EDGE);
    return this;
  }

  /**
   * Makes it at least this large, as far as the device allows, and not much larger.
   * @param {number[]} size
   */
  fit(size) {
    return this.resize(size.map((side, axis) => {
      const fits = this.size[axis] >= side && this.size[axis] <= 2 * side + GROWTH;
      return fits ? this.size[axis] : Math.min(Math.ceil((side + 1) / GROWTH) * GROWTH, this.device.maxSide);
    }));
  }

  /** @type {(size: number[], texels: ArrayBufferView, layer?: number) => void} */
  write([width, height], texels, layer = 0) {
    const { gl } = this.device;
    const [layout, type] = TRANSFERS[this.format].map((name) => gl[name]);
    gl.bindTexture(this.target, this.handle);
    if (this.size.length > 2) gl.texSubImage3D(this.target, 0, 0, 0, layer, width, height, 1, layout, type, texels);
    else gl.texSubImage2D(this.target, 0, 0, 0, width, height, layout, type, texels);
  }
}

/** @typedef {{programs: Map<string, ReturnType<typeof linkProgram>>, users: Set<Device>}} SharedPrograms */

/** @type {WeakMap<WebGL2RenderingContext, SharedPrograms>} */
const programsByContext = new WeakMap();

/**
 * A context's stages share their programs, which are slow to link, so one that replaces another draws at once.
 * @type {(gl: WebGL2RenderingContext) => SharedPrograms}
 */
function programsOf(gl) {
  const known = programsByContext.get(gl);
  if (known) return known;
  const shared = { programs: new Map(), users: new Set() };
  programsByContext.set(gl, shared);
  gl.canvas.addEventListener("webglcontextlost", () => programsByContext.delete(gl), { once: true });
  return shared;
}

/** Owns the objects that a stage makes in a WebGL context. */
export class Device {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    if (!gl.getExtension("EXT_color_buffer_float") && !gl.getExtension("EXT_color_buffer_half_float"))
      throw new Error("this device cannot draw into floating-point textures, which lighting needs");
    this.gl = gl;
    /** @type {number} */
    this.maxSide = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    /** @type {number} */
    this.maxLayers = gl.getParameter(gl.MAX_ARRAY_TEXTURE_LAYERS);
    /** @type {Set<Texture>} */
    this.textures = new Set();
    this.shared = programsOf(gl);
    this.shared.users.add(this);
    /** @type {Map<Texture, WebGLFramebuffer | null>} Each is named by the first of its targets. */
    this.framebuffers = new Map();
    this.vertices = gl.createVertexArray();
    this.drawCalls = 0;
    this.reset();
  }

  /** Undoes what other code may have set in the context, and starts to count draw calls again. */
  reset() {
    const { gl } = this;
    for (const test of [gl.CULL_FACE, gl.SCISSOR_TEST, gl.STENCIL_TEST, gl.DITHER]) gl.disable(test);
    for (const name of [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL]) gl.pixelStorei(name, 0);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.colorMask(true, true, true, true);
    gl.bindVertexArray(this.vertices);
    this.drawCalls = 0;
  }

  /**
   * Returns a picture's exact texels, with red in the lowest byte. A 2D canvas would premultiply them.
   * @type {(picture: import("./atlas.js").Picture, size: {w: number, h: number}) => Uint32Array}
   */
  texelsOf(picture, { w, h }) {
    if (picture.width !== w || picture.height !== h)
      throw new Error(`a page is ${w}x${h}, but one of its pictures is ${picture.width}x${picture.height}`);
    const { gl } = this;
    const texels = new Uint32Array(w * h);
    const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.readPixels(0, 0, w, h, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels.buffer));
    gl.deleteFramebuffer(framebuffer);
    gl.deleteTexture(texture);
    return texels;
  }

  /** @param {Pass} pass */
  draw(pass) {
    const { quads = 1 } = pass;
    this.bindTargets(pass);
    if (pass.clear) this.clear(pass);
    if (quads === 0) return;
    this.setState(pass);
    this.useProgram(pass);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, 6 * quads);
    ++this.drawCalls;
  }

  destroy() {
    const { gl } = this;
    for (const texture of this.textures) gl.deleteTexture(texture.handle);
    this.shared.users.delete(this);
    if (this.shared.users.size === 0) {
      for (const { program } of this.shared.programs.values()) gl.deleteProgram(program);
      this.shared.programs.clear();
    }
    for (const framebuffer of this.framebuffers.values()) gl.deleteFramebuffer(framebuffer);
    gl.deleteVertexArray(this.vertices);
  }

  /** @param {Pass} pass */
  bindTargets({ colors = [], depth }) {
    const { gl } = this;
    const first = colors[0] || depth;
    if (first && !this.framebuffers.has(first)) this.framebuffers.set(first, gl.createFramebuffer());
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffers.get(first) || null);
    const [width, height] = first ? first.size : [gl.drawingBufferWidth, gl.drawingBufferHeight];
    gl.viewport(0, 0, width, height);
    if (!first) return;
    const points = colors.map((_, i) => gl.COLOR_ATTACHMENT0 + i);
    colors.forEach((color, i) => gl.framebufferTexture2D(gl.FRAMEBUFFER, points[i], gl.TEXTURE_2D, color.handle, 0));
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth ? depth.handle : null, 0);
    gl.drawBuffers(points);
  }

  /** @param {Pass} pass */
  clear({ colors = [], depth }) {
    const { gl } = this;
    colors.forEach(({ format }, i) => {
      if (format.endsWith("UI")) gl.clearBufferuiv(gl.COLOR, i, [0, 0, 0, 0]);
      else gl.clearBufferfv(gl.COLOR, i, [0, 0, 0, 0]);
    });
    gl.depthMask(true);
    if (depth) gl.clearBufferfv(gl.DEPTH, 0, [0]);
  }

  /** @param {Pass} pass */
  setState({ depth, depthTest = "GEQUAL", keepsDepth, blend }) {
    const { gl } = this;
    gl[depth ? "enable" : "disable"](gl.DEPTH_TEST);
    gl.depthFunc(gl[depthTest]);
    gl.depthMask(!keepsDepth);
    gl[blend ? "enable" : "disable"](gl.BLEND);
    gl.blendEquation(blend === "max" ? gl.MAX : gl.FUNC_ADD);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {Pass} pass */
  useProgram({ shader, uniforms }) {
    const { gl } = this;
    const linked = this.shared.programs.get(String(shader)) || linkProgram(gl, shader);
    this.shared.programs.set(String(shader), linked);
    gl.useProgram(linked.program);
    let unit = 0;
    for (const { name, type, location } of linked.uniforms) {
      const value = uniforms[name];
      if (value instanceof Texture) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(value.target, value.handle);
        gl.uniform1i(location, unit++);
      } else if (value !== undefined) {
        // Drivers differ in which unused uniforms they drop, so one that has no value is left alone.
        setUniform(gl, type, location, Array.isArray(value) ? value : [value]);
      }
    }
  }
}
