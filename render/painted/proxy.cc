#include "render/painted/proxy.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <numeric>

#include "render/geometry/box.h"
#include "render/painted/rig.h"

namespace kiln::painted {
namespace {

// The traveller can walk under a solid that starts higher than this.
constexpr double kHeadroom = 1.8;
constexpr double kLeastFrame = 1e-6;

// Returns each solid's faces, lifted and tipped, relative to the structure's origin.
std::vector<std::vector<Face>> PlacedFaces(const Structure& structure, double tip, double pitch) {
  std::vector<std::vector<Face>> solids;
  for (Solid solid : structure.solids) {
    if (solid.is_lifted) solid.at.y += LiftFor(solid.at.z - structure.solids[0].at.z, pitch - tip);
    for (Face& face : solids.emplace_back(FacesOf(solid))) {
      for (glm::dvec3& corner : face) corner = Turned(corner, {-tip, 0, 0});
    }
  }
  return solids;
}

glm::dvec3 MiddleOf(const Face& corners) {
  return std::accumulate(corners.begin(), corners.end(), glm::dvec3(0)) / static_cast<double>(corners.size());
}

// Returns whether a face is turned so far from the camera that perspective cannot bring it into view.
bool FacesAway(const Face& face, const std::vector<Face>& solid, double pitch) {
  if (solid.size() == 1) return false;
  Face middles;
  std::ranges::transform(solid, std::back_inserter(middles), MiddleOf);
  const glm::dvec3 normal = glm::cross(face[1] - face[0], face[2] - face[0]);
  const double outwards = glm::dot(normal, face[0] - MiddleOf(middles)) < 0 ? -1 : 1;
  return NearnessOf(normal * outwards, pitch) < -0.35 * glm::length(normal);
}

}  // namespace

Proxy ProxyOf(const Structure& structure, const Town& town, const Heights& heights) {
  const Stand& stand = structure.stand;
  const double pitch = town.rig.pitch;
  const double tip = structure.tip.value_or(heights.TipAt(stand.plan));
  const std::vector<std::vector<Face>> solids = PlacedFaces(structure, tip, pitch);
  Box2 frame;
  for (const std::vector<Face>& faces : solids) {
    for (const Face& face : faces) {
      for (const glm::dvec3& corner : face) frame.Include(Measure(corner, pitch));
    }
  }
  const glm::dvec2 frame_size = glm::max(frame.size(), kLeastFrame);
  Proxy proxy{.piece = {structure.name, town.pictures[structure.painting]},
              .origin = {stand.plan.x, stand.y.value_or(heights.At(stand.plan)), stand.plan.y},
              .frame = frame_size};
  // The camera's right is the town's x, so stretching along x changes the frame's width and nothing else.
  if (const Image* painting = proxy.piece.picture.get())
    proxy.frame.x = proxy.frame.y * painting->width / painting->height;
  const glm::dvec3 stretch((structure.is_mirrored ? -1 : 1) * proxy.frame.x / frame_size.x, 1, 1);
  const auto add = [&](Face face) {
    for (glm::dvec3& corner : face) {
      const glm::dvec2 share = (Measure(corner, pitch) - frame.low) / frame_size;
      proxy.piece.uvs.emplace_back(share.x, 1 - share.y);
      corner = proxy.origin + corner * stretch;
    }
    proxy.piece.AddFace(face);
  };
  std::vector<Face> backs;
  for (size_t i = 0; i < solids.size(); ++i) {
    Box2 plan;
    for (const Face& face : solids[i]) {
      FacesAway(face, solids[i], pitch) ? backs.push_back(face) : add(face);
      for (const glm::dvec3& corner : face)
        plan.Include(stand.plan + glm::dvec2(corner.x * stretch.x, corner.z));
    }
    const Solid& solid = structure.solids[i];
    if (structure.blocks && solid.shape != Shape::kFlat && solid.at.y < kHeadroom)
      proxy.footprints.push_back({Region::kRect, {plan.low, plan.high}});
  }
  proxy.front_triangles = static_cast<int>(proxy.piece.triangles.size() / 3);
  for (const Face& face : backs) add(face);
  proxy.hub = proxy.origin + Turned(structure.sails.value_or(Sails()).hub, {-tip, 0, 0}) * stretch;
  return proxy;
}

}  // namespace kiln::painted
