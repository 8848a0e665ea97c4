#include "formats/heightmap/prj.h"

#include <absl/strings/ascii.h>

#include <map>
#include <sstream>

#include "base/text.h"
#include "formats/document/text_encoding.h"
#include "formats/heightmap/ground_size.h"
#include "formats/module_loader.h"

namespace kiln {
namespace {

// Reads lines such as "Projection UTM", "Units FEET" and "Zunits NO", put in lower case.
CoordinateSystem ReadArcInfoKeywords(const std::string& text) {
  std::map<std::string, std::string> values;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    if (std::string key; words >> key) words >> values[key];
  }
  const std::string& projection = values["projection"];
  CoordinateSystem system{.map_unit = LengthOfUnit(values["units"])};
  if (projection == "geographic") {
    system = InDegrees();
    if (values["units"] == "ds") system.map_unit /= 3600;
  }
  // These are far from true to scale, and the units alone would stretch the land.
  const bool needs_parameters = projection.starts_with("mercator") || projection == "equirectangular";
  system.is_unknown = needs_parameters || system.map_unit == 0;
  system.height_unit = LengthOfUnit(values["zunits"]);
  return system;
}

}  // namespace

absl::StatusOr<CoordinateSystem> ReadPrj(std::string_view bytes) {
  std::string text = ToUtf8(bytes);
  absl::StripAsciiWhitespace(&text);
  if (text.empty()) return CoordinateSystem();
  const std::string lower = AsciiLower(text);
  if (lower.starts_with("projection") || lower.starts_with("units")) return ReadArcInfoKeywords(lower);
  KILN_ASSIGN_OR_RETURN(const Geodesy* geodesy, LoadFromModule<Geodesy>());
  return geodesy->read_wkt(text);
}

}  // namespace kiln
