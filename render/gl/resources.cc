#include "render/gl/resources.h"

#include <glad/gl.h>

namespace kiln::gl {

absl::StatusOr<const Program*> Resources::GetProgram(const std::string& name,
                                                     const std::vector<std::string>& defines,
                                                     const Framebuffer& target) {
  const auto key = std::pair(name, defines);
  if (!programs_.contains(key)) {
    GLint bound = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target.id());
    absl::StatusOr<Program> program = Program::Build(name, defines);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, bound);
    KILN_RETURN_IF_ERROR(program.status());
    programs_.emplace(key, *std::move(program));
  }
  return &programs_.at(key);
}

const Sampler& Resources::GetSampler(const Sampling& sampling) {
  return samplers_.try_emplace(sampling, sampling).first->second;
}

const Texture& Resources::GetTexture(const std::shared_ptr<const Image>& image, TextureUse use) {
  // First, since a new image may have the address of a dead one.
  std::erase_if(uploads_, [](const auto& entry) { return entry.second.image.expired(); });
  const auto [entry, is_new] = uploads_.try_emplace({image.get(), use});
  if (is_new) {
    entry->second = {image, Texture("material map", BuildMipmaps(*image, use), use != TextureUse::kData)};
  }
  return entry->second.texture;
}

}  // namespace kiln::gl
