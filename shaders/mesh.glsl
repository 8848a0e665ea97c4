// The vertex attributes of render/core/mesh.h. Each shader declares the custom ones that it needs, from kCustom on.

uniform mat4 model_to_world;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 base_uv;
layout(location = 5) in vec2 metal_rough_uv;
layout(location = 6) in vec2 normal_uv;
layout(location = 7) in vec2 emissive_uv;
layout(location = 8) in vec2 specular_uv;
layout(location = 9) in vec2 transmission_uv;
layout(location = 10) in vec2 occlusion_uv;
const int kCustom = 11;
