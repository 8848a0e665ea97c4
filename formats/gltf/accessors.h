#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "formats/gltf/buffers.h"
#include "formats/gltf/layout.h"

namespace kiln::gltf {

// An accessor's elements as floats, with quantisation undone.
struct Values {
  size_t count() const { return numbers.size() / components; }

  // Returns an element as a GLM vector. Components that the element lacks are 1.
  template <typename Vector>
  Vector At(size_t index) const {
    Vector vector(1);
    for (int i = 0; i < components && i < Vector::length(); ++i) {
      vector[i] = static_cast<typename Vector::value_type>(numbers[index * components + i]);
    }
    return vector;
  }

  int components = 1;
  std::vector<float> numbers;
};

// Decodes packed, interleaved or sparse accessors. A `reference` is the JSON value that holds one's index.
class Accessors {
 public:
  Accessors(JsonNode root, Buffers& buffers) : root_(std::move(root)), buffers_(buffers) {}

  // Returns null on failure. Primitives often share an accessor, so each is decoded once.
  std::shared_ptr<const Values> Read(const JsonNode& reference);
  std::optional<std::vector<uint32_t>> ReadIndices(const JsonNode& reference);

  // These two take the JSON object itself in place of its index, and are for `kiln check`.
  std::optional<std::vector<double>> ReadAsStored(const JsonNode& accessor);
  std::optional<std::vector<uint32_t>> ReadSparseIndices(const JsonNode& sparse);

  // Applies the accessor's `normalized` to numbers that were decoded elsewhere.
  void Normalize(const JsonNode& reference, Values& values) const;

  const JsonNode& root() const { return root_; }
  Buffers& buffers() const { return buffers_; }

 private:
  JsonNode root_;
  Buffers& buffers_;
  std::map<int, std::shared_ptr<const Values>> decoded_;
};

// Returns whether `values`, read through `reference`, is not null, has from `fewest` to `most` components
// and, if `count` is given, has that many elements. Reports what differs.
bool CheckShape(const Values* values, const JsonNode& reference, int fewest, int most,
                std::optional<size_t> count = std::nullopt);

}  // namespace kiln::gltf
