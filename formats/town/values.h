// Readers for the kinds of value in a town.json. Each reports what is wrong, and returns something harmless.
#pragma once

#include <fmt/core.h>

#include <map>

#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "render/painted/town.h"

namespace kiln::town {

// The least size of anything, in metres.
inline constexpr double kLeastLength = 0.01;

// Returns an array's elements, or else the one value. Over `most` of them is an error, and gives none.
std::vector<JsonNode> ListOf(const JsonNode& node, int most);

// Reads an array of as many numbers as `value` has. An error shows `form`, such as "[x, z]". This and the
// readers after it leave `value` alone where the file has none.
template <typename Vector>
void ReadNumbers(const JsonNode& node, Vector& value, const char* form, double least = -limits::kTownReach,
                 double most = limits::kTownReach) {
  if (!node) return;
  value = Vector(1);
  constexpr int kCount = Vector::length();
  if (!ExpectLength(node, kCount, kCount, fmt::format("this must be {} numbers, {}", kCount, form))) return;
  for (int i = 0; i < kCount; ++i) ReadInto(node.At(i).Required(), value[i], least, most);
}

inline void ReadPoint(const JsonNode& node, glm::dvec2& value) { ReadNumbers(node, value, "[x, z]"); }
inline void ReadPoint(const JsonNode& node, glm::dvec3& value) { ReadNumbers(node, value, "[x, y, z]"); }
void ReadSize(const JsonNode& node, glm::dvec2& value);
void ReadLength(const JsonNode& node, double& value, double least = kLeastLength);

// Reads the region that an object gives by "rect", "disc" or "path".
painted::Region ReadRegion(const JsonNode& node);

// A picture that a town names, and where it first does.
struct PictureName {
  std::string reference;
  Place place;
  // A picture that is not a cut-out is a tile.
  bool is_cut_out;
};

// Numbers the pictures in the order in which they are first named.
class PictureNames {
 public:
  explicit PictureNames(const JsonNode& folder);

  // Returns the number of the picture that `node` names, or kNoPicture if it has no value.
  int Add(const JsonNode& node, bool is_cut_out);
  const std::vector<PictureName>& list() const { return list_; }

 private:
  std::string folder_;
  std::map<std::string, int> numbers_;
  std::vector<PictureName> list_;
};

}  // namespace kiln::town
