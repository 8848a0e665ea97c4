#version 450
// Draws a character, with MODEL, or else the solid parts of effects.
#include "light.glsl"
#include "toon.glsl"
#include "toon_output.glsl"

layout(location = 0) in vec3 point;
layout(location = 1) in vec3 outward;

layout(location = 0) out vec4 color;
// The colour of an outline beside this pixel. Its square root is stored, so that 8 bits suffice for dark shades.
layout(location = 1) out vec4 ink;

// An outline is a dark, slightly violet shade of its solid, with a share of that solid's lamplight and emission.
const float kInkAlbedo = 0.13;
const vec3 kInkOnBlack = vec3(0.008, 0.005, 0.014);
const float kInkLamplight = 0.5;
const float kInkEmission = 0.1;

void Shade(vec3 albedo, vec3 emitted, float alpha) {
  vec3 normal = outward * inversesqrt(dot(outward, outward) + 1e-24);
  vec3 lamplight = Lamplight(point, normal);
  color = Output(vec4(ShadeToon(albedo, normal, lamplight) + emitted, 1) * alpha, alpha, gl_FragCoord.z);
  vec3 dark = (kInkAlbedo * albedo + kInkOnBlack) * (daylight + kInkLamplight * lamplight) + kInkEmission * emitted;
  ink = vec4(sqrt(dark), 1);
}

#ifdef MODEL
layout(binding = 0) uniform sampler2D base_map;

uniform vec3 tint_color;
uniform float tint_amount;
uniform float tint_emission;
uniform float opacity;
uniform float alpha_cutoff;
uniform vec3 emission;

layout(location = 2) in vec4 paint;
#ifdef TEXTURED
layout(location = 3) in vec2 uv;
#endif

// A tint follows the brightness of the paint beneath it, so that the paint's pattern still shows.
const vec3 kLuma = vec3(0.3, 0.6, 0.1);
const float kTintOnBlack = 0.25;
const float kTintGain = 0.9;

void main() {
  vec4 base = paint;
#ifdef TEXTURED
  base *= texture(base_map, uv);
  if (base.a < alpha_cutoff) discard;
#endif
  vec3 tinted = tint_color * (kTintOnBlack + kTintGain * sqrt(dot(base.rgb, kLuma)));
  Shade(mix(base.rgb, tinted, tint_amount), emission + tinted * tint_emission, opacity);
}
#else
#include "effect.glsl"

void main() {
  vec4 paint = PaintOfEffect();
  if (paint.a < kMinSolidAlpha) discard;
  Shade(paint.rgb, paint.rgb * look.z, 1);
}
#endif
