#version 450
// Lights the G-buffer, as scene_light.frag does Kiln's. With BANDED it gives tones of a palette.
#include "stage.glsl"
#include "light.glsl"
#include "bands.glsl"
#include "physical.glsl"
#include "scene.glsl"

layout(binding = 0) uniform usampler2D surfaces;
layout(binding = 1) uniform usampler2D geometries;
layout(binding = 2) uniform sampler2D sun_shadows;
layout(binding = 3) uniform sampler2D contact_shadows;
layout(binding = 4) uniform sampler2D lamp_shadows;

uniform vec4 background;
uniform float outline;
uniform float spill;
uniform bool has_shadows;
uniform mat4 view_to_sun_map;
uniform mat4 view_to_contact_map;
// For each point light, the offset from a pixel to its texel of lamp_shadows, 1 if it has any there, and its glow.
uniform vec4 lamp_details[kMaxPointLights];

layout(location = 0) out vec4 color;

// Returns a map's texel, or 0 beyond its edges.
float MapAt(sampler2D map, vec2 place) {
  ivec2 texel = ivec2(floor(place));
  ivec2 inside = clamp(texel, ivec2(0), textureSize(map, 0) - 1);
  return texel == inside ? texelFetch(map, inside, 0).r : 0.0;
}

float SunVisibility(vec3 probe) {
  vec3 ray = (view_to_sun_map * vec4(probe, 1)).xyz;
  return float(MapAt(sun_shadows, ray.xy) <= SunDepthOf(ray.z + kShadowBias / texels_per_level));
}

float SkyVisibility(vec3 probe, float z) {
  return SkyOverContact(MapAt(contact_shadows, (view_to_contact_map * vec4(probe, 1)).xy), z);
}

float LampVisibility(vec4 details) {
  return float(details.z == 0.0 || MapAt(lamp_shadows, gl_FragCoord.xy + details.xy) == 0.0);
}

float EdgeAgainst(ivec2 offset, Geometry own, vec3 normal) {
  ivec2 beside = clamp(ivec2(gl_FragCoord.xy) + offset, ivec2(0), ivec2(view_size) - 1);
  Geometry other = UnpackGeometry(texelFetch(geometries, beside, 0));
  return EdgeStrength(own.level - other.level, texels_per_level, own.id, other.id, dot(normal, other.normal));
}

// Returns the factor that darkens a sprite's edge against what lies behind it.
float Outline(Geometry own, vec3 normal) {
  return 1.0 - outline * max(max(EdgeAgainst(ivec2(-1, 0), own, normal), EdgeAgainst(ivec2(1, 0), own, normal)),
                             max(EdgeAgainst(ivec2(0, -1), own, normal), EdgeAgainst(ivec2(0, 1), own, normal)));
}

// Adds the light that the lamps put on a surface, and the light that glows in the air before it.
void AddLamps(Brdf brdf, vec3 position, bool covered, inout vec3 lit, inout vec3 glow) {
  for (int i = 0; i < light_count; ++i) {
    vec4 lamp = light_positions[i];
    vec4 details = lamp_details[i];
    vec3 radiance = light_colors[i].rgb * light_colors[i].a;
    vec3 to_lamp = lamp.xyz - position;
    if (dot(to_lamp, to_lamp) < lamp.w * lamp.w)
      lit += ShadeByLamp(brdf, to_lamp, radiance, lamp.w, LampVisibility(details), spill);
    if (details.w > 0.0) {
      vec2 aside = (gl_FragCoord.xy - GameToView(lamp.xyz).xy) / texels_per_level;
      glow += radiance * HaloShare(aside, lamp.w, details.w, covered, dot(to_lamp, view_ray));
    }
  }
}

void main() {
  uvec4 surface = texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0);
  Geometry geometry = UnpackGeometry(texelFetch(geometries, ivec2(gl_FragCoord.xy), 0));
  vec3 position = ViewToGame(vec3(gl_FragCoord.xy, geometry.level));
  vec3 normal = normalize(geometry.normal);
#ifdef BANDED
  // The light is measured on matte white, and then chooses a tone of the albedo's ramp.
  Brdf brdf = MakeBrdf(vec3(1), vec3(0, 1, 0), normal, view_ray);
#else
  Brdf brdf = MakeBrdf(SrgbToLinear(UnpackBytes(surface.x).rgb), UnpackBytes(surface.y).rgb, normal, view_ray);
#endif
  vec3 probe = ProbeOf(gl_FragCoord.xy, geometry, kProbeLift);
  vec2 visibility = has_shadows ? vec2(SkyVisibility(probe, position.z), SunVisibility(probe)) : vec2(1);
  vec3 lit = ShadeBySky(brdf, CurrentSky(), visibility.x, visibility.y);
  vec3 glow = vec3(0);
  AddLamps(brdf, position, geometry.covered, lit, glow);
  vec3 emission = SrgbToLinear(UnpackBytes(surface.z).rgb);
  float emissive_scale = uintBitsToFloat(surface.w);
#ifdef BANDED
  bool glows = emissive_scale > 0.0 && emission != vec3(0);
  lit = glows ? emission : ShadeInBands(UnpackBytes(surface.x).rgb, lit + glow);
  color = geometry.covered ? vec4(lit, 1) : background;
#else
  lit = lit * Outline(geometry, normal) + emission * emissive_scale;
  color = (geometry.covered ? vec4(lit, 1) : background) + vec4(glow, 0);
#endif
}
