// Builds all of a town's meshes from its description.
#pragma once

#include "base/non_copyable.h"
#include "render/painted/proxy.h"

namespace kiln::painted {

struct Rotor {
  // Returns the sails at that time, in the town's space.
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
  // It has no picture until BakeGroundMap. Its triangles run down each column of cells, from left to right.
  Piece terrain;
  // These four have an entry for each of the town's structures, rows of scenery, waters and cards.
  std::vector<Proxy> proxies;
  std::vector<Piece> scenery;
  std::vector<Piece> waters;
  // A card's picture is white, with its fade in the alpha.
  std::vector<Piece> cards;
  std::vector<Rotor> rotors;
};

// Returns a body of water without the parts under the terrain, which a software renderer would shade in vain.
Piece ExposedWater(const Piece& water, const Set& set);

}  // namespace kiln::painted
