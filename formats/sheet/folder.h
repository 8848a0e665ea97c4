// A folder of finished sheets: NAME.png and NAME.json for each, and their index.
#pragma once

#include <map>
#include <set>

#include "formats/sheet/options.h"
#include "formats/trees.h"

namespace kiln {

inline constexpr const char* kSheetIndex = "vfx.json";

// Whether an object has some of the keys that only a sheet's JSON has.
bool LooksLikeSheet(const JsonNode& root);

// Whether it has all that a finished sheet's must.
bool HasNeededOptions(const JsonNode& root);

// The names, in natural order, of a folder's JSON files that are sheets', or are beside a PNG and too damaged
// to tell.
std::vector<std::string> SheetsIn(const InputTree& inputs, const std::string& folder);

std::string OptionsPathOf(const std::string& folder, const std::string& name);
std::string PicturePathOf(const std::string& folder, const std::string& name);

// Reads each sheet's options once.
class SheetFolder {
 public:
  SheetFolder(const InputTree& inputs, std::string folder, Problems& problems)
      : inputs_(inputs), folder_(std::move(folder)), problems_(problems) {}

  // Null if they are past use.
  const SheetOptions* Find(const std::string& name);
  // The sheet, and then all that its `with` leads to. Those that are missing or past use are reported and
  // left out.
  std::vector<std::string> GroupOf(const std::string& name);
  // The paths of those that there are, for their groups.
  std::set<std::string> FilesOf(const std::vector<std::string>& names);

 private:
  const InputTree& inputs_;
  std::string folder_;
  Problems& problems_;
  std::map<std::string, std::optional<SheetOptions>> options_;
};

}  // namespace kiln
