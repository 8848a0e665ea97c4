// `kiln survey`: its flags, its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/limits.h"
#include "jobs/kit/pack_inputs.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/v1/survey.pb.h"

namespace kiln::survey {
namespace {

using Job = v1::SurveyJob;

bool UsesModelsOrSprites(const Path& file) {
  if (!HasEnding(file.native(), ".json")) return false;
  const ParsedCandidate candidate(file, Peek(file));
  return IsBakeManifest(candidate) || IsScene(candidate);
}

// An earlier survey may have been written into a pack's folder.
bool IsSurveysOutput(const Path& file) {
  return file.filename() == "index.html" ||
         (file.parent_path().filename() == "thumbnails" &&
          MatchesGlob(std::string(16, '?') + ".png", file.filename().native()));
}

class SurveyCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {
        {"PATH", "", "An art pack, a model, a scene or bake.json, or a folder to search for them", &paths_},
        {"--no-thumbnails", "", "Draw nothing, so that no renderer is needed", &no_thumbnails_}};
  }

  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : paths_) art::AddArt(path, inputs, UsesModelsOrSprites, IsSurveysOutput);
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    for (const std::string& path : paths_) {
      job->add_paths(inputs.TreePathOf(path));
      // A page is often shared, and should not give away the folders above.
      const Path given = (Path(path) / "").parent_path();
      job->add_labels(Printable((given.is_absolute() ? given.filename() : given).native()));
    }
    job->set_no_thumbnails(no_thumbnails_);
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& /*spec*/) const override {
    return {{"index.html"}};
  }

  std::string Title() const override { return JoinNames(paths_, 2); }
  int UsefulProcesses() const override { return 4; }

 private:
  std::vector<std::string> paths_;
  bool no_thumbnails_ = false;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(RequireRange("the number of paths", job.paths_size(), 1, limits::kTasksPerJob));
  return RequireTreePaths({job.paths().begin(), job.paths().end()});
}

}  // namespace

JobKind Kind() {
  return {.name = "survey",
          .summary = "Catalogue art packs and models in a web page",
          .example = "kiln survey my-pack props -o survey",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<SurveyCommand>(); }};
}

}  // namespace kiln::survey
