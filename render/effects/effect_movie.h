#pragma once

#include <memory>

#include "render/effects/vignette.h"
#include "render/stage/toon_renderer.h"

namespace kiln {

struct NamedVignette {
  // It must outlive the movie.
  const Vignette* vignette;
  std::string name;
};

// The screen is cut into `side` by `side` cells, which the vignettes take in rows.
absl::StatusOr<std::unique_ptr<Movie>> NewEffectMovie(gl::Device& device,
                                                      std::vector<NamedVignette> vignettes, int side,
                                                      const Screen& screen, const Setting& setting);

}  // namespace kiln
