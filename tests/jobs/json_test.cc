#include "formats/document/json.h"

#include "formats/document/json_writer.h"
#include "tests/jobs/inputs.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes +=
        {static_cast<char>(big_endian ? unit >> 8 : unit), static_cast<char>(big_endian ? unit : unit >> 8)};
  }
  return bytes;
}

TEST(Json, ReadsFilesAsPeopleSaveThem) {
  const std::string commented = R"(// "a comment, ]
      {"name": "é, ]//", /* } */ "size": 4.081e3, "list": [1, /**/ ], // last
      })";
  const std::u16string wide = u"{\"name\": \"é, ]//\", \"size\": 4081}";
  for (const std::string& text : std::vector<std::string>{
           "\xEF\xBB\xBF{\r\n\t\"name\": \"é, ]//\",\r\n\"size\": 4081.0\r\n}\r\n", commented,
           Utf16(u'\uFEFF' + wide, false), Utf16(u'\uFEFF' + wide, true), Utf16(wide, false)}) {
    Problems problems;
    const auto document = JsonDocument::Parse(text, "a.json", problems);
    ASSERT_THAT(Places(problems), IsEmpty()) << text;
    EXPECT_EQ(document->root()["name"].Text(), "é, ]//");
    EXPECT_EQ(document->root()["size"].Integer(0, 9999), 4081);
  }
}

TEST(Json, GivesTheLineOfASyntaxError) {
  Problems problems;
  EXPECT_EQ(JsonDocument::Parse("{\n  \"a\": 1,\n  \"b\" 2\n}", "a.json", problems), nullptr);
  EXPECT_THAT(Places(problems), ElementsAre("error bad-json line 3"));
  EXPECT_THAT(problems.list()[0].message, HasSubstr("column 7"));
}

TEST(Json, WarnsOfDuplicateAndUnknownKeys) {
  Problems problems;
  const auto document =
      JsonDocument::Parse(R"({"a/b": [0, {"scale": 1, "scale": 2, "rotatoin": 3}]})", "a.json", problems);
  const JsonNode node = document->root()["a/b"].At(1);
  node.ExpectKeys({"scale", "rotation"});
  EXPECT_EQ(node["scale"].Number(0), 2);
  EXPECT_THAT(Places(problems),
              ElementsAre("warning duplicate-key /a~1b/1/scale", "warning unknown-key /a~1b/1/rotatoin"));
  EXPECT_THAT(problems.list()[1].message, HasSubstr("\"rotation\""));
}

TEST(Json, ReportsEveryWrongValueAndFallsBack) {
  Problems problems;
  const auto document =
      JsonDocument::Parse(R"({"a": "1", "b": 1.5, "c": 11, "d": 1e300, "e": null})", "a.json", problems);
  const JsonNode root = document->root();
  EXPECT_EQ(root["a"].Number(7), 7);
  EXPECT_EQ(root["b"].Integer(0, 10), std::nullopt);
  EXPECT_EQ(root["c"].Integer(0, 10), std::nullopt);
  EXPECT_EQ(root["d"].Number(7), 7);
  EXPECT_EQ(root["e"].Required().Text("none"), "none");
  EXPECT_THAT(Places(problems),
              ElementsAre("error wrong-type /a", "error wrong-type /b", "error out-of-range /c",
                          "error out-of-range /d", "error missing-value /e"));
}

TEST(Json, RefusesDeepNesting) {
  Problems problems;
  EXPECT_EQ(JsonDocument::Parse(std::string(100'000, '['), "a.json", problems), nullptr);
  EXPECT_THAT(Places(problems), ElementsAre("error too-large "));
}

TEST(JsonValue, KeepsOrderAndWritesCountsAsIntegers) {
  EXPECT_EQ(JsonValue::Object({{"z", 3.0}, {"a", JsonValue::Array({0.5, true, "\"é"})}}).Text(),
            "{\n  \"z\": 3,\n  \"a\": [\n    0.5,\n    true,\n    \"\\\"é\"\n  ]\n}\n");
}

TEST(Problems, KeepTheErrorAfterAFloodOfWarnings) {
  Problems problems;
  for (int i = 0; i < 5000; ++i) problems.Warning("odd", {"a", std::to_string(i)}, "odd");
  problems.Error("bad", {"a", "end"}, "bad");
  EXPECT_EQ(problems.list().size(), 1002);
  EXPECT_EQ(problems.list().back().code, "bad");
}

}  // namespace
}  // namespace kiln
