#version 450
// Lights a scene's G-buffer, whose layout render/scene/gbuffer.h gives. With ONE_CHANNEL it shows a channel instead,
// and with BANDED it gives tones of a palette.
//
// Software makes a fetch even in a branch that is not taken, and spends most of this shader waiting for memory. So a
// fetch that is not needed is sent to the first texel, which stays in the processor's cache.
#include "camera.glsl"
#include "light.glsl"
#include "bands.glsl"
#include "gbuffer.glsl"
#include "lamp_map.glsl"
#include "physical.glsl"
#include "scene.glsl"

layout(binding = 0) uniform usampler2D surfaces;
layout(binding = 1) uniform sampler2D emissions;
layout(binding = 2) uniform sampler2D sun_shadows;
layout(binding = 3) uniform sampler2D contact_shadows;
layout(binding = 4) uniform usampler2DArray lamp_shadows;

uniform vec4 background;

layout(location = 0) out vec4 color;

bool IsCovered(uvec4 texel) { return texel.x >> 24 != kEmpty; }
bool Glows(uvec4 texel) { return texel.x >> 24 == kGlowing; }
float HeightOf(uvec4 texel) { return uintBitsToFloat(texel.w); }
uint IdOf(uvec4 texel) { return texel.y >> 24 << 8 | texel.z >> 24; }

#ifdef ONE_CHANNEL
// The values are those of SceneChannel in render/scene/scene_movie.h.
uniform int channel;
const int kAlbedo = 1;
const int kNormal = 2;
const int kHeight = 3;
// The least and greatest height in the scene.
uniform vec2 heights;

void main() {
  uvec4 texel = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0);
  vec3 position = PixelToGame(gl_FragCoord.xy, HeightOf(texel));
  vec3 farthest = PixelToGame(vec2(0), heights.x);
  vec3 nearest = PixelToGame(window_size, heights.y);
  vec3 value = channel == kAlbedo   ? SrgbToLinear(unpackUnorm4x8(texel.x).rgb)
               : channel == kNormal ? unpackUnorm4x8(texel.y).rgb
               : channel == kHeight ? vec3((position.z - heights.x) / (heights.y - heights.x))
                                    : vec3(dot(position - farthest, to_viewer) / dot(nearest - farthest, to_viewer));
  color = IsCovered(texel) ? vec4(value, 1) : background;
}
#else
// How far a ray of the sun moves on the screen for each unit of height, and the first pixels of the two maps.
uniform vec2 sun_slant;
uniform vec2 sun_corner;
uniform vec2 contact_corner;
uniform float outline;
uniform float spill;
// Each point light's pixel, its layer of lamp_shadows or -1, and its glow.
uniform vec4 lamp_details[kMaxPointLights];

// A probe is where a shadow ray starts, as a pixel and a height.
float SunVisibility(vec3 probe) {
  ivec2 ray = ivec2(floor(probe.xy + probe.z * sun_slant - sun_corner));
  ivec2 on_map = clamp(ray, ivec2(0), textureSize(sun_shadows, 0) - 1);
  return float(ray != on_map || texelFetch(sun_shadows, on_map, 0).r <= probe.z + kShadowBias / px_per_unit);
}

float LampVisibility(vec3 probe, vec3 lamp, float layer) {
  vec2 offset = probe.xy - lamp.xy;
  bool sideways = abs(offset.x) >= abs(offset.y);
  vec2 turned = sideways ? offset : offset.yx;
  float run = max(abs(turned.x), 1e-3);
  int side = (sideways ? 0 : 2) + (turned.x < 0 ? 1 : 0);
  int line = side * kLinesPerSide + int((turned.y / run + 1) * (kLinesPerSide / 2 - kShortOfEnd));
  int bin = BinOf((probe.z - lamp.z) * px_per_unit + kShadowBias, run);
  ivec3 texel = layer < 0 ? ivec3(0) : ivec3(bin, line, layer);
  return float(layer < 0 || run <= float(texelFetch(lamp_shadows, texel, 0).r) + 1);
}

float SkyVisibility(vec3 probe, float z) {
  ivec2 beneath = ivec2(probe.xy + vec2(0, clamp(probe.z, 0.0, kContactCeiling) * px_per_unit)) - ivec2(contact_corner);
  float hidden = texelFetch(contact_shadows, clamp(beneath, ivec2(0), textureSize(contact_shadows, 0) - 1), 0).r;
  return SkyOverContact(hidden, z);
}

// Returns how strong an edge this pixel has against the one at `beside`, from 0 to 1.
float EdgeAgainst(ivec2 beside, uint id, vec3 normal, float z) {
  beside = clamp(beside, ivec2(0), ivec2(window_size) - 1);
  uvec4 other = texelFetch(surfaces, beside, 0);
  float cosine = dot(normal, unpackUnorm4x8(other.y).rgb * 2 - 1);
  return IsCovered(other) ? EdgeStrength(z - HeightOf(other), px_per_unit, id, IdOf(other), cosine) : 1.0;
}

// Returns the factor that darkens a sprite's edge against what lies behind it.
float Outline(uint id, vec3 normal, float z) {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  return 1 - outline * max(max(EdgeAgainst(pixel - ivec2(1, 0), id, normal, z),
                               EdgeAgainst(pixel + ivec2(1, 0), id, normal, z)),
                           max(EdgeAgainst(pixel - ivec2(0, 1), id, normal, z),
                               EdgeAgainst(pixel + ivec2(0, 1), id, normal, z)));
}

void main() {
  uvec4 texel = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0);
  vec4 emission = texelFetch(emissions, ivec2(gl_FragCoord.xy) * int(Glows(texel)), 0) * float(Glows(texel));
  vec3 position = PixelToGame(gl_FragCoord.xy, HeightOf(texel));
  bool covered = IsCovered(texel);
  vec3 normal = normalize(unpackUnorm4x8(texel.y).rgb * 2 - 1);
#ifdef BANDED
  // The light is measured on matte white, and then chooses a tone of the albedo's ramp.
  Brdf brdf = MakeBrdf(vec3(1), vec3(0, 1, 0), normal, to_viewer);
#else
  Brdf brdf = MakeBrdf(SrgbToLinear(unpackUnorm4x8(texel.x).rgb), unpackUnorm4x8(texel.z).rgb, normal, to_viewer);
#endif
  // Ground casts no shadow, so it need not step clear of its own.
  vec3 lift = IdOf(texel) != 0 ? normal * (kProbeLift / px_per_unit) : vec3(0);
  vec3 probe = vec3(gl_FragCoord.xy + GameToScreen(lift), position.z + lift.z);

  vec3 lit = ShadeBySky(brdf, CurrentSky(), SkyVisibility(probe, position.z), SunVisibility(probe));
  vec3 glow = vec3(0);
  for (int i = 0; i < light_count; ++i) {
    vec4 lamp = light_positions[i];
    vec4 details = lamp_details[i];
    vec3 radiance = light_colors[i].rgb * light_colors[i].a;
    vec3 to_lamp = lamp.xyz - position;
    bool is_reached = dot(to_lamp, to_lamp) < lamp.w * lamp.w && dot(to_lamp, normal) > 0;
    float visibility = LampVisibility(probe, vec3(details.xy, lamp.z), is_reached ? details.z : -1);
    lit += ShadeByLamp(brdf, to_lamp, radiance, lamp.w, visibility, spill);
    vec2 aside = (gl_FragCoord.xy - details.xy) / px_per_unit;
    glow += radiance * HaloShare(aside, lamp.w, details.w, covered, dot(to_lamp, to_viewer));
  }
#ifdef BANDED
  lit = Glows(texel) ? emission.rgb : ShadeInBands(unpackUnorm4x8(texel.x).rgb, lit + glow);
  color = covered ? vec4(lit, 1) : background;
#else
  lit = lit * Outline(IdOf(texel), normal, position.z) + emission.rgb * emission.a;
  color = (covered ? vec4(lit, 1) : background) + vec4(glow, 0);
#endif
}
#endif
