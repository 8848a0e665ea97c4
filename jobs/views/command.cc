// `kiln views`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "formats/artpack/manifest.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/views/file_names.h"
#include "kiln/v1/views.pb.h"

namespace kiln::views {
namespace {

// Returns the way to `folder` from the nearest pack that holds it, or "".
std::string FolderInPack(const Path& folder) {
  std::error_code error;
  const Path whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(folder / "", error), error) / "";
  for (Path pack = whole.parent_path(); pack.has_relative_path(); pack = pack.parent_path()) {
    if (!std::filesystem::exists(pack / art::kManifestName, error)) continue;
    const Path way = whole.parent_path().lexically_relative(pack);
    return way == "." ? "" : Printable(way.native());
  }
  return "";
}

class Command : public TypedCommand<v1::ViewsCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    KILN_RETURN_IF_ERROR(
        Require(job.size() % 4 == 0, "--size must be a multiple of 4, as compressed blocks are"));
    return Require(job.name().find('/') == std::string::npos && job.name().size() <= 200,
                   "--name must be a file's name, with no folder");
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
    if (!OutputFolder().empty()) spec.set_folder_in_pack(FolderInPack(OutputFolder()));
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    const FileNames names(spec);
    return {{names.gltf()}, {names.buffer()}, {names.color()}, {names.normal()}};
  }
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("views", "Bake an art pack's far level: pictures of a model from all round",
                         "kiln views my-pack/oak/lod0.gltf -o my-pack/oak --views 16 --columns 8");
}

}  // namespace kiln::views
