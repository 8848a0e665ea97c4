#include "jobs/media/pack/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/text.h"
#include "jobs/media/pack/fields.h"

namespace kiln::art {
namespace {

using Type = TomlValue::Type;

// The line at which each thing was first claimed, by table and target.
using Claims = std::map<std::pair<std::string, std::string>, int>;

// How many parts full stops divide it into, or 0 if one of them is not right.
template <typename IsRight>
int CountParts(std::string_view text, const IsRight& is_right) {
  int count = 0;
  for (const auto part : std::views::split(text, '.')) {
    if (part.empty() || !is_right(std::string_view(part.begin(), part.end()))) return 0;
    ++count;
  }
  return count;
}

bool IsIdWord(std::string_view word) {
  return word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos &&
         !word.starts_with('-') && !word.ends_with('-');
}

bool IsVersionNumber(std::string_view number) {
  return number.find_first_not_of("0123456789") == std::string_view::npos && number.size() <= 9 &&
         (number == "0" || !number.starts_with('0'));
}

std::vector<std::string> ReadNames(const Fields& pack, std::string_view key,
                                   const std::vector<std::string>& allowed) {
  std::vector<std::string> names;
  for (const TomlValue& value : pack.OneOrMany(key)) {
    const std::string& name = names.emplace_back(Trimmed(value.text));
    if (value.type == Type::kText && (allowed.empty() || std::ranges::count(allowed, name) > 0)) continue;
    pack.Refuse("pack-value", value,
                fmt::format("{} has {}; give {}, in quotes", key, value.Describe(),
                            allowed.empty() ? "names" : "one or both of " + JoinNames(allowed)));
  }
  return names;
}

void ReadListing(const Fields& pack, Manifest& manifest) {
  manifest.id = pack.Text("id");
  manifest.version = pack.Text("version");
  if (!manifest.id.empty() && (manifest.id.size() > 128 || CountParts(manifest.id, IsIdWord) < 2)) {
    pack.Refuse("pack-value", *pack.table().Find("id"),
                R"(the id must be words of a-z, 0-9 and inner hyphens, joined by dots, in 128 bytes; )"
                R"(write one such as "com.example.my-pack")");
  }
  if (!manifest.version.empty() && CountParts(manifest.version, IsVersionNumber) != 3) {
    pack.Refuse("pack-value", *pack.table().Find("version"),
                R"(the version must be three numbers with no leading zeros; write one such as "1.0.0")");
  }
  std::vector<std::string> missing;
  if (manifest.id.empty()) missing.emplace_back("id");
  if (manifest.version.empty()) missing.emplace_back("version");
  if (!missing.empty()) {
    pack.Advise("not-listable", pack.table(),
                "a source cannot list this pack; give it these keys: " + JoinNames(missing));
  }
}

void ReadPackTable(const Fields& root, Manifest& manifest) {
  const TomlValue* table = root.Typed("pack", Type::kTable, "a table, headed [pack]");
  if (table == nullptr)
    return root.Refuse("pack-format", root.table(), "it has no [pack] table; add one, with format = 1");
  const Fields pack = root.Within(*table);
  pack.ExpectKeys(
      {"name", "format", "id", "version", "description", "authors", "license", "homepage", "made_for"});
  const TomlValue* format = pack.Require("pack-format", "format", "1");
  if (format != nullptr && (format->type != Type::kWhole || format->number != 1)) {
    pack.Refuse("pack-format", *format,
                fmt::format("the format is {}; write format = 1", format->Describe()));
  }
  if (const TomlValue* name = pack.Typed("name", Type::kText, "text in quotes")) manifest.name = name->text;
  manifest.description = pack.Text("description");
  manifest.license = pack.Text("license");
  manifest.authors = ReadNames(pack, "authors", {});
  pack.Text("homepage");
  ReadNames(pack, "made_for", {"end-of-retail", "1999"});
  ReadListing(pack, manifest);
}

// In one spelling. Empty unless its top byte is from `lowest` to `highest`.
std::string ReadDataId(const TomlValue& value, uint32_t lowest, uint32_t highest) {
  const std::string text = AsciiLower(Trimmed(value.text));
  const char* end = text.data() + text.size();
  uint32_t id = 0;
  const bool is_hex = text.starts_with("0x") && std::from_chars(text.data() + 2, end, id, 16).ptr == end;
  return is_hex && id >> 24 >= lowest && id >> 24 <= highest ? fmt::format("0x{:08X}", id) : "";
}

std::string ReadGround(const TomlValue& value) {
  if (value.type == Type::kWhole && value.number >= 0 && value.number < 32) return value.Describe();
  return AsciiLower(Trimmed(value.text)) == "road" ? "road" : "";
}

void ReadTargets(const Fields& fields, Claims& claims, Entry& entry) {
  const bool is_model = entry.table == "model";
  const bool is_material = entry.table == "material";
  const char* key = is_model ? "id" : is_material ? "texture" : "ground";
  const char* wanted = is_model      ? R"("0x01..." or "0x02...", of eight hex digits in quotes)"
                       : is_material ? R"("0x05...", of eight hex digits in quotes)"
                                     : R"(a terrain type from 0 to 31, or "road")";
  const TomlValue* given = fields.Require("pack-target", key, wanted);
  if (given == nullptr) return;
  const std::span values = is_model || given->members.empty() ? std::span(given, 1) : fields.OneOrMany(key);
  for (const TomlValue& value : values) {
    const std::string target = is_model      ? ReadDataId(value, 1, 2)
                               : is_material ? ReadDataId(value, 5, 5)
                                             : ReadGround(value);
    if (target.empty()) {
      fields.Refuse("pack-target", value, fmt::format("{} is {}; make it {}", key, value.Describe(), wanted));
    } else if (std::ranges::count(entry.targets, target) == 0) {
      entry.targets.push_back(target);
      const auto [first, is_new] = claims.try_emplace({entry.table, target}, value.line);
      if (is_new) continue;
      fields.Refuse("pack-duplicate", value,
                    fmt::format("{} {} is already claimed at line {}; keep just one", entry.table, target,
                                first->second));
    }
  }
}

Entry ReadEntry(const Fields& fields, const std::string& table, Claims& claims) {
  Entry entry{.table = table, .place = fields.PlaceOf(fields.table())};
  ReadTargets(fields, claims, entry);
  for (const auto& [key, text] : {std::pair("author", &entry.credit.author),
                                  {"tool", &entry.credit.tool},
                                  {"license", &entry.credit.license}}) {
    const TomlValue* value = fields.Require("pack-credit", key, R"("...")");
    if (value == nullptr || !(*text = Trimmed(value->text)).empty()) continue;
    fields.Refuse("pack-credit", *value, fmt::format("{} is {}; name it, in quotes", key, value->Describe()));
  }
  return entry;
}

Level ReadLevel(const Fields& fields) {
  fields.ExpectKeys({"file", "distance", "views", "columns", "shadows_only"});
  fields.Require("pack-path", "file", R"("model.gltf")");
  Level level{.file = fields.File("file"), .shadows_only = fields.Flag("shadows_only")};
  const TomlValue* distance = fields.table().Find("distance");
  // For the shadows alone, any number will do, as it is not used.
  if (!level.shadows_only || (distance != nullptr && !distance->IsNumber()))
    level.distance = fields.Amount("distance");
  level.views = fields.Count("views", 2).value_or(0);
  level.columns = std::min(fields.Count("columns", 1).value_or(level.views), level.views);
  if (const TomlValue* columns = fields.table().Find("columns");
      columns != nullptr && fields.table().Find("views") == nullptr) {
    fields.Refuse("pack-levels", *columns, "columns is only for a level of views; add views, or remove it");
  }
  return level;
}

std::vector<Level> ReadLevels(const Fields& model) {
  const std::vector<Fields> tables = model.Tables("lod");
  if (tables.empty())
    model.Refuse("pack-levels", model.table(), "this model has no level; add a [[model.lod]] with a file");
  std::vector<Level> levels;
  float reached = 0;
  for (const Fields& fields : tables) {
    const Level& level = levels.emplace_back(ReadLevel(fields));
    const bool is_last = levels.size() == tables.size();
    const TomlValue* distance = fields.table().Find("distance");
    if (level.shadows_only && (levels.size() == 1 || is_last)) {
      fields.Refuse("pack-levels", *fields.table().Find("shadows_only"),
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

ModelEntry ReadModelEntry(const Fields& fields, Claims& claims) {
  fields.ExpectKeys({"id", "foliage", "category", "author", "tool", "license", "lod"});
  ModelEntry model{ReadEntry(fields, "model", claims), AsciiLower(fields.Text("category")),
                   ReadLevels(fields)};
  const bool is_foliage = fields.Flag("foliage");
  const TomlValue* category = fields.table().Find("category");
  if (category == nullptr) {
    const bool has_views =
        std::ranges::any_of(model.levels, [](const Level& level) { return level.views > 0; });
    model.category = has_views ? "tree" : is_foliage ? "plant" : "rock";
  } else if (category->type == Type::kText &&
             std::ranges::count(std::array{"tree", "plant", "rock", "water"}, model.category) == 0) {
    fields.Refuse(
        "pack-value", *category,
        fmt::format("the category is {}; make it tree, plant, rock or water", category->Describe()));
  }
  return model;
}

SurfaceEntry ReadSurfaceEntry(const Fields& fields, const std::string& table, Claims& claims) {
  SurfaceEntry surface{ReadEntry(fields, table, claims)};
  std::vector<std::string_view> keys = {"base_color", "normal", "height", "roughness", "occlusion"};
  fields.Require("pack-path", "base_color", R"("picture.png")");
  for (int map = 0; map < kSurfaceMaps; ++map) {
    if (surface.is_ground() || map != kHeight) surface.maps[map] = fields.File(keys[map]);
  }
  surface.normal_scale = fields.Amount("normal_scale", /*allows_zero=*/true).value_or(1);
  keys.insert(keys.end(), {"normal_scale", "author", "tool", "license"});
  if (surface.is_ground()) {
    fields.Require("pack-value", "size", "the metres that one repeat covers");
    surface.size = fields.Amount("size").value_or(0);
    keys.insert(keys.end(), {"ground", "size"});
  } else {
    keys[kHeight] = "texture";
  }
  fields.ExpectKeys(keys);
  return surface;
}

}  // namespace

void RefusePack(const std::string& code, const Place& place, const std::string& reason, Problems& problems) {
  problems.Error(code, place, "the pack is refused: " + reason);
}

std::string Entry::Title() const {
  return targets.empty() ? "this " + table : table + ' ' + JoinNames(targets, 4);
}

Manifest ReadManifest(std::string_view bytes, const std::string& file, Problems& problems) {
  Manifest manifest;
  TomlFault fault;
  const std::optional<TomlValue> document = ParseToml(bytes, fault);
  if (!document) {
    RefusePack("pack-toml", {file, fmt::format("line {}", fault.line)},
               IsUtf8(bytes) && bytes.find('\0') == std::string_view::npos
                   ? fmt::format("this is not valid TOML ({}); {}", fault.reason,
                                 fault.reason.find("escape") == std::string::npos ? "mend that line"
                                                                                  : "write paths with /")
                   : "the client reads only UTF-8; save the manifest as that",
               problems);
    return manifest;
  }
  const Fields root(*document, file, problems);
  root.ExpectKeys({"pack", "model", "terrain", "steep", "material", "lighting"});
  ReadPackTable(root, manifest);
  Claims claims;
  for (const Fields& model : root.Tables("model")) manifest.models.push_back(ReadModelEntry(model, claims));
  for (const char* table : {"terrain", "steep", "material"}) {
    for (const Fields& fields : root.Tables(table))
      manifest.surfaces.push_back(ReadSurfaceEntry(fields, table, claims));
  }
  manifest.lighting = ReadLighting(root);
  return manifest;
}

}  // namespace kiln::art
