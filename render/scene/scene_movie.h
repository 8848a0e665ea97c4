#pragma once

#include <memory>

#include "render/core/movie.h"
#include "render/scene/scene.h"

namespace kiln {

// A movie shows the lit picture, or one channel of the G-buffer. The values are those of v1::SceneJob::Show.
enum class SceneChannel { kLit, kAlbedo, kNormal, kHeight, kDepth };

// The scene must outlive the movie. Returns OutOfRange if its sprites are too many for one texture.
absl::StatusOr<std::unique_ptr<Movie>> NewSceneMovie(gl::Device& device, const Scene& scene,
                                                     const Screen& screen,
                                                     SceneChannel channel = SceneChannel::kLit);

}  // namespace kiln
