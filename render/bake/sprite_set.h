// Several surfaces baked so that one can stand in for another: the steps of clips, variants, and bare twins.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "render/bake/baker.h"

namespace kiln {

inline constexpr int64_t kMaxSetTexels = 2 * kMaxSpriteTexels;

struct SetMember {
  Sprite sprite;
  // The sprite's twin, which leaves out its vanishing materials.
  std::optional<Sprite> bare;
};

struct SetOptions {
  BakeOptions bake;
  bool bare = false;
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
