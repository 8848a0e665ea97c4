#pragma once

#include <memory>

#include "render/stage/toon_renderer.h"

namespace kiln {

struct Panel {
  // It must outlive the movie.
  const Playlet* playlet;
  std::string caption;
};

// The screen is cut into a grid of columns and rows, whose cells the panels take row by row.
absl::StatusOr<std::unique_ptr<Movie>> NewToonMovie(gl::Device& device, std::vector<Panel> panels,
                                                    glm::ivec2 grid, const Screen& screen,
                                                    const Setting& setting);

}  // namespace kiln
