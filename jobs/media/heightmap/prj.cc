#include "jobs/media/heightmap/prj.h"

#include <absl/strings/ascii.h>

#include <map>
#include <sstream>

#include "base/text.h"
#include "jobs/limits.h"
#include "jobs/media/heightmap/ground_size.h"
#include "jobs/media/module_loader.h"
#include "jobs/media/text_encoding.h"

namespace kiln {
namespace {

// Lines such as "Projection UTM", "Units FEET" and "Zunits NO".
std::optional<CoordinateSystem> ReadArcInfoKeywords(const std::string& text) {
  std::map<std::string, std::string> values;
  std::istringstream lines(AsciiLower(text));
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
  if (needs_parameters || system.map_unit == 0) return std::nullopt;
  system.height_unit = LengthOfUnit(values["zunits"]);
  return system;
}

}  // namespace

absl::StatusOr<CoordinateSystem> ReadPrj(std::string_view bytes) {
  if (bytes.size() > limits::kPrjBytes) {
    return absl::OutOfRangeError("has a .prj of over " + ByteSize(limits::kPrjBytes) +
                                 ", which is no coordinate system; export it again");
  }
  std::string text = ToUtf8(bytes);
  absl::StripAsciiWhitespace(&text);
  if (text.empty()) return CoordinateSystem();
  KILN_ASSIGN_OR_RETURN(const Geodesy* geodesy, LoadFromModule<Geodesy>());
  const std::optional<CoordinateSystem> system =
      AsciiLower(text).starts_with("projection") ? ReadArcInfoKeywords(text) : geodesy->read_wkt(text);
  if (system) return *system;
  return absl::InvalidArgumentError(
      "has a .prj that names no coordinate system that Kiln knows; write that as WKT, as with gdalsrsinfo -o "
      "wkt1");
}

}  // namespace kiln
