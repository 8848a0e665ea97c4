#pragma once

#include <map>
#include <memory>
#include <optional>

#include "jobs/media/gltf/buffers.h"
#include "jobs/media/picture_cache.h"
#include "render/geometry/material.h"

namespace kiln::gltf {

// Reads materials and the pictures that they use.
class MaterialReader {
 public:
  // With no cache, pictures are left out.
  MaterialReader(JsonNode root, Buffers& buffers, PictureCache* pictures)
      : root_(std::move(root)), buffers_(buffers), pictures_(pictures) {}

  // With no index, glTF's default material.
  Material Read(std::optional<int> index);

 private:
  TextureMap ReadMap(const JsonNode& info);
  std::shared_ptr<const Image> GetImage(const JsonNode& reference);
  std::shared_ptr<const Image> LoadImage(const JsonNode& image);

  JsonNode root_;
  Buffers& buffers_;
  PictureCache* pictures_;
  std::map<int, std::shared_ptr<const Image>> images_;
  int64_t texels_ = 0;
};

}  // namespace kiln::gltf
