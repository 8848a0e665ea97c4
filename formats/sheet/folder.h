// A folder of finished sheets: NAME.png, NAME.json and perhaps NAME.height.png for each, and their index.
#pragma once

#include <map>
#include <set>

#include "formats/sheet/options.h"
#include "formats/trees.h"

namespace kiln {

inline constexpr const char* kSheetIndex = "vfx.json";
inline constexpr std::string_view kHeightsEnding = ".height.png";

// Returns whether an object has some of the keys that only a sheet's JSON has.
bool LooksLikeSheet(const JsonNode& root);

// Returns whether an object has every key that a finished sheet's JSON must have.
bool HasNeededOptions(const JsonNode& root);

// Returns the sheets' names in natural order. JSON that does not parse counts if a PNG has the same name.
std::vector<std::string> SheetsIn(const InputTree& inputs, const std::string& folder);

std::string OptionsPathOf(const std::string& folder, const std::string& name);
std::string PicturePathOf(const std::string& folder, const std::string& name);
std::string HeightsPathOf(const std::string& folder, const std::string& name);
// For a path that ends as a sheet's heights do, returns that of the sheet's JSON. Otherwise returns "".
std::string OptionsPathOfHeights(const std::string& path);

// Reads the options of a folder's sheets, each only once.
class SheetFolder {
 public:
  SheetFolder(const InputTree& inputs, std::string folder, Problems& problems)
      : inputs_(inputs), folder_(std::move(folder)), problems_(problems) {}

  // Returns a sheet's options, or null if they are too broken to use.
  const SheetOptions* Find(const std::string& name);
  // Returns `name`, then all the sheets its `with` leads to. Missing or broken ones are reported and omitted.
  std::vector<std::string> GroupOf(const std::string& name);
  // Returns the paths of the files that exist for these sheets and their groups.
  std::set<std::string> FilesOf(const std::vector<std::string>& names);

 private:
  const InputTree& inputs_;
  std::string folder_;
  Problems& problems_;
  std::map<std::string, std::optional<SheetOptions>> options_;
};

}  // namespace kiln
