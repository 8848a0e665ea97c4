// `kiln bake`: its flags, its spec and the files that it needs.
#include "jobs/command.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/input_list.h"
#include "jobs/limits.h"
#include "jobs/media/gltf/outline.h"
#include "kiln/v1/bake.pb.h"

namespace kiln::bake {
namespace {

constexpr int kMaxSupersample = 16;
constexpr int kMaxHidePatterns = 1000;

class BakeCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {
        {"MODEL", "", "A .gltf or .glb file. Each becomes one sprite", &models_},
        {"--frames", "1|4|8", "Facings, clockwise from north. One faces south (default 1)", &frames_},
        {"--fit", "U", "Make the longest side U tiles long, and stand the model on the origin", &fit_},
        {"--scale", "F", "Scale the model about its origin", &scale_},
        {"--hide", "NODE", "Leave out this node and all below it. Takes * and ?, and may be repeated",
         &hide_},
        {"--supersample", "N", "Subsamples along each side of a texel, 1 to 16 (default 4)", &supersample_},
    };
  }

  absl::Status ListInputs(InputList& inputs) override {
    if (fit_ && scale_) {
      return absl::InvalidArgumentError("--fit and --scale both set the size; give only one");
    }
    for (const std::string& pattern : hide_) {
      if (!IsUtf8(pattern)) return absl::InvalidArgumentError("--hide is not UTF-8: " + Printable(pattern));
    }
    for (const std::string& model : models_) {
      const std::optional<std::string> bytes = inputs.Add(model);
      if (!bytes) continue;
      for (const std::string& reference : OutlineGltf(*bytes).references) {
        inputs.AddReference(model, reference);
      }
    }
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<v1::BakeJob>();
    for (const std::string& model : models_) job->add_models(inputs.TreePathOf(model));
    v1::BakeSettings& settings = *job->mutable_settings();
    if (frames_) settings.set_frames(*frames_);
    if (supersample_) settings.set_supersample(*supersample_);
    if (fit_) settings.set_fit_units(*fit_);
    if (scale_) settings.set_scale(*scale_);
    settings.mutable_hide()->Assign(hide_.begin(), hide_.end());
    return job;
  }

  std::string Title() const override {
    std::vector<std::string> names;
    for (const std::string& model : models_) names.emplace_back(FileNameOf(model));
    return JoinNames(names, 2);
  }

  // A process takes about as long to start as ten props take to bake.
  int UsefulProcesses() const override { return 1 + static_cast<int>(models_.size()) / 10; }

 private:
  std::vector<std::string> models_;
  std::vector<std::string> hide_;
  std::optional<int> frames_;
  std::optional<int> supersample_;
  std::optional<double> fit_;
  std::optional<double> scale_;
};

absl::Status Expect(bool holds, const std::string& complaint) {
  return holds ? absl::OkStatus() : absl::InvalidArgumentError(complaint);
}

absl::Status ValidateSettings(const v1::BakeSettings& settings) {
  const auto is_size = [](double value) { return std::isfinite(value) && value > 0; };
  const int frames = settings.frames();
  const int supersample = settings.supersample();
  absl::Status status;
  status.Update(Expect(!settings.has_frames() || frames == 1 || frames == 4 || frames == 8,
                       fmt::format("--frames must be 1, 4 or 8, not {}", frames)));
  status.Update(
      Expect(!settings.has_supersample() || (supersample >= 1 && supersample <= kMaxSupersample),
             fmt::format("--supersample must be from 1 to {}, not {}", kMaxSupersample, supersample)));
  status.Update(Expect(!settings.has_fit_units() || is_size(settings.fit_units()),
                       fmt::format("--fit must be a number above 0, not {}", settings.fit_units())));
  status.Update(Expect(!settings.has_scale() || is_size(settings.scale()),
                       fmt::format("--scale must be a number above 0, not {}", settings.scale())));
  status.Update(Expect(settings.hide_size() <= kMaxHidePatterns,
                       fmt::format("--hide may be given at most {} times", kMaxHidePatterns)));
  return status;
}

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const v1::BakeJob&>(spec);
  KILN_RETURN_IF_ERROR(Expect(job.models_size() >= 1 && job.models_size() <= limits::kTasksPerJob,
                              fmt::format("a bake takes from 1 to {} models", limits::kTasksPerJob)));
  for (const std::string& model : job.models()) {
    KILN_RETURN_IF_ERROR(
        Expect(IsTreePath(model), fmt::format("\"{}\" is not a usable path for a model", Printable(model))));
  }
  return ValidateSettings(job.settings());
}

}  // namespace

JobKind Kind() {
  return {.name = "bake",
          .summary = "Bake 3D models into lit 2.5D sprites",
          .example = "kiln bake props/*.glb -o sprites --frames 8 --fit 2",
          .spec = &v1::BakeJob::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<BakeCommand>(); }};
}

}  // namespace kiln::bake
