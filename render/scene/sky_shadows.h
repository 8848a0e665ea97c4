#pragma once

#include <map>
#include <optional>
#include <vector>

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
  glm::ivec2 sun_corner() const { return sun_part_.corner() + origin_in_view_; }
  glm::dvec2 slant() const { return slant_; }
  // Returns a map of Stamp::ContactShadow's values. It starts at contact_corner().
  const gl::Texture& contact() const { return contact_texture_; }
  glm::ivec2 contact_corner() const { return origin_in_view_; }

 private:
  struct Stamps {
    Stamp sun;
    Stamp contact;
  };

  struct Maps {
    Grid<float> sun;
    Grid<float> contact;
  };

  void Press(const SpriteInstance& instance, Maps& maps);

  glm::dvec2 slant_;
  double px_per_unit_;
  // The part of the screen that the sun's map covers, from `origin_`.
  Rect sun_part_;
  // A place on the screen, a little before the view's corner. The maps are kept for as long as it stays.
  std::optional<glm::ivec2> origin_;
  glm::ivec2 origin_in_view_{0};
  Maps of_still_;
  Maps of_all_;
  std::vector<SpriteInstance> moving_;
  gl::Texture sun_texture_;
  gl::Texture contact_texture_;
  std::map<const Cel*, Stamps> stamps_;
};

}  // namespace kiln
