#include <glm/ext/matrix_transform.hpp>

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
  EXPECT_EQ(PoseAtRest(model, std::vector{1}).Bounds().high, glm::dvec3(1, 0, 1));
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

}  // namespace
}  // namespace kiln
