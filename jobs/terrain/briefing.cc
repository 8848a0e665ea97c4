// Reads all that a world is built from: its manifest, its heightmap and its masks.
#include <fmt/core.h>

#include "formats/heightmap/reader.h"
#include "formats/picture/picture.h"
#include "jobs/planned_outputs.h"
#include "jobs/terrain/steps.h"
#include "jobs/terrain/tiles.h"

namespace kiln::terrain {
namespace {

// The source is searched for heights out of range on a grid of at most this side.
constexpr int kSurveySide = 2049;

struct FoundSidecar {
  std::string path;
  std::string Sidecars::*content;
};

std::vector<FoundSidecar> FindSidecars(const std::string& source_file, const InputTree& inputs) {
  std::vector<FoundSidecar> found;
  if (source_file.empty()) return found;
  for (const auto& [reference, content] : SidecarNamesOf(source_file)) {
    if (const auto file = inputs.Resolve(source_file, reference)) found.push_back({file->path, content});
  }
  return found;
}

// Returns the world's heightmap's path, or "" if it is missing. A non-empty `given` overrides the manifest.
std::string FindSource(const std::string& manifest, const std::string& given, const World& world,
                       const InputTree& inputs) {
  return given.empty() ? inputs.Resolve(manifest, world.source.path).value_or(InputTree::Resolved()).path
                       : given;
}

// Reads that heightmap, with the sidecar files beside it. Returns nothing after reporting an error.
std::optional<Heightmap> ReadSource(const std::string& manifest, const std::string& given, const World& world,
                                    const InputTree& inputs, Problems& problems) {
  const std::optional<std::string> bytes =
      given.empty() ? inputs.ReadReference({manifest, "/source/path"}, world.source.path, problems)
                    : inputs.Read(given, problems);
  if (!bytes) return std::nullopt;
  const std::string file = FindSource(manifest, given, world, inputs);
  Sidecars sidecars;
  for (const auto& [path, content] : FindSidecars(file, inputs)) {
    if (!(sidecars.*content).empty()) continue;
    std::optional<std::string> text = inputs.Read(path, problems);
    if (!text) return std::nullopt;
    sidecars.*content = *std::move(text);
  }
  return ReadHeightmap(*bytes, file, world.source.raw_width, problems, sidecars,
                       world.gives_quad ? GroundSize::kOptional : GroundSize::kRequired);
}

// A mask's value is its brightness, and where it is clear, black.
std::map<std::string, Field> ReadMasks(const std::string& manifest, std::span<const MaskFile> files,
                                       const InputTree& inputs, Problems& problems) {
  std::map<std::string, Field> masks;
  for (const auto& [path, pointer] : files) {
    if (masks.contains(path)) continue;
    const std::optional<std::string> bytes = inputs.ReadReference({manifest, pointer}, path, problems);
    if (!bytes) continue;
    const absl::StatusOr<Grid<glm::vec4>> picture = DecodeDeepPicture(*bytes, path);
    if (!picture.ok()) {
      problems.Error(CodeOfPictureError(picture.status()), {manifest, pointer},
                     fmt::format("{} {}", path, MessageOf(picture.status())));
      continue;
    }
    masks[path] = Transformed(
        *picture, [](const glm::vec4& texel) { return (texel.r + texel.g + texel.b) / 3 * texel.a; });
  }
  return masks;
}

void WarnIfClipped(const Field& heights, double floor_m, const std::string& manifest, const World& world,
                   Problems& problems) {
  const Elevations& range = world.elevations;
  const double slack = range.span() / 65535;
  const int64_t lost = std::ranges::count_if(
      heights.cells, [&](float height) { return height < floor_m - slack || height > range.max + slack; });
  if (lost == 0) return;
  const auto [lowest, highest] = Extremes(heights);
  const double vertices = 1.0 * world.site.side * world.site.side;
  problems.Warning(
      "heights-clipped", {manifest, "/elevation_m"},
      fmt::format(
          "the source runs from {:.6g} to {:.6g} m, so {}{:.0f} of its {:.0f} vertices were clipped to the "
          "world's {} to {} m; widen this range{}",
          lowest, highest, heights.width < world.site.side ? "about " : "",
          lost * vertices / heights.cells.size(), vertices, range.min, range.max,
          world.source.kind == Source::Kind::kFile ? "" : ", or move sea_level_m into it"));
}

void WarnIfDrowned(const Field& heights, const std::string& manifest, const World& world,
                   Problems& problems) {
  const bool sea_matters = world.erosion.enabled || world.SpawnPadM() > 0;
  if (!sea_matters || !world.direction.features.empty() || Extremes(heights).second >= world.site.sea_level_m)
    return;
  problems.Warning(
      "under-the-sea", {manifest, "/sea_level_m"},
      fmt::format("all of the source lies below the sea ({} m), where no rain falls and the spawn pad "
                  "rises to the surface; if it is land, lower this",
                  world.site.sea_level_m));
}

// Brings the source within the world's range, and reports what that loses.
void ClipSource(const std::string& manifest, Brief& brief, Problems& problems) {
  const World& world = brief.world;
  const bool is_file = world.source.kind == Source::Kind::kFile;
  // In a world with no room below the sea, a generated sea bed is simply flat.
  const double floor_m =
      is_file || world.site.sea_level_m < world.elevations.min ? world.elevations.min : -INFINITY;
  const Field heights =
      brief.landform(Window::Whole(std::min(world.site.side, is_file ? kSurveySide : kSurveySide / 8)));
  WarnIfClipped(heights, floor_m, manifest, world, problems);
  if (is_file) WarnIfDrowned(heights, manifest, world, problems);
  brief.landform = [whole = std::move(brief.landform), floor_m,
                    ceiling_m = world.elevations.max](const Window& window) {
    Field clipped = whole(window);
    Clamp(floor_m, ceiling_m, clipped);
    return clipped;
  };
}

}  // namespace

std::optional<World> ReadWorld(const Job& job, const InputTree& inputs, Problems& problems) {
  const std::optional<std::string> bytes = inputs.Read(job.manifest(), problems);
  std::optional<World> world =
      bytes ? ReadManifest(*bytes, job.manifest(), !job.source_file().empty(), problems) : std::nullopt;
  if (!world) return std::nullopt;
  if (job.has_seed()) world->site.seed = job.seed();
  if (job.has_vertices()) world->site = world->site.WithSide(job.vertices());
  if (job.has_source_elevation()) {
    world->source.elevations = {job.source_elevation().min_m(), job.source_elevation().max_m()};
    if (world->source.kind != Source::Kind::kFile) {
      problems.Warning(
          "unused-elevation", {job.manifest(), "/source"},
          "--source-elevation was ignored, since the source is not a file; give --source-file too");
    }
  }
  FitToEngine(job.engine(), job.manifest(), std::max(job.tiles(), 1), world->site, problems);
  CheckSize(*world, job, problems);
  return problems.has_errors() ? std::nullopt : world;
}

std::vector<std::string> FilesOfWorld(const std::string& manifest, const std::string& given,
                                      const World& world, const InputTree& inputs) {
  std::vector<std::string> files;
  if (const std::string source = FindSource(manifest, given, world, inputs); !source.empty()) {
    files.push_back(source);
    for (const FoundSidecar& sidecar : FindSidecars(source, inputs)) files.push_back(sidecar.path);
  }
  for (const MaskFile& mask : world.direction.Masks()) {
    if (const auto found = inputs.Resolve(manifest, mask.path)) files.push_back(found->path);
  }
  return files;
}

std::optional<Brief> ReadBrief(const Job& job, World world, const InputTree& inputs, Problems& problems) {
  Brief brief{.masks = ReadMasks(job.manifest(), world.direction.Masks(), inputs, problems)};
  brief.world = std::move(world);
  const Source& source = brief.world.source;
  if (source.kind != Source::Kind::kFile) {
    brief.landform = (source.kind == Source::Kind::kNoise ? NoiseContinent : PlateContinent)(
        source.landform, brief.world.site);
  } else if (auto heightmap = ReadSource(job.manifest(), job.source_file(), brief.world, inputs, problems)) {
    ImportHeights(*std::move(heightmap), FindSource(job.manifest(), job.source_file(), brief.world, inputs),
                  brief, problems);
  }
  if (problems.has_errors()) return std::nullopt;
  ClipSource(job.manifest(), brief, problems);
  return brief;
}

absl::Status ValidateWorld(const std::string& path, const std::string& source, const InputTree& inputs,
                           Context& context) {
  Problems& problems = context.problems();
  const std::optional<std::string> text = inputs.Read(path, problems);
  const std::optional<World> world = text ? ReadManifest(*text, path, false, problems) : std::nullopt;
  if (!world) return absl::OkStatus();
  const PlannedOutputs planned(path, inputs);
  std::vector<MaskFile> masks = world->direction.Masks();
  std::erase_if(masks, [&](const MaskFile& mask) { return planned.WillWrite(mask.path); });
  ReadMasks(path, masks, inputs, problems);
  if (world->source.kind != Source::Kind::kFile) return absl::OkStatus();
  const bool is_missing = FindSource(path, source, *world, inputs).empty();
  if (is_missing && planned.WillWrite(world->source.path)) return absl::OkStatus();
  ReadSource(path, source, *world, inputs, problems);
  return absl::OkStatus();
}

}  // namespace kiln::terrain
