// Runs sprite_light.frag on a baked sprite's maps.

// This is SkyAt() of render/core/light.h, by which previews and atlases are lit.
const SKY = {
  to_sun: [0, 0.57358, 0.81915], sunlight: [0.86, 0.79, 0.64], skylight: [0.36, 0.43, 0.58], bounce: [0.25, 0.24, 0.21],
};
const COVER_CANVAS = `#version 300 es
void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }`;

// Returns a shader with its #include lines filled in.
async function sourceOf(name) {
  const parts = (await (await fetch(new URL(name, import.meta.url))).text()).split(/^#include "(.+)"/m);
  return (await Promise.all(parts.map((part, index) => (index % 2 ? sourceOf(part) : part)))).join("");
}

// Returns a function that lights one frame into a canvas, or null if the browser has no WebGL 2. That function takes
// an ImageData for each map, and the texel that the lamp hangs in front of, or null for plain daylight.
export async function newSpriteLighter() {
  const gl = document.createElement("canvas").getContext("webgl2", { antialias: false });
  if (!gl) return null;
  const program = gl.createProgram();
  for (const [stage, source] of [[gl.VERTEX_SHADER, COVER_CANVAS],
    [gl.FRAGMENT_SHADER, await sourceOf("sprite_light.frag")]]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const names = ["albedo", "normal", "material", "emissive", "height"];
  names.forEach((name, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  });
  return (info, maps, lamp) => {
    Object.assign(gl.canvas, { width: info.frame_w, height: info.frame_h });
    gl.viewport(0, 0, info.frame_w, info.frame_h);
    names.forEach((name, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, maps[name]);
    });
    for (const [name, value] of Object.entries({ ...SKY,
      tile_size: [info.tile_w || 32, info.tile_h || 32], px_per_unit: [info.px_per_unit],
      window_corner: info.anchor.map((each) => -each), window_size: [info.frame_w, info.frame_h],
      height_range: [info.height_range], emissive_scale: [info.emissive_scale],
      pointer: lamp ? [...lamp, 1] : [0, 0, 0] })) {
      gl[`uniform${value.length}fv`](gl.getUniformLocation(program, name), value);
    }
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return gl.canvas;
  };
}
