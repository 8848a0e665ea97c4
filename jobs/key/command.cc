// `kiln key`: its flags and its spec.
#include "jobs/kit/command.h"

#include <map>

#include "formats/document/json_values.h"
#include "formats/limits.h"
#include "jobs/key/formats.h"
#include "jobs/kit/input_list.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/v1/key.pb.h"

namespace kiln::key {
namespace {

using Job = v1::KeyJob;

// A shell takes # for a comment, so it may be left out.
std::string HexOfKey(const std::string& text) {
  const std::map<std::string, std::string> named = {
      {"", ""}, {"auto", ""}, {"magenta", "#ff00ff"}, {"green", "#00ff00"}, {"blue", "#0000ff"}};
  const auto found = named.find(AsciiLower(text));
  return found != named.end() ? found->second : Printable(text.starts_with('#') ? text : '#' + text);
}

class KeyCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {
        {"PICTURE", "", "A PNG, JPEG or WebP painting on a flat backdrop, or a folder of them", &pictures_},
        {"-o,--out", "DIR", "Where to write NAME.png for each", &out_},
        {"--key", "COLOR", "The backdrop: magenta, green, blue or RRGGBB (default: measured from the border)",
         &key_},
        {"--no-trim", "", "Keep the clear margins", &no_trim_},
        {"--max-size", "N", "Halve each until neither side is longer than this", &max_size_},
        {"--keep-hue", "", "Keep even thin or soft-edged paint of the key's hue: treat only the rim",
         &keep_hue_},
        {"--despill-all", "", "Take the key's hue out of the whole subject, solid paint included",
         &despill_all_},
        {"--ground", "", "They are ground tiles: cut nothing out, and lower their contrast by a tenth",
         &ground_}};
  }

  std::vector<Detour> Detours() const override {
    return out_.empty() ? std::vector<Detour>() : std::vector{Detour{"", WithForwardSlashes(out_)}};
  }

  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : pictures_) {
      const std::optional<std::vector<Path>> below = inputs.ListFolder(path);
      // So that the tree reaches up to a folder, even if it is empty.
      if (below) inputs.Add(Path(path) / ".none");
      if (!below) inputs.Add(files_.emplace_back(path));
      for (const Path& file : below.value_or(std::vector<Path>())) {
        const bool is_earlier_output = file.has_parent_path() && IsSame((path / file).parent_path(), out_);
        if (IsPictureName(file.native()) && !is_earlier_output)
          inputs.AddFound(path, files_.emplace_back(path / file));
      }
    }
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    for (const std::string& path : pictures_) job->add_pictures(inputs.TreePathOf(path));
    v1::KeySettings& settings = *job->mutable_settings();
    settings.set_key(HexOfKey(key_));
    settings.set_no_trim(no_trim_);
    if (max_size_) settings.set_max_size(*max_size_);
    settings.set_keep_hue(keep_hue_);
    settings.set_despill_all(despill_all_);
    settings.set_ground(ground_);
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& /*spec*/) const override {
    std::vector<ExpectedOutput> outputs;
    outputs.reserve(files_.size());
    for (const Path& file : files_) outputs.push_back({file.stem().native() + ".png"});
    return outputs;
  }

  std::string Title() const override { return JoinNames(pictures_, 2); }

 private:
  static bool IsSame(const Path& a, const Path& b) {
    std::error_code error;
    return std::filesystem::equivalent(a, b, error);
  }

  std::vector<std::string> pictures_;
  // Those that were named, and those found in folders.
  std::vector<Path> files_;
  std::string out_, key_;
  std::optional<int> max_size_;
  bool no_trim_ = false;
  bool keep_hue_ = false;
  bool despill_all_ = false;
  bool ground_ = false;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  const v1::KeySettings& settings = job.settings();
  KILN_RETURN_IF_ERROR(RequireRange("the number of pictures", job.pictures_size(), 1, limits::kTasksPerJob));
  if (settings.has_max_size())
    KILN_RETURN_IF_ERROR(RequireRange("--max-size", settings.max_size(), 1, limits::kPictureSide));
  KILN_RETURN_IF_ERROR(Require(settings.key().empty() || ParseHexLevels(settings.key()),
                               "--key must be magenta, green, blue, or like ff00ff"));
  KILN_RETURN_IF_ERROR(Require(
      !settings.ground() || (settings.key().empty() && !settings.keep_hue() && !settings.despill_all()),
      "--ground cuts nothing out, so it takes no --key, --keep-hue or --despill-all"));
  KILN_RETURN_IF_ERROR(
      Require(!settings.keep_hue() || !settings.despill_all(), "give --keep-hue or --despill-all, not both"));
  return RequireTreePaths({job.pictures().begin(), job.pictures().end()});
}

}  // namespace

JobKind Kind() {
  return {.name = "key",
          .summary = "Cut paintings out of a flat backdrop, such as magenta",
          .example = "kiln key raw/*.png -o paintings --max-size 1024",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<KeyCommand>(); }};
}

}  // namespace kiln::key
