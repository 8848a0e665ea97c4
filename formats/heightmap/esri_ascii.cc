#include "formats/heightmap/esri_ascii.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/parse_number.h"
#include "base/text.h"
#include "formats/document/text_encoding.h"
#include "formats/heightmap/reader.h"

namespace kiln {
namespace {

constexpr std::array<std::string_view, 10> kKeys = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                                    "xllcenter", "yllcenter",   "cellsize",  "dx",
                                                    "dy",        "nodata_value"};

bool IsKey(std::string_view word) { return std::ranges::count(kKeys, AsciiLower(word)) > 0; }

// Control characters count as space, which covers DOS's end-of-file mark.
bool IsSpace(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

// Removes the next word from `rest` and returns it, or "" at the end.
std::string_view TakeWord(std::string_view& rest) {
  const auto* start = std::find_if_not(rest.begin(), rest.end(), IsSpace);
  const auto* end = std::find_if(start, rest.end(), IsSpace);
  rest = {end, rest.end()};
  return {start, end};
}

// ArcGIS writes decimal commas where the locale has them.
std::optional<double> ParseNumber(std::string_view word) {
  if (const size_t comma = word.find(','); comma != std::string_view::npos) {
    return ParseNumber(std::string(word).replace(comma, 1, "."));
  }
  return NumberOfWord(word);
}

class Parser {
 public:
  Parser(std::string_view text, const std::string& file, Problems& problems)
      : text_(text), rest_(text), file_(file), problems_(problems) {}

  std::optional<Raster> Parse() {
    if (!ReadHeader()) return std::nullopt;
    const std::optional<int64_t> columns = Size("ncols");
    const std::optional<int64_t> rows = Size("nrows");
    if (!columns || !rows) return std::nullopt;
    if (const absl::Status size = CheckHeightmapSize(*columns, *rows); !size.ok()) {
      ReportHeightmapError(size, file_, problems_);
      return std::nullopt;
    }
    Heightmap heightmap;
    heightmap.values.width = static_cast<int>(*columns);
    heightmap.values.height = static_cast<int>(*rows);
    if (!ReadValues(heightmap.values)) return std::nullopt;
    const RasterMetadata metadata{.placement = Placement(heightmap.values)};
    return Raster{std::move(heightmap), metadata};
  }

 private:
  std::optional<GridPlacement> Placement(const Grid<float>& values) const {
    const glm::dvec2 cell(Number("dx", Number("cellsize", 0)), Number("dy", Number("cellsize", 0)));
    if (cell.x == 0 || cell.y == 0) return std::nullopt;
    const glm::dvec2 corner(Number("xllcorner", Number("xllcenter", cell.x / 2) - cell.x / 2),
                            Number("yllcorner", Number("yllcenter", cell.y / 2) - cell.y / 2));
    const glm::dvec2 size = cell * glm::dvec2(values.width, values.height);
    return GridPlacement{corner + size / 2.0, {cell.x, 0}, {0, -cell.y}};
  }

  double Number(const std::string& key, double absent) const {
    return header_.contains(key) ? header_.at(key) : absent;
  }

  bool ReadHeader() {
    for (std::string_view ahead = rest_; IsKey(TakeWord(ahead)); ahead = rest_) {
      const std::string key = AsciiLower(TakeWord(rest_));
      const std::optional<double> number = TakeNumber();
      if (!number) return false;
      header_[key] = *number;
    }
    return true;
  }

  std::optional<int64_t> Size(const std::string& key) {
    const double size = Number(key, 0);
    if (size >= 1 && size <= 1e15 && size == std::floor(size)) return static_cast<int64_t>(size);
    Refuse(fmt::format("the header needs {}, as a whole number above 0", key));
    return std::nullopt;
  }

  // The grid grows with what the file holds, whatever its header claims.
  bool ReadValues(Grid<float>& values) {
    const auto no_data = static_cast<float>(Number("nodata_value", -9999));
    const size_t wanted = static_cast<size_t>(values.width) * values.height;
    values.cells.reserve(std::min(wanted, rest_.size()));
    while (!AtEnd() && values.cells.size() <= wanted) {
      const std::optional<double> number = TakeNumber();
      if (!number) return false;
      values.cells.push_back(static_cast<float>(*number) == no_data ? NAN : static_cast<float>(*number));
    }
    if (values.cells.size() == wanted) return true;
    Refuse(fmt::format(
        "the header promises {}x{} heights, but {}; check ncols and nrows, and that the file is whole",
        values.width, values.height,
        values.cells.size() > wanted ? "more follow" : fmt::format("only {} follow", values.cells.size())));
    return false;
  }

  bool AtEnd() const { return std::ranges::all_of(rest_, IsSpace); }

  std::optional<double> TakeNumber() {
    const std::string_view word = TakeWord(rest_);
    const std::optional<double> number = word.size() < 100 ? ParseNumber(word) : std::nullopt;
    if (!number) Refuse(fmt::format("expected a number, but found \"{}\"", Printable(word, 40)));
    return number;
  }

  void Refuse(const std::string& message) {
    const auto line = 1 + std::count(text_.begin(), rest_.begin(), '\n');
    problems_.Error("bad-heightmap", {file_, fmt::format("line {}", line)}, message);
  }

  std::string_view text_;
  std::string_view rest_;
  const std::string& file_;
  Problems& problems_;
  std::map<std::string, double> header_;
};

}  // namespace

bool IsEsriAscii(std::string_view bytes) {
  const std::string start = ToUtf8(bytes.substr(0, 256));
  std::string_view rest = start;
  return IsKey(TakeWord(rest));
}

std::optional<Raster> ReadEsriAscii(std::string_view bytes, const std::string& file, Problems& problems) {
  const std::string text = ToUtf8(bytes);
  return Parser(text, file, problems).Parse();
}

}  // namespace kiln
