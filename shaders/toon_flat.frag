#version 450
#include "toon.glsl"

layout(location = 0) out vec4 color;

#ifdef SHADOW
layout(binding = 0) uniform sampler2D lit_ground;

// It replaces the ground, so shadows that overlap are no darker.
void main() { color = texelFetch(lit_ground, ivec2(gl_FragCoord.xy + to_ground), 0) * vec4(0.9 * ambient / daylight, 1); }
#else
layout(location = 0) in vec2 look;
layout(location = 1) flat in mat3x4 palette;

void main() { color = vec4(ToneOf(look.x, palette[0], palette[1], palette[2]), 1) * clamp(look.y, 0.0, 1.0); }
#endif
