#include "formats/model/materials.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/model/factors.h"
#include "formats/picture/picture.h"
#include "image/resample.h"

namespace kiln {
namespace {

constexpr Rgba kWhiteTexel = {255, 255, 255, 255};

// Both formats have one slot for normal maps and for grey bump maps, which Kiln does not read.
bool LooksLikeNormals(const Image& picture) {
  const auto bluish =
      std::ranges::count_if(picture.cells, [](Rgba texel) { return texel.b > std::max(texel.r, texel.g); });
  return 2 * bluish > std::ssize(picture.cells);
}

// Returns the texel of `picture` that lies under one of `over`.
Rgba TexelUnder(const Image* picture, const Image& over, int x, int y) {
  return picture != nullptr ? NearestTexel(*picture, x, y, over.width, over.height) : kWhiteTexel;
}

// Returns the same placement for coordinates whose v runs down, as a primitive's and a picture's do.
glm::mat3x2 WithVDown(const glm::dmat3x2& placement) {
  const glm::dmat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
  return glm::dmat3x2(flip * glm::dmat3(placement) * flip);
}

}  // namespace

int UvSetOf(const SourcePicture& picture, std::span<const UvSet> uv_sets) {
  const auto named = std::ranges::find(uv_sets, picture.uv_set, &UvSet::name);
  return named == uv_sets.end() ? 0 : static_cast<int>(named - uv_sets.begin());
}

Material MaterialImporter::Import(const SourceMaterial& source, std::span<const UvSet> uv_sets) {
  Maps maps;
  for (int role = 0; role < kRoleCount && !uv_sets.empty(); ++role) {
    const std::optional<SourcePicture>& picture = source.pictures[role];
    if (!picture) continue;
    maps[role] = {FindPicture(*picture, source), picture->sampling, UvSetOf(*picture, uv_sets),
                  WithVDown(picture->placement)};
  }
  Material material = source.factors;
  SetColor(source, maps, material);
  SetMetalAndRoughness(source, maps, material);
  if (maps[kNormalRole].image && LooksLikeNormals(*maps[kNormalRole].image))
    material.maps[kNormalMap] = maps[kNormalRole];
  if (source.pictures[kEmissionRole]) {
    // Without its picture, the whole part would glow.
    SetEmission(glm::dvec3(maps[kEmissionRole].image ? source.emission_picture_strength : 0), material);
    material.maps[kEmissiveMap] = maps[kEmissionRole];
  }
  return material;
}

MaterialImporter::Picture MaterialImporter::FindPicture(const SourcePicture& picture,
                                                        const SourceMaterial& material) {
  if (!file_.parts.pictures) return nullptr;
  const std::string likeliest = picture.choices.empty() ? "" : picture.choices.front();
  const void* embedded = picture.embedded.empty() ? nullptr : picture.embedded.front().data();
  const auto [entry, is_new] = found_.try_emplace({picture.name, picture.unsupported, likeliest, embedded});
  Found& found = entry->second;
  if (is_new) found = LoadPicture(picture);
  if (found.code) {
    ReportMissing("picture", *found.code, material.place,
                  fmt::format(R"(the picture "{}" of the material "{}" {})", Printable(picture.name, 300),
                              material.factors.name, found.complaint),
                  file_.parts, problems_);
  }
  return found.image;
}

MaterialImporter::Found MaterialImporter::LoadPicture(const SourcePicture& picture) {
  if (!picture.unsupported.empty()) {
    return {nullptr, ProblemCode("unsupported-feature"),
            fmt::format("is {}, which Kiln does not read; bake it to one picture", picture.unsupported)};
  }
  if (!picture.embedded.empty()) return DecodeAndCount(picture.JoinEmbedded(), picture.name);
  Found failure{nullptr, ProblemCode("missing-file"),
                "was not found; put it beside the model, or in a folder named textures"};
  for (const std::string& guess : picture.choices) {
    const std::optional<InputTree::Resolved> file = file_.inputs.Resolve(file_.path, guess);
    if (!file) continue;
    // The stored path may lead out of the project, while a copy lies beside the model.
    if (const std::string why = file_.inputs.WhyUnavailable(file->path); !why.empty()) {
      failure = {nullptr, ProblemCode("unreadable-file"), why};
      continue;
    }
    const std::optional<std::string> bytes = file_.inputs.ReadReference({file_.path}, guess, problems_);
    return bytes ? DecodeAndCount(*bytes, guess) : Found();
  }
  return failure;
}

MaterialImporter::Found MaterialImporter::DecodeAndCount(std::string_view bytes, std::string_view name) {
  if (!budget_.AddTexels(0)) return {};
  const absl::StatusOr<std::shared_ptr<const Image>> image = cache_.Decode(bytes, name);
  if (!image.ok()) return {nullptr, CodeOfPictureError(image.status()), MessageOf(image.status())};
  // Models often hold one picture under several names.
  const bool is_counted =
      std::ranges::any_of(found_, [&](const auto& entry) { return entry.second.image == *image; });
  return is_counted || budget_.AddTexels(std::ssize((*image)->cells)) ? Found{*image} : Found();
}

void MaterialImporter::SetColor(const SourceMaterial& source, const Maps& maps, Material& material) {
  const TextureMap& color = maps[kColorRole];
  const TextureMap& mask = maps[kOpacityRole];
  material.maps[kBaseMap] = color.image ? color : mask;
  if (color.image) material.base_color = {1, 1, 1, material.base_color.a};
  // Exporters leave any opacity beside a mask, even none.
  if (source.pictures[kOpacityRole]) material.base_color.a = 1;
  if (mask.image && mask.image != color.image) {
    if (color.image && (mask.uv_set != color.uv_set || mask.uv_transform != color.uv_transform)) {
      problems_.Error(
          "unsupported-feature", source.place,
          fmt::format("the colour and opacity pictures of the material \"{}\" are placed differently; "
                      "bake them to one picture",
                      material.name));
    }
    material.maps[kBaseMap].image = Pack(Packing::kMask, color.image, mask.image);
  }
  // Neither format says whether a mask cuts or blends. One that cuts is black somewhere, or nearly.
  constexpr int kNearlyClear = 32;
  const Image* picture = material.maps[kBaseMap].image.get();
  const bool cuts = mask.image && picture != nullptr && HasAlphaBelow(*picture, kNearlyClear);
  if (cuts) material.alpha_cutoff = 0.5F;
  material.blends = !cuts && (mask.image || material.base_color.a < 1);
}

void MaterialImporter::SetMetalAndRoughness(const SourceMaterial& source, const Maps& maps,
                                            Material& material) {
  const TextureMap& metal = maps[kMetalRole];
  const TextureMap& roughness = maps[kRoughnessRole];
  if (!metal.image && !roughness.image) return;
  if (metal.image) material.metallic = 1;
  if (roughness.image) material.roughness = 1;
  const Packing packing =
      roughness.image && source.has_gloss_picture ? Packing::kMetalGloss : Packing::kMetalRough;
  material.maps[kMetalRoughMap] = metal.image ? metal : roughness;
  // One picture for both is already in glTF's channels, or is grey.
  if (metal.image == roughness.image && packing == Packing::kMetalRough) return;
  material.maps[kMetalRoughMap].image = Pack(packing, metal.image, roughness.image);
}

MaterialImporter::Picture MaterialImporter::Pack(Packing packing, const Picture& first,
                                                 const Picture& second) {
  const auto [entry, is_new] = packed_.try_emplace({packing, first, second});
  const Image& larger = !second || (first && first->cells.size() >= second->cells.size()) ? *first : *second;
  if (!is_new || !budget_.AddTexels(std::ssize(larger.cells))) return entry->second;
  // A mask is in its picture's alpha, or else in its grey.
  const bool in_alpha = packing == Packing::kMask && HasAlphaBelow(*second, 255);
  Image packed(larger.width, larger.height);
  for (int y = 0; y < packed.height; ++y) {
    for (int x = 0; x < packed.width; ++x) {
      const Rgba a = TexelUnder(first.get(), packed, x, y);
      const Rgba b = TexelUnder(second.get(), packed, x, y);
      const auto roughness = static_cast<uint8_t>(packing == Packing::kMetalGloss ? 255 - b.g : b.g);
      packed.at(x, y) = packing == Packing::kMask ? Rgba{a.r, a.g, a.b, in_alpha ? b.a : b.r}
                                                  : Rgba{255, roughness, a.b, 255};
    }
  }
  return entry->second = std::make_shared<const Image>(std::move(packed));
}

}  // namespace kiln
