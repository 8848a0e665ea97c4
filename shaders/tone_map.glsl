// The one tone map. This file is also C++ (see render/core/glsl.h) and GLSL ES.

// The brightest light goes this far towards white, and gets half as far at 1 + kPalingRange.
const float kPalest = 0.6f;
const float kPalingRange = 4.0f;

float Peak(vec3 light) { return max(max(light.x, light.y), light.z); }

// Keeps light up to 1 exactly. Brighter light pales towards white, but keeps its hue.
vec3 ApplyToneMap(vec3 light) {
  float peak = Peak(light);
  if (peak <= 1.0f) return light;
  return mix(light / peak, vec3(1.0f), kPalest * (peak - 1.0f) / (peak + (kPalingRange - 1.0f)));
}
