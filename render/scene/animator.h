#pragma once

#include <vector>

#include "render/core/camera.h"
#include "render/scene/cel.h"
#include "render/scene/track.h"
#include "render/sheets/playing.h"

namespace kiln {

// A cel at its place in the scene.
struct SpriteInstance {
  bool operator==(const SpriteInstance&) const = default;
  Rect Window() const { return cel->window.Moved(anchor); }

  const Cel* cel;
  // The anchor is in screen space. As in a game, sprites keep to whole texels.
  glm::ivec2 anchor;
  float z = 0;
  // Whether it is the same in every frame.
  bool is_still = false;
  bool emits = true;
  bool casts_shadow = false;
  // For ground with a ragged edge: how ragged, and which of the nine cells about it are of its layer, with
  // bit 0 in the north-west and 8 in the south-east.
  float ragged = 0;
  int neighbours = 0;
};

struct LitLamp {
  const Lamp* lamp;
  glm::dvec3 position;
  // The intensity includes the lamp's flicker.
  float intensity;
};

// A scene at one instant.
struct SceneState {
  double seconds;
  // The part of screen space that is in the picture.
  Rect view;
  // Every sprite is listed, since one out of view may cast a shadow into it.
  std::vector<SpriteInstance> sprites;
  // Only the lamps that are lit are listed.
  std::vector<LitLamp> lights;
  std::vector<SheetQuad> sheets;
};

// Works out where everything is at any time. The scene and its cels must outlive it.
class SceneAnimator {
 public:
  SceneAnimator(const Scene& scene, const Cels& cels);

  SceneState At(double seconds, glm::ivec2 view_size) const;
  // Returns the tiles that cover a part of the screen, each cell's from the bottom up.
  std::vector<SpriteInstance> Ground(double seconds, const Rect& view) const;
  // Returns the camera that sees a part of the screen. No texel has a depth of 0, which stands for nothing.
  Camera CameraOf(const Rect& view) const {
    return Camera::Sheared(projection_, view, {heights_.x - 1, heights_.y - heights_.x + 2});
  }
  bool ground_is_still() const { return ground_is_still_; }
  // Returns the least and greatest height that any texel ever has. The two always differ.
  glm::dvec2 heights() const { return heights_; }

 private:
  struct Actor {
    const Placement* placement;
    Track track;
    std::vector<Track> lamp_tracks;
    std::vector<Track> cue_tracks;
  };

  glm::ivec2 AnchorOf(const glm::dvec3& position) const;
  void LayLayers(std::span<const GroundLayer> layers, double seconds, const Rect& view,
                 std::vector<SpriteInstance>& ground) const;
  void LayCell(std::span<const GroundLayer> layers, glm::ivec2 cell, double seconds,
               std::vector<SpriteInstance>& ground) const;
  int NeighboursIn(const GroundLayer& layer, glm::ivec2 cell) const;
  void AddActor(const Actor& actor, double seconds, std::span<const glm::dvec4> clearings,
                SceneState& state) const;
  void AddLight(const Lamp& lamp, const glm::dvec3& position, double seconds, SceneState& state) const;
  // `mobile` is where the sprite that the cue follows stands, if it follows one.
  void AddSheet(const SheetCue& cue, const Track& track, const std::optional<Track::Spot>& mobile,
                SceneState& state) const;

  const Scene& scene_;
  const Cels& cels_;
  Projection projection_;
  Track camera_;
  std::vector<Actor> actors_;
  std::vector<Track> lamp_tracks_;
  std::vector<Track> cue_tracks_;
  glm::dvec2 heights_{0, 1e-3};
  bool ground_is_still_ = true;
};

}  // namespace kiln
