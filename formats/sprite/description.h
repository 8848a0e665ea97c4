// Reads and writes sprite.json, which docs/sprites.md describes.
#pragma once

#include <string>

#include "formats/document/json.h"
#include "render/bake/sprite.h"

namespace kiln {

inline constexpr int kMaxVariants = 512;

struct SpriteDescription {
  std::string name;
  SpriteFacts facts;
  glm::ivec2 frame_size{0};
  bool has_debris = false;
  bool has_twin = false;
};

std::string SpriteJson(const SpriteDescription& description);

// Reports each rule that the file breaks. A wrong value is left at its default.
SpriteDescription ReadSpriteJson(const JsonNode& root);

}  // namespace kiln
