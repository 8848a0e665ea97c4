#include "service/client/delivery.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <thread>

#include "base/digest.h"
#include "base/tree_path.h"
#include "formats/sheet/folder.h"
#include "formats/sheet/index.h"
#include "jobs/kit/sheet_files.h"
#include "service/client/overwrite_checks.h"
#include "service/client/staging.h"
#include "service/client/stale_files.h"
#include "service/process/machine.h"
#include "service/queue/validation.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// One of the job's files, and the path that it is to have on this machine.
struct OutputFile {
  v1::Blob blob;
  Path path;
};

bool IsAlreadyThere(const OutputFile& file) {
  std::error_code error;
  return fs::file_size(file.path, error) == file.blob.size_bytes() && !error &&
         DigestOfFile(file.path).value_or("") == file.blob.sha256();
}

// Returns the files whose content would change. It uses threads, as this hashing is most of the delivery
// after a small edit to a large library.
std::vector<OutputFile> FindChanged(const std::vector<OutputFile>& files) {
  std::vector<char> is_there(files.size());
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(std::min(UsableCores(), 8));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t i = next++; i < files.size(); i = next++) is_there[i] = IsAlreadyThere(files[i]) ? 1 : 0;
    });
  }
  threads.clear();
  std::vector<OutputFile> changed;
  for (size_t i = 0; i < files.size(); ++i) {
    if (is_there[i] == 0) changed.push_back(files[i]);
  }
  return changed;
}

// The results came over the network, and their names are about to become paths.
absl::Status ValidateResults(const v1::ListResultsResponse& results) {
  for (const v1::File& file : results.files()) KILN_RETURN_IF_ERROR(ValidateFile(file));
  for (const v1::FileSet& set : results.file_sets()) KILN_RETURN_IF_ERROR(ValidateFileSet(set));
  for (const v1::StaleFiles& stale : results.stale_files()) KILN_RETURN_IF_ERROR(ValidateStaleFiles(stale));
  return absl::OkStatus();
}

// Gives each real folder one spelling, so that no folder is locked or recorded twice.
Destination WithRealFolders(Destination destination) {
  std::map<Path, std::string> spellings;
  const auto respell = [&](std::string& folder) {
    if (!folder.empty()) folder = spellings.try_emplace(RealPath(folder) / "", folder).first->second;
  };
  respell(destination.folder);
  for (OutputRedirect& redirect : destination.redirects) respell(redirect.to);
  return destination;
}

class Delivery {
 public:
  Delivery(const v1::ListResultsResponse& results, const Destination& destination, const SourceFiles& sources)
      : results_(results), destination_(WithRealFolders(destination)), sources_(sources) {}

  absl::StatusOr<internal::Delivered> Run(Backend& backend, const TransferProgress& on_download) {
    KILN_RETURN_IF_ERROR(ListFiles());
    if (roots_.empty()) return delivered_;
    KILN_RETURN_IF_ERROR(LockAndReadRecords());
    StagingArea staging(journal_folder_);
    std::vector<OutputFile> changed = FindChanged(files_);
    SpareEditedFiles(changed);
    KILN_RETURN_IF_ERROR(CheckPlaces(changed));
    const std::vector<StaleFile> stale = UpdateRecords(results_, destination_, sources_, records_);
    for (const Path& folder : FoldersOf(files_)) ClearAbandonedFiles(folder);

    KILN_RETURN_IF_ERROR(staging.Prepare(FoldersOf(changed)));
    std::vector<v1::Blob> blobs;
    std::ranges::transform(changed, std::back_inserter(blobs), &OutputFile::blob);
    const auto stage = [&](size_t i, const IncomingBlob& blob) {
      const Path& path = changed[i].path;
      return IsSheetIndex(path) && HasChanged(path) ? StageMergedIndex(blob, path, staging)
                                                    : staging.Add(blob, path);
    };
    KILN_RETURN_IF_ERROR(backend.Fetch(blobs, stage, on_download));
    KILN_RETURN_IF_ERROR(StageRecords(staging));
    KILN_RETURN_IF_ERROR(staging.Commit());
    KILN_ASSIGN_OR_RETURN(const int removed, RemoveStaleFiles(WithoutDelivered(stale)));
    for (const Path& record : emptied_records_) unlink(record.c_str());
    delivered_.set_removed(removed);
    return delivered_;
  }

 private:
  static std::set<Path> FoldersOf(const std::vector<OutputFile>& files) {
    std::set<Path> folders;
    for (const OutputFile& file : files) folders.insert(file.path.parent_path());
    return folders;
  }

  // Notes an output folder that the delivery changes, and returns its real path.
  const Path& AddRoot(const Path& root) {
    const auto [entry, is_new] = roots_.try_emplace(root);
    if (is_new) entry->second = RealPath(root);
    return entry->second;
  }

  absl::Status ListFiles() {
    std::set<Path> taken;
    for (const v1::File& file : results_.files()) {
      const auto location = destination_.Locate(file.path());
      if (!location) continue;
      const Path real = AddRoot(location->root) / location->below;
      if (!taken.insert(real).second) {
        return absl::AlreadyExistsError("two of them would be " + location->path().native() +
                                        "; record under another name");
      }
      files_.push_back({file.blob(), location->path()});
      internal::Delivered::File& entry = *delivered_.add_files();
      entry.set_path(real);
      entry.set_sha256(file.blob().sha256());
      entry.set_updated(IsSheetIndex(real) ||
                        (!results_.replaceable_inputs().empty() && !sources_.At(real).empty()));
    }
    for (const v1::StaleFiles& stale : results_.stale_files()) {
      if (const auto location = destination_.Locate(stale.folder())) AddRoot(location->root);
    }
    return absl::OkStatus();
  }

  // Without the locks, two deliveries could leave a sprite with some files from each. They are taken in one
  // order, so that neither can wait for the other.
  absl::Status LockAndReadRecords() {
    std::map<Path, Path> by_real_path;
    for (const auto& [root, real] : roots_) by_real_path[real] = root;
    for (const auto& [real, root] : by_real_path) {
      KILN_RETURN_IF_ERROR(MakeFolders(root));
      locks_.push_back(LockFolder(root));
      records_[root] = DeliveryRecord::Read(root);
    }
    const Path main = destination_.MainFolder();
    journal_folder_ = roots_.contains(main) ? main : roots_.begin()->first;
    return absl::OkStatus();
  }

  // Takes out of `changed` each editable file that is there, and is not what Kiln last wrote there.
  void SpareEditedFiles(std::vector<OutputFile>& changed) {
    std::map<Path, std::string> recorded;
    for (const v1::FileSet& set : results_.file_sets()) {
      for (const std::string& path : set.editable()) {
        const auto location = destination_.Locate(path);
        if (location && records_.contains(location->root))
          recorded[location->path()] = records_.at(location->root).DigestAt(location->below);
      }
    }
    std::erase_if(changed, [&](const OutputFile& file) {
      std::error_code error;
      const bool is_edited = recorded.contains(file.path) && fs::exists(file.path, error) &&
                             DigestOfFile(file.path).value_or("?") != recorded.at(file.path);
      if (is_edited) delivered_.add_kept(file.path);
      return is_edited;
    });
  }

  absl::Status CheckPlaces(const std::vector<OutputFile>& changed) const {
    std::vector<Path> paths;
    for (const OutputFile& file : changed) {
      if (IsFolder(file.path)) return FileError(EISDIR, "write", file.path);
      paths.push_back(file.path);
    }
    const absl::Status spared = CheckResults(results_, paths, destination_, sources_);
    return spared.ok() ? spared : absl::FailedPreconditionError(spared.message());
  }

  bool IsSheetIndex(const Path& path) const {
    return path.filename() == kSheetIndex &&
           std::ranges::any_of(results_.replaceable_inputs(),
                               [](const std::string& input) { return FileNameOf(input) == kSheetIndex; });
  }

  // Returns whether the file differs from the one that the job read.
  bool HasChanged(const Path& path) const {
    const absl::StatusOr<std::string> digest = DigestOfFile(path);
    return digest.ok() && std::ranges::count(sources_.At(path), *digest, &SourceFile::sha256) == 0;
  }

  // Jobs that run side by side into one folder each index only the sheets that were there at their start.
  absl::Status StageMergedIndex(const IncomingBlob& blob, const Path& path, StagingArea& staging) const {
    std::string index;
    KILN_RETURN_IF_ERROR(blob.content([&](std::string_view chunk) {
      index += chunk;
      return absl::OkStatus();
    }));
    if (DigestOf(index) != blob.blob.sha256())
      return absl::DataLossError("the index arrived damaged; fetch it again");
    std::set<std::string> own;
    for (const OutputFile& file : files_) own.insert(file.path.filename());
    const std::string merged = MergeSheetIndex(index, path, own);
    return staging.Add({BlobOf(merged), SourceOf(merged)}, path);
  }

  // A stale path may lead to a file that is still wanted: by a link, or where letter case is ignored.
  std::vector<StaleFile> WithoutDelivered(std::vector<StaleFile> stale) const {
    if (stale.empty()) return stale;
    std::vector<SourceFile> files;
    files.reserve(files_.size());
    for (const OutputFile& file : files_) files.push_back({.location = file.path});
    const SourceFiles delivered(std::move(files));
    std::erase_if(stale, [&](const StaleFile& file) { return !delivered.At(file.location.path()).empty(); });
    return stale;
  }

  absl::Status StageRecords(StagingArea& staging) {
    for (const auto& [root, record] : records_) {
      const std::string text = record.Text();
      const OutputFile file{BlobOf(text), root / DeliveryRecord::kFileName};
      if (text.empty()) {
        emptied_records_.push_back(file.path);
      } else if (!IsAlreadyThere(file)) {
        KILN_RETURN_IF_ERROR(staging.Add({file.blob, SourceOf(text)}, file.path));
      }
    }
    return absl::OkStatus();
  }

  const v1::ListResultsResponse& results_;
  const Destination destination_;
  const SourceFiles& sources_;
  std::vector<OutputFile> files_;
  // The output folders that it changes, each with its real path.
  std::map<Path, Path> roots_;
  Path journal_folder_;
  std::vector<Descriptor> locks_;
  DeliveryRecords records_;
  std::vector<Path> emptied_records_;
  internal::Delivered delivered_;
};

}  // namespace

absl::StatusOr<internal::Delivered> Deliver(Backend& backend, const v1::ListResultsResponse& results,
                                            const Destination& destination, const SourceFiles& sources,
                                            const TransferProgress& on_download) {
  KILN_RETURN_IF_ERROR(ValidateResults(results));
  return Delivery(results, destination, sources).Run(backend, on_download);
}

}  // namespace kiln
