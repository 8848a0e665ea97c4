#include "jobs/lods/client_materials.h"

#include <fmt/core.h>

#include <array>
#include <string>
#include <utility>

#include "base/text.h"
#include "render/bake/glass.h"

namespace kiln::lods {
namespace {

// The maps that the client reads. If their texture coordinates differ, the first that is present wins.
constexpr std::array<std::pair<MapSlot, const char*>, 4> kClientMaps = {
    {{kBaseMap, "base colour"},
     {kNormalMap, "normal"},
     {kMetalRoughMap, "metallic-roughness"},
     {kOcclusionMap, "occlusion"}}};

// Returns the material with only the factors that the client reads, and no maps.
Material ClientFactors(const Material& material, const Glazing& glazing) {
  Material plain{.name = material.name,
                 .base_color = material.base_color,
                 .metallic = material.metallic,
                 .roughness = material.roughness,
                 .normal_scale = material.normal_scale,
                 .one_sided = material.one_sided || material.culls_back_faces,
                 .culls_back_faces = material.culls_back_faces};
  if (glazing.cutoff && !glazing.by_alpha) plain.alpha_cutoff = std::max(*glazing.cutoff, 0.0F);
  return plain;
}

// Copies the client's maps to `plain`, and takes the others' coordinates from the part. Returns the names of
// those that it had to leave out.
std::vector<std::string> CopyMaps(const Material& material, Part& part, Material& plain) {
  std::vector<std::string> left_out;
  const auto uvs = std::exchange(part.uvs, {});
  std::optional<MapSlot> first;
  for (const auto& [slot, name] : kClientMaps) {
    const TextureMap& map = material.maps[slot];
    if (!map.image) continue;
    if (!first) first = slot;
    if (uvs[slot] == uvs[*first]) {
      plain.maps[slot] = {map.image, map.sampling};
      part.uvs[slot] = uvs[slot];
    } else {
      left_out.emplace_back(name);
    }
  }
  if (!plain.maps[kNormalMap].image) part.tangents.clear();
  return left_out;
}

}  // namespace

void FitMaterialsToClient(Surface& surface, const Place& model, Problems& problems) {
  const std::vector<Glazing> glazings = FindGlazing(surface);
  for (size_t i = 0; i < surface.parts.size(); ++i) {
    Material& material = surface.materials[surface.parts[i].material];
    const std::string subject = fmt::format("the material \"{}\"", Printable(material.name, 100));
    if (glazings[i].has_glass) {
      problems.Warning(
          "drawn-opaque", model,
          subject + " is see-through, and the game will draw it opaque; cut it out, or remove it");
    }
    if (!material.unlit && material.emissive * material.emissive_strength != glm::vec3(0)) {
      problems.Warning("lost-material", model,
                       subject + " glows, and the game draws no glow; paint it into the base colour");
    }
    Material plain = ClientFactors(material, glazings[i]);
    for (const std::string& map : CopyMaps(material, surface.parts[i], plain)) {
      problems.Warning(
          "lost-material", model,
          fmt::format("{} loses its {} picture, as the game reads one set of texture coordinates; "
                      "bake all of its pictures to one",
                      subject, map));
    }
    material = std::move(plain);
  }
}

}  // namespace kiln::lods
