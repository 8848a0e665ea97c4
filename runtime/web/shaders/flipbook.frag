#version 450
// Draws a frame of an effect sheet over the lit picture, as sheet.frag does in Kiln.
#include "stage.glsl"
#include "light.glsl"
#include "toon.glsl"

layout(binding = 1) uniform usampler2DArray pages;
layout(binding = 2) uniform usampler2DArray solids;

layout(location = 0) flat in vec4 placing;
layout(location = 1) flat in vec4 source;
layout(location = 2) flat in vec4 steps;
layout(location = 3) flat in vec4 origin;
layout(location = 4) flat in vec4 stance;
layout(location = 5) flat in ivec4 lamps;
layout(location = 6) flat in vec2 height_range;

layout(location = 0) out vec4 color;

// A billboard stands upright above its anchor, so as to stay before a figure, and leans forward below it.
const float kRiseBelowAnchor = 0.5;

void main() {
  vec2 in_quad = floor((gl_FragCoord.xy - placing.xy) / source.w);
  ivec3 in_pages = ivec3(source.xy + in_quad.x * steps.xy + in_quad.y * steps.zw, source.z);
  uvec4 texel = texelFetch(pages, in_pages, 0);
  vec4 paint = UnpackBytes(texel.x);
  if (paint.a == 0.0) discard;

  vec2 offset = gl_FragCoord.xy - placing.zw;
  float own_level = GameToView(origin.xyz).z;
  float above = stance.w > 0.0 ? mix(height_range.x, height_range.y, float(texelFetch(solids, in_pages, 0).x) / 65535.0)
                               : -offset.y * stance.x * (offset.y < 0.0 ? 1.0 : kRiseBelowAnchor);
  float level = max(own_level + above, stance.y);
  gl_FragDepth = clamp(DepthOfLevel(level), 0.0, 1.0);

  vec3 point = origin.xyz + mat3(view_to_game) * vec3(offset, level - own_level);
  vec3 normal = stance.z > 0.0 ? view_ray : vec3(0, 0, 1);
  vec3 lamplight = vec3(0);
  for (int i = 0; i < 4; ++i) {
    if (lamps[i] >= 0) lamplight += OneLamplight(lamps[i], point, normal);
  }
  vec3 glow = SrgbToLinear(UnpackBytes(texel.w).rgb);
  vec3 lit = ShadeToon(SrgbToLinear(paint.rgb), normal, lamplight) + glow * origin.w;
  color = vec4(origin.w < 0.0 && glow != vec3(0) ? glow : lit, 1) * paint.a;
}
