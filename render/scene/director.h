#pragma once

#include <vector>

#include "render/scene/cel.h"
#include "render/scene/track.h"
#include "render/sheets/playing.h"

namespace kiln {

// A cel in its place.
struct Piece {
  bool operator==(const Piece&) const = default;
  Rect Window() const {
    return {anchor.x + cel->window.x, anchor.y + cel->window.y, cel->window.width, cel->window.height};
  }

  const Cel* cel;
  // On the screen. As in a game, sprites keep to whole texels.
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

struct Light {
  const Lamp* lamp;
  glm::dvec3 position;
  // With its flicker.
  float intensity;
};

// A scene at one instant.
struct Moment {
  double seconds;
  // Of the screen.
  Rect view;
  // All of them, since one out of view may cast a shadow into it.
  std::vector<Piece> sprites;
  // Those that are lit.
  std::vector<Light> lights;
  std::vector<SheetQuad> sheets;
};

// Works out where everything is at any time. The scene and its cels must outlive it.
class Director {
 public:
  Director(const Scene& scene, const Cels& cels);

  Moment At(double seconds, glm::ivec2 view_size) const;
  // The tiles that cover a part of the screen, each cell's from the bottom up.
  std::vector<Piece> Ground(double seconds, const Rect& view) const;
  bool ground_is_still() const { return ground_is_still_; }
  // The least and greatest height that any texel ever has. They differ.
  glm::dvec2 heights() const { return heights_; }

 private:
  struct Actor {
    const Placement* placement;
    Track track;
    std::vector<Track> lamp_tracks;
    std::vector<Track> cue_tracks;
  };

  glm::ivec2 AnchorOf(const glm::dvec3& position) const;
  void LayCell(glm::ivec2 cell, double seconds, std::vector<Piece>& ground) const;
  int NeighboursIn(const GroundLayer& layer, glm::ivec2 cell) const;
  void Stand(const Actor& actor, double seconds, std::span<const glm::dvec4> clearings, Moment& moment) const;
  void AddLight(const Lamp& lamp, const glm::dvec3& position, double seconds, Moment& moment) const;
  // With no `mobile`, it follows nothing.
  void Play(const SheetCue& cue, const Track& track, const std::optional<Track::Spot>& mobile,
            Moment& moment) const;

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
