// `kiln check`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "jobs/check/lister.h"
#include "jobs/kit/input_list.h"
#include "kiln/v1/check.pb.h"

namespace kiln::check {
namespace {

class Command : public TypedCommand<v1::CheckCommand> {
 public:
  absl::Status ListInputs(InputList& inputs) override {
    for (const std::string& path : job().paths()) lister_.Add(path, inputs);
    return absl::OkStatus();
  }

 private:
  void Complete(const InputList& inputs, Job& spec) const override {
    for (int i = 0; job().stack() && i < job().paths_size(); ++i) spec.add_labels(Printable(job().paths(i)));
    for (const auto& [manifest, file] : lister_.sources()) {
      Job::Source& source = *spec.add_sources();
      source.set_manifest(inputs.TreePathOf(manifest));
      source.set_file(inputs.TreePathOf(file));
    }
  }

  Lister lister_;
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("check", "Validate models, art packs, pictures, sprites, scenes and the rest",
                         "kiln check sprites bake.json");
}

}  // namespace kiln::check
