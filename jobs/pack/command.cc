// `kiln pack`: its flags, its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/manifest.h"
#include "jobs/kit/pack_inputs.h"
#include "jobs/kit/spec_checks.h"
#include "kiln/v1/pack.pb.h"

namespace kiln::pack {
namespace {

using Job = v1::PackJob;

class PackCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {
        {"FOLDER", "", "The folder that holds manifest.toml. For --list, it may be the packed file",
         &subject_},
        {"-o,--out", "FILE", "The packed file (default: FOLDER.dat, beside the folder)", &out_},
        {"--check", "", "Write nothing; say how the file differs, and exit 1 unless it is current", &check_},
        {"--list", "", "Write nothing; print the file's records", &list_},
        {"--skip-broken", "", "Leave out entries that cannot be read, with a warning, and pack the rest",
         &skip_broken_}};
  }

  std::vector<Detour> Detours() const override {
    if (check_ || list_) return {};
    return {DetourToFile("", File())};
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(Require(!check_ || !list_, "give --check or --list, not both"));
    KILN_RETURN_IF_ERROR(
        Require(list_ || !IsFile(Folder()), subject_ + " is a file; name a pack's folder, or add --list"));
    KILN_RETURN_IF_ERROR(
        Require(out_.empty() || !IsFile(Folder()), "--list writes nothing; name one packed file"));
    std::error_code error;
    KILN_RETURN_IF_ERROR(Require(File().has_filename() && !std::filesystem::is_directory(File(), error),
                                 File().native() + " is a folder; name the packed file with --out"));
    if (!list_) art::AddPack(Folder(), inputs);
    if (check_ || list_) inputs.Add(File());
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    job->set_mode(list_ ? Job::MODE_LIST : check_ ? Job::MODE_CHECK : Job::MODE_WRITE);
    if (!list_) job->set_folder(inputs.TreePathOf(Folder()));
    job->set_file(check_ || list_ ? inputs.TreePathOf(File()) : Printable(File().filename().native()));
    job->set_skip_broken(skip_broken_);
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& /*spec*/) const override {
    return {{File().filename()}};
  }

  std::string Title() const override { return File().filename(); }

 private:
  static bool IsFile(const Path& path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error);
  }

  // With a name at its end, to which ".dat" can be added.
  Path Folder() const {
    Path folder = Path(WithForwardSlashes(subject_)).lexically_normal();
    if (art::IsManifestName(folder.native())) folder = folder.parent_path() / ".";
    if (!folder.has_filename()) folder = folder.parent_path();
    if (std::error_code error; folder.filename() == "." || folder.filename() == "..") {
      folder = std::filesystem::weakly_canonical(std::filesystem::absolute(folder, error), error);
    }
    return folder;
  }

  Path File() const {
    if (!out_.empty()) return WithForwardSlashes(out_);
    const bool names_file = list_ && (IsFile(Folder()) || HasEnding(subject_, ".dat"));
    return names_file ? Folder() : Path(Folder().native() + ".dat");
  }

  std::string subject_, out_;
  bool check_ = false;
  bool list_ = false;
  bool skip_broken_ = false;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(Require(Job::Mode_IsValid(job.mode()), "the mode is not one that this Kiln knows"));
  KILN_RETURN_IF_ERROR(Require(!job.file().empty(), "a pack job needs the name of the packed file"));
  return RequireTreePaths({job.folder(), job.file()});
}

}  // namespace

JobKind Kind() {
  return {.name = "pack",
          .summary = "Pack the folder of a Dereth art pack into one file",
          .example = "kiln pack holtburg-houses",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<PackCommand>(); },
          .writes_files = false};
}

}  // namespace kiln::pack
