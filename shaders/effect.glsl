// The colour of a pixel of an effect, by its EffectPaint. It reads what effect.vert writes, and needs toon.glsl.

layout(binding = 0) uniform sampler2D picture;
layout(binding = 2) uniform sampler2D mask;

// The tone, alpha and emission, and 1 for the mask's negative.
layout(location = 2) in vec4 look;
// The place in the mask, the cut, and the tones that are gained towards it.
layout(location = 3) in vec4 grain;
#ifdef OWN_COLORS
layout(location = 4) in vec4 tint;
layout(location = 5) in vec2 uv;
#endif
layout(location = 6) flat in mat3x4 palette;

// What is cut into tones has a hard edge, where it grows fainter than this.
const float kFaintestPaint = 0.12;

// Returns the linear colour and its alpha, or discards the pixel.
vec4 PaintOfEffect() {
  float tone = look.x;
#ifdef OWN_COLORS
  vec4 paint = tint;
#ifdef TEXTURED
  paint *= texture(picture, uv);
#endif
#endif
#ifdef CUT
  // Only a pixel that has been sampled may be discarded, or its neighbours' mipmap levels would be undefined.
  float level = texture(mask, grain.xy).r;
  float margin = mix(level, 1.0 - level, look.w) - grain.z;
  if (margin < -1e-4) discard;
  tone += grain.w * max(1.0 - margin, 0.0);
#endif

#if defined(IN_TONES)
  float brightness = sqrt(dot(paint.rgb, vec3(0.3, 0.6, 0.1))) * paint.a;
#ifdef ON_BLACK
  if (brightness < kFaintestPaint) discard;
#endif
  if (paint.a < kFaintestPaint) discard;
  return vec4(ToneOf(tone + 4.0 * (1.0 - brightness), palette), look.y);
#elif defined(OWN_COLORS)
  return vec4(paint.rgb * max(1.0 - tone / 4.0, 0.0), paint.a * look.y);
#else
  return vec4(ToneOf(tone, palette), look.y);
#endif
}

// A solid cannot fade, so it vanishes below this alpha. Its own picture is cut out at a half.
#ifdef OWN_COLORS
const float kMinSolidAlpha = 0.5;
#else
const float kMinSolidAlpha = 0.15;
#endif
