#include "jobs/media/gltf/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "jobs/media/gltf/vectors.h"

namespace kiln::gltf {
namespace {

// OpenGL's names for the numbers in a glTF sampler.
constexpr int kNearest = 9728;
constexpr int kLinear = 9729;
constexpr int kRepeat = 10497;
constexpr int kClampToEdge = 33071;
constexpr int kMirroredRepeat = 33648;

float ClampFactor(double value, const JsonNode& node) {
  constexpr double kRoundingSlack = 1e-3;
  if (value < -kRoundingSlack || value > 1 + kRoundingSlack) {
    node.Warning("out-of-range", fmt::format("{:g} is outside 0 to 1, and was clamped", value));
  }
  return static_cast<float>(std::clamp(value, 0.0, 1.0));
}

float ReadFactor(const JsonNode& node) { return ClampFactor(node.Number(1), node); }

Wrap ReadWrap(const JsonNode& node) {
  const int64_t mode = ReadSize(node).value_or(kRepeat);
  if (mode == kClampToEdge) return Wrap::kClamp;
  if (mode == kMirroredRepeat) return Wrap::kMirror;
  if (mode != kRepeat) {
    node.Warning("bad-value",
                 fmt::format("{} is not a wrap mode, and was read as {}, repeat", mode, kRepeat));
  }
  return Wrap::kRepeat;
}

Sampling ReadSampling(const JsonNode& sampler) {
  sampler.ExpectKeys({"magFilter", "minFilter", "wrapS", "wrapT", "name", "extensions", "extras"});
  const int64_t min_filter = ReadSize(sampler["minFilter"]).value_or(0);
  return {.wrap_u = ReadWrap(sampler["wrapS"]),
          .wrap_v = ReadWrap(sampler["wrapT"]),
          .nearest = ReadSize(sampler["magFilter"]) == kNearest,
          .mipmapped = min_filter != kNearest && min_filter != kLinear};
}

glm::mat3x2 ReadUvTransform(const JsonNode& transform) {
  transform.ExpectKeys({"offset", "rotation", "scale", "texCoord", "extensions", "extras"});
  const glm::dvec2 scale = ReadVector(transform["scale"], glm::dvec2(1));
  const double angle = transform["rotation"].Number(0);
  // Anticlockwise in a space whose v runs down.
  return {glm::dvec2(std::cos(angle), -std::sin(angle)) * scale.x,
          glm::dvec2(std::sin(angle), std::cos(angle)) * scale.y,
          ReadVector(transform["offset"], glm::dvec2(0))};
}

std::optional<float> ReadCutoff(const JsonNode& material) {
  const std::string_view mode = material["alphaMode"].Text("OPAQUE");
  if (mode == "MASK") return material["alphaCutoff"].Number(0.5);
  // A sprite's alpha is binary.
  if (mode == "BLEND") return 0.5F;
  if (mode != "OPAQUE") {
    material["alphaMode"].Error("bad-value",
                                fmt::format("\"{}\" must be OPAQUE, MASK or BLEND", Printable(mode, 60)));
  }
  return std::nullopt;
}

void ReadEmission(const JsonNode& node, Material& material) {
  const glm::dvec3 color = glm::max(ReadVector(node["emissiveFactor"], glm::dvec3(0)), 0.0);
  const double strength = node["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].Number(1);
  // Exporters from before that extension put the strength into the colour.
  const double excess = std::max({color.r, color.g, color.b, 1.0});
  constexpr double kBrightest = 1e9;
  material.emissive = color / excess;
  material.emissive_strength = static_cast<float>(std::clamp(strength * excess, 0.0, kBrightest));
}

bool ReadDebris(const JsonNode& node) {
  if (node && node.Text() != "vanish") {
    node.Warning("bad-value", R"(only "vanish" has a meaning here, so this material leaves debris)");
  }
  return node.Text() == "vanish";
}

void ReadFactors(const JsonNode& node, Material& material) {
  const JsonNode pbr = node["pbrMetallicRoughness"];
  const glm::dvec4 base = ReadVector(pbr["baseColorFactor"], glm::dvec4(1));
  for (int i = 0; i < 4; ++i) material.base_color[i] = ClampFactor(base[i], pbr["baseColorFactor"]);
  material.metallic = ReadFactor(pbr["metallicFactor"]);
  material.roughness = ReadFactor(pbr["roughnessFactor"]);
  // Blender writes factors up to 2, for its levels up to 1.
  const JsonNode specular = node["extensions"]["KHR_materials_specular"]["specularFactor"];
  material.specular = ClampFactor(0.5 * specular.Number(1), specular);
  material.normal_scale = static_cast<float>(node["normalTexture"]["scale"].Number(1));
  material.alpha_cutoff = ReadCutoff(node);
  ReadEmission(node, material);
  // Extras belong to whoever wrote them, and need not be an object.
  if (node["extras"].IsObject()) material.vanishes = ReadDebris(node["extras"]["uo_debris"]);
}

// An extension that the file does not declare, and Kiln does not know, is probably misspelt.
void CheckExtensions(const JsonNode& extensions, const JsonNode& root) {
  std::vector<std::string_view> known = {"KHR_materials_emissive_strength", "KHR_materials_specular",
                                         "KHR_materials_unlit"};
  for (const JsonNode& declared : root["extensionsUsed"].Elements()) known.push_back(declared.Text());
  extensions.ExpectKeys(known);
  extensions["KHR_materials_emissive_strength"].ExpectKeys({"emissiveStrength", "extensions", "extras"});
  extensions["KHR_materials_specular"].ExpectKeys({"specularFactor", "specularTexture", "specularColorFactor",
                                                   "specularColorTexture", "extensions", "extras"});
}

// A sprite has no unlit texels, so the surface emits its own colour and shows no highlight.
Material AsUnlit(const Material& lit) {
  return {.name = lit.name,
          .base_color = lit.base_color,
          .metallic = 0,
          .specular = 0,
          .emissive = glm::vec3(1),
          .alpha_cutoff = lit.alpha_cutoff,
          .unlit = true,
          .vanishes = lit.vanishes,
          .maps = {lit.maps[kBaseMap]}};
}

}  // namespace

Material MaterialReader::Read(std::optional<int> index) {
  if (!index) return {};
  const JsonNode node = root_["materials"].At(*index);
  const JsonNode pbr = node["pbrMetallicRoughness"];
  node.ExpectKeys({"pbrMetallicRoughness", "normalTexture", "occlusionTexture", "emissiveTexture",
                   "emissiveFactor", "alphaMode", "alphaCutoff", "doubleSided", "name", "extensions",
                   "extras"});
  pbr.ExpectKeys({"baseColorFactor", "baseColorTexture", "metallicFactor", "roughnessFactor",
                  "metallicRoughnessTexture", "extensions", "extras"});
  CheckExtensions(node["extensions"], root_);
  if (const JsonNode old_model = node["extensions"]["KHR_materials_pbrSpecularGlossiness"];
      old_model && !pbr) {
    old_model.Warning("unsupported-extension",
                      "Kiln does not read KHR_materials_pbrSpecularGlossiness, so this material is white; "
                      "export it as metallic-roughness");
  }
  Material material{.name = std::string(node["name"].Text())};
  ReadFactors(node, material);
  material.maps[kBaseMap] = ReadMap(pbr["baseColorTexture"]);
  if (node["extensions"]["KHR_materials_unlit"]) return AsUnlit(material);
  material.maps[kMetalRoughMap] = ReadMap(pbr["metallicRoughnessTexture"]);
  material.maps[kNormalMap] = ReadMap(node["normalTexture"]);
  material.maps[kEmissiveMap] = ReadMap(node["emissiveTexture"]);
  material.maps[kSpecularMap] = ReadMap(node["extensions"]["KHR_materials_specular"]["specularTexture"]);
  return material;
}

TextureMap MaterialReader::ReadMap(const JsonNode& info) {
  if (!info || pictures_ == nullptr) return {};
  info.ExpectKeys({"index", "texCoord", "scale", "extensions", "extras"});
  const std::optional<int> index = info["index"].Required().IndexInto(root_["textures"]);
  if (!index) return {};
  const JsonNode texture = root_["textures"].At(*index);
  const JsonNode webp = texture["extensions"]["EXT_texture_webp"]["source"];
  if (!webp && !texture["source"]) {
    texture.Warning(
        "no-picture",
        "this texture has no picture that Kiln reads, and was left out; export it as PNG, JPEG or WebP");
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
  if (texels_ > limits::kModelTexels) return nullptr;
  std::optional<std::string> bytes;
  if (image["uri"]) {
    bytes = buffers_.ReadUri(image["uri"]);
  } else if (const std::optional<Buffers::View> view = buffers_.GetView(image["bufferView"])) {
    bytes = view->bytes;
  }
  if (!bytes) return nullptr;
  const absl::StatusOr<std::shared_ptr<const Image>> picture = pictures_->Decode(*bytes);
  if (!picture.ok()) {
    const std::string_view uri = image["uri"].Text();
    const std::string name = uri.empty() || uri.starts_with("data:") ? "" : fmt::format(" \"{}\"", uri);
    image.Error(absl::IsOutOfRange(picture.status()) ? "too-large" : "bad-picture",
                fmt::format("the picture{} {}", name, MessageOf(picture.status())));
    return nullptr;
  }
  texels_ += std::ssize((*picture)->cells);
  if (texels_ > limits::kModelTexels) {
    image.Error("too-large", fmt::format("the model's pictures have over {} texels in all; make them smaller",
                                         limits::kModelTexels));
  }
  return *picture;
}

}  // namespace kiln::gltf
