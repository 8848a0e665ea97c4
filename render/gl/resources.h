#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "image/mipmaps.h"
#include "render/gl/objects.h"

namespace kiln::gl {

// The objects that a device keeps from one drawing to the next, because they are slow to make. Each is a
// pure function of its key, so keeping it cannot change a picture.
class Resources {
 public:
  // A program that writes integers should name a `target` that holds them, or NVIDIA compiles it twice.
  absl::StatusOr<const Program*> GetProgram(const std::string& name, const std::vector<std::string>& defines,
                                            const Framebuffer& target = {});
  const Sampler& GetSampler(const Sampling& sampling);
  // Valid for as long as `image` lives.
  const Texture& GetTexture(const std::shared_ptr<const Image>& image, TextureUse use);

 private:
  struct Upload {
    std::weak_ptr<const Image> image;
    Texture texture;
  };

  std::map<std::pair<std::string, std::vector<std::string>>, Program> programs_;
  std::map<Sampling, Sampler> samplers_;
  std::map<std::pair<const Image*, TextureUse>, Upload> uploads_;
};

}  // namespace kiln::gl
