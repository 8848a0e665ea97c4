#include "tests/fuzz/readers.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/effects/art.h"
#include "formats/effects/library.h"
#include "formats/gltf/check/model_check.h"
#include "formats/heightmap/reader.h"
#include "formats/model/reader.h"
#include "formats/palette/palette_file.h"
#include "jobs/kit/job.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/sheets/steps.h"
#include "render/effects/parts.h"
#include "render/effects/playback.h"
#include "render/geometry/animation.h"

namespace kiln::fuzz {
namespace {

void Expect(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("it does not hold that " + promise);
}

void ExpectOk(const absl::Status& status) {
  Expect(status.ok(), "bad input is a problem, and not the machine's fault: " + MessageOf(status));
}

class PlainContext : public Context {
 public:
  explicit PlainContext(Problems& problems) : problems_(problems) {}

  absl::Status Advance(double /*fraction*/) override { return absl::OkStatus(); }
  void Log(std::string_view /*line*/) override {}
  void Print(std::string_view /*line*/) override {}
  void Count(const std::string& /*name*/, double /*amount*/) override {}
  Problems& problems() override { return problems_; }
  int threads() const override { return 1; }
  absl::StatusOr<gl::Device*> OpenDevice() override {
    return absl::UnavailableError("a reader draws nothing");
  }

 private:
  Problems& problems_;
};

// As `kiln check` does.
void Validate(const std::string& path, const InputTree& inputs, Problems& problems) {
  PlainContext context(problems);
  if (const Validator* validator = FindClaim(path, inputs).validator)
    ExpectOk(validator->validate(path, inputs, context));
  ExpectOk(inputs.fault());
}

void ExpectTriangles(const std::vector<uint32_t>& indices, size_t vertices) {
  Expect(indices.size() % 3 == 0 && std::ranges::all_of(indices, [&](uint32_t i) { return i < vertices; }),
         "indices make whole triangles of vertices that exist");
}

void ExpectDrawable(const Surface& surface) {
  for (const Part& part : surface.parts) {
    ExpectTriangles(part.indices, part.positions.size());
    Expect(part.normals.size() == part.positions.size(), "each vertex has a normal");
    Expect(part.material >= 0 && part.material < std::ssize(surface.materials), "a part's material exists");
  }
}

void ReadAndPose(const std::string& path, const InputTree& inputs, Problems& problems) {
  PictureCache pictures;
  const std::optional<Model> model = ReadModel(inputs, path, {.clips = {"*"}}, pictures, problems);
  Expect(model.has_value() != problems.has_errors(), "there is a model or an error");
  if (!model) return;
  ExpectDrawable(PoseAtRest(*model));
  for (const Clip& clip : model->clips) {
    const Player player(*model, clip, /*in_place=*/true);
    ExpectDrawable(Flatten(*model, player.At(player.seconds() / 3)));
  }
}

void ReadGltfCase(const Case& change, Problems& problems) {
  const InputTree inputs = TreeWith(change, "models");
  const std::string path = change.path.ends_with(".bin") ? "post.gltf" : std::string(FileNameOf(change.path));
  Problems checked;
  check::CheckGltf(path, inputs, checked);
  ReadAndPose(path, inputs, problems);
}

void ReadImportedCase(const Case& change, Problems& problems) {
  const InputTree inputs = TreeWith(change, "models");
  const std::string path =
      std::string(StemOf(change.path)) + (change.path.ends_with(".fbx") ? ".fbx" : ".obj");
  std::vector<std::string> files;
  AddFilesOfModel(path, inputs, files);
  ReadAndPose(path, inputs, problems);
}

void ReadVoxCase(const Case& change, Problems& problems) {
  ReadAndPose(change.path, TreeWith(change), problems);
}

void ReadPaletteCase(const Case& change, Problems& problems) {
  const std::vector<Rgba> colors = ReadPalette(TreeWith(change), change.path, problems);
  Expect(colors.empty() == problems.has_errors(), "there is a palette or an error");
  Expect(colors.size() <= 256 && std::ranges::all_of(colors, [](Rgba color) { return color.a == 255; }),
         "a palette has at most 256 colours, which are opaque");
}

void ReadPackCase(const Case& change, Problems& problems) {
  if (change.path.starts_with("pack/")) return Validate("manifest.toml", TreeWith(change, "pack"), problems);
  Validate(change.file(), TreeWith(change), problems);
}

void ReadHeightmapCase(const Case& change, Problems& problems) {
  const std::optional<Heightmap> map = ReadHeightmap(change.content, change.path, std::nullopt, problems);
  Expect(map.has_value() != problems.has_errors(), "there is a heightmap or an error");
  if (!map) return;
  ExpectOk(CheckHeightmapSize(map->values.width, map->values.height));
  Expect(std::ranges::none_of(map->values.cells, [](float height) { return std::isinf(height); }),
         "a height is finite, or void");
  Expect(
      std::isfinite(map->cell_width + map->cell_height) && std::min(map->cell_width, map->cell_height) >= 0,
      "a cell has a size, or none");
}

void ReadSheetCase(const Case& change, Problems& problems) {
  if (change.path.starts_with("vfx/")) return Validate("vfx.json", TreeWith(change, "vfx"), problems);
  v1::SheetsJob job;
  job.add_sources(change.path == "sheets/zone_strip.json" ? "sheets/zone_strip.png" : change.path);
  PlainContext context(problems);
  v1::Plan plan;
  ExpectOk(sheets::PlanSheets(job, TreeWith(change), context, plan));
  for (const v1::PlannedTask& planned : plan.tasks()) {
    v1::SheetsTask task;
    if (problems.has_errors() || !planned.spec().UnpackTo(&task) || task.sources().empty()) continue;
    ExpectOk(sheets::PackSheets(task, TreeWith(change, planned.root()), context,
                                [](const std::string&, const Sheet&) { return absl::OkStatus(); }));
  }
}

void ExpectDrawable(const EffectMesh& mesh) {
  ExpectTriangles(mesh.indices, mesh.positions.size());
  const auto is_finite = [](const auto& v) { return std::isfinite(v.x + v.y + v.z); };
  Expect(std::ranges::all_of(mesh.positions, is_finite) && std::ranges::all_of(mesh.looks, is_finite),
         "an effect's vertices are finite");
}

void Play(const Effect& effect) {
  const auto in_a_row = [](int mobile, double /*seconds*/) { return glm::vec3(mobile, 2 * mobile, 0); };
  const auto bone = [](int mobile, const std::string& /*name*/, double at) {
    return glm::vec3(mobile, at, 1);
  };
  const Playback playback(effect, {}, {2, in_a_row, {0, 1}, bone});
  for (const double share : {0.0, 0.3, 0.7}) {
    for (const EffectMesh& mesh : playback.At(share * playback.End()).meshes) ExpectDrawable(mesh);
  }
}

void ReadEffectCase(const Case& change, Problems& problems) {
  const InputTree inputs = TreeWith(change, "effects");
  const EffectLibrary library(inputs, {{"effects.json", "layers.json"}, "catalogue.json"}, problems);
  library.CheckAll();
  if (problems.has_errors()) return;
  std::vector<std::string> keys = library.UncataloguedKeys();
  // A catalogue may list what has no effect yet.
  for (const CatalogueEntry& entry : library.Catalogue()) {
    if (library.HasEffect(entry.key)) keys.push_back(entry.key);
  }
  for (const std::string& key : keys) {
    std::optional<Effect> effect = library.FindEffect(key, {});
    Expect(effect && !problems.has_errors(), "what passes its check can be played");
    ArtLoader(inputs, problems).Load(*effect);
    if (problems.has_errors()) return;
    for (const Effect& form : FormsOf(*effect)) Play(form);
  }
}

// The JSON map has the tileset and the template in files of their own.
void ReadTiledCase(const Case& change, Problems& problems) {
  Validate(change.path.ends_with(".tmx") ? change.path : "tiled/yard.tmj", TreeWith(change), problems);
}

void ReadOtherCase(const Case& change, Problems& problems) {
  Validate(change.path, TreeWith(change), problems);
}

}  // namespace

bool Target::Takes(const std::string& path) const {
  return Samples().contains(path) &&
         std::ranges::any_of(globs, [&](const std::string& glob) { return MatchesGlob(glob, path); });
}

const std::vector<Target>& Targets() {
  static const std::vector<Target> kTargets = {
      {"gltf", {"models/*.gltf", "models/*.glb", "models/*.bin"}, ReadGltfCase},
      {"fbx", {"models/*.fbx"}, ReadImportedCase},
      {"obj", {"models/*.obj", "models/*.mtl"}, ReadImportedCase},
      {"vox", {"models/*.vox"}, ReadVoxCase},
      {"palette", {"palettes/*"}, ReadPaletteCase},
      {"pack", {"pack.dat*", "pack/manifest.toml", "pack/reed/*"}, ReadPackCase},
      {"heightmap", {"terrain/sources/*"}, ReadHeightmapCase},
      {"sheet",
       {"sheets/*.json", "sheets/*.gif", "sheets/*.apng", "sheets/*.webp", "sheets/*.ase*", "sheets/*.js",
        "vfx/*.json"},
       ReadSheetCase},
      {"effect", {"effects/*"}, ReadEffectCase},
      {"tiled", {"tiled/*"}, ReadTiledCase},
      {"other",
       {"ba*.json", "scene.json", "character.json", "town/town.json", "terrain/World.json",
        "sprites/torch/sprite.json", "sprites/dancer/clips.json"},
       ReadOtherCase}};
  return kTargets;
}

Problems Read(const Case& change) {
  Problems problems;
  for (const Target& target : Targets()) {
    if (target.Takes(change.path)) target.read(change, problems);
  }
  for (const Problem& problem : problems.list())
    Expect(!problem.code.empty() && !problem.message.empty() && IsUtf8(problem.message),
           "a problem can be read");
  return problems;
}

}  // namespace kiln::fuzz
