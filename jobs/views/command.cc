// `kiln views`: its flags, its spec and the files that it needs.
#include "jobs/kit/command.h"

#include "base/text.h"
#include "formats/artpack/manifest.h"
#include "jobs/kit/model_inputs.h"
#include "jobs/kit/spec_checks.h"
#include "jobs/views/file_names.h"
#include "kiln/v1/views.pb.h"

namespace kiln::views {
namespace {

using Job = v1::ViewsJob;

constexpr int kMostViews = 256;
constexpr int kLargestTile = 2048;

// The way to `folder` from the nearest pack that holds it, or "".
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

class ViewsCommand : public JobCommand {
 public:
  std::vector<Flag> Flags() override {
    return {{"MODEL", "", "A glTF, OBJ or FBX file, in metres, standing on its origin", &model_},
            {"--views", "N", "How many pictures, evenly round it (default 16)", &views_},
            {"--columns", "N", "How many to a row (default 8)", &columns_},
            {"--size", "N", "The texels along each one's longer side (default 256)", &size_},
            {"--name", "NAME", "Write NAME_views.gltf (default: the model's own name)", &name_},
            {"-o,--out", "DIR", "Where to write the level, which may be within its pack", &out_}};
  }

  std::vector<Detour> Detours() const override {
    return out_.empty() ? std::vector<Detour>() : std::vector{Detour{"", out_}};
  }

  absl::Status ListInputs(InputList& inputs) override {
    KILN_RETURN_IF_ERROR(RequireRange("--views", views_.value_or(2), 2, kMostViews));
    KILN_RETURN_IF_ERROR(RequireRange("--columns", columns_.value_or(1), 1, kMostViews));
    KILN_RETURN_IF_ERROR(RequireRange("--size", size_.value_or(4), 4, kLargestTile));
    inputs.Add(model_);
    AddModelNeeds(model_, inputs);
    return absl::OkStatus();
  }

  std::unique_ptr<google::protobuf::Message> MakeSpec(const InputList& inputs) const override {
    auto job = std::make_unique<Job>();
    job->set_model(inputs.TreePathOf(model_));
    job->set_name(Printable(name_));
    job->set_views(views_.value_or(0));
    job->set_columns(columns_.value_or(0));
    job->set_size(size_.value_or(0));
    if (!out_.empty()) job->set_folder_in_pack(FolderInPack(out_));
    return job;
  }

  std::vector<ExpectedOutput> ExpectedOutputs(const google::protobuf::Message& spec) const override {
    const FileNames names(static_cast<const Job&>(spec));
    return {{names.gltf()}, {names.buffer()}, {names.color()}, {names.normal()}};
  }

  std::string Title() const override { return Path(model_).filename(); }

 private:
  std::string model_, name_, out_;
  std::optional<int> views_, columns_, size_;
};

absl::Status Validate(const google::protobuf::Message& spec) {
  const auto& job = static_cast<const Job&>(spec);
  KILN_RETURN_IF_ERROR(Require(!job.model().empty(), "a views job needs a model"));
  if (job.views() != 0) KILN_RETURN_IF_ERROR(RequireRange("--views", job.views(), 2, kMostViews));
  KILN_RETURN_IF_ERROR(RequireRange("--columns", job.columns(), 0, kMostViews));
  KILN_RETURN_IF_ERROR(RequireRange("--size", job.size(), 0, kLargestTile));
  KILN_RETURN_IF_ERROR(
      Require(job.size() % 4 == 0, "--size must be a multiple of 4, as compressed blocks are"));
  KILN_RETURN_IF_ERROR(Require(job.name().find('/') == std::string::npos && job.name().size() <= 200,
                               "--name must be a file's name, with no folder"));
  return RequireTreePaths({job.model(), job.folder_in_pack()});
}

}  // namespace

JobKind Kind() {
  return {.name = "views",
          .summary = "Bake an art pack's far level: pictures of a model from all round",
          .example = "kiln views my-pack/oak/lod0.gltf -o my-pack/oak --views 16 --columns 8",
          .spec = &Job::default_instance(),
          .validate = Validate,
          .new_command = []() -> std::unique_ptr<JobCommand> { return std::make_unique<ViewsCommand>(); }};
}

}  // namespace kiln::views
