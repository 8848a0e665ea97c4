// The kinds of value in a town.json. Each reader reports what is wrong, and then gives something harmless.
#pragma once

#include <map>

#include "formats/document/json.h"
#include "render/painted/town.h"

namespace kiln::town {

// The least size of anything, in metres.
inline constexpr double kLeastLength = 0.01;

// An array's elements, or else the one object. None if there are over `most`.
std::vector<JsonNode> ListOf(const JsonNode& node, int most);

// These leave `value` alone where the file has none.
void Read(const JsonNode& node, double& value, double least, double most);
void Read(const JsonNode& node, std::optional<double>& value, double least, double most);
void Read(const JsonNode& node, int& value, int least, int most);
void Read(const JsonNode& node, Rgba& value);
void ReadLength(const JsonNode& node, double& value, double least = kLeastLength);
// [x, z] and [x, y, z].
void ReadPoint(const JsonNode& node, glm::dvec2& value);
void ReadPoint(const JsonNode& node, glm::dvec3& value);
void ReadSize(const JsonNode& node, glm::dvec2& value);

// Exactly `count` numbers, which `form` shows, as in "[x, z]".
std::vector<double> ReadNumbers(const JsonNode& node, size_t count, const char* form, double least,
                                double most);

// From an object's "rect", "disc" or "path". It is warned of keys other than those and `other_keys`.
painted::Region ReadRegion(const JsonNode& node, std::vector<std::string_view> other_keys);

// A picture that a town names, and where it first does.
struct PictureName {
  std::string reference;
  Place place;
  // If not, it is a tile.
  bool is_cut_out;
};

// Numbers the pictures in the order in which they are first named.
class PictureNames {
 public:
  explicit PictureNames(const JsonNode& folder);

  // kNoPicture where the file has none.
  int Add(const JsonNode& node, bool is_cut_out);
  const std::vector<PictureName>& list() const { return list_; }

 private:
  std::string folder_;
  std::map<std::string, int> numbers_;
  std::vector<PictureName> list_;
};

}  // namespace kiln::town
