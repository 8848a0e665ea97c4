// Draws characters and effects in toon bands, on level ground.
//
// Software rendering pays for every pixel that a shader touches, so no pass covers the picture. The lit
// ground is copied, and shadows, pools of light and outlines are drawn only where they fall.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "render/projection.h"
#include "render/stage/movie.h"
#include "render/stage/tableau.h"

namespace kiln {

struct Setting {
  double hour = 12;
  // The oblique view, at any density.
  Projection projection;
  // If set, or on a transparent screen, there is no ground.
  std::optional<glm::vec3> background;
};

// The most that a tableau's kick may be, on each axis.
inline constexpr int kMaxKick = 32;

class ToonRenderer : NonCopyable {
 public:
  // No tableau's cell may be larger than `cell_size`.
  static absl::StatusOr<std::unique_ptr<ToonRenderer>> Create(gl::Device& device, const Screen& screen,
                                                              glm::ivec2 cell_size, const Setting& setting);
  virtual ~ToonRenderer() = default;

  // As Movie::Draw. What no cell covers is the background, or else black.
  virtual const gl::Texture& Draw(std::span<const Tableau> tableaux) = 0;
};

}  // namespace kiln
