#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <sstream>

#include "formats/heightmap/reader.h"
#include "formats/picture/picture.h"
#include "formats/world/manifest.h"
#include "tests/jobs/inputs.h"
#include "tests/support/status.h"

namespace kiln {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsNan;

std::string Little(uint32_t value, int bytes) {
  return {reinterpret_cast<const char*>(&value), static_cast<size_t>(bytes)};
}

// 3x2 signed 16-bit values, with the pixels last so that every truncation loses something.
std::string SmallTiff(uint32_t width = 3, uint32_t height = 2) {
  const std::vector<std::pair<int, uint32_t>> tags = {{256, width}, {257, height}, {258, 16}, {262, 1},
                                                      {273, 98},    {279, 12},     {339, 2}};
  std::string bytes = "II" + Little(42, 2) + Little(8, 4) + Little(tags.size(), 2);
  for (const auto& [tag, value] : tags) {
    bytes += Little(tag, 2) + Little(4, 2) + Little(1, 4) + Little(value, 4);
  }
  bytes += Little(0, 4);
  for (const int metres : {-20, 0, 1, 300, -32768, 8848}) bytes += Little(metres, 2);
  return bytes;
}

std::vector<std::string> PlacesOfFaults(std::string_view bytes, const std::string& file = "land") {
  Problems problems;
  const bool read = ReadHeightmap(bytes, file, std::nullopt, problems).has_value();
  EXPECT_NE(read, problems.has_errors());
  return Places(problems);
}

std::vector<float> ValuesOf(std::string_view bytes) {
  Problems problems;
  return ReadHeightmap(bytes, "land", std::nullopt, problems).value().values.cells;
}

std::vector<std::string> Samples() {
  Gray16Image levels(9, 7);
  for (size_t i = 0; i < levels.cells.size(); ++i) levels.cells[i] = i * i * 977;
  return {SmallTiff(), Must(EncodePng(levels)), Must(EncodeExr(Grid<float>(9, 7, 2.5F))),
          "ncols 2\nnrows 2\n1 2\n3 4"};
}

TEST(Heightmap, ReadsSignedTiffAsMetres) {
  EXPECT_THAT(ValuesOf(SmallTiff()), ElementsAre(-20, 0, 1, 300, IsNan(), 8848));
}

TEST(Heightmap, AnAuxXmlIsRefusedIfItIsCutShortOrHasADoctype) {
  const auto first_height = [](const std::string& xml) {
    Problems problems;
    const std::optional<Heightmap> read =
        ReadHeightmap("ncols 1 nrows 1 8", "land", std::nullopt, problems, {.aux_xml = xml});
    return read ? std::optional(read->values.cells[0]) : std::nullopt;
  };
  const std::string whole =
      R"(<PAMDataset><PAMRasterBand band="1"><Scale>0.5</Scale></PAMRasterBand></PAMDataset>)";
  EXPECT_EQ(first_height(whole), 4);
  EXPECT_EQ(first_height("<!DOCTYPE PAMDataset>" + whole), std::nullopt);
  for (size_t size = 1; size < whole.size(); ++size) {
    EXPECT_EQ(first_height(whole.substr(0, size)), std::nullopt) << size;
  }
}

TEST(Heightmap, ATruncationIsRefusedUnlessEveryValueSurvives) {
  for (const std::string& whole : Samples()) {
    for (size_t size = 0; size < whole.size(); ++size) {
      const std::string cut = whole.substr(0, size);
      if (PlacesOfFaults(cut).empty()) {
        EXPECT_EQ(ValuesOf(cut), ValuesOf(whole)) << size;
      }
    }
  }
}

RC_GTEST_PROP(Heightmap, ADamagedByteGivesHeightsOrAnError, (uint8_t byte)) {
  std::string bytes = *rc::gen::elementOf(Samples());
  bytes[*rc::gen::resize(100, rc::gen::inRange<size_t>(0, bytes.size()))] = static_cast<char>(byte);
  Problems problems;
  const std::optional<Heightmap> read = ReadHeightmap(bytes, "land", std::nullopt, problems);
  RC_ASSERT(read.has_value() != problems.has_errors());
  if (read) RC_ASSERT(std::ssize(read->values.cells) == int64_t{read->values.width} * read->values.height);
}

TEST(Heightmap, RefusesAClaimedSizeBeforeAllocating) {
  EXPECT_THAT(PlacesOfFaults(SmallTiff(60'000, 60'000)), ElementsAre("error too-large "));
  EXPECT_THAT(PlacesOfFaults("ncols 60000\nnrows 60000\n1"), ElementsAre("error too-large "));
}

TEST(EsriAscii, ReadsWhatToolsWrite) {
  EXPECT_THAT(ValuesOf("\xEF\xBB\xBFNCOLS\t3\r\nNROWS 2.0\r\nxllcenter -1,5\r\ndx 2\r\nNODATA_value "
                       "-3.4028234663852886e+38\r\n"
                       " 1,5 +2 -3.4028235e38\r\n4e2\r\n nan -9999 \r\n\r\n\x1A"),
              ElementsAre(1.5, 2, IsNan(), 400, IsNan(), -9999));
  EXPECT_THAT(ValuesOf("ncols 2\nnrows 1\n-9999 7"), ElementsAre(IsNan(), 7));
}

TEST(EsriAscii, NamesTheLineOfAFault) {
  EXPECT_THAT(PlacesOfFaults("ncols 2\nnrows 2\n1 2\n3 4m"), ElementsAre("error bad-heightmap line 4"));
  EXPECT_THAT(PlacesOfFaults("ncols 2\nnrows 1\n1 2\n3 4\n"), ElementsAre("error bad-heightmap line 4"));
  EXPECT_THAT(PlacesOfFaults("ncols 2\nnrows -1\n1 2"), ElementsAre("error bad-heightmap line 2"));
  EXPECT_THAT(PlacesOfFaults("ncols 2\nnrows 1\n1,2,3 4"), ElementsAre("error bad-heightmap line 3"));
}

std::vector<std::string> ManifestFaults(const std::string& text) {
  Problems problems;
  terrain::ReadManifest(text, "World.json", false, problems);
  return Places(problems);
}

// The manifest that holds `value` at `pointer`.
std::string Holding(std::string_view pointer, std::string value) {
  for (; !pointer.empty(); pointer = pointer.substr(0, pointer.rfind('/'))) {
    value = fmt::format(R"({{"{}": {}}})", pointer.substr(pointer.rfind('/') + 1), value);
  }
  return value;
}

TEST(Manifest, EveryNumberRefusesAbsurdValuesAtItsOwnKey) {
  const std::map<std::string, std::string> keys = {
      {"", "vertices_per_side quad_cm sea_level_m spawn_pad_m streaming_grid_components"},
      {"/elevation_m", "min max"},
      {"/source", "seed peak_m land_share plates width smooth_passes"},

      {"/erosion",
       "coarse_factor coarse_droplets coarse_lifetime fine_droplets fine_lifetime fine_scale inertia "
       "capacity "
       "min_slope deposit_rate erode_rate evaporation gravity min_erode_slope max_change max_speed max_load "
       "strata_period_m strata_contrast thermal_passes talus_deg thermal_share crags ledges"},
      {"/water", "spring_km2 river_width meander"},
      {"/erosion/stream_power", "steps strength uplift area_exponent max_slope_deg creep"},
      {"/layers",
       "rock_slope_start rock_slope_full high_altitude_start_m high_altitude_full_m breakup_slope breakup_m "
       "breakup_size_m wear_rock ridge_rock deposit_meadow"}};
  for (const auto& [section, names] : keys) {
    std::istringstream words(names);
    for (std::string key; words >> key;) {
      const std::string pointer = fmt::format("{}/{}", section, key);
      for (const char* value : {"-1e6", "1e300"}) {
        EXPECT_THAT(ManifestFaults(Holding(pointer, value)), ElementsAre("error out-of-range " + pointer));
      }
      EXPECT_THAT(ManifestFaults(Holding(pointer, "\"NaN\"")), ElementsAre("error wrong-type " + pointer));
      Problems problems;
      terrain::ReadManifest(Holding(pointer, "NaN"), "World.json", false, problems);
      EXPECT_THAT(problems.list().at(0).message, HasSubstr('"' + key + '"'));
    }
  }
}

TEST(Manifest, ReportsEveryProblemAtOnce) {
  EXPECT_THAT(ManifestFaults("{}"), IsEmpty());
  EXPECT_THAT(
      ManifestFaults(R"({"name": "../x", "elevation_m": {"min": 5, "max": 5}, "source": {"kind": "file"},
                                 "erosion": {"fine_droplets": 1e9, "fine_lifetime": 500, "talus": 30}})"),
      ElementsAre("error bad-name /name", "error bad-value /elevation_m/max",
                  "error missing-value /source/path", "error too-large /erosion/fine_droplets",
                  "warning unknown-key /erosion/talus"));
}

TEST(Manifest, SaysWhatItWouldOtherwiseGuessOrIgnore) {
  EXPECT_THAT(ManifestFaults(
                  R"({"seed": 3, "source": {"kind": "noise", "path": "a.png", "elevation_m": {"max": 9}}})"),
              ElementsAre("warning unknown-key /seed", "warning unknown-key /source/path",
                          "error missing-value /source/elevation_m/min"));
}

TEST(Manifest, StreamPowerIsOnForGeneratedSourcesAndOffForFiles) {
  const auto enabled = [](const std::string& text, bool file_given = false) {
    Problems problems;
    return terrain::ReadManifest(text, "World.json", file_given, problems)
        .value()
        .erosion.stream_power.enabled;
  };
  EXPECT_TRUE(enabled("{}"));
  EXPECT_TRUE(enabled(R"({"source": {"kind": "plates"}})"));
  EXPECT_FALSE(enabled("{}", true));
  EXPECT_FALSE(enabled(R"({"source": {"path": "a.png"}})"));
  EXPECT_FALSE(enabled(R"({"erosion": {"stream_power": false}})"));
  EXPECT_FALSE(enabled(R"({"erosion": {"stream_power": {"enabled": false}}})"));
  EXPECT_TRUE(enabled(R"({"erosion": {"stream_power": {"steps": 3}}})", true));
}

}  // namespace
}  // namespace kiln
