// Draws characters and effects in toon bands, on level ground.
//
// Software rendering pays for every pixel that a shader touches, so no pass covers the picture. The lit
// ground is copied, and shadows, pools of light and outlines are drawn only where they fall.
#pragma once

#include <memory>
#include <optional>

#include "render/core/camera.h"
#include "render/core/movie.h"
#include "render/toon/stage.h"

namespace kiln {

// Makes effects pixel art: each pixel of a glow is opaque or clear, in the exact tones of its palette.
struct PixelEffects {
  // If there are any, no other colour shows.
  std::vector<Rgba> palette;
  bool has_lines = true;
  // If set, every outline has this colour. Otherwise each is a dark shade of what it borders.
  std::optional<Rgba> line_color;
  // Whether a faint glow shows on every other pixel.
  bool dithers = false;
};

struct StageOptions {
  double hour = kDefaultHour;
  Projection projection;
  // If this is set, or the screen is transparent, no ground is drawn.
  std::optional<glm::vec3> background;
  std::optional<PixelEffects> pixel;
  // If set, a transparent screen gets each pixel's depth in place of its colour, premultiplied alike.
  bool draws_depths = false;
};

// Returns what the depths on a stage with this projection stand for.
DepthRange StageDepthsOf(const Projection& projection);

struct Panel {
  // The animation must outlive the movie.
  const StageAnimation* animation;
  std::string caption;
};

// The screen is cut into a grid of columns and rows, whose cells the panels take row by row.
std::unique_ptr<Movie> NewToonMovie(gl::Device& device, std::vector<Panel> panels, glm::ivec2 grid,
                                    const Screen& screen, const StageOptions& options);

}  // namespace kiln
