#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 corner_uv;

uniform mat4 to_clip;
uniform vec2 slide;

layout(location = 0) out vec2 uv;

void main() {
  uv = corner_uv + slide;
  gl_Position = to_clip * vec4(position, 1);
}
