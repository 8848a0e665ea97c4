#version 450
// Softens contact shadows along one axis with a tent, which is the same as the two boxes of image/blur.h.

// It must be filtered linearly.
layout(binding = 0) uniform sampler2D sharp;

uniform vec2 axis;
// The radius of each box, in texels.
uniform int radius;

layout(location = 0) out vec4 soft;

void main() {
  vec2 per_texel = 1.0 / vec2(textureSize(sharp, 0));
  float peak = float(2 * radius + 1);
  float sum = peak * textureLod(sharp, gl_FragCoord.xy * per_texel, 0.0).r;
  // Each sample lies between two texels, so that the filter weighs them both.
  for (int i = 1; i < 2 * radius; i += 2) {
    float weight = 2.0 * (peak - float(i)) - 1.0;
    vec2 offset = axis * (float(i) + (peak - float(i) - 1.0) / weight);
    sum += weight * (textureLod(sharp, (gl_FragCoord.xy + offset) * per_texel, 0.0).r +
                     textureLod(sharp, (gl_FragCoord.xy - offset) * per_texel, 0.0).r);
  }
  soft = vec4(sum / (peak * peak));
}
