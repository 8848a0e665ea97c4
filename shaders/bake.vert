#version 450
// Serves every pass of a bake. Outputs that a fragment shader does not read are dropped when linking.
#include "camera.glsl"
#include "mesh.glsl"

layout(location = kCustom) in float shell;
layout(location = kCustom + 1) in vec2 owner;

out vec3 v_normal;
out vec4 v_tangent;
out vec4 v_color;
out vec2 v_base_uv;
out vec2 v_metal_rough_uv;
out vec2 v_normal_uv;
out vec2 v_emissive_uv;
out vec2 v_specular_uv;
out vec2 v_transmission_uv;
flat out float v_shell;
flat out vec2 v_owner;

// The front and back passes must cover the same subsamples.
invariant gl_Position;

void main() {
  gl_Position = WorldToClip(position);
  v_normal = normal;
  v_tangent = tangent;
  v_color = color;
  v_base_uv = base_uv;
  v_metal_rough_uv = metal_rough_uv;
  v_normal_uv = normal_uv;
  v_emissive_uv = emissive_uv;
  v_specular_uv = specular_uv;
  v_transmission_uv = transmission_uv;
  v_shell = shell;
  v_owner = owner;
}
