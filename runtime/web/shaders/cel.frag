#version 450
// Copies a cel's texels into the G-buffer, recoloured by its tints.
#include "stage.glsl"
#include "cel.glsl"
#include "light.glsl"
#include "ragged.glsl"

// src/pages.js and src/tints.js give the layouts of these two.
layout(binding = 2) uniform usampler2DArray pages;
layout(binding = 3) uniform sampler2D tint_table;

layout(location = 0) flat in ivec4 source;
layout(location = 1) flat in vec4 look;
layout(location = 2) flat in ivec2 marks;

// The albedo, the material, the emission and the emission's scale.
layout(location = 0) out uvec4 surface;
layout(location = 1) out uvec4 geometry;

const int kEntriesPerTint = 12;
// The shade at which a texel is as bright as its tint's own colour.
const float kPlainShade = 128.0;

float TintEntry(int index) { return TableAt(tint_table, index / 4)[index % 4]; }
vec3 LinearOf(uint word) { return SrgbToLinear(UnpackBytes(word).rgb); }
float Brightest(vec3 color) { return max(max(color.r, color.g), color.b); }

// `mask` is the texel of tint.png. This follows Recolor, of render/bake/tints.cc.
void Recolor(ivec3 mask, inout uint albedo, inout uint emission) {
  int first = source.w + mask.g * kEntriesPerTint;
  if (TintEntry(first) < 0.0) return;
  bool has_ramp = TintEntry(first + 2) >= 0.0;
  if (has_ramp) {
    albedo = uint(TintEntry(first + 2 + (mask.b >> 4)));
    if ((emission & 0xFFFFFFu) != 0u) emission = uint(TintEntry(first + 2 + (mask.b & 15)));
    return;
  }
  vec3 from = LinearOf(uint(TintEntry(first)));
  vec3 to = LinearOf(uint(TintEntry(first + 1)));
  float share = float(mask.r) / 255.0;
  float amount = share * float(mask.b * mask.b) / (kPlainShade * kPlainShade);
  albedo = PackBytes(LinearToSrgb(clamp(LinearOf(albedo) - amount * from, 0.0, 1.0 - share) + amount * to));
  vec3 glow = LinearOf(emission);
  emission = PackBytes(LinearToSrgb(mix(glow, to * Brightest(glow) / max(Brightest(to), 1e-4), share)));
}

// Returns a value that is positive inside a ragged layer of ground.
float Inside() {
  // The layer was raised by whole texels, and a texel on the edge of two cells belongs to the one on its right.
  float level = ceil(look.x * texels_per_level - 0.5) / texels_per_level;
  return InsideLayer(ViewToGame(vec3(gl_FragCoord.xy + vec2(1e-2, 0), level)).xy, marks.y, look.w);
}

void main() {
  ivec3 at = source.xyz + ivec3(gl_FragCoord.xy, 0);
  uvec4 texel = texelFetch(pages, at, 0);
  if (texel.x >> 24 == 0u) discard;
  if (look.w > 0.0) {
    float inside = Inside();
    if (inside < 0.0) discard;
    if (inside < kRimWidth) texel.x = PackBytes(UnpackBytes(texel.x).rgb * kRimShade);
  }
  ivec3 mask = ivec3(texel.yzw >> 24);
  if (source.w >= 0 && mask.r > 0) Recolor(mask, texel.x, texel.w);
  float level = look.x + float(texelFetch(solids, at, 0).x) * (look.y / 65535.0);
  surface = uvec4(texel.xzw, floatBitsToUint(look.z));
  geometry = PackGeometry(level, uint(marks.x), texel.y);
  gl_FragDepth = DepthOfLevel(level);
}
