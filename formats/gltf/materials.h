#pragma once

#include <map>
#include <memory>
#include <optional>

#include "formats/gltf/buffers.h"
#include "formats/picture/picture_cache.h"
#include "render/geometry/material.h"

namespace kiln::gltf {

// Reads materials and the pictures that they use.
class MaterialReader {
 public:
  // With no cache, pictures are left out. With `skip_missing`, those that cannot be read are too, with a
  // warning.
  MaterialReader(JsonNode root, Buffers& buffers, PictureCache* pictures, bool skip_missing,
                 Problems& problems)
      : root_(std::move(root)),
        buffers_(buffers),
        pictures_(pictures),
        skip_missing_(skip_missing),
        problems_(problems) {}

  // With no index, glTF's default material.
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
  void ReportUnreadable(const std::string& code, const Place& place, const std::string& message);
  // Counts texels against the model's limit. False, blaming `cause`, beyond it.
  bool CountTexels(int64_t texels, const JsonNode& cause);

  JsonNode root_;
  Buffers& buffers_;
  PictureCache* pictures_;
  bool skip_missing_;
  Problems& problems_;
  std::map<int, std::shared_ptr<const Image>> images_;
  int64_t texels_ = 0;
};

}  // namespace kiln::gltf
