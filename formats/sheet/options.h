// Reads and writes a sheet's JSON, which docs/sheets.md describes.
#pragma once

#include <set>

#include "formats/document/json.h"
#include "render/sheets/sheet.h"

namespace kiln {

// The options that a source, a file or the flags give for a sheet, before any defaults.
struct GivenOptions {
  std::optional<int> frames, w, h, rows, facings, radius;
  std::optional<double> fps, emissive, nudge;
  std::optional<glm::ivec2> anchor;
  std::optional<bool> is_self_lit, loop;
  std::optional<Plane> plane;
  std::optional<Mount> mount;
  std::optional<Projection> projection;
  std::optional<glm::dvec2> heights;
  std::optional<std::vector<Rgba>> glow;
  std::optional<std::vector<std::string>> with;
};

// Sets the options that `node` has, and keeps the rest.
void ReadOptions(const JsonNode& node, GivenOptions& given);

// Fills in the defaults that `name` implies, except `with` and `glow`. `given` must have frames, w and h.
SheetOptions CompleteOptions(const std::string& name, const GivenOptions& given);

// Reads a finished sheet's JSON. What it leaves out has the format's defaults, whatever its name.
std::optional<SheetOptions> ReadSheetOptions(const JsonNode& node, Problems& problems);

// Reports options that disagree with each other, or make too large a picture.
void CheckOptions(const std::string& name, const SheetOptions& options, const Place& place,
                  Problems& problems);

std::string OptionsText(const SheetOptions& options);

// Returns the names that the upright part of a zone may have, or none if the sheet is not a zone's ground.
std::vector<std::string> AirNamesOf(const std::string& name);

// Returns why no sheet may have this name, or "" if one may.
std::string WhyNotSheetName(std::string_view name);

// Writes a colour in the form "#ffd27a".
std::string HexOf(Rgba color);

// Returns the KeyOfColor of each texel that is not clear.
std::set<uint32_t> ColorsIn(const Image& picture);

}  // namespace kiln
