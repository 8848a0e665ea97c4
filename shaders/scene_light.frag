#version 450
#include "scene.glsl"

layout(binding = 0) uniform usampler2D surfaces;
layout(binding = 1) uniform sampler2D positions;
layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D sun_shadows;
layout(binding = 4) uniform sampler2D contact_shadows;
layout(binding = 5) uniform usampler2DArray lamp_shadows;

uniform vec3 to_viewer;
uniform vec4 background;

layout(location = 0) out vec4 color;

vec3 FromSrgb(vec3 srgb) { return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb)); }

#ifdef ONE_CHANNEL
// 1 to 4 are albedo, normal, height and depth.
uniform int channel;

void main() {
  uvec4 texel = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0);
  vec3 position = texelFetch(positions, ivec2(gl_FragCoord.xy), 0).xyz;
  vec3 farthest = ToGame(vec2(0), heights.x);
  vec3 nearest = ToGame(view.zw, heights.y);
  vec3 value = channel == 1   ? FromSrgb(unpackUnorm4x8(texel.x).rgb)
               : channel == 2 ? unpackUnorm4x8(texel.y).rgb
               : channel == 3 ? vec3((position.z - heights.x) / (heights.y - heights.x))
                              : vec3(dot(position - farthest, to_viewer) / dot(nearest - farthest, to_viewer));
  color = texel.x >> 24 == 0 ? background : vec4(value, 1);
}
#else

uniform vec3 to_sun;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform vec3 bounce;
// The sun's slant, and the corner of its map.
uniform vec4 sun_map;
uniform float outline;
uniform float spill;
// Three vectors each: position and 1 / range^2; colour and glow; place in the view and layer of lamp_shadows.
uniform vec4 lamps[3 * 48];
uniform int lamp_count;

struct Surface {
  vec3 normal;
  vec3 diffuse;
  // Seen square on.
  vec3 reflectance;
  float roughness;
  // Where shadow rays start, a little off the surface: the place in the view, and the height.
  vec3 probe;
};

Surface SurfaceOf(uvec4 texel, float z) {
  vec3 albedo = FromSrgb(unpackUnorm4x8(texel.x).rgb);
  vec3 normal = normalize(unpackUnorm4x8(texel.y).rgb * 2 - 1);
  vec3 material = unpackUnorm4x8(texel.z).rgb;
  // Ground casts no shadow, so it need not step clear of its own.
  vec3 lift = texel.w >> 24 == 0 ? normal * (1.6 / projection.z) : vec3(0);
  // Metal keeps a little diffuse light, as it has no surroundings to reflect.
  return Surface(normal, albedo * (1 - 0.8 * material.r), mix(vec3(0.08 * material.b), albedo, material.r),
                 max(material.g, 0.15), vec3(gl_FragCoord.xy + OnScreen(lift), z + lift.z));
}

// Lambert, and GGX (Walter et al. 2007) with Kelemen's visibility, scaled so that white facing the light gives 1.
vec3 Reflect(Surface surface, vec3 to_light) {
  float facing = max(dot(surface.normal, to_light), 0);
  vec3 halfway = to_light + to_viewer;
  float length2 = dot(halfway, halfway) + 1e-4;
  float along = max(dot(surface.normal, halfway), 0);
  float alpha2 = surface.roughness * surface.roughness * surface.roughness * surface.roughness;
  float spread = along * along / length2 * (alpha2 - 1) + 1;
  return (surface.diffuse + surface.reflectance * (alpha2 / (spread * spread * max(length2, 0.4)))) * facing;
}

float SunReaches(vec3 probe) {
  ivec2 ray = ivec2(floor(probe.xy + probe.z * sun_map.xy - sun_map.zw));
  ivec2 on_map = clamp(ray, ivec2(0), textureSize(sun_shadows, 0) - 1);
  return float(ray != on_map || texelFetch(sun_shadows, on_map, 0).r <= probe.z + 0.75 / projection.z);
}

// A layer's rows are lines from the lamp, 256 to each side of a square about it: right, left, bottom and top. Its
// columns are 512 steepnesses. Each texel is how far the ray gets towards that side.
float LampReaches(vec3 probe, vec3 lamp, float layer) {
  vec2 offset = probe.xy - lamp.xy;
  bool sideways = abs(offset.x) >= abs(offset.y);
  vec2 turned = sideways ? offset : offset.yx;
  float run = max(abs(turned.x), 1e-3);
  int line = (sideways ? 0 : 512) + (turned.x < 0 ? 256 : 0) + int((turned.y / run + 1) * 127.99);
  float rise = (probe.z - lamp.z) * projection.z + 0.75;
  int bin = int((rise / (abs(rise) + 0.5 * run) + 1) * 255.99);
  return float(layer < 0 || run <= float(texelFetch(lamp_shadows, ivec3(bin, line, max(layer, 0)), 0).r) + 1);
}

vec3 Ambient(Surface surface, float z) {
  ivec2 beneath = ivec2(surface.probe.xy + vec2(0, clamp(surface.probe.z, 0.0, 0.9) * projection.z));
  float hidden = texelFetch(contact_shadows, clamp(beneath, ivec2(0), textureSize(contact_shadows, 0) - 1), 0).r;
  vec3 diffuse = mix(bounce, skylight, surface.normal.z * 0.5 + 0.5);
  // A smooth surface mirrors a sharp horizon.
  float upwards = reflect(-to_viewer, surface.normal).z;
  vec3 mirrored = mix(bounce, 1.2 * skylight + 0.25 * sunlight, clamp(0.5 + 0.3 * upwards / surface.roughness, 0, 1));
  return (surface.diffuse * diffuse + surface.reflectance * mirrored) * (1 - 0.75 * hidden * clamp(1 - 1.6 * z, 0, 1));
}

uint IdOf(uvec4 texel) { return texel.y >> 24 << 8 | texel.z >> 24; }

// From 0 to 1: how far a pixel is an edge against the one at `beside`. Against the ground, its own sprite or a copy of
// that, this takes a long drop. Another sprite need only lie behind, unless it carries the surface on, as a gate does a wall.
float EdgeAgainst(ivec2 beside, uint id, vec3 normal, float z) {
  beside = clamp(beside, ivec2(0), ivec2(view.zw) - 1);
  float drop = (DepthOf(z) - texelFetch(depths, beside, 0).r) * (heights.y - heights.x + 2);
  uvec4 other = texelFetch(surfaces, beside, 0);
  bool is_other_sprite = id != 0 && IdOf(other) != 0 && IdOf(other) != id;
  float texels = drop * projection.z;
  bool is_flush = texels < 2 && dot(normal, unpackUnorm4x8(other.y).rgb * 2 - 1) > 0.4;
  return is_other_sprite && texels > -0.01 && !is_flush ? 1 : clamp(drop * 5 - 1, 0, 1);
}

// Darkens a sprite's edge against what lies behind it.
float Outline(uint id, vec3 normal, float z) {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  return 1 - outline * max(max(EdgeAgainst(pixel - ivec2(1, 0), id, normal, z),
                               EdgeAgainst(pixel + ivec2(1, 0), id, normal, z)),
                           max(EdgeAgainst(pixel - ivec2(0, 1), id, normal, z),
                               EdgeAgainst(pixel + ivec2(0, 1), id, normal, z)));
}

void main() {
  uvec4 texel = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0);
  vec4 position = texelFetch(positions, ivec2(gl_FragCoord.xy), 0);
  bool covered = texel.x >> 24 != 0;
  Surface surface = SurfaceOf(texel, position.z);
  vec3 lit = Ambient(surface, position.z) + sunlight * Reflect(surface, to_sun) * SunReaches(surface.probe);
  vec3 glow = vec3(0);
  for (int i = 0; i < lamp_count; ++i) {
    vec4 lamp = lamps[3 * i];
    vec4 tint = lamps[3 * i + 1];
    vec3 place = lamps[3 * i + 2].xyz;
    vec3 to_lamp = lamp.xyz - position.xyz;
    float distance2 = dot(to_lamp, to_lamp) + 1e-6;
    float window = max(1 - distance2 * lamp.w, 0);
    vec3 reflected = Reflect(surface, to_lamp * inversesqrt(distance2)) *
                     LampReaches(surface.probe, vec3(place.xy, lamp.z), place.z);
    lit += tint.rgb * (reflected + spill * surface.diffuse) * (window * window / (1 + 0.4 * distance2));

    vec2 aside = (gl_FragCoord.xy - place.xy) / projection.z;
    float aside2 = dot(aside, aside);
    float fade = max(1 - 4 * aside2 * lamp.w, 0);
    float seen = covered ? clamp(1 + 2.5 * dot(to_lamp, to_viewer), 0, 1) : 1;
    glow += tint.rgb * (tint.a * seen * fade * fade / (4 + 1000 * aside2 * lamp.w));
  }
  lit = lit * Outline(IdOf(texel), surface.normal, position.z) + FromSrgb(unpackUnorm4x8(texel.w).rgb) * position.w;
  color = (covered ? vec4(lit, 1) : background) + vec4(glow, 0);
}
#endif
