// What the check draws: a job of each kind and of its usual size, built in code so that no reader is needed.
#pragma once

#include <functional>

#include "render/bake/sprite.h"
#include "render/core/movie.h"

namespace kiln::gpu {

// Passes a movie, which lasts only as long as the call, to whoever films it.
using Viewer = std::function<absl::Status(Movie&)>;

// A mapped, cut-out and glowing prop in eight facings, with each back mode.
absl::StatusOr<Sprite> BakeProp(gl::Device& device);
absl::StatusOr<Sprite> BakeUnpeeled(gl::Device& device);
// The same prop within an outline hull, half behind tinted glass.
absl::StatusOr<Sprite> BakeGlass(gl::Device& device);
// The same prop as pixel art, with a pinned ramp, a thin rod and a shadow.
absl::StatusOr<Sprite> BakePixelArt(gl::Device& device);
absl::StatusOr<Sprite> BakeFromTheSide(gl::Device& device);
// The prop under a lamp, in bands of a palette.
absl::Status ShowBandedScene(gl::Device& device, const Viewer& viewer);
// 200 sprites by night, under eight lamps that cast shadows.
absl::Status ShowScene(gl::Device& device, const Viewer& viewer);
// Nine vignettes, which between them play every shape.
absl::Status ShowGalleryPage(gl::Device& device, const Viewer& viewer);
// A walk past houses and water, at 1280x720.
absl::Status ShowTown(gl::Device& device, const Viewer& viewer);
// The same as pixel art, as the depths that a sheet's heights come from, and from the side.
absl::Status ShowPixelEffects(gl::Device& device, const Viewer& viewer);
absl::Status ShowEffectDepths(gl::Device& device, const Viewer& viewer);
absl::Status ShowSideStage(gl::Device& device, const Viewer& viewer);
// The heights of a small scene.
absl::Status ShowSceneHeights(gl::Device& device, const Viewer& viewer);
// A textured character, a see-through one and sheets on both planes, in the dimetric projection.
absl::Status ShowDimetricStage(gl::Device& device, const Viewer& viewer);
// The town swung round to show its proxies, with a card of each blend.
absl::Status ShowTownProxies(gl::Device& device, const Viewer& viewer);
// A block of hills and sea.
absl::Status ShowOrbit(gl::Device& device, const Viewer& viewer);
// The same hills, from eye level.
absl::Status ShowFlight(gl::Device& device, const Viewer& viewer);

}  // namespace kiln::gpu
