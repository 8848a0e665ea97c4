#version 300 es
// Lights a sprite with Kiln's own shaders: in daylight as its preview is, or by a lamp that the pointer holds.
precision highp float;
precision highp int;
#include "camera.glsl"
#include "light.glsl"
#include "physical.glsl"
#include "tone_map.glsl"

uniform sampler2D albedo, normal, material, emissive, height;
uniform float height_range;
uniform float emissive_scale;
// The pixel that the lamp hangs in front of, and 1 if it is lit.
uniform vec3 pointer;

out vec4 color;

// The day is dimmed, so that the lamp shows against it.
const float kDaylightBesideLamp = 0.25;
const vec3 kLampColor = vec3(1.9, 1.7, 1.4);
// These are multiples of the sprite's size.
const float kLampLift = 0.6;
const float kLampRange = 4.0;

vec3 Lamplight(Brdf brdf, vec3 point) {
  float size = max(window_size.x, window_size.y) / tile_size.x;
  float above_anchor = max(-(pointer.y + window_corner.y), 0.0) / px_per_unit;
  vec3 lamp = PixelToGame(pointer.xy, 0.5 * above_anchor + kLampLift * size);
  // A larger sprite's lamp is further off, and so must be brighter.
  vec3 radiance = kLampColor * (1.0 + kLampFalloff * kLampLift * size * size);
  return ShadeByLamp(brdf, lamp - point, radiance, kLampRange * size, 1.0, 0.0);
}

void main() {
  vec2 pixel = vec2(gl_FragCoord.x, window_size.y - gl_FragCoord.y);
  ivec2 at = ivec2(pixel);
  vec4 paint = texelFetch(albedo, at, 0);
  Brdf brdf = MakeBrdf(SrgbToLinear(paint.rgb), texelFetch(material, at, 0).rgb,
                       normalize(texelFetch(normal, at, 0).rgb * 2.0 - 1.0), normalize(ScreenToGame(vec2(0), 1.0)));
  vec3 lit = ShadeBySky(brdf, CurrentSky(), 1.0, 1.0) * mix(1.0, kDaylightBesideLamp, pointer.z) +
             Lamplight(brdf, PixelToGame(pixel, texelFetch(height, at, 0).r * height_range)) * pointer.z;
  lit = ApplyToneMap(lit + SrgbToLinear(texelFetch(emissive, at, 0).rgb) * emissive_scale);
  color = vec4(mix(12.92 * lit, 1.055 * pow(lit, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, lit)), 1) * paint.a;
}
