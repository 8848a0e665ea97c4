#include "render/bake/markers.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "render/geometry/rigging.h"

namespace kiln {
namespace {

glm::dmat4 ModelToGame(const BakeOptions& options, int frame) {
  return glm::dmat4(FacingMatrix(frame, options.frames)) * options.placement;
}

std::vector<glm::vec3> PointsMovedBy(const Model& model, const Pose& pose, int node) {
  const std::vector<bool> is_below = Subtrees(model, {&node, 1});
  const std::vector<int> bones(is_below.begin(), is_below.end());
  std::vector<glm::vec3> points;
  for (const Part& part : Flatten(model, pose, kNone, bones).parts) {
    for (size_t i = 0; i < part.positions.size(); ++i) {
      const Owner& owner = part.owners[i];
      if (owner.bone() == 1 || is_below[static_cast<size_t>(owner.mesh_node)])
        points.push_back(part.positions[i]);
    }
  }
  return points;
}

}  // namespace

Socket MeasureSocket(const Model& model, const Pose& pose, int node, const BakeOptions& options) {
  const glm::dmat4 to_model = WorldTransforms(model, pose)[node];
  Socket socket{model.nodes[node].name};
  for (int frame = 0; frame < options.frames; ++frame) {
    const glm::dmat4 to_game = ModelToGame(options, frame) * to_model;
    const glm::dvec3 axis = to_game[1];
    socket.places.emplace_back(to_game[3]);
    socket.directions.push_back(glm::length(axis) > 0 ? glm::normalize(axis) : glm::dvec3(0, 0, 1));
  }
  return socket;
}

HitBox MeasureHitBox(const Model& model, const Pose& pose, int node, const BakeOptions& options) {
  const std::vector<glm::vec3> points = PointsMovedBy(model, pose, node);
  HitBox box{model.nodes[node].name};
  for (int frame = 0; frame < options.frames && !points.empty(); ++frame) {
    const glm::dmat4 to_game = ModelToGame(options, frame);
    Box in_game;
    Box2 on_screen;
    for (const glm::vec3& point : points) {
      const glm::dvec3 place = to_game * glm::dvec4(point, 1);
      in_game.Include(place);
      on_screen.Include(options.projection.ToScreen(place));
    }
    // Clips hide things by scaling them to nothing.
    if (glm::length(in_game.size()) < 1e-6) break;
    const glm::ivec2 corner(glm::floor(on_screen.low + 1e-4));
    box.facings.push_back({in_game, Rect::At(corner, glm::ivec2(glm::ceil(on_screen.high - 1e-4)) - corner)});
  }
  return box;
}

}  // namespace kiln
