// What a designer asks of a world: features, painted masks, paint and scatter. See docs/worlds.md.
#pragma once

#include <glm/vec2.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "image/image.h"

namespace kiln {
class JsonNode;
}

namespace kiln::terrain {

struct Feature {
  // The kinds are built in three groups: land, lakes, and lines.
  enum Kind { kRange, kHills, kPlateau, kBay, kIsland, kVolcano, kLake, kCanyon, kRiver, kRoad };

  Kind kind = kRange;
  std::string name;
  // Where it is in the manifest, as a JSON pointer.
  std::string pointer;
  // One place or more, as shares of the map's width from its north-west corner.
  std::vector<glm::vec2> path;
  // Its radius, or half of its width. A river's is 0 if it follows from the catchment.
  float radius_m = 0;
  // The elevation of its top, or of a lake's surface. For hills, it is their rise above the ground.
  float height_m = 0;
  float depth_m = 0;
  // The rest are for a road.
  float max_grade = 0.1F;
  // If it is 0, it follows from the map's width.
  float max_cut_m = 0;
  float max_bridge_m = 300;
};

// A grey picture that covers the map. Its path is empty if none was given.
struct MaskFile {
  std::string path;
  std::string pointer;
};

// The values between two bounds, either of which may be open.
struct Band {
  std::optional<double> above;
  std::optional<double> below;
};

// Says where paint or scatter goes, which is where all of its conditions hold.
struct Rule {
  Band height_m;
  Band slope;
  Band flow;
  Band wetness;
  // The distance from the sea or a lake, which is negative under water.
  Band shore_m;
  // The way that the ground must face, in degrees clockwise from north.
  std::optional<double> aspect;
  bool on_roads = false;
  MaskFile mask;
  // The share of the ground that it gets in patches of noise, or in farmers' parcels, and the size of either.
  double patches = 1;
  std::optional<double> parcels;
  double patch_size_m = 300;
  double softness = 1;
  double strength = 1;
};

// The maps that every world has, with the slowest to encode first. No paint may take one's name.
inline constexpr std::array kBuiltInMaps = {"Height",    "Splat",      "Flow",     "Wear",     "Deposit",
                                            "Curvature", "Base_Layer", "Layer_02", "Layer_03", "Water"};

struct Paint {
  std::string name;
  Rgba color{128, 128, 128, 255};
  Rule rule;
};

struct Scatter {
  std::string name;
  std::string pointer;
  double spacing_m = 10;
  Rule rule;
};

struct Direction {
  // Returns every mask that has a path.
  std::vector<MaskFile> Masks() const;
  // Returns whether any paint or scatter sets a bound on this, and so needs it to be worked out.
  bool Bounds(Band Rule::*band) const {
    const auto bounds = [band](const auto& entry) {
      return (entry.rule.*band).above || (entry.rule.*band).below;
    };
    return std::ranges::any_of(paint, bounds) || std::ranges::any_of(scatter, bounds);
  }

  std::vector<Feature> features;
  MaskFile uplift;
  MaskFile hardness;
  MaskFile rain;
  MaskFile spare;
  std::vector<Paint> paint;
  std::vector<Scatter> scatter;
};

struct World;

// Reads those keys of a manifest's root. The world's sea level and range of elevations must be known.
void ReadDirection(const JsonNode& root, World& world);

}  // namespace kiln::terrain
