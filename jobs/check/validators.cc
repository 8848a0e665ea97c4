// `kiln check` for models and PNG files.
#include "base/tree_path.h"
#include "formats/gltf/check/model_check.h"
#include "formats/model/reader.h"
#include "formats/picture/animation.h"
#include "formats/picture/picture.h"
#include "jobs/check/steps.h"
#include "jobs/kit/model_inputs.h"

namespace kiln::check {
namespace {

using Files = std::vector<std::string>;

Files ClaimModel(const Candidate& candidate, const InputTree& inputs) {
  Files files;
  if (HasEnding(candidate.path, {".gltf", ".glb"})) AddFilesOfModel(candidate.path, inputs, files);
  return files;
}

Files ClaimImportedModel(const Candidate& candidate, const InputTree& inputs) {
  Files files;
  if (HasEnding(candidate.path, {".fbx", ".obj", ".vox"})) AddFilesOfModel(candidate.path, inputs, files);
  return files;
}

// The only rule for FBX, OBJ and VOX is that a bake can read them, with all their clips.
void CheckImportedModel(const std::string& path, const InputTree& inputs, Problems& problems) {
  PictureCache pictures;
  const std::optional<Model> model = ReadModel(inputs, path, {.clips = {"*"}}, pictures, problems);
  if (model && model->meshes.empty() && model->clips.empty())
    problems.Error("empty-model", {path}, "it has no triangles and no clips; export it again");
}

bool IsPngFile(const Candidate& candidate) { return HasEnding(candidate.path, ".png"); }

void CheckPng(const std::string& path, const InputTree& inputs, Problems& problems) {
  const std::optional<std::string> bytes = inputs.Read(path, problems);
  absl::Status status = bytes ? DecodePngStrictly(*bytes).status() : absl::OkStatus();
  if (bytes && status.ok() && IsAnimation(*bytes)) status = DecodeAnimation(*bytes).status();
  // A landscape's maps may be larger than what Kiln decodes, and their chunks have been checked.
  if (!status.ok() && !absl::IsOutOfRange(status))
    problems.Error("bad-picture", {path}, "the picture " + MessageOf(status));
}

absl::Status Validate(const std::string& path, const InputTree& inputs, Context& context) {
  CheckCommonFile(path, inputs, context.problems());
  return absl::OkStatus();
}

}  // namespace

std::vector<Validator> CommonValidators() {
  return {{"glTF", ClaimModel, Validate},
          {"FBX, OBJ, VOX", ClaimImportedModel, Validate},
          {"PNG", ClaimAlone<IsPngFile>, Validate}};
}

bool IsCommon(const Validator& validator) { return validator.validate == Validate; }

void CheckCommonFile(const std::string& path, const InputTree& inputs, Problems& problems) {
  if (HasEnding(path, {".fbx", ".obj", ".vox"})) return CheckImportedModel(path, inputs, problems);
  HasEnding(path, ".png") ? CheckPng(path, inputs, problems) : CheckGltf(path, inputs, problems);
}

}  // namespace kiln::check
