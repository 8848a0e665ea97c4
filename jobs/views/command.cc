// `kiln views`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/kit/pack_levels.h"
#include "kiln/v1/views.pb.h"

namespace kiln::views {
namespace {

class Command : public TypedCommand<v1::ViewsCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    KILN_RETURN_IF_ERROR(
        Require(job.size() % 4 == 0, "--size must be a multiple of 4, as compressed blocks are"));
    return art::CheckLevelName(job.name());
  }

  absl::Status ListInputs(InputList& inputs) override {
    inputs.Add(job().model());
    AddModelNeeds(job().model(), inputs);
    return absl::OkStatus();
  }

  std::string Title() const override { return Path(job().model()).filename(); }

 private:
  void Complete(const InputList& /*inputs*/, Job& spec) const override {
    spec.set_name(Printable(spec.name()));
    if (!OutputFolder().empty()) spec.set_folder_in_pack(art::FolderInPack(OutputFolder()));
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    const std::string stem = art::LevelStem(spec.name(), spec.model()) + "_views";
    return {{stem + ".gltf"}, {stem + ".bin"}, {stem + "_color.png"}, {stem + "_normal.png"}};
  }
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("views", "Bake an art pack's far level: pictures of a model from all round",
                         "kiln views my-pack/oak/lod0.gltf -o my-pack/oak --views 16 --columns 8");
}

}  // namespace kiln::views
