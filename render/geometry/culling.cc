#include "render/geometry/culling.h"

#include <glm/common.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "render/geometry/shells.h"

namespace kiln {
namespace {

// A primitive whose triangles are being sorted into those to cull and those to keep two-sided.
struct CullSplit {
  size_t primitive;
  std::vector<uint32_t> kept;
  std::vector<uint32_t> culled;
};

bool Surrounds(const ShellShape& outer, const ShellShape& inner) {
  return !inner.inside_out && inner.volume != 0 &&
         glm::min(outer.bounds.low, inner.bounds.low) == outer.bounds.low &&
         glm::max(outer.bounds.high, inner.bounds.high) == outer.bounds.high;
}

// Says which shells to cull.
using Chooser = std::vector<bool> (*)(std::span<const ShellShape>);

std::vector<bool> ChooseSurrounding(std::span<const ShellShape> shapes) {
  // Comparing more pairs than this would take too long.
  constexpr int64_t kMostPairs = 10'000'000;
  std::vector<bool> is_culled(shapes.size());
  if (std::ranges::count_if(shapes, &ShellShape::inside_out) * std::ssize(shapes) > kMostPairs)
    return is_culled;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const auto is_within = [&](const ShellShape& other) { return Surrounds(shapes[i], other); };
    is_culled[i] = shapes[i].inside_out && std::ranges::any_of(shapes, is_within);
  }
  return is_culled;
}

std::vector<bool> ChooseAllButStrays(std::span<const ShellShape> shapes) {
  constexpr int kMostStrays = 64;
  double volume = 0;
  std::vector<bool> is_inside_out;
  for (const ShellShape& shape : shapes) {
    volume += shape.volume;
    is_inside_out.push_back(shape.inside_out);
  }
  const bool may_have_strays = volume > 0 && std::ranges::count(is_inside_out, true) <= kMostStrays;
  return may_have_strays ? ChooseSurrounding(shapes) : is_inside_out;
}

// Moves the triangles of the inside-out shells that the group's primitives form together.
void SortTriangles(const Mesh& mesh, std::span<CullSplit> group, Chooser choose) {
  Surface surface;
  for (CullSplit& split : group) {
    surface.parts.push_back(
        {.indices = std::exchange(split.kept, {}), .positions = mesh.primitives[split.primitive].positions});
  }
  const ShellShapes shells = MeasureShells(surface);
  const std::vector<bool> is_culled = choose(shells.shapes);
  for (size_t i = 0; i < group.size(); ++i) {
    for (const uint32_t index : surface.parts[i].indices) {
      (is_culled[shells.of_vertex[i][index]] ? group[i].culled : group[i].kept).push_back(index);
    }
  }
}

std::vector<CullSplit> SortOneSided(const Mesh& mesh, const std::vector<Material>& materials) {
  std::vector<CullSplit> splits;
  for (size_t i = 0; i < mesh.primitives.size(); ++i) {
    if (materials[mesh.primitives[i].material].one_sided) splits.push_back({i, mesh.primitives[i].indices});
  }
  // Try each primitive alone, as a hull may touch its body, then together, for shells of several materials.
  for (CullSplit& split : splits) SortTriangles(mesh, {&split, 1}, ChooseAllButStrays);
  if (splits.size() > 1) SortTriangles(mesh, splits, ChooseAllButStrays);
  return splits;
}

std::vector<CullSplit> SortAllTogether(const Mesh& mesh, const std::vector<Material>& /*materials*/) {
  std::vector<CullSplit> splits;
  if (mesh.primitives.size() < 2) return splits;
  for (size_t i = 0; i < mesh.primitives.size(); ++i) splits.push_back({i, mesh.primitives[i].indices});
  SortTriangles(mesh, splits, ChooseSurrounding);
  return splits;
}

void CullShells(Model& model, decltype(&SortOneSided) sort) {
  std::map<int, int> culling_copies;
  const auto culling_copy_of = [&](int material) {
    const auto [entry, is_new] = culling_copies.try_emplace(material, model.materials.size());
    if (is_new) model.materials.emplace_back(model.materials[material]).culls_back_faces = true;
    return entry->second;
  };
  for (Mesh& mesh : model.meshes) {
    for (CullSplit& split : sort(mesh, model.materials)) {
      if (split.culled.empty()) continue;
      if (!split.kept.empty()) {
        mesh.primitives.emplace_back(mesh.primitives[split.primitive]).indices = std::move(split.kept);
      }
      Primitive& shell = mesh.primitives[split.primitive];
      shell.indices = std::move(split.culled);
      shell.material = culling_copy_of(shell.material);
    }
  }
}

}  // namespace

void CullInsideOutShells(Model& model) { CullShells(model, SortOneSided); }

void CullOutlineHulls(Model& model) { CullShells(model, SortAllTogether); }

}  // namespace kiln
