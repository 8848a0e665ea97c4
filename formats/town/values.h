// Readers for the kinds of value in a town.json. Each reports what is wrong, and returns something harmless.
#pragma once

#include <map>

#include "formats/document/json.h"
#include "render/painted/town.h"

namespace kiln::town {

// The least size of anything, in metres.
inline constexpr double kLeastLength = 0.01;

// Returns an array's elements, or else the one value. Over `most` of them is an error, and gives none.
std::vector<JsonNode> ListOf(const JsonNode& node, int most);

// These leave `value` alone where the file has none.
void ReadLength(const JsonNode& node, double& value, double least = kLeastLength);
// A point is [x, z] or [x, y, z].
void ReadPoint(const JsonNode& node, glm::dvec2& value);
void ReadPoint(const JsonNode& node, glm::dvec3& value);
void ReadSize(const JsonNode& node, glm::dvec2& value);

// Reads exactly `count` numbers. An error shows `form`, such as "[x, z]".
std::vector<double> ReadNumbers(const JsonNode& node, size_t count, const char* form, double least,
                                double most);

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
