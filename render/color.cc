#include "render/color.h"

#include <array>

#include "base/srgb.h"

namespace kiln {
namespace {

class SrgbTables {
 public:
  SrgbTables() {
    size_t step = 0;
    for (int level = 0; level < 256; ++level) {
      linear_[level] = static_cast<float>(SrgbToLinear(level / 255.0));
      const double next_level_from = SrgbToLinear((level + 0.5) / 255.0) * kSteps;
      for (; step < levels_.size() && static_cast<double>(step) < next_level_from; ++step) {
        levels_[step] = level;
      }
    }
  }

  float Decode(uint8_t level) const { return linear_[level]; }

  uint8_t Encode(float linear) const {
    // Written so that NaN becomes 0.
    const float step = linear > 0 ? std::min(linear, 1.0F) * kSteps + 0.5F : 0;
    return levels_[static_cast<int>(step)];
  }

 private:
  static constexpr int kSteps = 65535;

  std::array<float, 256> linear_{};
  std::array<uint8_t, kSteps + 1> levels_{};
};

const SrgbTables kSrgb;

}  // namespace

glm::vec3 DecodeSrgb(Rgba color) {
  return {kSrgb.Decode(color.r), kSrgb.Decode(color.g), kSrgb.Decode(color.b)};
}

Rgba EncodeSrgb(const glm::vec3& linear) {
  return {kSrgb.Encode(linear.r), kSrgb.Encode(linear.g), kSrgb.Encode(linear.b), 255};
}

}  // namespace kiln
