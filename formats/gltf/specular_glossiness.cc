#include "formats/gltf/specular_glossiness.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/parallel.h"
#include "image/color.h"
#include "image/resample.h"

namespace kiln::gltf {
namespace {

// Gems reflect up to this much. Anything brighter is metal, whose colour is its specular colour.
constexpr float kBrightestDielectric = 0.2F;

struct MetallicColor {
  glm::vec3 base;
  float metallic;
  float specular_level;
};

float PerceivedBrightness(const glm::vec3& color) {
  return std::sqrt(glm::dot(color * color, glm::vec3(0.299F, 0.587F, 0.114F)));
}

// Solves for the metalness that reflects as much diffuse and specular light, as in Khronos's sample
// "convert-between-workflows". A dielectric that reflects under 4% gets a lower specular level instead.
MetallicColor SolveMetallic(const glm::vec3& diffuse, const glm::vec3& specular) {
  constexpr float kTiny = 1e-6F;
  const float reflected = PerceivedBrightness(specular);
  if (reflected <= kDielectricReflectance + kTiny)
    return {diffuse, 0, 0.5F * reflected / kDielectricReflectance};
  const glm::vec3 scattered =
      diffuse * (1 - std::max({specular.r, specular.g, specular.b})) / (1 - kDielectricReflectance);
  const float b = PerceivedBrightness(scattered) + reflected - 2 * kDielectricReflectance;
  const float root = std::sqrt(b * b + 4 * kDielectricReflectance * (reflected - kDielectricReflectance));
  const float metallic = std::clamp((root - b) / (2 * kDielectricReflectance), 0.0F, 1.0F);
  const glm::vec3 from_diffuse = scattered / std::max(1 - metallic, kTiny);
  const glm::vec3 from_specular =
      (specular - kDielectricReflectance * (1 - metallic)) / std::max(metallic, kTiny);
  return {glm::clamp(glm::mix(from_diffuse, from_specular, metallic * metallic), 0.0F, 1.0F), metallic, 0.5F};
}

// Returns the size that loses no detail of either picture. One may be missing.
glm::ivec2 CommonSize(const TextureMap& a, const TextureMap& b) {
  glm::ivec2 size(0);
  for (const Image* image : {a.image.get(), b.image.get()}) {
    if (image != nullptr) size = glm::max(size, {image->width, image->height});
  }
  return size;
}

// Returns a map's picture at that size, or white if it has none.
Image PictureAtSize(const TextureMap& map, glm::ivec2 size) {
  if (!map.image) return {size.x, size.y, {255, 255, 255, 255}};
  if (!map.sampling.nearest) {
    return Resampled(*map.image, size.x, size.y,
                     map.sampling.wrap_u == Wrap::kRepeat ? Edges::kWrap : Edges::kClamp);
  }
  Image picture(size.x, size.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      picture.at(x, y) = NearestTexel(*map.image, x, y, size.x, size.y);
    }
  }
  return picture;
}

bool LieAlike(const TextureMap& a, const TextureMap& b) {
  return !a.image || !b.image || (a.uv_set == b.uv_set && a.uv_transform == b.uv_transform);
}

TextureMap WithPicture(TextureMap map, Image picture) {
  map.image = std::make_shared<const Image>(std::move(picture));
  return map;
}

// Moves the colour into a new base picture, and the rest into one that serves as both the metallic-roughness
// and the specular map. At least one of the two maps has a picture.
void ConvertPictures(const SpecularGlossiness& gloss, Material& material) {
  const TextureMap diffuse_map = material.maps[kBaseMap];
  const glm::ivec2 size = CommonSize(diffuse_map, gloss.map);
  Image colors = PictureAtSize(diffuse_map, size);
  Image finishes = PictureAtSize(gloss.map, size);
  ParallelFor(size.y, [&](int y) {
    for (int x = 0; x < size.x; ++x) {
      Rgba& color = colors.at(x, y);
      Rgba& finish = finishes.at(x, y);
      const MetallicColor solved = SolveMetallic(glm::vec3(material.base_color) * DecodeSrgb(color),
                                                 gloss.specular * DecodeSrgb(finish));
      const Rgba base = EncodeSrgb(solved.base);
      color = {base.r, base.g, base.b, color.a};
      finish = {0, ToLevel(1 - gloss.glossiness * ShareOf(finish.a)), ToLevel(solved.metallic),
                ToLevel(2 * solved.specular_level)};
    }
  });
  material.base_color = {1, 1, 1, material.base_color.a};
  material.metallic = material.roughness = 1;
  material.specular = 0.5F;
  material.maps[kBaseMap] = WithPicture(diffuse_map.image ? diffuse_map : gloss.map, std::move(colors));
  material.maps[kMetalRoughMap] = material.maps[kSpecularMap] =
      WithPicture(gloss.map.image ? gloss.map : diffuse_map, std::move(finishes));
}

// With no metal, the base colour is the diffuse colour, and the other picture can be converted by itself.
bool ConvertPicturesApart(const SpecularGlossiness& gloss, Material& material) {
  const auto is_metal = [&](Rgba texel) {
    return PerceivedBrightness(gloss.specular * DecodeSrgb(texel)) > kBrightestDielectric;
  };
  if (std::ranges::any_of(gloss.map.image->cells, is_metal)) return false;
  Material plain;
  ConvertPictures(gloss, plain);
  material.metallic = 0;
  material.roughness = plain.roughness;
  material.specular = plain.specular;
  material.maps[kMetalRoughMap] = material.maps[kSpecularMap] = plain.maps[kMetalRoughMap];
  return true;
}

}  // namespace

int64_t TexelsToConvert(const SpecularGlossiness& gloss, const Material& material) {
  const glm::ivec2 size = CommonSize(material.maps[kBaseMap], gloss.map);
  return int64_t{2} * size.x * size.y;
}

bool ConvertToMetallicRoughness(const SpecularGlossiness& gloss, Material& material) {
  if (!LieAlike(material.maps[kBaseMap], gloss.map)) return ConvertPicturesApart(gloss, material);
  const MetallicColor solved = SolveMetallic(material.base_color, gloss.specular);
  // A dielectric's diffuse picture is its base colour already.
  if (gloss.map.image || (material.maps[kBaseMap].image && solved.metallic > 0)) {
    ConvertPictures(gloss, material);
    return true;
  }
  material.base_color = {solved.base, material.base_color.a};
  material.metallic = solved.metallic;
  material.roughness = 1 - gloss.glossiness;
  material.specular = solved.specular_level;
  return true;
}

}  // namespace kiln::gltf
