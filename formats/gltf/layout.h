// How an accessor's elements are stored.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace kiln::gltf {

struct ComponentType {
  int code;
  std::string_view name;
  int64_t size;
  bool is_index;
  // The stored value that means 1 when normalised.
  float unit;
  double (*load)(const char*);
};

struct ElementLayout {
  int components() const { return rows * columns; }
  // After each column, since a matrix's start at multiples of 4 bytes.
  int64_t padding() const { return columns > 1 ? -(rows * type->size) & 3 : 0; }
  int64_t OffsetOf(int component) const { return component * type->size + component / rows * padding(); }
  int64_t bytes() const { return OffsetOf(components()); }

  const ComponentType* type;
  int rows = 1;
  int columns = 1;
};

// Each gives nothing for what glTF does not have.
const ComponentType* FindComponentType(int64_t code);
std::optional<ElementLayout> FindLayout(std::string_view type, int64_t component_code);

}  // namespace kiln::gltf
