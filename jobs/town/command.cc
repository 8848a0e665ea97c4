// `kiln town`: its flags, its spec and the files that it needs.
#include "jobs/command.h"

#include <charconv>

#include "base/text.h"
#include "base/tree_path.h"
#include "jobs/input_list.h"
#include "jobs/media/recording/flags.h"
#include "jobs/media/recording/settings.h"
#include "jobs/spec_checks.h"
#include "jobs/town/request.h"
#include "jobs/town/town_file.h"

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

// Those of a town that has been added.
std::vector<Path> AddPaintings(const Path& town, InputList& inputs) {
  Problems left_for_the_job;
  const auto file = ReadTownFile(inputs.ContentOf(town).value_or(""), "", left_for_the_job);
  std::vector<Path> found;
  for (const PictureName& picture : file ? file->pictures : std::vector<PictureName>()) {
    if (const std::optional<Path> path = inputs.AddReference(town, picture.reference)) found.push_back(*path);
  }
  return found;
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
        {"--export", "FILE", "Write the projected meshes as a .glb", &export_}};
    recording_.AddTo(flags, "What to write (default: TOWN's name and .mp4)", "1280x720", "1");
    return flags;
  }

  std::vector<Detour> Detours() const override {
    std::vector<Detour> detours;
    if (guides_) detours.push_back({kGuidesFolder, WithForwardSlashes(*guides_)});
    if (export_) detours.push_back(DetourToFile(kExportFolder, WithForwardSlashes(*export_)));
    std::ranges::move(recording_.DetourFrom(""), std::back_inserter(detours));
    return detours;
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(recording_.Check());
    KILN_RETURN_IF_ERROR(
        Require(!reveal_ || ParseReveal(*reveal_), "--reveal must be like 0.5, or for a ramp, like 0..1"));
    KILN_RETURN_IF_ERROR(Require(!guides_ || !guides_->empty(), "--guides needs a folder"));
    KILN_RETURN_IF_ERROR(Require(!export_ || AsciiLower(*export_).ends_with(".glb"),
                                 "--export must name a file that ends in .glb"));
    if (std::error_code error; std::filesystem::is_directory(town_, error)) town_ = Path(town_) / "town.json";
    inputs.Add(town_);
    for (const Path& painting : AddPaintings(WithForwardSlashes(town_), inputs)) {
      std::error_code error;
      const Path folder = painting.has_parent_path() ? painting.parent_path() : ".";
      const bool is_at_risk =
          guides_ && std::filesystem::equivalent(folder, WithForwardSlashes(*guides_), error);
      KILN_RETURN_IF_ERROR(Require(
          !is_at_risk, "--guides names the paintings' folder, and could write over them; give it another"));
    }
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    job->set_town(inputs.TreePathOf(town_));
    job->set_shot(Printable(shot_.value_or("")));
    for (const double key : reveal_ ? *ParseReveal(*reveal_) : std::vector<double>()) job->add_reveal(key);
    job->set_guides(guides_.has_value());
    if (export_) job->set_export_name(Printable(FileNameOf(WithForwardSlashes(*export_))));
    const bool asks_for_film = recording_.has_file() || recording_.has_options() || shot_ || reveal_;
    if (asks_for_film || (!guides_ && !export_))
      recording_.Fill(shot_ ? job->shot() + ".png" : std::string(StemOf(Title())) + ".mp4",
                      *job->mutable_recording());
    return job;
  }

  std::string Title() const override { return Printable(FileNameOf(WithForwardSlashes(town_))); }

 private:
  std::string town_;
  std::optional<std::string> shot_, reveal_, guides_, export_;
  RecordingFlags recording_;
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
  if (!AsciiLower(file).ends_with(".json")) return;
  Problems left_for_the_job;
  const auto json = JsonDocument::Parse(inputs.ContentOf(file).value_or(""), "", left_for_the_job);
  if (json && (LooksLikeTown(json->root()) || Path(file).filename() == "town.json"))
    AddPaintings(file, inputs);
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
