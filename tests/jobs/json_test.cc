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
  EXPECT_EQ(node["scale"].Number(0), 2);
  EXPECT_EQ(node["rotation"].Number(0), 0);
  node.WarnOfUnreadKeys();
  EXPECT_THAT(Places(problems),
              ElementsAre("warning duplicate-key /a~1b/1/scale", "warning unknown-key /a~1b/1/rotatoin"));
  EXPECT_THAT(problems.list()[1].message, HasSubstr("\"rotation\""));
}

TEST(Json, OnlyKeysThatNobodyAskedForAreUnknown) {
  Problems problems;
  const auto document = JsonDocument::Parse(
      R"({"$schema": "a", "read": null, "allowed": 1, "probed": 1, "inner": {"$schema": "a"}})", "a",
      problems);
  const JsonNode root = document->root();
  root["read"].Number(0);
  root.AllowKey("allowed");
  EXPECT_TRUE(root.Has("probed"));
  root["inner"].WarnOfUnreadKeys();
  root.WarnOfUnreadKeys();
  root.WarnOfUnreadKeys();
  EXPECT_THAT(Places(problems),
              ElementsAre("warning unknown-key /inner/$schema", "warning unknown-key /probed"));
}

TEST(Json, SettlesRepeatedKeysAsAsked) {
  const auto dump = [](Duplicates duplicates, size_t warnings) {
    Problems problems;
    const auto document =
        JsonDocument::Parse(R"({"frames": {"b": 1, "a": 2, "b": 3, "b": 4}})", "a", problems, duplicates);
    EXPECT_EQ(problems.list().size(), warnings);
    std::string members;
    for (const JsonNode& member : document->root()["frames"].Members())
      members += std::string(member.key()) + member.Dump();
    return members;
  };
  EXPECT_EQ(dump(Duplicates::kKeepLast, 1), "a2b4");
  EXPECT_EQ(dump(Duplicates::kKeepFirst, 1), "b1a2");
  EXPECT_EQ(dump(Duplicates::kKeepAllFrames, 0), "b1a2b3b4");
}

TEST(Json, KnowsTheOrderAndLinesOfKeys) {
  Problems problems;
  const auto document =
      JsonDocument::Parse("\n{\"z\":\n[1,\n/*\n*/ {}],\n\"a/b\": \"\\n\", \"m\": 2}", "a", problems);
  const JsonNode root = document->root();
  EXPECT_THAT(root.Keys(), ElementsAre("z", "a/b", "m"));
  EXPECT_EQ(root["z"].line(), 2);
  EXPECT_EQ(root["z"].At(0).line(), 3);
  EXPECT_EQ(root["z"].At(1)["missing"].line(), 5);
  EXPECT_EQ(root["m"].line(), 6);
  EXPECT_EQ(document->LineOf("/a~1b"), 6);
  EXPECT_EQ(document->LineOf("/z/1/missing/0"), 5);
}

TEST(Json, ReadsEachNumberAsTheNearestDouble) {
  Problems problems;
  const auto document = JsonDocument::Parse(
      "[0.9868011474609375, 2.2250738585072011e-308, 1e-999, -0, 9007199254740993, 4.0]", "a", problems);
  const JsonNode root = document->root();
  EXPECT_EQ(root.At(0).Number(1), 0.9868011474609375);
  EXPECT_EQ(root.At(1).Number(1), 0x0.fffffffffffffp-1022);
  EXPECT_EQ(root.At(2).Number(1), 0);
  EXPECT_FALSE(std::signbit(root.At(3).Number(-1)));
  EXPECT_EQ(root.At(4).Dump() + ' ' + root.At(5).Dump(), "9007199254740993 4.0");
}

TEST(Json, RefusesWhatIsNoNumberOrCharacter) {
  for (const char* text :
       {"[1.9e308]", "[NaN]", R"(["\udc00"])", R"({"\udc00": 1})", "[\"\xF0", "", "[1] 2"}) {
    Problems problems;
    EXPECT_EQ(JsonDocument::Parse(text, "a", problems), nullptr) << text;
    EXPECT_THAT(Places(problems), ElementsAre("error bad-json line 1")) << text;
  }
}

TEST(Toml, IsReadLikeJsonAndReportsLines) {
  Problems problems;
  const auto document = JsonDocument::ParseToml(
      "z = 1.5\na = true\n[[list]]\nname = 'x'\nsiez = 2\nday = 2020-01-01", "a", problems);
  const JsonNode root = document->root();
  EXPECT_THAT(root.Keys(), ElementsAre("z", "a", "list"));
  EXPECT_EQ(root["z"].Number(0), 1.5);
  EXPECT_TRUE(root["a"].Bool(false));
  const JsonNode entry = root["list"].At(0);
  EXPECT_EQ(entry["name"].Text(), "x");
  entry["day"].Text();
  entry["size"].Required();
  entry.WarnOfUnreadKeys();
  EXPECT_EQ(JsonDocument::ParseToml("a = 1\na = 2", "b", problems), nullptr);
  EXPECT_THAT(Places(problems), ElementsAre("error wrong-type line 6", "error missing-value line 3",
                                            "warning unknown-key line 5", "error bad-toml line 2"));
  EXPECT_THAT(problems.list()[2].message, HasSubstr("\"size\""));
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

TEST(JsonValue, WritesNumbersAndEscapesInOneWay) {
  for (const auto& [number, text] : {std::pair(0.1, "0.1"),
                                     {-1.5e-5, "-1.5e-05"},
                                     {1e-4, "0.0001"},
                                     {1e16, "1e+16"},
                                     {100.0, "100.0"},
                                     {double{0.1F}, "0.10000000149011612"},
                                     {HUGE_VAL, "null"}})
    EXPECT_EQ(JsonFraction(number), text);
  EXPECT_EQ(JsonString("\x1B\t/\\\xFF"), "\"\\u001b\\t/\\\\\uFFFD\"");
  EXPECT_EQ(JsonValue::Array({JsonValue::Array(), JsonValue::Object()}).Text(), "[\n  [],\n  {}\n]\n");
}

TEST(Problems, KeepTheErrorAfterAFloodOfWarnings) {
  Problems problems;
  for (int i = 0; i < 5000; ++i) problems.Warning("unknown-key", {"a", std::to_string(i)}, "odd");
  problems.Error("bad-value", {"a", "end"}, "bad");
  EXPECT_EQ(problems.list().size(), 1002);
  EXPECT_EQ(problems.list().back().code, "bad-value");
}

}  // namespace
}  // namespace kiln
