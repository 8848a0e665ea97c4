// `kiln survey`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "jobs/kit/pack_inputs.h"
#include "kiln/v1/survey.pb.h"

namespace kiln::survey {
namespace {

bool UsesModelsOrSprites(const Path& file) {
  if (!HasEnding(file.native(), ".json")) return false;
  const ParsedCandidate candidate(file, Peek(file));
  return IsBakeManifest(candidate) || IsScene(candidate);
}

// Recognises the files of an earlier survey, which may have been written into a pack's folder.
bool IsSurveysOutput(const Path& file) {
  return file.filename() == "index.html" ||
         (file.parent_path().filename() == "thumbnails" &&
          MatchesGlob(std::string(16, '?') + ".png", file.filename().native()));
}

class Command : public TypedCommand<v1::SurveyCommand> {
 public:
  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : job().paths())
      art::AddArt(path, inputs, UsesModelsOrSprites, IsSurveysOutput);
    return absl::OkStatus();
  }

  int UsefulProcesses() const override { return 4; }

 private:
  void FillIn(Job& spec) const override {
    for (const std::string& path : job().paths()) {
      // A page is often shared, and should not give away the folders above.
      const Path given = (Path(path) / "").parent_path();
      spec.add_labels(Printable((given.is_absolute() ? given.filename() : given).native()));
    }
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& /*spec*/) const override { return {{"index.html"}}; }
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("survey", "Catalogue art packs and models in a web page",
                         "kiln survey my-pack props -o survey");
}

}  // namespace kiln::survey
