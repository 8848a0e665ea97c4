#include "formats/gltf/materials.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "formats/gltf/check/schema.h"
#include "formats/gltf/layout.h"
#include "formats/gltf/specular_glossiness.h"
#include "formats/model/factors.h"
#include "formats/picture/picture.h"

namespace kiln::gltf {
namespace {

float ClampFactor(double value, const JsonNode& node) {
  constexpr double kRoundingSlack = 1e-3;
  if (value < -kRoundingSlack || value > 1 + kRoundingSlack) {
    node.Warning("out-of-range", fmt::format("{:g} is outside 0 to 1, and was clamped", value));
  }
  return static_cast<float>(std::clamp(value, 0.0, 1.0));
}

float ReadFactor(const JsonNode& node) { return ClampFactor(node.Number(1), node); }

template <int kLength>
glm::vec<kLength, float> ReadColorFactor(const JsonNode& node) {
  const auto read = ReadVector(node, glm::vec<kLength, double>(1));
  glm::vec<kLength, float> color(0);
  for (int i = 0; i < kLength; ++i) color[i] = ClampFactor(read[i], node);
  return color;
}

Wrap ReadWrap(const JsonNode& node) {
  const int64_t mode = ReadSize(node).value_or(kWrapCodes[0]);
  const auto* code = std::ranges::find(kWrapCodes, mode);
  if (code != kWrapCodes.end()) return static_cast<Wrap>(code - kWrapCodes.begin());
  node.Warning("bad-value",
               fmt::format("{} is not a wrap mode, and was read as {}, repeat", mode, kWrapCodes[0]));
  return Wrap::kRepeat;
}

Sampling ReadSampling(const JsonNode& sampler) {
  check::WarnOfUnknownKeys(sampler, "sampler");
  const int64_t min_filter = ReadSize(sampler["minFilter"]).value_or(0);
  return {.wrap_u = ReadWrap(sampler["wrapS"]),
          .wrap_v = ReadWrap(sampler["wrapT"]),
          .nearest = ReadSize(sampler["magFilter"]) == kNearest,
          .mipmapped = min_filter != kNearest && min_filter != kLinear};
}

glm::mat3x2 ReadUvTransform(const JsonNode& transform) {
  check::WarnOfUnknownKeys(transform, "transform");
  const glm::dvec2 scale = ReadVector(transform["scale"], glm::dvec2(1));
  const double angle = transform["rotation"].Number(0);
  // Anticlockwise in a space whose v runs down.
  return {glm::dvec2(std::cos(angle), -std::sin(angle)) * scale.x,
          glm::dvec2(std::sin(angle), std::cos(angle)) * scale.y,
          ReadVector(transform["offset"], glm::dvec2(0))};
}

void ReadAlphaMode(const JsonNode& node, Material& material) {
  const std::string_view mode = node["alphaMode"].Text("OPAQUE");
  if (mode == "MASK") {
    material.alpha_cutoff = node["alphaCutoff"].Number(0.5);
  } else if (mode == "BLEND") {
    material.blends = true;
  } else if (mode != "OPAQUE") {
    node["alphaMode"].Error("bad-value",
                            fmt::format("\"{}\" must be OPAQUE, MASK or BLEND", Printable(mode, 60)));
  }
}

bool ReadDebris(const JsonNode& node) {
  if (node && node.Text() != "vanish") {
    node.Warning("bad-value", R"(only "vanish" has a meaning here, so this material leaves debris)");
  }
  return node.Text() == "vanish";
}

// Reads what every shading model has, except its colour and pictures.
Material ReadCommonFactors(const JsonNode& node) {
  Material material{.name = std::string(node["name"].Text()),
                    .normal_scale = static_cast<float>(node["normalTexture"]["scale"].Number(1)),
                    .one_sided = !node["doubleSided"].Bool(false)};
  ReadAlphaMode(node, material);
  // Exporters from before this extension put the strength into the colour.
  SetEmission(ReadVector(node["emissiveFactor"], glm::dvec3(0)), material,
              node["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].Number(1));
  // Extras belong to whoever wrote them, and need not be an object.
  if (node["extras"].IsObject()) material.vanishes = ReadDebris(node["extras"]["uo_debris"]);
  return material;
}

// An extension that the file does not declare, and Kiln does not know, is probably misspelt.
void CheckExtensions(const JsonNode& extensions, const JsonNode& root) {
  for (const JsonNode& declared : root["extensionsUsed"].Elements()) extensions.AllowKey(declared.Text());
  for (const char* name :
       {"KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness", "KHR_materials_specular",
        "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_volume"})
    check::WarnOfUnknownKeys(extensions[name], name);
  extensions.WarnOfUnreadKeys();
}

// Refuses a material whose only colour is in an extension with a shading model of its own.
void RefuseForeignColor(const JsonNode& extensions) {
  for (const char* name :
       {"KHR_materials_common", "KHR_technique_webgl", "KHR_techniques_webgl", "NV_materials_mdl"}) {
    if (!extensions[name]) continue;
    extensions[name].Error(
        "unsupported-extension",
        fmt::format(
            "this material's only colour is in {}, which Kiln does not read; export it as metallic-roughness",
            name));
  }
}

// Returns the colour that white light has after crossing a volume of the stated thickness, by Beer's law.
glm::vec3 ReadAttenuation(const JsonNode& volume) {
  const double distance = volume["attenuationDistance"].Number(0);
  const double thickness = volume["thicknessFactor"].Number(0);
  if (distance <= 0 || thickness <= 0) return glm::vec3(1);
  return glm::pow(glm::dvec3(ReadColorFactor<3>(volume["attenuationColor"])),
                  glm::dvec3(thickness / distance));
}

// A sprite has no unlit texels, so the surface emits its own colour and shows no highlight.
Material AsUnlit(const Material& lit) {
  return {.name = lit.name,
          .base_color = lit.base_color,
          .metallic = 0,
          .specular = 0,
          .emissive = glm::vec3(1),
          .alpha_cutoff = lit.alpha_cutoff,
          .blends = lit.blends,
          .one_sided = lit.one_sided,
          .unlit = true,
          .vanishes = lit.vanishes,
          .maps = {lit.maps[kBaseMap]}};
}

}  // namespace

Material MaterialReader::Read(std::optional<int> index) {
  if (!index) return {.one_sided = true};
  const JsonNode node = root_["materials"].At(*index);
  const JsonNode pbr = node["pbrMetallicRoughness"];
  check::WarnOfUnknownKeys(node, "material");
  check::WarnOfUnknownKeys(pbr, "pbr");
  const JsonNode extensions = node["extensions"];
  CheckExtensions(extensions, root_);
  // Beside specular-glossiness, metallic-roughness is only a fallback.
  const JsonNode gloss = extensions["KHR_materials_pbrSpecularGlossiness"];
  if (!gloss && !pbr) RefuseForeignColor(extensions);
  Material material = ReadCommonFactors(node);
  material.base_color = ReadColorFactor<4>(gloss ? gloss["diffuseFactor"] : pbr["baseColorFactor"]);
  material.maps[kBaseMap] =
      ReadMap(gloss ? gloss["diffuseTexture"] : pbr["baseColorTexture"], MapRole::kColor);
  if (extensions["KHR_materials_unlit"]) return AsUnlit(material);
  gloss ? ReadSpecularGlossiness(gloss, material) : ReadMetallicRoughness(node, material);
  ReadTransmission(extensions, material);
  material.maps[kNormalMap] = ReadMap(node["normalTexture"]);
  if (parts_.occlusion) material.maps[kOcclusionMap] = ReadMap(node["occlusionTexture"]);
  material.maps[kEmissiveMap] = ReadMap(node["emissiveTexture"]);
  if (node["emissiveTexture"] && !material.maps[kEmissiveMap].image) material.DropMap(kEmissiveMap);
  return material;
}

void MaterialReader::ReadMetallicRoughness(const JsonNode& node, Material& material) {
  const JsonNode pbr = node["pbrMetallicRoughness"];
  const JsonNode specular = node["extensions"]["KHR_materials_specular"];
  material.metallic = ReadFactor(pbr["metallicFactor"]);
  material.roughness = ReadFactor(pbr["roughnessFactor"]);
  // Blender writes factors up to 2, for its levels up to 1.
  material.specular = ClampFactor(0.5 * specular["specularFactor"].Number(1), specular["specularFactor"]);
  material.maps[kMetalRoughMap] = ReadMap(pbr["metallicRoughnessTexture"]);
  material.maps[kSpecularMap] = ReadMap(specular["specularTexture"]);
}

void MaterialReader::ReadSpecularGlossiness(const JsonNode& extension, Material& material) {
  SpecularGlossiness gloss{ReadColorFactor<3>(extension["specularFactor"]),
                           ReadFactor(extension["glossinessFactor"]),
                           ReadMap(extension["specularGlossinessTexture"], MapRole::kColor)};
  // A white specular colour makes a mirror, which hides the diffuse colour. That is not meant where it is
  // only the default, or the factor of a picture that was skipped.
  const bool is_unstated = !extension["specularFactor"] || extension["specularGlossinessTexture"];
  if (is_unstated && !gloss.map.image && glm::vec3(material.base_color) != glm::vec3(0)) {
    gloss.specular = glm::min(gloss.specular, kDielectricReflectance);
  }
  if (!budget_.AddTexels(TexelsToConvert(gloss, material), extension.place().where)) return;
  if (ConvertToMetallicRoughness(gloss, material)) return;
  extension.Error(
      "unsupported-extension",
      "the colour of its metal is in a specular picture that lies on other UVs than the diffuse one, "
      "which Kiln cannot convert; export it as metallic-roughness");
}

void MaterialReader::ReadTransmission(const JsonNode& extensions, Material& material) {
  const JsonNode extension = extensions["KHR_materials_transmission"];
  material.transmission =
      ClampFactor(extension["transmissionFactor"].Number(0), extension["transmissionFactor"]);
  if (material.transmission == 0) return;
  if (extension["transmissionTexture"]) {
    material.maps[kTransmissionMap] = ReadMap(extension["transmissionTexture"]);
    if (!material.maps[kTransmissionMap].image) material.DropMap(kTransmissionMap);
    return;
  }
  // Gems and liquids often have no other colour than this.
  const glm::vec3 tint = ReadAttenuation(extensions["KHR_materials_volume"]);
  material.base_color *= glm::vec4(glm::mix(glm::vec3(1), tint, material.transmission), 1);
}

TextureMap MaterialReader::ReadMap(const JsonNode& info, MapRole role) {
  if (!info || !parts_.pictures) return {};
  check::WarnOfUnknownKeys(
      info, info.key() == "occlusionTexture" ? "occlusion texture info" : "normal texture info");
  const std::optional<int> index = info["index"].Required().IndexInto(root_["textures"]);
  if (!index) return {};
  const JsonNode texture = root_["textures"].At(*index);
  const JsonNode webp = texture["extensions"]["EXT_texture_webp"]["source"];
  if (!webp && !texture["source"]) {
    const std::string message = "this texture has no picture that Kiln reads; export it as PNG, JPEG or WebP";
    role == MapRole::kColor
        ? ReportMissing("picture", "no-picture", texture.place(), message, parts_, problems_)
        : texture.Warning("no-picture", message);
    return {};
  }
  TextureMap map{.image = GetImage(webp ? webp : texture["source"])};
  if (const std::optional<int> sampler = texture["sampler"].IndexInto(root_["samplers"])) {
    map.sampling = ReadSampling(root_["samplers"].At(*sampler));
  }
  const JsonNode transform = info["extensions"]["KHR_texture_transform"];
  const JsonNode uv_set = transform["texCoord"] ? transform["texCoord"] : info["texCoord"];
  map.uv_set = static_cast<int>(uv_set.Integer(0, 255).value_or(0));
  map.uv_transform = ReadUvTransform(transform);
  return map;
}

std::shared_ptr<const Image> MaterialReader::GetImage(const JsonNode& reference) {
  const std::optional<int> index = reference.IndexInto(root_["images"]);
  if (!index) return nullptr;
  const auto [entry, is_new] = images_.try_emplace(*index);
  if (is_new) entry->second = LoadImage(root_["images"].At(*index));
  return entry->second;
}

std::shared_ptr<const Image> MaterialReader::LoadImage(const JsonNode& image) {
  if (!budget_.AddTexels(0)) return nullptr;
  std::optional<std::string> bytes;
  if (image["uri"]) {
    Problems faults;
    bytes = buffers_.ReadUri(image["uri"], faults);
    for (const Problem& fault : faults.list())
      problems_.Add(fault.severity == Severity::kError ? AsMissing("picture", fault, parts_) : fault);
  } else if (const std::optional<Buffers::View> view = buffers_.GetView(image["bufferView"])) {
    bytes = view->bytes;
  }
  if (!bytes) return nullptr;
  const absl::StatusOr<std::shared_ptr<const Image>> picture = pictures_.Decode(*bytes);
  if (!picture.ok()) {
    const std::string_view uri = image["uri"].Text();
    const std::string name = uri.empty() || uri.starts_with("data:") ? "" : fmt::format(" \"{}\"", uri);
    ReportMissing("picture", CodeOfPictureError(picture.status()), image.place(),
                  fmt::format("the picture{} {}", name, MessageOf(picture.status())), parts_, problems_);
    return nullptr;
  }
  return budget_.AddTexels(std::ssize((*picture)->cells), image.place().where) ? *picture : nullptr;
}

}  // namespace kiln::gltf
