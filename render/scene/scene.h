// Baked sprites laid out as in a game. Places are in game space, and docs/scenes.md describes each field.
#pragma once

#include <glm/vec3.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "render/bake/sprite.h"
#include "render/core/light.h"
#include "render/sheets/sheet.h"

namespace kiln {

// Where something is, and how it moves.
struct Route {
  enum Repeat { kLoop, kBounce, kOnce };

  // There is at least one point.
  std::vector<glm::dvec3> points{glm::dvec3(0)};
  // If positive, the radius of a circle about the one point.
  double circle = 0;
  // The time that one trip takes.
  double seconds = 9;
  // How far into the trip the recording's first frame is.
  double start_seconds = 0;
  Repeat repeat = kLoop;
  bool smooth = true;
};

// A part of the day, which may pass midnight.
struct Hours {
  bool Contains(double hour) const {
    return from <= to ? hour >= from && hour <= to : hour >= from || hour <= to;
  }

  double from = 0;
  double to = 24;
};

struct Lamp {
  Route route;
  glm::vec3 color{1.0F, 0.5F, 0.18F};
  float intensity = 3;
  float range = 6;
  float flicker = 0;
  float glow = 0;
  // Nothing that is this near to the lamp casts a shadow from it.
  float size = 0.3F;
  bool shadows = true;
  Hours lit;
};

// What a sprite's folder holds, or one or more of its clips. The steps differ in nothing but their texels.
struct Figure {
  struct Step {
    Sprite sprite;
    std::optional<Sprite> bare;
    // When this step ends, counted from the figure's start.
    double end_seconds = 1;
  };

  const Sprite& first() const { return steps.front().sprite; }

  std::vector<Step> steps;
  bool loops = true;
  // Whether its sprites are the mirror images of those that were baked, so that east and south are swapped.
  bool is_mirrored = false;
};

// A flipbook sheet that is spawned once, or over and over.
struct SheetCue {
  int sheet = 0;
  // The route starts again at each spawn.
  Route route;
  // Whether the route gives a height. Otherwise the sheet plays at the height of its mount.
  bool has_height = false;
  // Degrees clockwise from north. If unset, it heads the way that it moves, or that its sprite faces.
  std::optional<double> bearing;
  int scale = 1;
  double delay_seconds = 0;
  // If positive, each spawn is ended after this long.
  double lasts_seconds = 0;
  // If positive, the time from one spawn to the next.
  double every_seconds = 0;
};

struct Placement {
  int figure = 0;
  Route route;
  // Degrees clockwise from north. If unset, it faces the way it moves, or south.
  std::optional<double> bearing;
  // If unset, a variant is picked by the sprite's place.
  std::optional<int> variant;
  // If positive, it shows each of its facings or variants in turn, in this time.
  double spin_seconds = 0;
  double clip_speed = 1;
  double clip_start_seconds = 0;
  bool bare = false;
  bool shadow = true;
  // Other sprites within this distance are drawn bare, so that their crowns do not hide this one.
  double reveal = 0;
  // The hours in which its emission shows.
  Hours lit;
  // The lamps' places are measured from its origin as it faces south, and turn with it.
  std::vector<Lamp> lamps;
  // The cues follow it, and their places are measured from its origin.
  std::vector<SheetCue> cues;
};

// A cell that was given its tile by hand.
struct PaintedCell {
  static constexpr int kAnyVariant = -1;

  std::pair<int, int> Order() const { return {cell.y, cell.x}; }

  glm::ivec2 cell{0};
  int variant = kAnyVariant;
};

struct GroundLayer {
  int figure = 0;
  // The map's characters that it covers. With none, and no painted cells, it is everywhere.
  std::string marks;
  // How ragged its edge is, from 0 for whole cells to 1.
  float ragged = 0;
  double z = 0;
  // Degrees clockwise from north, for a tile that has facings. If unset, it faces south.
  std::optional<double> bearing;
  // The cells that it covers, sorted by their Order.
  std::vector<PaintedCell> painted;
  // How far each tile lies from its cell, in tiles. A ragged layer has no offset.
  glm::dvec2 offset{0};
};

struct Scene {
  std::string title;
  double hour = kDefaultHour;
  SunPath sun;
  // These scale the hour's own light.
  float sunlight = 1;
  float skylight = 1;
  // The share of each lamp's light that gets into its shadows and round corners.
  float spill = 0;
  float outline = 0.35F;
  glm::vec3 background{0.012F, 0.014F, 0.02F};
  // If there are any, the scene is lit in this many bands, and has only these colours.
  std::vector<Rgba> palette;
  int bands = 4;
  // The route of the point in the middle of the picture.
  Route camera;

  // There is at least one figure, and all have the same projection.
  std::vector<Figure> figures;
  // The layers are listed from the bottom up.
  std::vector<GroundLayer> ground;
  // Rows from north to south, with a character for each cell.
  std::vector<std::string> map;
  glm::ivec2 map_origin{0};
  std::vector<Placement> placements;
  std::vector<Lamp> lamps;
  // The sheets must outlive the scene.
  std::vector<const Sheet*> sheets;
  std::vector<SheetCue> cues;
  // If set, every sheet stays on this frame.
  std::optional<int> held_frame;
};

}  // namespace kiln
