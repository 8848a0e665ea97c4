// Several surfaces baked so that one can stand in for another: the steps of clips, variants, and bare twins.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "render/bake/baker.h"
#include "render/bake/clip_timing.h"

namespace kiln {

inline constexpr int64_t kMaxSetTexels = 2 * kMaxSpriteTexels;

struct SetMember {
  Sprite sprite;
  // The sprite's twin, which leaves out its vanishing materials.
  std::optional<Sprite> bare;
};

// A range of a set's members, which are the steps of one clip.
struct ClipSteps : ClipTiming {
  size_t first = 0;
  size_t count = 0;
  // If set, these take the place of BakeOptions::paints.
  const pixel::Paints* paints = nullptr;
};

struct SetOptions {
  BakeOptions bake;
  bool bare = false;
  // If set, the sprites get this frame instead of the smallest.
  std::optional<Rect> canvas;
  // In the pixel style, the steps of each of these are kept steady.
  std::vector<ClipSteps> clips;
  // If set, the surfaces are a layer's, and are kept steady along with the body's surfaces that this returns.
  std::function<Surface(int)> body_of;
  // Whether the set may cover no texel.
  bool may_be_empty = false;
};

// Bakes `count` finite surfaces into sprites with one frame, anchor, height range and emissive scale. Each is
// asked for twice, so that none need be kept. Errors are BakeWithin's, and NotFound if none covers a texel.
absl::StatusOr<std::vector<SetMember>> BakeSet(gl::Device& device, int count,
                                               const std::function<Surface(int)>& surface_of,
                                               const SetOptions& options,
                                               const ProgressCallback& on_progress = {});

// Returns every sprite of a set, and its twin.
std::vector<Sprite*> SpritesOf(std::span<SetMember> set);

// Joins the one-frame sprites of a set as the variants of one sprite.
SetMember JoinVariants(const std::vector<SetMember>& set);

}  // namespace kiln
