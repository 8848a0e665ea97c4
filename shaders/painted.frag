#version 450
// Paintings carry their own light, so their sRGB values are used as they are.

layout(binding = 0) uniform sampler2D painting;
layout(binding = 1) uniform sampler2D shadows;

uniform vec3 shadow_color;
// Premultiplied.
uniform vec4 tint;
uniform float least_alpha;

layout(location = 0) in vec2 uv;

layout(location = 0) out vec4 color;

const float kAlphaTest = 0.35;

void main() {
  vec4 paint = texture(painting, uv);
#ifdef CUT_OUT
  // The share of the pixel in which alpha passes the test, as a number of its four samples.
  float share = clamp((paint.a - kAlphaTest) / max(fwidth(paint.a), 1e-4) + 0.5, 0.0, 1.0);
  gl_SampleMask[0] = paint.a > 0.02 ? (1 << int(4 * share + 0.5)) - 1 : 0;
  color = vec4(paint.rgb, 1);
#else
#ifdef SHADOWED
  color = vec4(paint.rgb * mix(vec3(1), shadow_color, texture(shadows, uv).r), 1);
#else
  color = vec4(paint.rgb, 1) * tint * max(paint.a, least_alpha);
#endif
#endif
}
