#version 450
// Sums the covered subsamples of each texel, as TexelSums::Add in render/bake/reduce.h does.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform usampler2D surfaces;
layout(binding = 1) uniform sampler2D fronts;
layout(binding = 2) uniform sampler2D backs;
layout(binding = 3) uniform sampler2D emissions;

// The window's size in texels, and the subsamples along each side of one.
uniform vec2 size;
uniform int factor;

struct TexelSums {
  ivec3 albedo;
  int count;
  ivec3 normal;
  int vanishing;
  ivec3 material;
  float front;
  ivec3 emission;
  float back;
};

layout(std430, binding = 0) writeonly buffer Sums { TexelSums texels[]; };

void Add(ivec2 subsample, inout TexelSums sums) {
  float front = texelFetch(fronts, subsample, 0).r;
  if (front == 0) return;
  uvec4 surface = texelFetch(surfaces, subsample, 0);
  sums.count += 1;
  sums.vanishing += int(surface.w >> 31);
  sums.albedo += ivec3(uvec3(surface.x, surface.x >> 16, surface.y) & 0xFFFFu);
  sums.normal += ivec3(surface.y, surface.z << 16, surface.z) >> 16;
  sums.material += ivec3(uvec3(surface.w, surface.w >> 8, surface.w >> 16) & 0xFFu);
#ifdef EMITS
  sums.emission += ivec3(texelFetch(emissions, subsample, 0).rgb * 65535 + 0.5);
#endif
  sums.front = max(sums.front, front);
  sums.back = min(sums.back, min(texelFetch(backs, subsample, 0).r, front));
}

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, ivec2(size)))) return;
  TexelSums sums = TexelSums(ivec3(0), 0, ivec3(0), 0, ivec3(0), 0.0, ivec3(0), 1.0);
  for (int y = 0; y < factor; ++y) {
    for (int x = 0; x < factor; ++x) Add(texel * factor + ivec2(x, y), sums);
  }
  texels[texel.y * int(size.x) + texel.x] = sums;
}
