// `kiln scene`: its flags, its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/limits.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/recording/flags.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/spec_checks.h"
#include "jobs/kit/sprite_inputs.h"
#include "jobs/scene/sheets.h"
#include "kiln/v1/scene.pb.h"

namespace kiln::scene {
namespace {

using Job = v1::SceneJob;

const std::map<std::string, Job::Show> kChannels = {{"lit", Job::SHOW_LIT},
                                                    {"albedo", Job::SHOW_ALBEDO},
                                                    {"normal", Job::SHOW_NORMAL},
                                                    {"height", Job::SHOW_HEIGHT},
                                                    {"depth", Job::SHOW_DEPTH}};

// Adds the sprites of a scene that has been added. With `sprites_folder`, they are looked for there.
void AddSprites(const Path& scene, const SceneFile& file, const std::optional<std::string>& sprites_folder,
                InputList& inputs) {
  const Path from = sprites_folder ? Path(*sprites_folder) / scene.filename() : scene;
  inputs.AddFound(from.parent_path(), from);
  for (const FigureName& figure : file.figures) {
    if (figure.sprite.empty()) continue;
    for (const std::string& folder : SpriteFolders(sprites_folder ? "" : file.folder, figure.sprite)) {
      const bool is_sprite = inputs.AddReference(from, folder + "/sprite.json") ||
                             inputs.AddReference(from, folder + "/clips.json");
      if (is_sprite) AddSpriteFolder(from, folder, inputs);
    }
  }
}

class SceneCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    std::vector<Flag> flags = {
        {"SCENE", "", "A scene.json, or a sprite's folder to stand under a circling light", &subject_},
        {"--sprites", "DIR", "Where the scene's sprites are (default: its \"folder\", or beside it)",
         &sprites_folder_},
        {"--sheets", "DIR", "Where its flipbook sheets are (default: its \"sheet_folder\", or beside it)",
         &sheets_folder_},
        {"--hold-frame", "N", "Hold every sheet on this frame, from 0", &hold_frame_},
        {"--show", "CHANNEL", "Draw only albedo, normal, height or depth", &show_},
        {"--hide-crowns", "", "Draw the bare twin of every sprite that has one", &hide_crowns_},
    };
    recording_.AddTo(flags, "What to write (default: SCENE's name and .mp4)");
    return flags;
  }

  std::vector<Detour> Detours() const override { return recording_.DetourFrom(""); }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(recording_.Check());
    KILN_RETURN_IF_ERROR(Require(kChannels.contains(AsciiLower(show_)),
                                 "--show must be albedo, normal, height or depth, not " + show_));
    const Path subject = WithForwardSlashes(subject_);
    if (subject.filename() == "sprite.json" || subject.filename() == "clips.json") {
      subject_ = subject.has_parent_path() ? subject.parent_path() : ".";
    }
    is_sprite_ = inputs.AddFolder(subject_, IsSpriteFile);
    if (is_sprite_)
      return Require(!sprites_folder_ && !sheets_folder_,
                     "--sprites and --sheets are for a scene.json, and this is a folder");
    for (const auto& [flag, folder] :
         {std::pair("--sprites ", sprites_folder_), {"--sheets ", sheets_folder_}}) {
      std::error_code error;
      KILN_RETURN_IF_ERROR(
          Require(!folder || std::filesystem::is_directory(WithForwardSlashes(*folder), error),
                  flag + folder.value_or("") + " is not a folder"));
    }
    inputs.Add(subject_);
    Problems left_for_the_job;
    if (const auto file = ReadSceneFile(inputs.ContentOf(subject).value_or(""), subject, left_for_the_job)) {
      AddSprites(subject, *file, sprites_folder_, inputs);
      AddSheets(subject, *file, sheets_folder_, inputs);
    }
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    is_sprite_ ? job->set_sprite(inputs.TreePathOf(subject_)) : job->set_scene(inputs.TreePathOf(subject_));
    if (sprites_folder_) job->set_sprites_folder(inputs.TreePathOf(*sprites_folder_));
    if (sheets_folder_) job->set_sheets_folder(inputs.TreePathOf(*sheets_folder_));
    if (hold_frame_) job->set_hold_frame(*hold_frame_);
    recording_.Fill((is_sprite_ ? Title() : std::string(StemOf(Title()))) + ".mp4",
                    *job->mutable_recording());
    job->set_show(kChannels.at(AsciiLower(show_)));
    job->set_hide_crowns(hide_crowns_);
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& spec) const override {
    return {OutputOf(static_cast<const Job&>(spec).recording())};
  }

  std::string Title() const override {
    std::error_code error;
    const Path path = std::filesystem::absolute(WithForwardSlashes(subject_), error).lexically_normal();
    return Printable((path.has_filename() ? path : path.parent_path()).filename().native());
  }

 private:
  std::string subject_;
  std::optional<std::string> sprites_folder_, sheets_folder_;
  std::optional<int> hold_frame_;
  std::string show_ = "lit";
  bool hide_crowns_ = false;
  RecordingFlags recording_;
  bool is_sprite_ = false;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(
      Require(job.has_sprite() || !job.scene().empty(), "a scene job needs a scene or a sprite"));
  KILN_RETURN_IF_ERROR(
      RequireTreePaths({job.scene(), job.sprite(), job.sprites_folder(), job.sheets_folder()}));
  KILN_RETURN_IF_ERROR(RequireRange("--hold-frame", job.hold_frame(), 0, limits::kSheetFrames - 1));
  KILN_RETURN_IF_ERROR(Require(Job::Show_IsValid(job.show()), "the channel is not one that this Kiln knows"));
  return SettingsOf(job.recording()).status();
}

void AddCompanions(const std::string& file, InputList& inputs) {
  const std::string text = inputs.ContentOf(file).value_or("");
  Problems left_for_the_job;
  const auto scene =
      IsScene(ParsedCandidate(file, text)) ? ReadSceneFile(text, file, left_for_the_job) : std::nullopt;
  if (!scene) return;
  AddSprites(file, *scene, std::nullopt, inputs);
  AddSheets(file, *scene, std::nullopt, inputs);
}

}  // namespace

JobKind Kind() {
  return {.name = "scene",
          .summary = "Light baked sprites as a game would, and record them",
          .example = "kiln scene village.json --time 22 --record night.mp4",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<SceneCommand>(); },
          .default_folder = ".",
          .add_companions = AddCompanions};
}

}  // namespace kiln::scene
