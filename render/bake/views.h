// A far level of detail: pictures of a model from all round its upright axis. See docs/art-packs.md.
#pragma once

#include "base/progress.h"
#include "render/geometry/surface.h"
#include "render/gl/device.h"

namespace kiln {

// The quad that the pictures cover, in the model's units, and how they are laid out.
struct ViewsLayout {
  // Fits a layout to a surface. The longer side of each tile has `size` texels, which is a multiple of 4.
  static ViewsLayout Of(const Surface& surface, int views, int columns, int size);

  int rows() const { return (views + columns - 1) / columns; }

  int views;
  int columns;
  glm::ivec2 tile;
  double half_width;
  double bottom;
  double top;
};

struct ViewsPictures {
  // The colour's alpha is coverage.
  Image color;
  // The normal's alpha is depth.
  Image normal;
};

// Draws every view. The layout's quad must have a width and a height.
absl::StatusOr<ViewsPictures> BakeViews(gl::Device& device, const Surface& surface, const ViewsLayout& layout,
                                        const ProgressCallback& on_progress);

}  // namespace kiln
