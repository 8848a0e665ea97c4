#version 450
// Draws the translucent parts of effects. With HARD they are pixel art, and each pixel is opaque or clear.
#include "camera.glsl"
#include "light.glsl"
#include "toon.glsl"
#include "effect.glsl"
#include "toon_output.glsl"

// The least alpha that shows, on the two colours of a chequerboard.
uniform vec2 least_alphas;

layout(location = 0) out vec4 color;
#ifdef HARD
// The colour of an outline beside this pixel, and its depth. A depth of 0 asks for none.
layout(location = 1) out vec4 ink;
#endif

const float kInkShade = 0.4;

void main() {
  vec4 paint = PaintOfEffect();
  float alpha = clamp(paint.a, 0.0, 1.0);
#ifdef ADDED
  // Light hides nothing, but is as much there as it is bright.
  float presence = alpha * min(sqrt(max(max(paint.r, paint.g), paint.b)), 1.0);
  float cover = 0.0;
#else
  float presence = alpha;
  float cover = alpha;
#endif
  float emission = look.z;
#ifdef HARD
  ivec2 pixel = ivec2(floor(gl_FragCoord.xy + window_corner));
  if (presence < least_alphas[(pixel.x + pixel.y) & 1]) discard;
  bool is_outlined = presence >= max(least_alphas.x, least_alphas.y);
#ifdef ADDED
  // It can no longer be faint, so it must not be dark either, and light has no outline.
  paint.rgb /= max(max(paint.r, paint.g), paint.b);
  is_outlined = false;
#endif
  alpha = presence = cover = 1.0;
  // Brighter light would pale the palette's colours.
  emission = min(emission, 1.0);
#endif
  // The share of its light that a glow does not emit comes from the sky.
  vec3 light = emission + daylight * max(1.0 - emission, 0.0);
  color = Output(vec4(paint.rgb * light * alpha, cover), presence, gl_FragCoord.z);
#ifdef HARD
#if defined(OWN_COLORS) && !defined(IN_TONES)
  vec3 darkest = paint.rgb;
#else
  vec3 darkest = ToneOf(3.0, palette);
#endif
  ink = vec4(darkest * light * kInkShade, is_outlined ? gl_FragCoord.z : 0.0);
#endif
}
