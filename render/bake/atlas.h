// Sprites rearranged for engines that light in screen space, or not at all.
#pragma once

#include <span>
#include <vector>

#include "base/status.h"
#include "render/bake/sprite.h"

namespace kiln {

inline constexpr int kAtlasPadding = 2;
inline constexpr int kMaxAtlasSide = 16'384;

// Turns a sprite's normals so that x is to the right, y up and z towards the viewer, as OpenGL has them.
class ScreenNormals {
 public:
  explicit ScreenNormals(const Projection& projection);

  Rgba Of(Rgba normal) const;

 private:
  glm::mat3 to_view_;
};

struct AtlasFrame {
  const Sprite* sprite;
  int frame;
};

// An even grid of untrimmed frames, row by row, with kAtlasPadding around and between them. Colours reach one
// texel beyond the alpha, so that filtering draws no dark rim.
struct Atlas {
  int columns;
  std::vector<Rect> places;
  Image albedo;
  // The frames as SpriteShader lights them, with their emission.
  Image lit;
  // As ScreenNormals turns them.
  Image normal;
  Image emissive;
};

// Lays out frames, which must all have one size. Returns OutOfRange if they do not fit the largest atlas.
absl::StatusOr<Atlas> DrawAtlas(std::span<const AtlasFrame> frames);

}  // namespace kiln
