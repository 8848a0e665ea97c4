#version 450
// Draws the translucent parts of effects, in flat tones.
#include "light.glsl"
#include "toon.glsl"

layout(location = 0) in vec2 tone_alpha;
layout(location = 1) flat in mat3x4 palette;

layout(location = 0) out vec4 color;

void main() { color = vec4(ToneOf(tone_alpha.x, palette), 1) * clamp(tone_alpha.y, 0.0, 1.0); }
