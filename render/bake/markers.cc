#include "render/bake/markers.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <numeric>

#include "render/geometry/rigging.h"

namespace kiln {
namespace {

glm::dmat4 ModelToGame(const BakeOptions& options, int frame) {
  return glm::dmat4(FacingMatrix(frame, options.frames)) * options.placement;
}

std::vector<glm::vec3> PointsOf(const Surface& surface, int node, const std::vector<bool>& is_below,
                                const std::vector<bool>& is_left_out) {
  std::vector<glm::vec3> points;
  for (const Part& part : surface.parts) {
    for (size_t i = 0; i < part.positions.size(); ++i) {
      const auto mesh = static_cast<int>(part.owners[i].mesh_node);
      if (mesh == node || (!is_left_out[mesh] && (is_below[mesh] || is_below[part.owners[i].bone()])))
        points.push_back(part.positions[i]);
    }
  }
  return points;
}

HitBox BoxAround(const std::string& name, const std::vector<glm::vec3>& points, const BakeOptions& options) {
  HitBox box{name};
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

std::vector<HitBox> MeasureHitBoxes(const Model& model, const Pose& pose, std::span<const int> nodes,
                                    std::span<const int> undrawn, const BakeOptions& options) {
  if (nodes.empty()) return {};
  // Every node is taken for a bone, so that a vertex's owner is the very joint that moves it most.
  std::vector<int> bones(model.nodes.size());
  std::iota(bones.begin(), bones.end(), 0);
  const Surface surface = Flatten(model, pose, kNone, bones);
  std::vector<HitBox> boxes;
  for (const int node : nodes) {
    std::vector<int> others(undrawn.begin(), undrawn.end());
    std::erase(others, node);
    boxes.push_back(BoxAround(model.nodes[node].name,
                              PointsOf(surface, node, Subtrees(model, {&node, 1}), Subtrees(model, others)),
                              options));
  }
  return boxes;
}

}  // namespace kiln
