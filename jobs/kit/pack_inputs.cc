#include "jobs/kit/pack_inputs.h"

#include <fcntl.h>

#include <set>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/container.h"
#include "formats/artpack/manifest.h"
#include "formats/extensions.h"
#include "formats/gltf/outline.h"
#include "formats/references.h"
#include "jobs/kit/model_inputs.h"

namespace kiln::art {
namespace {

bool IsBelowAny(const std::set<Path>& folders, Path file) {
  while (file.has_relative_path()) {
    if (folders.contains(file = file.parent_path())) return true;
  }
  return false;
}

// Recognises a packed file by its content, since it may have any name.
bool IsPackedFile(const Path& file) {
  if (!MayBePackedFile(file.native())) return false;
  Descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  return opened.is_open() && !absl::IsInvalidArgument(ContainerReader::Open(std::move(opened)).status());
}

// A script written for Windows may use backslashes.
Path OnThisMachine(const Path& path) {
  std::error_code error;
  return std::filesystem::exists(path, error) ? path : Path(WithForwardSlashes(path.native()));
}

void AddNeedsIfModel(const Path& file, InputList& inputs) {
  if (HasModelExtension(file.native())) AddModelNeeds(file, inputs, ModelUse::kCheck);
}

}  // namespace

void AddPack(const Path& folder, InputList& inputs, const FileFilter& is_ignored) {
  inputs.Add(folder / kManifestName);
  std::set<std::string> added = {""};
  const auto add = [&](const std::string& path) {
    const bool is_new = added.insert(path).second;
    if (is_new) inputs.AddWithin(folder, path);
    return is_new;
  };
  add(kManifestName);
  Problems left_for_the_job;
  const Manifest manifest =
      ReadManifest(inputs.ContentOf(folder / kManifestName).value_or(""), "", left_for_the_job);
  for (const ModelEntry& model : manifest.models) {
    for (const Level& level : model.levels) {
      if (!add(level.file.path)) continue;
      for (const std::string& uri :
           ReferencesOfGltf(inputs.ContentOf(folder / level.file.path).value_or(""))) {
        add(FollowUri(level.file.path, uri).value_or(""));
      }
    }
  }
  for (const SurfaceEntry& surface : manifest.surfaces) {
    for (const NamedFile& file : surface.Files()) add(file.path);
  }
  for (const Path& file : inputs.ListFolder(folder).value_or(std::vector<Path>())) {
    if (!is_ignored || !is_ignored(folder / file)) inputs.AddName(folder / file);
  }
}

std::vector<Path> AddArt(const Path& path, InputList& inputs, const FileFilter& is_wanted,
                         const FileFilter& is_ignored) {
  const std::optional<std::vector<Path>> files = inputs.ListFolder(path);
  if (!files && IsManifestName(path.native())) {
    AddPack(path.has_parent_path() ? path.parent_path() : ".", inputs, is_ignored);
    return {};
  }
  const Path location = OnThisMachine(path);
  if (!files) {
    inputs.Add(location);
    AddNeedsIfModel(location, inputs);
    return {location};
  }
  // This makes the tree reach up to the folder, even if it is empty.
  inputs.AddFound(path, path / kManifestName);
  std::set<Path> packs;
  for (const Path& file : *files) {
    if (IsManifestName(file.native())) packs.insert(file.parent_path());
  }
  std::vector<Path> loose;
  for (const Path& below : *files) {
    const Path file = location / below;
    if (IsBelowAny(packs, below) ||
        !(HasModelExtension(file.native()) || is_wanted(file) || IsPackedFile(file)))
      continue;
    inputs.AddFound(location, loose.emplace_back(file));
    AddNeedsIfModel(file, inputs);
  }
  for (const Path& pack : packs) AddPack(path / pack, inputs, is_ignored);
  return loose;
}

}  // namespace kiln::art
