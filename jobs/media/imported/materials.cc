#include "jobs/media/imported/materials.h"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/media/imported/outline.h"
#include "jobs/media/model_outline.h"

namespace kiln {
namespace {

using Picture = std::shared_ptr<const Image>;

class PictureFinder {
 public:
  PictureFinder(const aiMaterial& source, const aiScene& scene, const ModelFile& file, PictureCache& pictures,
                Problems& problems)
      : source_(source), scene_(scene), file_(file), pictures_(pictures), problems_(problems) {}

  // Null if the material has none of that type.
  Picture Find(aiTextureType type) {
    aiString stored;
    if (source_.GetTexture(type, 0, &stored) != aiReturn_SUCCESS || stored.length == 0) return nullptr;
    const aiTexture* embedded = scene_.GetEmbeddedTexture(stored.C_Str());
    if (embedded != nullptr && embedded->mHeight == 0) {
      return Decode({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}, stored.C_Str());
    }
    for (const std::string& guess : Guesses(stored.C_Str())) {
      if (!file_.inputs.Resolve(file_.path, guess)) continue;
      const std::optional<std::string> bytes = file_.inputs.ReadReference({file_.path}, guess, problems_);
      return bytes ? Decode(*bytes, guess) : nullptr;
    }
    Warn(stored.C_Str(), "was not found; put it beside the model, or in a folder named textures");
    return nullptr;
  }

 private:
  // An OBJ's pictures are named from its material library, which may lie in another folder.
  std::vector<std::string> Guesses(std::string_view stored) const {
    std::vector<std::string> guesses;
    if (FormatOfModel(file_.bytes, file_.path) == ModelFormat::kObj) {
      for (const std::string& library : OutlineObj(file_.bytes, file_.path).libraries) {
        guesses.push_back(JoinPath(FolderOf(library), stored));
      }
    }
    for (std::string& guess : PictureGuesses(stored, file_.path)) guesses.push_back(std::move(guess));
    return guesses;
  }

  Picture Decode(std::string_view bytes, std::string_view name) {
    const absl::StatusOr<Picture> picture = pictures_.Decode(bytes, name);
    if (!picture.ok()) Warn(name, MessageOf(picture.status()));
    return picture.value_or(nullptr);
  }

  void Warn(std::string_view name, const std::string& complaint) {
    problems_.Warning("no-picture", {file_.path},
                      fmt::format(R"(the material "{}" was baked without its picture "{}", which {})",
                                  source_.GetName().C_Str(), Printable(name, 300), complaint));
  }

  const aiMaterial& source_;
  const aiScene& scene_;
  const ModelFile& file_;
  PictureCache& pictures_;
  Problems& problems_;
};

// NaN becomes 0.
float Share(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

glm::vec3 ColorOf(const aiMaterial& source, const char* key, unsigned type, unsigned index, float fallback) {
  aiColor3D color(fallback);
  source.Get(key, type, index, color);
  return {Share(color.r), Share(color.g), Share(color.b)};
}

float NumberOf(const aiMaterial& source, const char* key, unsigned type, unsigned index, float fallback) {
  source.Get(key, type, index, fallback);
  return fallback;
}

bool HasClearTexels(const Image& picture) {
  return std::any_of(picture.cells.begin(), picture.cells.end(), [](Rgba texel) { return texel.a < 128; });
}

// OBJ has one statement for normal maps and for grey bump maps, which Kiln does not read.
bool LooksLikeNormals(const Image& picture) {
  const auto bluish = std::count_if(picture.cells.begin(), picture.cells.end(),
                                    [](Rgba texel) { return texel.b > std::max(texel.r, texel.g); });
  return 2 * bluish > std::ssize(picture.cells);
}

// An opacity map is the colour picture itself, or else a mask in its alpha or its grey.
Picture WithMask(const Picture& color, const Picture& mask) {
  if (color == mask) return color;
  const bool in_alpha = HasClearTexels(*mask);
  Image masked = color ? *color : Image(mask->width, mask->height, {255, 255, 255, 255});
  for (int y = 0; y < masked.height; ++y) {
    for (int x = 0; x < masked.width; ++x) {
      const Rgba texel = mask->at(x * mask->width / masked.width, y * mask->height / masked.height);
      masked.at(x, y).a = in_alpha ? texel.a : texel.r;
    }
  }
  return std::make_shared<const Image>(std::move(masked));
}

}  // namespace

Material ImportMaterial(const aiMaterial& source, const aiScene& scene, const ModelFile& file,
                        PictureCache& pictures, Problems& problems) {
  const float glossiest = FormatOfModel(file.bytes, file.path) == ModelFormat::kObj ? 1000 : 100;
  Material material{.name = source.GetName().C_Str(),
                    .metallic = Share(NumberOf(source, AI_MATKEY_METALLIC_FACTOR, 0)),
                    .roughness = 1 - std::sqrt(Share(NumberOf(source, AI_MATKEY_SHININESS, 0) / glossiest)),
                    .emissive = ColorOf(source, AI_MATKEY_COLOR_EMISSIVE, 0)};
  PictureFinder finder(source, scene, file, pictures, problems);
  Picture& color = material.maps[kBaseMap].image = finder.Find(aiTextureType_DIFFUSE);
  if (!color) color = finder.Find(aiTextureType_BASE_COLOR);
  // Here a picture replaces the colour, which exporters leave at some grey.
  if (!color) material.base_color = {ColorOf(source, AI_MATKEY_COLOR_DIFFUSE, 1), 1};
  if (const Picture mask = finder.Find(aiTextureType_OPACITY)) {
    color = WithMask(color, mask);
    material.alpha_cutoff = 0.5F;
  }
  Picture normals = finder.Find(aiTextureType_NORMALS);
  if (!normals) normals = finder.Find(aiTextureType_HEIGHT);
  if (normals && LooksLikeNormals(*normals)) material.maps[kNormalMap].image = normals;
  if ((material.maps[kEmissiveMap].image = finder.Find(aiTextureType_EMISSIVE))) {
    material.emissive = glm::vec3(1);
  }
  return material;
}

}  // namespace kiln
