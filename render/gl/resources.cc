#include "render/gl/resources.h"

namespace kiln::gl {

const absl::StatusOr<Program>& Resources::GetProgram(const Shader& shader) {
  const auto [entry, is_new] = programs_.try_emplace(shader);
  if (is_new) entry->second = Program::Build(shader);
  return entry->second;
}

const Sampler& Resources::GetSampler(const Filtering& filtering) {
  return samplers_.try_emplace(filtering, filtering).first->second;
}

const Texture& Resources::GetTexture(const std::shared_ptr<const Image>& image, TextureUse use) {
  // Dead images are dropped first, since a new image may have the address of a dead one.
  std::erase_if(uploads_, [](const auto& entry) { return entry.second.image.expired(); });
  const auto [entry, is_new] = uploads_.try_emplace({image.get(), use});
  if (is_new) {
    entry->second = {image, Texture("material map", BuildMipmaps(*image, use), use != TextureUse::kData)};
  }
  return entry->second.texture;
}

}  // namespace kiln::gl
