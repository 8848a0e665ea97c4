#include "jobs/kit/pack_levels.h"

#include <algorithm>

#include "base/text.h"
#include "base/tree_path.h"
#include "formats/artpack/manifest.h"

namespace kiln::art {

absl::Status CheckLevelName(const std::string& name) {
  return Require(name.find('/') == std::string::npos && name.size() <= 200,
                 "--name must be a file's name, with no folder");
}

std::string LevelStem(const std::string& name, const std::string& model) {
  std::string stem = name.empty() ? std::string(StemOf(model)) : name;
  std::ranges::replace(stem, ':', '_');
  std::ranges::replace(stem, '\\', '_');
  return stem;
}

std::string FolderInPack(const Path& folder) {
  std::error_code error;
  const Path whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(folder / "", error), error) / "";
  for (Path pack = whole.parent_path(); pack.has_relative_path(); pack = pack.parent_path()) {
    if (!std::filesystem::exists(pack / kManifestName, error)) continue;
    const Path way = whole.parent_path().lexically_relative(pack);
    return way == "." ? "" : Printable(way.native());
  }
  return "";
}

}  // namespace kiln::art
