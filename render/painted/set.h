// All of a town's triangles.
#pragma once

#include "base/non_copyable.h"
#include "render/painted/proxy.h"

namespace kiln::painted {

struct Rotor {
  // In the town's space.
  Piece At(double seconds) const;

  Sails sails;
  Piece piece;
  glm::dvec3 hub;
  bool casts_shadow;
};

struct Set : NonCopyable {
  // The town must outlive this. Only its structures may lack their pictures.
  explicit Set(const Town& described);

  const Town& town;
  Heights heights;
  // Its picture is left for BakeGroundMap. Its triangles run down each column of cells, from left to right.
  Piece terrain;
  // These four have one for each of the town's.
  std::vector<Proxy> proxies;
  std::vector<Piece> scenery;
  std::vector<Piece> waters;
  // Their pictures are white, and their alpha fades.
  std::vector<Piece> cards;
  std::vector<Rotor> rotors;
};

}  // namespace kiln::painted
