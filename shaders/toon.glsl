// What the passes of the toon stage, and sheets, share.

// Where the game's origin lands in the picture, and the picture's size.
uniform vec4 view;
uniform float texels_per_tile;
// From the picture to the ground's texture.
uniform vec2 to_ground;
uniform vec3 to_sun;
uniform vec3 sunlight;
uniform vec3 ambient;
// All that falls on level ground.
uniform vec3 daylight;
// Two vectors each: place and 1 / range; colour and level.
uniform vec4 lights[8];

// All the points on a pixel lie along one ray, so their heights order them. The ground is just below height 0.
const float kGroundDepth = 0.125;
const float kDepthPerTile = 1.0 / 1024;

vec4 ToClip(vec3 point) {
  vec2 screen = view.xy + texels_per_tile * vec2(0.70711 * (point.x - point.y), 0.70711 * (point.x + point.y) - point.z);
  return vec4(2 * screen / view.zw - 1, kGroundDepth + (point.z + 0.01) * kDepthPerTile, 1);
}

// A point light's strength, in steps that are each 2.5 times the last. `light` is its place and 1 / range.
float SteppedLight(vec4 light, float level, vec3 point, float facing) {
  float window = max(1 - distance(light.xyz, point) * light.w, 0.0);
  vec4 passed = step(vec4(0.06, 0.15, 0.375, 0.94), vec4(level * window * window * facing));
  return dot(passed, vec4(0.13, 0.2, 0.45, 0.9));
}

vec3 OneLamplight(vec4 light, vec4 hue, vec3 place, vec3 normal) {
  // A flash inside a body must still light it, so the light wraps well round.
  float facing = 0.55 + 0.45 * dot(normal, normalize(light.xyz - place + vec3(0.3, 0.3, 0.4)));
  return hue.rgb * SteppedLight(light, hue.a, place, facing);
}

vec3 Lamplight(vec3 place, vec3 normal) {
  return OneLamplight(lights[0], lights[1], place, normal) + OneLamplight(lights[2], lights[3], place, normal) +
         OneLamplight(lights[4], lights[5], place, normal) + OneLamplight(lights[6], lights[7], place, normal);
}

vec3 ToonShade(vec3 albedo, vec3 normal, vec3 lamps) {
  vec2 bands = step(vec2(0.05, 0.55), vec2(dot(normal, to_sun)));
  vec3 lit = albedo * ((ambient + 0.06) * (1.0 + 0.35 * step(0.3, normal.z)) + sunlight * dot(bands, vec2(0.45, 0.4)));
  // Some of a light's own colour shows on any paint.
  return lit + lamps * (0.8 * albedo + 0.04);
}

// `tone` picks one of four.
vec3 ToneOf(float tone, vec4 reds, vec4 greens, vec4 blues) {
  vec4 pick = vec4(equal(ivec4(clamp(tone, 0.0, 3.5)), ivec4(0, 1, 2, 3)));
  return vec3(dot(reds, pick), dot(greens, pick), dot(blues, pick));
}
