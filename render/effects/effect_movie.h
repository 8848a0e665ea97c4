#pragma once

#include <memory>

#include "render/effects/vignette.h"
#include "render/stage/toon_renderer.h"

namespace kiln {

// One vignette that fills the screen. It must outlive the movie.
absl::StatusOr<std::unique_ptr<Movie>> NewEffectMovie(gl::Device& device, const Vignette& vignette,
                                                      const Screen& screen, const Setting& setting,
                                                      std::string caption);

}  // namespace kiln
