// `kiln lods`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include <set>

#include "base/text.h"
#include "formats/artpack/entries.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/lods/file_names.h"
#include "kiln/v1/lods.pb.h"

namespace kiln::lods {
namespace {

class Command : public TypedCommand<v1::LodsCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    std::set<std::string> ids;
    for (const std::string& text : job.ids()) {
      const std::string id = art::ReadDataId(text, {1, 2});
      KILN_RETURN_IF_ERROR(
          Require(!id.empty(), "--id must be an object's id, 0x01... or 0x02..., in 8 hex digits"));
      KILN_RETURN_IF_ERROR(Require(ids.insert(id).second, "--id " + id + " is given twice"));
    }
    return art::CheckLevelName(job.name());
  }

  absl::Status ListInputs(InputList& inputs) override {
    inputs.Add(job().model());
    // Drawing alone would not need the occlusion pictures.
    AddModelNeeds(job().model(), inputs, ModelUse::kCheck);
    return absl::OkStatus();
  }

 private:
  void Complete(const InputList& /*inputs*/, Job& spec) const override {
    spec.set_name(Printable(spec.name()));
    if (!OutputFolder().empty()) spec.set_folder_in_pack(art::FolderInPack(OutputFolder()));
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& spec) const override {
    const FileNames names(spec);
    return {{names.Of("lod0.gltf")}, {names.Of("lod0.bin")}, {names.entry()}, {names.preview()}};
  }
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("lods", "Turn a model into an art pack's entry, with all its levels of detail",
                         "kiln lods oak.fbx -o my-pack/oak --foliage --id 0x02000258");
}

}  // namespace kiln::lods
