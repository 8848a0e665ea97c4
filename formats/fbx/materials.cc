#include "formats/fbx/materials.h"

#include <algorithm>
#include <initializer_list>
#include <map>

#include "base/text.h"
#include "formats/model/factors.h"

namespace kiln::fbx {
namespace {

using Names = std::initializer_list<std::string_view>;

// The slots that a picture of each role may fill, best first. Those in lower case are simplified names of the
// programs' own parameters, and the rest are FBX's.
const std::array<std::vector<std::string_view>, kRoleCount> kPictureSlots = {{
    {"basecolor", "color", "albedo", "DiffuseColor", "texmapdiffuse", "diffusecolor", "diffuse"},
    {"cutout", "opacity", "geometryopacity", "alpha", "TransparentColor", "TransparencyFactor"},
    {"normal", "norm", "normalcamera", "NormalMap", "bump", "Bump"},
    {"emitcolor", "emissioncolor", "emissive", "emission", "EmissiveColor", "EmissiveFactor"},
    {"metalness", "basemetalness", "metallic"},
    {"roughness", "specularroughness", "glossiness"},
}};

// The programs name the same parameters in their own styles, such as "Maya|baseColor" and
// "3dsMax|Parameters|base_color". Both become "basecolor". FBX's own names have no bar, and stay as they are.
std::string Simplified(std::string_view property) {
  const size_t bar = property.rfind('|');
  if (bar == std::string_view::npos) return std::string(property);
  std::string name = AsciiLower(property.substr(bar + 1));
  if (name.starts_with("tex_")) name.erase(0, 4);
  std::erase(name, '_');
  return name;
}

// Returns the parameter that a picture stands in for: "Maya|TEX_color_map" gives "color".
std::string SlotOf(std::string_view property) {
  std::string name = Simplified(property);
  if (name.ends_with("map")) name.resize(name.size() - 3);
  return name;
}

double MeanOf(const glm::dvec3& color) { return (color.r + color.g + color.b) / 3; }

class MaterialReader {
 public:
  MaterialReader(const Object& material, const Document& document, const TextureReader& textures)
      : material_(material),
        textures_(textures),
        from_blender_(document.exporter() == Exporter::kBlender),
        is_principled_(document.IsFromBlender28OrLater()) {
    read_.place = document.PlaceOf(*material.record);
    read_.factors.name = material.name;
    for (const Record& property : material.OwnProperties()) {
      if (property.Text().find('|') != std::string_view::npos)
        parameters_[Simplified(property.Text())] = &property;
    }
    for (const auto& [source, property] : material.sources) {
      if (source->kind().ends_with("Texture")) slots_.emplace(SlotOf(property), source);
    }
  }

  SourceMaterial Read() && {
    for (int role = 0; role < kRoleCount; ++role)
      ReadPicture(static_cast<PictureRole>(role), kPictureSlots[role]);
    parameters_.contains("basecolor") ? ReadPhysical() : ReadClassic();
    if (is_principled_) ReadBlenderExtras();
    return std::move(read_);
  }

 private:
  // Returns the first of those parameters that the material has.
  glm::dvec3 Color(Names names, double fallback) const {
    for (const std::string_view name : names) {
      const auto found = parameters_.find(name);
      if (found != parameters_.end()) return VectorOf(*found->second, glm::dvec3(fallback));
    }
    return glm::dvec3(fallback);
  }
  double Number(Names names, double fallback) const { return Color(names, fallback).x; }

  void ReadPicture(PictureRole role, const std::vector<std::string_view>& slots) {
    for (const std::string_view name : slots) {
      const auto slot = slots_.find(name);
      if (slot == slots_.end() || Number({slot->first + "mapon", "use" + slot->first + "map"}, 1) == 0)
        continue;
      const bool must_be_exact = role == kColorRole || role == kOpacityRole;
      SourcePicture picture = textures_.Read(*slot->second, must_be_exact);
      // Procedural bumps and gloss are finer shading than a sprite needs.
      if (!must_be_exact && !picture.unsupported.empty()) continue;
      // Stingray places all of its pictures at once.
      const glm::dvec2 scale = Color({"uvscale"}, 1);
      for (int column = 0; column < 3; ++column) picture.placement[column] *= scale;
      picture.placement[2] += glm::dvec2(Color({"uvoffset"}, 0));
      read_.pictures[role] = std::move(picture);
      return;
    }
  }

  void ReadClassic() {
    Material& factors = read_.factors;
    const glm::dvec3 diffuse = material_.Vector("DiffuseColor", material_.Vector("Diffuse", glm::dvec3(0.8)));
    factors.base_color = {ClampToUnit(diffuse * material_.Number("DiffuseFactor", 1)),
                          ClampToUnit(ClassicOpacity())};
    factors.roughness =
        RoughnessOfExponent(material_.Number("ShininessExponent", material_.Number("Shininess", 0)), 100);
    const double strength = material_.Number("EmissiveFactor", 1);
    SetEmission(material_.Vector("EmissiveColor", glm::dvec3(0)) * strength, factors);
    // 3ds Max leaves the factor at 0 beside a self-illumination map.
    read_.emission_picture_strength = strength == 0 && !from_blender_ ? 1 : static_cast<float>(strength);
  }

  // Exporters disagree about the colour and factor of transparency, but most also write what they come to.
  double ClassicOpacity() const {
    if (const Record& opacity = material_.OwnProperty("Opacity")) return opacity.Number(kPropertyValue, 1);
    const double factor = material_.Number("TransparencyFactor", 0);
    return 1 - factor * (from_blender_ ? 1 : MeanOf(material_.Vector("TransparentColor", glm::dvec3(0))));
  }

  // Blender stores the rest of its Principled BSDF in Phong's properties.
  void ReadBlenderExtras() {
    read_.factors.metallic = ClampToUnit(material_.Number("ReflectionFactor", 0));
    read_.factors.specular = ClampToUnit(2 * material_.Number("SpecularFactor", 0.25));
    read_.factors.normal_scale = ToNormalScale(material_.Number("BumpFactor", 1));
    ReadPicture(kMetalRole, {"ReflectionFactor"});
    ReadPicture(kRoughnessRole, {"ShininessExponent"});
  }

  void ReadPhysical() {
    Material& factors = read_.factors;
    const double transmission =
        Number({"transmission", "transmissionweight", "transparency"}, 0) * Number({"enabletransmission"}, 1);
    const double opacity = MeanOf(Color({"opacity", "geometryopacity"}, 1)) * (1 - transmission);
    factors.base_color = {ClampToUnit(Color({"basecolor"}, 1) * Number({"base", "baseweight"}, 1)),
                          ClampToUnit(opacity)};
    factors.metallic = ClampToUnit(Number({"metalness", "basemetalness", "metallic"}, 0));
    read_.has_gloss_picture = Number({"roughnessinv", "useglossiness"}, 0) == 1;
    const float roughness = ClampToUnit(Number({"roughness", "specularroughness", "glossiness"}, 1));
    factors.roughness = read_.has_gloss_picture ? 1 - roughness : roughness;
    // OpenPBR gives its emission in nits, of which 1,000 are about white.
    const double strength = Number({"emission", "emissionweight", "emissiveintensity"}, 1) *
                            Number({"emissionluminance"}, 1000) / 1000;
    SetEmission(Color({"emitcolor", "emissioncolor", "emissive"}, 0) * strength, factors);
    read_.emission_picture_strength = static_cast<float>(strength);
    // These two cut out by the colour picture's own alpha.
    const bool cuts_out = Number({"useopacitymap"}, 0) != 0 || Number({"alphamode"}, 1) > 1;
    if (cuts_out && !read_.pictures[kOpacityRole]) read_.pictures[kOpacityRole] = read_.pictures[kColorRole];
  }

  const Object& material_;
  const TextureReader& textures_;
  bool from_blender_;
  bool is_principled_;
  // The modelling program's own parameters, by simplified name.
  std::map<std::string, const Record*, std::less<>> parameters_;
  // Textures, by the slot that they fill.
  std::map<std::string, const Object*, std::less<>> slots_;
  SourceMaterial read_;
};

}  // namespace

SourceMaterial ReadMaterial(const Object& material, const Document& document, const TextureReader& textures) {
  return MaterialReader(material, document, textures).Read();
}

bool GivesColorOrOpacity(std::string_view property) {
  constexpr std::array kFactors = {"DiffuseFactor", "Opacity",      "base",
                                   "baseweight",    "transmission", "transparency"};
  const std::string slot = SlotOf(property);
  const auto is_in = [&](const auto& names) { return std::ranges::count(names, slot) > 0; };
  return is_in(kPictureSlots[kColorRole]) || is_in(kPictureSlots[kOpacityRole]) || is_in(kFactors);
}

}  // namespace kiln::fbx
