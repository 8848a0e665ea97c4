// `kiln check` for sprites, clips.json, layers.json and bake.json.
#include <fmt/core.h>

#include <set>
#include <tuple>

#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/model/outline.h"
#include "formats/model/reader.h"
#include "formats/palette/palette_file.h"
#include "formats/references.h"
#include "formats/sprite/clip_index.h"
#include "formats/sprite/description.h"
#include "formats/sprite/reader.h"
#include "formats/sprite/rules.h"
#include "formats/sprite/writer.h"
#include "jobs/bake/manifest.h"
#include "jobs/bake/steps.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/planned_outputs.h"

namespace kiln::bake {
namespace {

using Files = std::vector<std::string>;

void AddSpriteFiles(std::string_view folder, Files& files) {
  for (const std::string& name : SpriteFileNames()) files.push_back(JoinPath(folder, name));
}

// A sprite that has lost its sprite.json is recognised by its height_back.png.
Files ClaimSprite(const Candidate& candidate, const InputTree& /*inputs*/) {
  Files files;
  if (IsSpriteDescription(candidate) || FileNameOf(candidate.path) == "height_back.png")
    AddSpriteFiles(FolderOf(candidate.path), files);
  return files;
}

absl::Status ValidateSprite(const std::string& path, const InputTree& inputs, Context& context) {
  const std::string folder(FolderOf(path));
  const std::optional<SetMember> read = ReadSprite(inputs, folder, context.problems());
  // A body may have left all its nodes to layers.
  if (read && !read->sprite.Coverage() &&
      read->sprite.texels.cells.size() > static_cast<size_t>(read->sprite.frames)) {
    context.problems().Error("nothing-visible", {JoinPath(folder, "albedo.png")},
                             "it covers no texel; bake the sprite again");
  }
  return absl::OkStatus();
}

Files StepFolders(const JsonDocument& index, const std::string& path) {
  Files folders;
  for (const IndexedClip& clip : ReadClipIndex(index.root())) {
    for (const std::string& folder : clip.folders) folders.push_back(JoinPath(FolderOf(path), folder));
  }
  return folders;
}

Files ClaimClips(const Candidate& candidate, const InputTree& inputs) {
  if (!IsClipIndex(candidate)) return {};
  Problems left_for_the_task;
  Files files = {candidate.path};
  if (const auto index = ReadJson(candidate.path, inputs, left_for_the_task)) {
    for (const std::string& folder : StepFolders(*index, candidate.path)) AddSpriteFiles(folder, files);
  }
  return files;
}

absl::Status ValidateClips(const std::string& path, const InputTree& inputs, Context& context) {
  Problems& problems = context.problems();
  const auto index = ReadJson(path, inputs, problems);
  const Files folders = index ? StepFolders(*index, path) : Files();
  std::optional<SetMember> first;
  for (size_t i = 0; i < folders.size(); ++i) {
    KILN_RETURN_IF_ERROR(context.Advance(Fraction(i, folders.size())));
    const std::optional<SetMember> step = ReadSprite(inputs, folders[i], problems);
    if (!step) continue;
    if (!first) CompareIndex(index->root(), (first = step)->sprite);
    for (const std::string& key : UnsharedKeys(first->sprite, step->sprite)) {
      problems.Error("bad-clips", {JoinPath(folders[i], "sprite.json"), '/' + key},
                     "it must be the same as the first step's; bake the clips together");
    }
  }
  return absl::OkStatus();
}

Files ListLayerNeeds(const std::string& path, const InputTree& inputs) {
  Files files;
  for (const std::string& file : inputs.FilesBelow(std::string(FolderOf(path)))) {
    if (FileNameOf(file) == "clips.json" || FileNameOf(file) == "sprite.json") files.push_back(file);
  }
  return files;
}

// What a layer must share with its body.
struct PieceShape {
  SpriteFacts facts;
  // The name of each clip, and its number of steps.
  std::vector<std::pair<std::string, size_t>> clips;
};

// Reports only a missing piece, since the files of each are also checked as sprites.
std::optional<PieceShape> ShapeOf(const std::string& folder, const InputTree& inputs, Problems& problems) {
  Problems left_for_the_sprite;
  const std::vector<IndexedClip> clips = ClipsIn(inputs, folder, left_for_the_sprite);
  if (clips.empty() || clips.front().folders.empty()) return std::nullopt;
  const auto first = ReadJson(JoinPath(clips.front().folders.front(), "sprite.json"), inputs, problems);
  if (!first) return std::nullopt;
  PieceShape shape{ReadSpriteJson(first->ReportingTo(left_for_the_sprite)->root()).facts};
  for (const IndexedClip& clip : clips) shape.clips.emplace_back(clip.name, clip.folders.size());
  return shape;
}

absl::Status ValidateLayers(const std::string& path, const InputTree& inputs, Context& context) {
  Problems& problems = context.problems();
  const auto document = ReadJson(path, inputs, problems);
  if (!document) return absl::OkStatus();
  LayerIndex index = ReadLayerIndex(document->root());
  const std::string home(FolderOf(path));
  const std::optional<PieceShape> body = ShapeOf(home, inputs, problems);
  if (!body) return absl::OkStatus();
  if (body->facts.height_range != index.body_height_range && !problems.has_errors())
    return context.Refuse("bad-layer", {path, "/body_height_range"},
                          "the body is from a later bake than its layers; bake them again");
  Attire everything;
  std::ranges::transform(index.layers, std::back_inserter(everything.layers), &LayerIndex::Layer::name);
  index.skins.emplace_back();
  for (const std::string& skin : index.skins) {
    everything.skin = skin;
    for (const std::string& folder : everything.Folders()) {
      const std::optional<PieceShape> shape = ShapeOf(JoinPath(home, folder), inputs, problems);
      if (shape && (shape->clips != body->clips || !CanDress(body->facts, shape->facts)))
        problems.Error("bad-layer", {path, "/layers"},
                       folder + " has other clips, facings, style or view than the body; bake them together");
    }
  }
  return absl::OkStatus();
}

Files ListManifestNeeds(const std::string& path, const InputTree& inputs) {
  Problems ignored;
  std::set<std::string> models;
  const FindFiles find_files = [&](std::string_view reference) {
    Files found = inputs.Match(path, reference);
    models.insert(found.begin(), found.end());
    return found;
  };
  ReadManifest(Peek(path, inputs), path, {}, find_files, ignored);
  Files files = PlannedOutputs::FilesFor(path, inputs);
  for (const std::string& model : models) AddFilesOfModel(model, inputs, files);
  return files;
}

// Reads each of `models` once for each set of material settings that a sprite asks for, and the palettes.
absl::Status TryToReadModels(std::vector<SpriteRequest>& requests, const std::set<std::string>& models,
                             const InputTree& inputs, Context& context) {
  std::set<std::tuple<std::string, bool, std::string>> readings;
  std::set<std::string> palettes;
  for (SpriteRequest& request : requests) {
    const auto add = [&](const std::string& model) {
      if (models.contains(model))
        readings.emplace(model, request.settings.skip_missing(), request.settings.variant());
    };
    for (const std::string& model : request.models) add(model);
    ForEachModel(request.settings, add);
    if (models.contains(request.settings.palette())) palettes.insert(request.settings.palette());
  }
  for (const std::string& palette : palettes) ReadPalette(inputs, palette, context.problems());
  PictureCache pictures;
  double done = 0;
  for (const auto& [model, skip_missing, variant] : readings) {
    KILN_RETURN_IF_ERROR(context.Advance(done++ / static_cast<double>(readings.size())));
    Problems problems;
    ReadModel(inputs, model, {.skip_missing = skip_missing, .variant = variant}, pictures, problems);
    context.problems().Append(problems);
  }
  return absl::OkStatus();
}

absl::Status ValidateManifest(const std::string& path, const InputTree& inputs, Context& context) {
  const std::optional<std::string> text = inputs.Read(path, context.problems());
  if (!text) return absl::OkStatus();
  const PlannedOutputs planned(path, inputs);
  std::set<std::string> models;
  const FindFiles find_files = [&](std::string_view reference) {
    Files found = inputs.Match(path, reference);
    std::erase_if(found, [&](const std::string& file) {
      return !inputs.Contains(file) || (HasWildcards(reference) && !HasModelExtension(file));
    });
    models.insert(found.begin(), found.end());
    return found.empty() && planned.WillWrite(reference) ? Files{fmt::format("{}.glb", reference)} : found;
  };
  std::vector<SpriteRequest> requests = ReadManifest(*text, path, {}, find_files, context.problems());
  for (const SpriteRequest& request : requests) {
    // A name that was typed has been checked already, at its place in the manifest.
    if (request.name == StemOf(request.models.front()) && models.contains(request.models.front()))
      CheckSpriteName(request.name, request.models.front(), context.problems());
  }
  return TryToReadModels(requests, models, inputs, context);
}

std::vector<Usage> ListBakes(const std::string& path, const InputTree& inputs) {
  Problems ignored;
  const FindFiles find_files = [&](std::string_view reference) { return inputs.Match(path, reference); };
  std::vector<Usage> usages;
  for (SpriteRequest& request : ReadManifest(Peek(path, inputs), path, {}, find_files, ignored)) {
    std::vector<std::string> others;
    ForEachInput(request.settings, [&](const std::string& file) { others.push_back(file); });
    for (const std::string& model : request.models) usages.push_back({request.name, model, 1, others});
  }
  return usages;
}

}  // namespace

std::vector<Validator> Validators() {
  return {{"sprites", ClaimSprite, ValidateSprite},
          {"clips.json", ClaimClips, ValidateClips},
          {"layers.json", ClaimAlone<IsLayerIndex>, ValidateLayers, nullptr, ListLayerNeeds},
          {"bake.json", ClaimAlone<IsBakeManifest>, ValidateManifest, ListBakes, ListManifestNeeds}};
}

}  // namespace kiln::bake
