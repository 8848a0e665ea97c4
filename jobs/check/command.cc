// `kiln check`: its spec, and the files that it will read. No others are sent.
#include "jobs/kit/command.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/aseprite/file_name.h"
#include "formats/document/json_formats.h"
#include "formats/document/json_values.h"
#include "formats/extensions.h"
#include "formats/model/outline.h"
#include "formats/references.h"
#include "formats/sheet/folder.h"
#include "formats/tiled/files.h"
#include "jobs/batch.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/kit/pack_inputs.h"
#include "jobs/kit/sheet_files.h"
#include "jobs/kit/sprite_inputs.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {
namespace {

Path ParentOf(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

bool IsSceneOrMap(const Candidate& candidate) { return IsScene(candidate) || tiled::IsMap(candidate); }

bool NamesFiles(const Candidate& json) {
  return IsBatch(json) || IsBakeManifest(json) || IsSceneOrMap(json) || IsWorld(json) || IsTown(json) ||
         IsCharacterTable(json);
}

// Returns whether a file in a folder is checked in its own right. Damaged JSON is, so the job can report it.
bool IsChecked(const Path& file) {
  if (HasEnding(file.native(), {".png", "manifest.toml.txt"})) return true;
  if (aseprite::HasExtension(file.native())) return !aseprite::IsOtherAseFormat(Peek(file));
  if (!HasEnding(file.native(), ".json") && !tiled::HasMapExtension(file.native())) return false;
  const std::string text = Peek(file);
  const ParsedCandidate json(file, text);
  // A game may have other maps, which are not for Kiln.
  if (tiled::IsMap(json)) return text.find("\"isometric\"") != std::string::npos;
  return !json.root || NamesFiles(json) || IsSpriteDescription(json) || IsClipIndex(json) ||
         IsLayerIndex(json) || HoldsEffects(json) || MayDescribeSheets(json);
}

// Returns the local files and folders that a path or glob in a batch matches, as references from the batch.
std::set<std::string> MatchesOf(const Path& batch, const std::string& text, const InputList& inputs) {
  if (!HasWildcards(text)) return {text};
  const PathGlob glob(text);
  const std::optional<Path> folder = inputs.disk().FindPath(ParentOf(batch), glob.folder);
  std::set<std::string> matches;
  for (Path file : folder ? inputs.ListFolder(*folder).value_or(std::vector<Path>()) : std::vector<Path>()) {
    while (!file.empty() && !glob.Matches(file.native())) file = file.parent_path();
    if (!file.empty()) matches.insert(JoinPath(glob.folder, file.native()));
  }
  return matches;
}

// Sends one file's name, which shows the job that the folder exists, and the JSON of its sprites and sheets.
void MentionFolder(const Path& batch, const std::string& reference, const std::vector<Path>& files,
                   bool holds_sprites, InputList& inputs) {
  const Path folder = ParentOf(batch) / reference;
  const auto is_json = [](const Path& file) { return HasEnding(file.native(), ".json"); };
  const auto plain = std::ranges::find_if_not(files, is_json);
  if (plain != files.end()) inputs.AddName(folder / *plain);
  for (const Path& file : files) {
    // The job would take JSON that was not sent for a damaged file.
    if ((holds_sprites || plain == files.end()) && is_json(file) && IsChecked(folder / file))
      inputs.AddReference(batch, JoinPath(reference, file.native()));
  }
}

class Command : public TypedCommand<v1::CheckCommand> {
 public:
  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : job().paths()) Add(path, inputs);
    return absl::OkStatus();
  }

 private:
  void Complete(const InputList& inputs, Job& spec) const override {
    for (int i = 0; job().stack() && i < job().paths_size(); ++i) spec.add_labels(Printable(job().paths(i)));
    for (const auto& [manifest, file] : sources_) {
      Job::Source& source = *spec.add_sources();
      source.set_manifest(inputs.TreePathOf(manifest));
      source.set_file(inputs.TreePathOf(file));
    }
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    if (spec.outline().empty()) return {};
    return {{spec.outline()}};
  }

  // Adds a file or a folder that the user named.
  void Add(const std::string& path, InputList& inputs) {
    const bool is_folder = inputs.ListFolder(path).has_value();
    if (is_folder) AddCompanionsOf(path, inputs);
    for (const Path& file : art::AddArt(path, inputs, IsChecked)) {
      Follow(file, inputs);
      if (!is_folder && HasDocumentExtension(file.native()))
        AddNeighbours(ParsedCandidate(file, Peek(file)), inputs);
    }
  }

  // Adds the files that an added file names, and so on from those.
  void Follow(const Path& file, InputList& inputs) {
    if (!(HasDocumentExtension(file.native()) || HasEnding(file.native(), ".px.js")) ||
        !followed_.insert(std::filesystem::absolute(file).lexically_normal()).second)
      return;
    AddCompanionsOf(file, inputs);
    const ParsedCandidate json(file, inputs.ContentOf(file).value_or(""));
    if (!json.root) return;
    if (IsBatch(json)) FollowBatch(json, /*only_bakes=*/false, inputs);
    const JsonNode source = (*json.root)["source"];
    if (!IsWorld(json) || AsciiLower(source["kind"].Text("file")) != "file") return;
    if (const std::optional<Path> found = inputs.AddReferenceOrPath(file, ReadPath(source["path"])))
      sources_[file] = *found;
  }

  // Adds what a batch's jobs read. With `only_bakes`, it adds only what shows which sprites they provide.
  void FollowBatch(const Candidate& batch, bool only_bakes, InputList& inputs) {
    for (const BatchJob& job : ReadBatch(*batch.root, AllKinds())) {
      if (only_bakes && job.kind != "bake" && job.kind != "scene") continue;
      for (const BatchJob::Input& path :
           only_bakes&& job.kind == "scene" ? job.option_inputs : PathsReadBy(job)) {
        for (const std::string& match : MatchesOf(batch.path, path.text, inputs)) {
          const std::optional<Path> location = inputs.disk().FindPath(ParentOf(batch.path), match);
          if (!location) continue;
          if (const std::optional<std::vector<Path>> files = inputs.ListFolder(*location)) {
            MentionFolder(batch.path, match, *files, /*holds_sprites=*/job.kind == "scene", inputs);
          } else if (!HasModelExtension(match) && !HasDocumentExtension(match)) {
            inputs.AddName(ParentOf(batch.path) / match);
          } else if (const std::optional<Path> file = inputs.AddReference(batch.path, match)) {
            HasModelExtension(match) ? AddModelNeeds(*file, inputs) : Follow(*file, inputs);
          }
        }
      }
    }
  }

  // Adds the files beside one that the user named. A sprite or a sheet is checked with its whole folder, and
  // what a manifest needs may be made by a bake.json or a batch beside it.
  void AddNeighbours(const Candidate& named, InputList& inputs) {
    if (IsSpriteDescription(named) || IsClipIndex(named) || IsLayerIndex(named))
      return AddSpriteFolder(named.path, ".", inputs);
    const bool is_sheet =
        FileNameOf(named.path) == kSheetIndex || (named.root && LooksLikeSheet(*named.root));
    if (!is_sheet && !NamesFiles(named)) return;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(ParentOf(named.path), error)) {
      const Path file = Path(named.path).parent_path() / entry.path().filename();
      if (!HasEnding(file.native(), ".json") || file.filename().native().starts_with('.') ||
          !entry.is_regular_file(error))
        continue;
      const ParsedCandidate json(file, Peek(file));
      if (is_sheet && (!json.root || MayDescribeSheets(json))) {
        inputs.AddFound(ParentOf(file), file);
        inputs.AddFound(ParentOf(file), Path(file).replace_extension(".png"));
      } else if (!is_sheet && json.root && IsBatch(json)) {
        inputs.AddFound(ParentOf(file), file);
        if (IsSceneOrMap(named)) FollowBatch(json, /*only_bakes=*/true, inputs);
      } else if (IsSceneOrMap(named) && IsBakeManifest(json)) {
        inputs.AddFound(ParentOf(file), file);
        Follow(file, inputs);
      }
    }
  }

  std::set<Path> followed_;
  // The heightmap of each World.json that names it by a path that a job cannot follow.
  std::map<Path, Path> sources_;
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("check", "Validate models, art packs, pictures, sprites, scenes and the rest",
                         "kiln check sprites bake.json");
}

}  // namespace kiln::check
