#pragma once

#include <memory>

#include "render/painted/rig.h"
#include "render/painted/set.h"
#include "render/stage/movie.h"

namespace kiln::painted {

// A piece that is only in one frame.
struct Mover {
  Piece piece;
  bool casts_shadow;
};

class TownRenderer : NonCopyable {
 public:
  // The set must outlive it.
  static absl::StatusOr<std::unique_ptr<TownRenderer>> Create(gl::Device& device, const Set& set,
                                                              Image ground_map, const Screen& screen);
  virtual ~TownRenderer() = default;

  // In 8-bit sRGB, premultiplied. A reveal above 0 shows the proxies.
  virtual const gl::Texture& Draw(const View& view, std::span<const Mover> movers, double seconds,
                                  double reveal) = 0;
};

}  // namespace kiln::painted
