#version 450
// Writes one subsample of a model's surface. Features are chosen by #ifdef, not by uniforms, because a
// software renderer pays for both sides of a branch. SURFACE writes the subsample, FILTER the colour that glass
// lets through, and otherwise only depth is written. With CROSSINGS every fragment is added to a list.
#include "camera.glsl"

// This turns normals. The camera's matrix already includes the model's.
uniform mat3 model_to_game;
uniform vec4 base_color;
uniform vec3 metal_rough_specular;
uniform vec3 emission;
uniform float normal_scale;
uniform float alpha_cutoff;
// The last byte of Subsample::material.
uniform int marks;
uniform int pinned_region;
// These are for a GLAZED part, which is drawn once for its glass and once for the rest. See render/bake/glass.h.
uniform bool draws_glass;
uniform bool glass_by_alpha;
uniform float glass_opacity;
uniform float transmission;

layout(binding = 0) uniform sampler2D base_map;
layout(binding = 1) uniform sampler2D metal_rough_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D emissive_map;
layout(binding = 4) uniform sampler2D specular_map;
layout(binding = 5) uniform sampler2D transmission_map;

in vec3 v_normal;
in vec4 v_tangent;
in vec4 v_color;
in vec2 v_base_uv;
in vec2 v_metal_rough_uv;
in vec2 v_normal_uv;
in vec2 v_emissive_uv;
in vec2 v_specular_uv;
in vec2 v_transmission_uv;
// One more than the shell's index, negated if the shell is closed.
flat in float v_shell;
flat in vec2 v_owner;

#ifdef CROSSINGS
#include "crossings.glsl"
#endif

#ifdef SURFACE
// The surface is laid out as Subsample in render/bake/subsamples.h.
layout(location = 0) out uvec4 out_surface;
#ifdef TAGGED
// These are laid out as SubsampleTags.
layout(location = 1) out vec4 out_tags;
layout(location = 2) out vec4 out_emission;
#else
layout(location = 1) out vec4 out_emission;
#endif
#elif defined(FILTER)
layout(location = 0) out vec4 out_filter;
#endif

// Reads the full-size picture: smaller levels average leaves away, and coverage would shrink with distance.
float Alpha() {
  float alpha = base_color.a;
#ifdef VERTEX_COLORS
  alpha *= v_color.a;
#endif
#ifdef BASE_MAP
  alpha *= textureLod(base_map, v_base_uv, 0.0).a;
#endif
  return alpha;
}

vec3 Albedo() {
  vec3 albedo = base_color.rgb;
#ifdef VERTEX_COLORS
  albedo *= v_color.rgb;
#endif
#ifdef BASE_MAP
  albedo *= texture(base_map, v_base_uv).rgb;
#endif
  return albedo;
}

vec3 SafeNormalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-20)); }

// A map can tilt a normal away from the viewer further than a visible bump could, and reflections then sink into
// the surface. As Cycles does, keep the slope's direction and limit its tilt to where the reflection grazes.
vec3 KeepVisible(vec3 mapped, vec3 surface) {
  float facing = dot(surface, to_viewer);
  if (facing <= 0.0 || dot(reflect(-to_viewer, mapped), surface) >= 0.0) return mapped;
  vec3 slope = SafeNormalize(mapped - surface * dot(mapped, surface));
  // In the slope's plane: the direction at a right angle to the view has twice the largest tilt.
  vec3 twice_the_tilt = SafeNormalize(slope * facing - surface * dot(slope, to_viewer));
  return SafeNormalize(surface + twice_the_tilt);
}

// Returns the normal in game space, on the side that the viewer sees.
vec3 Normal() {
  mat3 to_game = gl_FrontFacing ? model_to_game : -model_to_game;
  vec3 normal = SafeNormalize(v_normal);
#ifdef NORMAL_MAP
  vec3 tangent = SafeNormalize(v_tangent.xyz - normal * dot(normal, v_tangent.xyz));
  vec3 bitangent = cross(normal, tangent) * sign(v_tangent.w);
  vec3 bump = texture(normal_map, v_normal_uv).xyz * 2.0 - 1.0;
  vec3 mapped = SafeNormalize((tangent * bump.x + bitangent * bump.y) * normal_scale + normal * bump.z);
  return KeepVisible(to_game * mapped, to_game * normal);
#else
  return to_game * normal;
#endif
}

vec3 MetalRoughSpecular() {
  vec3 material = metal_rough_specular;
#ifdef METAL_ROUGH_MAP
  material.rg *= texture(metal_rough_map, v_metal_rough_uv).bg;
#endif
#ifdef SPECULAR_MAP
  material.b *= texture(specular_map, v_specular_uv).a;
#endif
  return material;
}

vec3 Emission(vec3 albedo) {
  vec3 glow = emission;
#ifdef EMISSIVE_MAP
  glow *= texture(emissive_map, v_emissive_uv).rgb;
#endif
#ifdef UNLIT
  glow *= albedo;
#endif
  return glow;
}

float Transmission() {
  float share = transmission * (1.0 - MetalRoughSpecular().r);
#ifdef TRANSMISSION_MAP
  share *= texture(transmission_map, v_transmission_uv).r;
#endif
  return share;
}

void main() {
  // The share of the ray that meets the surface at all.
  float presence = 1.0;
#ifdef GLAZED
  if (glass_by_alpha) presence = Alpha();
  bool is_glass = presence * (1.0 - Transmission()) < glass_opacity;
#endif
#ifdef SURFACE
  vec3 albedo = Albedo();
  vec3 normal = Normal();
  out_surface = uvec4(packUnorm2x16(albedo.rg),
                      packUnorm2x16(vec2(albedo.b, 0.0)) | packSnorm2x16(vec2(0.0, normal.x)),
                      packSnorm2x16(normal.yz),
                      packUnorm4x8(vec4(MetalRoughSpecular(), float(marks) / 255.0)));
  out_emission = vec4(Emission(albedo) * presence, 1.0);
#ifdef TAGGED
  ivec2 owner = ivec2(v_owner);
  out_tags = vec4(ivec4(owner.x, pinned_region, owner.y, owner.y >> 8) & 255) / 255.0;
#endif
#elif defined(FILTER)
  out_filter = vec4(mix(vec3(1.0), Albedo(), presence), 1.0);
#endif
  // Discards come last, since texture look-ups after a discard have undefined derivatives.
#ifdef GLAZED
  if (is_glass != draws_glass) discard;
#endif
#ifdef CUT_OUT
  if (Alpha() < alpha_cutoff) discard;
#endif
#ifdef CROSSINGS
  if (gl_HelperInvocation) return;
  uint slot = atomicAdd(crossing_count, 1u);
  if (slot < uint(crossings.length())) {
    uvec2 place = uvec2(gl_FragCoord.xy);
    crossings[slot] = Crossing(atomicExchange(first_crossings[place.y * row_length + place.x], slot + 1), gl_FragCoord.z,
                               4u * uint(abs(v_shell)) + (v_shell < 0 ? 2u : 0u) + (gl_FrontFacing ? 1u : 0u));
  }
#endif
}
