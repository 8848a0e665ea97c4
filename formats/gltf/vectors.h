#pragma once

#include <glm/glm.hpp>

#include <span>

#include "formats/document/json.h"

namespace kiln::gltf {

// Reads a JSON array as a GLM vector of doubles.
template <typename Vector>
Vector ReadVector(const JsonNode& node, Vector fallback) {
  node.ReadNumbers(std::span(&fallback[0], Vector::length()));
  return fallback;
}

}  // namespace kiln::gltf
