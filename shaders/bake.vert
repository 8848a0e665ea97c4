#version 450
// Serves every pass of a bake. Outputs that a fragment shader does not read are dropped when linking.

uniform mat4 model_to_clip;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 base_uv;
layout(location = 5) in vec2 metal_rough_uv;
layout(location = 6) in vec2 normal_uv;
layout(location = 7) in vec2 emissive_uv;
layout(location = 8) in vec2 specular_uv;
layout(location = 9) in vec2 transmission_uv;
layout(location = 10) in float shell;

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

// The front and back passes must cover the same subsamples.
invariant gl_Position;

void main() {
  gl_Position = model_to_clip * vec4(position, 1.0);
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
}
