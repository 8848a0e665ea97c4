// `kiln pack`: its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/manifest.h"
#include "jobs/kit/pack_inputs.h"
#include "kiln/v1/pack.pb.h"

namespace kiln::pack {
namespace {

class Command : public TypedCommand<v1::PackCommand> {
 public:
  static absl::Status CheckRules(const Job& job) {
    return Require(!job.file().empty(), "a pack job needs the name of the packed file");
  }

  std::vector<OutputRedirect> Redirects() const override {
    if (!Writes()) return {};
    return {RedirectBeside("", File())};
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(CheckMode());
    KILN_RETURN_IF_ERROR(Require(typed().list() || !IsFile(Folder()),
                                 typed().subject() + " is a file; name a pack's folder, or add --list"));
    KILN_RETURN_IF_ERROR(
        Require(typed().out().empty() || !IsFile(Folder()), "--list writes nothing; name one packed file"));
    KILN_RETURN_IF_ERROR(Require(File().has_filename() && !IsFolder(File()),
                                 File().native() + " is a folder; name the packed file with --out"));
    if (!typed().list()) art::AddPack(Folder(), inputs);
    if (!Writes()) inputs.Add(File());
    return absl::OkStatus();
  }

  std::string Title() const override { return File().filename(); }

 private:
  static bool IsFile(const Path& path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error);
  }

  // Returns the pack's folder with a name at its end, to which ".dat" can be added.
  Path Folder() const {
    Path folder = Path(WithForwardSlashes(typed().subject())).lexically_normal();
    if (art::IsManifestName(folder.native())) folder = folder.parent_path() / ".";
    if (!folder.has_filename()) folder = folder.parent_path();
    if (std::error_code error; folder.filename() == "." || folder.filename() == "..") {
      folder = std::filesystem::weakly_canonical(std::filesystem::absolute(folder, error), error);
    }
    return folder;
  }

  Path File() const {
    if (!typed().out().empty()) return WithForwardSlashes(typed().out());
    const bool names_file = typed().list() && (IsFile(Folder()) || HasEnding(typed().subject(), ".dat"));
    return names_file ? Folder() : Path(Folder().native() + ".dat");
  }

  absl::Status CheckMode() const {
    return Require(!typed().check() || !typed().list(), "give --check or --list, not both");
  }
  bool Writes() const { return !typed().check() && !typed().list(); }

  absl::Status Interpret(const NameFilter& /*is_folder*/) override {
    const std::string& subject = typed().subject();
    const std::string beside =
        typed().list() && HasEnding(subject, ".dat") ? subject : (subject == "." ? "pack" : subject) + ".dat";
    const std::string file = typed().out().empty() ? beside : typed().out();
    if (!typed().list()) job().set_folder(subject);
    job().set_file(Writes() ? std::string(FileNameOf(file)) : file);
    return CheckMode();
  }

  void Restate(v1::PackCommand& command) const override {
    command.set_check(job().mode() == Job::MODE_CHECK);
    command.set_list(job().mode() == Job::MODE_LIST);
    command.set_subject(command.list() ? job().file() : job().folder().empty() ? "." : job().folder());
    if (!command.list()) command.set_out(job().file());
    Job& rest = *command.mutable_job();
    rest.clear_mode();
    rest.clear_folder();
    rest.clear_file();
  }

  void FillIn(Job& spec) const override {
    spec.set_mode(Writes() ? Job::MODE_WRITE : typed().list() ? Job::MODE_LIST : Job::MODE_CHECK);
  }

  void Complete(const InputList& inputs, Job& spec) const override {
    if (!typed().list()) spec.set_folder(inputs.TreePathOf(Folder()));
    spec.set_file(Writes() ? Printable(File().filename().native()) : inputs.TreePathOf(File()));
  }

  std::vector<ExpectedOutput> OutputsOf(const Job& /*spec*/) const override { return {{File().filename()}}; }
};

}  // namespace

JobKind Kind() {
  return KindOf<Command>("pack", "Pack the folder of a Dereth art pack into one file",
                         "kiln pack holtburg-houses");
}

}  // namespace kiln::pack
