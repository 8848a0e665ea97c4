// `kiln scene`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/tiled/map_reader.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/sprite_inputs.h"
#include "jobs/scene/sheets.h"
#include "kiln/v1/scene.pb.h"

namespace kiln::scene {
namespace {

// Adds the sprites of a scene, which are references from the added file `from`.
void AddSprites(const Path& from, const std::string& sprites_folder, const SceneFile& file,
                InputList& inputs) {
  for (const FigureName& figure : file.figures) {
    if (figure.sprite.empty()) continue;
    for (const std::string& folder : SpriteFolders(sprites_folder, figure.sprite)) {
      const bool is_sprite = inputs.AddReference(from, folder + "/sprite.json") ||
                             inputs.AddReference(from, folder + "/clips.json");
      if (!is_sprite) continue;
      const std::optional<Path> index =
          figure.wears.empty() ? std::nullopt : inputs.AddReference(from, JoinPath(folder, kLayerIndex));
      AddSpriteFolder(from, folder, inputs,
                      FilesWorn(index ? inputs.ContentOf(*index).value_or("") : "", figure.wears));
    }
  }
}

// Adds all that a scene or a map needs, once it has been added. The folders replace those that it names.
void AddNeeds(const Path& scene, const std::optional<std::string>& sprites_folder,
              const std::optional<std::string>& sheets_folder, InputList& inputs) {
  const Path from = sprites_folder ? Path(*sprites_folder) / scene.filename() : scene;
  inputs.AddFound(from.parent_path(), from);
  const auto add_and_read = [&](const Place& place, std::string_view reference, Problems& /*problems*/) {
    const std::optional<Path> path = inputs.AddReference(place.file, reference);
    std::optional<std::string> bytes = path ? inputs.ContentOf(*path) : std::nullopt;
    return bytes ? std::optional(tiled::LinkedFile{*path, *std::move(bytes)}) : std::nullopt;
  };
  const tiled::MapFiles files{add_and_read, sprites_folder ? std::optional(from.native()) : std::nullopt};
  Problems left_for_the_job;
  const auto file =
      tiled::ReadMapOrScene(inputs.ContentOf(scene).value_or(""), scene, files, left_for_the_job);
  if (!file) return;
  AddSprites(from, sprites_folder ? "" : file->folder, *file, inputs);
  AddSheets(scene, *file, sheets_folder, inputs);
}

class Command : public TypedCommand<v1::SceneCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    KILN_RETURN_IF_ERROR(
        Require(job.subject_case() != Job::SUBJECT_NOT_SET, "a scene job needs a scene or a sprite"));
    KILN_RETURN_IF_ERROR(
        Require(job.style() == Job::STYLE_PIXEL || (job.palette().empty() && !job.has_bands()),
                "--palette and --bands need --style pixel"));
    return SettingsOf(job.recording()).status();
  }

  static void MakeDraft(Job& job) { MakeStill(*job.mutable_recording()); }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(CheckRecordPath(job().recording().name()));
    if (!job().palette().empty()) inputs.Add(job().palette());
    const std::vector<std::string> wears(job().wear().begin(), job().wear().end());
    const Path index = Path(WithForwardSlashes(Subject())) / kLayerIndex;
    if (!inputs.AddFolder(Subject(), FilesWorn(wears.empty() ? "" : Peek(index), wears)))
      return ListScene(inputs);
    for (const Path& file : inputs.ListFolder(Subject()).value_or(std::vector<Path>()))
      AddDeclaredMaps(Subject() / file, inputs);
    return SetSubject(/*is_sprite=*/true);
  }

  std::string Title() const override {
    std::error_code error;
    const Path path = std::filesystem::absolute(WithForwardSlashes(Subject()), error).lexically_normal();
    return Printable((path.has_filename() ? path : path.parent_path()).filename().native());
  }

 private:
  // Returns the scene or the sprite's folder. A sprite.json or clips.json stands for its folder.
  std::string Subject() const {
    const Path path = WithForwardSlashes(typed().subject());
    if (path.filename() != "sprite.json" && path.filename() != "clips.json") return typed().subject();
    return path.has_parent_path() ? path.parent_path() : ".";
  }

  absl::Status ListScene(InputList& inputs) {
    const auto sprites = job().has_sprites_folder() ? std::optional(job().sprites_folder()) : std::nullopt;
    const auto sheets = job().has_sheets_folder() ? std::optional(job().sheets_folder()) : std::nullopt;
    for (const auto& [flag, folder] : {std::pair("--sprites ", sprites), {"--sheets ", sheets}}) {
      KILN_RETURN_IF_ERROR(Require(!folder || IsFolder(WithForwardSlashes(*folder)),
                                   flag + folder.value_or("") + " is not a folder"));
    }
    KILN_RETURN_IF_ERROR(SetSubject(/*is_sprite=*/false));
    inputs.Add(Subject());
    AddNeeds(WithForwardSlashes(Subject()), sprites, sheets, inputs);
    return absl::OkStatus();
  }

  absl::Status SetSubject(bool is_sprite) {
    if (is_sprite) {
      job().set_sprite(Subject());
      return Require(!job().has_sprites_folder() && !job().has_sheets_folder(),
                     "--sprites and --sheets are for a scene.json, and this is a folder");
    }
    job().set_scene(Subject());
    return Require(job().wear().empty(),
                   R"(--wear is for a sprite's folder; in a scene.json, give "wear" to its entry)");
  }

  static void NameRecording(const std::string& subject, Job& spec) {
    if (spec.recording().name().empty())
      spec.mutable_recording()->set_name((spec.has_sprite() ? subject : std::string(StemOf(subject))) +
                                         ".mp4");
  }

  absl::Status Interpret(const NameFilter& is_folder) override {
    KILN_RETURN_IF_ERROR(SetSubject(is_folder(Subject())));
    NameRecording(Subject() == "." ? "sprite" : std::string(FileNameOf(Subject())), job());
    return absl::OkStatus();
  }

  void Restate(v1::SceneCommand& command) const override {
    command.set_subject(job().has_scene() ? job().scene() : job().sprite().empty() ? "." : job().sprite());
    command.mutable_job()->clear_subject();
  }

  void Complete(const InputList& /*inputs*/, Job& spec) const override { NameRecording(Title(), spec); }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    return {OutputOf(spec.recording())};
  }
};

void AddCompanions(const std::string& file, InputList& inputs) {
  const ParsedCandidate candidate(file, inputs.ContentOf(file).value_or(""));
  if (IsScene(candidate) || tiled::IsMap(candidate)) AddNeeds(file, std::nullopt, std::nullopt, inputs);
}

}  // namespace

JobKind Kind() {
  return KindOf<Command>("scene", "Light baked sprites as a game would, and record them",
                         "kiln scene village.json --time 22 --record night.mp4", AddCompanions);
}

}  // namespace kiln::scene
