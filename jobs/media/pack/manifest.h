// An art pack's manifest.toml, which docs/pack-manifest.md describes.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/problems.h"

namespace kiln::art {

inline constexpr const char* kManifestName = "manifest.toml";

// Reports something for which the client would not open the pack at all. `code` starts with "pack-".
void RefusePack(const std::string& code, const Place& place, const std::string& reason, Problems& problems);

struct Credit {
  auto operator<=>(const Credit&) const = default;  // NOLINT(modernize-use-nullptr): in generated code.

  std::string author;
  std::string tool;
  std::string license;
};

struct NamedFile {
  // From the pack's folder. Empty if none is named, or what is named is no path.
  std::string path;
  Place named_at;
};

struct Level {
  NamedFile file;
  std::optional<float> distance;
  // Both are 0 unless it is a level of views.
  int views = 0;
  int columns = 0;
  bool shadows_only = false;
};

// What a model, a ground and a material have in common.
struct Entry {
  // For messages, such as "model 0x02000258" or "terrain 1, 9".
  std::string Title() const;

  // "model", "terrain", "steep" or "material".
  std::string table;
  // What it replaces, such as "0x02000258", "9" or "road".
  std::vector<std::string> targets;
  Credit credit;
  Place place;
};

struct ModelEntry : Entry {
  // Worked out, if the manifest gives none.
  std::string category;
  std::vector<Level> levels;
};

enum SurfaceMap { kBaseColor, kNormal, kHeight, kRoughness, kOcclusion, kSurfaceMaps };

struct SurfaceEntry : Entry {
  bool is_ground() const { return table != "material"; }

  std::array<NamedFile, kSurfaceMaps> maps;
  // In metres, for ground.
  float size = 0;
  float normal_scale = 1;
};

// Values as text, by key and then by kind of day, which is "" for any.
using Lighting = std::map<std::string, std::map<std::string, std::string>>;
inline constexpr std::array kDays = {"sunny", "rainy", "clear", "cloudy"};

struct Manifest {
  std::string name;
  std::string id;
  std::string version;
  std::string description;
  std::string license;
  std::vector<std::string> authors;
  std::vector<ModelEntry> models;
  // Terrain, then steep ground, then materials.
  std::vector<SurfaceEntry> surfaces;
  Lighting lighting;
};

// If `problems` has an error afterwards, the result is fit only for finding more.
Manifest ReadManifest(std::string_view bytes, const std::string& file, Problems& problems);

}  // namespace kiln::art
