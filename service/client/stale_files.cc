#include "service/client/stale_files.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "base/text.h"
#include "base/tree_path.h"

namespace kiln {
namespace {

// A job's sets in one output folder.
struct MadeSets {
  std::map<std::string, DeliveryRecord::Set> sets;
  std::set<std::string> incomplete;
  // The paths of all the job's files there, including those of no set.
  std::set<std::string> paths;
};

std::map<Path, MadeSets> SetsByFolder(const v1::ListResultsResponse& results,
                                      const Destination& destination) {
  std::map<Path, MadeSets> folders;
  std::set<std::string> incomplete;
  for (const v1::FileSet& set : results.file_sets()) {
    if (set.incomplete()) incomplete.insert(set.name());
    // This makes an entry even for a set that has become empty.
    const auto location = set.folder().empty() ? std::nullopt : destination.Locate(set.folder());
    if (location) folders[location->root].sets[set.name()];
  }
  for (const v1::File& file : results.files()) {
    const auto location = destination.Locate(file.path());
    if (!location) continue;
    MadeSets& made = folders[location->root];
    made.paths.insert(location->below);
    if (!file.file_set().empty()) made.sets[file.file_set()].files[location->below] = file.blob().sha256();
  }
  for (auto& [folder, made] : folders) made.incomplete = incomplete;
  return folders;
}

// Returns the manifest's path relative to the output folder, which stays right when the project is moved. It
// is empty if the manifest is not on this machine.
std::string ManifestFrom(const Path& folder, const v1::SetManifest& manifest, const SourceFiles& sources) {
  const SourceFile* file = manifest.path().empty() ? nullptr : sources.Unchanged(manifest.path());
  if (file == nullptr) return "";
  const Path real = RealPath(file->location.parent_path()) / file->location.filename();
  return Printable(real.lexically_relative(RealPath(folder)).native());
}

// Enters the sets in the record, and returns the recorded files that are no longer made.
DigestsByPath Enter(MadeSets made, const std::string& manifest, bool is_partial, DeliveryRecord& record) {
  DigestsByPath stale;
  record.Forget(made.paths);
  std::set<std::string> listed;
  for (auto& [name, set] : made.sets) {
    listed.insert(name);
    set.manifest = manifest;
    made.incomplete.contains(name) ? record.Extend(name, set) : stale.merge(record.Replace(name, set));
  }
  // A renamed sprite that fails must not take its predecessor with it.
  if (!manifest.empty() && !is_partial && made.incomplete.empty())
    stale.merge(record.DropUnlisted(manifest, listed));
  return stale;
}

void AddUnwantedInputs(const v1::ListResultsResponse& results, const Destination& destination,
                       const SourceFiles& sources, std::vector<StaleFile>& stale) {
  const std::set<std::string_view> replaceable(results.replaceable_inputs().begin(),
                                               results.replaceable_inputs().end());
  for (const v1::StaleFiles& files : results.stale_files()) {
    for (const std::string& name : files.names()) {
      const auto location = destination.Locate(JoinPath(files.folder(), name));
      const auto inputs = location ? sources.At(location->path()) : std::vector<const SourceFile*>();
      const auto input = std::ranges::find_if(
          inputs, [&](const SourceFile* each) { return replaceable.contains(each->path); });
      if (input != inputs.end()) stale.push_back({*location, (*input)->sha256});
    }
  }
}

// A record may have come with a download, so it is not followed through a link to another folder.
bool IsUntouched(const StaleFile& file) {
  const Path path = file.location.path();
  std::error_code error;
  return Holds(RealPath(file.location.root), RealPath(path.parent_path())) &&
         std::filesystem::is_regular_file(path, error) && DigestOfFile(path).value_or("") == file.sha256;
}

}  // namespace

std::vector<StaleFile> UpdateRecords(const v1::ListResultsResponse& results, const Destination& destination,
                                     const SourceFiles& sources, DeliveryRecords& records) {
  std::vector<StaleFile> stale;
  for (auto& [folder, made] : SetsByFolder(results, destination)) {
    if (!records.contains(folder)) continue;
    const std::string manifest = ManifestFrom(folder, results.manifest(), sources);
    for (const auto& [path, digest] :
         Enter(std::move(made), manifest, results.manifest().partial(), records.at(folder))) {
      if (sources.At(folder / path).empty()) stale.push_back({{folder, path}, digest});
    }
  }
  AddUnwantedInputs(results, destination, sources, stale);
  return stale;
}

absl::StatusOr<int> RemoveStaleFiles(const std::vector<StaleFile>& files) {
  int count = 0;
  for (const StaleFile& file : files) {
    if (!IsUntouched(file)) continue;
    const Path path = file.location.path();
    if (unlink(path.c_str()) != 0) return FileError(errno, "remove", path);
    ++count;
    std::string_view folder = FolderOf(file.location.below);
    while (!folder.empty() && rmdir((file.location.root / folder).c_str()) == 0) folder = FolderOf(folder);
  }
  return count;
}

}  // namespace kiln
