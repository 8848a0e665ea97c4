#include "service/queue/validation.h"

#include <fmt/core.h>

#include <set>
#include <sstream>

#include "base/digest.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "formats/limits.h"
#include "service/messages.h"

namespace kiln {
namespace {

constexpr int kMaxThreads = 1024;
constexpr int kMaxTags = 16;
constexpr size_t kMaxKeyBytes = 200;
constexpr size_t kMaxFolderBytes = 4096;

absl::Status Refuse(std::string_view subject, std::string_view complaint) {
  return absl::InvalidArgumentError(fmt::format("\"{}\" {}", Printable(subject, 300), complaint));
}

absl::Status ValidatePath(const std::string& path) {
  return IsTreePath(path) ? absl::OkStatus()
                          : Refuse(path, "is not a relative UTF-8 path that stays inside its tree");
}

absl::Status ValidateFolder(const std::string& folder) {
  return folder.empty() ? absl::OkStatus() : ValidatePath(folder);
}

absl::Status ValidateTree(const google::protobuf::RepeatedPtrField<v1::File>& files) {
  KILN_RETURN_IF_ERROR(ValidateFileCount(files.size()));
  std::set<std::string_view> paths;
  for (const v1::File& file : files) {
    KILN_RETURN_IF_ERROR(file.unavailable().empty() ? ValidateFile(file) : ValidatePath(file.path()));
    if (!paths.insert(file.path()).second) return Refuse(file.path(), "is listed twice");
  }
  return absl::OkStatus();
}

absl::Status ValidatePlan(const v1::Plan& plan) {
  if (plan.tasks_size() > limits::kTasksPerJob) {
    return absl::InvalidArgumentError(fmt::format("a job may have at most {} tasks", limits::kTasksPerJob));
  }
  for (int i = 0; i < plan.tasks_size(); ++i) {
    const v1::PlannedTask& task = plan.tasks(i);
    KILN_RETURN_IF_ERROR(ValidateFolder(task.root()));
    KILN_RETURN_IF_ERROR(ValidateFileSet(task.file_set()));
    if (task.first_part() < 0 || task.first_part() > i)
      return Refuse(task.name(), "comes before its first part");
    for (const std::string& input : task.inputs()) KILN_RETURN_IF_ERROR(ValidatePath(input));
    for (const v1::Dependency& dependency : task.dependencies()) {
      KILN_RETURN_IF_ERROR(ValidateFolder(dependency.folder()));
      if (dependency.task() < 0 || dependency.task() >= i) {
        return Refuse(task.name(), "must depend only on earlier tasks");
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateFileCount(int files) {
  return Require(files <= limits::kFilesPerTree,
                 fmt::format("{} files are over the limit of {}", files, limits::kFilesPerTree));
}

absl::Status ValidateBlob(const v1::Blob& blob) {
  if (!IsDigest(blob.sha256())) return Refuse(blob.sha256(), "is not a SHA-256 in 64 lower-case hex digits");
  if (blob.size_bytes() <= limits::kBlobBytes) return absl::OkStatus();
  return Refuse(blob.sha256(), "is over the limit of " + ByteSize(limits::kBlobBytes));
}

absl::Status ValidateFile(const v1::File& file) {
  KILN_RETURN_IF_ERROR(ValidatePath(file.path()));
  return ValidateBlob(file.blob());
}

absl::Status ValidateStaleFiles(const v1::StaleFiles& stale) {
  for (const std::string& name : stale.names()) KILN_RETURN_IF_ERROR(ValidatePath(name));
  return ValidateFolder(stale.folder());
}

absl::Status ValidateFileSet(const v1::FileSet& set) { return ValidateFolder(set.folder()); }

absl::Status ValidateDevice(const std::string& device) {
  const bool is_index = device.size() <= 2 && device.find_first_not_of("0123456789") == std::string::npos &&
                        (device == "0" || !device.starts_with('0'));
  if (is_index || device == "software" || device == "gpu") return absl::OkStatus();
  return Refuse(device, "is not a device; give software, gpu or a device's number");
}

std::vector<std::string> SplitTags(const std::vector<std::string>& lists) {
  std::set<std::string> tags;
  for (const std::string& list : lists) {
    std::istringstream stream(list);
    for (std::string tag; std::getline(stream, tag, ',');) tags.insert(tag);
  }
  return {tags.begin(), tags.end()};
}

absl::Status SettleTags(v1::JobOptions& options) {
  std::vector<std::string> tags = SplitTags({options.tags().begin(), options.tags().end()});
  if (std::erase(tags, "gpu") > 0) {
    KILN_RETURN_IF_ERROR(Require(options.device().empty() || options.device() == "gpu",
                                 "--require gpu and --device both choose the device; give only one"));
    options.set_device("gpu");
  }
  options.mutable_tags()->Assign(tags.begin(), tags.end());
  return absl::OkStatus();
}

absl::Status ValidateTags(const google::protobuf::RepeatedPtrField<std::string>& tags) {
  for (const std::string& tag : tags) {
    if (!IsWord(tag, "-_.=:/")) return Refuse(tag, "is not a tag; use 1 to 64 letters, digits and -_.=:/");
  }
  return Require(tags.size() <= kMaxTags, fmt::format("there may be at most {} tags", kMaxTags));
}

absl::Status ValidateOptions(const v1::JobOptions& options) {
  if (options.threads() < 0 || options.threads() > kMaxThreads) {
    return absl::InvalidArgumentError(
        fmt::format("--threads must be from 1 to {}, not {}", kMaxThreads, options.threads()));
  }
  KILN_RETURN_IF_ERROR(ValidateTags(options.tags()));
  return ValidateDevice(options.device());
}

absl::Status ValidateRequest(const v1::SubmitJobRequest& request) {
  if (request.idempotency_key().size() > kMaxKeyBytes) {
    return Refuse(request.idempotency_key(), "is too long a key");
  }
  if (request.input_folder().size() > kMaxFolderBytes) {
    return Refuse(request.input_folder(), "is too long a path");
  }
  KILN_RETURN_IF_ERROR(ValidateOptions(request.options()));
  return ValidateTree(request.inputs());
}

absl::Status ValidateResult(const v1::TaskResult& result) {
  if (result.outcome() == v1::TaskResult::OUTCOME_UNSPECIFIED ||
      !v1::TaskResult::Outcome_IsValid(result.outcome())) {
    return absl::InvalidArgumentError("the result has no outcome");
  }
  for (const v1::File& file : result.files()) {
    KILN_RETURN_IF_ERROR(file.unavailable().empty() ? ValidateBlob(file.blob())
                                                    : Refuse(file.path(), "is unavailable"));
  }
  for (const v1::StaleFiles& stale : result.stale_files()) KILN_RETURN_IF_ERROR(ValidateStaleFiles(stale));
  KILN_RETURN_IF_ERROR(ValidateTree(result.files()));
  return ValidatePlan(result.plan());
}

absl::Status ValidateWorker(const v1::Worker& worker) {
  std::vector<const std::string*> texts = {&worker.id(), &worker.name(), &worker.build(), &worker.renderer()};
  for (const auto& renderer : worker.renderers()) texts.push_back(&renderer.second);
  for (const std::string* text : texts) {
    if (*text != Printable(*text, 400)) return Refuse(*text, "is not one short line of text");
  }
  KILN_RETURN_IF_ERROR(Require(worker.ByteSizeLong() < 65'536, "the worker's description is too long"));
  return ValidateTags(worker.tags());
}

absl::Status ValidateLease(const v1::Lease& lease) {
  return IsWord(lease.job_id(), "") ? absl::OkStatus() : Refuse(lease.job_id(), "is not a job's id");
}

absl::Status RequireUploaded(const v1::File* missing) {
  if (missing == nullptr) return absl::OkStatus();
  return absl::FailedPreconditionError(
      fmt::format("the content of {} has not been uploaded", Printable(missing->path())));
}

}  // namespace kiln
