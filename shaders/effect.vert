#version 450
// Places an EffectMesh, of render/toon/effect_geometry.h. With SHADOW, it is flattened along the sun's rays.
#include "camera.glsl"
#include "light.glsl"
#include "mesh.glsl"

layout(location = kCustom) in vec4 vertex_look;
layout(location = kCustom + 1) in mat3x4 channels;
layout(location = kCustom + 4) in vec4 vertex_grain;

#ifdef SOLID
layout(location = 0) out vec3 point;
layout(location = 1) out vec3 outward;
#endif
layout(location = 2) out vec4 look;
layout(location = 3) out vec4 grain;
#ifdef OWN_COLORS
layout(location = 4) out vec4 tint;
layout(location = 5) out vec2 uv;
#endif
layout(location = 6) flat out mat3x4 palette;

void main() {
#ifdef SHADOW
  gl_Position = WorldToClip(vec3(position.xy - to_sun.xy / to_sun.z * max(position.z, 0.0), 0));
#else
  gl_Position = WorldToClip(position);
#endif
#ifdef SOLID
  point = position;
  outward = normal;
#endif
  look = vertex_look;
  grain = vertex_grain;
#ifdef OWN_COLORS
  tint = color;
  uv = base_uv;
#endif
  palette = channels;
}
