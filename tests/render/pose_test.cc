#include <glm/ext/matrix_transform.hpp>

#include "render/geometry/animation.h"
#include "render/geometry/rigging.h"
#include "tests/render/shapes.h"

namespace kiln {
namespace {

glm::dmat4 Shift(double x, double y, double z) { return glm::translate(glm::dmat4(1), {x, y, z}); }
glm::dmat4 Stretch(double x, double y, double z) { return glm::scale(glm::dmat4(1), {x, y, z}); }

TEST(Pose, AppliesParentsAfterChildrenAndHidesWholeBranches) {
  Model model = ModelOf({Floor(2)});
  model.nodes = {{.parent = 1, .local = Shift(0, 1, 0), .mesh = 0}, {.local = Stretch(1, 3, 1)}, {.mesh = 0}};
  model.order = {1, 2, 0};
  EXPECT_EQ(PoseAtRest(model).Bounds().high, glm::dvec3(1, 3, 1));
  Hide(std::vector{1}, model);
  EXPECT_EQ(PoseAtRest(model).Bounds().high, glm::dvec3(1, 0, 1));
}

TEST(Pose, MirroringDoesNotTurnAModelInsideOut) {
  Model model = ModelOf({Sphere({0, 1, 0}, 1)});
  model.nodes[0].local = Stretch(-1, 1, 1);
  const Sprite sprite = Bake(model);
  EXPECT_LT(DegreesFrom(TexelAt(sprite, 0, -23), {1, 1, std::numbers::sqrt2}), 3);
  EXPECT_LT(DegreesFrom(TexelAt(sprite, 0, -45), {0, 0, 1}), 3);
}

TEST(Pose, TrianglesWoundAgainstTheirNormalsStillFaceTheViewer) {
  Primitive floor = Floor(1);
  floor.normals.assign(4, {0, -1, 0});
  EXPECT_EQ(TexelAt(Bake(ModelOf({floor})), 0, 0).normal, (Rgba{128, 128, 255, 255}));
}

TEST(Pose, UnevenScaleKeepsNormalsUprightOnTheirFaces) {
  Primitive ramp = Quad({0, 1, 0}, {1, -1, 0}, {0, 0, -1});
  ramp.normals.assign(4, glm::normalize(glm::vec3(1, 1, 0)));
  Model model = ModelOf({ramp});
  model.nodes[0].local = Stretch(2, 1, 1);
  EXPECT_LT(glm::distance(PoseAtRest(model).parts[0].normals[0], glm::normalize(glm::vec3(1, 2, 0))), 1e-6);
}

TEST(Pose, SkinsFollowTheirJointsAndNotTheirNode) {
  Primitive floor = Floor(2);
  floor.influences = {
      {std::vector<glm::ivec4>(4, {0, 1, 0, 0}), std::vector<glm::vec4>(4, {0.25, 0.75, 0, 0})}};
  Model model = ModelOf({floor});
  model.nodes = {
      {.local = Shift(50, 0, 0), .mesh = 0, .skin = 0}, {.local = Shift(0, 5, 0)}, {.local = Shift(0, 8, 0)}};
  model.order = {0, 1, 2};
  model.skins = {{{1, 2}, {Shift(0, -1, 0), Shift(0, 0, 0)}}};
  EXPECT_EQ(PoseAtRest(model).Bounds().high, glm::dvec3(1, 0.25 * 4 + 0.75 * 8, 1));
}

TEST(Pose, MorphsComeBeforeInstances) {
  Primitive floor = Floor(2);
  floor.targets = {{.positions = std::vector<glm::vec3>(4, {0, 4, 0})}};
  Model model = ModelOf({floor});
  model.nodes[0].morph_weights = {0.25};
  model.nodes[0].instances = {Stretch(1, 2, 1), Shift(5, 0, 0)};
  const Surface surface = PoseAtRest(model);
  EXPECT_EQ(surface.TriangleCount(), 4);
  EXPECT_EQ(surface.Bounds().high, glm::dvec3(6, 2, 1));
}

// The tangent at each corner of a ridge along z, whose two slopes share the normal that points up.
std::vector<glm::vec4> RidgeTangents(bool mirrored) {
  Primitive ridge{.indices = {0, 1, 2, 3, 2, 1},
                  .positions = {{-1, -1, 0}, {0, 0, 1}, {0, 0, -1}, {1, -1, 0}},
                  .normals = std::vector(4, glm::vec3(0, 1, 0)),
                  // One slope's picture is sheared forwards, and the other's backwards.
                  .uv_sets = {{0, {{-1, 1}, {0, 1}, {0, -1}, {mirrored ? -1 : 1, 1}}}}};
  Material bumpy;
  bumpy.maps[kNormalMap].image = std::make_shared<Image>(1, 1);
  return PoseAtRest(ModelOf({ridge}, {bumpy})).parts[0].tangents;
}

TEST(Pose, DerivedTangentsAreSmoothExceptWhereAPictureIsMirrored) {
  const std::vector<glm::vec4> smooth = RidgeTangents(false);
  EXPECT_LT(glm::distance(smooth[1], glm::vec4(1, 0, 0, 1)), 1e-6);
  EXPECT_EQ(smooth[1], smooth[5]);
  const std::vector<glm::vec4> mirrored = RidgeTangents(true);
  EXPECT_LT(glm::distance(mirrored[1], glm::vec4(M_SQRT1_2, 0, M_SQRT1_2, 1)), 1e-6);
  EXPECT_LT(glm::distance(mirrored[5], glm::vec4(-M_SQRT1_2, 0, M_SQRT1_2, -1)), 1e-6);
}

using Property = Curve::Property;
using Blend = Curve::Blend;

glm::dvec3 PlaceAt(const Model& model, const Clip& clip, double seconds, int node = 0,
                   bool in_place = false) {
  return WorldTransforms(model, Player(model, clip, in_place).At(seconds))[node][3];
}

TEST(Animation, BlendsAsGltfDefines) {
  const Model model = ModelOf({Floor(1)});
  const auto x_at = [&](Blend blend, std::vector<float> values, double seconds) {
    return PlaceAt(model, {"", {{0, Property::kTranslation, blend, {1, 3}, std::move(values)}}}, seconds).x;
  };
  EXPECT_DOUBLE_EQ(x_at(Blend::kLinear, {2, 0, 0, 10, 0, 0}, 0.5), 4);
  EXPECT_DOUBLE_EQ(x_at(Blend::kStep, {2, 0, 0, 10, 0, 0}, 1.9), 2);
  EXPECT_DOUBLE_EQ(x_at(Blend::kStep, {2, 0, 0, 10, 0, 0}, 9), 10);
  // x = t cubed, from its values and slopes at 1 and 3.
  EXPECT_DOUBLE_EQ(x_at(Blend::kCubic, {0, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 0, 0, 0}, 0.5),
                   1.5 * 1.5 * 1.5);
}

TEST(Animation, TurnsEvenlyAndTheShortWayAndKeepsWhatIsNotAnimated) {
  Model model = ModelOf({Floor(1)});
  model.nodes[0].rest.scale = glm::dvec3(2);
  const float half = std::sqrt(0.5F);
  const Clip quarter_turn{
      "", {{0, Property::kRotation, Blend::kLinear, {0, 3}, {0, 0, 0, 1, 0, -half, 0, -half}}}};
  EXPECT_LT(glm::distance(glm::dvec3(Player(model, quarter_turn, false).At(1).locals[0][0]),
                          glm::dvec3(std::sqrt(3), 0, -1)),
            1e-6);
}

TEST(Animation, InPlaceHipsLoseTheirProgressAndKeepTheirSway) {
  Primitive body = Floor(1);
  body.influences = {{std::vector(4, glm::ivec4(0)), std::vector(4, glm::vec4(1, 0, 0, 0))}};
  Model model = ModelOf({body});
  model.nodes = {{.mesh = 0, .skin = 0}, {.name = "hips"}};
  model.order = {0, 1};
  model.skins = {{{1}, {glm::mat4(1)}}};
  const Clip walk{"",
                  {{1, Property::kTranslation, Blend::kLinear, {0, 1, 2}, {0, 1, 0, 0.25, 1.5, 2, 0, 1, 4}}}};
  EXPECT_LT(glm::distance(PlaceAt(model, walk, 1, 1, true), glm::dvec3(0.25, 1.5, 0)), 1e-6);
}

}  // namespace
}  // namespace kiln
