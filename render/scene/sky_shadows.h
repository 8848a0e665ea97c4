#pragma once

#include <map>

#include "render/gl/objects.h"
#include "render/scene/animator.h"
#include "render/scene/stamp.h"

namespace kiln {

// The sun's shadows, and soft ones where things meet the ground, as two maps of the ground in screen texels.
class SkyShadows {
 public:
  // `heights` are the least and greatest of anything in the scene.
  SkyShadows(const Projection& projection, const glm::dvec3& to_sun, glm::dvec2 heights,
             glm::ivec2 view_size);

  void Update(const SceneState& state);

  // Returns a map of Stamp::SunShadow's heights. It starts at sun_corner(), from the view's corner.
  const gl::Texture& sun() const { return sun_texture_; }
  glm::ivec2 sun_corner() const { return sun_part_.corner(); }
  glm::dvec2 slant() const { return slant_; }
  // Returns a map of Stamp::ContactShadow's values. It starts at the view's corner.
  const gl::Texture& contact() const { return contact_texture_; }

 private:
  struct Stamps {
    Stamp sun;
    Stamp contact;
  };

  glm::dvec2 slant_;
  double px_per_unit_;
  Rect sun_part_;
  Grid<float> sun_;
  Grid<float> contact_;
  gl::Texture sun_texture_;
  gl::Texture contact_texture_;
  std::map<const Cel*, Stamps> stamps_;
};

}  // namespace kiln
