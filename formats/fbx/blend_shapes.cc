#include "formats/fbx/blend_shapes.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_map>

namespace kiln::fbx {
namespace {

using Offsets = std::unordered_map<uint32_t, glm::vec3>;

// Returns how far a shape moves each of the points that it lists.
Offsets ReadOffsets(const Record& shape, std::span<const double> percents, Arrays& arrays) {
  const std::vector<int32_t> points = arrays.Read<int32_t>(shape["Indexes"]);
  const std::vector<float> numbers = arrays.Read<float>(shape["Vertices"]);
  if (numbers.size() != 3 * points.size()) {
    arrays.document().Fail(shape, "a blend shape has more or fewer offsets than points");
    return {};
  }
  Offsets offsets;
  for (size_t i = 0; i < points.size(); ++i) {
    const auto share = static_cast<float>(percents.size() == points.size() ? percents[i] / 100 : 1);
    offsets[points[i]] = share * glm::vec3(numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]);
  }
  return offsets;
}

// Returns the mean direction of each vertex's triangles, after moving the vertices by any `offsets`.
std::vector<glm::vec3> FacingsOf(const Primitive& primitive, const std::vector<glm::vec3>& offsets) {
  const auto corner = [&](size_t i) {
    const uint32_t vertex = primitive.indices[i];
    return glm::dvec3(offsets.empty() ? primitive.positions[vertex]
                                      : primitive.positions[vertex] + offsets[vertex]);
  };
  std::vector<glm::dvec3> sums(primitive.positions.size(), glm::dvec3(0));
  for (size_t first = 0; first < primitive.indices.size(); first += 3) {
    const glm::dvec3 normal =
        glm::cross(corner(first + 1) - corner(first), corner(first + 2) - corner(first));
    for (size_t i = first; i < first + 3; ++i) sums[primitive.indices[i]] += normal;
  }
  std::vector<glm::vec3> facings;
  facings.reserve(sums.size());
  for (const glm::dvec3& sum : sums) facings.emplace_back(sum == glm::dvec3(0) ? sum : glm::normalize(sum));
  return facings;
}

// Few exporters write a shape's normals, and none at hard edges, so they are worked out from its triangles.
// `rest_facings` keeps the primitive's facings at rest, which the first of its targets works out.
MorphTarget MakeTarget(const Offsets& offsets, const std::vector<uint32_t>& points,
                       const Primitive& primitive, std::vector<glm::vec3>& rest_facings) {
  MorphTarget target{std::vector(points.size(), glm::vec3(0))};
  for (size_t vertex = 0; vertex < points.size(); ++vertex) {
    if (const auto found = offsets.find(points[vertex]); found != offsets.end())
      target.positions[vertex] = found->second;
  }
  if (primitive.normals.empty()) return target;
  target.normals = FacingsOf(primitive, target.positions);
  if (rest_facings.empty()) rest_facings = FacingsOf(primitive, {});
  for (size_t vertex = 0; vertex < points.size(); ++vertex) target.normals[vertex] -= rest_facings[vertex];
  return target;
}

}  // namespace

ShapeChannel::ShapeChannel(const Object& channel, Arrays& arrays) : owner_(&channel), stops_{{0, kNone}} {
  for (const Object* shape : channel.SourcesOf("Geometry", "Shape")) shapes_.push_back(shape->record);
  std::vector<double> percents = arrays.Read<double>(channel["FullWeights"]);
  if (arrays.document().exporter() == Exporter::kBlender) offset_percents_ = std::exchange(percents, {});
  for (int shape = 0; shape < std::ssize(shapes_); ++shape) {
    const double percent = percents.size() == shapes_.size() ? percents[shape] : 100;
    if (std::isfinite(percent) && percent != 0) stops_.push_back({percent, shape});
  }
  std::ranges::stable_sort(stops_, {}, &Stop::percent);
}

ShapeChannel::ShapeChannel(const Object& geometry, const Record& shape)
    : owner_(&geometry), property_(shape.Text()), shapes_{&shape}, stops_{{0, kNone}, {100, 0}} {}

void ShapeChannel::AppendWeights(double percent, std::vector<float>& weights) const {
  const size_t first = weights.size();
  weights.resize(first + shapes_.size());
  if (stops_.size() < 2) return;
  // Beyond the outermost stops, the slider goes on as it came.
  const auto next =
      std::ranges::upper_bound(stops_.begin() + 1, stops_.end() - 1, percent, {}, &Stop::percent);
  const auto previous = next - 1;
  const double span = next->percent - previous->percent;
  const auto share = static_cast<float>(span > 0 ? (percent - previous->percent) / span : 1);
  if (previous->shape != kNone) weights[first + previous->shape] = 1 - share;
  if (next->shape != kNone) weights[first + next->shape] = share;
}

void ShapeChannel::AppendTargets(bool needed, Arrays& arrays, ModelBuilder::BuiltMesh& built,
                                 RestFacings& rest_facings) const {
  for (const Record* shape : shapes_) {
    const Offsets offsets = needed ? ReadOffsets(*shape, offset_percents_, arrays) : Offsets();
    for (size_t i = 0; i < built.points.size(); ++i) {
      const std::vector<uint32_t>& points = built.points[i];
      Primitive& primitive = built.mesh.primitives[i];
      const bool moves = !offsets.empty() &&
                         std::ranges::any_of(points, [&](uint32_t point) { return offsets.contains(point); });
      const size_t bytes = sizeof(MorphTarget) + (moves ? points.size() * 2 * sizeof(glm::vec3) : 0);
      if (!arrays.budget().AddBytes(static_cast<int64_t>(bytes))) return;
      primitive.targets.push_back(moves ? MakeTarget(offsets, points, primitive, rest_facings[i])
                                        : MorphTarget());
    }
  }
}

std::vector<ShapeChannel> ReadShapeChannels(const Object& geometry, Arrays& arrays) {
  std::vector<ShapeChannel> channels;
  // Each instance of the geometry has its own copy.
  const auto afford = [&](size_t shapes) {
    return arrays.budget().AddBytes(static_cast<int64_t>((1 + shapes) * sizeof(ShapeChannel)));
  };
  for (const Object* deformer : geometry.SourcesOf("Deformer", "BlendShape")) {
    for (const Object* channel : deformer->SourcesOf("Deformer", "BlendShapeChannel")) {
      if (!afford(channel->sources.size())) return {};
      channels.emplace_back(*channel, arrays);
    }
  }
  for (const Record& child : geometry.record->children) {
    if (child.name == "Shape" && afford(1)) channels.emplace_back(geometry, child);
  }
  return channels;
}

}  // namespace kiln::fbx
