#pragma once

#include <map>
#include <memory>
#include <utility>

#include "image/mipmaps.h"
#include "render/gl/objects.h"

namespace kiln::gl {

// The objects that a device keeps from one drawing to the next, because they are slow to make. Each is a
// pure function of its key, so keeping it cannot change a picture.
class Resources {
 public:
  const absl::StatusOr<Program>& GetProgram(const Shader& shader);
  const Sampler& GetSampler(const Filtering& filtering);
  // Returns a picture's texture, with mipmaps. It stays valid for as long as `image` lives.
  const Texture& GetTexture(const std::shared_ptr<const Image>& image, TextureUse use);
  // Returns two triangles whose vertices 0 to 3 have no attributes.
  const VertexArray& rectangle() const { return rectangle_; }

 private:
  struct Upload {
    std::weak_ptr<const Image> image;
    Texture texture;
  };

  VertexArray rectangle_{"rectangle", kQuadIndices, {}};
  std::map<Shader, absl::StatusOr<Program>> programs_;
  std::map<Filtering, Sampler> samplers_;
  std::map<std::pair<const Image*, TextureUse>, Upload> uploads_;
};

}  // namespace kiln::gl
