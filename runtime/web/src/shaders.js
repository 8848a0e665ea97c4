import { GLSL } from "./glsl.js";

const PRECISIONS = ["float", "int", "sampler2D", "usampler2D", "usampler2DArray"]
  .map((type) => `precision highp ${type};`);

/**
 * Turns one of Kiln's GLSL 4.50 files into GLSL ES 3.00, which matches samplers and varyings by name.
 * @type {(file: string, defines: string[]) => string}
 */
function sourceOf(file, defines) {
  const varying = file.endsWith(".vert") ? /layout\(location = \d+\) /g : /layout\(location = \d+\) (?=(flat )?in )/g;
  const head = ["#version 300 es", ...PRECISIONS, ...defines.map((name) => `#define ${name}`)].join("\n");
  return GLSL[file].replace(/^#include "(.+)"/gm, (_, included) => GLSL[included])
    .replace("#version 450", head).replace(/layout\(binding = \d+\) /g, "").replace(varying, "");
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string[]} shader The vertex shader's name, the fragment shader's, and any features to define.
 */
export function linkProgram(gl, [vertex, fragment, ...defines]) {
  const program = /** @type {WebGLProgram} */ (gl.createProgram());
  const stages = [`${vertex}.vert`, `${fragment}.frag`].map((file, i) => {
    const stage = /** @type {WebGLShader} */ (gl.createShader(i === 0 ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER));
    gl.shaderSource(stage, sourceOf(file, defines));
    gl.compileShader(stage);
    gl.attachShader(program, stage);
    return stage;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    const logs = [...stages.map((stage) => gl.getShaderInfoLog(stage)), gl.getProgramInfoLog(program)];
    throw new Error(`${vertex}.vert and ${fragment}.frag did not compile: ${logs.join("\n")}`);
  }
  for (const stage of stages) gl.deleteShader(stage);
  const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => {
    const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
    return { name: name.replace("[0]", ""), type, location: gl.getUniformLocation(program, name) };
  });
  return { program, uniforms };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} type
 * @param {WebGLUniformLocation | null} location
 * @param {number[]} values
 */
export function setUniform(gl, type, location, values) {
  if (values.length === 0) return;
  if (type === gl.FLOAT) gl.uniform1fv(location, values);
  else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, values);
  else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, values);
  else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, values);
  else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, false, values);
  else gl.uniform1iv(location, values);
}
