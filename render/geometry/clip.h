// Animation, as glTF defines it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kiln {

// How one property of one node changes.
struct Curve {
  enum class Property { kTranslation, kRotation, kScale, kMorphWeights, kVisibility };
  enum class Blend { kStep, kLinear, kCubic };

  bool IsTransform() const { return property < Property::kMorphWeights; }

  int node = 0;
  Property property = Property::kTranslation;
  Blend blend = Blend::kLinear;
  // The keys' times in seconds. There is at least one, and they never decrease.
  std::vector<float> times;
  // For each time, the property's numbers; a rotation's are x, y, z, w. With kCubic there are three such
  // groups: the slope coming in, the value, and the slope going out. Visibility is one number, which
  // hides the node if it is 0, and always steps.
  std::vector<float> values;
  // If set, a curve of morph weights animates only the weight with this index.
  std::optional<int> only_weight;
};

struct Clip {
  std::string name;
  std::vector<Curve> curves;
};

}  // namespace kiln
