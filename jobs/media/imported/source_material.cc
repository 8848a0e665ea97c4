#include "jobs/media/imported/source_material.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <cmath>

#include "base/srgb.h"
#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {

std::string SourcePicture::JoinEmbedded() const {
  std::string whole;
  std::string decoded;
  for (const std::string_view piece : embedded) {
    if (embedded_in_base64 && !absl::Base64Unescape({piece.data(), piece.size()}, &decoded)) break;
    whole += embedded_in_base64 ? decoded : piece;
  }
  return whole;
}

const SourceMaterial& DefaultMaterial() {
  static const SourceMaterial kDefault{.factors = {.name = "DefaultMaterial"}};
  return kDefault;
}

float ToShare(double value) { return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0; }

glm::vec3 ToShares(const glm::dvec3& values) {
  return {ToShare(values.r), ToShare(values.g), ToShare(values.b)};
}

glm::vec3 LinearOfSrgb(const glm::dvec3& color) {
  const glm::vec3 srgb = ToShares(color);
  return {SrgbToLinear(srgb.r), SrgbToLinear(srgb.g), SrgbToLinear(srgb.b)};
}

float ToNormalScale(double strength) {
  constexpr float kStrongest = 10;
  return ToShare(strength / kStrongest) * kStrongest;
}

void SetEmission(const glm::dvec3& light, Material& material) {
  constexpr double kBrightest = 1e9;
  const double strength = std::min(std::max({1.0, light.r, light.g, light.b}), kBrightest);
  material.emissive = ToShares(light / strength);
  material.emissive_strength = static_cast<float>(strength);
}

float RoughnessOfExponent(double exponent, double glossiest) {
  return 1 - std::sqrt(ToShare(exponent / glossiest));
}

PictureChoices PictureGuesses(std::string_view stored, std::string_view model_name) {
  const std::string path = WithForwardSlashes(stored);
  PictureChoices guesses = {path};
  const std::string unpacked = std::string(StemOf(model_name)) + ".fbm";
  for (const std::string& name : {std::string(FileNameOf(path)), std::string(StemOf(path)) + ".png",
                                  std::string(StemOf(path)) + ".jpg"}) {
    for (const char* folder :
         {"", "textures", "texture", unpacked.c_str(), "../textures", "../texture", ".."}) {
      if (std::string guess = JoinPath(folder, name); guess != path) guesses.push_back(std::move(guess));
    }
  }
  return guesses;
}

void AddPictures(const SourceMaterial& material, ModelOutline& outline) {
  for (const std::optional<SourcePicture>& picture : material.pictures) {
    if (!picture || picture->choices.empty()) continue;
    outline.pictures.push_back(picture->choices);
    outline.references.insert(outline.references.end(), picture->choices.begin(), picture->choices.end());
  }
}

}  // namespace kiln
