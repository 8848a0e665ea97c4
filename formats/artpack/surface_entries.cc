// The entries that are made of pictures: ground, materials, solids and moons.
#include "formats/artpack/entries.h"

namespace kiln::art {
namespace {

void ReadMaps(const Fields& fields, SurfaceEntry& surface) {
  fields.Require("pack-path", "base_color", R"("picture.png")");
  surface.maps = {fields.File("base_color"), fields.File("normal"), fields.File("height"),
                  fields.File("roughness"), fields.File("occlusion")};
  surface.normal_scale = fields.Number("normal_scale", kFromZero).value_or(1);
}

void ReadLonePicture(const Fields& fields, std::string_view key, RecordKind kind, SurfaceEntry& surface) {
  if (NamedFile file = fields.File(key); !file.path.empty())
    surface.lone_pictures.push_back({kind, std::move(file)});
}

float ReadRepeatSize(const Fields& fields, const Interval& interval) {
  fields.Require("pack-value", "size", "the metres that one repeat covers");
  return fields.Number("size", interval).value_or(0);
}

SurfaceEntry ReadGroundEntry(const Fields& fields, const std::string& table, Claims& claims) {
  SurfaceEntry ground{
      ReadEntry(fields, table, {.key = "ground", .is_list = true, .fingerprints = Fingerprints::kOne})};
  claims.Add(fields, ground);
  ReadMaps(fields, ground);
  ground.size = ReadRepeatSize(fields, kAboveZero);
  ReadLonePicture(fields, "detail", RecordKind::kDetail, ground);
  fields.Number("detail_size", kAboveZero);
  fields.Number("detail_strength", kFromZero);
  if (table == "steep") {
    fields.Forbid("pebbles", "only a [[terrain]] says where pebbles lie");
  } else {
    fields.Flag("pebbles");
  }
  return ground;
}

std::set<std::string> ReadMaterialPalettes(const Fields& fields) {
  std::set<std::string> palettes = ReadPalettes(fields, "palettes");
  for (const std::string& id : ReadPalettes(fields, "laid_palettes")) palettes.insert("laid " + id);
  return palettes;
}

// Reads the keys that materials and solids share.
void ReadSubstance(const Fields& fields, SurfaceEntry& surface) {
  ReadMaps(fields, surface);
  surface.is_drawn = ReadDrawsOn(fields);
  surface.maps[kDampMap] = fields.File("damp_map");
  surface.damp = fields.Number("damp", kZeroToOne).value_or(0);
  ReadLonePicture(fields, "metal_map", RecordKind::kMetal, surface);
  ReadLonePicture(fields, "clear_map", RecordKind::kClear, surface);
  ReadLonePicture(fields, "grit", RecordKind::kGrit, surface);
  fields.Numbers("grit_repeat", 2, kAboveZero);
  for (const char* key : {"damp_floors", "slime", "ice"}) fields.Flag(key);
  fields.Number("sheen", kZeroToOne);
  fields.Number("brighten", {0.1, 20});
  fields.Number("refraction", {1, 3});
  surface.has_finish = fields.Flag("metal") || fields.Find("metal_map") != nullptr;
  for (const char* key : {"gloss", "clear", "wet"}) {
    fields.Number(key, kZeroToOne);
    if (fields.Find(key) != nullptr) surface.has_finish = true;
  }
}

SurfaceEntry ReadMaterialEntry(const Fields& fields, const std::string& table, Claims& claims) {
  SurfaceEntry material{ReadEntry(fields, table,
                                  {.key = "texture",
                                   .top_bytes = {5, 5},
                                   .is_list = true,
                                   .fingerprints = Fingerprints::kOneForEachTarget})};
  material.scope = ReadMaterialPalettes(fields);
  claims.Add(fields, material);
  ReadSubstance(fields, material);
  material.keeps_retail_picture = fields.Flag("keep_retail_picture");
  return material;
}

SurfaceEntry ReadSolid(const Fields& fields, const std::string& table, Claims& claims) {
  SurfaceEntry solid{ReadEntry(fields, table, {.key = "surface", .top_bytes = {8, 8}, .is_list = true})};
  if (const DocumentValue* value = fields.Require("pack-value", "colour", R"("0xAARRGGBB")")) {
    solid.scope = {ReadDataId(value->text, {0, 255})};
    if (solid.scope.contains("")) fields.RefuseValue("pack-value", "colour", *value, R"("0xAARRGGBB")");
  }
  claims.Add(fields, solid);
  ReadSubstance(fields, solid);
  ReadMaterialPalettes(fields);
  solid.size = ReadRepeatSize(fields, {0.05, 100});
  for (const char* key : {"texture", "keep_retail_picture", "fingerprint"})
    fields.Forbid(key, "a solid replaces no picture");
  return solid;
}

SurfaceEntry ReadMoon(const Fields& fields, const std::string& table, Claims& claims) {
  SurfaceEntry moon{ReadEntry(fields, table, {.key = "object", .top_bytes = {1, 1}})};
  claims.Add(fields, moon);
  fields.Require("pack-path", "surface", R"("picture.png")");
  for (const char* key : {"surface", "lights", "clouds"})
    ReadLonePicture(fields, key, RecordKind::kMoon, moon);
  return moon;
}

}  // namespace

std::vector<SurfaceEntry> ReadSurfaceEntries(const Fields& root) {
  return ReadEntries<SurfaceEntry>(root, {{"terrain", ReadGroundEntry},
                                          {"steep", ReadGroundEntry},
                                          {"material", ReadMaterialEntry},
                                          {"solid", ReadSolid},
                                          {"moon", ReadMoon}});
}

}  // namespace kiln::art
