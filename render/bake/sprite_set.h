// Several surfaces baked so that one can stand in for another: the steps of clips, variants, and bare twins.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "render/bake/baker.h"

namespace kiln {

inline constexpr int64_t kMaxSetTexels = 2 * kMaxSpriteTexels;

struct SetMember {
  Sprite sprite;
  // The sprite's twin, which leaves out its vanishing materials.
  std::optional<Sprite> bare;
};

// A range of a set's members, which are the steps of one clip.
struct ClipSteps {
  std::string name;
  bool loops = false;
  double step_seconds = 0;
  size_t first = 0;
  size_t count = 0;
};

struct SetOptions {
  BakeOptions bake;
  bool bare = false;
  // If set, the sprites get this frame instead of the smallest.
  std::optional<Rect> canvas;
  // In the pixel style, the steps of each of these are kept steady.
  std::vector<ClipSteps> clips;
};

// Bakes `count` finite surfaces into sprites with one frame, anchor, height range and emissive scale. Each is
// asked for twice, so that none need be kept. Errors are BakeWithin's, and NotFound if none covers a texel.
absl::StatusOr<std::vector<SetMember>> BakeSet(gl::Device& device, int count,
                                               const std::function<Surface(int)>& surface_of,
                                               const SetOptions& options,
                                               const ProgressCallback& on_progress = {});

// Joins the one-frame sprites of a set as the variants of one sprite.
SetMember JoinVariants(const std::vector<SetMember>& set);

}  // namespace kiln
