#pragma once

#include <memory>

#include "render/scene/scene.h"
#include "render/stage/movie.h"

namespace kiln {

// The lit picture, or one channel of the G-buffer. In the order of v1::SceneJob::Show.
enum class Show { kLit, kAlbedo, kNormal, kHeight, kDepth };

// The scene must outlive the movie. OutOfRange if its sprites are too many for one texture.
absl::StatusOr<std::unique_ptr<Movie>> NewSceneMovie(gl::Device& device, const Scene& scene,
                                                     const Screen& screen, Show show = Show::kLit);

}  // namespace kiln
