// The physical shading model, for sprites, models and landscapes. Light is linear, and scaled so that a white
// surface which faces a light shows that light's colour. This file is also C++ (see render/core/glsl.h) and GLSL ES.

// Metal keeps a little diffuse light, as it has no surroundings to reflect.
const float kDiffuseLostByMetal = 0.8f;
const float kReflectancePerSpecular = 0.08f;
// These two keep a highlight from shrinking below a texel, and from burning out at a grazing angle.
const float kMinRoughness = 0.15f;
const float kMinHalfwaySquared = 0.4f;
// The sky in a mirror is brighter than its average, and has some of the sun's glare.
const float kMirroredSkylight = 1.2f;
const float kMirroredSunlight = 0.25f;
const float kHorizonSharpness = 0.3f;
// A lamp fades as 1 / (1 + this * distance^2), besides fading to nothing at its range.
const float kLampFalloff = 0.4f;

struct Brdf {
  vec3 normal;
  vec3 view;
  vec3 diffuse;
  // The share of light that is mirrored when the surface is seen square on.
  vec3 reflectance;
  float roughness;
};

// `material` holds metallic, roughness and specular. `view` points to the viewer.
Brdf MakeBrdf(vec3 albedo, vec3 material, vec3 normal, vec3 view) {
  Brdf brdf;
  brdf.normal = normal;
  brdf.view = view;
  brdf.diffuse = albedo * (1.0f - kDiffuseLostByMetal * material.x);
  brdf.reflectance = mix(vec3(kReflectancePerSpecular * material.z), albedo, material.x);
  brdf.roughness = max(material.y, kMinRoughness);
  return brdf;
}

// Returns the share of a light that reaches the viewer: Lambert, and GGX (Walter et al. 2007) with Kelemen's visibility.
vec3 ReflectDirect(Brdf brdf, vec3 to_light) {
  float facing = max(dot(brdf.normal, to_light), 0.0f);
  vec3 halfway = to_light + brdf.view;
  float length2 = dot(halfway, halfway) + 1e-4f;
  float along = max(dot(brdf.normal, halfway), 0.0f);
  float alpha2 = brdf.roughness * brdf.roughness * brdf.roughness * brdf.roughness;
  float spread = along * along / length2 * (alpha2 - 1.0f) + 1.0f;
  return (brdf.diffuse + brdf.reflectance * (alpha2 / (spread * spread * max(length2, kMinHalfwaySquared)))) * facing;
}

// Returns the light that comes from the sky and the sun. The visibilities are the shares of each that are not hidden.
vec3 ShadeBySky(Brdf brdf, Sky sky, float sky_visibility, float sun_visibility) {
  vec3 diffuse = mix(sky.bounce, sky.skylight, brdf.normal.z * 0.5f + 0.5f);
  // A smooth surface mirrors a sharp horizon.
  float upwards = reflect(-brdf.view, brdf.normal).z;
  vec3 mirrored = mix(sky.bounce, kMirroredSkylight * sky.skylight + kMirroredSunlight * sky.sunlight,
                      clamp(0.5f + kHorizonSharpness * upwards / brdf.roughness, 0.0f, 1.0f));
  return (brdf.diffuse * diffuse + brdf.reflectance * mirrored) * sky_visibility +
         sky.sunlight * ReflectDirect(brdf, sky.to_sun) * sun_visibility;
}

// Returns the light that comes from a lamp. The share `spill` of it arrives even through a shadow.
vec3 ShadeByLamp(Brdf brdf, vec3 to_lamp, vec3 radiance, float range, float visibility, float spill) {
  float distance2 = dot(to_lamp, to_lamp) + 1e-6f;
  float window = max(1.0f - distance2 * (1.0f / (range * range)), 0.0f);
  vec3 reflected = ReflectDirect(brdf, to_lamp * inversesqrt(distance2)) * visibility;
  return radiance * (reflected + spill * brdf.diffuse) * (window * window / (1.0f + kLampFalloff * distance2));
}
