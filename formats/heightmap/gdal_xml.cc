#include "formats/heightmap/gdal_xml.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/parse_number.h"
#include "base/text.h"
#include "formats/document/xml.h"
#include "formats/heightmap/ground_size.h"
#include "formats/heightmap/prj.h"

namespace kiln {
namespace {

// The tag's roles and the sidecar's elements have the same names, but for their case.
absl::Status ReadBandProperty(const std::string& name, const std::string& text, RasterMetadata& band) {
  if (name == "unittype") band.height_unit = LengthOfUnit(text);
  if (name != "scale" && name != "offset" && name != "nodatavalue") return absl::OkStatus();
  const std::optional<double> number = NumberOfWord(text);
  if (!number || (name != "nodatavalue" && !std::isfinite(*number))) {
    return absl::InvalidArgumentError(
        fmt::format("the {} \"{}\" is not a number", name, Printable(text, 40)));
  }
  if (name == "nodatavalue") {
    band.no_data = number;
  } else {
    if (!band.mapping) band.mapping = ValueMapping();
    (name == "scale" ? band.mapping->scale : band.mapping->offset) = *number;
  }
  return absl::OkStatus();
}

absl::Status ReadGeoTransform(const std::string& text, Raster& raster) {
  std::vector<double> terms;
  for (const absl::string_view word : absl::StrSplit(text, ',')) {
    terms.push_back(NumberOfWord(std::string(absl::StripAsciiWhitespace(word))).value_or(NAN));
  }
  if (terms.size() != 6 || !std::ranges::all_of(terms, [](double term) { return std::isfinite(term); })) {
    return absl::InvalidArgumentError("a GeoTransform needs six numbers");
  }
  // This is how GDAL says that a file is not placed.
  if (terms == std::vector<double>{0, 1, 0, 0, 0, 1}) return absl::OkStatus();
  raster.metadata.placement = PlacementFromCorner({terms[0], terms[3]}, {terms[1], terms[4]},
                                                  {terms[2], terms[5]}, raster.heightmap.values);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RasterMetadata> ReadGdalMetadataTag(std::string_view xml) {
  RasterMetadata band;
  if (xml.empty()) return band;
  const absl::Status status = VisitXml(xml, [&](std::span<const XmlElement> path) {
    const XmlElement& item = path.back();
    if (item.name != "Item" || item.Attribute("sample") != "0") return absl::OkStatus();
    return ReadBandProperty(AsciiLower(item.Attribute("role")), item.text, band);
  });
  if (status.ok()) return band;
  return absl::InvalidArgumentError(
      fmt::format("has a damaged GDAL_METADATA tag ({}); export it again", MessageOf(status)));
}

absl::Status ApplyAuxXml(std::string_view xml, Raster& raster) {
  RasterMetadata& metadata = raster.metadata;
  RasterMetadata band;
  std::string wkt;
  const absl::Status status = VisitXml(xml, [&](std::span<const XmlElement> path) {
    const XmlElement& element = path.back();
    if (path.size() == 3 && path[1].name == "PAMRasterBand" && path[1].Attribute("band") == "1") {
      return ReadBandProperty(AsciiLower(element.name), element.text, band);
    }
    if (path.size() == 2 && element.name == "GeoTransform") return ReadGeoTransform(element.text, raster);
    if (path.size() == 2 && element.name == "SRS") wkt = element.text;
    // The second is ArcGIS's.
    metadata.has_control_points |= element.name == "GCP" || element.name == "SourceGCPs";
    return absl::OkStatus();
  });
  if (!status.ok()) {
    return absl::InvalidArgumentError(
        fmt::format("has a damaged .aux.xml ({}); correct or remove that file", MessageOf(status)));
  }
  if (band.mapping) metadata.mapping = band.mapping;
  if (band.no_data) metadata.no_data = band.no_data;
  if (band.height_unit > 0) metadata.height_unit = band.height_unit;
  if (wkt.empty()) return absl::OkStatus();
  KILN_ASSIGN_OR_RETURN(metadata.system, ReadPrj(wkt));
  metadata.system_source = "its .aux.xml";
  return absl::OkStatus();
}

}  // namespace kiln
