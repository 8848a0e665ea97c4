#include "jobs/kit/options.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "formats/effects/catalogue.h"
#include "formats/effects/character_table.h"
#include "formats/limits.h"
#include "jobs/kit/command.h"
#include "render/sheets/sheet.h"

namespace kiln {
namespace {

using testing::ElementsAreArray;

v1::Option OptionOf(const std::string& kind, const std::string& flag) {
  const v1::Kind described = std::ranges::find(AllKinds(), kind, &JobKind::name)->Describe();
  return *std::ranges::find(described.options(), flag, &v1::Option::flag);
}

TEST(Options, EveryDefaultIsValidAndEveryFlagHasHelp) {
  for (const JobKind& kind : AllKinds()) {
    const std::unique_ptr<JobCommand> command = kind.new_command();
    for (const OptionField& option : OptionsOf(command->arguments())) {
      const v1::Option& about = option.about();
      SCOPED_TRACE(kind.name + ' ' + about.field());
      const std::unique_ptr<Message> arguments(command->arguments().New());
      EXPECT_TRUE(about.default_value().empty() || option.Add(about.default_value(), *arguments).ok());
      EXPECT_TRUE(about.flag().empty() || !about.help().empty());
      EXPECT_EQ(about.has_min(), about.has_max());
      EXPECT_TRUE(!about.flag().starts_with('-') || option.is_switch() || !about.placeholder().empty());
    }
  }
}

// A proto cannot name a constant, so these are written there as well as beside the format's reader.
TEST(Options, ThoseThatReplaceAFilesKeyTakeTheSameValues) {
  EXPECT_THAT(OptionOf("vfx", "--layout").choices(), ElementsAreArray(kLayoutNames));
  EXPECT_THAT(OptionOf("vfx", "--caster").choices(), ElementsAreArray(kOwnCharacters));
  EXPECT_THAT(OptionOf("vfx", "--movement").choices(), ElementsAreArray(kMovementNames));
  EXPECT_THAT(OptionOf("vfx", "--weapon").choices(), ElementsAreArray(kWeaponNames));
  EXPECT_THAT(OptionOf("sheets", "--plane").choices(), ElementsAreArray(kPlaneNames));
  EXPECT_THAT(OptionOf("sheets", "--mount").choices(), ElementsAreArray(kMountNames));
  EXPECT_EQ(OptionOf("vfx", "--targets").max(), limits::kEffectTargets);
  EXPECT_EQ(OptionOf("vfx", "--reach").max(), limits::kEffectReach);
  EXPECT_EQ(OptionOf("bake", "--tile").max(), limits::kTilePx);
  EXPECT_EQ(OptionOf("bake", "--footprint").max(), limits::kFootprint);
  EXPECT_EQ(OptionOf("sheets", "--frames").max(), limits::kSheetFrames);
  EXPECT_EQ(OptionOf("sheets", "--frame-size").max(), limits::kSheetFrameSide);
  EXPECT_EQ(OptionOf("sheets", "--fps").max(), limits::kFps);
}

}  // namespace
}  // namespace kiln
