// Draws characters and effects in toon bands, on level ground.
//
// Software rendering pays for every pixel that a shader touches, so no pass covers the picture. The lit
// ground is copied, and shadows, pools of light and outlines are drawn only where they fall.
#pragma once

#include <memory>
#include <optional>

#include "render/core/movie.h"
#include "render/core/projection.h"
#include "render/toon/stage.h"

namespace kiln {

struct StageOptions {
  double hour = kDefaultHour;
  Projection projection;
  // If this is set, or the screen is transparent, no ground is drawn.
  std::optional<glm::vec3> background;
};

struct Panel {
  // The animation must outlive the movie.
  const StageAnimation* animation;
  std::string caption;
};

// The screen is cut into a grid of columns and rows, whose cells the panels take row by row.
std::unique_ptr<Movie> NewToonMovie(gl::Device& device, std::vector<Panel> panels, glm::ivec2 grid,
                                    const Screen& screen, const StageOptions& options);

}  // namespace kiln
