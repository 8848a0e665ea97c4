#include "render/core/label.h"

#include <gtest/gtest.h>

namespace kiln {
namespace {

std::vector<Rgba> Written(std::string_view text, int room = 60) {
  Image picture(60, kLabelHeight);
  DrawLabel(picture, {0, 0}, text, {255, 255, 255, 255}, room);
  std::vector<Rgba> ink = picture.cells;
  for (Rgba& texel : ink) texel.a = 0;
  return ink;
}

TEST(Label, DrawsEachCharacterOfAnyScriptInOneCell) {
  EXPECT_EQ(LabelWidth("Жеλe\u0301"), 4 * kLabelAdvance);
  // These three are one shape in Latin, Greek and Cyrillic.
  EXPECT_TRUE(Written("A\u0391\u0410") == Written("AAA"));
  EXPECT_FALSE(Written("Ж") == Written("λ"));
  EXPECT_FALSE(Written("e\u0301", kLabelAdvance) == Written("e"));
  EXPECT_TRUE(Written("Жλ€", 2 * kLabelAdvance) == Written("Ж…"));
  // Beh and alef take their initial and final forms, and not their lone ones.
  EXPECT_TRUE(Written("\u0628\u0627") == Written("\uFE91\uFE8E"));
  EXPECT_TRUE(Written("\u0628\u0627", 60) != Written("\uFE8F\uFE8D"));
}

}  // namespace
}  // namespace kiln
