// The FBX reader's curves, layers, skins and blend shapes.
#include <numbers>

#include "tests/jobs/fbx_files.h"
#include "tests/jobs/imported_models.h"

namespace kiln::fbx {
namespace {

using testing::FloatNear;
using testing::HasSubstr;

class FbxMotion : public ImportedModel {
 protected:
  void Restart(const std::string& properties = "") {
    file = {};
    node = file.Node("quad", properties);
    geometry = file.Quad(node);
  }
  void SetUp() override { Restart(); }

  bool Read() { return Load("m.fbx", file.Text()); }
  Player Play() const { return {model, model.clips.at(0), false}; }
  glm::vec3 CornerAt(int corner, double seconds) const {
    return Flatten(model, Play().At(seconds)).parts.at(0).positions[corner];
  }

  // How far along x those keys have moved the quad at a time.
  float SlideAt(const Keys& keys, double seconds, const std::string& take = "") {
    Restart();
    file.take = take;
    file.Animate(node, "Lcl Translation", "X", keys);
    return Read() ? CornerAt(0, seconds).x : NAN;
  }

  // Binds every corner to a new bone at the origin.
  void AddBone(int skin, const std::string& properties, double weight) {
    const int cluster = file.Add("Deformer", "", "Cluster",
                                 Array("Indexes", {0, 1, 2}) + Array("Weights", {weight, weight, weight}) +
                                     Array("Transform", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}),
                                 skin);
    file.Connect(file.Node("bone", properties), cluster);
  }

  File file;
  int node = 0;
  int geometry = 0;
};

auto IsAbout(float value) { return FloatNear(value, 2e-3F); }

std::string Range(double from, double to) {
  return Prop("LocalStart", std::to_string(std::llround(from * File::kTicks))) +
         Prop("LocalStop", std::to_string(std::llround(to * File::kTicks)));
}

TEST_F(FbxMotion, FollowsEachKindOfKey) {
  EXPECT_THAT(SlideAt({{0, 1}, {0, 8}}, 0.25), IsAbout(2));
  EXPECT_THAT(SlideAt({{0, 1}, {0, 8}, kStepped}, 0.99), IsAbout(0));
  EXPECT_THAT(SlideAt({{0, 1}, {0, 8}, kStepped}, 1), IsAbout(8));
  EXPECT_THAT(SlideAt({{0, 1}, {0, 8}, kSteppedNext}, 0), IsAbout(0));
  EXPECT_THAT(SlideAt({{0, 1}, {0, 8}, kSteppedNext}, 0.01), IsAbout(8));
  // Flat tangents give 8 (3t² - 2t³).
  EXPECT_THAT(SlideAt({{0, 1}, {0, 8}, kUserCubic}, 0.25), IsAbout(1.25));
  // Both of these take the slope between a key's neighbours, which is 1.5 for the middle one.
  EXPECT_THAT(SlideAt({{0, 1, 2}, {0, 1, 3}, kAutoCubic}, 0.5), IsAbout(0.5 - 1.5 / 8));
  EXPECT_THAT(SlideAt({{0, 1, 2}, {0, 1, 3}, kTcbCubic}, 0.5), IsAbout(0.5 + 1.0 / 8 - 1.5 / 8));
  // An automatic key at a peak stays flat.
  EXPECT_THAT(SlideAt({{0, 1, 3}, {0, 8, 7}, kAutoCubic}, 0.25), IsAbout(1.25));
}

TEST_F(FbxMotion, WeightedTangentsBendTime) {
  // With reaches of 0.8 and 0.1, the Bézier's middle is at the time (3 × 0.8 + 3 × 0.9 + 1) / 8.
  const auto weights = std::bit_cast<float>(8000 | 1000 << 16);
  EXPECT_THAT(SlideAt({{0, 1}, {0, 1}, kWeightedCubic, {0, 0, weights, 0}}, 6.1 / 8), IsAbout(0.5));
}

TEST_F(FbxMotion, RunsFromKeyToKeyWithinTheTake) {
  EXPECT_THAT(SlideAt({{1, 3}, {0, 8}}, 0.5, Range(0, 10)), IsAbout(2));
  EXPECT_NEAR(Play().seconds(), 2, 1e-6);
  EXPECT_THAT(SlideAt({{0, 8}, {0, 8}}, 0, Range(2, 3)), IsAbout(2));
  EXPECT_NEAR(Play().seconds(), 1, 1e-6);
}

TEST_F(FbxMotion, ExtrapolatesToTheEndOfTheTake) {
  for (const auto& [kind, value] : std::map<char, float>{{'R', 1}, {'M', 3}, {'A', 5}, {'K', 5}}) {
    const Keys keys{.seconds = {0, 1},
                    .values = {0, 4},
                    .more = fmt::format("Post-Extrapolation: {{\nType: {}\n}}\n", kind)};
    EXPECT_THAT(SlideAt(keys, 1.25, Range(0, 2)), IsAbout(value)) << kind;
  }
}

TEST_F(FbxMotion, SwingsAboutAPivotAllTheWayRound) {
  Restart(Prop("RotationPivot", "1,0,0"));
  file.Animate(node, "Lcl Rotation", "Z", {{0, 1}, {0, 360}});
  ASSERT_TRUE(Read());
  EXPECT_THAT(CornerAt(0, 0.25), IsAt(1, -1, 0));
  EXPECT_THAT(CornerAt(0, 0.5), IsAt(2, 0, 0));
  EXPECT_THAT(CornerAt(1, 0.37), IsAt(1, 0, 0));
}

TEST_F(FbxMotion, BlendsLayers) {
  const auto with_layer = [&](const std::string& properties) {
    Restart();
    file.Animate(node, "Lcl Translation", "X", {{0, 1}, {0, 4}});
    file.AddLayer(properties + Prop("Weight", "25"));
    file.Animate(node, "Lcl Translation", "X", {{0, 1}, {8, 8}});
    return Read() ? CornerAt(0, 1).x : NAN;
  };
  EXPECT_THAT(with_layer(Prop("BlendMode", "0")), IsAbout(6));
  EXPECT_THAT(with_layer(Prop("BlendMode", "1")), IsAbout(8));
  EXPECT_THAT(with_layer(Prop("BlendMode", "2")), IsAbout(5));
  EXPECT_THAT(with_layer(Prop("Mute", "1")), IsAbout(4));
}

TEST_F(FbxMotion, ComposesTheTurnsAndScalesOfAnAdditiveLayer) {
  file.Animate(node, "Lcl Rotation", "X", {{0, 1}, {0, 90}});
  file.AddLayer(Prop("Weight", "50"));
  file.Animate(node, "Lcl Rotation", "Z", {{0, 1}, {0, 180}});
  file.Animate(node, "Lcl Scaling", "X", {{0, 1}, {1, 9}});
  ASSERT_TRUE(Read());
  // (1, 0, 0) is scaled by 3, turned to y by the upper layer, and then to z by the lower.
  EXPECT_THAT(CornerAt(1, 1), IsAt(0, 0, 3));
}

TEST_F(FbxMotion, AClipShowsAHiddenNode) {
  Restart(Prop("Visibility", "0"));
  file.Animate(node, "Visibility", "Visibility", {{0, 1, 2}, {0, 1, 0}, kStepped});
  ASSERT_TRUE(Read());
  EXPECT_EQ(Flatten(model, Play().At(0.9)).TriangleCount(), 0);
  EXPECT_EQ(Flatten(model, Play().At(1)).TriangleCount(), 2);
}

TEST_F(FbxMotion, ACompensatedChildKeepsItsSizeAsItsParentShrinksToNothing) {
  file = {};
  const int parent = file.Node("parent");
  file.Quad(file.Node("child", Prop("InheritType", "2") + Prop("Lcl Translation", "4,0,0"), parent));
  file.Animate(parent, "Lcl Scaling", "X", {{0, 1}, {1, 0}});
  ASSERT_TRUE(Read());
  EXPECT_THAT(CornerAt(1, 0.5), IsAt(3, 0, 0));
  EXPECT_THAT(CornerAt(1, 1), IsAt(1, 0, 0));
}

TEST_F(FbxMotion, SkinsLinearlyOrByDualQuaternions) {
  // Halfway between no turn and a quarter turn: on the chord, on the arc, or a quarter of the way to it.
  constexpr float kArc = std::numbers::sqrt2 / 2;
  for (const auto& [type, x] : std::map<std::string, float>{
           {"Linear", 0.5}, {"DualQuaternion", kArc}, {"Blend", 0.375F + kArc / 4}}) {
    Restart(Prop("Lcl Translation", "0,0,9"));
    const int skin = file.Add(
        "Deformer", "", "Skin",
        "SkinningType: \"" + type + "\"\n" + Array("Indexes", {1}) + Array("BlendWeights", {0.25}), geometry);
    AddBone(skin, Prop("Lcl Translation", "0,0,2"), 0.5);
    AddBone(skin, Prop("Lcl Translation", "0,0,2") + Prop("Lcl Rotation", "0,0,90"), 0.5);
    ASSERT_TRUE(Read());
    EXPECT_THAT(Points()[1], IsAt(x, x, 2)) << type;
    EXPECT_THAT(Points().back(), IsAt(0, 1, 9)) << "No bone holds it.";
  }
}

TEST_F(FbxMotion, KeepsMoreThanFourBonesToAPoint) {
  const int skin = file.Add("Deformer", "", "Skin", "", geometry);
  for (int bone = 0; bone < 5; ++bone) AddBone(skin, "", 0.18);
  AddBone(skin, Prop("Lcl Translation", "0,0,10"), 0.1);
  ASSERT_TRUE(Read());
  EXPECT_THAT(Points()[0], IsAt(0, 0, 1));
}

TEST_F(FbxMotion, ABlendShapePassesThroughItsInBetween) {
  const int channel =
      file.Add("Deformer", "", "BlendShapeChannel", "DeformPercent: 20\n" + Array("FullWeights", {40, 100}),
               file.Add("Deformer", "", "BlendShape", "", geometry));
  file.Add("Geometry", "", "Shape", Array("Indexes", {0}) + Array("Vertices", {0, 0, 2}), channel);
  file.Add("Geometry", "", "Shape", Array("Indexes", {0}) + Array("Vertices", {-4, 0, 0}), channel);
  // A repeated connection counts once.
  file.Connect(channel + 1, channel);
  file.Animate(channel, "DeformPercent", "DeformPercent", {{0, 1}, {0, 100}});
  ASSERT_TRUE(Read());
  EXPECT_THAT(Points()[0], IsAt(0, 0, 1));
  EXPECT_THAT(CornerAt(0, 0.4), IsAt(0, 0, 2));
  EXPECT_THAT(CornerAt(0, 0.7), IsAt(-2, 0, 1));
}

TEST_F(FbxMotion, ThatKilnCannotPlayIsAnErrorOnlyInAClipThatIsAskedFor) {
  const auto expect_refusal = [&](const std::string& words) {
    parts.clips = {"*"};
    EXPECT_FALSE(Read());
    EXPECT_THAT(Message(), HasSubstr(words));
    parts.clips = {};
    EXPECT_TRUE(Read());
    Restart();
  };
  const Keys keys = {{0, 1}, {0, 1}};
  file.Animate(file.Material(node, ""), "DiffuseColor", "X", keys);
  expect_refusal("animates DiffuseColor of the material \"paint\"");

  file.Animate(file.Material(node, ""), "TransparencyFactor", "TransparencyFactor", keys);
  expect_refusal("animates TransparencyFactor");

  file.Animate(node, "Lcl Translation", "X", keys);
  file.Add("Deformer", "", "VertexCacheDeformer", "", geometry);
  expect_refusal("moves \"quad\" by a geometry cache");

  const int constraint = file.Add("Constraint", "follow", "Parent-Child", "");
  const int hand = file.Node("hand");
  file.Connect(node, constraint, "Constrained object (Child)");
  file.Connect(hand, constraint, "Source (Parent)");
  file.Animate(hand, "Lcl Translation", "X", keys);
  expect_refusal(R"(moves "quad" by the constraint "follow")");
}

}  // namespace
}  // namespace kiln::fbx
