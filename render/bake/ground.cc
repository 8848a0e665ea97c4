#include "render/bake/ground.h"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/numbers.h"

namespace kiln {
namespace {

// A place along a seam: a texel of the western or northern tile, and the one beside it in its neighbour.
struct Joint {
  glm::ivec2 near;
  glm::ivec2 far;
};

// Returns the step from a texel on that side of a cell to the one across the seam.
glm::ivec2 AcrossSeam(const Projection& projection, Side side) {
  if (side == kEast) return {1, 0};
  return projection.yaw == 0 ? glm::ivec2(0, 1) : glm::ivec2(-1, 0);
}

// The seam's ends are left out, since the tiles' other edges decide what lies there.
std::vector<Joint> SeamOf(const Projection& projection, Side side) {
  const glm::ivec2 across = AcrossSeam(projection, side);
  const glm::ivec2 neighbour(projection.ToScreen(side == kEast ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
  const Rect cell = CellWindow(projection);
  const glm::ivec2 ends = cell.size() / 16 * glm::abs(glm::ivec2(across.y, across.x));
  std::vector<Joint> seam;
  for (int y = (projection.yaw == 0 ? cell.y : 0) + ends.y; y < cell.bottom() - ends.y; ++y) {
    for (int x = cell.x + ends.x; x < cell.right() - ends.x; ++x) {
      const glm::ivec2 far = glm::ivec2(x, y) + across - neighbour;
      if (IsInCell(projection, x, y) && IsInCell(projection, far.x, far.y)) seam.push_back({{x, y}, far});
    }
  }
  return seam;
}

// Returns how much two texels differ, in levels of colour. A rise in height of one texel counts as 20.
double Difference(const Sprite& sprite, const SpriteTexel& a, const SpriteTexel& b) {
  const double rise = std::abs(sprite.HeightOf(a.height) - sprite.HeightOf(b.height)) *
                      std::max(sprite.projection.px_per_unit, sprite.projection.Scale() / 2);
  return std::max<double>({20 * rise, 1.0 * std::abs(a.albedo.r - b.albedo.r),
                           1.0 * std::abs(a.albedo.g - b.albedo.g), 1.0 * std::abs(a.albedo.b - b.albedo.b)});
}

bool EdgesMatch(const Sprite& sprite, const std::vector<Joint>& seam, Side side, int variant, int neighbour) {
  constexpr double kUnnoticed = 20;
  const glm::ivec2 across = AcrossSeam(sprite.projection, side);
  const int longest_run = std::max(static_cast<int>(seam.size()) / 4, 2);
  int run = 0;
  for (const Joint& joint : seam) {
    const SpriteTexel near = sprite.FromAnchor(variant, joint.near);
    const SpriteTexel far = sprite.FromAnchor(neighbour, joint.far);
    double grain = 0;
    for (const auto& [edge, inner] : {std::pair(near, sprite.FromAnchor(variant, joint.near - across)),
                                      std::pair(far, sprite.FromAnchor(neighbour, joint.far + across))}) {
      if (inner.covered()) grain = std::max(grain, Difference(sprite, edge, inner));
    }
    run = Difference(sprite, near, far) > kUnnoticed + 1.5 * grain ? run + 1 : 0;
    if (run >= longest_run) return false;
  }
  return true;
}

}  // namespace

Rect CellWindow(const Projection& projection) {
  const auto width = static_cast<int>(projection.tile_width);
  const auto height = static_cast<int>(std::abs(projection.tile_height));
  return {-width / 2, -height / 2, width, height};
}

glm::ivec2 CellAt(const Projection& projection, int x, int y) {
  // A centre that lies on an edge goes to the cell on its right, as a subsample does.
  const glm::dvec3 ground = projection.ToGame({x + 0.5 + 1e-3, y + 0.5}, 0);
  return {std::floor(ground.x + 0.5), std::floor(ground.y + 0.5)};
}

CellFaults CompareWithCell(const Sprite& sprite) {
  const Rect window = Union(sprite.Window(), CellWindow(sprite.projection));
  CellFaults faults;
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x; x < window.right(); ++x) {
      const bool inside = IsInCell(sprite.projection, x, y);
      for (int frame = 0; frame < sprite.frames; ++frame) {
        if (sprite.FromAnchor(frame, {x, y}).covered() != inside) ++(inside ? faults.holes : faults.spills);
      }
    }
  }
  return faults;
}

int PickVariant(const SpriteFacts& sprite, int x, int y) {
  if (!sprite.wang) return static_cast<int>(HashOfPlace(x, y, 2) % sprite.variants);
  // An edge is named by the cell to its south (axis 0) or to its east (axis 1).
  const auto bit = [&](int cell_x, int cell_y, int axis) {
    return ShareOfPlace(cell_x, cell_y, axis) < sprite.wang->p ? 1 : 0;
  };
  const int combination =
      bit(x, y, 0) << kNorth | bit(x + 1, y, 1) << kEast | bit(x, y + 1, 0) << kSouth | bit(x, y, 1) << kWest;
  return combination * sprite.wang->per_combo +
         static_cast<int>(HashOfPlace(x, y, 2) % sprite.wang->per_combo);
}

std::optional<EdgeMismatch> FindEdgeMismatch(const Sprite& sprite) {
  const auto bit = [&](int variant, Side side) { return variant / sprite.wang->per_combo >> side & 1; };
  // There is an entry for each side of each variant.
  std::vector<EdgeMismatch> edges(4 * sprite.variants);
  int pairs = 0;
  for (const auto& [side, facing] : {std::pair(kEast, kWest), std::pair(kSouth, kNorth)}) {
    const std::vector<Joint> seam = SeamOf(sprite.projection, side);
    for (int a = 0; a < sprite.variants; ++a) {
      for (int b = 0; b < sprite.variants; ++b) {
        if (bit(a, side) != bit(b, facing) || EdgesMatch(sprite, seam, side, a, b)) continue;
        edges[4 * a + side] = {a, side, b, edges[4 * a + side].pairs + 1};
        edges[4 * b + facing] = {b, facing, a, edges[4 * b + facing].pairs + 1};
        ++pairs;
      }
    }
  }
  if (pairs == 0) return std::nullopt;
  EdgeMismatch worst = std::ranges::max(edges, {}, &EdgeMismatch::pairs);
  worst.pairs = pairs;
  return worst;
}

}  // namespace kiln
