// A painted town, as its file describes it. docs/town-file.md has each value.
// The axes are glTF's: x to the right, y up, and z towards the camera. Lengths are in metres, and angles in
// degrees. A point in plan is (x, z). Colours are sRGB, and are blended as they are.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/image.h"

namespace kiln::painted {

// Paint with less alpha than this is cut away.
inline constexpr double kAlphaTest = 0.35;
inline constexpr int kLeastKeptAlpha = 90;
// Stands for no picture, where an index into Town::pictures is expected.
inline constexpr int kNoPicture = -1;

// The camera that follows the traveller.
struct Rig {
  double pitch = 34;
  double distance = 84;
  // The vertical field of view.
  double lens = 15;
  // How quickly the camera catches up, per second.
  double follow_rate = 1.6;
  // The point that it looks at, relative to the traveller's feet.
  glm::dvec3 offset{0, 2, -2};
  // How far a full reveal swings it round.
  double reveal_turn = 130;
};

struct Region {
  enum Kind { kEverywhere, kRect, kPath };

  Kind kind = kEverywhere;
  // A rectangle's least and greatest corners, or a path, which may be one point.
  std::vector<glm::dvec2> points;
  // A path's half width.
  double radius = 0;
  // How far its edge wanders.
  double ragged = 0;
};

// One step of the height function.
struct Landform {
  Region region;
  // How far outside the region it fades.
  double edge = 4;
  std::optional<double> level;
  // The slope of that level, which falls away from the camera.
  double tip = 0;
  double rise = 0;
  double bumps = 0;
  double across = 8;
};

struct GroundLayer {
  Region region;
  int tile = kNoPicture;
  // Multiplies the tile.
  Rgba color{255, 255, 255, 255};
  double opacity = 1;
  // The width of one tile.
  double repeat = 6;
  double blur = 0.6;
  // If set, the layer covers only slopes steeper than this, and its tile stands upright.
  std::optional<double> steeper_than;
  // The fraction of its region that it covers, in patches of the size `across`.
  double cover = 1;
  double across = 8;
};

struct Terrain {
  glm::dvec2 corner{-73, -38};
  glm::dvec2 size{146, 76};
  glm::ivec2 segments{150, 92};
  glm::ivec2 map_size{2774, 1444};
  std::vector<Landform> landforms;
  std::vector<GroundLayer> layers;
  double occlusion = 0.7;
};

enum class Shape { kBox, kGable, kCylinder, kCone, kFlat };
inline constexpr std::array kShapeNames = {"box", "gable", "cyl", "cone", "flat"};

struct Solid {
  Shape shape = Shape::kBox;
  glm::dvec3 size{1};
  // The middle of its base.
  glm::dvec3 at{0};
  // The rotation about x, y and z. It is applied about z, then x, and then y.
  glm::dvec3 turn{0};
  // A cylinder's top radius, as a fraction of its base's.
  double taper = 1;
  // If set, it is raised to the place in the frame that it would have at the first solid's depth.
  bool is_lifted = false;
};

struct Sails {
  glm::dvec3 hub{0};
  double radius = 4;
  int blades = 4;
  // The angle about y by which they are turned from facing the camera.
  double turn = 0;
  double turns_per_minute = 6;
  Rgba cloth{238, 226, 198, 255};
  Rgba wood{106, 74, 50, 255};
};

// A position in plan. It is on the ground unless `y` gives its height.
struct Stand {
  glm::dvec2 plan{0};
  std::optional<double> y;
};

// A painting on solids, such as a house. A prop is a structure with a single flat solid.
struct Structure {
  std::string name;
  int painting = kNoPicture;
  Stand stand;
  std::vector<Solid> solids;
  // If unset, it takes the tip of the floor beneath it.
  std::optional<double> tip;
  bool is_mirrored = false;
  bool is_prop = false;
  bool casts_shadow = true;
  bool blocks = true;
  std::optional<Sails> sails;
};

// A row of copies of one painting, of which every other one is mirrored.
struct Scenery {
  int painting = kNoPicture;
  // The middle of its foot.
  glm::dvec3 at{0};
  double height = 11;
  int copies = 7;
};

struct Water {
  glm::dvec3 at{0};
  glm::dvec2 size{100};
  double tip = 1.5;
  int tile = kNoPicture;
  Rgba color{255, 255, 255, 255};
  double repeat = 12;
  // How fast the tile slides, in metres a second.
  glm::dvec2 drift{0};
};

enum class Blend { kHaze, kAdd, kMultiply };
inline constexpr std::array kBlendNames = {"haze", "add", "multiply"};
enum class Fade { kRound, kUp, kDown, kNone };
inline constexpr std::array kFadeNames = {"round", "up", "down", "none"};

// A translucent sheet.
struct Card {
  Blend blend = Blend::kHaze;
  Fade fade = Fade::kRound;
  Rgba color{255, 255, 255, 255};
  double opacity = 0.3;
  // The position of its middle.
  glm::dvec3 at{0};
  glm::dvec2 size{10};
  // The angle back from upright. If unset, the card faces the camera.
  std::optional<double> tip;
};

struct Sun {
  glm::dvec3 from{-1, 1.5, 0.7};
  // Ground in shadow is multiplied by this.
  Rgba shadow{150, 160, 200, 255};
  double softness = 0.25;
};

struct Waypoint {
  glm::dvec2 at{0};
  double wait_seconds = 0;
};

// Makes the traveller smaller as it nears a point.
struct Shrink {
  glm::dvec2 towards{0};
  // The distances at which the shrinking starts and ends.
  double from = 24;
  double to = 6;
  // The final height, as a fraction of the full height.
  double share = 1.07 / 1.85;
};

enum class Repeat { kOnce, kBounce, kLoop };
inline constexpr std::array kRepeatNames = {"once", "bounce", "loop"};

// The character that walks the route. With no painting it is invisible, but the camera still follows it.
struct Traveller {
  int painting = kNoPicture;
  int poses = 4;
  double height = 1.85;
  double speed = 6.2;
  // The distance that it walks in each pose.
  double stride = 0.75;
  std::vector<Waypoint> route;
  Repeat repeat = Repeat::kOnce;
  std::optional<Shrink> shrink;
};

struct Walkway {
  Region region;
  // If not empty, these are the heights of its deck, spread evenly from its left end to its right.
  std::vector<double> deck;
};

struct Shot {
  glm::dvec3 look{0};
  double distance = 84;
  double pitch = 34;
};

// A place that draws the camera to a shot of its own when the traveller comes near.
struct Magnet {
  std::string name;
  glm::dvec2 at{0};
  double inner = 4;
  double outer = 18;
  // If unset, the shot looks at what the following camera would look at from there.
  std::optional<glm::dvec3> look;
  double distance = 84;
  double pitch = 34;
};

struct Town {
  // A picture that is missing is null.
  std::vector<std::shared_ptr<const Image>> pictures;
  Rig rig;
  Rgba sky{190, 216, 232, 255};
  std::optional<Sun> sun = Sun();
  Terrain terrain;
  std::vector<Structure> structures;
  std::vector<Scenery> scenery;
  std::vector<Water> waters;
  std::vector<Card> cards;
  Traveller traveller;
  // If there are no walkways, all of the terrain is walkable.
  std::vector<Walkway> walkways;
  std::vector<Region> obstacles;
  std::vector<Magnet> magnets;
};

}  // namespace kiln::painted
