#include "formats/model/outline.h"

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/gltf/outline.h"

namespace kiln {

ModelFormat FormatOfModel(std::string_view bytes, std::string_view file_name) {
  if (bytes.starts_with("glTF") || bytes.empty()) return ModelFormat::kGltf;
  if (bytes.starts_with("BLENDER") || HasEnding(file_name, ".blend")) return ModelFormat::kBlend;
  if (bytes.starts_with("VOX ") || HasEnding(file_name, ".vox")) return ModelFormat::kVox;
  if (bytes.starts_with("Kaydara FBX") || bytes.starts_with("; FBX") || HasEnding(file_name, ".fbx")) {
    return ModelFormat::kFbx;
  }
  return HasEnding(file_name, ".obj") ? ModelFormat::kObj : ModelFormat::kGltf;
}

bool HasModelExtension(std::string_view file_name) {
  return HasEnding(file_name, {".glb", ".gltf", ".obj", ".fbx", ".vox"});
}

ModelOutline OutlineModel(std::string_view bytes, std::string_view file_name, const ReadReference& read) {
  const ModelFormat format = FormatOfModel(bytes, file_name);
  if (format == ModelFormat::kBlend) return {};
  if (format == ModelFormat::kVox) return OutlineVox(bytes);
  if (format == ModelFormat::kObj) return OutlineObj(bytes, file_name, read);
  ModelOutline outline = format == ModelFormat::kFbx ? OutlineFbx(bytes, file_name) : OutlineGltf(bytes);
  std::vector<std::string>& clips = outline.clip_names;
  for (size_t i = 0; i < clips.size(); ++i) clips[i] = ClipName(clips[i], i, clips.size(), file_name);
  return outline;
}

void FollowModelReferences(std::string_view bytes, std::string_view file_name, ModelUse use,
                           const ReadReference& read, const std::function<bool(const std::string&)>& follow) {
  if (FormatOfModel(bytes, file_name) == ModelFormat::kGltf) {
    for (const std::string& uri : ReferencesOfGltf(bytes, use)) follow(uri);
    return;
  }
  for (const PictureChoices& choices : OutlineModel(bytes, file_name, read).pictures) {
    for (const std::string& guess : choices) {
      if (follow(guess)) break;
    }
  }
}

std::string ClipName(std::string_view stored, size_t index, size_t count, std::string_view file_name) {
  const bool from_mixamo = stored.find("mixamo.com") != std::string_view::npos;
  if (from_mixamo || (stored.empty() && count == 1)) return std::string(StemOf(file_name));
  return stored.empty() ? "clip" + std::to_string(index) : std::string(stored);
}

bool MatchesClip(std::string_view pattern, std::string_view name) {
  return MatchesGlob(pattern, name) || MatchesGlob(pattern, name.substr(name.rfind('|') + 1));
}

}  // namespace kiln
