// `kiln atlas`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/sheet/folder.h"
#include "jobs/kit/sprite_inputs.h"
#include "kiln/v1/atlas.pb.h"

namespace kiln::atlas {
namespace {

// If the file is a sheet's JSON, adds it with its picture. One that is damaged counts if it has a picture.
void AddIfSheet(const Path& folder, const Path& file, InputList& inputs) {
  if (!HasEnding(file.native(), ".json") || IsSpriteFile(file.native())) return;
  const Path picture = Path(file).replace_extension(".png");
  const ParsedCandidate json(file, Peek(file));
  std::error_code error;
  if (json.root ? !LooksLikeSheet(*json.root) : !std::filesystem::exists(picture, error)) return;
  inputs.AddFound(folder, file);
  inputs.AddFound(folder, picture);
  inputs.AddFound(folder, HeightsPathOf(file.parent_path(), file.stem()));
}

class Command : public TypedCommand<v1::AtlasCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    return Require(job.texture_key().empty() || std::ranges::count(job.engines(), "phaser") > 0,
                   "--texture-key needs --engine phaser");
  }

  static void MakeDraft(Job& job) {
    job.clear_engines();
    job.clear_texture_key();
  }

  absl::Status ListInputs(InputList& inputs) override {
    for (std::string& typed : *job().mutable_paths()) {
      Path path = WithForwardSlashes(typed);
      // A sprite's own file stands for its folder, and a sheet's picture for its JSON.
      if (IsSpriteFile(path.native())) path = path.has_parent_path() ? path.parent_path() : ".";
      if (inputs.AddFolder(path, IsSpriteFile)) {
        for (const Path& file : inputs.ListFolder(path).value_or(std::vector<Path>())) {
          AddDeclaredMaps(path / file, inputs);
          AddIfSheet(path, path / file, inputs);
        }
      } else {
        if (HasEnding(path.native(), ".png")) path.replace_extension(".json");
        inputs.Add(path);
        inputs.AddReference(path, path.stem().string() + ".png");
        inputs.AddReference(path, HeightsPathOf("", path.stem()));
      }
      typed = path;
    }
    return absl::OkStatus();
  }

 private:
  void Complete(const InputList& inputs, Job& spec) const override {
    std::error_code error;
    const Path root =
        std::filesystem::absolute(Path(inputs.RootForDisplay()) / ".", error).lexically_normal();
    spec.set_root_name(Printable(root.parent_path().filename().native()));
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& /*spec*/) const override {
    return {{"atlas.json"}, {"animations.json"}};
  }
};

// If the file is a packed atlas, adds its pages and its animations.
void AddCompanions(const std::string& file, InputList& inputs) {
  const ParsedCandidate json(file, inputs.ContentOf(file).value_or(""));
  if (!IsPackedAtlas(json)) return;
  for (const std::string& reference : FilesOfPackedAtlas(*json.root)) inputs.AddReference(file, reference);
}

}  // namespace

JobKind Kind() {
  return KindOf<Command>("atlas", "Pack sprites and effect sheets into shared pages for a game",
                         "kiln atlas sprites vfx -o game/art --engine phaser", AddCompanions);
}

}  // namespace kiln::atlas
