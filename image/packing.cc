#include "image/packing.h"

#include <glm/common.hpp>

#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_rect_pack.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"

namespace kiln {
namespace {

// One try at filling a page.
struct Attempt {
  Attempt() = default;
  Attempt(std::vector<stbrp_rect> wanted, glm::ivec2 room) : rects(std::move(wanted)) {
    stbrp_context context;
    std::vector<stbrp_node> nodes(room.x);
    stbrp_init_target(&context, room.x, room.y, nodes.data(), room.x);
    stbrp_setup_heuristic(&context, STBRP_HEURISTIC_Skyline_BF_sortHeight);
    is_whole = stbrp_pack_rects(&context, rects.data(), static_cast<int>(rects.size())) != 0;
    for (const stbrp_rect& rect : rects) {
      if (rect.was_packed != 0) used = glm::max(used, glm::ivec2(rect.x + rect.w, rect.y + rect.h));
    }
  }

  // A long page counts as a little larger, so that of two that are nearly as full, the squarer wins.
  double Cost() const {
    constexpr double kPerDoubling = 0.006;
    return is_whole ? 1.0 * used.x * used.y * (1 + kPerDoubling * std::abs(std::log2(1.0 * used.x / used.y)))
                    : HUGE_VAL;
  }

  std::vector<stbrp_rect> rects;
  glm::ivec2 used{0};
  bool is_whole = false;
};

// The last page's waste lies along its edges and depends on its width, so many widths are tried.
Attempt Tightest(Attempt full, int side) {
  const int tries = full.rects.size() < 1000 ? 160 : 12;
  double area = 0;
  int narrowest = 1;
  for (const stbrp_rect& rect : full.rects) {
    area += 1.0 * rect.w * rect.h;
    narrowest = std::max(narrowest, rect.w);
  }
  narrowest = std::clamp(static_cast<int>(area / side), narrowest, side);
  const double widest = std::clamp<double>(4 * std::sqrt(area), narrowest, side);
  std::vector<Attempt> attempts(tries);
  ParallelFor(tries, [&](int i) {
    const double width = narrowest * std::pow(widest / narrowest, i / (tries - 1.0));
    attempts[i] = {full.rects, {std::lround(width), side}};
  });
  attempts.push_back(std::move(full));
  return std::move(*std::ranges::min_element(attempts, {}, &Attempt::Cost));
}

}  // namespace

Packing PackRectangles(std::span<const glm::ivec2> sizes, int max_side, int padding) {
  const int side = max_side - padding;
  std::vector<stbrp_rect> waiting(sizes.size());
  for (int i = 0; i < std::ssize(sizes); ++i)
    waiting[i] = {.id = i, .w = sizes[i].x + padding, .h = sizes[i].y + padding};
  Packing packing{.spots = std::vector<Packing::Spot>(sizes.size())};
  while (!waiting.empty()) {
    Attempt page(std::exchange(waiting, {}), {side, side});
    if (page.is_whole) page = Tightest(std::move(page), side);
    for (const stbrp_rect& rect : page.rects) {
      if (rect.was_packed == 0) waiting.push_back(rect);
      packing.spots[rect.id] = {static_cast<int>(packing.pages.size()),
                                rect.was_packed != 0 ? glm::ivec2(rect.x, rect.y) + padding : glm::ivec2(0)};
    }
    packing.pages.push_back(page.used + padding);
  }
  return packing;
}

}  // namespace kiln
