// `kiln bake`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/model/outline.h"
#include "formats/references.h"
#include "jobs/bake/manifest.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/model_inputs.h"

namespace kiln::bake {
namespace {

bool IsManifest(const std::string& path) { return HasEnding(path, ".json"); }

class Command : public TypedCommand<v1::BakeCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    const v1::BakeSettings& settings = job.settings();
    const bool has_manifest = !job.manifest().empty();
    KILN_RETURN_IF_ERROR(
        Require(job.models().empty() == has_manifest, "a bake takes either a manifest or models"));
    KILN_RETURN_IF_ERROR(
        Require(has_manifest || job.only().empty(), "--only picks among the sprites of a bake.json"));
    KILN_RETURN_IF_ERROR(
        Require(job.name().empty() || (!has_manifest && (job.models_size() == 1 || MakesVariants(settings))),
                "--name names one sprite, and this bake makes more"));
    const bool shapes_clips = settings.has_fps() || settings.in_place() || !settings.clips_from().empty();
    KILN_RETURN_IF_ERROR(Require(has_manifest || !shapes_clips || !settings.clips().empty(),
                                 "--fps, --in-place and --clips-from need --clip, such as --clip '*'"));
    KILN_RETURN_IF_ERROR(Require(has_manifest || !HasPixelSettings(settings) || IsPixelArt(settings),
                                 "--palette, --colors, --outline, --bands and --dither need --style pixel"));
    KILN_RETURN_IF_ERROR(
        Require(has_manifest || !settings.has_light_right() || IsPixelArt(settings) || settings.shadow(),
                "--light needs --style pixel or --shadow"));
    KILN_RETURN_IF_ERROR(Require(has_manifest || !settings.has_margin() || settings.has_canvas_w(),
                                 "--margin needs --canvas"));
    for (const auto& [option, complaint] : FindConflicts(settings))
      return absl::InvalidArgumentError((option->flag().empty() ? option->about().key() : option->flag()) +
                                        ' ' + complaint);
    return absl::OkStatus();
  }

  static void MakeDraft(Job& job) {
    constexpr int kDraftSprites = 4;
    constexpr int kDraftClips = 2;
    job.set_most_sprites(kDraftSprites);
    v1::BakeSettings& settings = *job.mutable_settings();
    settings.set_atlas(false);
    settings.set_aseprite(false);
    // The last clips are those that were just picked. A clip's own settings need it to be baked.
    if (settings.per_clip().empty())
      settings.mutable_clips()->DeleteSubrange(0, std::max(settings.clips_size() - kDraftClips, 0));
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(Interpret(nullptr));
    ForEachInput(job(), [&](const std::string& path) { inputs.Add(path); });
    std::set<std::string> models(job().models().begin(), job().models().end());
    v1::BakeSettings settings = job().settings();
    ForEachModel(settings, [&](const std::string& path) { models.insert(path); });
    NameSprites();
    if (!job().manifest().empty()) KILN_RETURN_IF_ERROR(ListManifest(inputs, models));
    for (const std::string& model : models) AddModelNeeds(model, inputs);
    return absl::OkStatus();
  }

  std::string Title() const override {
    std::vector<std::string> names = NamedInputs();
    for (std::string& name : names) name = std::string(FileNameOf(name));
    return JoinNames(names, 2);
  }

  // A process takes about as long to start as ten props take to bake.
  int UsefulProcesses() const override { return 1 + (effort_ - 1) / 10; }

 private:
  absl::Status Interpret(const NameFilter& /*is_folder*/) override {
    const auto& files = typed().inputs();
    if (std::ranges::none_of(files, IsManifest)) {
      *job().mutable_models() = files;
      return absl::OkStatus();
    }
    job().set_manifest(files[0]);
    return Require(files.size() == 1, "a bake.json cannot be given with other files; list them in it");
  }

  void Restate(v1::BakeCommand& command) const override {
    command.mutable_inputs()->Swap(command.mutable_job()->mutable_models());
    if (!job().manifest().empty()) command.add_inputs(job().manifest());
    command.mutable_job()->clear_manifest();
  }

  // Returns how many props take as long to bake as one sprite with these settings.
  static int EffortOf(const v1::BakeSettings& settings) {
    // A layer takes about a fifth as long as its body.
    return (settings.clips().empty() ? 1 : 10) * (1 + settings.skins_size()) * (5 + settings.layers_size()) /
           5;
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    std::vector<ExpectedOutput> outputs;
    outputs.reserve(sprites_.size() + 1);
    for (const std::string& name : sprites_) outputs.push_back({name, ExpectedOutput::kFolder});
    if (!spec.manifest().empty() && spec.only().empty()) outputs.push_back({kContactSheet});
    if (makes_palette_ || SharesJobPalette(spec.settings())) outputs.push_back({kJobPalette});
    return outputs;
  }

  void NameSprites() {
    for (const std::string& model : job().models()) {
      if (!sprites_.empty() && MakesVariants(job().settings())) break;
      sprites_.emplace_back(job().name().empty() ? StemOf(WithForwardSlashes(model)) : job().name());
      effort_ += EffortOf(job().settings());
    }
  }

  // The plan matches patterns in every model, but only those that are baked need their pictures and buffers.
  absl::Status ListManifest(InputList& inputs, std::set<std::string>& baked_models) {
    const Path manifest = job().manifest();
    // A model in an unreadable folder must not be taken for a deleted one, whose sprite would be removed.
    absl::Status in_sight;
    const FindFiles find_files = [&](std::string_view reference) {
      in_sight.Update(inputs.CheckInSight(manifest, reference, HasModelExtension));
      const std::vector<Path> found = inputs.AddMatches(manifest, reference, HasModelExtension);
      std::vector<std::string> files(found.begin(), found.end());
      if (files.empty() && !HasWildcards(reference)) files.emplace_back(reference);
      return files;
    };
    Problems left_for_the_job;
    for (SpriteRequest& request : ReadManifest(inputs.ContentOf(manifest).value_or(""), manifest,
                                               job().settings(), find_files, left_for_the_job)) {
      // The job's palette is made for all that share it, so that --only does not change it.
      const bool is_selected = IsSelected(request.name, job());
      if (!is_selected && !SharesJobPalette(request.settings)) continue;
      if (is_selected) sprites_.push_back(request.name);
      makes_palette_ = makes_palette_ || SharesJobPalette(request.settings);
      baked_models.insert(request.models.begin(), request.models.end());
      ForEachModel(request.settings, [&](const std::string& path) { baked_models.insert(path); });
      effort_ += EffortOf(request.settings);
    }
    return job().only().empty() ? in_sight : absl::OkStatus();
  }

  // The names of the sprites that the job will bake.
  std::vector<std::string> sprites_;
  bool makes_palette_ = false;
  int effort_ = 0;
};

// If the file is a bake.json, adds its models and their files.
void AddCompanions(const std::string& file, InputList& inputs) {
  const std::string text = inputs.ContentOf(file).value_or("");
  if (!IsBakeManifest(ParsedCandidate(file, text))) return;
  const FindFiles add_models = [&](std::string_view reference) {
    for (const Path& model : inputs.AddMatches(file, reference, HasModelExtension))
      AddModelNeeds(model, inputs);
    return std::vector<std::string>();
  };
  Problems left_for_the_job;
  ReadManifest(text, file, {}, add_models, left_for_the_job);
}

}  // namespace

JobKind Kind() {
  return KindOf<Command>("bake", "Bake 3D models into lit 2.5D sprites",
                         "kiln bake props/*.glb -o sprites --frames 8 --fit 2", AddCompanions);
}

}  // namespace kiln::bake
