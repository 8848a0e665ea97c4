#version 450

// Already lit. Alpha is the share that is sea.
layout(binding = 0) uniform sampler2D cover;

uniform vec3 eye;
uniform vec3 to_sun;
uniform vec3 sunlight;
uniform vec3 haze;
// Its colour, and 1 if it reaches beyond the map.
uniform vec4 open_sea;

layout(location = 0) in vec4 place;

layout(location = 0) out vec4 color;

#ifdef SIDES
vec3 Shade() {
  vec2 normal = abs(place.x) > abs(place.y) ? vec2(sign(place.x), 0) : vec2(0, sign(place.y));
  vec3 light = 0.6 * haze + sunlight * max(dot(normal, to_sun.xy), 0);
  if (place.z > place.w) return light * mix(vec3(0.08, 0.3, 0.42), vec3(0.015, 0.07, 0.18), min(-30 * place.z, 1));
  // Strata, which follow the ground less the deeper they lie, under a skin of soil.
  float layer = 420 * (place.z - 0.35 * place.w);
  vec3 rock = mix(vec3(0.17, 0.12, 0.085), vec3(0.3, 0.23, 0.16), 0.5 + 0.3 * sin(layer) + 0.2 * sin(2.3 * layer));
  return light * mix(vec3(0.09, 0.06, 0.035), rock, smoothstep(0.002, 0.005, place.w - place.z));
}
#else
vec3 Shade() {
  vec4 ground = texture(cover, vec2(0.5 + place.x, 0.5 - place.y), -0.75);
  ground = mix(ground, vec4(open_sea.rgb, 1), open_sea.a * smoothstep(0.44, 0.5, max(abs(place.x), abs(place.y))) * ground.a);
  vec3 to_eye = eye - place.xyz;
  float away = length(to_eye);
  to_eye /= away;
  // The sea mirrors the sky at a glancing angle, and its ripples spread the sun into a path.
  float glancing = pow(1 - max(to_eye.z, 0), 5);
  float glitter = pow(max(normalize(to_eye + to_sun).z, 0), 90);
  vec3 lit = ground.rgb + ground.a * (0.5 * glancing * haze + 0.3 * glitter * sunlight);
  return mix(lit, haze, 1 - exp(-0.16 * max(away / length(eye) - 0.75, 0)));
}
#endif

void main() { color = vec4(Shade(), 1); }
