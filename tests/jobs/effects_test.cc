// Effects files: what they mean, and how their faults are reported.
#include "formats/effects/library.h"
#include "render/effects/shape.h"
#include "tests/jobs/inputs.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Effects : public testing::Test {
 protected:
  const EffectLibrary& Open(const Files& files) {
    return library_.emplace(TreeOf(folder_, files), EffectFiles{{""}}, problems_);
  }

  Effect Read(const std::string& effects, const std::string& key = "a") {
    return Open({{"a.json", R"({"effects": )" + effects + "}"}}).FindEffect(key, {}).value_or(Effect());
  }

  std::vector<std::string> Faults() const { return Places(problems_); }
  std::string Message(size_t index) const { return problems_.list().at(index).message; }

 private:
  TestFolder folder_;
  Problems problems_;
  std::optional<EffectLibrary> library_;
};

TEST_F(Effects, LikeAddsLayersKeepsWhatIsNotReplacedAndMultiplies) {
  const Effect effect = Read(R"({
    "a": {"like": "b", "size": 3, "speed": 2, "layers": [{"shape": "star"}], "shake": {"amp": 7}},
    "b": {"like": "c", "size": 0.5, "palette": ["#f00", [0, 2, 0], "#0000ff", "#808080"], "lights": [{"range": 9}]},
    "c": {"palette": "fire", "speed": 1.5, "layers": [{"shape": "ring"}, {"shape": "bolt"}], "lights": [{}, {}],
          "hitstop": {"at": 0.25}, "shake": {"amp": 1}, "repeat": 4}})");
  std::vector<std::string_view> kinds;
  kinds.reserve(effect.layers.size());
  for (const Layer& layer : effect.layers) kinds.push_back(layer.kind->name);
  EXPECT_THAT(kinds, ElementsAre("ring", "bolt", "star"));
  ASSERT_EQ(effect.lights.size(), 1);
  EXPECT_EQ(effect.lights[0].range, 9);
  EXPECT_EQ(std::tuple(effect.size, effect.speed, effect.hitstop.at, effect.shake.texels, effect.repeat),
            std::tuple(1.5F, 3.0, 0.25, 7.0F, 4.0));
  EXPECT_EQ(effect.palette[1], glm::vec3(0, 2, 0));
  EXPECT_NEAR(effect.palette[3].r, 0.21586, 1e-5);
  EXPECT_THAT(Faults(), IsEmpty());
}

TEST_F(Effects, KilnsOwnLieBeneathAndMayBeBuiltOnUnderTheirOwnKey) {
  const size_t own = Read("{}", "cleave").layers.size();
  const Effect effect = Read(
      R"({"cleave": {"like": "cleave", "palette": "frost", "layers": {"shape": "wings"}, "lights": []}})",
      "cleave");
  EXPECT_EQ(effect.layers.size(), own + 1);
  EXPECT_THAT(effect.lights, IsEmpty());
  EXPECT_EQ(effect.palette, Read(R"({"a": {"like": "cleave", "palette": "cold"}})").palette);
  EXPECT_THAT(Faults(), IsEmpty());
}

TEST_F(Effects, TheFirstOfARepeatedKeyHoldsInOrderOfName) {
  const EffectLibrary& library =
      Open({{"2.json", R"({"effects": {"a": {"size": 3}}, "palettes": {"p": "fire"}})"},
            {"1.JSON", R"({"effects": {"a": {"like": "cleave", "size": 2, "palette": "p"}, "a": {}}})"},
            {"deeper/0.json", "not read"}});
  EXPECT_EQ(library.FindEffect("a", {}).value_or(Effect()).size, 2);
  EXPECT_THAT(Faults(), ElementsAre("warning duplicate-key /effects/a", "warning duplicate-key /effects/a"));
  EXPECT_THAT(Message(1), HasSubstr("1.JSON"));
}

TEST_F(Effects, MotionMayBeOnALayerOrInItsShape) {
  const std::string motion = R"("travel": [[0, 0], [1, 0.5]], "arc": 2, "lift": 3, "repeat": 1.5)";
  for (const std::string& layer :
       {R"("shape": "orb", )" + motion, R"("shape": {"kind": "orb", )" + motion + "}"}) {
    const Effect effect = Read(R"({"a": {"layers": [{)" + layer + "}]}}");
    const Cue& cue = effect.layers.at(0).cue;
    EXPECT_EQ(std::tuple(cue.travel.value_or(Envelope()).At(1), cue.arc, cue.lift.At(0), effect.repeat),
              std::tuple(0.5F, 2.0F, 3.0F, 1.5));
  }
  EXPECT_EQ(Read(R"({"a": {"layers": [{"shape": "loop"}]}})").repeat, 1);
  EXPECT_THAT(Faults(), IsEmpty());
}

TEST_F(Effects, EveryCycleIsRefused) {
  Open({{"a.json",
         R"({"palettes": {"p": "p"}, "effects": {"a": {"like": "a"}, "b": {"like": "c"}, "c": {"like": "b"},
    "cleave": {"like": "d"}, "d": {"like": "d"}}})"}})
      .CheckAll();
  EXPECT_THAT(Faults(),
              UnorderedElementsAre("error like-cycle /palettes/p", "error like-cycle /effects/a/like",
                                   "error like-cycle /effects/b/like", "error like-cycle /effects/d/like"));
}

TEST_F(Effects, OneWithNoEntryIsStagedAsTheOneThatItIsLike) {
  const CatalogueEntry entry =
      Open({{"a.json", R"({"effects": {"a": {"like": "b"}, "b": {"like": "cleave"}}})"}}).EntryOf("a", {});
  EXPECT_EQ(std::tuple(entry.name, entry.weapon, entry.staging.clip), std::tuple("a", "axe", "swing"));
}

TEST_F(Effects, EachFaultIsReportedWithItsPlaceAndTheNearestName) {
  Read(R"({"a": {"like": "cleeve", "palette": "frots", "layers": [
    {"shape": "blot", "life": -1, "at": "chian"},
    {"shape": {"kind": "particles", "count": 1000000, "gravty": 1}, "alpha": [[0, 1], [0.8, 1], [0.5, 0]]},
    {"shape": "ring", "radius": 2, "scale": [0, 1]}, {}, "star"], "lights": [{"tone": 4}]}})");
  EXPECT_THAT(
      Faults(),
      ElementsAre(
          "error unknown-effect /effects/a/like", "error unknown-palette /effects/a/palette",
          "error unknown-shape /effects/a/layers/0/shape", "error bad-value /effects/a/layers/0/at",
          "error out-of-range /effects/a/layers/0/life", "error out-of-range /effects/a/layers/1/shape/count",
          "error curve-order /effects/a/layers/1/alpha/2",
          "warning unknown-key /effects/a/layers/1/shape/gravty", "error bad-value /effects/a/layers/2/scale",
          "warning unknown-key /effects/a/layers/2/radius", "error missing-value /effects/a/layers/3/shape",
          "error wrong-type /effects/a/layers/4", "error out-of-range /effects/a/lights/0/tone"));
  for (const auto& [index, nearest] :
       {std::pair(0, "cleave"), {1, "frost"}, {2, "bolt"}, {3, "chain"}, {7, "gravity"}}) {
    EXPECT_THAT(Message(index), HasSubstr(std::string("nearest is \"") + nearest));
  }
}

TEST_F(Effects, OverlappingLapsCountTowardsTheLimits) {
  Read(
      R"({"a": {"repeat": 0.1, "layers": [{"shape": {"kind": "particles", "count": 600}, "life": 1}], "lights": [{"life": 4}]}})");
  EXPECT_THAT(Faults(),
              ElementsAre("error too-large /effects/a/layers", "error too-large /effects/a/lights"));
  EXPECT_THAT(Message(0), HasSubstr("6000 particles"));
}

}  // namespace
}  // namespace kiln
