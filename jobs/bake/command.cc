// `kiln bake`: its flags, its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "formats/model/outline.h"
#include "formats/references.h"
#include "jobs/bake/companions.h"
#include "jobs/bake/manifest.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/kit/spec_checks.h"

namespace kiln::bake {
namespace {

bool IsManifest(const std::string& path) { return HasEnding(path, ".json"); }

class BakeCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {
        {"MODEL", "", "glTF, OBJ or FBX files, each of which becomes a sprite; or one bake.json", &models_},
        {"--frames", "1|4|8", "Facings, clockwise from north. One faces south (default 1)", &frames_},
        {"--fit", "U", "Make the longest side U tiles long, and stand the model on the origin", &fit_},
        {"--scale", "F", "Scale the model about its origin", &scale_},
        {"--hide", "NODE", "Leave out this node and all below it. Takes * and ?, and may be repeated",
         &hide_},
        {"--variant", "NAME", "Wear this material variant of a glTF model", &variant_},
        {"--skip-missing", "", "Bake without the pictures and material libraries that cannot be read",
         &skip_missing_},
        {"--supersample", "N", "Subsamples along each side of a texel, 1 to 16 (default 4)", &supersample_},
        {"--projection", "oblique|dimetric", "dimetric has 2:1 tiles (default oblique)", &projection_},
        {"--tile", "PX", "A tile's width (default 32)", &tile_},
        {"--back-mode", "opposite|peel", "peel keeps the air gaps between parts (default opposite)",
         &back_mode_},
        {"--vanish", "MATERIAL", "This material leaves no debris. Takes * and ?, and may be repeated",
         &vanish_},
        {"--bare", "", "Also bake a twin without the materials that vanish", &bare_},
        {"--variants", "", "Make one sprite of all the models, or of one model's scenes", &variants_},
        {"--ground", "", "Cut the sprite to its cell", &ground_},
        {"--wang", "P", "Make an edge-matched set of ground variants; P is the chance of edge type 1",
         &wang_},
        {"--footprint", "WxH", "The tiles that it occupies (default 1x1)", &footprint_},
        {"--clip", "NAME", "Bake this animation. Takes * and ?, and may be repeated", &clips_},
        {"--fps", "N", "A clip's steps in a second (default 12)", &fps_},
        {"--attach", "MODEL@NODE", "Hang another model from a node. May be repeated", &attach_},
        {"--clips-from", "FILE", "Borrow clips from a model with the same rig. May be repeated",
         &clips_from_},
        {"--in-place", "", "Remove the clips' travel over the ground", &in_place_},
        {"--atlas", "", "Also write atlases for Godot, Unity and Phaser", &atlas_},
        {"--name", "NAME", "Name the one sprite (default: as its first model)", &name_},
        {"--only", "NAME", "Bake only this sprite of a bake.json. Takes * and ?, and may be repeated",
         &only_},
    };
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(ReadFlags());
    std::set<std::string> models;
    ForEachPath(settings_, [&](const std::string& path) { models.insert(path); });
    if (std::none_of(models_.begin(), models_.end(), IsManifest)) {
      models.insert(models_.begin(), models_.end());
    }
    for (const std::string& model : models) inputs.Add(model);
    if (std::any_of(models_.begin(), models_.end(), IsManifest)) {
      KILN_RETURN_IF_ERROR(
          Require(models_.size() == 1, "a bake.json cannot be given with other files; list them in it"));
      KILN_RETURN_IF_ERROR(ListManifest(inputs, models));
    } else {
      effort_ = MakesVariants(settings_) ? 1 : EffortOf(settings_) * static_cast<int>(models_.size());
      for (const std::string& model : models_) {
        if (sprites_.empty() || !MakesVariants(settings_))
          sprites_.emplace_back(name_.empty() ? StemOf(WithForwardSlashes(model)) : name_);
      }
    }
    for (const std::string& model : models) AddModelNeeds(model, inputs);
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<v1::BakeJob>();
    for (const std::string& model : models_) {
      IsManifest(model) ? job->set_manifest(inputs.TreePathOf(model))
                        : job->add_models(inputs.TreePathOf(model));
    }
    ForEachPath(*job->mutable_settings() = settings_,
                [&](std::string& path) { path = inputs.TreePathOf(path); });
    job->mutable_only()->Assign(only_.begin(), only_.end());
    job->set_name(name_);
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& /*spec*/) const override {
    std::vector<ExpectedOutput> outputs;
    outputs.reserve(sprites_.size() + 1);
    for (const std::string& name : sprites_) outputs.push_back({name, ExpectedOutput::kFolder});
    if (IsManifest(models_.front()) && only_.empty()) outputs.push_back({kContactSheet});
    return outputs;
  }

  std::string Title() const override {
    std::vector<std::string> names;
    names.reserve(models_.size());
    for (const std::string& model : models_) names.emplace_back(FileNameOf(model));
    return JoinNames(names, 2);
  }

  // A process takes about as long to start as ten props take to bake.
  int UsefulProcesses() const override { return 1 + (effort_ - 1) / 10; }

 private:
  // In props.
  static int EffortOf(const v1::BakeSettings& settings) { return settings.clips().empty() ? 1 : 10; }

  absl::Status ReadFlags() {
    KILN_RETURN_IF_ERROR(Require(!fit_ || !scale_, "--fit and --scale both set the size; give only one"));
    for (const auto& [flag, texts] : {std::pair("--hide", hide_),
                                      {"--vanish", vanish_},
                                      {"--clip", clips_},
                                      {"--only", only_},
                                      {"--variant", {variant_}},
                                      {"--name", {name_}}}) {
      for (const std::string& text : texts) {
        KILN_RETURN_IF_ERROR(
            Require(IsUtf8(text), fmt::format("{} is not UTF-8: {}", flag, Printable(text))));
      }
    }
    if (frames_) settings_.set_frames(*frames_);
    if (supersample_) settings_.set_supersample(*supersample_);
    if (tile_) settings_.set_tile_px(*tile_);
    if (fit_) settings_.set_fit_units(*fit_);
    if (scale_) settings_.set_scale(*scale_);
    if (wang_) settings_.set_wang_p(*wang_);
    if (fps_) settings_.set_fps(*fps_);
    if (bare_) settings_.set_bare(true);
    if (variants_) settings_.set_variants(true);
    if (ground_) settings_.set_ground(true);
    if (in_place_) settings_.set_in_place(true);
    if (atlas_) settings_.set_atlas(true);
    if (!variant_.empty()) settings_.set_variant(variant_);
    if (skip_missing_) settings_.set_skip_missing(true);
    settings_.mutable_hide()->Assign(hide_.begin(), hide_.end());
    settings_.mutable_vanish()->Assign(vanish_.begin(), vanish_.end());
    settings_.mutable_clips()->Assign(clips_.begin(), clips_.end());
    settings_.mutable_clips_from()->Assign(clips_from_.begin(), clips_from_.end());
    return ParseTextFlags();
  }

  absl::Status ParseTextFlags() {
    if (!back_mode_.empty()) {
      KILN_RETURN_IF_ERROR(Require(BackModeNamed(back_mode_).has_value(),
                                   "--back-mode must be opposite or peel, not " + back_mode_));
      settings_.set_back_mode(*BackModeNamed(back_mode_));
    }
    if (!projection_.empty()) {
      KILN_RETURN_IF_ERROR(Require(ProjectionNamed(projection_).has_value(),
                                   "--projection must be oblique or dimetric, not " + projection_));
      settings_.set_projection(*ProjectionNamed(projection_));
    }
    for (const std::string& text : attach_) {
      KILN_RETURN_IF_ERROR(
          Require(ParseAttachment(text).has_value(), "--attach must be MODEL@NODE, not " + text));
      *settings_.add_attach() = *ParseAttachment(text);
    }
    if (footprint_.empty()) return absl::OkStatus();
    const std::optional<std::pair<int, int>> size = ParseSize(footprint_);
    if (!size) return absl::InvalidArgumentError("--footprint must be like 2x1, not " + footprint_);
    settings_.set_footprint_x(size->first);
    settings_.set_footprint_y(size->second);
    return absl::OkStatus();
  }

  // The plan reads every model, to match patterns in them all, but only those that are baked need their
  // pictures and buffers.
  absl::Status ListManifest(InputList& inputs, std::set<std::string>& baked_models) {
    const Path manifest = models_.front();
    inputs.Add(manifest);
    // A model that is out of sight must not pass for one that was deleted, whose sprite would go too.
    absl::Status in_sight;
    const FindFiles find_files = [&](std::string_view reference) {
      in_sight.Update(inputs.CheckInSight(manifest, reference, HasModelExtension));
      const std::vector<Path> found = inputs.AddMatches(manifest, reference, HasModelExtension);
      std::vector<std::string> files(found.begin(), found.end());
      if (files.empty() && !HasWildcards(reference)) files.emplace_back(reference);
      return files;
    };
    Problems left_for_the_job;
    for (Order& order : ReadManifest(inputs.ContentOf(manifest).value_or(""), manifest, settings_, find_files,
                                     left_for_the_job)) {
      const auto picks = [&](const std::string& pattern) { return MatchesGlob(pattern, order.name); };
      if (!only_.empty() && std::ranges::none_of(only_, picks)) continue;
      sprites_.push_back(order.name);
      baked_models.insert(order.models.begin(), order.models.end());
      ForEachPath(order.settings, [&](const std::string& path) { baked_models.insert(path); });
      effort_ += EffortOf(order.settings);
    }
    return only_.empty() ? in_sight : absl::OkStatus();
  }

  std::vector<std::string> models_, hide_, vanish_, clips_, attach_, clips_from_, only_;
  std::string back_mode_, projection_, footprint_, name_, variant_;
  std::optional<int> frames_, supersample_, tile_;
  std::optional<double> fit_, scale_, wang_, fps_;
  bool bare_ = false;
  bool variants_ = false;
  bool ground_ = false;
  bool in_place_ = false;
  bool atlas_ = false;
  bool skip_missing_ = false;
  v1::BakeSettings settings_;
  // The names of those that it will bake.
  std::vector<std::string> sprites_;
  int effort_ = 0;
};

absl::Status ValidatePaths(v1::BakeJob job) {
  std::vector<std::string> paths(job.models().begin(), job.models().end());
  if (!job.manifest().empty()) paths.push_back(job.manifest());
  ForEachPath(*job.mutable_settings(), [&](const std::string& path) { paths.push_back(path); });
  return RequireFilePaths(paths);
}

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const v1::BakeJob&>(spec);
  const v1::BakeSettings& settings = job.settings();
  const bool has_manifest = !job.manifest().empty();
  KILN_RETURN_IF_ERROR(
      Require(job.models().empty() == has_manifest && job.models_size() <= limits::kTasksPerJob,
              fmt::format("a bake takes a manifest, or from 1 to {} models", limits::kTasksPerJob)));
  KILN_RETURN_IF_ERROR(
      Require(has_manifest || job.only().empty(), "--only picks among the sprites of a bake.json"));
  KILN_RETURN_IF_ERROR(
      Require(job.name().empty() || (!has_manifest && (job.models_size() == 1 || MakesVariants(settings))),
              "--name names one sprite, and this bake makes more"));
  const bool shapes_clips = settings.has_fps() || settings.in_place() || !settings.clips_from().empty();
  KILN_RETURN_IF_ERROR(Require(has_manifest || !shapes_clips || !settings.clips().empty(),
                               "--fps, --in-place and --clips-from need --clip, such as --clip '*'"));
  KILN_RETURN_IF_ERROR(ValidatePaths(job));
  for (SettingFault& fault : FindFaults(settings)) {
    std::replace(fault.key.begin(), fault.key.end(), '_', '-');
    return absl::InvalidArgumentError(fmt::format("--{} {}", fault.key, fault.complaint));
  }
  return absl::OkStatus();
}

}  // namespace

JobKind Kind() {
  return {.name = "bake",
          .summary = "Bake 3D models into lit 2.5D sprites",
          .example = "kiln bake props/*.glb -o sprites --frames 8 --fit 2",
          .spec = &v1::BakeJob::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<BakeCommand>(); },
          .add_companions = AddCompanions};
}

}  // namespace kiln::bake
