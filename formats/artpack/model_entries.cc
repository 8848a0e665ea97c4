// The entries that are made of glTF files: models, covers and skins.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/artpack/entries.h"

namespace kiln::art {
namespace {

using Type = DocumentValue::Type;

constexpr Interval kWind{0, 2};

// The motions for which a skin may name an animation.
constexpr std::string_view kClipSlots[] = {
    "idle",      "idle_melee", "idle_missile", "idle_magic", "walk",      "walk_back", "run",
    "side_step", "turn",       "melee_high",   "melee_med",  "melee_low", "special",   "missile",
    "cast",      "telegraph",  "hit",          "hit_heavy",  "die",       "dead",      "sleep",
    "stance",    "emote",      "cheer",        "fall",       "jump"};

Level ReadLevel(const Fields& fields) {
  fields.Require("pack-path", "file", R"("model.gltf")");
  Level level{.file = fields.File("file"), .shadows_only = fields.Flag("shadows_only")};
  const DocumentValue* distance = fields.Find("distance");
  // For the shadows alone, any number will do, as it is not used.
  if (!level.shadows_only || (distance != nullptr && !distance->IsNumber()))
    level.distance = fields.Number("distance", kAboveZero);
  level.views = fields.Count("views", 2).value_or(0);
  level.columns = std::min(fields.Count("columns", 1).value_or(level.views), level.views);
  if (const DocumentValue* columns = fields.Find("columns");
      columns != nullptr && fields.Find("views") == nullptr) {
    fields.Refuse("pack-levels", *columns, "columns is only for a level of views; add views, or remove it");
  }
  fields.WarnOfUnreadKeys();
  return level;
}

std::vector<Level> ReadLevels(const Fields& model, const std::string& table) {
  const std::vector<Fields> tables = model.Tables("lod");
  if (tables.empty())
    model.Refuse("pack-levels", model.table(),
                 fmt::format("this {0} has no level; add a [[{0}.lod]] with a file", table));
  std::vector<Level> levels;
  float reached = 0;
  for (const Fields& fields : tables) {
    const Level& level = levels.emplace_back(ReadLevel(fields));
    const bool is_last = levels.size() == tables.size();
    const DocumentValue* distance = fields.Find("distance");
    if (level.shadows_only && (levels.size() == 1 || is_last)) {
      fields.Refuse("pack-levels", *fields.Find("shadows_only"),
                    "the first and last levels are always seen; keep shadows_only for one between");
    } else if (!level.shadows_only && !is_last && distance == nullptr) {
      fields.Refuse("pack-levels", fields.table(),
                    "only the last level may have no distance; give this one's, in metres");
    } else if (level.distance && *level.distance <= reached) {
      fields.Refuse("pack-levels", *distance,
                    fmt::format("{} m is not beyond the {} m of the level before; list levels nearest first",
                                *level.distance, reached));
    }
    reached = level.distance.value_or(reached);
  }
  return levels;
}

bool HasViews(const ModelEntry& model) {
  return std::ranges::any_of(model.levels, [](const Level& level) { return level.views > 0; });
}

ModelEntry ReadModelEntry(const Fields& fields, const std::string& table, Claims& claims) {
  ModelEntry model{
      ReadEntry(fields, table, {.key = "id", .top_bytes = {1, 2}, .fingerprints = Fingerprints::kOne}),
      AsciiLower(fields.Text("category")), ReadLevels(fields, table)};
  model.is_drawn = ReadDrawsOn(fields);
  claims.Add(fields, model);
  fields.Number("wind", kWind);
  const bool is_foliage = fields.Flag("foliage");
  const DocumentValue* category = fields.Find("category");
  if (category == nullptr) {
    model.category = HasViews(model) ? "tree" : is_foliage ? "plant" : "rock";
  } else if (category->type == Type::kText &&
             std::ranges::count(std::array{"tree", "plant", "rock", "water"}, model.category) == 0) {
    fields.RefuseValue("pack-value", "the category", *category, "tree, plant, rock or water");
  }
  return model;
}

// [[cover]] and [[ground_cover]] say the same in different units.
void ReadScatter(const Fields& fields, const std::string& table) {
  const bool is_per_square_metre = table == "ground_cover";
  fields.Require("pack-value", "density",
                 is_per_square_metre ? "the plants on a square metre" : "the plants on 100 square metres");
  fields.Number("density", {0, is_per_square_metre ? 16.0 : 1600.0, /*excludes_min=*/true});
  const DocumentValue* scale = fields.Find("scale");
  if (is_per_square_metre && scale != nullptr && scale->IsNumber()) {
    fields.Number("scale", kAboveZero);
  } else if (!std::ranges::is_sorted(fields.Numbers("scale", 2, kAboveZero))) {
    fields.Refuse("pack-value", *scale, "scale runs from large to small; put the smaller first");
  }
  if (is_per_square_metre) {
    fields.Number("steepest", {0, 90, /*excludes_min=*/true});
    return;
  }
  fields.Number("max_slope", kFromZero);
  fields.Forbid("id", "a cover replaces no object");
}

ModelEntry ReadCover(const Fields& fields, const std::string& table, Claims& /*claims*/) {
  ModelEntry cover{ReadEntry(fields, table, {.key = "ground", .is_list = true}), "cover",
                   ReadLevels(fields, table)};
  if (std::ranges::count(cover.targets, "road", &Target::id) > 0)
    fields.Refuse("pack-target", *fields.Find("ground"),
                  "nothing grows on the road; list only terrain types");
  if (HasViews(cover) || (!cover.levels.empty() && !cover.levels.back().distance)) {
    fields.Refuse("pack-levels", fields.table(),
                  "a cover is drawn only near the eye; give its last level a distance, and no level views");
  }
  ReadScatter(fields, table);
  fields.Flag("foliage");
  fields.Number("wind", kWind);
  // A cover that was copied from a model may have these, and they mean nothing here.
  for (const char* key : {"category", "fingerprint", "draws_on"}) fields.Find(key);
  return cover;
}

std::map<std::string, Place> ReadSkinClips(const Fields& fields) {
  std::map<std::string, Place> clips;
  const DocumentValue* table = fields.Typed("clips", Type::kObject, R"(a table such as { idle = "Idle" })");
  if (table == nullptr) return clips;
  fields.node()["clips"].Trace({"map"});
  for (const DocumentValue& clip : table->members) {
    if (std::ranges::count(kClipSlots, clip.key) == 0 && ReadDataId(clip.key, {3, 3}).empty()) {
      fields.Refuse(
          "pack-value", clip,
          fmt::format(R"("{}" is neither a motion nor an animation's "0x03..."; the nearest is "{}")",
                      Printable(clip.key, 60), NearestName(clip.key.substr(0, 60), kClipSlots)));
    } else if (clip.type != Type::kText) {
      fields.Refuse("pack-value", clip,
                    fmt::format("{} is {}; name an animation, in quotes", clip.key, clip.Describe()));
    } else {
      clips.try_emplace(std::string(clip.text), fields.PlaceOf(clip));
    }
  }
  return clips;
}

ModelEntry ReadSkin(const Fields& fields, const std::string& table, Claims& claims) {
  fields.Require("pack-path", "file", R"("body.gltf")");
  ModelEntry skin{
      ReadEntry(fields, table, {.key = "setup", .top_bytes = {2, 2}, .fingerprints = Fingerprints::kOne}),
      "skin",
      {{.file = fields.File("file"), .is_skin = true, .clips = ReadSkinClips(fields)}}};
  if (fields.Typed("palettes", Type::kArray, "a list") != nullptr)
    skin.scope = ReadPalettes(fields, "palettes");
  skin.is_drawn = ReadDrawsOn(fields);
  claims.Add(fields, skin);
  return skin;
}

}  // namespace

std::vector<ModelEntry> ReadModelEntries(const Fields& root) {
  return ReadEntries<ModelEntry>(
      root,
      {{"model", ReadModelEntry}, {"ground_cover", ReadCover}, {"cover", ReadCover}, {"skin", ReadSkin}});
}

}  // namespace kiln::art
