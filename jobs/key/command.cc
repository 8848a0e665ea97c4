// `kiln key`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <map>

#include "base/text.h"
#include "formats/document/json_values.h"
#include "jobs/key/formats.h"
#include "jobs/kit/input_list.h"
#include "kiln/v1/key.pb.h"

namespace kiln::key {
namespace {

// Returns --key as "#rrggbb", or "" to measure it. The # is optional, as a shell takes it for a comment.
std::string HexOfKey(const std::string& text) {
  const std::map<std::string, std::string> named = {
      {"", ""}, {"auto", ""}, {"magenta", "#ff00ff"}, {"green", "#00ff00"}, {"blue", "#0000ff"}};
  const auto found = named.find(AsciiLower(text));
  return found != named.end() ? found->second : Printable(text.starts_with('#') ? text : '#' + text);
}

class Command : public TypedCommand<v1::KeyCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    const v1::KeySettings& settings = job.settings();
    KILN_RETURN_IF_ERROR(Require(settings.key().empty() || ParseHexLevels(settings.key()),
                                 "--key must be magenta, green, blue, or like ff00ff"));
    KILN_RETURN_IF_ERROR(Require(
        !settings.ground() || (settings.key().empty() && !settings.keep_hue() && !settings.despill_all()),
        "--ground cuts nothing out, so it takes no --key, --keep-hue or --despill-all"));
    return Require(!settings.keep_hue() || !settings.despill_all(),
                   "give --keep-hue or --despill-all, not both");
  }

  // It is quick enough as it is.
  static void MakeDraft(Job& /*job*/) {}

  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : job().pictures()) {
      const std::optional<std::vector<Path>> below = inputs.ListFolder(path);
      // This makes the tree reach up to the folder, even if it is empty.
      if (below) inputs.Add(Path(path) / ".none");
      if (!below) inputs.Add(files_.emplace_back(path));
      for (const Path& file : below.value_or(std::vector<Path>())) {
        const bool is_earlier_output =
            file.has_parent_path() && IsSame((path / file).parent_path(), OutputFolder());
        if (IsPictureName(file.native()) && !is_earlier_output)
          inputs.AddFound(path, files_.emplace_back(path / file));
      }
    }
    return absl::OkStatus();
  }

 private:
  static bool IsSame(const Path& a, const Path& b) {
    std::error_code error;
    return std::filesystem::equivalent(a, b, error);
  }

  void FillIn(Job& spec) const override { spec.mutable_settings()->set_key(HexOfKey(spec.settings().key())); }

  std::vector<ExpectedOutput> OutputsOf(const Job& /*spec*/) const override {
    std::vector<ExpectedOutput> outputs;
    outputs.reserve(files_.size());
    for (const Path& file : files_) outputs.push_back({file.stem().native() + ".png"});
    return outputs;
  }

  // The pictures that were named, and those found in folders.
  std::vector<Path> files_;
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("key", "Cut paintings out of a flat backdrop, such as magenta",
                         "kiln key raw/*.png -o paintings --max-size 1024");
}

}  // namespace kiln::key
