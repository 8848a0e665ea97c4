#include "service/client/overwrite_checks.h"

#include <fmt/core.h>

#include <fstream>
#include <set>

#include "base/numbered_name.h"
#include "base/tree_path.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

std::string Shown(const Path& path) { return path.lexically_normal(); }

absl::Status CheckFile(const Path& path, const SourceFiles& sources,
                       const std::set<std::string_view>& replaceable = {}) {
  for (const SourceFile* source : sources.At(path)) {
    if (replaceable.contains(source->path)) continue;
    return absl::InvalidArgumentError(
        Shown(path) +
        " is one of the job's own inputs, and would be written over; send the results elsewhere");
  }
  return absl::OkStatus();
}

absl::Status CheckSequence(const Path& pattern, const SourceFiles& sources) {
  const std::optional<NumberedName> sequence = NumberedName::Parse(pattern.filename());
  std::error_code error;
  for (fs::directory_iterator entry(pattern.parent_path(), error), end; sequence && entry != end;
       entry.increment(error)) {
    if (sequence->NumberOf(entry->path().filename())) KILN_RETURN_IF_ERROR(CheckFile(*entry, sources));
  }
  return absl::OkStatus();
}

// A picture beside a model may be source art even if the model does not name it.
absl::Status CheckFolder(const Path& folder, const SourceFiles& sources) {
  const SourceFile* source = sources.Below(folder);
  if (source == nullptr) return absl::OkStatus();
  return absl::InvalidArgumentError(fmt::format(
      "{} holds the job's own input {}, and files there would be written over; give -o another folder",
      Shown(folder), source->location.filename().native()));
}

// Some of what a folder holds may be links to inputs that lie elsewhere.
absl::Status CheckFolderAndLinks(const Path& folder, const SourceFiles& sources) {
  KILN_RETURN_IF_ERROR(CheckFolder(folder, sources));
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    KILN_RETURN_IF_ERROR(entry->is_symlink(error) && entry->is_directory(error) ? CheckFolder(*entry, sources)
                                                                                : CheckFile(*entry, sources));
  return absl::OkStatus();
}

absl::Status CheckMark(const Path& path, const std::string& mark) {
  std::string header(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(header.data(), std::ssize(header));
  return Require(!file.is_open() || header.find(mark) != std::string::npos,
                 Shown(path) +
                     " is not as Kiln drew it, and would be written over; move it, or send the "
                     "results elsewhere");
}

}  // namespace

absl::Status CheckExpectedOutputs(std::span<const ExpectedOutput> outputs, const Destination& destination,
                                  const SourceFiles& sources) {
  for (const ExpectedOutput& output : outputs) {
    const auto location = destination.Locate(output.path);
    // A bad name is left for the job to report.
    if (!location || !IsTreePath(output.path)) continue;
    const Path path = location->path();
    KILN_RETURN_IF_ERROR(output.kind == ExpectedOutput::kFolder     ? CheckFolderAndLinks(path, sources)
                         : output.kind == ExpectedOutput::kSequence ? CheckSequence(path, sources)
                                                                    : CheckFile(path, sources));
    if (!output.mark.empty()) KILN_RETURN_IF_ERROR(CheckMark(path, output.mark));
  }
  return absl::OkStatus();
}

absl::Status CheckResults(const v1::ListResultsResponse& results, std::span<const Path> changed,
                          const Destination& destination, const SourceFiles& sources) {
  const std::set<std::string_view> replaceable(results.replaceable_inputs().begin(),
                                               results.replaceable_inputs().end());
  for (const Path& path : changed) KILN_RETURN_IF_ERROR(CheckFile(path, sources, replaceable));
  for (const v1::FileSet& set : results.file_sets()) {
    const auto location =
        set.exclusive() && !set.incomplete() ? destination.Locate(set.folder()) : std::nullopt;
    if (location) KILN_RETURN_IF_ERROR(CheckFolder(location->path(), sources));
  }
  return absl::OkStatus();
}

}  // namespace kiln
