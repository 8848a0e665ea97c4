#version 450
#include "toon.glsl"

layout(location = 0) in vec3 place;
layout(location = 1) in vec3 outward;

layout(location = 0) out vec4 color;
layout(location = 1) out vec4 ink;

void Shade(vec3 albedo, vec3 emitted, float alpha) {
  vec3 normal = outward * inversesqrt(dot(outward, outward) + 1e-24);
  vec3 lamps = Lamplight(place, normal);
  color = vec4(ToonShade(albedo, normal, lamps) + emitted, 1) * alpha;
  ink = vec4(sqrt((0.13 * albedo + vec3(0.008, 0.005, 0.014)) * (daylight + 0.5 * lamps) + 0.1 * emitted), 1);
}

#ifdef MODEL
// Its colour and amount.
uniform vec4 tint;
// The tint's emission, the opacity, and the alpha below which there are holes.
uniform vec3 look;
uniform vec3 emissive;

layout(location = 2) in vec4 paint;
#ifdef TEXTURED
layout(binding = 0) uniform sampler2D base_map;
layout(location = 3) in vec2 on_map;
#endif

void main() {
  vec4 base = paint;
#ifdef TEXTURED
  base *= texture(base_map, on_map);
  if (base.a < look.z) discard;
#endif
  // The tint keeps the paint's light and dark.
  vec3 tinted = tint.rgb * (0.25 + 0.9 * sqrt(dot(base.rgb, vec3(0.3, 0.6, 0.1))));
  Shade(mix(base.rgb, tinted, tint.a), emissive + tinted * look.x, look.y);
}
#else
layout(location = 2) in vec3 look;
layout(location = 3) flat in mat3x4 palette;

void main() {
  if (look.y < 0.15) discard;
  vec3 albedo = ToneOf(look.x, palette[0], palette[1], palette[2]);
  Shade(albedo, albedo * look.z, 1);
}
#endif
