#include "service/client/delivery.h"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <set>
#include <thread>

#include "base/numbered_name.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "service/process/machine.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// Younger temporary files may belong to another delivery that is under way.
constexpr std::chrono::hours kAbandonedAfter{1};

bool IsAlreadyThere(const Path& path, const v1::Blob& blob) {
  std::error_code error;
  return fs::file_size(path, error) == blob.size_bytes() && !error &&
         DigestOfFile(path).value_or("") == blob.sha256();
}

// A file that is wanted, and where.
struct Parcel {
  v1::Blob blob;
  Path path;
};

// After a small edit to a large library, this hashing is most of the delivery.
std::vector<char> FindAlreadyThere(const std::vector<Parcel>& parcels) {
  std::vector<char> there(parcels.size());
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(std::min(UsableCores(), 8));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t i = next++; i < parcels.size(); i = next++) {
        there[i] = static_cast<char>(IsAlreadyThere(parcels[i].path, parcels[i].blob));
      }
    });
  }
  threads.clear();
  return there;
}

// Removes the files below `folder` that `patterns` match and that were not delivered, and then the folders
// that this emptied. No link to a folder is followed.
absl::Status RemoveMatches(const Path& folder, const std::vector<std::string_view>& patterns,
                           const std::set<Path>& delivered, bool& removed) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    bool doomed = false;
    std::vector<std::string_view> deeper;
    for (const std::string_view pattern : patterns) {
      const size_t slash = pattern.find('/');
      if (!MatchesGlob(pattern.substr(0, slash), entry->path().filename().native())) continue;
      doomed = doomed || slash == std::string_view::npos;
      if (slash != std::string_view::npos) deeper.push_back(pattern.substr(slash + 1));
    }
    if (doomed && entry->is_regular_file(error) && !delivered.contains(entry->path())) {
      if (fs::remove(*entry, error); error) return FileError(error.value(), "remove", *entry);
      removed = true;
    } else if (bool below = false;
               !deeper.empty() && !entry->is_symlink(error) && entry->is_directory(error)) {
      KILN_RETURN_IF_ERROR(RemoveMatches(*entry, deeper, delivered, below));
      if (below && fs::is_empty(*entry, error)) removed = fs::remove(*entry, error) || removed;
    }
  }
  return absl::OkStatus();
}

bool HasSequenceMark(const Path& path) {
  std::string start(4096, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(kSequenceMark) != std::string::npos;
}

absl::Status RemoveSequence(const Path& folder, const v1::StaleFiles::Sequence& sequence) {
  const NumberedName names{sequence.prefix(), sequence.digits(), sequence.suffix()};
  for (int64_t number = sequence.first();; ++number) {
    const Path path = folder / names.At(number);
    std::error_code error;
    if (!fs::is_regular_file(path, error) || !HasSequenceMark(path)) return absl::OkStatus();
    if (fs::remove(path, error); error) return FileError(error.value(), "remove", path);
  }
}

absl::Status RemoveStaleFiles(const v1::ListResultsResponse& results, const Destination& destination,
                              const std::vector<Parcel>& parcels) {
  std::set<Path> delivered;
  for (const Parcel& parcel : parcels) delivered.insert(parcel.path);
  for (const v1::StaleFiles& stale : results.stale_files()) {
    const std::optional<Path> folder = destination.PathOf(stale.folder());
    if (!folder) continue;
    if (stale.has_sequence()) KILN_RETURN_IF_ERROR(RemoveSequence(*folder, stale.sequence()));
    bool removed = false;
    KILN_RETURN_IF_ERROR(
        RemoveMatches(*folder, {stale.names().begin(), stale.names().end()}, delivered, removed));
  }
  return absl::OkStatus();
}

// Creates the folder, or clears it of what a killed delivery left.
absl::Status PrepareFolder(const Path& folder) {
  KILN_RETURN_IF_ERROR(MakeFolders(folder));
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const bool is_abandoned =
        entry->path().filename().native().starts_with(kTemporaryPrefix) && entry->is_regular_file(error) &&
        fs::file_time_type::clock::now() - entry->last_write_time(error) > kAbandonedAfter;
    if (is_abandoned && !fs::remove(*entry, error) && error)
      return FileError(error.value(), "remove", *entry);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Parcel>> ListParcels(const v1::ListResultsResponse& results,
                                                const Destination& destination) {
  // The list came over the network, and is about to become paths.
  for (const v1::StaleFiles& stale : results.stale_files()) KILN_RETURN_IF_ERROR(ValidateStaleFiles(stale));
  std::vector<Parcel> parcels;
  std::set<Path> taken;
  for (const v1::File& file : results.files()) {
    KILN_RETURN_IF_ERROR(ValidateFile(file));
    const std::optional<Path> path = destination.PathOf(file.path());
    if (!path) continue;
    if (std::error_code error;
        !destination.detours.empty() && !taken.insert(fs::absolute(*path, error).lexically_normal()).second) {
      return absl::AlreadyExistsError("two of them would be " + path->string() +
                                      "; record under another name");
    }
    parcels.push_back({file.blob(), *path});
  }
  return parcels;
}

}  // namespace

std::optional<Path> Destination::PathOf(const std::string& tree_path) const {
  for (const Detour& detour : detours) {
    if (tree_path == detour.from) return Path(detour.to) / "";
    if (const auto below = PathBelow(detour.from, tree_path)) return Path(detour.to) / *below;
  }
  return folder.empty() ? std::nullopt : std::optional(Path(folder) / tree_path);
}

absl::Status Deliver(Backend& backend, const v1::ListResultsResponse& results, const Destination& destination,
                     const TransferProgress& on_download) {
  KILN_ASSIGN_OR_RETURN(const std::vector<Parcel> parcels, ListParcels(results, destination));
  const Path folder = destination.MainFolder();
  if (!parcels.empty()) KILN_RETURN_IF_ERROR(MakeFolders(folder));
  // Otherwise two deliveries could leave a sprite with some files from each.
  const Descriptor lock = LockFolder(folder);
  std::vector<v1::Blob> blobs;
  std::vector<Path> paths;
  std::set<Path> prepared;
  const std::vector<char> already_there = FindAlreadyThere(parcels);
  for (size_t i = 0; i < parcels.size(); ++i) {
    if (already_there[i] != 0) continue;
    const Path& path = parcels[i].path;
    if (std::error_code error; fs::is_directory(path, error)) return FileError(EISDIR, "write", path);
    if (prepared.insert(path.parent_path()).second) KILN_RETURN_IF_ERROR(PrepareFolder(path.parent_path()));
    blobs.push_back(parcels[i].blob);
    paths.push_back(path);
  }
  std::vector<PendingFile> staged;
  const auto stage = [&](size_t index, const IncomingBlob& incoming) -> absl::Status {
    KILN_ASSIGN_OR_RETURN(PendingFile file, ReceiveBlob(incoming, paths[index].parent_path()));
    return staged.emplace_back(std::move(file)).Close();
  };
  KILN_RETURN_IF_ERROR(backend.Fetch(blobs, stage, on_download));
  for (size_t i = 0; i < staged.size(); ++i) KILN_RETURN_IF_ERROR(staged[i].Commit(paths[i]));
  return RemoveStaleFiles(results, destination, parcels);
}

}  // namespace kiln
