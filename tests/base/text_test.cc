#include "base/text.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>

#include "base/tree_path.h"
#include "base/uri.h"

namespace kiln {
namespace {

TEST(Utf8, RefusesOverlongSurrogateAndCutCharacters) {
  EXPECT_TRUE(IsUtf8("Unicode❤♻ é 🌲"));
  for (const char* bad :
       {"\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x9D", "caf\xE9"}) {
    EXPECT_FALSE(IsUtf8(bad)) << Printable(bad);
  }
}

TEST(Printable, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("é\x1b[2J\n\xFF"), "é\\x1b[2J\\x0a\\xff");
  EXPECT_EQ(Printable("ééé", 3), "éé…");
}

RC_GTEST_PROP(Printable, AlwaysGivesOneLineOfUtf8, (const std::string& text)) {
  const std::string shown = Printable(text);
  RC_ASSERT(IsUtf8(shown) && shown.find('\n') == std::string::npos);
}

TEST(Percent, EscapesAllButUnreservedBytesAndLeavesStrayMarks) {
  EXPECT_EQ(PercentEncode("a b/é~+"), "a%20b%2F%C3%A9~%2B");
  EXPECT_EQ(PercentDecode("a%20b%2f%C3%A9+100%.png%4"), "a b/é+100%.png%4");
}

TEST(Glob, MatchesWholeNames) {
  EXPECT_TRUE(MatchesGlob("*_Shield", "Round_Shield"));
  EXPECT_TRUE(MatchesGlob("?H_Sword*", "1H_Sword"));
  EXPECT_TRUE(MatchesGlob("caf?", "café"));
  EXPECT_TRUE(MatchesGlob("arm[0]", "arm[0]"));
  EXPECT_TRUE(MatchesGlob("*ab", "aab"));
  EXPECT_FALSE(MatchesGlob("Sword", "1H_Sword"));
  EXPECT_FALSE(MatchesGlob("a*b", "abc"));
}

TEST(NearestName, ForgivesCaseAndTypos) {
  constexpr std::array<std::string_view, 3> kNames = {"rotation", "scale", "translation"};
  EXPECT_EQ(NearestName("Scael", kNames), "scale");
  EXPECT_EQ(NearestName("translate", kNames), "translation");
}

TEST(TreePath, RefusesEveryWayOut) {
  EXPECT_TRUE(IsTreePath("a b/..c/é.png"));
  for (const char* bad : {"", "/etc/passwd", "../a", "a/../../b", "a//b", "a/", "./a", "caf\xE9"}) {
    EXPECT_FALSE(IsTreePath(bad)) << Printable(bad);
  }
  EXPECT_FALSE(IsTreePath(std::string("a\0b", 3)));
}

TEST(TreePath, FollowsReferencesOnlyWithinTheTree) {
  EXPECT_EQ(FollowPath("a/b", "../c/./d.png"), "a/c/d.png");
  EXPECT_EQ(FollowPath("a", "../../a/d.png"), std::nullopt);
}

TEST(TreePath, ComparesWholeParts) {
  EXPECT_EQ(CommonFolder("art/trees", "art/tree"), "art");
  EXPECT_EQ(CommonFolder("art/tree", "art/tree/oak"), "art/tree");
  EXPECT_EQ(CommonFolder("a", "b"), "");
  EXPECT_EQ(PathBelow("art/tree", "art/trees/oak.glb"), std::nullopt);
  EXPECT_EQ(StemOf("v1.2/barrel.gltf.glb"), "barrel.gltf");
}

}  // namespace
}  // namespace kiln
