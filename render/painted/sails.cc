#include "render/painted/sails.h"

namespace kiln::painted {
namespace {

// Nothing is lit, so each face takes its shade from one texel of a small picture.
enum Tone { kWood, kDarkWood, kCloth, kFoldedCloth, kToneCount };

constexpr int kBars = 7;
// These two are fractions of the radius.
constexpr double kInnerEnd = 0.22;
constexpr double kWidth = 0.24;
// Each blade is set at this angle to the wind.
constexpr double kWeather = 12;

Rgba Shaded(Rgba color, double red, double green, double blue) {
  return {static_cast<uint8_t>(color.r * red), static_cast<uint8_t>(color.g * green),
          static_cast<uint8_t>(color.b * blue), 255};
}

class Builder {
 public:
  explicit Builder(const Sails& sails) : radius_(sails.radius) {
    auto tones = std::make_shared<Image>(kToneCount, 1);
    tones->cells = {sails.wood, Shaded(sails.wood, 0.6, 0.6, 0.7), sails.cloth,
                    Shaded(sails.cloth, 0.88, 0.87, 0.9)};
    piece_ = {"sails", std::move(tones)};
    for (int i = 0; i < sails.blades; ++i) AddBlade(360.0 * i / sails.blades);
    AddTimber({.shape = Shape::kCylinder, .size = {0.11, 0.3, 0.11}, .at = {0, 0, 0.06}, .turn = {-90, 0, 0}},
              {});
  }

  Piece Take() { return std::move(piece_); }

 private:
  void AddBlade(double degrees) {
    const glm::dvec2 turn(kWeather, degrees);
    AddTimber({.size = {0.04, 1, 0.04}}, {0, degrees});
    AddTimber({.size = {0.016, 1 - kInnerEnd, 0.016}, .at = {kWidth, kInnerEnd, 0}}, turn);
    const double bay = (0.98 - kInnerEnd) / (kBars - 1);
    for (int i = 0; i < kBars; ++i) {
      const double y = kInnerEnd + i * bay;
      AddTimber({.size = {kWidth + 0.07, 0.013, 0.016}, .at = {kWidth / 2 - 0.015, y, 0}}, turn);
      if (i + 1 == kBars) break;
      // The cloth bellies between the bars.
      const double middle = y + 0.6 * bay;
      Add({{0, y, -0.01}, {kWidth, y, -0.01}, {kWidth, middle, -0.025}, {0, middle, -0.025}}, turn, kCloth);
      Add({{0, middle, -0.025}, {kWidth, middle, -0.025}, {kWidth, y + bay, -0.01}, {0, y + bay, -0.01}},
          turn, kFoldedCloth);
    }
  }

  // Adds a solid whose first face, its front, is lighter than the rest.
  void AddTimber(const Solid& solid, glm::dvec2 turn) {
    const std::vector<Face> faces = FacesOf(solid);
    for (size_t i = 0; i < faces.size(); ++i) Add(faces[i], turn, i == 0 ? kWood : kDarkWood);
  }

  // `turn` is about the blade's length, and then about the hub.
  void Add(Face face, glm::dvec2 turn, Tone tone) {
    for (glm::dvec3& corner : face) corner = Turned(Turned(corner * radius_, {0, turn.x, 0}), {0, 0, turn.y});
    piece_.AddFace(face);
    piece_.uvs.resize(piece_.positions.size(), {(static_cast<float>(tone) + 0.5F) / float{kToneCount}, 0.5F});
  }

  double radius_;
  Piece piece_;
};

}  // namespace

Piece SailsOf(const Sails& sails) { return Builder(sails).Take(); }

}  // namespace kiln::painted
