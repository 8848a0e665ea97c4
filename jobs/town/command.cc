// `kiln town`: its flags, its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <charconv>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/document/json_formats.h"
#include "formats/town/town_file.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/recording/flags.h"
#include "jobs/kit/recording/settings.h"
#include "jobs/kit/spec_checks.h"
#include "jobs/town/request.h"

namespace kiln::town {
namespace {

using Job = v1::TownJob;

constexpr int kMostRevealKeys = 64;

// Numbers with ".." between them.
std::optional<std::vector<double>> ParseReveal(std::string_view text) {
  std::vector<double> keys;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find("..", start), text.size());
    const auto [rest, error] = std::from_chars(text.data() + start, text.data() + end, keys.emplace_back());
    if (error != std::errc() || rest != text.data() + end) return std::nullopt;
    start = end + 2;
  }
  return keys;
}

// For a town that has been added. Returns the names of the structures that have guides.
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

class TownCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    std::vector<Flag> flags = {
        {"TOWN", "", "A town.json", &town_},
        {"--shot", "NAME", "Hold this magnet's shot, as NAME.png unless --record names another file", &shot_},
        {"--reveal", "R", "Swing round to show the proxies: from 0 to 1, or a ramp such as 0..1 or 0..1..0",
         &reveal_},
        {"--guides", "DIR", "Draw each structure's proxy on magenta, to paint over", &guides_},
        {"--export", "FILE", "Write the projected meshes as a .glb", &export_},
        {"-o,--out", "DIR", "Where the recording goes, unless --record says (default: here)", &out_}};
    recording_.AddTo(flags, "What to write (default: TOWN's name and .mp4)", "1280x720", "1");
    return flags;
  }

  std::vector<Detour> Detours() const override {
    std::vector<Detour> detours;
    if (guides_) detours.push_back({kGuidesFolder, WithForwardSlashes(*guides_)});
    if (export_) detours.push_back(DetourToFile(kExportFolder, WithForwardSlashes(*export_)));
    detours.push_back({"", RecordingFolder()});
    return detours;
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(recording_.Check());
    KILN_RETURN_IF_ERROR(
        Require(!reveal_ || ParseReveal(*reveal_), "--reveal must be like 0.5, or for a ramp, like 0..1"));
    KILN_RETURN_IF_ERROR(Require(!guides_ || !guides_->empty(), "--guides needs a folder"));
    KILN_RETURN_IF_ERROR(
        Require(!export_ || HasEnding(*export_, ".glb"), "--export must name a file that ends in .glb"));
    if (std::error_code error; std::filesystem::is_directory(town_, error)) town_ = Path(town_) / "town.json";
    inputs.Add(town_);
    structures_ = AddPaintings(WithForwardSlashes(town_), inputs);
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    job->set_town(inputs.TreePathOf(town_));
    job->set_shot(Printable(shot_.value_or("")));
    for (const double key : reveal_ ? *ParseReveal(*reveal_) : std::vector<double>()) job->add_reveal(key);
    job->set_guides(guides_.has_value());
    if (export_) job->set_export_name(Printable(FileNameOf(WithForwardSlashes(*export_))));
    if (Films()) *job->mutable_recording() = Recording();
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& spec) const override {
    const auto& job = static_cast<const Job&>(spec);
    std::vector<ExpectedOutput> outputs;
    if (job.has_recording()) outputs.push_back(OutputOf(job.recording()));
    if (export_) outputs.push_back({JoinPath(kExportFolder, job.export_name())});
    // Artists paint over guides in place.
    for (const std::string& name : guides_ ? structures_ : std::vector<std::string>())
      outputs.push_back({.path = JoinPath(kGuidesFolder, name + ".png"), .mark = kGuideMark});
    return outputs;
  }

  std::string Title() const override { return Printable(FileNameOf(WithForwardSlashes(town_))); }

 private:
  bool Films() const {
    return recording_.has_file() || recording_.has_options() || shot_ || reveal_ || (!guides_ && !export_);
  }

  v1::Recording Recording() const {
    v1::Recording recording;
    recording_.Fill(shot_ ? Printable(*shot_) + ".png" : std::string(StemOf(Title())) + ".mp4", recording);
    return recording;
  }

  std::string RecordingFolder() const {
    return recording_.has_file() ? recording_.DetourFrom("")[0].to
                                 : WithForwardSlashes(out_.empty() ? "." : out_);
  }

  std::string town_, out_;
  std::optional<std::string> shot_, reveal_, guides_, export_;
  RecordingFlags recording_;
  std::vector<std::string> structures_;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(Require(!job.town().empty(), "a town job needs a town"));
  KILN_RETURN_IF_ERROR(RequireTreePaths({job.town(), job.export_name()}));
  KILN_RETURN_IF_ERROR(Require(FolderOf(job.export_name()).empty(), "the export's name may have no folder"));
  KILN_RETURN_IF_ERROR(
      RequireRange("the number of values of --reveal", job.reveal_size(), 0, kMostRevealKeys));
  for (const double key : job.reveal()) KILN_RETURN_IF_ERROR(RequireRange("--reveal", key, 0, 1));
  if (job.has_recording()) return SettingsOf(WithTownDefaults(job.recording())).status();
  return Require(job.guides() || !job.export_name().empty(),
                 "a town job needs a recording, guides or an export");
}

void AddCompanions(const std::string& file, InputList& inputs) {
  if (IsTown(ParsedCandidate(file, inputs.ContentOf(file).value_or("")))) AddPaintings(file, inputs);
}

}  // namespace

JobKind Kind() {
  return {.name = "town",
          .summary = "Project paintings onto a town's proxies, and film or export it",
          .example = "kiln town town.json --record walk.mp4",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<TownCommand>(); },
          .default_folder = ".",
          .add_companions = AddCompanions};
}

}  // namespace kiln::town
