#version 450
// Paintings carry their own light, so their sRGB values are used as they are.

layout(binding = 0) uniform sampler2D painting;
layout(binding = 1) uniform sampler2D shadows;

uniform vec3 shadow_color;
// The tint is premultiplied by its alpha.
uniform vec4 tint;

layout(location = 0) in vec2 uv;

layout(location = 0) out vec4 color;

// This is kAlphaTest of render/painted/town.h.
const float kAlphaTest = 0.35;
// Fainter paint covers no sample, however steeply its alpha changes.
const float kFaintestPaint = 0.02;

void main() {
#ifdef CUT_OUT
  // The painting is mirrored here, since Mesa's fast filtering path cannot do that.
  vec4 paint = texture(painting, vec2(1 - abs(mod(uv.x, 2) - 1), uv.y));
  // The share of the pixel in which alpha passes the test, as a number of its four samples.
  float share = clamp((paint.a - kAlphaTest) / max(fwidth(paint.a), 1e-4) + 0.5, 0.0, 1.0);
  gl_SampleMask[0] = paint.a > kFaintestPaint ? (1 << int(4 * share + 0.5)) - 1 : 0;
  color = vec4(paint.rgb, 1);
#elif defined(CARD)
  color = tint * texture(painting, uv).a;
#else
  color = tint * vec4(texture(painting, uv).rgb, 1);
#endif
#ifdef SHADOWED
  color.rgb *= mix(vec3(1), shadow_color, texture(shadows, uv).r);
#endif
}
