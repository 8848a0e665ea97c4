#include "render/bake/markers.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace kiln {
namespace {

glm::dmat4 ModelToGame(const BakeOptions& options, int frame) {
  return glm::dmat4(FacingMatrix(frame, options.frames)) * options.placement;
}

using Points = std::vector<glm::vec3>;

// Groups the vertices by their mesh's node and their bone.
std::map<std::pair<int, int>, Points> PointsByOwner(const Surface& surface) {
  std::map<std::pair<int, int>, Points> groups;
  for (const Part& part : surface.parts) {
    for (size_t i = 0; i < part.positions.size(); ++i)
      groups[{static_cast<int>(part.owners[i].mesh_node), part.owners[i].bone()}].push_back(
          part.positions[i]);
  }
  return groups;
}

// Returns the nodes whose boxes hold the vertices of this mesh and bone.
std::set<int> HoldersOf(int mesh, int bone, const Model& model, const std::set<int>& undrawn) {
  std::set<int> holders;
  std::vector<int> hiders;
  for (int node = mesh; node != kNone; node = model.nodes[node].parent) {
    holders.insert(node);
    if (undrawn.contains(node)) hiders.push_back(node);
  }
  // A mesh is always in its own box. Below an undrawn node it is in that one's, unless another hides it too.
  if (hiders.size() == 1) return {mesh, hiders.front()};
  if (hiders.size() > 1) return {mesh};
  for (int node = bone; node != kNone; node = model.nodes[node].parent) holders.insert(node);
  return holders;
}

HitBox BoxAround(const std::string& name, const Points& points, const BakeOptions& options) {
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

Socket SocketAt(const std::string& name, const glm::dmat4& to_model, const BakeOptions& options) {
  Socket socket{name};
  for (int frame = 0; frame < options.frames; ++frame) {
    const glm::dmat4 to_game = ModelToGame(options, frame) * to_model;
    const glm::dvec3 axis = to_game[1];
    socket.places.emplace_back(to_game[3]);
    socket.directions.push_back(glm::length(axis) > 0 ? glm::normalize(axis) : glm::dvec3(0, 0, 1));
  }
  return socket;
}

}  // namespace

std::vector<Socket> MeasureSockets(const Model& model, const Pose& pose, std::span<const int> nodes,
                                   const BakeOptions& options) {
  const std::vector<glm::dmat4> to_model = WorldTransforms(model, pose);
  std::vector<Socket> sockets;
  for (const int node : nodes) sockets.push_back(SocketAt(model.nodes[node].name, to_model[node], options));
  return sockets;
}

std::vector<HitBox> MeasureHitBoxes(const Model& model, const Pose& pose, std::span<const int> nodes,
                                    std::span<const int> undrawn, const BakeOptions& options) {
  if (nodes.empty()) return {};
  // Every node is taken for a bone, so that a vertex's owner is the very joint that moves it most.
  std::vector<int> bones(model.nodes.size());
  std::iota(bones.begin(), bones.end(), 0);
  const auto groups = PointsByOwner(Flatten(model, pose, kNone, bones));
  const std::set<int> undrawn_nodes(undrawn.begin(), undrawn.end());
  std::map<int, std::vector<const Points*>> held;
  for (const int node : nodes) held[node] = {};
  for (const auto& [owner, points] : groups) {
    for (const int node : HoldersOf(owner.first, owner.second, model, undrawn_nodes)) {
      if (held.contains(node)) held[node].push_back(&points);
    }
  }
  std::vector<HitBox> boxes;
  for (const int node : nodes) {
    Points points;
    for (const Points* group : held[node]) points.insert(points.end(), group->begin(), group->end());
    boxes.push_back(BoxAround(model.nodes[node].name, points, options));
  }
  return boxes;
}

}  // namespace kiln
