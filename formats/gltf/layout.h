// The numbers that glTF takes from OpenGL, and how an accessor's elements are laid out.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace kiln::gltf {

inline constexpr int kUnsignedShort = 5123;
inline constexpr int kUnsignedInt = 5125;
inline constexpr int kFloat = 5126;

inline constexpr int kNearest = 9728;
inline constexpr int kLinear = 9729;
inline constexpr int kNearestMipmapNearest = 9984;
inline constexpr int kLinearMipmapLinear = 9987;

// A sampler's code for each value of Wrap, in that enum's order.
inline constexpr std::array kWrapCodes = {10497, 33071, 33648};

struct ComponentType {
  int code;
  std::string_view name;
  int64_t size;
  // Whether vertex indices may have this type.
  bool is_index;
  // The stored value that means 1 when normalised.
  float unit;
  double (*load)(const char*);
};

struct ElementLayout {
  int components() const { return rows * columns; }
  // Returns the bytes of padding after each column. A matrix's columns start at multiples of 4 bytes.
  int64_t padding() const { return columns > 1 ? -(rows * type->size) & 3 : 0; }
  int64_t OffsetOf(int component) const { return component * type->size + component / rows * padding(); }
  int64_t bytes() const { return OffsetOf(components()); }

  const ComponentType* type;
  int rows = 1;
  int columns = 1;
};

// Returns null if glTF has no such component type.
const ComponentType* FindComponentType(int64_t code);
// Returns the layout of a `type` such as "VEC3", or nothing if glTF has no such type or component.
std::optional<ElementLayout> FindLayout(std::string_view type, int64_t component_code);

}  // namespace kiln::gltf
