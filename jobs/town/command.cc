// `kiln town`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/town/town_file.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/town/request.h"

namespace kiln::town {
namespace {

// Adds the paintings of a town that has been added. Returns the names of the structures that have guides.
std::vector<std::string> AddPaintings(const Path& town, InputList& inputs) {
  Problems left_for_the_job;
  const TownFile file =
      ReadTownFile(inputs.ContentOf(town).value_or(""), "", left_for_the_job).value_or(TownFile());
  for (const PictureName& picture : file.pictures) inputs.AddReference(town, picture.reference);
  std::vector<std::string> names;
  for (const painted::Structure& structure : file.town.structures) {
    if (!structure.is_prop) names.push_back(structure.name);
  }
  return names;
}

class Command : public TypedCommand<v1::TownCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    if (job.has_recording()) return SettingsOf(WithDefaults(job).recording()).status();
    return Require(job.guides() || !job.export_name().empty(),
                   "a town job needs a recording, guides or an export");
  }

  static void MakeDraft(Job& job) {
    job.clear_guides();
    job.clear_export_name();
    MakeStill(*job.mutable_recording());
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(CheckRecordPath(job().recording().name()));
    KILN_RETURN_IF_ERROR(Interpret([](std::string_view path) { return IsFolder(path); }));
    inputs.Add(job().town());
    structures_ = AddPaintings(WithForwardSlashes(job().town()), inputs);
    return absl::OkStatus();
  }

  std::string Title() const override { return Printable(FileNameOf(WithForwardSlashes(job().town()))); }

 private:
  absl::Status Interpret(const NameFilter& is_folder) override {
    if (is_folder(job().town())) job().set_town((Path(job().town()) / "town.json").lexically_normal());
    return Require(job().export_name().empty() || HasEnding(job().export_name(), ".glb"),
                   "--export must name a file that ends in .glb");
  }

  void Restate(v1::TownCommand& command) const override {
    if (job().guides()) command.set_guides("guides");
  }

  void FillIn(Job& spec) const override {
    spec.set_guides(!typed().guides().empty());
    const bool films = spec.has_recording() || !spec.shot().empty() || !spec.reveal().empty() ||
                       (!spec.guides() && spec.export_name().empty());
    if (!films || !spec.recording().name().empty()) return;
    spec.mutable_recording()->set_name(spec.shot().empty() ? std::string(StemOf(Title())) + ".mp4"
                                                           : spec.shot() + ".png");
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    std::vector<ExpectedOutput> outputs;
    if (spec.has_recording()) outputs.push_back(OutputOf(spec.recording()));
    if (!spec.export_name().empty()) outputs.push_back({JoinPath(kExportFolder, spec.export_name())});
    // Artists paint over guides in place.
    for (const std::string& name : spec.guides() ? structures_ : std::vector<std::string>())
      outputs.push_back({.path = JoinPath(kGuidesFolder, name + ".png"), .mark = kGuideMark});
    return outputs;
  }

  std::vector<std::string> structures_;
};

void AddCompanions(const std::string& file, InputList& inputs) {
  if (IsTown(ParsedCandidate(file, inputs.ContentOf(file).value_or("")))) AddPaintings(file, inputs);
}

}  // namespace

JobKind Kind() {
  return KindOf<Command>("town", "Project paintings onto a town's proxies, and film or export it",
                         "kiln town town.json --record walk.mp4", AddCompanions);
}

}  // namespace kiln::town
