#pragma once

#include <map>
#include <memory>
#include <optional>

#include "formats/gltf/buffers.h"
#include "formats/model/budget.h"
#include "formats/model/reader.h"

namespace kiln::gltf {

// Reads materials and the pictures that they use.
class MaterialReader {
 public:
  MaterialReader(JsonNode root, Buffers& buffers, const ModelParts& parts, PictureCache& pictures,
                 ModelBudget& budget, Problems& problems)
      : root_(std::move(root)),
        buffers_(buffers),
        parts_(parts),
        pictures_(pictures),
        budget_(budget),
        problems_(problems) {}

  // Returns the file's material of that index, or glTF's default material if there is no index.
  Material Read(std::optional<int> index);

 private:
  // Whether a map gives a surface its colour, so that a sprite would be wrong without it.
  enum class MapRole { kColor, kDetail };

  // Each reads the rest of a material whose base colour has been read.
  void ReadMetallicRoughness(const JsonNode& node, Material& material);
  void ReadSpecularGlossiness(const JsonNode& extension, Material& material);
  void ReadTransmission(const JsonNode& extensions, Material& material);

  TextureMap ReadMap(const JsonNode& info, MapRole role = MapRole::kDetail);
  std::shared_ptr<const Image> GetImage(const JsonNode& reference);
  std::shared_ptr<const Image> LoadImage(const JsonNode& image);

  JsonNode root_;
  Buffers& buffers_;
  const ModelParts& parts_;
  PictureCache& pictures_;
  ModelBudget& budget_;
  Problems& problems_;
  std::map<int, std::shared_ptr<const Image>> images_;
};

}  // namespace kiln::gltf
