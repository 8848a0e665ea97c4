#version 450
// Flattens a character on to the ground along the sun's rays.
#include "camera.glsl"
#include "light.glsl"
#include "mesh.glsl"

void main() {
  vec3 point = (model_to_world * vec4(position, 1)).xyz;
  gl_Position = WorldToClip(vec3(point.xy - to_sun.xy / to_sun.z * max(point.z, 0.0), 0));
}
