// An art pack's manifest.toml, which docs/pack-manifest.md describes.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/problems.h"

namespace kiln::art {

inline constexpr const char* kManifestName = "manifest.toml";

// Reports something for which the client would not open the pack at all. `code` starts with "pack-".
void RefusePack(ProblemCode code, const Place& place, const std::string& reason, Problems& problems);

struct Credit {
  auto operator<=>(const Credit&) const = default;  // NOLINT(modernize-use-nullptr): in generated code.

  std::string author;
  std::string tool;
  std::string license;
};

struct NamedFile {
  // The path from the pack's folder. It is "" if no file is named, or the name is not a valid path.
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
  // The client draws only the first skinned mesh of a [[skin]]'s file.
  bool is_skin = false;
  // The animations that a skin plays, by name, and where each is asked for.
  std::map<std::string, Place> clips;
};

// Something of the game's that an entry replaces.
struct Target {
  // The id, such as "0x02000258", "9" or "road".
  std::string id;
  // The canonical fingerprint of the one era's record that the entry is for, or "" if it is for any era.
  std::string fingerprint;
  int line = 0;
};

// What the entries of every table have in common.
struct Entry {
  std::vector<std::string> Ids() const;
  // Returns a name for messages, such as "model 0x02000258" or "terrain 1, 9".
  std::string Title() const;
  // Returns whether only the second form of the client reads the entry's table.
  bool IsOfSecondForm() const;

  // The manifest's table that the entry is in, such as "model" or "terrain".
  std::string table;
  std::vector<Target> targets;
  // The palettes, light's place or solid's colour that the entry is limited to. Empty means no limit.
  std::set<std::string> scope;
  // False for `draws_on = "none"`.
  bool is_drawn = true;
  Credit credit;
  Place place;
};

// A model, a cover or a skin.
struct ModelEntry : Entry {
  // The category is worked out if the manifest gives none. Covers and skins have "cover" and "skin".
  std::string category;
  std::vector<Level> levels;
};

enum SurfaceMap { kBaseColor, kNormal, kHeight, kRoughness, kOcclusion, kDampMap, kSurfaceMaps };

// The kinds of record that hold pictures. A material has one for each form of the client.
enum class RecordKind {
  kModel,
  kGround,
  kFirstMaterial,
  kSecondMaterial,
  kDetail,
  kMetal,
  kClear,
  kGrit,
  kMoon
};

// A picture that is a record by itself, which entries may share.
struct LonePicture {
  RecordKind kind;
  NamedFile file;
};

// An entry that is made of pictures: ground, a material, a solid or a moon.
struct SurfaceEntry : Entry {
  bool is_ground() const { return table == "terrain" || table == "steep"; }
  // Returns every picture that it names, its colour first.
  std::vector<NamedFile> Files() const;

  std::array<NamedFile, kSurfaceMaps> maps;
  std::vector<LonePicture> lone_pictures;
  // The size in metres. Only ground and solids have one.
  float size = 0;
  float normal_scale = 1;
  float damp = 0;
  // Whether the game's own picture is kept. Only the first form's client then reads the base colour.
  bool keeps_retail_picture = false;
  // Whether it says that it is metal, glossy, clear or wet, which needs no picture.
  bool has_finish = false;
};

// The lighting's values as text, by key and then by kind of day, which is "" for any.
using Lighting = std::map<std::string, std::map<std::string, std::string>>;
inline constexpr std::array kDays = {"sunny", "rainy", "clear", "cloudy"};

struct Manifest {
  std::string name;
  std::string id;
  std::string version;
  std::string description;
  std::string license;
  std::vector<std::string> authors;
  // Models, covers and then skins, as the client reads them.
  std::vector<ModelEntry> models;
  // Terrain, steep ground, materials, solids and then moons.
  std::vector<SurfaceEntry> surfaces;
  // Lights and sways, which name no file.
  std::vector<Entry> settings;
  Lighting lighting;
};

// Reads the text of a manifest. After an error, the result is fit only for finding more errors.
Manifest ReadManifest(std::string_view bytes, const std::string& file, Problems& problems);

// Returns the path from the pack's folder that a URI in the glTF at `from` means to Dereth, or nothing if it
// leaves the pack. Dereth is stricter than NameTree: it tries one spelling, and takes no absolute path.
std::optional<std::string> FollowUri(const std::string& from, std::string_view uri);

// Returns whether the path names a manifest.toml, in any letter case.
bool IsManifestName(std::string_view path);

}  // namespace kiln::art
