// Draws a layer's own picture or model, for the shapes that have one.
#pragma once

#include "render/effects/shape_builder.h"

namespace kiln {

// Returns a shape's own parameters, and then those that say how to show its picture.
std::vector<Parameter> WithPictureParameters(std::vector<Parameter> own);
// The parameter that cuts a picture or a model into tones. WithPictureParameters includes it.
Parameter TonesParameter();

// Turns a point of a picture so that its right is `aim`. Heading left, it is mirrored, to keep its top up.
inline glm::vec2 Aimed(glm::vec2 point, glm::vec2 aim) {
  return Turned({point.x, aim.x < 0 ? -point.y : point.y}, aim);
}

// One showing of a layer's art: the layer's own, or a particle's.
struct Showing {
  // How many seconds it has played for, and the share of its life that is.
  float age;
  float t;
  bool is_particle = false;
};

class ArtBuilder {
 public:
  ArtBuilder(const LiveLayer& layer, ShapeBuilder& shape) : layer_(layer), shape_(shape) {}

  bool has_picture() const;
  bool is_flipbook() const;
  bool has_model() const;
  // Returns the picture's width over its height.
  float aspect() const;

  // Adds the picture. `corner_at` places its corners, from (-1, -1) at the bottom left to (1, 1).
  void Picture(const Showing& showing, absl::FunctionRef<glm::vec3(glm::vec2)> corner_at) const;
  // Adds the model. `axes` reach forward, right and up from its origin, each as far as its longest side.
  void Model(const glm::vec3& origin, const glm::mat3& axes) const;

  // A cut across a ribbon.
  struct Rung {
    glm::vec3 top;
    glm::vec3 bottom;
  };
  // Adds a band through the rungs, which run from its tail to its head. Along it, the picture repeats `tiles`
  // times, and has moved towards the tail by `scrolled` of its width. With no picture, the band is in tones
  // and frays towards its tail. It is then hottest along its top if `has_edge`, and else along its middle.
  void Band(const Showing& showing, std::span<const Rung> rungs, float tiles, float scrolled,
            bool has_edge) const;
  // Returns the rungs of a band that faces the camera.
  std::vector<Rung> RungsOf(std::span<const Knot> knots) const;

 private:
  void UsePicture(const Showing& showing, Wrap along) const;

  const LiveLayer& layer_;
  ShapeBuilder& shape_;
};

}  // namespace kiln
