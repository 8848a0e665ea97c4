// The sky and the point lights of render/core/light.h. The dashboard also compiles this file, as GLSL ES.

uniform vec3 to_sun;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform vec3 bounce;
// All the light that falls on level ground.
uniform vec3 daylight;

const int kMaxPointLights = 48;
uniform int light_count;
// Each light's position and range, and its colour and intensity.
uniform vec4 light_positions[kMaxPointLights];
uniform vec4 light_colors[kMaxPointLights];

struct Sky {
  vec3 to_sun;
  vec3 sunlight;
  vec3 skylight;
  vec3 bounce;
};

Sky CurrentSky() { return Sky(to_sun, sunlight, skylight, bounce); }

// The numbers are those of the sRGB standard, IEC 61966-2-1.
vec3 SrgbToLinear(vec3 srgb) { return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb)); }
vec3 LinearToSrgb(vec3 light) { return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)); }
