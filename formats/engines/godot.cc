#include "formats/engines/godot.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "formats/atlas/packed_writer.h"
#include "formats/engines/godot_frames.h"
#include "formats/engines/godot_runtime.h"
#include "formats/engines/godot_scenes.h"
#include "formats/picture/picture.h"

namespace kiln {
namespace {

// Each version passes over the other's keys, so both can share the pages. Godot adds where it keeps its own
// copy of a picture, and a rerun of Kiln takes that away. The source file is therefore one that Godot never
// expects, which makes it import again even a picture that has not changed.
constexpr const char* kGodotImportSettings = R"([remap]

importer="texture"

[deps]

source_file="not imported yet"

[params]

compress/mode=0
compress/normal_map=2
process/fix_alpha_border=false
process/premult_alpha=false
flags/filter=false
flags/mipmaps=false
flags/repeat=0
flags/srgb=0
detect_3d=false
mipmaps/generate=false
roughness/mode=1
detect_3d/compress_to=0
)";

Image GreenDown(const Image& normals) {
  return Transformed(normals, [](Rgba texel) {
    texel.g = 255 - texel.g;
    return texel;
  });
}

Image CutAlbedoPage(const PackedAtlas& atlas, int page) {
  Image albedo = atlas.DrawPage(page, AtlasMap::kAlbedo);
  const Image cut = atlas.DrawPage(page, AtlasMap::kCut);
  for (size_t i = 0; i < albedo.cells.size(); ++i) albedo.cells[i].a = cut.cells[i].a;
  return albedo;
}

absl::Status WriteGodotPage(const PackedAtlas& atlas, int page, AtlasMap map, GodotVersion version,
                            OutputTree& outputs) {
  const std::string plain = PageFileOf(page, map);
  KILN_RETURN_IF_ERROR(outputs.Write(plain + ".import", kGodotImportSettings));
  if (map != AtlasMap::kAlbedo && map != AtlasMap::kScreenNormal) return absl::OkStatus();
  const std::string path = GodotPageOf(atlas, page, map, version);
  if (path == plain) return absl::OkStatus();
  KILN_RETURN_IF_ERROR(outputs.Write(path + ".import", kGodotImportSettings));
  return outputs.WriteEncoded(path,
                              EncodePng(map == AtlasMap::kAlbedo ? CutAlbedoPage(atlas, page)
                                                                 : GreenDown(atlas.DrawPage(page, map))));
}

absl::Status WriteGodotRuntime(GodotVersion version, OutputTree& outputs) {
  const auto write = [&](const char* name, std::string_view text) {
    return outputs.Write(GodotPath(version, fmt::format("runtime/{}", name)), text);
  };
  if (version == GodotVersion::k4) {
    for (const char* name : {"camera.gd", "quad.gd", "quad.gdshaderinc", "blended.gdshader",
                             "shaded.gdshader", "unshaded.gdshader"})
      KILN_RETURN_IF_ERROR(write(name, Godot4File(name)));
    return absl::OkStatus();
  }
  // Godot 3's shaders have no #include.
  const std::string shared(Godot3File("quad.shaderinc"));
  for (const char* name :
       {"camera.gd", "frames.gd", "quad.gd", "blended.shader", "shaded.shader", "unshaded.shader"})
    KILN_RETURN_IF_ERROR(write(name, absl::StrReplaceAll(std::string(Godot3File(name)),
                                                         {{"#include \"quad.shaderinc\"\n", shared}})));
  return absl::OkStatus();
}

// Returns the projections of the sprites and sheets, each once, or else the default one.
std::vector<Projection> StageProjections(const PackedAtlas& atlas) {
  std::vector<Projection> projections;
  const auto add = [&](const std::optional<Projection>& projection) {
    if (projection && std::ranges::count(projections, *projection) == 0) projections.push_back(*projection);
  };
  for (const PackedSprite& sprite : atlas.sprites) add(sprite.facts().projection);
  for (const PackedSheet& sheet : atlas.sheets) add(sheet.options.projection);
  if (projections.empty()) projections.emplace_back();
  return projections;
}

// A sheet with no projection of its own takes that of the first stage.
absl::Status WriteGodotItem(const PackedAtlas& atlas, const GodotItem& item, const Projection& first_stage,
                            GodotVersion version, OutputTree& outputs) {
  const auto file_in = [&](const char* folder, const char* extension) {
    return GodotFile(version, GodotPath(version, fmt::format("{}/{}.{}", folder, item.file, extension)));
  };
  GodotFile frames = file_in("frames", "tres");
  KILN_RETURN_IF_ERROR(outputs.Write(frames.path(), SpriteFramesText(atlas, item, AtlasMap::kLit, frames)));
  if (item.sprite != nullptr) {
    GodotFile albedo = file_in("albedo_frames", "tres");
    KILN_RETURN_IF_ERROR(
        outputs.Write(albedo.path(), SpriteFramesText(atlas, item, AtlasMap::kAlbedo, albedo)));
  }
  GodotFile flat = file_in("2d", "tscn");
  KILN_RETURN_IF_ERROR(outputs.Write(flat.path(), Scene2dText(atlas, item, frames.path(), flat)));
  GodotFile quad = file_in("3d", "tscn");
  const Projection projection =
      item.sprite != nullptr ? item.sprite->projection : item.sheet->projection.value_or(first_stage);
  return outputs.Write(quad.path(), Scene3dText(atlas, item, projection, frames.path(), quad));
}

}  // namespace

absl::Status WriteGodotFiles(const PackedAtlas& atlas, GodotVersion version, OutputTree& outputs) {
  for (int page = 0; page < std::ssize(atlas.pages()); ++page) {
    for (size_t i = 0; i < kAtlasMapNames.size(); ++i) {
      if (const auto map = static_cast<AtlasMap>(i); atlas.HasMap(page, map))
        KILN_RETURN_IF_ERROR(WriteGodotPage(atlas, page, map, version, outputs));
    }
  }
  const std::vector<Projection> stages = StageProjections(atlas);
  for (size_t i = 0; i < stages.size(); ++i) {
    GodotFile stage(version, GodotPath(version, i == 0 ? "stage.tscn" : fmt::format("stage{}.tscn", i + 1)));
    KILN_RETURN_IF_ERROR(outputs.Write(stage.path(), StageText(stages[i], stage)));
  }
  for (const GodotItem& item : GodotItemsOf(atlas))
    KILN_RETURN_IF_ERROR(WriteGodotItem(atlas, item, stages.front(), version, outputs));
  return WriteGodotRuntime(version, outputs);
}

}  // namespace kiln
