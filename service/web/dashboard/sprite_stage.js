// Draws a baked sprite with the web runtime: in daylight as its preview is, or by a lamp that the pointer holds.
import { Atlas, Stage } from "./runtime/index.js";

// The day is dimmed, so that the lamp shows against it.
const DAYLIGHT_BESIDE_LAMP = 0.25;
const LAMP_COLOR = [1, 0.9, 0.74];
// These are multiples of the sprite's size. The lamp stays outside the sprite, wherever the pointer is.
const LAMP_DISTANCE = 0.9;
const LAMP_RANGE = 4;

// All viewers share one context, as a browser allows only a few. It is null if the browser has no WebGL 2.
let gl;
let current = null;

// Each frame is a page, since a whole strip may be wider than a texture can be.
function atlasOf({ info, frames }) {
  const size = { w: info.frame_w, h: info.frame_h };
  const whole = { x: 0, y: 0, ...size };
  const pictures = {};
  const textures = frames.map((maps, number) => {
    const files = Object.fromEntries(Object.keys(maps).map((map) => [map, `${number}/${map}`]));
    for (const [map, file] of Object.entries(files)) pictures[file] = maps[map];
    return { size, maps: files, frames: [{ filename: `${number}`, frame: whole, spriteSourceSize: whole }] };
  });
  const { tile_w = 32, tile_h = 32, px_per_unit, yaw = 45 } = info;
  const variants = frames.map((_, number) => `${number}`);
  const sprite = { ...info, variants, wang: null, projection: { tile_w, tile_h, px_per_unit, yaw },
    clips: [{ name: "", loop: false, durations: [0], frames: variants.map((name) => [name]) }] };
  return Atlas.fromData({ atlas: { textures }, animations: { version: 1, sprites: { sprite }, sheets: {} }, pictures });
}

function stageOf(sprite) {
  const { frame_w: width, frame_h: height, anchor } = sprite.info;
  Object.assign(gl.canvas, { width, height });
  const stage = Object.assign(new Stage(gl, atlasOf(sprite)), { background: null, outline: 0 });
  stage.camera = stage.projection.toGame([(width >> 1) - anchor[0], (height >> 1) - anchor[1], 0]);
  return { sprite, stage, actor: stage.add("sprite"), lamp: stage.addLight({ color: LAMP_COLOR, size: 0 }) };
}

function lampBefore(pixel, stage, info) {
  const { toViewer, scale } = stage.projection;
  const size = Math.max(info.frame_w / scale, info.frame_h / scale, info.height_range);
  const behind = stage.toGame(pixel);
  const middle = [0, 0, info.height_range / 2];
  const lead = toViewer.reduce((sum, share, axis) => sum + share * (behind[axis] - middle[axis]), 0);
  const at = behind.map((value, axis) => value + toViewer[axis] * (LAMP_DISTANCE * size - lead));
  // A larger sprite's lamp is further off, and so must be brighter.
  return { at, range: LAMP_RANGE * size, intensity: 1.9 + 0.5 * size * size };
}

export function canLight() {
  if (gl === undefined) gl = document.createElement("canvas").getContext("webgl2", { antialias: false, depth: false });
  return gl !== null;
}

// Returns a canvas with one frame. `pointer` is the texel that the lamp hangs in front of, or null for plain daylight.
export function lightSprite(sprite, frame, pointer) {
  if (current && current.sprite !== sprite) {
    current.stage.destroy();
    current = null;
  }
  current = current || stageOf(sprite);
  const { stage, actor, lamp } = current;
  actor.variant = frame;
  lamp.visible = stage.shadows = pointer !== null;
  stage.skylight = stage.sun.intensity = pointer ? DAYLIGHT_BESIDE_LAMP : 1;
  if (pointer) Object.assign(lamp, lampBefore(pointer, stage, sprite.info));
  stage.draw();
  return gl.canvas;
}
