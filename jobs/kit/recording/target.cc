#include "jobs/kit/recording/target.h"

#include <filesystem>

#include "base/numbered_name.h"
#include "base/text.h"
#include "base/tree_path.h"
#include "kiln/v1/recording.pb.h"

namespace kiln {

absl::Status CheckRecordPath(const std::string& typed) {
  namespace fs = std::filesystem;
  if (typed.empty()) return absl::OkStatus();
  const std::string file = WithForwardSlashes(typed);
  const std::string_view folder = FolderOf(file);
  KILN_RETURN_IF_ERROR(Require(!MatchesGlob("*%d*", folder) && !MatchesGlob("*%0?d*", folder) &&
                                   !MatchesGlob("*##*", FileNameOf(file)),
                               "--record numbers frames with %d or %04d in the file's own name"));
  std::error_code error;
  KILN_RETURN_IF_ERROR(
      Require(!file.ends_with('/') && !fs::is_directory(file, error), "--record " + file + " is a folder"));
  fs::path nearest = folder;
  while (nearest.has_relative_path() && !fs::exists(nearest, error)) nearest = nearest.parent_path();
  return Require(nearest.empty() || fs::is_directory(nearest, error),
                 "--record cannot write below " + nearest.string() + ", which is not a folder");
}

ExpectedOutput OutputOf(const v1::Recording& recording, const std::string& folder) {
  return {JoinPath(folder, recording.name()),
          NumberedName::Parse(recording.name()) ? ExpectedOutput::kSequence : ExpectedOutput::kFile};
}

}  // namespace kiln
