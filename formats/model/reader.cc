#include "formats/model/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/model/outline.h"

namespace kiln {

bool ModelParts::WantsClip(const std::string& name) const {
  return std::ranges::any_of(clips, [&](const std::string& pattern) { return MatchesClip(pattern, name); });
}

Problem AsMissing(std::string_view thing, Problem problem, const ModelParts& parts) {
  problem.severity = parts.skip_missing ? Severity::kWarning : Severity::kError;
  problem.message += parts.skip_missing ? fmt::format(" (baked without the {})", thing) : kSkipMissingAdvice;
  return problem;
}

void ReportMissing(std::string_view thing, ProblemCode code, const Place& place, const std::string& complaint,
                   const ModelParts& parts, Problems& problems) {
  problems.Add(AsMissing(thing, {Severity::kError, code, place, complaint}, parts));
}

std::optional<Model> ReadModel(const InputTree& inputs, const std::string& path, const ModelParts& parts,
                               PictureCache& pictures, Problems& problems) {
  const std::optional<std::string> bytes = inputs.Read(path, problems);
  return bytes ? ReadModel({inputs, path, *bytes, parts}, pictures, problems) : std::nullopt;
}

std::optional<Model> ReadModel(const ModelFile& file, PictureCache& pictures, Problems& problems) {
  const ModelFormat format = FormatOfModel(file.bytes, file.path);
  if (format == ModelFormat::kBlend) {
    problems.Error(
        "not-gltf", {file.path},
        "only Blender reads a .blend; export it with File > Export > glTF 2.0, ticking Custom Properties to "
        "keep uo_debris, or run: blender -b FILE.blend --python-expr \"import bpy; "
        "bpy.ops.export_scene.gltf(filepath='FILE.glb', export_extras=True, export_apply=True)\"");
    return std::nullopt;
  }
  Model model = format == ModelFormat::kGltf  ? ReadGltf(file, pictures, problems)
                : format == ModelFormat::kFbx ? ReadFbx(file, pictures, problems)
                : format == ModelFormat::kVox ? ReadVox(file, problems)
                                              : ReadObj(file, pictures, problems);
  if (file.parts.meshes != ModelParts::Meshes::kSkipped) pictures.EndModel();
  return problems.has_errors() ? std::nullopt : std::optional(std::move(model));
}

}  // namespace kiln
